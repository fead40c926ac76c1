"""How checks and polygrade talk: environment variables in, one kind of display output back."""

import hashlib
import json
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

CLAIM_MIME = "application/vnd.polylab.claim+json"
MODE_VARIABLE = "POLYLAB_MODE"
SEED_VARIABLE = "POLYLAB_SEED"
RECORDING = "record"  # the solution's run: claims carry their inputs, and visible checks are sent too
GRADING = "grade"
HINTS_FILE = "hints.json"  # written into each released copy of this package


def mode() -> str | None:
    """RECORDING or GRADING under polygrade, otherwise None."""
    return os.environ.get(MODE_VARIABLE)


def send(claim: dict[str, Any]) -> None:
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


def hint_key(reference: str, right: Any) -> str:
    """Identifies a visible check by its literal answer, which is the same on every machine."""
    return hashlib.sha256(json.dumps([reference, right]).encode()).hexdigest()[:16]


def released_hints(key: str) -> list[tuple[str, Any]]:
    path = Path(__file__).with_name(HINTS_FILE)
    return json.loads(path.read_text("utf-8"))["checks"].get(key, []) if path.exists() else []
