"""Gradescope: a folder for each submission, and submission_metadata.yml to say whose it is."""

import re
from collections import defaultdict

import yaml

from polygrade.errors import UserError
from polygrade.lms.downloads.upload import Files, Upload, peek
from polygrade.lms.people import person
from polygrade.lms.times import parse_lms_time
from polygrade.repair.archive import Entry

METADATA = "submission_metadata.yml"
MAX_MB = 200


def read(files: Files) -> list[Upload]:
    metadata = dict(files).get(METADATA)
    if metadata is None:
        return []
    folders: dict[str, Files] = defaultdict(list)
    for path, entry in files:
        folder, _, rest = path.partition("/")
        folders[folder].append((rest or path, entry))

    uploads = []
    try:
        for folder, submission in _load(metadata).items():
            time = parse_lms_time(submission.get(":created_at", ""))
            group = folder if len(submission[":submitters"]) > 1 else ""
            for member in submission[":submitters"]:
                ids = {"sid": member.get(":sid", ""), "email": member.get(":email", "")}
                who = person(member.get(":name", ""), ids)
                uploads.append(Upload(repr(who), who, folders[folder], time, group=group))
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        raise UserError(
            f"{METADATA} is damaged, or over {MAX_MB} MB; export the submissions again."
        ) from None
    return uploads


def _load(metadata: Entry) -> dict:
    """Every value as text, so that ids keep their zeros. Some exports have `...` between entries."""
    text = re.sub(rb"(?m)^\.\.\.\r?$", b"", peek(metadata, MAX_MB * 2**20))
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
