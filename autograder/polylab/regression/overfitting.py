"""Problem set 4: its curve, and its tables and panels. They show weights and errors computed elsewhere."""

from collections.abc import Mapping, Sequence
from itertools import cycle, zip_longest

import numpy as np
from matplotlib.axes import Axes
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from polylab.regression import panels, plots

Points = tuple[np.ndarray, np.ndarray]

_FIT_STYLES = [("dimgrey", ":"), ("darkorange", "-."), ("tab:blue", "-"), ("magenta", "-")]


def wave(x: np.ndarray) -> np.ndarray:
    """The curve behind the data."""
    return np.sin(2 * np.pi * x)


def within_range(points: Points, train: Points) -> Points:
    """Those of the points that lie between the smallest and the largest training input."""
    x, y = points
    inside = (np.min(train[0]) <= x) & (x <= np.max(train[0]))
    return x[inside], y[inside]


def plot_fits(fits: Mapping[str, np.ndarray], training_sets: Sequence[Points]) -> None:
    """Draw a panel for each named set of weights, with its training set."""
    _draw_fits(panels.alone(), fits, training_sets)


def plot_errors(degrees: ArrayLike, errors: ArrayLike) -> None:
    """`errors` has a row (training error, validation error) for each degree."""
    axis = plots.chart("Degree d", "MSE", size=(5.4, 2.9))
    _draw_errors(axis, degrees, errors)
    axis.set_ylim(1e-4, 1e2)


def plot_path(
    name: str, fits: Mapping[float, np.ndarray], shown: Mapping[str, float], train: Points, validation: Points
) -> None:
    """Draw the fits at the `shown` values of a setting, and beside them both errors at all of its values."""
    left, right = panels.beside_errors()
    _draw_fits(left, {title: fits[value] for title, value in shown.items()}, [train] * len(shown))
    errors = [[error(w, points) for points in (train, validation)] for w in fits.values()]
    _draw_errors(right, list(fits), errors)
    plots.log_scale(right, "x")
    right.set(xlabel=name, ylabel="MSE", xticks=list(shown.values()), ylim=(1e-3, 10))


def error(w: np.ndarray, points: Points) -> float:
    """The MSE of these weights, for the notebook's tables and figures. It is no use as an answer."""
    if len(points[0]) > 100:
        raise ValueError("The notebook's sets have at most 100 points. Use your model's `test` for more.")
    misses = Polynomial(w)(points[0]) - points[1]
    return float(np.vdot(misses, misses) / len(misses))


def _draw_fits(axis: Axes, fits: Mapping[str, np.ndarray], training_sets: Sequence[Points]) -> None:
    row, x = panels.Panels(axis, list(fits), 2.0), np.linspace(0, 1, 150)
    row.points(training_sets, "Training set", markersize=3, zorder=1)
    row.curves(x, [Polynomial(w)(x) for w in fits.values()], "Fit", color=plots.FIT)
    row.finish(wave)


def _draw_errors(axis: Axes, values: ArrayLike, errors: ArrayLike) -> None:
    training, validation = np.transpose(errors)
    curves = {"Training error": (training, plots.TRAIN), "Validation error": (validation, plots.VALIDATION)}
    plots.error_curves(axis, values, curves, log_y=True, legend="upper center")


def print_weights(fits: Mapping[str, np.ndarray]) -> None:
    """Print a table with a column for each named fit and a row for each weight."""
    print("   " + "".join(f"{name:>14}" for name in fits))
    for power, row in enumerate(zip_longest(*fits.values())):
        print(f"w{power:<2}" + "".join(" " * 14 if weight is None else f"{weight:14,.2f}" for weight in row))


# The course's first edition draws with the three functions below.


def show_data(axis: Axes, train: Points, test: Points) -> None:
    """Draw both sets and the true curve, on a scale that a wild fit cannot stretch."""
    plots.points(axis, *train, "Training set", markersize=3.5)
    plots.points(axis, *test, "Test set", plots.TEST)
    plots.true_curve(axis, wave)
    axis.set_ylim(-1.7, 1.9)


def show_fits(axis: Axes, train: Points, test: Points, fits: Mapping[str, np.ndarray]) -> None:
    """Draw the data and the curve of each named set of weights, in a style of its own for up to four."""
    for (name, w), (color, dashes) in zip(fits.items(), cycle(_FIT_STYLES)):
        plots.curve(axis, Polynomial(w), label=name, color=color, linestyle=dashes, linewidth=1.5)
    axis.legend(loc="upper right", ncols=2, columnspacing=1, handlelength=1.8)  # of the curves alone
    show_data(axis, train, test)
    axis.set(xlabel="x", ylabel="y")


def show_errors(axis: Axes, values: ArrayLike, errors: ArrayLike, *, log_x: bool = False) -> None:
    """Draw errors against a parameter. `errors` has a row (training error, test error) for each value."""
    training, test = np.transpose(errors)
    curves = {"Training error": (training, plots.TRAIN), "Test error": (test, plots.TEST)}
    plots.error_curves(axis, values, curves, log_x=log_x, log_y=True, legend="upper center")
