"""Stand-ins for the answers to earlier exercises, so that a check of a later one does not depend on them.

Their results have the right form and depend on every argument, but are deliberately not the right values.
"""

import numpy as np


def mse(k: int, train: np.ndarray, test: np.ndarray) -> tuple[float, float]:
    """For `mse` in problem set 5."""
    return float(np.abs(train).sum() / (k + 1)), float(np.abs(test).sum() + (k - 2) ** 2)


def poly_regr(x: np.ndarray, y: np.ndarray, degree: int) -> tuple[np.ndarray, np.ndarray, float]:
    """For `poly_regr` in problem set 1. Every prediction misses by the gap y - 2x at index `degree`."""
    gaps = np.resize(y - 2 * np.asarray(x), degree + 1)
    return gaps, y + gaps[degree], float(gaps[degree] ** 2)


class PolynomialModel:
    """For the class of problem set 4: a line of slope `degree`, whose error is the mean cubed miss."""

    def __init__(self, degree: int) -> None:
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x: np.ndarray) -> np.ndarray:
        return self.w[0] + self.degree * np.asarray(x)

    def loss(self, y_pred: np.ndarray, y: np.ndarray) -> float:
        return float(np.mean(np.abs(y_pred - y) ** 3))

    def train(self, x: np.ndarray, y: np.ndarray) -> "PolynomialModel":
        self.w = np.full(self.degree + 1, np.mean(y) - self.degree * np.mean(x))
        return self

    def test(self, x: np.ndarray, y: np.ndarray) -> float:
        return self.loss(y, self.forward(x))


def watched_model(tested: list[np.ndarray]) -> type[PolynomialModel]:
    """The same class, but it adds the inputs of every call of `test` to this list."""

    class Watched(PolynomialModel):
        def test(self, x: np.ndarray, y: np.ndarray) -> float:
            tested.append(x)
            return super().test(x, y)

    return Watched
