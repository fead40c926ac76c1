"""Finds the assignment's notebooks in a folder from an earlier year, however that is laid out."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from polygrade.course.folder import Course
from polygrade.plan import MB, Plan
from polygrade.repair.archive import CLUTTER
from polygrade.repair.locate import Located, locate
from polygrade.repair.parse import Unreadable, parse_notebook
from polygrade.repair.submission import Submission, unzipped

_MOST_MB_IN_A_ZIP, _MOST_FILES_IN_A_ZIP = 1000, 50_000  # it may be a whole class's download


def earlier_work(
    course: Course, plan: Plan, source: Path, unread: list[str]
) -> Iterator[tuple[str, Located]]:
    """Each work in a folder, zip or notebook, with its path. What cannot be read is added to `unread`."""
    for folder, names in _folders(course, plan.assignment, source):
        beside: dict[str, bytes] = {}
        for name in names:
            path = folder / name
            try:
                if path.stat().st_size > _MOST_MB_IN_A_ZIP * MB:
                    unread.append(f"{path} is larger than {_MOST_MB_IN_A_ZIP} MB")
                elif name.lower().endswith(".zip"):
                    yield from _in_zip(plan, path, unread)
                else:
                    beside[name] = path.read_bytes()
            except OSError as error:
                unread.append(f"{path} cannot be read: {error.strerror}")
        yield from _in_folder(plan, str(folder), beside, unread)


def _folders(course: Course, assignment: str, source: Path) -> Iterator[tuple[Path, list[str]]]:
    """Without this year's own work, other assignments' folders, and what grading made from the submissions."""
    if source.is_file():
        yield source.parent, [source.name]
        return
    layout = course.layout
    made = {layout.autograded_directory, layout.feedback_directory, layout.release_directory, *CLUTTER}
    own = {course.submitted(student, assignment).resolve() for student in course.submitters(assignment)}
    own |= {course.source(assignment).resolve(), course.solutions(assignment).resolve()}
    for parent, folders, names in os.walk(source):
        if Path(parent).resolve() in own:
            folders.clear()
            continue
        kept = [name for name in sorted(folders) if name not in made and not name.startswith(".")]
        if layout.submitted_directory in kept:  # collected/ holds the same students' attempts again
            kept = [name for name in kept if name != "collected"]
        folders[:] = [assignment] if assignment in kept else kept
        yield (
            Path(parent),
            [name for name in sorted(names) if _is_wanted(name) and Path(parent, name).is_file()],
        )


def _is_wanted(name: str) -> bool:
    return not name.startswith("._") and (".ipynb" in name.lower() or name.lower().endswith((".zip", ".py")))


def _in_zip(plan: Plan, path: Path, unread: list[str]) -> Iterator[tuple[str, Located]]:
    opened = unzipped(Submission("", {path.name: path.read_bytes()}), _MOST_MB_IN_A_ZIP, _MOST_FILES_IN_A_ZIP)
    unread += [f"{path.parent}/{note.text}" for note in opened.notes]
    folders: dict[PurePosixPath, dict[str, bytes]] = defaultdict(dict)
    for name, data in opened.files.items():
        inside = PurePosixPath(name)
        if _is_wanted(inside.name) and inside.suffix.lower() != ".zip":
            folders[inside.parent][inside.name] = data
    for folder, files in folders.items():
        yield from _in_folder(plan, str(path.parent / folder), files, unread)


def _in_folder(
    plan: Plan, folder: str, files: dict[str, bytes], unread: list[str]
) -> Iterator[tuple[str, Located]]:
    """A folder is one student's, unless it has several versions of one notebook."""
    modules = {name: data for name, data in files.items() if name.endswith(".py")}
    found = {}
    for name in sorted(files.keys() - modules.keys()):
        try:
            parse_notebook(files[name])
        except Unreadable as cause:
            unread.append(f"{folder}/{name} {cause}")
            continue
        if (located := locate(plan, Submission("", {name: files[name]}))).notebooks:
            found[name] = located
    masters = [master for located in found.values() for master in located.notebooks]
    if len(masters) > len(set(masters)) or (len(found) == 1 and not modules):
        yield from ((os.path.join(folder, name), located) for name, located in found.items())
    elif found:
        yield folder, locate(plan, Submission("", modules | {name: files[name] for name in found}))
