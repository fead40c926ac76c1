"""Small plots of fits on (0, 1), side by side on one axis, which draws far faster than an axis for each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from polylab.regression import plots

_PITCH = 1.2


class Panels:
    """A row of named panels. Each method takes one item for each panel."""

    def __init__(self, axis: Axes, names: Sequence[str], height: float) -> None:
        self._axis, self._shifts = axis, _PITCH * np.arange(len(names))
        edges = np.repeat(self._shifts[1:] - (_PITCH - 1) / 2, 3)
        axis.plot(edges, np.resize([-height, height, np.nan], len(edges)), color="black", linewidth=0.8)
        axis.set_xticks(self._shifts + 0.5, names)
        axis.tick_params(axis="x", length=0)
        axis.set(xlim=(-0.1, self._shifts[-1] + 1.1), ylim=(-height, height), yticks=[-1, 1])
        axis.set_xlabel("y against x, which runs from 0 to 1" + " in each panel" * (len(names) > 1))

    def points(self, sets: Sequence[Any], label: str, color: str = plots.TRAIN, **style: Any) -> None:
        """Scatter a pair (x, y) in each panel."""
        x = np.concatenate([x + shift for (x, _), shift in zip(sets, self._shifts, strict=True)])
        plots.points(self._axis, x, np.concatenate([y for _, y in sets]), label, color, **style)

    def curves(self, x: np.ndarray, heights: Sequence[ArrayLike], label: str, **style: Any) -> None:
        """Draw a curve, or a row of heights for each of several, in each panel."""
        y = np.array(heights).reshape(len(self._shifts), -1, len(x))
        across = np.broadcast_to(x + self._shifts[:, None, None], y.shape)
        pen_up = np.full((*y.shape[:2], 1), np.nan)
        self._axis.plot(*(np.dstack([one, pen_up]).ravel() for one in (across, y)), label=label, **style)

    def finish(self, truth: plots.Predictor) -> None:
        """Add the true curve, and the legend."""
        x = np.linspace(0, 1, 40)
        style: dict[str, Any] = {"color": plots.TRUTH, "linestyle": "--", "linewidth": 1.2, "zorder": 4}
        self.curves(x, [truth(x)] * len(self._shifts), "True curve", **style)
        self._axis.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=4, columnspacing=1.2)


def alone() -> Axes:
    """Start a figure for a row of panels, and return its axis."""
    axis = plots.chart(size=(6.4, 2.6))
    axis.set_position((0.06, 0.2, 0.92, 0.68))
    return axis


def beside_errors() -> tuple[Axes, Axes]:
    """Start a figure, and return a wide axis for a row of panels and a narrow one for errors."""
    fits, errors = plots.charts(1, 2, size=(9, 2.7), share=False)
    fits.set_position((0.04, 0.19, 0.61, 0.69))
    errors.set_position((0.74, 0.19, 0.24, 0.77))
    return fits, errors
