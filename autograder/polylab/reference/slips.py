"""Known mistakes that recur across exercises, each under its hint."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from polylab.reference import fitting

Score = Callable[[np.ndarray, np.ndarray], float]
Mistakes = dict[str, Callable[..., Any]]

MSE_SLIPS: dict[str, Score] = {
    "This is the sum of the squared errors, not their mean.": lambda y, p: fitting.mse(y, p) * len(y),
    "This is half the mean squared error: the MSE has no factor 1/2.": lambda y, p: fitting.mse(y, p) / 2,
    "This is the root of the mean squared error: leave the root out.": lambda y, p: fitting.mse(y, p) ** 0.5,
    "The divisor is one too small: a mean divides by the number of points.": (
        lambda y, p: np.sum((y - p) ** 2) / (len(y) - 1)
    ),
    "This is the mean absolute error: square the residuals.": lambda y, p: np.abs(y - p).mean(),
    "Every prediction is compared with every target: shapes (n,) and (n, 1) broadcast to (n, n).": (
        lambda y, p: fitting.mse(y[:, None], p)
    ),
}


def wrong_scores(function: Callable[..., Any]) -> Mistakes:
    """`function` with each wrong MSE as its `score` argument."""
    return {hint: partial(function, score=score) for hint, score in MSE_SLIPS.items()}


def one_lower(degree: int) -> int:
    """The degree of a fit that is one too low. At degree 0 solvers differ, so that case is no evidence."""
    if degree == 0:
        raise ValueError("no degree is lower")
    return degree - 1


def wrong_fits(function: Callable[[np.ndarray, np.ndarray, int], Any]) -> Mistakes:
    """`function(x, y, degree)` as it behaves when the wrong polynomial is fitted."""
    return {
        "Degree 0 fits a line here. It should fit a constant.": lambda x, y, d: function(x, y, max(d, 1)),
        "The degree is one too low: degree d has d + 1 weights.": lambda x, y, d: function(
            x, y, one_lower(d)
        ),
        "The degree is one too high.": lambda x, y, d: function(x, y, d + 1),
        "x is sorted without y, which breaks up the points. No sorting is needed.": (
            lambda x, y, d: function(np.sort(x), y, d)
        ),
    }


WEIGHT_SLIPS: Mistakes = wrong_fits(fitting.fit) | {
    "The weights are reversed: the lowest power comes first.": lambda *args: fitting.fit(*args)[::-1],
    "The column of ones is missing, so the fit has no intercept.": (
        lambda x, y, d: fitting.least_squares(fitting.features(x, d)[:, 1:], y)
    ),
}
