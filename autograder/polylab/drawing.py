"""What is drawn on an Axes, as plain data, and what a task may require of it. Pixels are never read."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import rgb_to_hsv, to_rgb, to_rgba
from matplotlib.lines import Line2D
from plotchecker import PlotChecker

from polylab.compare import Mismatch, Tolerance, agrees, compare, spelling
from polylab.plain import to_plain

_NOTHING = ("None", "none", "", " ", None)
_FAINTEST_ALPHA = 0.1


def read_axes(axis: Axes) -> dict[str, Any]:
    checker = PlotChecker(axis)
    scatters = [item for item in axis.collections if isinstance(item, PathCollection)]
    legend = axis.get_legend()
    entries = None
    if legend is not None and legend.get_visible():
        entries = [
            {"label": text.get_text(), "color": _color(handle)[:3]}
            for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=False)
        ]
    return {
        "series": [*map(_read_line, axis.get_lines()), *map(_read_scatter, scatters)],
        "legend": entries,
        "title": " ".join([axis.get_title("left"), checker.title, axis.get_title("right")]).strip(),
        "xlabel": checker.xlabel,
        "ylabel": checker.ylabel,
        "xscale": axis.get_xscale(),
        "yscale": axis.get_yscale(),
    }


class Drawing:
    """Requirements on what `read_axes` read. Each raises Mismatch, or returns the drawing for the next."""

    def __init__(self, plain: dict[str, Any]) -> None:
        self.plain = plain

    @property
    def returned(self) -> Any:
        """What the plotting function returned."""
        return self.plain["returned"]

    @property
    def series(self) -> list[dict[str, Any]]:
        """Every line and scatter: its label, color, x, y, and whether it shows as a line or as points."""
        if not self.plain["series"]:
            hint = "Nothing is drawn on the axis that was passed in: draw with `axis.plot`, not `plt.plot`."
            raise Mismatch(hint, named=True)
        return self.plain["series"]

    def has_line(self, label: str | None = None, **required: Any) -> "Drawing":
        """Require a visible line with this label, and optionally a `color`, `x`, `y` and `rtol`."""
        return self._has("line", label, **required)

    def has_points(self, label: str | None = None, **required: Any) -> "Drawing":
        """Likewise for markers, whether from `scatter` or from `plot`, in any order."""
        return self._has("points", label, **required)

    def has_axis_labels(self) -> "Drawing":
        for name in "xy":
            if not self.plain[f"{name}label"].strip():
                raise Mismatch(f"The {name} axis has no label.", named=True)
        return self

    def has_no_legend(self) -> "Drawing":
        if self.plain["legend"] is not None:
            raise Mismatch("The function makes a legend, which the task leaves to its caller.", named=True)
        return self

    def has_legend(self, *labels: str) -> "Drawing":
        """Require a legend that lists these labels, each beside the colour of the series that bears it."""
        entries = {spelling(entry["label"]): entry for entry in self.plain["legend"] or []}
        if not entries:
            raise Mismatch("The plot has no legend.", named=True)
        for label in labels:
            entry = entries.get(spelling(label))
            if entry is None:
                raise Mismatch(f"The legend has no entry {label!r}.", named=True)
            if not any(np.allclose(entry["color"], series["color"]) for series in self._labelled(label)):
                raise Mismatch(f"The legend's entry {label!r} stands beside the wrong line.", named=True)
        return self

    def _labelled(self, label: str | None) -> list[dict[str, Any]]:
        found = [item for item in self.series if label is None or spelling(item["label"]) == spelling(label)]
        if not found:
            labels = [item["label"] for item in self.series if not item["label"].startswith("_")]
            raise Mismatch(
                f"Nothing on the plot is labelled {label!r}.", f"Its labels are {labels}.", named=True
            )
        return found

    def _has(
        self,
        kind: str,
        label: str | None,
        *,
        color: str | None = None,
        x: Any = None,
        y: Any = None,
        rtol: float = Tolerance.rtol,
    ) -> "Drawing":
        name = ("line" if kind == "line" else "set of points") + (f" labelled {label!r}" if label else "")
        found = [item for item in self._labelled(label) if item[kind]]
        if not found:
            raise Mismatch(f"No {name} is visible: check its style, width and alpha.", named=True)
        found = [item for item in found if color is None or _looks_like(item["color"], color)]
        if not found:
            raise Mismatch(f"The {name} should be {color}.", named=True)
        wanted = {key: to_plain(values) for key, values in (("x", x), ("y", y)) if values is not None}
        drawn = [{key: item[key] for key in wanted} for item in found]
        if kind == "points":
            wanted, drawn = _in_order(wanted), [_in_order(points) for points in drawn]
        if not any(agrees(points, wanted, Tolerance(rtol)) for points in drawn):
            for key in wanted:
                compare(drawn[0][key], wanted[key], Tolerance(rtol), f"The {key} data of the {name}")
        return self


def _in_order(points: dict[str, list[float]]) -> dict[str, list[float]]:
    rows = sorted(zip(*points.values(), strict=False))
    return {key: [row[column] for row in rows] for column, key in enumerate(points)}


def _looks_like(rgb: list[float], color: str) -> bool:
    """Whether a reader would call `rgb` by this name: "r", "tab:red" and "#cc0000" are all red."""
    hue, saturation, value = rgb_to_hsv(rgb)
    wanted_hue, wanted_saturation, wanted_value = rgb_to_hsv(to_rgb(color))
    if wanted_saturation < 0.2:
        return bool(abs(value - wanted_value) <= 0.25 and saturation * value < 0.15)
    turn = abs(hue - wanted_hue)
    # Red, orange and yellow lie close together on the hue circle; greens and blues spread wide.
    spread = 0.1 if 0.25 < wanted_hue < 0.7 else 0.05
    return bool(min(turn, 1 - turn) <= spread and saturation >= 0.5 and value >= 0.35)


def _color(artist: Any) -> tuple[float, ...]:
    if isinstance(artist, Line2D):
        filled = artist.get_linestyle() in _NOTHING and artist.get_markerfacecolor() not in _NOTHING
        return to_rgba(artist.get_markerfacecolor() if filled else artist.get_color(), artist.get_alpha())
    colors = np.vstack([np.reshape(get(), (-1, 4)) for get in (artist.get_facecolor, artist.get_edgecolor)])
    return tuple(colors[0]) if len(colors) else (0, 0, 0, 0)


def _read_series(artist: Line2D | PathCollection, xy: Any, *, line: bool, points: bool) -> dict[str, Any]:
    *rgb, alpha = _color(artist)
    shows = artist.get_visible() and alpha >= _FAINTEST_ALPHA and min(rgb) < 0.95
    x, y = np.asarray(xy, dtype=float).T
    label = str(artist.get_label())
    return {"label": label, "color": rgb, "x": x, "y": y, "line": shows and line, "points": shows and points}


def _read_line(line: Line2D) -> dict[str, Any]:
    stroked = line.get_linestyle() not in _NOTHING and line.get_linewidth() > 0
    marked = line.get_marker() not in _NOTHING and line.get_markersize() > 0
    return _read_series(line, line.get_xydata(), line=stroked, points=marked)


def _read_scatter(scatter: PathCollection) -> dict[str, Any]:
    return _read_series(scatter, scatter.get_offsets(), line=False, points=bool(np.any(scatter.get_sizes())))
