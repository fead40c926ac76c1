"""Right answers and known mistakes for ps1-features."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from polylab.check import require
from polylab.drawing import Drawing
from polylab.judge import Criterion, expected, verdict
from polylab.reference import fitting
from polylab.reference.slips import WEIGHT_SLIPS, Score, wrong_fits, wrong_scores
from polylab.regression import stand_ins
from polylab.regression.plot_checks import require_paired_series


def _feature_matrix(degree: int) -> Criterion:
    def right(x: np.ndarray) -> np.ndarray:
        return fitting.features(x, degree)

    mistakes = {
        "The columns are in reverse order: the ones come first.": lambda x: right(x)[:, ::-1],
        "The matrix is transposed: each point should have a row.": lambda x: right(x).T,
        "The column of ones is missing.": lambda x: right(x)[:, 1:],
        "The first column should hold ones, not zeros.": lambda x: right(x) - np.eye(degree + 1)[0],
        "The inputs are sorted, so the rows no longer match the targets.": lambda x: right(np.sort(x)),
        "The inputs are cut to whole numbers: the array should hold floats.": lambda x: np.trunc(right(x)),
        "The last column doubles x instead of squaring it.": lambda x: np.c_[right(x)[:, :2], 2 * x],
    }
    return expected(mistakes=mistakes)(right)


line_features = _feature_matrix(1)
parabola_features = _feature_matrix(2)

fit_weights = expected(
    of_largest=True,
    mistakes={
        "The weights are reversed: they follow the order of the columns.": (
            lambda X, y: fitting.least_squares(X, y)[::-1]
        ),
        "This is the right-hand side of the normal equations. They still need solving.": lambda X, y: y @ X,
        "Dividing entry by entry is not the same as solving a linear system.": (
            lambda X, y: (1 / (X.T @ X)) @ X.T @ y
        ),
        "Only the first few points are used. Least squares uses every row.": (
            lambda X, y: np.linalg.solve(X[: X.shape[1]], y[: X.shape[1]])
        ),
    },
)(fitting.least_squares)


def _error_of(X: np.ndarray, y: np.ndarray, w: np.ndarray, score: Score = fitting.mse) -> float:
    return score(y, X @ w)


training_mse = expected(
    mistakes=wrong_scores(_error_of)
    | {
        "The divisor is the number of weights, not the number of points.": (
            lambda X, y, w: _error_of(X, y, w) * len(y) / len(w)
        ),
        "The weights are fitted afresh. Use the `w` that is passed in.": (
            lambda X, y, w: _error_of(X, y, fitting.least_squares(X, y))
        ),
    }
)(_error_of)


def _on_grid(
    w: np.ndarray, low: float, high: float, *, count: int = 100, endpoint: bool = True
) -> np.ndarray:
    x = np.linspace(low, high, count, endpoint=endpoint)
    return np.array([x, fitting.predict(w, x)])


predict_on_grid = expected(
    rtol=1e-9,
    of_largest=True,
    mistakes={
        "The weights are used in reverse: ours come lowest power first, unlike those of `np.polyval`.": (
            lambda w, low, high: _on_grid(w[::-1], low, high)
        ),
        "The grid has 50 points, the default of `np.linspace`.": partial(_on_grid, count=50),
        "The grid stops short of `high`.": partial(_on_grid, endpoint=False),
        "The results are swapped: the grid comes first.": lambda w, a, b: _on_grid(w, a, b)[::-1],
        "Only the predictions are returned. Return the grid too.": lambda w, a, b: _on_grid(w, a, b)[1],
        "Only three weights are used, but the degree can be higher.": lambda w, a, b: _on_grid(
            w[[0, 1, 2]], a, b
        ),
    },
)(_on_grid)

weights = expected(of_largest=True, mistakes=WEIGHT_SLIPS)(fitting.fit)


def _fitted(x: np.ndarray, y: np.ndarray, degree: int) -> np.ndarray:
    return fitting.predict(fitting.fit(x, y, degree), x)


predictions = expected(
    atol=1e-8,
    of_largest=True,
    mistakes=wrong_fits(_fitted)
    | {
        "The predictions are sorted by x. Keep the order of the inputs.": (
            lambda x, y, degree: _fitted(x, y, degree)[np.argsort(x)]
        )
    },
)(_fitted)


def _fit_error(x: np.ndarray, y: np.ndarray, degree: int, score: Score = fitting.mse) -> float:
    return score(y, _fitted(x, y, degree))


fit_mse = expected(rtol=0, atol=1e-8, mistakes=wrong_scores(_fit_error) | wrong_fits(_fit_error))(_fit_error)


def _reported(x: np.ndarray, y: np.ndarray, max_degree: int) -> np.ndarray:
    return np.array([stand_ins.poly_regr(x, y, degree)[2] for degree in range(max_degree + 1)])


# The checks' made-up errors never tie, so every honest minimiser returns the same degree.
@expected(
    mistakes={
        "This is the lowest error itself. Return its degree.": lambda x, y, top: _reported(x, y, top).min(),
        "The search should include max_degree.": lambda x, y, top: _reported(x, y, top - 1).argmin(),
        "The search goes beyond max_degree.": lambda x, y, top: _reported(x, y, top + 1).argmin(),
        "The search should start at degree 0.": lambda x, y, top: _reported(x, y, top)[1:].argmin() + 1,
    }
)
def best_degree(x: np.ndarray, y: np.ndarray, max_degree: int) -> int:
    return int(_reported(x, y, max_degree).argmin())


def _first_dip(errors: list[float], max_degree: int) -> int:
    return next((d for d in range(max_degree) if errors[d + 1] >= errors[d]), max_degree)


# The checks give the errors by degree, with one more than is needed. They never tie.
@expected(
    mistakes={
        "This is the lowest error itself. Return its degree.": lambda errors, top: min(errors[: top + 1]),
        "The search should include max_degree.": lambda errors, top: np.argmin(errors[:top]),
        "The search goes beyond max_degree.": lambda errors, top: np.argmin(errors[: top + 2]),
        "The search should start at degree 0.": lambda errors, top: np.argmin(errors[1 : top + 1]) + 1,
        "This is the degree with the highest error.": lambda errors, top: np.argmax(errors[: top + 1]),
        "The search stops as soon as the error rises. A later degree may be lower still.": _first_dip,
        "The result is always max_degree. The errors that `poly_regr` reports here do not keep falling.": (
            lambda errors, top: top
        ),
    }
)
def lowest_error(errors: list[float], max_degree: int) -> int:
    return int(np.argmin(errors[: max_degree + 1]))


@verdict
def any_lowest_error(degree: Any, errors: list[float], max_degree: int) -> None:
    winners = [d for d in range(max_degree + 1) if errors[d] == min(errors[: max_degree + 1])]
    require(np.ndim(degree) == 0 and degree in winners, "The result should be one of the degrees that tie.")


@expected(ignore_case=True)
def disagreement() -> str:
    return "b"


def _refits(samples: Any, degree: int, *, combine: Callable[..., Any] = np.mean) -> tuple[np.ndarray, Any]:
    fits, _, errors = zip(*(stand_ins.poly_regr(x, y, degree) for x, y in samples), strict=True)
    return np.array(fits), combine(errors)


refit = expected(
    mistakes={
        "This is the sum of the MSEs, not their mean.": partial(_refits, combine=np.sum),
        "Only the last sample's MSE is returned.": partial(_refits, combine=lambda e: e[-1]),
        "The MSEs are returned one by one. Return their mean.": partial(_refits, combine=list),
        "The weights are transposed: each sample should have a row.": (
            lambda samples, d: (_refits(samples, d)[0].T, _refits(samples, d)[1])
        ),
        "The mean is weighted by the samples' sizes. Each MSE should count the same.": (
            lambda samples, d: _refits(
                samples, d, combine=partial(np.average, weights=[len(x) for x, _ in samples])
            )
        ),
        "Every fit is to the first sample.": lambda samples, d: _refits([samples[0]] * len(samples), d),
    }
)(_refits)


@verdict
def plot_fits(plot: dict[str, Any], samples: Any, curves: Any) -> None:
    drawing = Drawing(plot)
    require_paired_series(drawing, samples, curves)
    drawing.has_axis_labels()
