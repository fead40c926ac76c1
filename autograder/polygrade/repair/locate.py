"""Finds each of an assignment's notebooks among a student's files, by content."""

from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from polygrade.plan import MasterNotebook, Plan, Role
from polygrade.python_code import TEST_LIBRARIES, defined_names
from polygrade.records import RECEIPTS, Note, Status
from polygrade.repair.match import likeness
from polygrade.repair.parse import StudentCell, Unreadable, parse_notebook
from polygrade.repair.rebuild import Rebuilt, rebuild
from polygrade.repair.submission import Submission, files_beside, unzipped

RECOGNISED = 0.5  # the share of the instructor's text that identifies a notebook


@dataclass(frozen=True)
class Located:
    notebooks: dict[str, Rebuilt]  # by name; one that was not found is left out
    files: dict[str, bytes]  # the student's other files that count
    notes: list[Note]
    unreadable: bool  # a notebook is absent, and something handed in could have been it


@dataclass(frozen=True)
class _Candidate:
    path: str
    rebuilt: Rebuilt
    doubtful: bool


def locate(plan: Plan, submission: Submission) -> Located:
    submission = unzipped(submission, plan.limits.submission_mb, plan.limits.files)
    handed_in = {name: data for name, data in submission.files.items() if name not in RECEIPTS}
    candidates, faults = _sort_files(plan, handed_in)
    notebooks, notes = {}, list(submission.notes)
    files: dict[str, bytes] = {}
    for master in plan.notebooks:
        if candidates[master.name]:
            chosen, about_choice = _choose(master, candidates[master.name])
            prefix = f"{master.name}: " if len(plan.notebooks) > 1 else ""
            about = [
                replace(note, text=prefix + note.text) for note in [*about_choice, *chosen.rebuilt.notes]
            ]
            notebooks[master.name] = chosen.rebuilt
            files = _merge(files, files_beside(chosen.path, handed_in))
            notes += about
    absent = [f"{master.name}.ipynb" for master in plan.notebooks if master.name not in notebooks]
    unreadable = bool(absent and (faults or submission.notes or (handed_in and not notebooks)))
    if unreadable:
        causes = faults or ([] if submission.notes else [f"it is not among {', '.join(list(handed_in)[:5])}"])
        notes.append(Note(Status.UNREADABLE, "; ".join([f"no readable {', '.join(absent)}", *causes[:5]])))
    elif absent:
        notes.append(
            Note(
                Status.NEEDS_A_LOOK if notebooks else Status.MISSING, f"{', '.join(absent)} was not handed in"
            )
        )
    else:
        notes += [
            Note(Status.NEEDS_A_LOOK, fault)
            for fault in faults[:5]
            if ".ipynb" in fault and "assignment" not in fault
        ]
    files, about_files = _own_files(plan, files)
    return Located(notebooks, files, notes + about_files, unreadable)


def _sort_files(plan: Plan, files: dict[str, bytes]) -> tuple[dict[str, list[_Candidate]], list[str]]:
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
            faults += [f"{path} {cause}"] if expected else []
            continue
        stem = PurePosixPath(path).stem
        scores = [(likeness(master.cells, cells), master.name == stem) for master in plan.notebooks]
        (share, _), master = max(zip(scores, plan.notebooks, strict=True), key=lambda pair: pair[0])
        if share < RECOGNISED:
            master = max(plan.notebooks, key=lambda master: _answer_share(master, cells, stem))
        if share >= RECOGNISED or _answer_share(master, cells, stem) >= RECOGNISED:
            has_text = any(cell.released.strip() for cell in master.cells if cell.role is not Role.ANSWER)
            candidates[master.name].append(
                _Candidate(path, rebuild(master, cells), has_text and share < RECOGNISED)
            )
        else:
            faults.append(f"{path} is not a notebook of this assignment")
    return candidates, faults


def _answer_share(master: MasterNotebook, cells: list[StudentCell], stem: str) -> float:
    """For a notebook without the instructor's text: the share of the answers that it seems to hold."""
    defined = {name for cell in cells if cell.cell_type == "code" for name in defined_names(cell.source)}
    coded = [cell.defines <= defined for cell in master.cells if cell.defines]
    names = {cell.name for cell in cells} if stem == master.name else set()
    labelled = [cell.name in names for cell in master.cells if cell.points is not None]
    return max(sum(found) / max(1, len(found)) for found in (coded, labelled))


def _choose(master: MasterNotebook, candidates: list[_Candidate]) -> tuple[_Candidate, list[Note]]:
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
    return chosen, notes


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
