"""How checks and polygrade talk: environment variables in, one kind of display output back."""

import json
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

CLAIM_MIME = "application/vnd.polylab.claim+json"
MODE_VARIABLE = "POLYLAB_MODE"
SEED_VARIABLE = "POLYLAB_SEED"
UNSEEN_VARIABLE = "POLYLAB_UNSEEN"  # set in a locked cell of the pass that only scores
RECORDING = "record"  # the solution's run: claims carry their inputs, and visible checks are sent too
GRADING = "grade"
SOLUTION = "solution"  # in place of a reference's name
HINTS_FILE = "hints.json"  # written into each released copy of this package


def mode() -> str | None:
    """RECORDING or GRADING under polygrade, otherwise None."""
    return os.environ.get(MODE_VARIABLE)


def unseen() -> bool:
    """Whether nobody will see what this cell draws or prints."""
    return UNSEEN_VARIABLE in os.environ


def send(claim: dict[str, Any]) -> None:
    """Send a claim to the grader. A claim is a check's report of the student's result, which the judge decides on."""
    from IPython.display import publish_display_data

    publish_display_data({CLAIM_MIME: json.dumps(claim)})


def note_error(error: BaseException) -> None:
    """Let polygrade see an error that a check caught, in case its surroundings are the cause."""
    from IPython import get_ipython

    if note := getattr(get_ipython(), "note_error", None):
        note(error)


def has_reference() -> bool:
    """True on the instructor's side, False in a release."""
    return find_spec("polylab.reference") is not None


@cache
def released_hints() -> dict[str, Any] | None:
    """What `polygrade release` wrote for the visible checks, or None if this is not a released copy."""
    path = Path(__file__).with_name(HINTS_FILE)
    return dict(json.loads(path.read_text("utf-8"))) if path.exists() else None


def example_key(reference: str, subject: str) -> str:
    """Return the key in hints.json of the visible cases that one known mistake must explain together."""
    return f"{reference} {subject}"
