"""Stand-ins for the answers to earlier exercises, so that a check of a later one does not depend on them.

Their results have the right form and depend on every argument, but are deliberately not the right values.
"""

import numpy as np


def mse(k: int, train: np.ndarray, test: np.ndarray) -> tuple[float, float]:
    """For `mse` in problem set 5."""
    return float(np.abs(train).sum() / (k + 1)), float(np.abs(test).sum() + (k - 2) ** 2)


def poly_regr(x: np.ndarray, y: np.ndarray, degree: int) -> tuple[np.ndarray, np.ndarray, float]:
    """For `poly_regr` in problem set 1. Every prediction misses by the gap y - x at index `degree`."""
    gaps = np.resize(np.subtract(y, x), degree + 1)
    return gaps, y + gaps[degree], float(gaps[degree] ** 2)
