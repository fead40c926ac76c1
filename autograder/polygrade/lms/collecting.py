"""From an LMS download to submitted/: recognise, join to the roster, keep, place."""

import shutil
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.folders import written_whole
from polygrade.lms.attempts import add_attempts
from polygrade.lms.directory import enrol, give_ids, read_directory, remember
from polygrade.lms.downloads import moodle, plain
from polygrade.lms.downloads.recognise import PLAIN, recognise
from polygrade.lms.downloads.upload import Upload
from polygrade.lms.joining import join
from polygrade.lms.late_policy import time_zone
from polygrade.lms.ledger import History, read_ledger, saved_roster, write_ledger
from polygrade.lms.people import Person
from polygrade.lms.roster import Roster
from polygrade.lms.shelf import Shelf
from polygrade.repair.archive import ZIP_ERRORS, read_tree


@dataclass
class Collection:
    """What came of one download."""

    lms: str
    strays: list[str]
    unmatched: list[str]
    absent: list[Person]
    histories: dict[str, History] = field(default_factory=dict)  # of the students in the download
    new: list[str] = field(default_factory=list)
    changes: dict[str, str] = field(default_factory=dict)
    edited: list[Path] = field(default_factory=list)  # work changed in submitted/, and now replaced


def collect(
    course: Course,
    assignment: str,
    source: Path,
    roster: Roster | None = None,
    *,
    matches: list[str] | None = None,
    force: bool = False,
) -> Collection:
    zone, shelf = time_zone(course), Shelf(course, assignment)
    _check_source(course, assignment, source)
    with course.locked(assignment), course.locked("the list of students"), read_tree(source) as entries:
        download = recognise(course, assignment, entries, list(roster.people.values()) if roster else [])
        if not download.uploads:
            raise UserError(f"{source} holds no submissions that polygrade recognises.")
        downloaded = source.stat().st_mtime if source.is_file() else 0
        uploads: dict[str, list[Upload]] = defaultdict(list)
        for upload in sorted(download.uploads, key=lambda upload: upload.time):
            upload.downloaded = downloaded
            uploads[upload.submitter].append(upload)

        ledger, known = read_ledger(course, assignment), read_directory(course)
        submitters = {key: own[-1].person for key, own in uploads.items()}
        joined = join(submitters, roster, known, assignment, matches or [])
        ids = give_ids(joined.people, {name: past.person for name, past in ledger.items()}, known, assignment)
        met = {ids[key]: someone for key, someone in joined.people.items()}
        remember(course, known, met)

        strays = [f"{entry.name!r} {entry.refusal}".strip() for entry in download.strays]
        result = Collection(download.lms, strays, joined.unmatched, joined.absent)
        for key, own in uploads.items():
            student = ids[key]
            if download.lms == "Moodle" and key in joined.rows:
                moodle.add_time(own[-1], joined.rows[key])
            history = ledger.get(student) or _history_so_far(shelf, student)
            if not history.attempts:
                result.new.append(student)
            attempts = [shelf.keep(student, download.lms, upload) for upload in own]
            if change := add_attempts(history, attempts, zone, force=force):
                result.changes[student] = change
            ledger[student] = result.histories[student] = history
        for student in met.keys() & ledger.keys():
            ledger[student].person = ledger[student].person.updated(met[student])

        # The record goes first: if the rest is cut short, it shows whose work is not yet in place.
        write_ledger(course, assignment, ledger)
        for student, history in ledger.items():
            is_due = student in result.histories or history.placed is None
            if is_due and (edited := shelf.place(student, history, zone)):
                result.edited.append(edited)
        enrol(course, met, {ids[key]: row for key, row in joined.rows.items()})
        if roster:
            with written_whole(saved_roster(course, assignment)) as draft:
                shutil.copyfile(roster.path, draft)
        write_ledger(course, assignment, ledger)
    return result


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


def _history_so_far(shelf: Shelf, student: str) -> History:
    """Work that reached submitted/ by hand or through nbgrader's exchange is an attempt like any other."""
    history, folder = History(Person()), shelf.course.submitted(student, shelf.assignment)
    if folder.is_dir():
        with read_tree(folder) as entries:
            upload = Upload(student, Person(), [(entry.name, entry) for entry in entries])
            plain.take_timestamp(upload)
            history.attempts, history.placed = [shelf.keep(student, PLAIN, upload)], 0
    return history
