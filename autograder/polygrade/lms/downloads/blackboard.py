"""Blackboard: `<title>_<username>_attempt_<time>_<file>`, and a receipt `..._attempt_<time>.txt`."""

import os
import re
from collections import Counter
from datetime import datetime

from polygrade.errors import UserError
from polygrade.lms.downloads.upload import Files, Upload, peek
from polygrade.lms.people import fold, person
from polygrade.repair.archive import Entry

NAME = re.compile(r"(?P<head>[^/]+?_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
RECEIPT = "blackboard-receipt.txt"
RECEIPT_BYTES = 2**20


def read(files: Files, logins: set[str]) -> list[Upload]:
    named = [(match, entry) for path, entry in files if (match := NAME.fullmatch(path))]
    names = dict(filter(None, (_signature(entry) for match, entry in named if not match["file"])))
    title = _title({match["head"] for match, _ in named}, {fold(login) for login in [*logins, *names]})
    uploads: dict[tuple[str, str], Upload] = {}
    for match, entry in named:
        if match["head"].startswith(title):
            login = match["head"].removeprefix(title)
            upload = Upload(login, person(names.get(login, ""), {"login": login}), time=_time(match))
            uploads.setdefault((login, upload.time), upload).files.append((match["file"] or RECEIPT, entry))
    return list(uploads.values())


def _time(match: re.Match[str]) -> str:
    try:
        return datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S").isoformat()
    except ValueError:
        raise UserError(f"{match.string!r} names a time that does not exist.") from None


def _signature(receipt: Entry) -> tuple[str, str] | None:
    """The username and name in a receipt's first line, `Name: Ada Quill (aquill)`."""
    match = re.match(r".*?: *(.*) \((\S+)\)", peek(receipt, RECEIPT_BYTES).decode(errors="replace"))
    return (match[2], match[1]) if match else None


def _title(heads: set[str], logins: set[str]) -> str:
    """Title and username may both hold `_`. The title is what precedes most of the known usernames."""
    votes = Counter(
        head[: underscore.end()]
        for head in sorted(heads)
        for underscore in re.finditer("_", head)
        if fold(head[underscore.end() :]) in logins
    )
    if votes:
        return votes.most_common(1)[0][0]
    shared = os.path.commonprefix(list(heads))
    return shared[: shared.rfind("_") + 1]
