"""Requirements on a plot of several samples, shared by the visible check and the hidden one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from polylab.check import require
from polylab.drawing import Drawing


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
