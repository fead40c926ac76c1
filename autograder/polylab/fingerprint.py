"""A one-way digest of a result, by which a visible check can recognise it without holding it."""

import hashlib
import math
from typing import Any

import numpy as np

from polylab.compare import Tolerance
from polylab.compare.numbers import noise_level
from polylab.compare.rules import canonical
from polylab.compare.tables import cells
from polylab.values.kinds import NUMBERS, is_missing, is_pandas, is_sequence, is_table, items_of

ROUNDS = 10_000  # a few milliseconds, which is a long time for someone who tries a million values
# Rounding turns here and not at one half, where tidy numbers such as 0.125 would fall to either side by chance.
TURN = 0.49986


def fingerprint(value: Any, salt: str, digits: int, tolerance: Tolerance) -> str:
    """The same for values that agree to so many significant digits, in all that the tolerance does not ignore."""
    text = repr(_form(value, digits, tolerance, tolerance.ignore_order))
    return hashlib.pbkdf2_hmac("sha256", text.encode(), salt.encode(errors="replace"), ROUNDS).hex()[:24]


def _form(value: Any, digits: int, tolerance: Tolerance, any_order: bool = False) -> Any:
    def listed(items: list[Any]) -> list[Any]:
        sizes = [abs(item) for item in items if isinstance(item, float) and math.isfinite(item)]
        noise = 0 if isinstance(value, tuple) else noise_level(np.array(sizes))[0]
        cleaned = [0 if isinstance(item, float) and abs(item) <= noise else item for item in items]
        return [_form(item, digits, tolerance) for item in cleaned]

    if is_table(value):
        columns = list(value.items()) if is_pandas(value, "DataFrame") else [(None, value)]
        named = [
            (None if tolerance.ignore_labels else listed([name]), listed(cells(one))) for name, one in columns
        ]
        named = sorted(named, key=lambda pair: repr(pair[0])) if any_order else named
        index = [] if tolerance.ignore_index or tolerance.ignore_labels else [listed(cells(value.index))]
        rows = list(zip(*index, *(one for _, one in named), strict=True))
        return "table", [name for name, _ in named], sorted(rows, key=repr) if any_order else rows
    if isinstance(value, dict):
        parts = [(listed([key]), _form(one, digits, tolerance, any_order)) for key, one in value.items()]
        return "dict", sorted(parts, key=repr)
    if isinstance(value, set | frozenset) and not any_order:
        return "set", sorted(listed(list(value)), key=repr)
    if is_sequence(value) or isinstance(value, set | frozenset):
        return sorted(listed(items_of(value)), key=repr) if any_order else listed(items_of(value))
    value = canonical(value, tolerance)
    if isinstance(value, complex) and value.imag:
        return "complex", listed([value.real, value.imag])
    if type(value) in NUMBERS:
        return _rounded(value if type(value) is int else float(value.real), digits)
    return (
        value
        if isinstance(value, str | bool) or value is None
        else ("nan" if is_missing(value) else str(value),)
    )


def _rounded(number: float, digits: int) -> tuple[Any, ...]:
    """A whole number is kept exactly, however it is stored. Trailing zeros go, so that 0.9999999 is 1."""
    if isinstance(number, float) and not math.isfinite(number):
        return (str(number),)
    exponent = 0
    if isinstance(number, int) or (
        abs(number) < 2**53 and math.isclose(number, round(number), rel_tol=1e-12)
    ):
        figures = round(number)
    else:
        mantissa, _, power = f"{abs(number):.16e}".partition("e")
        figures = int(math.copysign(math.floor(float(mantissa) * 10 ** (digits - 1) + 1 - TURN), number))
        exponent = int(power) - digits + 1
    while figures and not figures % 10:
        figures, exponent = figures // 10, exponent + 1
    return hex(figures), exponent
