"""Requirements on the course's plots, shared by the visible checks and the hidden ones."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from polylab.charts.capture import on_an_axis
from polylab.check import require
from polylab.compare import spelling
from polylab.drawing import Drawing

# Each error's colour, its label, and another label that is accepted.
_ERROR_LINES = [("black", "Training error", "Training set error"), ("red", "Test error", "Testing set error")]


def standard_style() -> AbstractContextManager[None]:
    """A block in which a style that the student chose does not apply. Some have fewer than ten colours."""
    return plt.style.context("default")


def returned_by(function: Callable[..., Any], *inputs: Any) -> Any:
    """What `function(axis, *inputs)` returns. No figure is shown."""
    returned = []
    on_an_axis(lambda axis: returned.append(function(axis, *inputs)))
    return returned[0]


def made_a_legend(axis: Axes) -> bool:
    """Whether there is a legend on the axis or its figure, or where `plt.legend` would have put it."""
    figures = axis.figure, plt.gcf()
    return any(one.legends or any(panel.get_legend() for panel in one.axes) for one in figures)


def require_error_lines(drawing: Drawing, errors: np.ndarray) -> None:
    """Row d of `errors` holds the training and test error of degree d. Each shows as a line of its own colour."""
    drawn = {spelling(item["label"]) for item in drawing.series}
    for (color, label, other), heights in zip(_ERROR_LINES, errors.T, strict=True):
        drawing.has_line(
            other if spelling(other) in drawn else label, color=color, x=range(len(errors)), y=heights
        )


def require_bare_markers(drawing: Drawing, x: np.ndarray, y: np.ndarray) -> None:
    """The points show as markers, in any order, and no line joins them."""
    require(
        _showing(drawing, "points", (x, y)), "The points are not shown as markers: check x, y and the style."
    )
    require(not _showing(drawing, "line", (x, y)), "The points are joined by a line.")


def require_paired_series(drawing: Drawing, samples: Sequence[Any], curves: Sequence[Any]) -> None:
    """Each sample shows as bare markers and its curve as a line, in a colour that no other pair has."""
    colours = set()
    for sample, curve in zip(samples, curves, strict=True):
        markers = _showing(drawing, "points", sample)
        require(markers, "A sample is not shown as markers: check its x, its y and its style.")
        require(not any(item["line"] for item in markers), "The points of a sample are joined by a line.")
        lines = _showing(drawing, "line", curve)
        require(lines, "A curve is not shown as a line: check its x, its y and its style.")
        shared = _colours(markers) & _colours(lines)
        require(shared, "A sample and its curve should have the same colour.")
        colours.add(min(shared))
    require(len(colours) == len(samples), "Each sample should have a colour of its own.")


def _showing(drawing: Drawing, kind: str, xy: Any) -> list[dict[str, Any]]:
    wanted = _sorted_points(*xy)
    candidates = [item for item in drawing.series if item[kind] and len(item["x"]) == len(wanted)]
    return [item for item in candidates if np.allclose(_sorted_points(item["x"], item["y"]), wanted)]


def _sorted_points(x: Any, y: Any) -> list[tuple[float, float]]:
    return sorted(zip(x, y, strict=True))


def _colours(series: list[dict[str, Any]]) -> set[tuple[float, ...]]:
    return {tuple(np.round(item["color"], 2)) for item in series}
