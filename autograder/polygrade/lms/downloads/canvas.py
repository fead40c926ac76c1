"""Canvas: `<name>_[LATE_]<user id>_<file id>_<file>`. It gives a late flag and no time."""

import re
from collections import defaultdict
from pathlib import PurePosixPath
from statistics import median_low

from polygrade.lms.downloads.upload import Files, Upload, peek
from polygrade.lms.people import participant, person
from polygrade.plan import MB
from polygrade.repair.archive import Entry

COMPARED_MB = 20
REPLY_KINDS = (".ipynb", ".html", ".htm", ".zip")  # in which feedback can be made, best first
AFTER_NAME = re.compile(
    r"(?P<late>(?:LATE|late)_)?(?:anon_(?P<token>[^_/]+)|(?P<user>\d+))_"
    r"(?:(?P<file_id>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))$"
)


def read(files: Files, assignment: str, user_ids: set[str]) -> list[Upload]:
    """Nothing unless the names behave as Canvas's do: `ada_2031_03_hw.ipynb` only looks like one."""
    named = [(found, entry) for path, entry in files if (found := _readings(path))]
    clear = [int(found[0]["file_id"]) for found, _ in named if len(found) == 1 and found[0]["file_id"]]
    usual = median_low(clear) if clear else 0

    def doubt(match: re.Match[str]) -> tuple[bool, bool]:
        """A name may end in `_7` and a file begin with `7_`; an assignment's file ids lie close together."""
        return match["user"] not in user_ids, not usual / 2 <= int(match["file_id"] or usual) <= usual * 2

    uploads: dict[str, Upload] = {}
    names: dict[str, str] = {}
    ranks: dict[str, int] = {}  # of the file that each reply is attached to
    copies: dict[str, list[tuple[Upload, Entry]]] = defaultdict(list)  # by file id
    for found, entry in named:
        match = min(found, key=doubt)
        user, name = match["user"] or match["token"], match.string[: match.start()].rstrip("_")
        if names.setdefault(user, name) != name:
            return []
        ids = {"canvas": user} if match["user"] else {participant(assignment): user}
        upload = uploads.setdefault(user, Upload(user, person(name, ids), late=bool(match["late"])))
        upload.files.append((match["file"] or match["entry"], entry))
        if match["file_id"]:
            copies[match["file_id"]].append((upload, entry))
            upload.sequence = max(upload.sequence, int(match["file_id"]))
            # Canvas names the feedback after the file that it is attached to.
            kind = PurePosixPath(match["file"]).suffix.lower()
            rank = (*REPLY_KINDS, kind).index(kind)
            if rank <= ranks.setdefault(user, rank):
                ranks[user] = rank
                # Canvas takes the first two numbers for the ids, so the name must hold none.
                word = re.sub(r"^(?=\d*$)", "group", name.replace("_", ""))
                who = f"{word}_{user}" if match["user"] else f"anon_{user}"
                upload.reply_prefix = f"{who}_{match['file_id']}_"
    shared = {file_id: own for file_id, own in copies.items() if len(own) > 1}
    if 2 * len(named) < len(files) or not all(map(_are_one_file, shared.values())):
        return []
    for file_id, own in sorted(shared.items()):  # a group that is graded individually
        for upload, _ in own:
            upload.group = f"file {file_id}"
    return list(uploads.values())


def _are_one_file(copies: list[tuple[Upload, Entry]]) -> bool:
    """Whether different students have the same file."""
    contents = {(entry.size, peek(entry, COMPARED_MB * MB)) for _, entry in copies}
    return len(contents) == 1 and len({upload.submitter for upload, _ in copies}) == len(copies)


def _readings(path: str) -> list[re.Match[str]]:
    """Every way to split the path into a name and the rest, shortest name first."""
    starts = [0, *(underscore.end() for underscore in re.finditer("_", path.partition("/")[0]))]
    found = [match for start in starts if (match := AFTER_NAME.match(path, start))]
    after_flag = {match.end("late") for match in found}
    return [match for match in found if (match.start() or match["token"]) and match.start() not in after_flag]
