"""Shows a value in a message."""

import math
from datetime import date, timedelta
from typing import Any

import numpy as np

from polylab.values.kinds import as_numbers, is_pandas, is_sequence, is_table, items_of

SHORT, LONG = 12, 400  # how many entries or rows to show


def describe(value: Any, most: int = SHORT) -> str:
    """The value on one line, with at most this many entries of each collection."""
    text = _describe(value, most)
    return text if len(text) <= 25 * most else f"{text[: 25 * most]}..."


def show(value: Any, most: int = SHORT) -> str:
    """Return the value as `describe` does, but a frame or a series as a table of at most `most` rows."""
    if is_pandas(value, "DataFrame") and not value.empty:
        return str(value.to_string(max_rows=most, max_cols=most, max_colwidth=5 * most))
    return (
        str(value.to_string(max_rows=most)) if is_table(value) and not value.empty else describe(value, most)
    )


def _describe(value: Any, most: int) -> str:
    def listed(items: Any) -> str:
        shown = [_describe(item, most) for item in items[:most]]
        return ", ".join(shown + ["..."] * (len(items) > most))

    if isinstance(value, np.generic):
        value = items_of(np.array([value]))[0]
    if is_pandas(value, "DataFrame"):
        return f"a frame of {len(value)} rows with the columns [{listed(list(value.columns))}]"
    if is_pandas(value, "Series"):
        return f"a series of length {len(value)}"
    if isinstance(value, dict):
        pairs = [f"{_describe(key, most)}: {_describe(value[key], most)}" for key in list(value)[:most]]
        return "{" + ", ".join(pairs + ["..."] * (len(value) > most)) + "}"
    if isinstance(value, set | frozenset) and value:
        return "{" + listed(sorted(value, key=lambda item: _describe(item, most))) + "}"
    if is_sequence(value):
        numbers = as_numbers(value)
        if numbers is not None and numbers.size > most:
            return f"an array of shape {numbers.shape}, starting [{listed(list(numbers.flat[: most // 3]))}, ...]"
        return ("[{}]" if not isinstance(value, tuple) else "({},)" if len(value) == 1 else "({})").format(
            listed(items_of(value[: most + 1]))
        )
    if isinstance(value, float):
        return f"{value:.8g}" if most <= SHORT and not 1e8 <= abs(value) < 1e16 else repr(value)
    if isinstance(value, int) and abs(value) > 10**300:  # which Python may refuse to write out
        return f"an integer of about {math.ceil(math.log10(abs(value)))} digits"
    return str(value) if isinstance(value, date | timedelta) else repr(value)
