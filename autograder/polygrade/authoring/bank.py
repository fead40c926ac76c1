"""Reads an assignment's answer bank: simulated right and wrong answers, and its list of equivalent mutants."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from polygrade.errors import UserError

FORMAT_VERSION = 1
_HEADING = re.compile(r"(?m)^# %% *(.*)\n")
_HINT = re.compile(r"(?m)^# hint: *(.*)\n")


@dataclass(frozen=True)
class Answer:
    """One simulated answer to one cell, known to be right or wrong."""

    cell: str
    title: str
    right: bool
    source: str
    hint: str  # must occur in the hint that this answer gets
    coded: bool


def read_bank(root: Path, assignment: str) -> list[Answer]:
    """Return the answers in `root`/bank/`assignment`, if any. Raises UserError for a malformed heading."""
    answers = []
    for path in sorted((root / "bank" / assignment).glob("*")):
        if path.suffix not in (".py", ".md"):
            continue
        _, *parts = _HEADING.split(path.read_text("utf-8-sig"))
        for heading, text in zip(parts[::2], parts[1::2], strict=True):
            kind, _, title = (part.strip() for part in heading.partition(":"))
            if kind.lower() not in ("right", "wrong"):
                raise UserError(
                    f"{path}: a heading reads `# %% right: ...` or `# %% wrong: ...`, not {heading!r}."
                )
            hint = found[1].strip() if (found := _HINT.search(text)) else ""
            source = _HINT.sub("", text).strip("\n")
            answers.append(
                Answer(path.stem, title, kind.lower() == "right", source, hint, path.suffix == ".py")
            )
    return answers


def read_equivalents(root: Path, assignment: str) -> dict[tuple[str, str, str], str]:
    """Return why each listed mutant is no mistake, by (cell, line before, line after).

    Raises UserError if equivalent.toml is malformed or of a later version.
    """
    path = root / "bank" / assignment / "equivalent.toml"
    try:
        listed = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
        if listed.get("version", FORMAT_VERSION) != FORMAT_VERSION:
            raise UserError(f"{path} is for a later polygrade; upgrade to read it.")
        return {
            (one["cell"], one["was"].strip(), one["now"].strip()): one["reason"]
            for one in listed.get("mutant", [])
        }
    except (tomllib.TOMLDecodeError, KeyError) as error:
        raise UserError(f"{path}: each [[mutant]] needs cell, was, now and reason ({error}).") from error
