"""What is drawn on an Axes, as plain data, whichever of matplotlib, pandas or seaborn drew it."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import PathCollection, PolyCollection, PolyQuadMesh, QuadMesh
from matplotlib.colors import to_rgba
from matplotlib.container import BarContainer
from matplotlib.dates import DateLocator, date2num, num2date
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon, StepPatch
from matplotlib.ticker import FixedLocator
from plotchecker import PlotChecker

_NOTHING = ("None", "none", "", " ", None)
_FAINTEST_ALPHA = 0.1


def read_axes(axis: Axes) -> dict[str, Any]:
    checker = PlotChecker(axis)
    bars = _read_bars(axis) or _read_steps(axis)
    legend = axis.get_legend()
    entries = None
    if legend is not None and legend.get_visible():
        entries = [
            {"label": text.get_text(), "color": _color(handle)[:3]}
            for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=False)
        ]
    title = " ".join([axis.get_title("left"), checker.title, axis.get_title("right")]).strip()
    return {
        "series": _read_all_series(axis),
        "bars": [bar | {"group": _name_of(bar["color"], entries or []) or bar["group"]} for bar in bars],
        "heatmap": _read_heatmap(axis),
        "legend": entries,
        "title": title or axis.figure.get_suptitle().strip(),
        "xlabel": checker.xlabel,
        "ylabel": checker.ylabel,
        "xscale": axis.get_xscale(),
        "yscale": axis.get_yscale(),
    }


def is_blank(panel: dict[str, Any]) -> bool:
    return not (panel["series"] or panel["bars"] or panel["heatmap"])


def readings(series: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The series, and again those whose x are weeks or months, which a date at either end may stand for."""
    return series + [one | {"x": one["last_days"]} for one in series if "last_days" in one]


def as_label(label: Any) -> str | float:
    """One form for a label, whether it was given as text, a number or a date."""
    text = str(label).strip().removesuffix(" 00:00:00")
    with suppress(ValueError):
        return float(text.replace("\N{MINUS SIGN}", "-"))
    return text


def _color(artist: Any) -> tuple[float, ...]:
    if isinstance(artist, Line2D):
        filled = artist.get_linestyle() in _NOTHING and artist.get_markerfacecolor() not in _NOTHING
        return to_rgba(artist.get_markerfacecolor() if filled else artist.get_color(), artist.get_alpha())
    colors = np.vstack([np.reshape(get(), (-1, 4)) for get in (artist.get_facecolor, artist.get_edgecolor)])
    return tuple(colors[0]) if len(colors) else (0, 0, 0, 0)


def _name_of(color: Any, keys: list[dict[str, Any]]) -> str:
    """The label of the one key that has this colour, or ""."""
    labels = [key["label"] for key in keys if np.allclose(key["color"], color)]
    return labels[0] if len(labels) == 1 else ""


def _read_all_series(axis: Axes) -> list[dict[str, Any]]:
    """seaborn labels a group through an empty line of its colour, and draws the points of all groups at once."""
    lines = [*map(_read_line, axis.get_lines())]
    keys = [one for one in lines if not len(one["x"]) and not one["label"].startswith("_")]
    series = [one for one in lines if len(one["x"])]
    for one in series:
        if one["label"].startswith("_"):
            one["label"] = _name_of(one["color"], keys) or one["label"]
    for scatter in (item for item in axis.collections if isinstance(item, PathCollection)):
        series.append(whole := _read_scatter(scatter))
        colors = np.reshape(scatter.get_facecolor(), (-1, 4))[:, :3]
        for key in keys if len(colors) == len(whole["x"]) else ():
            own = np.isclose(colors, key["color"]).all(axis=1)
            group = {"label": key["label"], "color": key["color"], "is_part": True}
            series += [whole | group | {"x": whole["x"][own], "y": whole["y"][own]}] if own.any() else []
    return series


def _read_series(artist: Line2D | PathCollection, xy: Any, *, line: bool, points: bool) -> dict[str, Any]:
    *rgb, alpha = _color(artist)
    shows = artist.get_visible() and alpha >= _FAINTEST_ALPHA and min(rgb) < 0.95
    x, y = np.asarray(xy, dtype=float).T
    label = str(artist.get_label())
    return {"label": label, "color": rgb, "x": x, "y": y, "line": shows and line, "points": shows and points}


def _read_line(line: Line2D) -> dict[str, Any]:
    stroked = line.get_linestyle() not in _NOTHING and line.get_linewidth() > 0
    marked = line.get_marker() not in _NOTHING and line.get_markersize() > 0
    series, axis = _read_series(line, line.get_xydata(), line=stroked, points=marked), line.axes
    if axis and line.get_transform() != axis.transData:
        series["is_guide"] = True  # such as `axhline`, whose ends are not data
    elif axis and _counts_periods(axis.xaxis):
        days = [_first_and_last_day(int(number), axis.xaxis) for number in series["x"]]
        series["x"], series["last_days"] = date2num(days).reshape(-1, 2).T
    return series


