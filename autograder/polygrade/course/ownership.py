"""Writes into a course without ever replacing or deleting a file that is not polygrade's or nbgrader's output.

A file is ours if it is as we last wrote it, which a note in .polygrade/written/ tells. Where there is no
such note, as in a new clone, the caller may recognise it by its content.
"""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.folders import write_files, written_whole

FORMAT_VERSION = "1"
Recogniser = Callable[[Path], bool]


def is_ours(course: Course, path: Path, recognise: Recogniser) -> bool:
    """Whether the file is as we last wrote it or, if we have no note of it, `recognise` accepts it."""
    if path.is_symlink() or not path.is_file():
        return False
    noted = _noted(course, path)
    return _digest(path) in noted if noted else recognise(path)


def was_written(course: Course, path: Path) -> bool:
    """Whether there is a note that we once wrote a file here, whatever it holds now."""
    return bool(_noted(course, path))


@contextmanager
def writing(course: Course, path: Path, recognise: Recogniser) -> Iterator[Path]:
    """Like `written_whole`, but raises UserError rather than replace someone else's file."""
    with written_whole(path) as draft:
        yield draft
        new = _digest(draft)
        old = _digest(path) if path.is_file() else new
        if old != new and not is_ours(course, path, recognise):
            raise refusal([path])
        _note(course, path, {old, new})  # both, in case this run is killed before the file follows


def in_the_way(course: Course, folder: Path, files: Mapping[str, bytes], recognise: Recogniser) -> list[Path]:
    """Return the files of others that writing `files` into `folder` would overwrite."""
    paths = {folder / name: data for name, data in files.items()}
    return [
        path
        for path, data in paths.items()
        if os.path.lexists(path) and not (path.is_file() and path.read_bytes() == data)
        if not _is_output(course, path, recognise)
    ]


def update_folder(
    course: Course, folder: Path, files: Mapping[str, bytes], executable: Set[str], recognise: Recogniser
) -> list[Path]:
    """Write `files`, and remove our earlier ones. Returns the files of others, which are left as they are."""
    kept = in_the_way(course, folder, files, recognise)
    others = [path for path in sorted(folder.rglob("*")) if path.is_symlink() or not path.is_dir()]
    for path in others:
        if path.relative_to(folder).as_posix() in files:
            continue
        if _is_output(course, path, recognise):
            path.unlink()
            with suppress(OSError):
                os.removedirs(path.parent)
        elif not {".ipynb_checkpoints", "__pycache__"} & set(path.parts):
            kept.append(path)
    for name, data in files.items():
        if (path := folder / name) not in kept:
            with written_whole(path) as draft:
                write_files(draft.parent, {draft.name: data}, {draft.name} if name in executable else set())
                _note(course, path, {_digest(one) for one in (draft, path) if one.is_file()})
    return kept


def refusal(paths: list[Path]) -> UserError:
    """Return the error that tells the user that these files are not ours to replace."""
    names = ", ".join(os.path.relpath(path) for path in paths[:3]) + (" and more" if len(paths) > 3 else "")
    return UserError(
        f"{names}: polygrade did not write this, or it was edited since. Move or delete it, and try again."
    )


def _is_output(course: Course, path: Path, recognise: Recogniser) -> bool:
    return is_ours(course, path, recognise) or (path.is_file() and not path.is_symlink() and recognise(path))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _note_path(course: Course, path: Path) -> Path:
    name = os.path.relpath(path.parent.resolve() / path.name, course.root.resolve())
    return course.workspace / "written" / hashlib.sha256(os.fsencode(name)).hexdigest()[:32]


def _noted(course: Course, path: Path) -> list[str]:
    note = _note_path(course, path)
    return note.read_text().split()[1:] if note.exists() else []


def _note(course: Course, path: Path, digests: set[str]) -> None:
    with written_whole(_note_path(course, path)) as draft:
        draft.write_text(" ".join([FORMAT_VERSION, *sorted(digests)]))
