"""Finds the assignment's notebooks in a folder from an earlier year, however that is laid out."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from polygrade.course.folder import Course
from polygrade.plan import MB
from polygrade.repair.archive import CLUTTER
from polygrade.repair.locate import locate
from polygrade.repair.parse import Unreadable, parse_notebook
from polygrade.repair.submission import Submission, unzipped
from polygrade.similarity.documents import Reader
from polygrade.similarity.records import Document, Origin

MOST_MB, MOST_FILES = 1000, 50_000  # in a zip, which may be a whole class's download


def earlier_files(course: Course, assignment: str, source: Path) -> Iterator[list[Path]]:
    """The files that may hold work, folder by folder. `source` may also be one zip or notebook.

    Left out are this year's own work, other assignments' folders, and the copies that grading made.
    """
    if source.is_file():
        yield [source]
    layout = course.layout
    copies = {layout.autograded_directory, layout.feedback_directory, layout.release_directory, "collected"}
    own = [course.submitted(student, assignment) for student in course.submitters(assignment)]
    skipped = {path.resolve() for path in (*own, course.source(assignment), course.solutions(assignment))}
    for parent, folders, names in os.walk(source):
        if Path(parent).resolve() in skipped:
            folders.clear()
            continue
        kept = [name for name in sorted(folders) if name not in copies | CLUTTER and not name.startswith(".")]
        folders[:] = [assignment] if assignment in kept else kept
        if paths := [
            path for name in sorted(names) if _is_wanted(name) and (path := Path(parent, name)).is_file()
        ]:
            yield paths


def read_earlier(reader: Reader, paths: list[Path]) -> tuple[list[Document], list[str]]:
    """The documents in one folder's files, each named by its path, and a line for each file that cannot be read."""
    files, unread = {}, []
    for path in paths:
        try:
            if path.stat().st_size > MOST_MB * MB:
                unread.append(f"{path} is larger than {MOST_MB} MB")
            else:
                files[str(path)] = path.read_bytes()
        except OSError as error:
            unread.append(f"{path} cannot be read: {error.strerror}")
    opened = unzipped(Submission("", files), MOST_MB, MOST_FILES)
    unread += [note.text for note in opened.notes]
    folders: dict[PurePosixPath, dict[str, bytes]] = defaultdict(dict)
    for name, data in opened.files.items():
        inside = PurePosixPath(name)
        if _is_wanted(inside.name) and inside.suffix.lower() != ".zip":
            folders[inside.parent][inside.name] = data
    return [
        document
        for folder, beside in folders.items()
        for document in _documents(reader, folder, beside, unread)
    ], unread


def _is_wanted(name: str) -> bool:
    return not name.startswith("._") and (".ipynb" in name.lower() or name.lower().endswith((".zip", ".py")))


def _documents(
    reader: Reader, folder: PurePosixPath, files: dict[str, bytes], unread: list[str]
) -> list[Document]:
    """A folder is one student's, unless it has several versions of one notebook."""
    modules = {name: data for name, data in files.items() if name.endswith(".py")}
    found = {}
    for name in sorted(files.keys() - modules.keys()):
        if (located := locate(reader.plan, Submission("", {name: files[name]}))).notebooks:
            found[name] = located
            continue
        try:  # another assignment's notebook is no loss
            parse_notebook(files[name])
        except Unreadable as cause:
            unread.append(f"{folder / name} {cause}")
    masters = [master for located in found.values() for master in located.notebooks]
    if len(masters) > len(set(masters)) or len(found) + len(modules) == 1 or not found:
        return [
            reader.document(str(folder / name), Origin.EARLIER, located) for name, located in found.items()
        ]
    together = locate(reader.plan, Submission("", modules | {name: files[name] for name in found}))
    return [reader.document(str(folder), Origin.EARLIER, together)]
