"""What a comparison may overlook, and how it reports a difference."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

import numpy as np

from polylab.values.kinds import NUMBERS, is_missing, is_sequence, items_of
from polylab.values.text import describe

RTOL = 1e-6


class Mismatch(AssertionError):
    """A wrong answer. `hint` never quotes a value, so a student may read it even after a hidden check."""

    def __init__(self, hint: str, detail: str = "", *, named: bool = False, text: str = "") -> None:
        """`text` is the hint as it reads with every label in it."""
        super().__init__(f"{text or hint} {detail}".strip())
        self.hint = hint
        self.detail = detail
        self.named = named  # the hint names a known mistake, not just a symptom


@dataclass(frozen=True)
class Tolerance:
    """With neither `rtol` nor `atol`, integers are exact and other numbers are right to one part in a million."""

    rtol: float | None = None
    atol: float | None = None
    of_largest: bool = False  # rtol applies to an array's largest entry, as suits fitted weights
    ignore_case: bool = False  # and the spaces around a text
    ignore_order: bool = False  # of a list's items, or of a table's rows and columns
    ignore_index: bool = False  # the labels of a table's rows
    ignore_labels: bool = False  # those of its columns too


@dataclass(frozen=True)
class Place:
    """Where in a result a difference lies."""

    name: str  # "the result", or a kind of part such as "column"
    label: Any = None
    within: "Place | None" = None
    public: str = ""  # the text that students have: a hint repeats a label only if this quotes it

    def at(self, name: str, label: Any) -> "Place":
        return Place(name, label, self, self.public)

    def fails(self, problem: str, detail: str = "") -> Mismatch:
        hint, text = (f"{words[0].upper()}{words[1:]} {problem}" for words in map(self._words, (False, True)))
        return Mismatch(hint, detail, text=text)

    def _words(self, in_full: bool) -> str:
        if self.within is None:
            return self.name
        if in_full or self._is_public():
            return f"{self.name} {describe(self.label)} of {self.within._words(in_full)}"
        return f"{'an' if self.name[0] in 'aeiou' else 'a'} {self.name} of {self.within._words(in_full)}"

    def _is_public(self) -> bool:
        """A row's label, a key or a column's name may come from hidden data."""
        if self.name in ("part", "step") or not isinstance(self.label, str):
            return self.name in ("part", "step")
        return self.name != "row" and bool(re.search(f"[`'\"]{re.escape(self.label)}[`'\"]", self.public))


def spelling(choice: Any) -> Any:
    """A choice without its case or surrounding spaces."""
    return choice.strip().casefold() if isinstance(choice, str) else choice


def canonical(value: Any, tolerance: Tolerance) -> Any:
    """One form for the scalars that count as the same, such as a date and its midnight. Also for a tuple of them."""
    if isinstance(value, tuple):
        return tuple(canonical(item, tolerance) for item in value)
    if isinstance(value, np.generic):
        value = items_of(np.array([value]))[0]
    if type(value) is date:
        return datetime.combine(value, time())
    return spelling(value) if tolerance.ignore_case else value


def sort_key(value: Any, tolerance: Tolerance) -> tuple[Any, ...]:
    """Puts values of any kinds in an order which rounding errors don't change."""
    value = canonical(value, tolerance)
    if is_missing(value):
        return (0,)
    if type(value) in NUMBERS:
        parts = (value, 0) if type(value) is int else (complex(value).real, complex(value).imag)
        return 1, *(part if type(part) is int or part % 1 == 0 else float(f"{part:.9g}") for part in parts)
    if isinstance(value, dict | set | frozenset):
        items = value.items() if isinstance(value, dict) else value
        return 2, *sorted(sort_key(item, tolerance) for item in items)
    if is_sequence(value):
        return 3, *(sort_key(item, tolerance) for item in items_of(value))
    return (4, value.timestamp()) if isinstance(value, datetime) and value.tzinfo else (5, str(value))
