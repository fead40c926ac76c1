"""Problem set 3: its curve, and sweeps of gradient descent that are too long for a plain loop."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.polynomial import polyvander

from polylab.grader_link import unseen

STEPS = 10_000
RATE = 0.1
FRESH_POINTS = 10_000
METHODS = {"gd": "GD", "minibatch": "mini-batch", "sgd": "SGD"}

_MOST_DRAWS = 50
_ROWS_AT_ONCE = 20_000  # bounds the memory that batches drawn in advance take


class Outcome(NamedTuple):
    """The trials at one setting."""

    x: np.ndarray  # (m, N): a training set per trial
    y: np.ndarray
    weights: np.ndarray  # (m, degree + 1)
    e_in: float  # the mean training error
    e_out: float  # the mean test error
    e_bias: float  # the test error of the averaged weights


@dataclass
class Sweep:
    parameter: str
    values: list[float]
    run: Callable[[float], Outcome] = field(repr=False)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """One for each value. The trials are run when they are first asked for."""
        return [self.run(value) for value in self.values]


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

    def penalised(self, lam: float) -> "_Bowl":
        return self._replace(G=self.G + np.diag(_penalties(lam, self.b.shape[-1])))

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


def sweep(
    *,
    degree: Any,
    n: Any,
    variance: Any,
    lam: Any = 0.0,
    method: str = "gd",
    steps: int = STEPS,
    m: int = 20,
    seed: int = 0,
) -> Sweep:
    """Run m trials at RATE for each value of the one among degree, n, variance and lam that is a list.

    Every method meets the same data. A training set on which full-batch descent would diverge is drawn again.
    """
    setting = {"degree": degree, "n": n, "variance": variance, "lam": lam}
    swept = [name for name, value in setting.items() if np.ndim(value)]
    if len(swept) != 1:
        raise ValueError(
            "Give a list for exactly one of degree, n, variance and lam, and numbers for the rest."
        )
    if method not in METHODS:
        raise ValueError(f"The method should be one of {', '.join(map(repr, METHODS))}.")
    (name,) = swept

    def run(value: Any) -> Outcome:
        return _run_trials(method, steps, m, seed, **setting | {name: value})

    result = Sweep(name, list(setting[name]), run)
    if not unseen():
        _ = result.outcomes  # so that a setting which diverges is refused here
    return result


def plot_sweep(result: Sweep) -> None:
    """`sweeps.plot`, in the words and colours of the course's first edition."""
    from polylab.regression import sweeps

    sweeps.plot(result, look=sweeps.FIRST_EDITION)


def print_sweep(result: Sweep) -> None:
    """`sweeps.print_errors`, in the words of the course's first edition."""
    from polylab.regression import sweeps

    sweeps.print_errors(result, look=sweeps.FIRST_EDITION)


def _penalties(lam: float, size: int) -> np.ndarray:
    return lam * np.sign(np.arange(size))


@lru_cache(maxsize=16)
def _fresh_points(seed: int, degree: int, variance: float) -> tuple[_Bowl, np.random.Generator]:
    """The error on the test points, and the generator as they leave it."""
    rng = np.random.default_rng(seed)
    # Not by `sampling`, which a release would then carry, and which would answer `make_data`.
    x, noise = rng.random(FRESH_POINTS), rng.standard_normal(FRESH_POINTS)
    return _Bowl.of(x, cosine(x) + variance**0.5 * noise, degree), rng


def _run_trials(
    method: str, steps: int, m: int, seed: int, degree: int, n: int, variance: float, lam: float
) -> Outcome:
    # Every setting starts from the same seed, so that differences between settings are not luck of the draw.
    fresh, rng = copy.deepcopy(_fresh_points(seed, degree, variance))
    x, noise = np.empty((2, m, n))
    redraw: Sequence[int] = range(m)
    for _ in range(_MOST_DRAWS):
        for trial in redraw:
            x[trial], noise[trial] = rng.random(n), rng.standard_normal(n)
        y = cosine(x) + variance**0.5 * noise
        training = _Bowl.of(x, y, degree)
        descended = training.penalised(lam)
        redraw = np.flatnonzero(RATE * np.linalg.eigvalsh(descended.G)[:, -1] >= 1).tolist()
        if not redraw:
            break
    else:
        raise ValueError(
            f"At the learning rate {RATE} the descent diverges. Lower the penalty or the degree."
        )
    if method == "gd":
        w = descended.descend(steps, RATE)
    else:
        size = 1 if method == "sgd" else n // 10 or 1
        w = _descend_on_batches(polyvander(x, degree), y, lam, steps, size, rng)
    return Outcome(x, y, w, training.height(w), fresh.height(w), fresh.height(w.mean(axis=0)))


def _descend_on_batches(
    X: np.ndarray, y: np.ndarray, lam: float, steps: int, size: int, rng: np.random.Generator
) -> np.ndarray:
    """All trials step together, on batches drawn with replacement. X has shape (m, N, degree + 1)."""
    m, n, width = X.shape
    # With y as a last column and -1 as a last weight, one product gives the misses.
    table = np.dstack([X, y]).reshape(m * n, -1)
    state = np.zeros((m, width + 1, 1))
    state[:, -1] = -1
    moves = np.append(np.full(width, 2 * RATE / size), 0)[:, None]
    stays = np.append(1 - 2 * RATE * _penalties(lam, width), 1)[:, None]
    stride = _ROWS_AT_ONCE // (m * size) + 1
    for done in range(0, steps, stride):
        rows = rng.integers(n, size=(min(stride, steps - done), m, size)) + n * np.arange(m)[:, None]
        for batch in table.take(rows, axis=0):
            state = stays * state - moves * (batch.mT @ (batch @ state))
    return state[:, :-1, 0]
