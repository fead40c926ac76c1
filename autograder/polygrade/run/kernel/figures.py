"""Decides how inline figures become pictures: quickly in a showing pass, and not at all in a deciding pass."""

from typing import Any

from IPython.core import pylabtools
from IPython.core.pylabtools import print_figure

ONE_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="


def install(*, draws: bool) -> None:
    """Takes effect when a notebook starts the inline back end, if it ever does."""

    def to_picture(figure: Any, fmt: str = "png", **options: Any) -> Any:
        if (fmt, options) != ("png", {"bbox_inches": "tight", "base64": True}):
            return print_figure(figure, fmt, **options)
        if not draws:
            return ONE_PIXEL
        from polygrade.run.kernel.drawing import render

        return render(figure)

    pylabtools.print_figure = to_picture  # type: ignore[assignment]
