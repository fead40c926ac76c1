"""Finds each of an assignment's notebooks among a student's files, by content."""

from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from polygrade.plan import MasterNotebook, Plan, Role
from polygrade.python_code import TEST_LIBRARIES, defined_names
from polygrade.records import RECEIPTS, Note, Status
from polygrade.repair.match import instructor_text_share
from polygrade.repair.parse import StudentCell, Unreadable, parse_notebook
from polygrade.repair.rebuild import Rebuilt, rebuild, with_answers
from polygrade.repair.releases import Release, rebuild_from, text_share
from polygrade.repair.submission import Submission, files_beside, unzipped

RECOGNISED = 0.5  # the share of the instructor's text that identifies a notebook
_OTHER_FILE = "another file that was handed in may hold the work"
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".md", ".jpg", ".jpeg", ".heic")


@dataclass(frozen=True)
class Located:
    """What was found in one submission."""

    notebooks: dict[str, Rebuilt]  # by name; one that was not found is left out
    files: dict[str, bytes]  # the student's other files that count
    notes: list[Note]
    unreadable: bool  # a notebook is absent, and something handed in could have been it
    in_doubt: set[str]  # the notebooks that are blank, beside a file that could have held the work
    originals: dict[str, bytes]  # the file from which each of `notebooks` was rebuilt


@dataclass(frozen=True)
class _Fault:
    """A file that should have been one of the notebooks."""

    text: str
    damaged: bool  # a notebook that cannot be read, as against another notebook or a PDF


@dataclass(frozen=True)
class _Candidate:
    path: str
    rebuilt: Rebuilt
    doubtful: bool  # it has the answers, but little of the instructor's text


@dataclass(frozen=True)
class _Choice:
    candidate: _Candidate
    notes: list[Note]  # on why it was chosen, where that is not obvious


def locate(plan: Plan, submission: Submission) -> Located:
    """Find the plan's notebooks among a submission's files and zips, and rebuild each on its master.

    Nothing is run. A damaged or absent file raises nothing: it is reported in the result's notes.
    """
    submission = unzipped(submission, plan.limits.submission_mb, plan.limits.files)
    handed_in = {name: data for name, data in submission.files.items() if name not in RECEIPTS}
    candidates, faults = _sort_files(plan, handed_in, submission.release)
    chosen = {
        master.name: _choose(master, found) for master in plan.notebooks if (found := candidates[master.name])
    }
    files: dict[str, bytes] = {}
    for choice in chosen.values():
        files = _merge(files, files_beside(choice.candidate.path, handed_in))
    files, about_files = _own_files(plan, files)
    notebooks, notes = _chosen_notebooks(plan, chosen, files)

    # A notebook that earns nothing need not be handed in. The others may still read or run it.
    optional = [one for one in plan.notebooks if chosen and all(cell.points is None for cell in one.cells)]
    files |= {f"{one.name}.ipynb": one.released.encode() for one in optional if one.name not in chosen}
    required = [one for one in plan.notebooks if one not in optional]
    if chosen and submission.release:  # a notebook added since their release counts as blank, not absent
        known = {*notebooks, *submission.release}
        notebooks |= {one.name: with_answers(one, {}) for one in required if one.name not in known}
    absent = ", ".join(f"{one.name}.ipynb" for one in required if one.name not in notebooks)

    unread = [*submission.notes, *_refusals(plan, submission)]
    unreadable = bool(absent and (faults or unread or (handed_in and not notebooks)))
    blank = {name for name in chosen if notebooks[name].blank_answers and not notebooks[name].answers}
    if unreadable:
        causes = [fault.text for fault in faults]
        if not faults and not unread:
            causes = [f"it is not among {', '.join(list(handed_in)[:5])}"]
        notes.append(Note(Status.UNREADABLE, "; ".join([f"no readable {absent}", *causes[:5]])))
    else:
        if absent:
            status = Status.NEEDS_A_LOOK if notebooks else Status.MISSING
            notes.append(Note(status, f"{absent} was not handed in"))
        unread = _about_other_files(plan, unread, faults, blank)
    originals = {name: handed_in[choice.candidate.path] for name, choice in chosen.items()}
    in_doubt = blank if faults or unread else set()
    return Located(notebooks, files, unread + notes + about_files, unreadable, in_doubt, originals)


def _chosen_notebooks(
    plan: Plan, chosen: dict[str, _Choice], files: dict[str, bytes]
) -> tuple[dict[str, Rebuilt], list[Note]]:
    """The notebooks by name, and their notes. A blank written answer goes to a marker if a document came too."""
    documents = [name for name in files if name.lower().endswith(_DOCUMENTS)]
    notebooks, notes = {}, []
    for name, choice in chosen.items():
        rebuilt = choice.candidate.rebuilt
        unwritten = [cell.name for cell in rebuilt.unwritten if documents and cell.name not in rebuilt.unsure]
        notebooks[name] = rebuilt = rebuilt.sent_to_marker(unwritten, f"in {', '.join(documents[:3])}")
        prefix = f"{name}: " if len(plan.notebooks) > 1 else ""
        notes += [
            replace(note, text=prefix + note.text, notebook=name) for note in [*choice.notes, *rebuilt.notes]
        ]
    return notebooks, notes


def _about_other_files(plan: Plan, unread: list[Note], faults: list[_Fault], blank: set[str]) -> list[Note]:
    """Notes on files that could not be used. They stay open until the `blank` notebooks' questions are marked."""
    questions = tuple(
        f"{one.name}/{cell.name}"
        for one in plan.notebooks
        if one.name in blank
        for cell in one.cells
        if cell.points is not None
    )
    faulty = [Note(Status.NEEDS_A_LOOK, fault.text) for fault in faults if fault.damaged or blank]
    return [replace(note, cause=_OTHER_FILE, waits_for=questions) for note in [*unread, *faulty[:5]]]


