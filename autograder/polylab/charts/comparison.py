"""Compares a student's chart with the solution's: what it shows, but not its words, colours or style."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from polylab.charts.bars import layout_of, require_bars, require_layout
from polylab.charts.reading import readings
from polylab.compare import Mismatch, Tolerance, agrees, compare, spelling
from polylab.drawing import Drawing


def compare_charts(got: dict[str, Any], right: dict[str, Any], tolerance: Tolerance) -> None:
    """Raise Mismatch unless each panel shows the data of the solution's."""
    drawn, due = Drawing(got).panels, Drawing(right).panels
    if len(drawn) < len(due):
        raise Mismatch(f"The figure should have {len(due)} panels.")
    for drawing, model in zip(drawn, due, strict=False):
        _compare_panels(drawing, model.plain, tolerance)


def _compare_panels(drawing: Drawing, right: dict[str, Any], tolerance: Tolerance) -> None:
    series = [one for one in right["series"] if np.isfinite(one["y"]).any() and "is_guide" not in one]
    if right["bars"]:
        turned = drawing.bars[0]["horizontal"] != right["bars"][0]["horizontal"]
        require_bars(drawing.bars, right["bars"], tolerance, reversible=turned)
        require_layout(drawing.bars, layout_of(right["bars"]))
    if heatmap := right["heatmap"]:
        labels = {
            side: None if tolerance.ignore_labels else _names(heatmap[side]) for side in ("rows", "columns")
        }
        drawing.has_heatmap(heatmap["values"], rtol=tolerance.rtol, atol=tolerance.atol, **labels)
    if right["bars"] or heatmap:  # lines without a label are their error bars or outlines
        series = [one for one in series if not one["label"].startswith("_")]
    for line in (one for one in series if one["line"]):
        _require_line(drawing, line, replace(tolerance, ignore_order=False))
    if points := _points(series):
        found = _points(drawing.series) or _points([one | {"line": False} for one in drawing.series])
        compare(found, points, replace(tolerance, ignore_order=True), "the set of points")
    for name in "xy":
        if drawing.plain[f"{name}scale"] != right[f"{name}scale"]:
            raise Mismatch(f"The {name} axis should have a {right[f'{name}scale']} scale.", named=True)


def _names(labels: list[Any]) -> list[Any] | None:
    """Labels that only count the rows or the columns say nothing."""
    return labels if any(isinstance(label, str) for label in labels) else None


def _require_line(drawing: Drawing, line: dict[str, Any], tolerance: Tolerance) -> None:
    lines = [one for one in drawing.series if one["line"]]
    if not line["label"].startswith("_"):
        lines = [one for one in lines if spelling(one["label"]) == spelling(line["label"])] or lines
    if not lines:
        raise Mismatch("No line is visible: check its style, width and alpha.", named=True)
    pairs = product(readings(lines), readings([line]))
    if not any(agrees((one["x"], one["y"]), (due["x"], due["y"]), tolerance) for one, due in pairs):
        for key in "xy":
            compare(lines[0][key], line[key], tolerance, f"the {key} data of a line")


def _points(series: list[dict[str, Any]]) -> list[tuple[float, float]]:
    """All bare markers together, since groups may be drawn at once or one by one."""
    bare = [one for one in series if one["points"] and not one["line"] and "is_part" not in one]
    pairs = [pair for one in bare for pair in zip(one["x"].tolist(), one["y"].tolist(), strict=True)]
    return [pair for pair in pairs if np.isfinite(pair).all()]
