"""Problem set 3: its curve, and sweeps of full-batch gradient descent that are too long for a loop."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.polynomial.polynomial import polyval, polyvander

from polylab.regression import plots
from polylab.regression.sampling import sample_curve

STEPS = 10_000
RATE = 0.1
FRESH_POINTS = 10_000

_SYMBOLS = {"degree": "d", "n": "N", "variance": "σ²"}
_AXIS_LABELS = {"degree": "Degree d", "n": "Training points N", "variance": "Noise variance σ²"}
_PANEL_PITCH = 1.2
_POINTS_SHOWN = 100


class Outcome(NamedTuple):
    """The trials at one setting."""

    x: np.ndarray  # (m, N): a training set per trial
    y: np.ndarray
    weights: np.ndarray  # (m, degree + 1)
    e_in: float
    e_out: float
    e_bias: float


class Sweep(NamedTuple):
    parameter: str
    values: list[float]
    outcomes: list[Outcome]


class ConstantModel:
    """A model of degree 0 only. It stands in for `Regression` in checks of the code that uses a model."""

    def __init__(self, degree: int = 0) -> None:
        self.degree = degree
        self.w = np.zeros(1)

    def transform(self, x: np.ndarray) -> np.ndarray:
        return np.ones((len(x), 1))

    def forward(self, X: np.ndarray) -> np.ndarray:
        return np.full(len(X), self.w[0])

    def mse(self, X: np.ndarray, y: np.ndarray) -> float:
        return float(np.var(y) + (np.mean(y) - self.w[0]) ** 2)

    def gradient(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.array([2 * (self.w[0] - np.mean(y))])

    def update(self, gradient: np.ndarray, lr: float, lam: float = 0.0) -> None:
        self.w = np.array([self.w[0] - lr * gradient[0]])


class _Bowl(NamedTuple):
    """The error on some data as a quadratic in w: w·Gw - 2 b·w + c. Leading axes stack data sets."""

    G: np.ndarray
    b: np.ndarray
    c: np.ndarray

    @classmethod
    def of(cls, x: np.ndarray, y: np.ndarray, degree: int) -> "_Bowl":
        X, n = polyvander(x, degree), x.shape[-1]
        return cls(X.mT @ X / n, np.vecdot(X.mT, y[..., None, :]) / n, np.vecdot(y, y) / n)

    def height(self, w: np.ndarray) -> float:
        """The error of w, averaged over any leading axes."""
        return float(np.mean(np.vecdot(w, np.vecdot(self.G, w[..., None, :]) - 2 * self.b) + self.c))

    def descend(self, steps: int, lr: float) -> np.ndarray:
        """Along each eigenvector of G, the steps from zero form a geometric series, summed here."""
        curvatures, directions = np.linalg.eigh(self.G)
        flat = curvatures < 1e-13
        sums = (1 - (1 - 2 * lr * curvatures) ** steps) / np.where(flat, 1, curvatures)
        distances = np.where(flat, 2 * lr * steps, sums) * np.vecdot(directions.mT, self.b[..., None, :])
        return np.vecdot(directions, distances[..., None, :])


def cosine(x: np.ndarray) -> np.ndarray:
    """The curve behind the data."""
    return np.cos(2 * np.pi * x)


def fast_forward(x: np.ndarray, y: np.ndarray, degree: int, steps: int, lr: float) -> np.ndarray:
    """The weights that full-batch gradient descent reaches from zero, found without taking the steps."""
    return _Bowl.of(x, y, degree).descend(steps, lr)


def sweep(*, degree: Any, n: Any, variance: Any, m: int = 20, seed: int = 0) -> Sweep:
    """Run m trials, of STEPS steps at RATE, for each value of the one argument that is a list.

    A training set on which the descent would diverge is drawn again.
    """
    setting = {"degree": degree, "n": n, "variance": variance}
    swept = [name for name, value in setting.items() if np.ndim(value)]
    if len(swept) != 1:
        raise ValueError("Give a list for exactly one of degree, n and variance, and numbers for the others.")
    (name,) = swept
    values = list(setting[name])
    return Sweep(name, values, [_run_trials(m, seed, **setting | {name: value}) for value in values])


def plot_sweep(result: Sweep) -> None:
    """Draw the fits at each value, and beside them the three errors against the value."""
    fits, summary = plots.grid(1, 2, size=(10, 3.2), share=False)
    fits.set_position((0.035, 0.17, 0.675, 0.72))
    summary.set_position((0.775, 0.17, 0.215, 0.72))
    _draw_fits(fits, result)
    errors = {
        "E_out": ([outcome.e_out for outcome in result.outcomes], plots.E_OUT),
        "E_in": ([outcome.e_in for outcome in result.outcomes], plots.E_IN),
        "E_bias": ([outcome.e_bias for outcome in result.outcomes], plots.E_BIAS),
    }
    plots.error_curves(summary, result.values, errors, log_x=result.parameter == "n", legend="")
    # Where the three coincide, each still shows.
    summary.lines[0].set(markersize=9, markerfacecolor="none")
    summary.lines[1].set(marker="s", markersize=5, linestyle="--")
    summary.lines[2].set(markersize=3, linestyle=":")
    summary.legend(loc="upper left" if result.parameter == "variance" else "upper right")
    summary.set(xlabel=_AXIS_LABELS[result.parameter], ylabel="MSE", title="Errors", ylim=(0, None))


def print_sweep(result: Sweep) -> None:
    print(f"{_SYMBOLS[result.parameter]:>6}{'E_in':>9}{'E_out':>9}{'E_bias':>9}")
    for value, outcome in zip(result.values, result.outcomes, strict=True):
        print(f"{value:6g}{abs(outcome.e_in):9.3f}{outcome.e_out:9.3f}{outcome.e_bias:9.3f}")


def _run_trials(m: int, seed: int, degree: int, n: int, variance: float) -> Outcome:
    # Every setting starts from the same seed, so that differences between settings are not luck of the draw.
    rng, spread = np.random.default_rng(seed), variance**0.5
    fresh = _Bowl.of(*sample_curve(rng, cosine, FRESH_POINTS, spread), degree)
    x, y = np.empty((2, m, n))
    redraw: Sequence[int] = range(m)
    while redraw:
        for trial in redraw:
            x[trial], y[trial] = sample_curve(rng, cosine, n, spread)
        training = _Bowl.of(x, y, degree)
        redraw = np.flatnonzero(RATE * np.linalg.eigvalsh(training.G)[:, -1] >= 1).tolist()
    w = training.descend(STEPS, RATE)
    return Outcome(x, y, w, training.height(w), fresh.height(w), fresh.height(w.mean(axis=0)))


def _draw_fits(axis: Axes, result: Sweep) -> None:
    """The panels stand side by side on one axis, which draws far faster than an axis each."""
    grid = np.append(np.linspace(0, 1, 50), np.nan)  # the NaN lifts the pen between two curves
    shifts = _PANEL_PITCH * np.arange(len(result.values))[:, None]
    weights = [outcome.weights for outcome in result.outcomes]

    def draw(curves: list[np.ndarray], label: str, **style: Any) -> None:
        y = np.array(curves).reshape(len(shifts), -1, len(grid))
        axis.plot(np.broadcast_to((grid + shifts)[:, None], y.shape).ravel(), y.ravel(), label=label, **style)

    x = np.concatenate([item.x[0, :_POINTS_SHOWN] + shifts[i] for i, item in enumerate(result.outcomes)])
    y = np.concatenate([outcome.y[0, :_POINTS_SHOWN] for outcome in result.outcomes])
    plots.points(axis, x, y, f"One training set (up to {_POINTS_SHOWN} points)", markersize=1.6, zorder=2.1)
    draw([polyval(grid, w.T) for w in weights], "Fits", color="darkgrey", linewidth=0.6)
    draw([polyval(grid, w.mean(axis=0)) for w in weights], "Averaged fit", color=plots.E_BIAS, zorder=3)
    draw([cosine(grid)] * len(weights), "True curve", color=plots.TRUTH, ls="--", linewidth=1.2, zorder=4)
    edges = np.repeat(shifts[1:, 0] - (_PANEL_PITCH - 1) / 2, 3)
    axis.plot(edges, np.resize([-2.5, 2.5, np.nan], len(edges)), color="black", linewidth=0.8)
    axis.set_xticks(shifts[:, 0] + 0.5, [f"{_SYMBOLS[result.parameter]} = {v:g}" for v in result.values])
    axis.tick_params(axis="x", length=0)
    axis.set(xlim=(-0.1, shifts.max() + 1.1), ylim=(-2.5, 2.5), yticks=[-2, 0, 2])
    axis.set_xlabel("y against x, which runs from 0 to 1 in each panel")
    axis.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=4, columnspacing=1.2)
