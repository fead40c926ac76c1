"""What a failed check says, and what plot checks accept."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from polylab import check


def in_place(x):
    x *= 2
    return x


def stub(x):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("no_such_name", "(?s)`no_such_name` has no value yet.*not answered yet"),
        (stub, "not answered yet"),
        (lambda x: None, "is a `return` or an assignment missing"),
        (lambda x: "246", "should be a list or an array of numbers"),
        (lambda x: object(), "should consist of numbers"),
        (lambda x: 2 * x[:, None], r"too many axes: mixing shapes \(n,\) and \(n, 1\)"),
        (lambda x: 2 * x[1:], "off-by-one"),
        (lambda x: x * np.nan, "NaN or infinity"),
        (lambda x: x + 1, r"(?s)\(\[1, 2, 3\]\).*Got: +\[2, 3, 4\].*At index \[1\] it is 3, not 4"),
        (lambda x: x[7], "raised IndexError"),
        (in_place, "changes one of its arguments"),
    ],
)
def test_a_failure_is_diagnosed(function, message):
    x = np.array([1.0, 2, 3])
    with pytest.raises(check.CheckFailed, match=message):
        check.call(function, x).gives([2, 4, 6])
    assert x.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: None, "should raise TypeError"),
        (lambda x: 0, "missing 1 required"),
        (TypeError, "not returned"),
    ],
)
def test_only_an_error_that_the_function_raises_counts(function, message):
    check.call(lambda: 1 + "one").raises(TypeError)
    with pytest.raises(check.CheckFailed, match=message):
        check.call(function).raises(TypeError)


def red_line(draw):
    with check.plot(draw).drawing() as drawing:
        return drawing.has_line("Error", color="red", x=[0, 1], y=[3, 4])


@pytest.mark.parametrize("color", ["r", "red", "tab:red", "#ff0000", (0.8, 0, 0), "crimson"])
def test_any_red_is_red(color):
    def draw(axis):
        plt.sca(axis)
        plt.plot([3, 4], color=color, label="error ")
        plt.show()

    assert len(red_line(draw).series) == 1


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda axis: plt.plot([3, 4], "r", label="Error"), "not `plt.plot`"),
        (lambda axis: axis.plot([3, 4], "r", label="Error", alpha=0), "is visible"),
        (lambda axis: axis.plot([3, 4], "r", label="Error", lw=0), "is visible"),
        (lambda axis: axis.plot([3, 4], "r", label="Error", visible=False), "is visible"),
        (lambda axis: axis.plot([3, 4], "tab:orange", label="Error"), "should be red"),
        (lambda axis: axis.plot([3, 4], "r"), "is labelled 'Error'"),
        (lambda axis: axis.plot([4, 3], "r", label="Error"), "The y data"),
    ],
)
def test_a_wrong_line_is_diagnosed(draw, message):
    with pytest.raises(check.CheckFailed, match=message):
        red_line(draw)


def test_a_label_that_went_to_another_axis_is_explained():
    with (
        pytest.raises(check.CheckFailed, match="has no label.*`axis.set_xlabel`, not `plt.xlabel`"),
        check.plot(lambda axis: (axis.plot([1]), plt.xlabel("x"))).drawing() as drawing,
    ):
        drawing.has_axis_labels()


def test_a_legend_must_label_the_right_lines():
    def draw(axis):
        axis.plot([1], "r", label="a")
        axis.plot([2], "k", label="b")
        axis.legend(["b", "a"])

    with (
        pytest.raises(check.CheckFailed, match="beside the wrong line"),
        check.plot(draw).drawing() as drawing,
    ):
        drawing.has_legend("a", "b")
