"""Reduces a result to numbers, text, lists and dicts: data with no behaviour, fit to send to the judge."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

MAX_ITEMS = 100_000
MAX_DEPTH = 12


class NotPlain(Exception):
    """The value holds something other than numbers, text and collections of them."""


def to_plain(value: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise NotPlain("a collection nested too deeply")
    if value is None:
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, Mapping):
        return {str(key): to_plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple | range):
        _require_small(len(value))
        return [to_plain(item, depth + 1) for item in value]
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        _require_small(array.size)
        if array.dtype.kind == "f":
            return array.astype(float).tolist()
        return array.tolist() if array.dtype.kind in "biuU" else to_plain(array.tolist(), depth + 1)
    raise NotPlain(f"an object of type {type(value).__name__}")


def as_numbers(plain: Any) -> np.ndarray | None:
    """The value as an array of floats, or None if it is ragged or holds anything but numbers."""
    try:
        array = np.array(plain)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "iuf" else None


def describe(plain: Any) -> str:
    """The value, short enough for a message."""
    numbers = as_numbers(plain)
    if numbers is not None:
        if numbers.size > 12:
            start = describe(numbers.flat[:4].tolist()).removesuffix("]")
            return f"an array of shape {numbers.shape}, starting {start}, ...]"
        text = np.array2string(numbers, separator=", ", formatter={"float_kind": "{:.8g}".format})
        return " ".join(text.split())
    text = f"({', '.join(map(describe, plain[:8]))})" if isinstance(plain, list) else repr(plain)
    return text if len(text) <= 300 else f"{text[:300]}..."


def _require_small(size: int) -> None:
    if size > MAX_ITEMS:
        raise NotPlain(f"more than {MAX_ITEMS:,} values")
