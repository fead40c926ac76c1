"""Bars, histograms, heatmaps and titles are read, however they were drawn."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns

from polylab import check
from polylab.charts.comparison import compare_charts
from polylab.compare import Mismatch, Tolerance

TOTALS = pd.Series({"Oslo": 7.0, "Rome": 5.0, "Bern": 2.0})
YEARS = TOTALS.set_axis([2024, 2025, 2027])
GROUPS = pd.DataFrame({"a": TOTALS, "b": TOTALS + 1})
LONG = GROUPS.assign(x=range(3)).reset_index(names="city").melt(["city", "x"], var_name="k", value_name="y")
DATA = np.array([0.1, 0.3, 0.3, 0.4, 0.7, 0.7, 0.7, 1.3])
GRID = pd.DataFrame([[1.0, 2, 3], [4, np.nan, 6]], ["r", "s"], ["a", "b", "c"])
DAILY = pd.Series([1.0, 3, 2], pd.date_range("2026-01-01", periods=3, freq="MS"))


def side_by_side():
    for shift, (name, column) in zip((-0.2, 0.2), GROUPS.items(), strict=True):
        plt.bar(np.arange(3) + shift, column, 0.4, label=name)
    plt.xticks(range(3), GROUPS.index)


def labelled_image():
    plt.colorbar(plt.imshow(GRID))
    plt.xticks(range(3), GRID.columns), plt.yticks(range(2), GRID.index)


WAYS = {
    "bars": [
        lambda: plt.bar(TOTALS.index, TOTALS),
        lambda: (plt.barh(TOTALS.index, TOTALS), plt.show(), plt.close()),
        lambda: plt.subplots()[1].bar(range(3), TOTALS, tick_label=TOTALS.index, align="edge"),
        lambda: [plt.bar(name, value) for name, value in TOTALS.items()],
        lambda: TOTALS.plot.bar(),
        lambda: TOTALS.to_frame().plot(kind="barh"),
        lambda: sns.barplot(x=TOTALS.index, y=TOTALS.values, hue=TOTALS.index),
        lambda: sns.catplot(y=TOTALS.index.repeat(TOTALS), kind="count"),
    ],
    "years": [lambda: plt.bar(YEARS.index, YEARS), lambda: YEARS.plot.bar()],
    "groups": [
        side_by_side,
        lambda: GROUPS.plot.bar(),
        lambda: GROUPS[["b", "a"]].plot.barh(),
        lambda: sns.barplot(LONG, x="city", y="y", hue="k"),
    ],
    "stack": [lambda: GROUPS.plot.bar(stacked=True)],
    "lines": [
        lambda: [plt.plot(one.x, one.y, label=k) for k, one in LONG.groupby("k")],
        lambda: sns.lineplot(LONG, x="x", y="y", hue="k"),
    ],
    "points": [
        lambda: [plt.scatter(one.x, one.y, label=k) for k, one in LONG.groupby("k")],
        lambda: sns.scatterplot(LONG, x="x", y="y", hue="k"),
    ],
    "histogram": [
        lambda: plt.hist(DATA, 4),
        lambda: plt.xticks(plt.hist(DATA, 4, rwidth=0.8)[1]),
        lambda: plt.hist(DATA, 4, histtype="step"),
        lambda: plt.hist(DATA, 4, histtype="stepfilled"),
        lambda: plt.stairs(*np.histogram(DATA, 4)),
        lambda: pd.DataFrame(DATA).hist(bins=4),
        lambda: sns.histplot(DATA, bins=4, kde=True),
        lambda: sns.histplot(DATA, bins=4, element="step"),
    ],
    "heatmap": [labelled_image, lambda: sns.heatmap(GRID, annot=True)],
    "dates": [lambda: plt.plot(DAILY), lambda: DAILY.plot(), lambda: sns.lineplot(DAILY)],
}
REQUIRED = {
    "bars": lambda drawing: drawing.has_bars(TOTALS).has_bars([7, 5, 2], ["oslo", "rome", "bern"]),
    "years": lambda drawing: drawing.has_bars(YEARS.to_dict()),
    "groups": lambda drawing: drawing.has_bars(GROUPS),
    "stack": lambda drawing: drawing.has_bars(GROUPS, stacked=True),
    "lines": lambda drawing: drawing.has_line("b", y=GROUPS.b),
    "points": lambda drawing: drawing.has_points("b", y=GROUPS.b),
    "histogram": lambda drawing: drawing.has_histogram(DATA, 4).has_histogram(DATA),
    "heatmap": lambda drawing: drawing.has_heatmap(GRID, GRID.index, GRID.columns),
    "dates": lambda drawing: drawing.has_line(x=DAILY.index, y=DAILY),
}


@pytest.mark.parametrize("kind", WAYS)
def test_a_chart_is_read_however_it_was_drawn(kind):
    seen = [check.figure(draw) for draw in WAYS[kind]]
    for one in seen:
        with one.drawing() as drawing:
            REQUIRED[kind](drawing)
        compare_charts(one.result, seen[0].result, Tolerance())
        compare_charts(seen[0].result, one.result, Tolerance())
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("kind", "draw", "message"),
    [
        ("bars", lambda: None, "Nothing is drawn"),
        ("bars", lambda: TOTALS.plot(), "shows no bars"),
        ("bars", lambda: TOTALS.sort_index().plot.bar(), "wrong order"),
        ("bars", lambda: TOTALS[::-1].plot.bar(), "wrong order"),
        ("bars", lambda: plt.bar(range(3), TOTALS), "wrong labels"),
        ("bars", lambda: plt.bar(TOTALS.index, [7, 2, 5]), "Bar 'Rome' of the chart has the wrong value"),
        ("bars", lambda: TOTALS[:2].plot.bar(), "wrong number of bars"),
        ("bars", lambda: plt.bar(TOTALS.index, TOTALS, bottom=5), "off the axis"),
        ("stack", lambda: [plt.bar(GROUPS.index, GROUPS[k]) for k in GROUPS], "in front of one another"),
        ("groups", lambda: GROUPS.set_axis(["b", "a"], axis=1).plot.bar(), "wrong order"),
        ("histogram", lambda: plt.hist(DATA, 2), "wrong number of b"),
        ("histogram", lambda: plt.hist(DATA + 1, 4), "places"),
        ("histogram", lambda: plt.hist(DATA, 4, density=True), "wrong value"),
        ("heatmap", lambda: plt.pcolormesh(GRID.T), "transposed"),
        ("heatmap", lambda: plt.matshow(GRID), "not labelled"),
        ("dates", lambda: DAILY.reset_index(drop=True).plot(), "The x data"),
    ],
)
def test_a_wrong_chart_is_diagnosed(kind, draw, message):
    seen = check.figure(draw)
    with pytest.raises(check.CheckFailed, match=message), seen.drawing() as drawing:
        REQUIRED[kind](drawing)
    with pytest.raises(Mismatch, match=message):
        compare_charts(seen.result, check.figure(WAYS[kind][0]).result, Tolerance())


@pytest.mark.parametrize("step", ["D", "B", "h", "W", "ME"])
def test_dates_are_dates_at_any_frequency(step):
    series = pd.Series(range(9), pd.date_range("2026-01-01", periods=9, freq=step))
    with check.figure(series.plot).drawing() as drawing:
        drawing.has_line(x=series.index, y=series)


def test_words_are_found_on_the_axis_or_the_figure():
    with check.figure(
        lambda: (TOTALS.plot.bar(xlabel="City", ylabel="Units"), plt.suptitle("Sales"))
    ).drawing() as one:
        one.has_title("sales").has_axis_labels(x="city")
        with pytest.raises(Mismatch, match="The y axis has the wrong label"):
            one.has_axis_labels(y="price")
    with (
        pytest.raises(check.CheckFailed, match="has no title"),
        check.plot(lambda axis: TOTALS.plot.bar(ax=axis, ylabel="Units")).drawing() as one,
    ):
        one.has_bars(TOTALS).has_axis_labels(y="units").has_title()


def test_horizontal_bars_may_have_their_labels_on_the_other_axes():
    with check.figure(lambda: TOTALS.plot.barh(xlabel="units")).drawing() as drawing:
        drawing.has_axis_labels(y="units").has_axis_labels(x="units")


def test_points_may_be_drawn_at_once_or_by_group_and_each_panel_counts():
    def panels(shift):
        left, right = plt.subplots(1, 2)[1]
        left.scatter([2], [4]), left.plot([1], [3], "o"), right.plot([1, 2 + shift])

    def model():
        left, right = plt.subplots(1, 2)[1]
        left.scatter([1, 2], [3, 4]), left.axhline(0), right.plot([1, 2])

    compare_charts(check.figure(panels, 0).result, check.figure(model).result, Tolerance())
    with pytest.raises(Mismatch, match="The y data of a line"):
        compare_charts(check.figure(panels, 1).result, check.figure(model).result, Tolerance())