def _refusals(plan: Plan, submission: Submission) -> list[Note]:
    """A link in place of one of the instructor's files or folders is no loss: the instructor's is used anyway."""
    names = plan.folder(deciding=False).keys() - plan.editable
    given = {str(path) for name in names for path in (PurePosixPath(name), *PurePosixPath(name).parents)}
    texts = [
        f"{name} {cause}, and was not read"
        for name, cause in submission.refused.items()
        if ".." in name or not any(f"/{name}".endswith(f"/{one}") for one in given)
    ]
    return [Note(Status.NEEDS_A_LOOK, text) for text in texts[:10]]


def _sort_files(
    plan: Plan, files: dict[str, bytes], release: Release | None
) -> tuple[dict[str, list[_Candidate]], list[_Fault]]:
    """The files that are versions of each master, and what is wrong with others that should have been."""
    candidates: dict[str, list[_Candidate]] = {master.name: [] for master in plan.notebooks}
    faults = []
    for path, data in files.items():
        expected = ".ipynb" in path.rpartition("/")[2].lower() or (
            path.lower().endswith(".pdf") and path not in plan.files
        )
        if not expected and not (b'"cell' in data[:2000] and b'"source"' in data):
            continue
        try:
            cells = parse_notebook(data)
        except Unreadable as cause:
            faults += [_Fault(f"{path} {cause}", damaged=".ipynb" in path.lower())] if expected else []
            continue
        stem = PurePosixPath(path).stem
        scores = [
            (instructor_text_share(master.cells, cells), master.name == stem) for master in plan.notebooks
        ]
        (share, _), master = max(zip(scores, plan.notebooks, strict=True), key=lambda pair: pair[0])
        if share < RECOGNISED:
            master = max(plan.notebooks, key=lambda master: _answer_share(master, cells, stem))
        if share >= RECOGNISED or _answer_share(master, cells, stem) >= RECOGNISED:
            has_text = any(cell.released.strip() for cell in master.cells if cell.role is not Role.ANSWER)
            given = (release or {}).get(master.name)
            rebuilt = rebuild_from(given, master, cells) if given else rebuild(master, cells)
            doubtful = has_text and max(share, text_share(given or [], cells)) < RECOGNISED
            candidates[master.name].append(_Candidate(path, rebuilt, doubtful))
        else:
            faults.append(_Fault(f"{path} is not a notebook of this assignment", damaged=False))
    return candidates, faults


def _answer_share(master: MasterNotebook, cells: list[StudentCell], stem: str) -> float:
    """For a notebook without the instructor's text: the share of the answers that it seems to hold."""
    defined = {name for cell in cells if cell.cell_type == "code" for name in defined_names(cell.source)}
    coded = [cell.defines <= defined for cell in master.cells if cell.defines]
    names = {cell.name for cell in cells} if stem == master.name else set()
    labelled = [cell.name in names for cell in master.cells if cell.points is not None]
    return max(sum(found) / max(1, len(found)) for found in (coded, labelled))


def _choose(master: MasterNotebook, candidates: list[_Candidate]) -> _Choice:
    """The version with most answers; of equals, the one with the right name, then the last by name."""
    expected = f"{master.name}.ipynb"
    chosen = max(
        candidates,
        key=lambda one: (not one.doubtful, len(one.rebuilt.answers), one.path == expected, one.path[:-6]),
    )
    notes = [] if chosen.path == expected else [Note(Status.REPAIRED, f"graded {chosen.path} as {expected}")]
    if chosen.doubtful:
        notes.append(Note(Status.NEEDS_A_LOOK, f"{chosen.path} has little of the assignment's text"))
    rivals = [one.path for one in candidates if set(one.rebuilt.answers) - set(chosen.rebuilt.answers)]
    if rivals:
        notes.append(
            Note(Status.NEEDS_A_LOOK, f"graded {chosen.path}, but {', '.join(rivals)} has other answers")
        )
    return _Choice(chosen, notes)


def _merge(files: dict[str, bytes], more: dict[str, bytes]) -> dict[str, bytes]:
    return files_beside("", more | files)


def _own_files(plan: Plan, files: dict[str, bytes]) -> tuple[dict[str, bytes], list[Note]]:
    """Leave out the graded notebooks, and whatever would replace the instructor's files or the tests' tools."""
    given = plan.folder(deciding=True)
    folders = {str(folder) for name in given for folder in PurePosixPath(name).parents}
    modules = {_module(name) for name in given if name.endswith(".py") and name not in plan.editable}
    modules |= TEST_LIBRARIES - {_module(name) for name in plan.editable}
    kept, replaced = {}, []
    for name, data in files.items():
        if name in plan.editable:
            kept[name] = data
        elif name in given:
            # The helper has been upgraded, not edited, as often as not.
            replaced += [name] if data != given[name] and not name.startswith("polylab/") else []
        elif name in folders or any(str(folder) in given for folder in PurePosixPath(name).parents):
            replaced.append(name)
        elif name.endswith((".py", ".pyc", ".so")) and _module(name) in modules:
            replaced += [] if name.startswith("polylab/") else [name]
        elif name.partition("/")[0] not in (
            *RECEIPTS,
            *(f"{master.name}.ipynb" for master in plan.notebooks),
        ):
            kept[name] = data
    text = f"the instructor's files were used in place of {', '.join(replaced[:5])}"
    return kept, [Note(Status.REPAIRED, text)] if replaced else []


def _module(path: str) -> str:
    return path.partition("/")[0].partition(".")[0]
