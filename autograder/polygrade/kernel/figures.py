"""Decides how inline figures become pictures: quickly in a showing pass, and not at all in a deciding pass.

matplotlib is imported only where it is used, since some notebooks must start without it.
"""

import io
import sys
from base64 import b64encode
from collections.abc import Callable
from typing import Any

from IPython.core import pylabtools
from IPython.core.events import EventManager
from IPython.core.pylabtools import print_figure

ONE_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="
MARGIN_INCHES = 0.6  # room for labels that overhang the figure
BORDER_PIXELS = 8


def install(events: EventManager, *, shown: bool, must_lay_out: Callable[[], bool]) -> None:
    """Takes effect when a notebook starts the inline back end, if it ever does.

    Drawing fills in a figure's colours, ticks and positions, and fails on bad mathematics. So a figure that is
    not `shown` is still laid out where a test could tell.
    """

    def to_picture(figure: Any, fmt: str = "png", **options: Any) -> Any:
        if (fmt, options) != ("png", {"bbox_inches": "tight", "base64": True}):
            return print_figure(figure, fmt, **options)
        if not shown and must_lay_out():
            figure.draw_without_rendering()
        return render(figure) if shown else ONE_PIXEL

    def skip_redrawing() -> None:
        """After each cell, pyplot draws the figures that changed, as if they were in windows."""
        if (helpers := sys.modules.get("matplotlib._pylab_helpers")) and (shown or not must_lay_out()):
            for manager in helpers.Gcf.get_all_fig_managers():
                manager.canvas.figure.stale = False

    events.register("post_execute", skip_redrawing)
    pylabtools.print_figure = to_picture  # type: ignore[assignment]


def render(figure: Any) -> str | None:
    """The figure as a PNG in base 64: drawn on a larger sheet, then trimmed to its ink. Jupyter lays it out twice."""
    import numpy as np
    from matplotlib.colors import to_rgba
    from matplotlib.transforms import Bbox
    from PIL import Image, PngImagePlugin

    words = PngImagePlugin.PngInfo()
    words.add_text("Description", _in_words(figure))
    if not figure.axes or to_rgba(figure.get_facecolor())[3] != 1:
        return print_figure(figure, "png", base64=True, pil_kwargs={"pnginfo": words})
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
        or _reaches_off_sheet(figure)
        or min(rows[0], columns[0], height - rows[-1], width - columns[-1]) <= BORDER_PIXELS
    ):
        return print_figure(figure, "png", base64=True, pil_kwargs={"pnginfo": words})
    trimmed = grid[
        tuple(slice(ink[0] - BORDER_PIXELS, ink[-1] + BORDER_PIXELS + 1) for ink in (rows, columns))
    ]
    image, encoded = (
        Image.frombytes("RGB", trimmed.shape[::-1], trimmed.tobytes(), "raw", "RGBX"),
        io.BytesIO(),
    )
    image.save(encoded, "png", compress_level=1, pnginfo=words)
    return b64encode(encoded.getbuffer()).decode()


def _in_words(figure: Any) -> str:
    """Its titles, axes and legends, for someone who cannot see it."""
    parts = [figure.get_suptitle()]
    for axis in figure.axes:
        legend = [text.get_text() for text in axis.get_legend().get_texts()] if axis.get_legend() else []
        labels = " against ".join(filter(None, [axis.get_ylabel(), axis.get_xlabel()]))
        parts += [axis.get_title(), labels, ", ".join(legend)]
    text = ". ".join(["Figure", *dict.fromkeys(filter(None, parts))])
    return text.encode(errors="replace").decode()[:400]


def _reaches_off_sheet(figure: Any) -> bool:
    """Whether something that can be placed anywhere lies off the sheet, where it leaves no ink to notice."""
    legends = filter(None, [*figure.legends, *(axis.get_legend() for axis in figure.axes)])
    placed: list[Any] = [
        legend for legend in legends if legend.get_bbox_to_anchor() is not legend.parent.bbox
    ]
    placed += [*figure.texts, *figure.axes]
    placed += [
        item for axis in figure.axes for item in (*axis.texts, *axis.tables, *axis.artists, *axis.child_axes)
    ]
    sheet = figure.bbox.padded(MARGIN_INCHES * figure.dpi)
    return not all(sheet.overlaps(item.get_window_extent()) for item in placed if item.get_visible())


def warm_up() -> None:
    """Load fonts, mathtext and the PNG encoder before any fork needs them."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = FigureCanvasAgg(Figure()).figure  # not through pyplot, which would choose its back end
    axis = figure.add_subplot()
    axis.plot([1, 2], [1, 100], "o-", label="$x^2$")
    axis.scatter([1], [1])
    axis.set(yscale="log", xlabel="x", title="y")
    axis.legend()
    render(figure)
