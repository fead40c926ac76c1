"""Brightspace: `<user id>-<assignment id> - <name> - Mar 4, 2031 935 PM/<file>`, or flat with ` - `."""

import re
from collections import Counter

from polygrade.errors import UserError
from polygrade.lms.downloads.upload import Files, Upload
from polygrade.lms.people import person
from polygrade.lms.times import parse_lms_time

NAME = re.compile(
    r"(?P<prefix>(?P<user>\d+)-(?P<assignment>\d+) - (?P<name>[^/]+?) ?- "
    r"(?P<day>[^/-]*? \d{4}|\d{4}-\d\d-\d\d),? (?P<hour>\d\d??)[:_]?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AaPp]\.?[Mm]\.?))?(?:/| - ))(?P<file>.+)"
)


def read(files: Files) -> list[Upload]:
    named = [(match, entry) for path, entry in files if (match := NAME.fullmatch(path))]
    if len({match["assignment"] for match, _ in named}) > 1:
        raise UserError("this download mixes several Brightspace assignments; collect them one at a time.")
    uploads: dict[str, Upload] = {}
    for match, entry in named:
        if match["prefix"] not in uploads:
            login, _, name = match["name"].rpartition(" - ")
            who = person(name, {"brightspace": match["user"], "lms": login})
            time = parse_lms_time(f"{match['day']} {match['hour']}:{match['minute']} {match['half'] or ''}")
            uploads[match["prefix"]] = Upload(match["user"], who, time=time, reply_prefix=match["prefix"])
        uploads[match["prefix"]].files.append((match["file"], entry))

    attempts = Counter(upload.submitter for upload in uploads.values())
    if any(not upload.time and attempts[upload.submitter] > 1 for upload in uploads.values()):
        raise UserError(
            "the dates in this download cannot be read, so the latest attempts are unknown; "
            "set Brightspace's language to English and download again."
        )
    return list(uploads.values())
