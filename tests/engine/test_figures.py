"""Figures are drawn once, yet show all that Jupyter's would."""

import io
from base64 import b64decode

import matplotlib.pyplot as plt
import numpy as np
import pytest
from IPython.core.pylabtools import print_figure
from PIL import Image, ImageOps

from polygrade.kernel.figures import _in_words, render
from polygrade.publish.outputs import render_outputs


def ink(png):
    grey = ImageOps.invert(Image.open(io.BytesIO(b64decode(png))).convert("L"))
    return np.array(grey.crop(grey.getbbox()), dtype=float)


@pytest.mark.parametrize(
    "decorate",
    [
        lambda axis: axis.legend(),
        lambda axis: axis.set(xlabel="one\ntwo\nthree", ylabel="a\nb\nc"),
        lambda axis: axis.legend(loc="upper left", bbox_to_anchor=(1.6, 1)),
        lambda axis: axis.set_title("a title much wider than its figure " * 4),
        lambda axis: axis.text(2, 0.5, "far outside", transform=axis.transAxes),
        lambda axis: axis.figure.set_layout_engine("constrained"),
        lambda axis: axis.figure.colorbar(axis.imshow([[1, 2], [3, 4]])),
    ],
)
def test_nothing_is_cut_off(decorate):
    figure, axis = plt.subplots(figsize=(4, 3))
    axis.plot([1, 3, 2], label="line")
    decorate(axis)
    png, description = render(figure), _in_words(figure)
    (html,) = render_outputs([{"output_type": "display_data", "data": {"image/png": png}}], None)
    assert f'alt="{description}"' in html
    ours, jupyters = ink(png), ink(print_figure(figure, "png", base64=True))
    plt.close(figure)
    assert ours.shape == pytest.approx(jupyters.shape, abs=2)
    assert ours.sum() == pytest.approx(jupyters.sum(), rel=0.03)


def test_a_figure_is_described_by_its_words():
    figure, axis = plt.subplots()
    axis.plot([1], label="test")
    axis.set(title="λ = 1", xlabel="degree", ylabel="MSE"), axis.legend()
    assert _in_words(figure) == "Figure. λ = 1. MSE against degree. test"
    plt.close(figure)
