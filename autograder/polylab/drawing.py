"""What a task may require of a chart."""

from typing import Any

import numpy as np
from matplotlib.colors import rgb_to_hsv, to_rgb
from matplotlib.dates import date2num

from polylab.charts.bars import bars_of, require_bars, require_histogram, require_layout
from polylab.charts.reading import as_label, is_blank, readings
from polylab.compare import Mismatch, Tolerance, agrees, compare, spelling
from polylab.values.kinds import as_numbers

_LAYOUTS = {None: ("side by side", "stacked"), True: ("stacked",), False: ("side by side",)}
_ANY_CASE = Tolerance(ignore_case=True)


class Drawing:
    """Requirements on what `read_axes` read. Each raises Mismatch, or returns the drawing for the next."""

    def __init__(self, plain: dict[str, Any]) -> None:
        self.plain = plain

    @property
    def returned(self) -> Any:
        """What the plotting function returned."""
        return self.plain["returned"]

    @property
    def panels(self) -> list["Drawing"]:
        """This drawing, and those on the figure's other axes."""
        return [self, *map(Drawing, self.plain.get("others", ()))]

    @property
    def series(self) -> list[dict[str, Any]]:
        """Every line and scatter: its label, color, x, y, and whether it shows as a line or as points."""
        return list(self._drawn("series", "line or points"))

    @property
    def bars(self) -> list[dict[str, Any]]:
        """Every bar, from left to right or from top to bottom: its label, value and color."""
        return list(self._drawn("bars", "bars"))

    def has_line(self, label: str | None = None, **required: Any) -> "Drawing":
        """Require a visible line with this label, and optionally a `color`, `x`, `y` and `rtol`."""
        return self._has("line", label, **required)

    def has_points(self, label: str | None = None, **required: Any) -> "Drawing":
        """Likewise for markers, whether from `scatter` or from `plot`, in any order."""
        return self._has("points", label, **required)

    def has_bars(
        self,
        values: Any = None,
        labels: Any = None,
        *,
        color: str | None = None,
        horizontal: bool | None = None,
        stacked: bool | None = None,
        **tolerance: Any,
    ) -> "Drawing":
        """Require bars with these values and labels, in order. A dictionary, series or frame brings its labels."""
        is_horizontal = self.bars[0]["horizontal"]
        if horizontal is not None and is_horizontal != horizontal:
            raise Mismatch(f"The bars should be {'horizontal' if horizontal else 'upright'}.", named=True)
        if color and not all(_looks_like(bar["color"], color) for bar in self.bars):
            raise Mismatch(f"The bars should be {color}.", named=True)
        if values is not None:
            either_way = is_horizontal and horizontal is None
            require_bars(self.bars, bars_of(values, labels), Tolerance(**tolerance), reversible=either_way)
            require_layout(self.bars, *_LAYOUTS[stacked])
        return self

    def has_histogram(
        self, data: Any, bins: Any = None, *, density: bool = False, **tolerance: Any
    ) -> "Drawing":
        """Require a histogram of the data. `bins` is a number or a list of edges; without it, any bins will do."""
        require_histogram(self.bars, data, bins, density, Tolerance(**tolerance))
        return self

    def has_heatmap(
        self, values: Any = None, rows: Any = None, columns: Any = None, **tolerance: Any
    ) -> "Drawing":
        """Require a grid of colours for these values, with these labels beside its rows and columns."""
        heatmap = self._drawn("heatmap", "heatmap")
        if values is not None:
            compare(heatmap["values"], np.asarray(values, dtype=float), Tolerance(**tolerance), "the heatmap")
        for side, labels in {"rows": rows, "columns": columns}.items():
            if labels is not None and not agrees(heatmap[side], [*map(as_label, labels)], _ANY_CASE):
                raise Mismatch(
                    f"The heatmap's {side} are not labelled rightly.", f"They are {heatmap[side]}."
                )
        return self

    def has_title(self, containing: str = "") -> "Drawing":
        """Require a title, on the axis or on its figure, with these words in it in any case."""
        return self._has_words("The chart", "title", containing)

    def has_axis_labels(self, x: str | None = None, y: str | None = None) -> "Drawing":
        """Likewise for the label of each axis that is named, or else of both. Horizontal bars may swap the two."""
        bars = self.plain["bars"]
        if bars and bars[0]["horizontal"] and not self._says(xlabel=x, ylabel=y):
            x, y = y, x
        for name, words in {"x": x, "y": y}.items():
            if words is not None or x is y is None:
                self._has_words(f"The {name} axis", f"{name}label", words or "")
        return self

    def has_no_legend(self) -> "Drawing":
        """Require that the chart has no legend."""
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
            is_line = any(spelling(item["label"]) == spelling(label) for item in self.plain["series"])
            shown = self.plain["bars"] if self.plain["bars"] and not is_line else self._labelled(label)
            if not any(np.allclose(entry["color"], item["color"]) for item in shown):
                raise Mismatch(f"The legend's entry {label!r} stands beside the wrong line.", named=True)
        return self

    def _drawn(self, key: str, name: str) -> Any:
        if is_blank(self.plain):
            advice = (
                " on the axis that was passed in: draw with `axis.plot`, not `plt.plot`, or pass `ax=axis`"
            )
            raise Mismatch(f"Nothing is drawn{advice if self.plain.get('given_axis') else ''}.", named=True)
        if not self.plain[key]:
            raise Mismatch(f"The chart shows no {name}.", named=True)
        return self.plain[key]

    def _says(self, **words: str | None) -> bool:
        texts = [(spelling(self.plain[key]), spelling(one)) for key, one in words.items() if one is not None]
        return all(text and one in text for text, one in texts)

    def _has_words(self, owner: str, key: str, words: str) -> "Drawing":
        name, text = key.lstrip("xy"), self.plain[key]
        if not text.strip():
            advice = f" Use `axis.set_{key}`, not `plt.{key}`, which went to another axis."
            raise Mismatch(
                f"{owner} has no {name}.{advice * (key in self.plain.get('astray', ()))}", named=True
            )
        if spelling(words) not in spelling(text):
            raise Mismatch(f"{owner} has the wrong {name}.", f"It is {text!r}, which lacks {words!r}.")
        return self

    def _labelled(self, label: str | None) -> list[dict[str, Any]]:
        found = [item for item in self.series if label is None or spelling(item["label"]) == spelling(label)]
        if not found:
            labels = [item["label"] for item in self.series if not item["label"].startswith("_")]
            raise Mismatch(
                f"Nothing on the plot is labelled {label!r}: pass it as `label=` where you draw.",
                f"Its labels are {labels}.",
                named=True,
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
        **options: Any,
    ) -> "Drawing":
        name = ("line" if kind == "line" else "set of points") + (f" labelled {label!r}" if label else "")
        found = [item for item in self._labelled(label) if item[kind]]
        if not found:
            raise Mismatch(f"No {name} is visible: check its style, width and alpha.", named=True)
        found = [item for item in found if color is None or _looks_like(item["color"], color)]
        if not found:
            raise Mismatch(f"The {name} should be {color}.", named=True)
        wanted = {key: _on_axis(values) for key, values in (("x", x), ("y", y)) if values is not None}
        drawn = [{key: item[key] for key in wanted} for item in readings(found)]
        if kind == "points":
            wanted, drawn = _in_order(wanted), [_in_order(points) for points in drawn]
        tolerance = Tolerance(**options)
        if not any(agrees(points, wanted, tolerance) for points in drawn):
            for key in wanted:
                compare(drawn[0][key], wanted[key], tolerance, f"the {key} data of the {name}")
        return self


def _on_axis(values: Any) -> Any:
    """Numbers as they are, and dates as matplotlib counts them."""
    numbers = as_numbers(list(values))
    return (date2num(list(values)) if numbers is None else numbers).astype(float)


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
