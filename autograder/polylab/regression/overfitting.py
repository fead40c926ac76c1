"""Problem set 4: its curve, and its tables and panels. They show weights and errors computed elsewhere."""

from collections.abc import Mapping
from itertools import cycle, zip_longest

import numpy as np
from matplotlib.axes import Axes
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from polylab.regression import plots

Points = tuple[np.ndarray, np.ndarray]

_FIT_STYLES = [("dimgrey", ":"), ("darkorange", "-."), ("tab:blue", "-"), ("magenta", "-")]


def wave(x: np.ndarray) -> np.ndarray:
    """The curve behind the data."""
    return np.sin(2 * np.pi * x)


def print_weights(fits: Mapping[str, np.ndarray]) -> None:
    """Print a table with a column for each named fit and a row for each weight."""
    print("   " + "".join(f"{name:>14}" for name in fits))
    for power, row in enumerate(zip_longest(*fits.values())):
        print(f"w{power:<2}" + "".join(" " * 14 if weight is None else f"{weight:14,.2f}" for weight in row))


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
