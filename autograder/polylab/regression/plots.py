"""The course's look, and the building blocks of its figures. Nothing here fits a model."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from polylab.grader_link import unseen
from polylab.regression.equations import superscript

Predictor = Callable[[np.ndarray], ArrayLike]

TRAIN = "black"
VALIDATION = "tab:purple"
TEST = "tab:red"
TRUTH = "tab:green"
FIT = "tab:blue"
BIAS = "tab:orange"
VARIANCE = "teal"
E_IN = "tab:blue"
E_OUT = "tab:red"
E_BIAS = "tab:orange"

# Margins in inches. Fixed margins draw several times faster than matplotlib's layout engines.
_LEFT, _RIGHT, _BOTTOM, _TOP, _GAP = 0.8, 0.15, 0.55, 0.35, 0.15
_SIZE = (6.4, 3.8)


def use_style() -> None:
    """Give every later figure the course's look."""
    plt.rcParams.update(
        {
            "figure.figsize": _SIZE,
            "figure.dpi": 90,
            "figure.subplot.bottom": 0.14,
            "font.size": 10,
            "axes.titlesize": 10,
            "axes.titley": 1.0,  # a fixed place spares matplotlib a search for one
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.fontsize": 9,
            "legend.framealpha": 0.85,
            "legend.edgecolor": "none",
            "lines.linewidth": 1.8,
        }
    )


def figure(xlabel: str = "", ylabel: str = "", title: str = "", size: tuple[float, float] = _SIZE) -> Axes:
    """Start a figure with one axis, and return the axis."""
    (axis,) = grid(1, 1, size=size)
    axis.set(xlabel=xlabel, ylabel=ylabel, title=title)
    return axis


def grid(
    rows: int,
    columns: int,
    xlabel: str = "",
    ylabel: str = "",
    *,
    size: tuple[float, float] | None = None,
    share: bool = True,
) -> list[Axes]:
    """Start a figure of panels, and return their axes row by row. `share` gives them the same scales."""
    width, height = size or (min(1 + 3.6 * columns, 9.6), 0.6 + 2.6 * rows)
    across, down = (_GAP, _TOP) if share else (_LEFT + _GAP, _BOTTOM + _TOP)
    panel_width = (width - _LEFT - _RIGHT - across * (columns - 1)) / columns
    panel_height = (height - _BOTTOM - _TOP - down * (rows - 1)) / rows
    margins = {
        "left": _LEFT / width,
        "right": 1 - _RIGHT / width,
        "bottom": _BOTTOM / height,
        "top": 1 - _TOP / height,
        "wspace": across / panel_width,
        "hspace": down / panel_height,
    }
    _, axes = plt.subplots(
        rows, columns, figsize=(width, height), sharex=share, sharey=share, squeeze=False, gridspec_kw=margins
    )
    for axis in axes.flat:
        axis.locator_params(nbins=5 if columns < 3 else 3)
        axis.set(xlabel=xlabel, ylabel=ylabel)
        if share:
            axis.label_outer(remove_inner_ticks=True)
    return list(axes.flat)


def chart(xlabel: str = "", ylabel: str = "", title: str = "", size: tuple[float, float] = _SIZE) -> Axes:
    """Like `figure`, for one that the notebook draws by itself. Never pass the axis to a student's function.

    Where polygrade runs a locked cell only to score the notebook, the axis is a dummy that draws nothing.
    """
    return _DUMMY if unseen() else figure(xlabel, ylabel, title, size)


def charts(rows: int, columns: int, xlabel: str = "", ylabel: str = "", **layout: Any) -> list[Axes]:
    """Like `grid`, and a dummy where `chart` is."""
    return [_DUMMY] * (rows * columns) if unseen() else grid(rows, columns, xlabel, ylabel, **layout)


