"""Gradescope: a folder for each submission, and submission_metadata.yml to say whose it is."""

import re
from collections import defaultdict

import yaml

from polygrade.errors import UserError
from polygrade.lms.downloads.upload import Files, Upload
from polygrade.lms.people import person
from polygrade.lms.times import spelt_time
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
            time = spelt_time(submission.get(":created_at", ""))
            for member in submission[":submitters"]:
                ids = {"sid": member.get(":sid", ""), "email": member.get(":email", "")}
                who = person(member.get(":name", ""), ids)
                uploads.append(Upload(repr(who), who, folders[folder], time))
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise UserError(f"{METADATA} is not as Gradescope writes it ({type(error).__name__}).") from None
    return uploads


def _load(metadata: Entry) -> dict:
    """Every value as text, so that ids keep their zeros. Some exports have `...` between entries."""
    if metadata.refusal or metadata.size > MAX_MB * 2**20:
        raise UserError(f"{METADATA}: {metadata.refusal or f'over {MAX_MB} MB'}.")
    text = re.sub(rb"(?m)^\.\.\.\r?$", b"", metadata.read())
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
