"""Keeps every attempt's files in collected/, and puts the one that counts in submitted/.

Each step is a rename, and each can be repeated, so an interrupted run loses nothing.
"""

import errno
import hashlib
import itertools
import shutil
import unicodedata
from datetime import tzinfo
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.folders import written_whole
from polygrade.lms.attempt_history import Attempt, History, collected
from polygrade.lms.downloads import blackboard
from polygrade.lms.downloads.plain import TIMESTAMP
from polygrade.lms.downloads.upload import Upload
from polygrade.lms.people import fold
from polygrade.lms.times import nbgrader_timestamp
from polygrade.records import RECEIPTS
from polygrade.repair.archive import ZIP_ERRORS, Entry

REFUSED = "NOT-COLLECTED.txt"
MAX_REFUSALS_SHOWN = 5
# The file system's objections to a name, as against a full disk.
BAD_NAME = {errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.EINVAL, errno.EILSEQ}


class AttemptStore:
    """The files of one assignment's attempts. Each is in a folder named by its digest."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.draft = course.workspace / f"{assignment}.collecting"

    def keep(self, student: str, lms: str, upload: Upload) -> Attempt:
        """Store an upload's files, and return its record. Refused files are listed in the record's `problems`."""
        shutil.rmtree(self.draft, ignore_errors=True)
        self.draft.mkdir()
        refusals = self._unpack(upload)
        if len(refusals) > MAX_REFUSALS_SHOWN:
            refusals[MAX_REFUSALS_SHOWN:] = [f"{len(refusals) - MAX_REFUSALS_SHOWN} more files"]
        if refusals:
            (self.draft / REFUSED).write_bytes("\n".join([*refusals, ""]).encode(errors="replace"))
        digest = _digest(self.draft)
        kept = self._folder(student, digest)
        if kept.exists():
            shutil.rmtree(self.draft)
        else:
            kept.parent.mkdir(parents=True, exist_ok=True)
            self.draft.rename(kept)
        paths = [entry.name for _, entry in upload.files[: self.course.limits.files]]
        problems = [*upload.problems, *(f"not collected: {refusal}" for refusal in refusals)]
        return Attempt(
            lms=lms,
            digest=digest,
            paths=paths,
            problems=problems,
            time=upload.time,
            sequence=upload.sequence,
            late=upload.late,
            reply_prefix=upload.reply_prefix,
            downloaded=upload.downloaded,
            group=upload.group,
            draft=upload.draft,
        )

    def place(self, student: str, history: History, wanted: int, zone: tzinfo | None) -> Path | None:
        """Put the attempt at position `wanted` in submitted/, and note that in `history`.

        Edits made there stay until another attempt is wanted. They are then moved, and their new folder is
        returned.
        """
        edited, attempt = None, history.attempts[wanted]
        folder = self.course.submitted(student, self.assignment)
        timestamp = nbgrader_timestamp(attempt.moment(zone))
        if history.placed != wanted or not folder.exists():
            shutil.rmtree(self.draft, ignore_errors=True)
            shutil.copytree(self._folder(student, attempt.digest), self.draft)
            if timestamp:
                (self.draft / TIMESTAMP).write_text(timestamp)
            if folder.exists():
                edited = self._put_away(student, folder)
            folder.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self.draft, folder)
        elif timestamp != history.timestamp and timestamp_in(folder) == history.timestamp:
            with written_whole(folder / TIMESTAMP) as draft:
                draft.write_text(timestamp)
        history.placed, history.timestamp = wanted, timestamp
        return edited

    def leave_to_partner(self, student: str, history: History, wanted: int) -> Path | None:
        """Like `place`, for an attempt that is in a partner's folder. The student's earlier work is put away."""
        folder = self.course.submitted(student, self.assignment)
        edited = self._put_away(student, folder) if history.placed != wanted and folder.exists() else None
        history.placed = wanted
        return edited

    def file_hashes(self, student: str, attempt: Attempt) -> frozenset[bytes]:
        """Return `file_hashes` of a stored attempt's folder."""
        return file_hashes(self._folder(student, attempt.digest))

    def _folder(self, student: str, name: str) -> Path:
        return collected(self.course, self.assignment) / student / name

    def _put_away(self, student: str, folder: Path) -> Path | None:
        """Work that was edited in submitted/ is kept beside the attempts."""
        names = (self._folder(student, f"edited-{number}") for number in itertools.count(1))
        away = next(name for name in names if not name.exists())
        shutil.move(folder, away)
        if self._folder(student, _digest(away)).exists():
            shutil.rmtree(away)
        return away if away.exists() else None

    def _unpack(self, upload: Upload) -> list[str]:
        """Write the upload's sound files to the draft folder, and return why the others were refused."""
        limits = self.course.limits
        if len(upload.files) > limits.files:
            return [f"{len(upload.files)} files, over the limit of {limits.files} (Limits.files)"]
        if sum(entry.size for _, entry in upload.files) > limits.submission_mb * 2**20:
            return [f"unpacks to over the limit of {limits.submission_mb} MB (Limits.submission_mb)"]
        # A student's own timestamp.txt must not pass for the time of submission.
        taken, refusals = set(), []
        for path, entry in upload.files:
            parts = path.replace("\\", "/").split("/")
            if cause := entry.refusal or (("" in parts or ".." in parts) and "climbs out of its folder"):
                refusals.append(f"{entry.name!r}: {cause}")
                continue
            parts = [part for part in parts if part != "."] or ["unnamed"]
            while fold(parts[-1]) in (TIMESTAMP, fold(REFUSED)) or fold("/".join(parts)) in taken:
                parts[-1] = f"_{parts[-1]}"
            taken.add(fold("/".join(parts)))
            if cause := _write(entry, self.draft.joinpath(*parts)):
                refusals.append(f"{entry.name!r}: {cause}")
        return refusals


def file_hashes(folder: Path) -> frozenset[bytes]:
    """Return the hashes of a folder's files, which are equal for the same work.

    Names and receipts are left out, since an LMS renames a file that is handed in again, and adds receipts.
    """
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    work = (path for path in files if path.name not in (*RECEIPTS, blackboard.RECEIPT))
    return frozenset(hashlib.sha256(path.read_bytes()).digest() for path in work)


def _write(entry: Entry, target: Path) -> str:
    """The cause, if the file cannot be written through a fault of its own."""
    try:
        data = entry.read()
    except (*ZIP_ERRORS, PermissionError) as error:
        return f"cannot be unpacked ({error})"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
    except OSError as error:
        if error.errno not in BAD_NAME:
            raise
        return f"unusable name ({error.strerror})"
    return ""


def timestamp_in(folder: Path) -> str:
    """Return the text of the folder's timestamp.txt, or "" if there is none."""
    path = folder / TIMESTAMP
    return (
        path.read_text("utf-8-sig", errors="replace").strip()
        if path.is_file() and not path.is_symlink()
        else ""
    )


def _digest(folder: Path) -> str:
    """Of a folder's files and their names, without its timestamp."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path != folder / TIMESTAMP:
            name = unicodedata.normalize("NFC", path.relative_to(folder).as_posix())
            digest.update(name.encode(errors="replace") + b"\0" + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]
