"""Walks through two values together, by the kind of the expected one."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from polylab.compare.numbers import compare_numbers, contrast
from polylab.compare.rules import Mismatch, Place, Tolerance, canonical, sort_key, spelling
from polylab.compare.tables import compare_tables
from polylab.values.kinds import NUMBERS, Raised, as_numbers, is_missing, is_sequence, is_table, items_of
from polylab.values.text import describe

STRICT = Tolerance()
_KINDS = {bool: "True or False", str: "text", datetime: "a date", timedelta: "a length of time"}


def compare(got: Any, expected: Any, tolerance: Tolerance = STRICT, what: str | Place = "the result") -> None:
    """Raise Mismatch at the first difference. A list, a tuple and an array serve for one another."""
    place = Place(what) if isinstance(what, str) else what
    if isinstance(expected, Raised) or isinstance(got, Raised):
        _compare_errors(got, expected, place)
    elif got is None and expected is not None:
        raise place.fails("is None: is a `return` or an assignment missing?")
    elif is_table(expected):
        compare_tables(got, expected, tolerance, place, compare)
    elif isinstance(expected, dict):
        _compare_dicts(got, expected, tolerance, place)
    elif isinstance(expected, set | frozenset):
        if not isinstance(got, set | frozenset) and not tolerance.ignore_order:
            raise place.fails("should be a set.")
        _compare_sequences(got, list(expected), replace(tolerance, ignore_order=True), place)
    elif is_sequence(expected):
        _compare_sequences(got, expected, tolerance, place)
    elif type(canonical(expected, STRICT)) in NUMBERS:
        compare_numbers(got, canonical(expected, STRICT), tolerance, place)
    else:
        _compare_scalars(got, expected, tolerance, place)


def agrees(got: Any, expected: Any, tolerance: Tolerance = STRICT) -> bool:
    try:
        compare(got, expected, tolerance)
    except Mismatch:
        return False
    return True


def _compare_errors(got: Any, expected: Any, place: Place) -> None:
    if not isinstance(expected, Raised):
        raise place.fails("is an error, where none is due.", f"The code {got}.")
    if not isinstance(got, Raised) or got != expected:
        raise place.fails(f"should be an error: the code should raise {expected.name}.")


def _compare_dicts(got: Any, expected: dict[Any, Any], tolerance: Tolerance, place: Place) -> None:
    if not isinstance(got, dict):
        raise place.fails("should be a dictionary.")
    keys = {canonical(key, tolerance): key for key in got}
    for key, part in expected.items():
        if canonical(key, tolerance) not in keys:
            raise place.at("entry", key).fails("is missing.", f"The keys are {describe(list(got))}.")
        compare(got[keys.pop(canonical(key, tolerance))], part, tolerance, place.at("entry", key))
    if len(got) != len(expected):
        raise place.fails("has too many entries.", f"These are not due: {describe(list(keys.values()))}.")


def _compare_sequences(got: Any, expected: Any, tolerance: Tolerance, place: Place) -> None:
    if is_table(got):
        got = got.to_numpy()
    if tolerance.ignore_order and (is_sequence(got) or isinstance(got, set | frozenset)):
        got, expected = (
            sorted(items_of(one), key=lambda item: sort_key(item, tolerance)) for one in (got, expected)
        )
        tolerance = replace(tolerance, ignore_order=False)
    numbers = as_numbers(expected)
    # Rows that are equally long by chance are no matrix, so other rows are compared one by one.
    is_ragged = numbers is not None and numbers.ndim > 1 and is_sequence(got) and as_numbers(got) is None
    if numbers is not None and numbers.size and not is_ragged:
        return compare_numbers(got, expected, tolerance, place)
    if not is_sequence(got):
        raise place.fails(f"should be {'a tuple' if isinstance(expected, tuple) else 'a list'}.")
    if len(got) != len(expected):
        raise place.fails(
            "has the wrong number of parts.", f"It has {len(got)}; it should have {len(expected)}."
        )
    for number, (one, part) in enumerate(zip(items_of(got), items_of(expected), strict=True), start=1):
        # A hint may say which of a few parts is wrong, but which choice is wrong would give the right one away.
        is_part = isinstance(expected, tuple) and not isinstance(part, str | bool)
        compare(one, part, tolerance, place.at("part" if is_part else "item", number))


def _compare_scalars(got: Any, expected: Any, tolerance: Tolerance, place: Place) -> None:
    one, right = canonical(got, tolerance), canonical(expected, tolerance)
    if is_missing(right):
        if one is not right and (right is None or not is_missing(one)):
            raise place.fails(f"should be {'None' if right is None else 'a missing value'}.")
        return
    kind = next((kind for kind in _KINDS if isinstance(right, kind)), type(right))
    if not isinstance(one, kind):
        raise place.fails(
            f"should be {_KINDS.get(kind, f'of type {kind.__name__}')}.", f"It is {describe(got)}."
        )
    if one != right:
        nearly = isinstance(one, str) and spelling(one) == spelling(right)
        problem = "differs in its capitals or spaces." if nearly else "is not the right one."
        raise place.fails(problem, f"It is {contrast(got, expected)}.")
