"""Draws inline figures once, where Jupyter's `bbox_inches="tight"` lays each out twice."""

import io
from base64 import b64encode
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from polygrade.run.kernel.figures import print_figure

MARGIN_INCHES = 0.6  # room for labels that overhang the figure
BORDER_PIXELS = 8


def render(figure: Figure) -> str | None:
    """The figure as a PNG in base 64: drawn on a larger sheet, then trimmed to its ink."""
    if not figure.axes or to_rgba(figure.get_facecolor())[3] != 1:
        return print_figure(figure, "png", base64=True)
    width, height = np.ceil((figure.get_size_inches() + 2 * MARGIN_INCHES) * figure.dpi).astype(int)
    sheet = Bbox.from_bounds(
        -MARGIN_INCHES, -MARGIN_INCHES, *((np.array([width, height]) + 0.01) / figure.dpi)
    )
    pixels = io.BytesIO()
    figure.canvas.print_figure(pixels, format="raw", dpi=figure.dpi, bbox_inches=sheet, facecolor="auto")
    grid = np.frombuffer(pixels.getbuffer(), np.uint32).reshape(height, width)
    inked = grid != grid[0, 0]
    rows, columns = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
    if (
        not rows.size
        or _strays(figure)
        or min(rows[0], columns[0], height - rows[-1], width - columns[-1]) <= BORDER_PIXELS
    ):
        return print_figure(figure, "png", base64=True)
    trimmed = grid[
        tuple(slice(ink[0] - BORDER_PIXELS, ink[-1] + BORDER_PIXELS + 1) for ink in (rows, columns))
    ]
    image, encoded = (
        Image.frombytes("RGB", trimmed.shape[::-1], trimmed.tobytes(), "raw", "RGBX"),
        io.BytesIO(),
    )
    image.save(encoded, "png", compress_level=1)
    return b64encode(encoded.getbuffer()).decode()


def _strays(figure: Figure) -> bool:
    """Whether something that can be placed anywhere lies off the sheet, where it leaves no ink to notice."""
    legends = filter(None, [*figure.legends, *(axis.get_legend() for axis in figure.axes)])
    placed: list[Any] = [legend for legend in legends if legend._bbox_to_anchor is not None]  # type: ignore[attr-defined]
    placed += [*figure.texts, *figure.axes]
    placed += [
        item for axis in figure.axes for item in (*axis.texts, *axis.tables, *axis.artists, *axis.child_axes)
    ]
    sheet = figure.bbox.padded(MARGIN_INCHES * figure.dpi)
    return not all(sheet.overlaps(item.get_window_extent()) for item in placed if item.get_visible())


def warm_up() -> None:
    """Load fonts, mathtext and the PNG encoder before any fork needs them."""
    figure = FigureCanvasAgg(Figure()).figure  # not through pyplot, which would choose its back end
    axis = figure.add_subplot()
    axis.plot([1, 2], [1, 100], "o-", label="$x^2$")
    axis.scatter([1], [1])
    axis.set(yscale="log", xlabel="x", title="y")
    axis.legend()
    render(figure)
