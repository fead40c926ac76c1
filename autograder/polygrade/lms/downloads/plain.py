"""No LMS: `<student>.ipynb`, `<student>/<files>` or nbgrader's `<student>/<assignment>/<files>`."""

import re
from datetime import UTC

from nbgrader.utils import parse_utc

from polygrade.lms.downloads.upload import Files, Upload, peek
from polygrade.lms.people import person, words

TIMESTAMP = "timestamp.txt"
LOOSE_WORK = re.compile(r"(?P<stem>[^/]+?)\.(?:ipynb(?:\.\w+)?|zip|pdf|py|html)", re.IGNORECASE)


def read(files: Files, assignment: str, titles: list[str], others: set[str]) -> list[Upload]:
    """`titles` may be part of a file's name without naming a student. `others` are other assignments."""
    any_title = "|".join(map(re.escape, sorted(titles, key=len, reverse=True)))
    title = re.compile(rf"^(?:{any_title})[ _-]+|[ _-]+(?:{any_title})$", re.IGNORECASE)
    uploads: dict[str, Upload] = {}
    for path, entry in files:
        label, slash, rest = path.partition("/")
        if not slash and (loose := LOOSE_WORK.fullmatch(path)):
            label, rest = title.sub("", loose["stem"]), path
        if (
            not rest
            or entry.name.startswith(("../", "/"))
            or rest.partition("/")[0] in others
            or label in titles
        ):
            continue
        is_name = len(words(label)) > 1 and not re.search(r"[\d@]", label)
        who = person(label.replace("_", " ") if is_name else "", {"folder": label})
        upload = uploads.setdefault(label, Upload(label, who))
        upload.files.append((rest.removeprefix(f"{assignment}/"), entry))
    for upload in uploads.values():
        take_timestamp(upload)
    return list(uploads.values())


def is_one_students(files: Files, titles: list[str]) -> bool:
    """Whether a folder holds one student's work, and not a class's."""
    notebooks = [path.removesuffix(".ipynb") for path, _ in files if path.endswith((".ipynb", ".zip"))]
    if len(notebooks) == 1 and "/" not in notebooks[0]:
        return True
    return all(path.partition("/")[0] in titles for path in notebooks)


def take_timestamp(upload: Upload) -> None:
    """A folder that the instructor put together may carry its time as nbgrader does."""
    entry = dict(upload.files).get(TIMESTAMP)
    if entry:
        try:
            upload.time = parse_utc(peek(entry, 100).decode().strip()).replace(tzinfo=UTC).isoformat()
        except (ValueError, OverflowError):
            upload.problems.append(f"{TIMESTAMP} holds no time")
        else:
            upload.files.remove((TIMESTAMP, entry))
