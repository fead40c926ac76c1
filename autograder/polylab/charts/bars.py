"""Requirements on bars, as `read_axes` gives them."""

from dataclasses import replace
from itertools import groupby, product, zip_longest
from typing import Any

import numpy as np

from polylab.charts.reading import as_label
from polylab.compare import Mismatch, Place, Tolerance, agrees, compare, spelling
from polylab.values.kinds import is_pandas
from polylab.values.text import describe

Bar = dict[str, Any]


def bars_of(values: Any, labels: Any) -> list[Bar]:
    """The bars that show a list, a dictionary, a series, or each row of a frame side by side or stacked."""
    groups = [*map(str, values.columns)] if is_pandas(values, "DataFrame") else []
    if isinstance(values, dict) or is_pandas(values, "Series", "DataFrame"):
        labels = (values.index if groups else values.keys()) if labels is None else labels
        values = list(values.values()) if isinstance(values, dict) else values.to_numpy(float)
    names = [None] * len(values) if labels is None else [*map(as_label, labels)]
    return [
        {"label": name, "value": float(value), "group": group}
        for name, row in zip(names, values, strict=True)
        for value, group in zip_longest(np.ravel(row), groups, fillvalue="")
    ]


def layout_of(bars: list[Bar]) -> str:
    """How the bars stand: "side by side", "stacked", "in front of one another" or "off the axis"."""
    bars = _showing(bars)
    stacks = [[*stack] for _, stack in groupby(bars, key=lambda bar: float(f"{bar['at']:.9g}"))]
    for stack in stacks:
        ends = [0, *(bar["base"] + bar["value"] for bar in stack)]
        if not all(np.isclose(bar["base"], ends, atol=0).any() for bar in stack):
            return "off the axis"
        if len({(bar["base"], bar["value"] > 0) for bar in stack}) < len(stack):
            return "in front of one another"
    return "stacked" if any(bar["base"] for bar in bars) else "side by side"


def require_layout(drawn: list[Bar], *allowed: str) -> None:
    if (layout := layout_of(drawn)) not in allowed:
        raise Mismatch(f"The bars stand {layout}, but should be {' or '.join(allowed)}.", named=True)


def require_bars(drawn: list[Bar], due: list[Bar], tolerance: Tolerance, *, reversible: bool) -> None:
    """Raise Mismatch unless these are the bars that are due, or those in reverse if they are `reversible`."""
    drawn, due = _showing(drawn), _showing(due)
    if len(drawn) != len(due):
        detail = f"It shows {len(drawn)}, not {len(due)}, leaving out those of no height."
        raise Mismatch("The chart has the wrong number of bars.", detail)
    tolerance = replace(tolerance, ignore_case=True)
    is_labelled = not tolerance.ignore_labels and all(bar["label"] is not None for bar in due)
    groups = [{spelling(bar["group"]) for bar in bars} for bars in (drawn, due)]

    def read(bars: list[Bar], key: str) -> list[tuple[Any, float]]:
        if (
            groups[0] == groups[1]
        ):  # then the legend tells the bars at one label apart, and their order need not
            runs = groupby(bars, key=lambda bar: bar["label"] if is_labelled else id(bar))
            bars = [bar for _, run in runs for bar in sorted(run, key=lambda bar: spelling(bar["group"]))]
        return [(is_labelled and bar[key], bar["value"]) for bar in bars]

    wanted, found = read(due, "label"), read(drawn, "label")
    # A number may be the text under a bar, or its place on a scale.
    for bars, key in product([drawn, drawn[::-1]] if reversible else [drawn], ("label", "at")):
        if agrees(read(bars, key), wanted, tolerance):
            return
    labels, values = ([pair[part] for pair in found] for part in (0, 1))
    any_order = replace(tolerance, ignore_order=True)
    if agrees(found, wanted, any_order):
        raise Mismatch("The bars are in the wrong order.", f"Their values are {describe(values)}.")
    if not agrees(labels, [label for label, _ in wanted], any_order):
        detail = f"They are at {describe(labels)}, not {describe([label for label, _ in wanted])}."
        raise Mismatch("The bars have the wrong labels or places.", detail)
    for label, value in wanted:
        if not any(agrees(pair, (label, value), replace(tolerance, ignore_order=False)) for pair in found):
            bar = Place("the chart").at("bar", label) if is_labelled else Place("a bar")
            raise bar.fails(
                "has the wrong value.", f"It should be {describe(value)}; the bars are {describe(values)}."
            )
    raise Mismatch("The bars have the wrong values.", f"They are {describe(values)}.")


def require_histogram(drawn: list[Bar], data: Any, bins: Any, density: bool, tolerance: Tolerance) -> None:
    """Raise Mismatch unless the bars are a histogram of the data: with these bins, or else with their own."""
    drawn = sorted(drawn, key=lambda bar: bar["at"])
    middles, values = (np.array([bar[key] for bar in drawn]) for key in ("at", "value"))
    data = np.asarray(data, dtype=float)
    data = data[~np.isnan(data)]
    heights, edges = np.histogram(data, _edges(drawn, data) if bins is None else bins, density=density)
    if len(drawn) != len(heights):
        raise Mismatch(
            "The histogram has the wrong number of bins.", f"It has {len(drawn)}, not {len(heights)}."
        )
    if not np.allclose(middles, (edges[:-1] + edges[1:]) / 2, rtol=0, atol=1e-6 * np.ptp(edges)):
        raise Mismatch(
            "The histogram's bins are in the wrong places.", f"Their middles are {describe(middles)}."
        )
    if bins is None and not edges[0] <= data.min() <= data.max() <= edges[-1]:
        raise Mismatch("The histogram leaves out some of the data.")
    compare(values, heights.astype(float), tolerance, f"the histogram's {'density' if density else 'count'}")


def _showing(bars: list[Bar]) -> list[Bar]:
    """One library draws a bar of no height where another draws none."""
    return [bar for bar in bars if np.nan_to_num(bar["value"])]


def _edges(drawn: list[Bar], data: np.ndarray) -> np.ndarray:
    """The bins that bars stand in. Those of one width may have been narrowed, to leave gaps."""
    middles, widths = (np.array([bar[key] for bar in drawn]) for key in ("at", "width"))
    if len(drawn) > 1 and np.allclose(widths, widths[0]):
        widths = np.full(len(drawn), middles[1] - middles[0])
    edges = np.append(middles - widths / 2, middles[-1] + widths[-1] / 2)
    usual = np.histogram_bin_edges(data, len(drawn))
    if np.allclose(edges, usual, rtol=0, atol=1e-9 * np.ptp(usual)):
        return usual
    nearest = data[np.abs(data[:, None] - edges).argmin(axis=0)]  # a value on an edge must not slip across it
    return np.maximum.accumulate(np.where(np.abs(nearest - edges) <= 1e-9 * np.ptp(edges), nearest, edges))
