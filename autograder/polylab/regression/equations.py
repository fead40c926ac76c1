"""Writes a polynomial as an equation. Coefficients come highest power first, as from `np.polyfit`."""

import re

import numpy as np
from numpy.typing import ArrayLike

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_equation(p: ArrayLike, digits: int = 3) -> str:
    """The equation in LaTeX, to `digits` significant digits: [2, 0, -1] gives "$y = 2x^{2} - 1$"."""
    return f"$y = {' '.join(_terms(p, digits))}$"


def print_equation(p: ArrayLike, digits: int = 3) -> None:
    """Show the typeset equation in the notebook."""
    from IPython.display import Math, display

    display(Math(format_equation(p, digits)))


def legend_equation(p: ArrayLike, digits: int = 3, terms_per_line: int = 4) -> str:
    """The equation in Unicode, on short lines. Matplotlib draws this much faster than LaTeX."""
    terms = _terms(p, digits)
    lines = [
        " ".join(terms[start : start + terms_per_line]) for start in range(0, len(terms), terms_per_line)
    ]
    text = re.sub(r"\^\{(.*?)\}", lambda power: superscript(power[1]), "\n    ".join(lines))
    return "y = " + text.replace(r" \times ", "×").replace("-", "−")


def superscript(integer: str) -> str:
    return integer.translate(_SUPERSCRIPTS)


def _terms(p: ArrayLike, digits: int) -> list[str]:
    coefficients = np.atleast_1d(np.asarray(p, dtype=float))
    if coefficients.ndim != 1:
        raise ValueError(f"The coefficients should have shape (n,), not {coefficients.shape}.")
    terms: list[str] = []
    for power, coefficient in reversed(list(enumerate(coefficients[::-1]))):
        if coefficient == 0:
            continue
        signs = ("+ ", "- ") if terms else ("", "-")
        size = _number(abs(coefficient), digits)
        variable = {0: "", 1: "x"}.get(power, f"x^{{{power}}}")
        terms.append(signs[bool(coefficient < 0)] + ("" if size == "1" and variable else size) + variable)
    return terms or ["0"]


def _number(size: float, digits: int) -> str:
    mantissa, _, exponent = f"{size:.{digits}g}".partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
