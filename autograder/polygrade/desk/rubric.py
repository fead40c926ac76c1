"""A question's rubric: the items that a marker ticks, and the remarks that they send the student."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from polygrade.errors import UserError

MAX_ITEMS = 30
MAX_TEXT_CHARS = 10_000
_ITEM = re.compile(
    r"[-*+] +([-+−]?\d*[.,]?\d+) *(?:points?|pts?|marks?)? *(\(\w+\))? *(?::|[–-] ) *(.*)", re.IGNORECASE
)
_REMARK = re.compile(r"(?:[-*+] +)?(remark|if missed): *(.*)", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)")


@dataclass(frozen=True)
class Item:
    id: int  # stays the same when the item is changed or others are removed
    points: float
    text: str  # for markers only
    remark: str = ""  # for a student who has the item
    if_missed: str = ""  # for one who has not


def read_scheme(scheme: str) -> tuple[list[Item], str]:
    """The items of a mark scheme, which are its lines like `- 0.5: ...`, and the rest of its text."""
    found: list[dict[str, Any]] = []
    rest, field = [], ""
    for line in scheme.splitlines():
        if item := _ITEM.fullmatch(line.rstrip()):
            found.append({"points": as_number(item[1]), "text": f"{item[2] or ''} {item[3]}".strip()})
            field = "text"
        elif field and (remark := _REMARK.fullmatch(line.strip())):
            field = remark[1].lower().replace(" ", "_")
            found[-1][field] = remark[2]
        elif field and line[:1].isspace() and line.strip():
            found[-1][field] += f" {line.strip()}"
        else:
            rest.append(line)
            field = ""
    return [Item(number, **fields) for number, fields in enumerate(found, start=1)], "\n".join(rest).strip()


def as_number(typed: object) -> float:
    """Points as people type them, with a decimal point or comma."""
    text = str(typed).strip().replace("−", "-")
    if not _NUMBER.fullmatch(text) or not math.isfinite(number := float(text.replace(",", "."))):
        raise UserError(f"{text[:40]!r} is not a number of points.")
    return number


def as_words(typed: object) -> str:
    text = str(typed).replace("\r\n", "\n").strip()
    if len(text) > MAX_TEXT_CHARS:
        raise UserError(f"A text may have at most {MAX_TEXT_CHARS:,} characters.")
    return text.encode(errors="replace").decode()


def points_of(items: list[Item], ticked: Collection[int]) -> float:
    return sum(item.points for item in items if item.id in ticked)


def with_remarks(items: list[Item], ticked: Collection[int], missed: Collection[int], own: str) -> str:
    """The comment that the student gets: the rubric's remarks, then the marker's `own` words."""
    remarks = [
        item.remark if item.id in ticked else item.if_missed
        for item in items
        if item.id in (*ticked, *missed)
    ]
    return "\n".join(filter(None, [*remarks, own]))


def own_words(comment: str, remarks: str) -> str:
    """A comment without the `remarks` that it was given, wherever an edit in Formgrader has left them."""
    added, kept = remarks.split("\n"), []
    for line in comment.replace("\r\n", "\n").split("\n"):
        if line and line in added:
            added.remove(line)
        else:
            kept.append(line)
    return "\n".join(kept).strip()
