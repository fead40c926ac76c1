"""Stand-ins for the answers to earlier exercises, so that a check of a later one does not depend on them.

Where a task says "call your earlier function", the stand-in's results have the right form but are deliberately
not the right values. Where that call is optional they must be right, so the stand-in covers only what the check needs.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.polynomial import polynomial

Function = Callable[..., Any]


def mse(
    k: Any = None, train: Any = None, test: Any = None, *, degree: Any = None, **_options: Any
) -> tuple[float, float]:
    """For `mse` in problem set 5, whose first parameter may be called `degree` or `k`."""
    d = k if degree is None else degree
    return float(np.abs(train).sum() / (d + 1)), float(np.abs(test).sum() + (d - 2) ** 2)


def mse_reporting(errors: Any) -> Function:
    """Likewise, but it reports row `degree` of these errors."""

    def report(k: Any = None, *_sets: Any, degree: Any = None, **_options: Any) -> tuple[float, ...]:
        return tuple(errors[k if degree is None else degree])

    return report


def poly_regr(
    x: np.ndarray, y: np.ndarray, degree: int, **_options: Any
) -> tuple[np.ndarray, np.ndarray, float]:
    """For `poly_regr` in problem set 1. Every prediction misses by the gap y - 2x at index `degree`."""
    gaps = np.resize(y - 2 * np.asarray(x), degree + 1)
    return gaps, y + gaps[degree], float(gaps[degree] ** 2)


def poly_regr_reporting(errors: Sequence[float], inputs: np.ndarray, targets: np.ndarray) -> Function:
    """Likewise, for these points only. It reports entry `degree` of these errors."""

    def report(x: np.ndarray, y: np.ndarray, degree: int, **_options: Any) -> tuple[Any, ...]:
        if sorted(zip(x, y, strict=True)) != sorted(zip(inputs, targets, strict=True)):
            raise ValueError("poly_regr was not given the x and y that were passed in")
        return np.zeros(degree + 1), y + np.sqrt(errors[degree]), errors[degree]

    return report


def knowing(own: Any, inputs: Sequence[Any], result: Any) -> Function:
    """The student's `own` function, except that it gives this result for these inputs."""

    def function(*args: Any, **kwargs: Any) -> Any:
        given = [*args, *kwargs.values()]
        if all(any(np.array_equal(one, other) for other in given) for one in inputs):
            return np.copy(result)[()]
        return own(*args, **kwargs)

    return function


def polynomial_pieces(notebook: Mapping[str, Any]) -> dict[str, Function]:
    """For what precedes `poly_regr` in problem set 1. A matrix that is not one of powers goes to the student's own."""
    own = dict(notebook)

    def powers(x: Any, degree: int) -> np.ndarray:
        if np.size(x) > 50:
            raise ValueError(f"this check needs no features of {np.size(x)} points")
        return polynomial.polyvander(x, degree)

    def inputs_of(X: Any) -> np.ndarray | None:
        X = np.asarray(X)
        if X.ndim != 2 or not X.size:
            return None
        x = X[:, min(1, X.shape[1] - 1)]
        return x if np.allclose(X, polynomial.polyvander(x, X.shape[1] - 1), rtol=1e-9, atol=0) else None

    def fit_weights(X: Any, y: Any, **options: Any) -> Any:
        if (x := inputs_of(X)) is None:
            return own["fit_weights"](X, y, **options)
        return polynomial.polyfit(x, y, np.shape(X)[1] - 1, full=True)[0]  # `full` stops a warning

    def training_mse(X: Any, y: Any, w: Any, **options: Any) -> Any:
        if (x := inputs_of(X)) is None or np.shape(y) != x.shape or np.shape(w) != np.shape(X)[1:]:
            return own["training_mse"](X, y, w, **options)
        return np.linalg.norm(polynomial.polyval(x, w) - y) ** 2 / len(x)

    return {
        "line_features": lambda x: powers(x, 1),
        "parabola_features": lambda x: powers(x, 2),
        "fit_weights": fit_weights,
        "training_mse": training_mse,
    }


def backward(y_hat: Any, y: Any) -> Any:
    """For `backward` in problem set 2: the slope of its loss, found numerically by a step along the imaginary axis."""
    if np.any(np.abs(y_hat) > 1e6):
        raise ValueError("this check needs no prediction beyond a million")
    return np.imag((np.add(y_hat, 1j) - y) ** 2 / 2)


def other_backward(y_hat: Any, y: Any) -> Any:
    """Likewise, but for another loss."""
    return 1.5 * y_hat - 0.5 * y


def error_reporting(errors: Mapping[tuple[Any, ...], float]) -> Function:
    """For a sweep's `error` in problem set 2, whose first parameter may be called `degree` or `dim`."""

    def error(degree: Any = None, lr: Any = None, epochs: Any = None, *, dim: Any = None) -> float:
        return errors[dim if degree is None else degree, lr, epochs]

    return error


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