class _Dummy:
    """Gives itself for any attribute, item or call."""

    def _same(self, *args: Any, **kwargs: Any) -> "_Dummy":
        return self

    __getitem__ = __call__ = _same
    __iter__ = None

    def __getattr__(self, name: str) -> "_Dummy":
        if name.startswith("_"):  # such as IPython's ways to display an object
            raise AttributeError(name)
        return self


_DUMMY: Any = _Dummy()


def points(axis: Axes, x: ArrayLike, y: ArrayLike, label: str = "", color: str = TRAIN, **style: Any) -> None:
    """Scatter data. Training points are solid; all others are hollow, to tell them apart without colour."""
    face = color if color == TRAIN else "none"
    defaults: dict[str, Any] = {"marker": "o", "markersize": 4.5, "markerfacecolor": face, "zorder": 3}
    axis.plot(x, y, linestyle="none", color=color, label=label, **(defaults | style))


def curve(
    axis: Axes,
    predict: Predictor,
    interval: tuple[float, float] = (0, 1),
    label: str = "",
    color: Any = FIT,
    **style: Any,
) -> None:
    """Draw `predict`, a function of an array of inputs, on a dense grid."""
    x = np.linspace(*interval, 200)
    axis.plot(x, predict(x), color=color, label=label, **style)


def true_curve(
    axis: Axes,
    truth: Predictor,
    interval: tuple[float, float] = (0, 1),
    label: str = "True curve",
    color: str = TRUTH,
) -> None:
    """Draw the curve that the data were sampled from."""
    curve(axis, truth, interval, label, color, linestyle="--", linewidth=1.4)


def faint_curves(
    axis: Axes, predictors: Iterable[Predictor], interval: tuple[float, float] = (0, 1), label: str = ""
) -> None:
    """Draw many curves in the background, under one legend entry."""
    for index, predict in enumerate(predictors):
        curve(axis, predict, interval, "" if index else label, "silver", linewidth=0.8, zorder=1)


def fit_with_residuals(
    axis: Axes,
    x: ArrayLike,
    y: ArrayLike,
    y_pred: ArrayLike,
    predict: Predictor,
    interval: tuple[float, float] = (0, 1),
) -> None:
    """Draw the data, the predictions for them, the dotted residuals between the two, and the fitted curve."""
    points(axis, x, y, "Data")
    points(axis, x, y_pred, "Predictions", FIT)
    axis.vlines(x, y, y_pred, colors="dimgrey", linestyles=":", linewidth=1.2, label="Residuals")
    curve(axis, predict, interval, "Fitted curve")


def error_curves(
    axis: Axes,
    values: ArrayLike,
    errors: Mapping[str, tuple[ArrayLike, str]],
    *,
    log_x: bool = False,
    log_y: bool = False,
    legend: str = "best",
) -> None:
    """Draw errors against a parameter's values. `errors` maps each label to (errors, colour)."""
    for label, (error, color) in errors.items():
        axis.plot(values, error, marker="o", markersize=4, color=color, label=label)
    if log_x:
        log_scale(axis, "x")
    elif np.asarray(values).dtype.kind == "i":
        axis.xaxis.set_major_locator(MaxNLocator(integer=True))
    if log_y:
        log_scale(axis, "y")
    if legend:
        axis.legend(loc=legend)  # type: ignore[call-overload]


def log_scale(axis: Axes, which: str = "y") -> None:
    """Make the "x" or "y" scale logarithmic, with few ticks and plain labels, which draw quickly."""
    axis.set(**{f"{which}scale": "log"})
    scale = axis.xaxis if which == "x" else axis.yaxis
    scale.set_major_locator(LogLocator(numticks=7))
    scale.set_minor_locator(NullLocator())
    scale.set_major_formatter(FuncFormatter(_power_of_ten))


def _power_of_ten(value: float, _position: int) -> str:
    return f"{value:g}" if 1e-3 <= value <= 1e4 else "10" + superscript(f"{np.log10(value):.0f}")
