"""Calls a student's plotting function where no figure is shown, and reads what it drew."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from polylab.charts.reading import is_blank, read_axes
from polylab.values.plain import NotPlain, encode


def on_an_axis(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> dict[str, Any]:
    """What `function(axis, *args)` draws on a new axis."""
    with _unseen_figures() as new_figures:
        axis = plt.figure().add_subplot()
        plt.figure()  # now the current one, so that `plt.plot` does not land on `axis` by luck
        returned = function(axis, *args, **kwargs)
        others = [read_axes(one) for figure in new_figures() for one in figure.axes if one is not axis]
        astray = [key for key in ("title", "xlabel", "ylabel") if any(one[key] for one in others)]
        return read_axes(axis) | {"returned": _if_plain(returned), "given_axis": True, "astray": astray}


def in_its_figure(subject: Any, /, *args: Any, **kwargs: Any) -> dict[str, Any]:
    """What a function draws in figures of its own, or what a figure or an axis holds. Further panels are `others`."""
    with _unseen_figures() as new_figures:
        plt.figure()
        returned = subject(*args, **kwargs) if callable(subject) else subject
        its_own = getattr(returned, "figure", None)
        figures = [its_own] if isinstance(its_own, Figure) else new_figures()
        axes = [axis for figure in figures for axis in figure.axes if axis.get_label() != "<colorbar>"]
        panels = [panel for panel in map(read_axes, axes) if not is_blank(panel)]
        first, *others = panels or [read_axes(axes[0] if axes else plt.gca())]
        return first | {"returned": _if_plain(returned), "others": others}


def _if_plain(returned: Any) -> Any:
    with suppress(NotPlain):  # such as the axis or its lines
        encode(returned)
        return returned
    return None


@contextmanager
def _unseen_figures() -> Iterator[Callable[[], list[Figure]]]:
    """Within the block a figure is neither shown nor closed. Gives a function that lists the new ones."""
    before, show, close = set(plt.get_fignums()), plt.show, plt.close

    def new_figures() -> list[Figure]:
        return [plt.figure(number) for number in plt.get_fignums() if number not in before]

    vars(plt).update(dict.fromkeys(["show", "close"], lambda *args, **kwargs: None))
    try:
        with plt.ioff():
            yield new_figures
    finally:
        plt.show, plt.close = show, close
        for number in set(plt.get_fignums()) - before:
            plt.close(number)
