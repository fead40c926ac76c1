"""What `collect` remembers about an assignment, in collected/<assignment>/record.json."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.folders import written_whole
from polygrade.lms.people import Person

FORMAT_VERSION = 2  # version 1 lacks an attempt's `group` and `draft`, and is read as it is


@dataclass
class Attempt:
    """One handing-in. Its files are in collected/<assignment>/<student>/<digest>/."""

    lms: str  # a value of `Lms`
    digest: str
    paths: list[str]  # as the download names them
    time: str = ""  # ISO 8601, with a zone only if the LMS gave one
    sequence: int = 0  # Canvas's highest file id, which grows with each upload
    late: bool | None = None  # the LMS's own flag, where it has one
    reply_prefix: str = ""  # how the LMS wants this student's feedback file to begin
    problems: list[str] = field(default_factory=list)  # for the instructor: files refused, and the like
    downloaded: float = (
        0  # when its zip was saved, in Unix time: the last resort in telling which attempt is newer
    )
    group: str = ""  # the same for all who handed it in together
    draft: bool = False  # the LMS has the files, but says that they were not submitted

    def moment(self, zone: tzinfo | None) -> datetime | None:
        """The time, read in `zone` if it names none. In the hour that autumn repeats, it is the earlier."""
        time = datetime.fromisoformat(self.time) if self.time else None
        return time.replace(tzinfo=zone) if time and not time.tzinfo else time


@dataclass
class History:
    """One student's attempts, in the order collected."""

    person: Person
    attempts: list[Attempt] = field(default_factory=list)
    chosen: int = 0  # the latest, or the one that --replace chose
    placed: int | None = None  # the attempt in submitted/; None only after an interruption
    timestamp: str = ""  # what collect wrote to timestamp.txt: anything else there is the instructor's

    @property
    def latest(self) -> Attempt:
        """The newest attempt, or the one that --replace chose."""
        return self.attempts[self.chosen]

    @property
    def current(self) -> Attempt:
        """The attempt in submitted/. The policy on deadlines may make that an earlier one than `latest`."""
        return self.attempts[self.chosen if self.placed is None else self.placed]


def collected(course: Course, assignment: str = "") -> Path:
    """Return the path of collected/, or of one assignment's folder in it."""
    return course.root / "collected" / assignment


def saved_roster(course: Course, assignment: str) -> Path:
    """Return where the roster last given to `collect` is kept. It may not exist."""
    return collected(course, assignment) / "roster.csv"


def read_histories(course: Course, assignment: str) -> dict[str, History]:
    """Return each student's attempts, by id. Raises UserError if the record is damaged or of a later format."""
    histories = {}
    for student, stored in read_record(collected(course, assignment) / "record.json").items():
        stored["person"] = Person(**stored["person"])
        stored["attempts"] = [Attempt(**attempt) for attempt in stored["attempts"]]
        histories[student] = History(**stored)
    return histories


def write_histories(course: Course, assignment: str, histories: dict[str, History]) -> None:
    write_record(collected(course, assignment) / "record.json", histories)


def read_extensions(course: Course, assignment: str) -> dict[str, str]:
    """Return the deadlines that the LMS granted, by student: in ISO 8601, or "" if one could not be read.

    Raises UserError if the record is damaged or of a later format.
    """
    return read_record(collected(course, assignment) / "extensions.json")


def write_extensions(course: Course, assignment: str, extensions: dict[str, str]) -> None:
    write_record(collected(course, assignment) / "extensions.json", extensions)


def read_record(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        version, students = record["version"], record["students"]
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged ({error}); restore it from a backup.") from error
    if version not in range(1, FORMAT_VERSION + 1):
        raise UserError(f"{path} has format {version}, which needs another version of polygrade.")
    return students


def write_record(path: Path, students: dict[str, Any]) -> None:
    record = {"version": FORMAT_VERSION, "students": students}
    data = json.dumps(record, default=asdict, ensure_ascii=False, indent=1, sort_keys=True).encode(
        errors="backslashreplace"
    )
    if not path.exists() or path.read_bytes() != data:
        with written_whole(path) as draft:
            draft.write_bytes(data)
