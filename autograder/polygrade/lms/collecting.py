"""Takes an LMS download into collected/, and from there into submitted/."""

import shutil
import zipfile
from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.folders import written_whole
from polygrade.lms.attempt_history import (
    History,
    read_extensions,
    read_histories,
    saved_roster,
    write_extensions,
    write_histories,
)
from polygrade.lms.attempt_order import add_attempts
from polygrade.lms.attempt_store import AttemptStore
from polygrade.lms.downloads import moodle, plain
from polygrade.lms.downloads.recognise import Download, recognise
from polygrade.lms.downloads.upload import Upload
from polygrade.lms.joining import join
from polygrade.lms.known_students import enrol, give_ids, read_known_students, remember
from polygrade.lms.people import Person
from polygrade.lms.roster import Roster, Row
from polygrade.lms.systems import Lms
from polygrade.lms.times import time_zone
from polygrade.repair.archive import ZIP_ERRORS, read_tree


@dataclass
class Collection:
    """What came of one download."""

    lms: Lms
    strays: list[str]
    unmatched: list[str]
    absent: list[Person]
    histories: dict[str, History] = field(default_factory=dict)  # of the students in the download
    new: list[str] = field(default_factory=list)
    changes: dict[str, str] = field(default_factory=dict)


def collect(
    course: Course,
    assignment: str,
    source: Path,
    roster: Roster | None = None,
    *,
    matches: list[str] | None = None,
    force: bool = False,
) -> Collection:
    """Store the attempts in the zip or folder `source`, and enrol its students. Returns what was found.

    `matches` are the values of --match, and `force` is --replace. Nothing reaches submitted/ until
    `place_attempts`. The caller holds the assignment's lock. Raises UserError if the download cannot be read or
    matched to the roster.
    """
    zone, store = time_zone(course), AttemptStore(course, assignment)
    _check_source(course, assignment, source)
    with course.locked("the list of students"), read_tree(source) as entries:
        download = recognise(course, assignment, entries, list(roster.people.values()) if roster else [])
        if not download.uploads:
            raise UserError(f"{source} holds no submissions that polygrade recognises.")
        uploads, is_moodle = _by_submitter(download, source, roster, assignment), download.lms == Lms.MOODLE

        histories, known = read_histories(course, assignment), read_known_students(course)
        submitters = {key: own[-1].person for key, own in uploads.items()}
        joined = join(submitters, roster, known, assignment, matches or [])
        ids = give_ids(
            joined.people, {name: past.person for name, past in histories.items()}, known, assignment
        )
        met = {ids[key]: someone for key, someone in joined.people.items()}
        remember(course, known, met)

        strays = [f"{entry.name!r} {entry.refusal}".strip() for entry in download.strays]
        result = Collection(download.lms, strays, joined.unmatched, joined.absent)
        for key, own in uploads.items():
            student = ids[key]
            if is_moodle and key in joined.rows:
                moodle.add_status(own[-1], joined.rows[key])
            history = histories.get(student) or _history_so_far(store, student)
            if not history.attempts:
                result.new.append(student)
            attempts = [store.keep(student, download.lms, upload) for upload in own]
            if change := add_attempts(history, attempts, zone, force=force):
                result.changes[student] = change
            histories[student] = result.histories[student] = history
        for student in met.keys() & histories.keys():
            histories[student].person = histories[student].person.updated(met[student])

        enrol(course, met, {ids[key]: row for key, row in joined.rows.items()})
        if roster:
            _keep_roster(course, assignment, roster, {ids[key]: row for key, row in joined.rows.items()})
        write_histories(course, assignment, histories)
    return result


def place_attempts(
    course: Course, assignment: str, wanted: Mapping[str, int], just_collected: Container[str] = ()
) -> list[Path]:
    """Put each student's `wanted` attempt, by position, in submitted/. A group's goes to one member only.

    A folder that was removed comes back only for students `just_collected`. Returns the folders to which work that
    had been edited in submitted/ was moved.
    """
    histories, store, zone = (
        read_histories(course, assignment),
        AttemptStore(course, assignment),
        time_zone(course),
    )
    for student, history in histories.items():
        history.placed = history.placed if history.placed == wanted[student] else None
    due = {student for student in histories if student in just_collected or histories[student].placed is None}
    if not due:
        return []
    # The record goes first: if the rest is cut short, it shows whose work is not yet in place.
    write_histories(course, assignment, histories)

    def holder_order(student: str) -> tuple[bool, bool, str]:
        """A member who has the group's work already keeps it, with its marks."""
        return not course.submitted(student, assignment).is_dir(), histories[student].placed is None, student

    edited = []
    holders: dict[tuple[str, str], str] = {}
    for student in sorted(histories, key=holder_order):
        history = histories[student]
        group = history.latest.group, history.attempts[wanted[student]].digest
        if history.latest.group and holders.setdefault(group, student) != student:
            edited.append(store.leave_to_partner(student, history, wanted[student]))
        elif student in due or any(attempt.group for attempt in history.attempts):
            edited.append(store.place(student, history, wanted[student], zone))
    write_histories(course, assignment, histories)
    return list(filter(None, edited))


def _by_submitter(
    download: Download, source: Path, roster: Roster | None, assignment: str
) -> dict[str, list[Upload]]:
    """Each submitter's uploads, oldest first. A Moodle team's upload goes to each of its members."""
    found = download.uploads
    if download.lms == Lms.MOODLE:
        found = moodle.to_members(found, roster, assignment)
    downloaded = source.stat().st_mtime if source.is_file() else 0
    uploads = defaultdict(list)
    for upload in sorted(found, key=lambda upload: upload.time):
        upload.downloaded = downloaded
        uploads[upload.submitter].append(upload)
    return uploads


def _keep_roster(course: Course, assignment: str, roster: Roster, rows: dict[str, Row]) -> None:
    """Save a copy for `export --lms`, and the extensions that a Moodle worksheet shows. `rows` are by student."""
    with written_whole(saved_roster(course, assignment)) as draft:
        shutil.copyfile(roster.path, draft)
    if roster.lms == Lms.MOODLE:
        shown = {student: moodle.extension(row) for student, row in rows.items()}
        granted = read_extensions(course, assignment) | shown
        write_extensions(course, assignment, {who: at for who, at in granted.items() if at is not None})


def _check_source(course: Course, assignment: str, source: Path) -> None:
    if not source.exists():
        raise UserError(f"there is no {source}.")
    try:
        if not source.is_dir():
            zipfile.ZipFile(source).close()
    except ZIP_ERRORS:
        raise UserError(f"{source} is neither a folder nor a whole zip; try downloading it again.") from None
    if course.submitted("anyone", assignment).resolve().is_relative_to(source.resolve()):
        raise UserError(f"{source} holds the course's own submitted folder; name the download itself.")


def _history_so_far(store: AttemptStore, student: str) -> History:
    """Work that reached submitted/ by hand or through nbgrader's exchange is an attempt like any other."""
    history, folder = History(Person()), store.course.submitted(student, store.assignment)
    if folder.is_dir():
        with read_tree(folder) as entries:
            upload = Upload(student, Person(), [(entry.name, entry) for entry in entries])
            plain.take_timestamp(upload)
            history.attempts, history.placed = [store.keep(student, Lms.PLAIN, upload)], 0
    return history
