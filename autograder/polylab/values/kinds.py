"""Tells one kind of value from another, without importing pandas."""

import sys
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

NUMBERS = {int, float, complex, Fraction, Decimal}


@dataclass(frozen=True)
class Raised:
    """The result of a call that raised an error which the check allows."""

    name: str

    def __repr__(self) -> str:
        return f"raises {self.name}"


@dataclass(frozen=True)
class Opaque:
    """Stands for an input that is not data, such as a function."""

    text: str

    def __repr__(self) -> str:
        return self.text


def is_pandas(value: Any, *classes: str) -> bool:
    """Whether the value is of one of these classes of pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, name) for name in classes))


def is_table(value: Any) -> bool:
    """Whether the value is a pandas DataFrame or Series."""
    return is_pandas(value, "DataFrame", "Series")


def is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | np.ndarray) or is_pandas(value, "Index")


def is_missing(value: Any) -> bool:
    """Whether it is None, NaN, NaT or pandas' NA."""
    return (
        value is None
        or type(value).__name__ in ("NAType", "NaTType")
        or (isinstance(value, float) and value != value)
    )


def as_numbers(value: Any) -> np.ndarray | None:
    """The value as an array, or None if it is ragged or holds anything but numbers. Integers stay exact."""
    if isinstance(value, np.ndarray) or is_pandas(value, "DataFrame", "Series", "Index"):
        value = np.asarray(value)
        if value.dtype != object:
            return value if value.dtype.kind in "iufc" else None
    try:
        array = np.array(value, dtype=object)
    except ValueError:
        return None
    kinds = set(map(type, array.flat))
    if any(issubclass(kind, np.number) and kind is not np.timedelta64 for kind in kinds):
        array.flat[:] = [item.item() if isinstance(item, np.number) else item for item in array.flat]
        kinds = set(map(type, array.flat))
    if not kinds <= NUMBERS:
        return None
    return array.astype(float) if kinds <= {float} else array


def items_of(sequence: Any) -> list[Any]:
    """The parts of a sequence, as Python's own values where it has them."""
    if isinstance(sequence, np.ndarray) and sequence.ndim == 1:
        unit = {"M": "M8[us]", "m": "m8[us]"}.get(sequence.dtype.kind, sequence.dtype)
        return list(sequence.astype(unit).tolist())
    return list(sequence)


def as_lists(value: Any) -> Any:
    """The value with a list in place of every array, series, tuple and set in it."""
    if isinstance(value, dict):
        return {key: as_lists(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    return [*map(as_lists, items_of(value))] if is_sequence(value) or is_pandas(value, "Series") else value
