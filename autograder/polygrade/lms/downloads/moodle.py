"""Moodle: `<name>_<participant>_assignsubmission_file[_]/<file>`, or flat. Times are in the worksheet."""

import re

from polygrade.lms.downloads.upload import Files, Upload
from polygrade.lms.people import participant, person
from polygrade.lms.roster import Row
from polygrade.lms.times import spelt_time

NAME = re.compile(
    r"(?P<head>(?P<name>[^/]*?)_(?P<number>\d+)_assignsubmission_)(?P<plugin>[a-z]+)(?P<gap>_?/|_)(?P<file>.+)"
)


def read(files: Files, assignment: str) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for path, entry in files:
        if match := NAME.fullmatch(path):
            is_blind = re.fullmatch(r"Participant( \d+)?", match["name"])
            who = person("" if is_blind else match["name"], {participant(assignment): match["number"]})
            prefix = f"{match['head']}file{match['gap']}"
            upload = uploads.setdefault(match["number"], Upload(match["number"], who, reply_prefix=prefix))
            folder = "" if match["plugin"] == "file" else f"{match['plugin']}/"
            upload.files.append((folder + match["file"], entry))
    return list(uploads.values())


def worksheet_time(row: Row) -> str:
    return spelt_time(row.cells.get("lastmodifiedsubmission", ""))


def add_time(upload: Upload, row: Row) -> None:
    upload.time = worksheet_time(row)
    if re.search(r"\blate\b", row.cells.get("status", "")):
        upload.late = True
