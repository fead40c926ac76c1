"""Compares numbers, and arrays of them."""

import math
from typing import Any

import numpy as np

from polylab.compare.rules import RTOL, Place, Tolerance
from polylab.values.kinds import as_numbers
from polylab.values.text import LONG, describe

# Rounding leaves noise where a zero is due. Below this share of the largest entry, and below the limit, is noise.
NOISE, NOISE_LIMIT = 1e-12, 1e-6


def compare_numbers(got: Any, expected: Any, tolerance: Tolerance, place: Place) -> None:
    """Raise Mismatch at the first difference. `expected` is a number, or a regular array of them."""
    numbers, right = as_numbers(got), as_numbers(expected)
    assert right is not None
    if numbers is None:
        raise place.fails(
            f"should be {'a list or an array of numbers' if right.ndim else 'a number'}.",
            f"It is {describe(got)}.",
        )
    if numbers.shape != right.shape:
        raise place.fails(
            _shape_cause(numbers, right), f"Its shape is {numbers.shape}; it should be {right.shape}."
        )
    same = are_close(numbers, right, tolerance, in_parts=isinstance(expected, tuple))
    if not same.all():
        where = tuple(np.argwhere(~same)[0].tolist())
        detail = (
            f"{f'At index {list(where)} it' if where else 'It'} is {contrast(numbers[where], right[where])}."
        )
        if not np.isfinite(_floats(numbers)[~same]).all() and not _integers(numbers).all():
            raise place.fails("holds NaN or infinity where another number is due.", detail)
        raise place.fails("has the right form but the wrong value.", detail)


def are_close(
    got: np.ndarray, right: np.ndarray, tolerance: Tolerance, *, in_parts: bool = False
) -> np.ndarray:
    """Which entries agree. `in_parts` says that the rows are separate quantities, each of its own size."""
    ours, theirs = _floats(right), _floats(got)
    rtol, atol = RTOL if tolerance.rtol is None else tolerance.rtol, tolerance.atol or 0
    sizes = np.where(np.isfinite(ours), np.abs(ours), 0)
    with np.errstate(all="ignore"):
        allowed = atol + rtol * (sizes.max(initial=0) if tolerance.of_largest else sizes)
        same = (np.abs(theirs - ours) <= allowed) | (theirs == ours) | (np.isnan(theirs) & np.isnan(ours))
    if tolerance.atol is None:
        noise = noise_level(sizes, in_parts=in_parts)
        same |= (np.abs(ours) <= noise) & (np.abs(theirs) <= noise)
    same = np.array(same)
    if tolerance.rtol is None and tolerance.atol is None and (whole := same & _integers(right)).any():
        same[whole] = [
            one == other or _rounded(one) == other for one, other in _pairs(got[whole], right[whole])
        ]
    return same


def noise_level(sizes: np.ndarray, *, in_parts: bool = False) -> np.ndarray:
    """How small an entry must be, among entries of these sizes, to count as zero."""
    largest = sizes.max(axis=tuple(range(in_parts, sizes.ndim)), keepdims=True, initial=0)
    return np.minimum(NOISE * np.where(largest, largest, 1), NOISE_LIMIT)


def contrast(got: Any, expected: Any) -> str:
    """Both values, with enough digits to tell them apart."""
    texts = describe(got), describe(expected)
    return "{}, not {}".format(
        *(texts if texts[0] != texts[1] else (describe(got, LONG), describe(expected, LONG)))
    )


def _pairs(one: np.ndarray, other: np.ndarray) -> Any:
    return zip(one.tolist(), other.tolist(), strict=True)


def _integers(numbers: np.ndarray) -> np.ndarray:
    if numbers.dtype != object:
        return np.full(numbers.shape, numbers.dtype.kind in "iu")
    return np.reshape([type(item) is int for item in numbers.flat], numbers.shape).astype(bool)


def _rounded(number: Any) -> Any:
    return round(number.real) if math.isfinite(_float(number).real) else number


def _floats(numbers: np.ndarray) -> np.ndarray:
    if numbers.dtype == object:
        return np.reshape([*map(_float, numbers.flat)], numbers.shape)
    return numbers.astype(complex if numbers.dtype.kind == "c" else float)


def _float(number: Any) -> float | complex:
    try:
        return number if isinstance(number, complex) else float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
    except ValueError:  # a signalling NaN
        return math.nan


def _shape_cause(got: np.ndarray, expected: np.ndarray) -> str:
    if not expected.ndim:
        return "is an array where a single number is due."
    if not got.ndim:
        return "is a single number where an array is due."
    if got.ndim > expected.ndim:
        is_mixed = got.shape[-1] in (1, got.shape[-2])
        return f"has too many axes{': mixing shapes (n,) and (n, 1) does this' * is_mixed}."
    if got.ndim < expected.ndim:
        return "has too few axes."
    if got.shape == expected.shape[::-1]:
        return "is transposed: its rows and columns are swapped."
    if np.abs(np.subtract(got.shape, expected.shape)).max() == 1:
        return "has one entry too many or too few along an axis. An off-by-one is one possible cause."
    return "has the wrong shape."
