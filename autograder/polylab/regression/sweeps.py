"""Problem set 3: tables and figures of the sweeps that `descent` runs."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

import numpy as np
from matplotlib.axes import Axes
from numpy.polynomial.polynomial import polyval

from polylab.grader_link import unseen
from polylab.regression import descent, panels, plots

P = ParamSpec("P")

_SYMBOLS = {"degree": "d", "n": "N", "variance": "σ²", "lam": "λ"}
_AXIS_LABELS = {
    "degree": "Degree d",
    "n": "Training points N",
    "variance": "Noise variance σ²",
    "lam": "Penalty λ",
}
_POINTS_SHOWN = 100
_FITS_SHOWN = 20
# Where the three errors coincide, each still shows.
_MARKS: list[dict[str, Any]] = [
    {"marker": "s", "markersize": 5, "linestyle": "--", "zorder": 3},
    {"marker": "o", "markersize": 9, "markerfacecolor": "none"},
    {"marker": "o", "markersize": 3, "linestyle": ":", "zorder": 4},
]


class Look(NamedTuple):
    errors: dict[str, str]  # the colour of each of an outcome's three errors, by its name
    averaged_fit: str


COURSE = Look(
    {"Training error": plots.TRAIN, "Test error": plots.TEST, "Averaged fit's error": plots.BIAS}, plots.FIT
)
FIRST_EDITION = Look({"E_in": plots.E_IN, "E_out": plots.E_OUT, "E_bias": plots.E_BIAS}, plots.E_BIAS)


def _only_if_seen(show: Callable[P, None]) -> Callable[P, None]:
    """Where polygrade runs a cell only to score the notebook, these trials need not be run at all."""

    @wraps(show)
    def shown(*args: P.args, **kwargs: P.kwargs) -> None:
        if not unseen():
            show(*args, **kwargs)

    return shown


def errors(result: descent.Sweep) -> np.ndarray:
    """Three rows: the training error, the test error and that of the averaged fit, at each value."""
    return np.abs([(one.e_in, one.e_out, one.e_bias) for one in result.outcomes]).T  # rounding can give -0


@_only_if_seen
def print_errors(result: descent.Sweep, look: Look = COURSE) -> None:
    """Print the three errors at each value."""
    _print_table(result, dict(zip(look.errors, errors(result), strict=True)))


@_only_if_seen
def print_methods(**setting: Any) -> None:
    """Run `descent.sweep(**setting)` with each kind of descent, and print the test errors."""
    results = {name: descent.sweep(method=method, **setting) for method, name in descent.METHODS.items()}
    _print_table(results["GD"], {name: errors(result)[1] for name, result in results.items()})


@_only_if_seen
def plot(result: descent.Sweep, look: Look = COURSE) -> None:
    """Draw the fits at each value, and beside them the three errors against the value."""
    fits, summary = panels.beside_errors()
    _draw_fits(fits, result, look)
    for (name, color), error, marks in zip(look.errors.items(), errors(result), _MARKS, strict=True):
        summary.plot(result.values, error, label=name, color=color, **marks)
    if result.parameter == "n":
        plots.log_scale(summary, "x")
    summary.set_xticks(
        ticks := result.values[:: -2 if len(result.values) > 4 else 1], map("{:g}".format, ticks)
    )
    summary.locator_params(axis="y", nbins=4)
    summary.legend(loc="upper left" if result.parameter == "variance" else "upper right")
    summary.set(xlabel=_AXIS_LABELS[result.parameter], ylabel="MSE", ylim=(0, 1.3 * errors(result).max()))


@_only_if_seen
def plot_fits(result: descent.Sweep) -> None:
    """Draw the fits at each value."""
    _draw_fits(panels.alone(), result, COURSE)


def _print_table(result: descent.Sweep, columns: dict[str, np.ndarray]) -> None:
    print(f"{_SYMBOLS[result.parameter]:>6}" + "".join(f"{name:>22}" for name in columns))
    for value, *row in zip(result.values, *columns.values(), strict=True):
        print(f"{value:6g}" + "".join(f"{error:22.3f}" for error in row))


def _draw_fits(axis: Axes, result: descent.Sweep, look: Look) -> None:
    row = panels.Panels(axis, [f"{_SYMBOLS[result.parameter]} = {value:g}" for value in result.values], 2.5)
    x, weights = np.linspace(0, 1, 30), [one.weights for one in result.outcomes]
    first_sets = [(one.x[0, :_POINTS_SHOWN], one.y[0, :_POINTS_SHOWN]) for one in result.outcomes]
    row.points(first_sets, "One training set", markersize=1.6, zorder=2.1)
    row.curves(x, [polyval(x, w[:_FITS_SHOWN].T) for w in weights], "Fits", color="silver", linewidth=0.7)
    averaged = [polyval(x, w.mean(axis=0)) for w in weights]
    row.curves(x, averaged, "Averaged fit", color=look.averaged_fit, zorder=3)
    row.finish(descent.cosine)