def _counts_periods(axis: Axis) -> bool:
    """pandas puts regular dates on an axis by the number of their period, where matplotlib counts days."""
    return type(axis.get_major_formatter()).__name__ == "TimeSeries_DateFormatter"


def _first_and_last_day(number: int, axis: Any) -> list[Any]:
    if str(getattr(axis.freq, "name", axis.freq)) == "B":
        return [np.busday_offset(np.datetime64("1970-01-01"), number)] * 2
    period = sys.modules["pandas"].Period(ordinal=number, freq=axis.freq)
    return [period.start_time, period.end_time.normalize()]


def _read_scatter(scatter: PathCollection) -> dict[str, Any]:
    return _read_series(scatter, scatter.get_offsets(), line=False, points=bool(np.any(scatter.get_sizes())))


def _named_ticks(axis: Axis) -> dict[float, str | float]:
    """The labels by position, on an axis whose ticks name things and are not just a scale."""
    if not isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
        return {}
    texts = [as_label(label.get_text()) for label in axis.get_majorticklabels()]
    ticks = dict(zip(map(float, axis.get_majorticklocs()), texts, strict=False))
    is_scale = all(isinstance(text, float) and np.isclose(text, at, 0.01, 0.01) for at, text in ticks.items())
    # Bars in a group stand beside their whole-numbered tick; a histogram's ticks may be anywhere.
    return {} if is_scale and list(ticks) != list(range(len(ticks))) else ticks


def _read_bars(axis: Axes) -> list[dict[str, Any]]:
    """From left to right, or from top to bottom. `at` is a bar's middle, and `label` is what the axis says there."""
    bars = []
    for container in axis.containers:
        if not isinstance(container, BarContainer):
            continue
        horizontal = container.orientation == "horizontal"
        along = axis.yaxis if horizontal else axis.xaxis
        ticks, name = _named_ticks(along), str(container.get_label())
        group = "" if name.startswith("_") else name
        for patch in (patch for patch in container.patches if patch.get_visible() and patch.get_alpha() != 0):
            sides = float(patch.get_width()), float(patch.get_height())
            at = float(np.ravel(patch.get_xy()[horizontal])[0]) + sides[horizontal] / 2
            label = ticks[min(ticks, key=lambda tick: abs(tick - at))] if ticks else at
            if isinstance(along.get_major_locator(), DateLocator) and at == at:
                label = as_label(num2date(round(at, 6)).replace(tzinfo=None))
            order = -at if horizontal != along.get_inverted() else at
            bar = {"label": label, "at": at, "value": sides[not horizontal], "width": sides[horizontal]}
            bar |= {"base": float(np.ravel(patch.get_xy()[not horizontal])[0]), "horizontal": horizontal}
            bars += [(order, bar | {"color": _color(patch)[:3], "group": group})] if at == at else []
    return [bar for _, bar in sorted(bars, key=lambda pair: pair[0])]


def _read_steps(axis: Axes) -> list[dict[str, Any]]:
    """The bars of a histogram that is drawn as one outline."""
    for artist, vertices in _outlines(axis):
        (x0, y0), (x1, y1) = vertices[:-1].T, vertices[1:].T
        edges = np.unique(vertices[:, 0])
        if len(edges) > 2 and artist.get_visible() and np.all((x0 == x1) | (y0 == y1)):
            middles = (edges[:-1] + edges[1:]) / 2
            tops = [y0[(np.minimum(x0, x1) < at) & (at < np.maximum(x0, x1))].max() for at in middles]
            common = {"base": 0.0, "group": "", "horizontal": False, "color": _color(artist)[:3]}
            return [
                {"label": at, "at": at, "value": top, "width": width, **common}
                for at, top, width in zip(middles, tops, np.diff(edges), strict=True)
            ]
    return []


def _outlines(axis: Axes) -> Iterator[tuple[Any, np.ndarray]]:
    for artist in [*axis.patches, *axis.collections, *axis.lines]:
        if isinstance(artist, Polygon | StepPatch) or (
            isinstance(artist, Line2D) and artist.get_drawstyle() != "default"
        ):
            yield artist, np.asarray(artist.get_path().vertices)
        elif isinstance(artist, PolyCollection) and len(artist.get_paths()) == 1:
            yield artist, np.asarray(artist.get_paths()[0].vertices)


def _read_heatmap(axis: Axes) -> dict[str, Any] | None:
    """The grid of values as it was passed in, whichever way up it is shown."""
    meshes = [item for item in axis.collections if isinstance(item, QuadMesh | PolyQuadMesh)]
    for artist in [*axis.images, *meshes]:
        if artist.get_visible() and (values := artist.get_array()) is not None:
            rows, columns = (list(_named_ticks(one).values()) for one in (axis.yaxis, axis.xaxis))
            return {"values": np.ma.filled(values.astype(float), np.nan), "rows": rows, "columns": columns}
    return None
