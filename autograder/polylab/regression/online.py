"""Problem set 2: its data, a short cut through long runs of online learning, and the rules of three tasks."""

import random
import re
from collections.abc import Callable, Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from polylab.check import require
from polylab.drawing import Drawing
from polylab.regression.sampling import Curve
from polylab.values.kinds import as_lists

Setting = tuple[int, float, int]  # degree, learning rate, epochs

VALIDATION_POINTS = 20
GRID_RULES = (
    "The grid should hold at least three degrees from 1 to 9, three positive rates up to 100 and two epoch "
    "counts from 1 to 200, and at most 200 settings. Degrees and epoch counts are integers."
)


class Problem(NamedTuple):
    """The data, and the random starting weights of the three reference runs, intercept first."""

    x_train: np.ndarray
    y_train: np.ndarray
    x_test: np.ndarray
    y_test: np.ndarray
    line_start: np.ndarray
    parabola_start: np.ndarray
    cubic_start: np.ndarray


def cubic(x: np.ndarray) -> np.ndarray:
    """The curve behind the data, before noise that is uniform on (0, 5)."""
    return 0.002 * x**3 - 0.005 * x**2 + 0.003 * x


def make_problem(seed: int = 1234) -> Problem:
    """Draw 80 training points, 20 test points and the starting weights. Their order fixes every figure."""
    source = random.Random(seed)

    def uniform(count: int) -> np.ndarray:
        return np.array([source.random() for _ in range(count)])

    x = uniform(100) * np.arange(100) / 2 - 20
    y = cubic(x) + 5 * uniform(100)
    order = list(range(100))
    source.shuffle(order)
    train, test = order[:80], order[80:]
    starts = np.r_[0, uniform(1)], np.r_[2.5, 0.001 * uniform(2)], np.r_[2.5, 0.001 * uniform(3)]
    return Problem(x[train], y[train], x[test], y[test], *starts)


def fast_forward(X: np.ndarray, y: np.ndarray, w: np.ndarray, lr: float, epochs: int) -> np.ndarray:
    """The weights that `epochs` passes of online learning over the rows of X reach from `w`.

    Each point acts on the vector (w, 1) as a fixed matrix. So an epoch is the product of N matrices, and
    any number of epochs is a power of that product. A run that diverges gives huge values, infinity or NaN.
    """
    identity = np.eye(len(w) + 1)
    directions, rows = np.column_stack([X, np.zeros(len(X))]), np.column_stack([X, -y])
    epoch = identity
    with np.errstate(over="ignore", invalid="ignore"):
        for point in identity - lr * directions[:, :, None] * rows[:, None, :]:
            epoch = point @ epoch
        return (np.linalg.matrix_power(epoch, epochs) @ np.append(w, 1))[:-1]


def sweep_rules(errors: Mapping[Setting, float]) -> list[tuple[Callable[[Any], Any], str]]:
    """What must hold of the setting that a sweep picks among these errors: conditions in order, each with its hint."""
    if not np.isfinite(list(errors.values())).any():
        return [(lambda best: best is None, "When every run diverges, return None.")]
    return [
        (
            lambda best: best is not None,
            "The result is None, although a run has a finite error. However large it is, and whatever other "
            "runs diverge, such a run can win.",
        ),
        (
            lambda best: isinstance(best, tuple | list | np.ndarray) and tuple(best) in list(errors),
            "The result should be one of the settings, as a tuple (degree, lr, epochs).",
        ),
        (
            lambda best: np.isfinite(errors[tuple(best)]),
            "A setting that diverged is chosen. Set such runs aside.",
        ),
        (
            lambda best: not any(error < errors[tuple(best)] for error in errors.values()),
            "Another setting has a lower error than the one that is chosen.",
        ),
    ]


def challenge_errors(problem: Problem, degree: int, lr: float, epochs: int) -> tuple[float, float]:
    """The validation and test error of a standardised polynomial that is trained on the remaining points."""
    held, fitted, tested = np.split(np.arange(100), [VALIDATION_POINTS, len(problem.x_train)])
    y = np.r_[problem.y_train, problem.y_test]
    powers = np.polynomial.polynomial.polyvander(np.r_[problem.x_train, problem.x_test], degree)[:, 1:]
    centred = powers - np.average(powers[fitted], 0)
    X = np.c_[np.ones(len(y)), centred / np.linalg.norm(centred[fitted], axis=0) * np.sqrt(len(fitted))]
    w = fast_forward(X[fitted], y[fitted], np.zeros(degree + 1), lr, epochs)
    with np.errstate(over="ignore", invalid="ignore"):
        squares = np.square(X @ w - y)
        return float(squares[held].mean()), float(squares[tested].mean())


def validates_below(grid: Any, limit: float) -> bool:
    """Whether some setting of an allowed grid has a validation error below the limit."""
    problem, settings = make_problem(), product(grid["degrees"], grid["rates"], grid["epoch_counts"])
    return any(challenge_errors(problem, *setting)[0] < limit for setting in settings)


def is_allowed_grid(grid: Any) -> bool:
    """Whether a grid keeps to GRID_RULES."""
    grid = as_lists(grid)
    if not isinstance(grid, dict) or grid.keys() != {"degrees", "rates", "epoch_counts"}:
        return False
    degrees, rates, epoch_counts = grid["degrees"], grid["rates"], grid["epoch_counts"]
    return (
        min(len(set(degrees)), len(set(rates))) >= 3
        and len(set(epoch_counts)) >= 2
        and len(degrees) * len(rates) * len(epoch_counts) <= 200
        and all(isinstance(degree, int) and 1 <= degree <= 9 for degree in degrees)
        and all(0 < rate <= 100 for rate in rates)
        and all(isinstance(epochs, int) and 1 <= epochs <= 200 for epochs in epoch_counts)
    )


def require_fit_plot(drawing: Drawing, model: Curve, x: np.ndarray, y: np.ndarray, error: float) -> None:
    """Fail unless the drawing shows the points (x, y), the model's curve across them, and its error."""
    drawing.has_points(x=x, y=y).has_line().has_axis_labels()
    lines = [(np.array(item["x"]), np.array(item["y"])) for item in drawing.series if item["line"]]
    inputs = [across for across, height in lines if np.allclose(height, model(across))]
    require(
        inputs,
        "No line follows the model: its heights should be `model.forward` of its inputs, in the same order.",
    )
    inputs = [across for across in inputs if np.all(np.diff(across) >= 0) or np.all(np.diff(across) <= 0)]
    require(inputs, "The line zigzags, since it joins the inputs in the order given. Sort them first.")
    slack = 0.05 * np.ptp(x)  # a grid from `np.arange` stops just short
    spans = [
        len(across) >= len(set(x)) and across.min() <= x.min() + slack and across.max() >= x.max() - slack
        for across in inputs
    ]
    require(any(spans), "The line should reach from the smallest x to the largest, through enough points.")
    numbers = re.findall(r"\d+\.\d+(?:e[-+]?\d+)?", drawing.plain["title"])
    require(
        any(abs(float(number) - error) <= 0.00501 for number in numbers),
        "The title should give the model's MSE on these points, to two decimal places or more.",
    )
