"""Compares a result with the expected one, in order: type, shape, values."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from polylab.plain import as_numbers, describe


class Mismatch(AssertionError):
    """A wrong answer. `hint` never quotes a value, so a student may read it even after a hidden check."""

    def __init__(self, hint: str, detail: str = "", *, named: bool = False) -> None:
        super().__init__(f"{hint} {detail}".strip())
        self.hint = hint
        self.detail = detail
        self.named = named  # the hint names a known mistake, not just a symptom


@dataclass(frozen=True)
class Tolerance:
    rtol: float = 1e-6
    atol: float = 1e-12
    of_largest: bool = False  # rtol applies to an array's largest entry, as suits fitted weights


def compare(got: Any, expected: Any, tolerance: Tolerance, what: str = "The result") -> None:
    """Raise Mismatch at the first difference between two plain values."""
    if got is None and expected is not None:
        raise Mismatch(f"{what} is None: is a `return` or an assignment missing?")
    if (numbers := as_numbers(expected)) is not None:
        _compare_numbers(got, numbers, tolerance, what)
    elif isinstance(expected, dict):
        if not isinstance(got, dict) or got.keys() != expected.keys():
            raise Mismatch(f"{what} should be a dictionary with the keys that the task names.")
        for key, part in expected.items():
            compare(got[key], part, tolerance, f"{what}'s entry {key!r}")
    elif isinstance(expected, list):
        if not isinstance(got, list) or len(got) != len(expected):
            raise Mismatch(f"{what} has the wrong number of parts.", f"It should have {len(expected)}.")
        for index, part in enumerate(expected):
            # Which choice is wrong would give the right one away.
            where = what if isinstance(part, str | bool) else f"Part {index + 1} of {what.lower()}"
            compare(got[index], part, tolerance, where)
    elif type(got) is not type(expected):
        raise Mismatch(f"{what} should be of type {type(expected).__name__}.")
    elif spelling(got) != spelling(expected):
        raise Mismatch(f"{what} is not the right one.")


def agrees(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    try:
        compare(got, expected, tolerance)
    except Mismatch:
        return False
    return True


def spelling(choice: Any) -> Any:
    """A choice without its case or surrounding spaces."""
    return choice.strip().casefold() if isinstance(choice, str) else choice


def _compare_numbers(got: Any, expected: np.ndarray, tolerance: Tolerance, what: str) -> None:
    numbers = as_numbers(got)
    if numbers is None:
        raise Mismatch(f"{what} should be {'a regular array of numbers' if expected.ndim else 'a number'}.")
    if numbers.shape != expected.shape:
        detail = f"Its shape is {numbers.shape}; it should be {expected.shape}."
        raise Mismatch(f"{what} {_shape_cause(numbers, expected)}", detail)
    finite = np.isfinite(expected)
    if not np.isfinite(numbers[finite]).all():
        raise Mismatch(f"{what} holds NaN or infinity: look for a division by zero or steps that diverge.")
    largest = np.abs(expected[finite]).max(initial=0)
    rtol, slack = (0, tolerance.rtol) if tolerance.of_largest else (tolerance.rtol, 0)
    close = np.isclose(numbers, expected, rtol, tolerance.atol + slack * largest, equal_nan=True)
    if not close.all():
        where = tuple(np.argwhere(~close)[0].tolist())
        place = f"At index {list(where)} it" if where else "It"
        detail = f"{place} is {describe(numbers[where])}, not {describe(expected[where])}."
        raise Mismatch(f"{what} has the right form but the wrong value.", detail)


def _shape_cause(got: np.ndarray, expected: np.ndarray) -> str:
    if not expected.ndim:
        return "is an array where a single number is due."
    if not got.ndim:
        return "is a single number where an array is due."
    if got.ndim > expected.ndim:
        return "has too many axes: mixing shapes (n,) and (n, 1) does this."
    if got.ndim < expected.ndim:
        return "has too few axes."
    if got.shape == expected.shape[::-1]:
        return "is transposed: its rows and columns are swapped."
    if np.abs(np.subtract(got.shape, expected.shape)).max() == 1:
        return "has one entry too many or too few along an axis: look for an off-by-one."
    return "has the wrong shape."
