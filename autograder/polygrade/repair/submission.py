"""Reads what one student handed in, within the limits."""

import io
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from polygrade.plan import MB
from polygrade.records import Note, Status
from polygrade.repair.archive import ZIP_ERRORS, Entry, read_tree
from polygrade.repair.parse import StudentCell

ZIP_DEPTH = 2


@dataclass(frozen=True)
class Submission:
    """One student's files, by relative path, as plain data that can travel to another machine."""

    student: str
    files: dict[str, bytes]
    notes: list[Note] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)  # why each of these entries was not read
    # Its executed notebooks from last time, by name, whose showing pass may serve again.
    graded: dict[str, bytes] = field(default_factory=dict)
    # The notebooks that the student was given, by name, if the master has changed since.
    release: dict[str, list[StudentCell]] | None = None


class _TooLarge(Exception):
    pass


def read_submission(student: str, folder: Path, max_mb: int, max_files: int) -> Submission:
    """Read a student's folder. One that is over the limits or cannot be read gives a note and no files."""
    try:
        with read_tree(folder) as entries:
            files, refused = _read(entries, "", max_mb * MB, max_files)
            return Submission(student, files, refused=refused)
    except _TooLarge:
        cause = f"more than the limit of {max_mb} MB or {max_files} files was handed in"
    except OSError as error:
        cause = f"the folder cannot be read: {error.strerror}"
    return Submission(student, {}, [Note(Status.UNREADABLE, cause)])


def unzipped(submission: Submission, max_mb: int, max_files: int) -> Submission:
    """Return the submission with the contents of its zips added, each as a folder named after the zip.

    A zip that is damaged, or would pass the limits, gives a note.
    """
    files, notes, refused = dict(submission.files), list(submission.notes), dict(submission.refused)
    fresh = submission.files
    for _ in range(ZIP_DEPTH):
        zips, fresh = {name: data for name, data in fresh.items() if name.lower().endswith(".zip")}, {}
        for name, data in zips.items():
            room = max_mb * MB - sum(map(len, files.values()))
            try:
                with read_tree(io.BytesIO(data)) as entries:
                    inside, not_read = _read(entries, f"{name}/", room, max_files - len(files))
            except _TooLarge:
                cause = f"expands past the limit of {max_mb} MB or {max_files} files"
                notes.append(Note(Status.NEEDS_A_LOOK, f"{name} {cause}, and was not opened"))
            except (*ZIP_ERRORS, OSError) as error:
                notes.append(Note(Status.NEEDS_A_LOOK, f"{name} is not a readable zip ({error})"))
            else:
                files |= inside
                fresh |= inside
                refused |= not_read
    return replace(submission, files=files, notes=notes, refused=refused)


def files_beside(notebook: str, files: dict[str, bytes]) -> dict[str, bytes]:
    """The files in a notebook's folder and below, named from there, less any that would need a file as a folder."""
    prefix = notebook[: notebook.rfind("/") + 1]
    found = {name.removeprefix(prefix): data for name, data in files.items() if name.startswith(prefix)}
    return {
        name: data
        for name, data in found.items()
        if not any(str(up) in found for up in PurePosixPath(name).parents)
    }


def _read(
    entries: list[Entry], prefix: str, room: int, max_files: int
) -> tuple[dict[str, bytes], dict[str, str]]:
    if len(entries) > max_files or sum(entry.size for entry in entries) > room:
        raise _TooLarge
    files = {prefix + entry.name: entry.read() for entry in entries if not entry.refusal}
    return files, {prefix + entry.name: entry.refusal for entry in entries if entry.refusal}
