"""Moodle: `<name>_<participant>_assignsubmission_file[_]/<file>`, or flat. Times are in the worksheet."""

import re
from collections import defaultdict
from dataclasses import replace

from polygrade.errors import UserError
from polygrade.lms.downloads.upload import Files, Upload
from polygrade.lms.people import fold, participant, person
from polygrade.lms.roster import Roster, Row
from polygrade.lms.systems import Lms
from polygrade.lms.times import parse_lms_time

NAME = re.compile(
    r"(?P<head>(?P<name>[^/]*?)(?:_(?P<number>\d+))?_assignsubmission_)"  # the default group has no number
    r"(?P<plugin>[a-z]+)(?P<gap>_?/|_)(?P<file>.+)"
)
NOT_SUBMITTED = re.compile(r"Draft|Reopened|No submission", re.IGNORECASE)
EXTENSION = re.compile(r"Extension granted until:?(.*?)(?: -|$)", re.IGNORECASE)


def read(files: Files, assignment: str) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for path, entry in files:
        if match := NAME.fullmatch(path):
            is_blind = re.fullmatch(r"Participant( \d+)?", match["name"])
            key = match["number"] or match["name"]
            who = person("" if is_blind else match["name"], {participant(assignment): key})
            # Moodle takes no feedback file for the default group.
            prefix = f"{match['head']}file{match['gap']}" if match["number"] else ""
            upload = uploads.setdefault(key, Upload(key, who, reply_prefix=prefix))
            folder = "" if match["plugin"] == "file" else f"{match['plugin']}/"
            upload.files.append((folder + match["file"], entry))
    return list(uploads.values())


def to_members(uploads: list[Upload], roster: Roster | None, assignment: str) -> list[Upload]:
    """With an upload for each member in place of a team's. The worksheet's Group column says who they are."""
    teams: dict[str, list[Row]] = defaultdict(list)
    for one in roster.rows.values() if roster and roster.lms == Lms.MOODLE else []:
        if name := one.cells.get("group"):
            teams[_as_folder(name)].append(one)
    by_number = {row.person.ids[participant(assignment)]: row for own in teams.values() for row in own}
    found, seen = [], set()
    for upload in uploads:
        name, row = _as_folder(upload.person.name), by_number.get(upload.submitter)
        if name in teams and not (row and _as_folder(row.person.name) == name):
            if name in seen or len({one.cells["group"] for one in teams[name]}) > 1:
                raise UserError(
                    f"two of Moodle's groups are called {upload.person.name!r}, so their members cannot be told "
                    "apart. Rename one, and download the work and the worksheet again."
                )
            seen.add(name)
            found += [
                replace(upload, submitter=str(one.person), person=one.person, group=name)
                for one in teams[name]
            ]
        elif row and name.startswith(f"{(team := _as_folder(row.cells['group']))}-"):
            # Before Moodle 4.1, each member had a copy, under `<group>-<name>`.
            found.append(replace(upload, person=row.person, group=team))
        else:
            found.append(upload)
    return found


def add_status(upload: Upload, row: Row) -> None:
    status = row.cells.get("status", "")
    upload.time, upload.draft = worksheet_time(row), bool(NOT_SUBMITTED.match(status))
    if re.search(r"\blate\b", status):
        upload.late = True


def worksheet_time(row: Row) -> str:
    return parse_lms_time(row.cells.get("lastmodifiedsubmission", ""))


def extension(row: Row) -> str | None:
    """The student's own deadline, if they have one. It is empty if it cannot be read."""
    match = EXTENSION.search(row.cells.get("status", ""))
    return parse_lms_time(match[1].strip()) if match else None


def _as_folder(name: str) -> str:
    """Without what Moodle leaves out of a file's name."""
    return " ".join(re.sub(r"""&amp;|amp;|[&<>"`|':\\/]""", "", fold(name)).replace("_", " ").split())
