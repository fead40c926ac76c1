"""Noisy samples of known curves. Every sampler takes its generator, so that a seed fixes its result."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import Chebyshev

Curve = Callable[[np.ndarray], np.ndarray]
Random = np.random.Generator | np.random.RandomState

PARABOLA_NOISE_SD = 0.019


def sample_curve(
    rng: Random, curve: Curve, n: int, noise_sd: float, interval: tuple[float, float] = (0, 1)
) -> tuple[np.ndarray, np.ndarray]:
    """Draw n uniform inputs, then n Gaussian noises. Returns x and curve(x) + noise, each of shape (n,)."""
    x = rng.uniform(*interval, n)
    return x, curve(x) + rng.normal(0, noise_sd, n)


def sample_sine(rng: Random, n: int = 15) -> tuple[np.ndarray, np.ndarray]:
    """Problem set 1: x on (-π, π), and y = sin x plus noise of standard deviation 0.1."""
    return sample_curve(rng, np.sin, n, 0.1, (-np.pi, np.pi))


def sample_exact_fit(
    rng: Random, x: np.ndarray, y: np.ndarray, degree: int, interval: tuple[float, float]
) -> Curve:
    """A random polynomial through all the points. The degree must be at least len(x) - 1.

    It is built from Chebyshev polynomials, which stay between -1 and 1 where plain powers lose every digit.
    """
    basis = np.polynomial.chebyshev.chebvander(np.interp(x, interval, (-1, 1)), degree)
    start = rng.normal(0, 0.1, degree + 1)
    return Chebyshev(start + np.linalg.pinv(basis) @ (y - basis @ start), domain=interval)


def parabola(x: np.ndarray) -> np.ndarray:
    """The curve behind the data of problem set 5."""
    return 0.46 * x**2 - 0.37 * x + 0.12


def sample_parabola(rng: Random, n: int) -> np.ndarray:
    """Problem set 5: n noisy points of `parabola` on (0, 1), as the rows (x, y) of an (n, 2) array."""
    return np.column_stack(sample_curve(rng, parabola, n, PARABOLA_NOISE_SD))


def parabola_fits(rng: Random, degree: int, x: np.ndarray, count: int = 100) -> np.ndarray:
    """The predictions at x of `count` fits, a row for each. All train on ten even inputs, each with its own noise."""
    inputs = np.linspace(0, 1, 10)
    targets = parabola(inputs) + rng.normal(0, PARABOLA_NOISE_SD, (count, len(inputs)))
    return np.polyval(np.polyfit(inputs, targets.T, degree)[:, :, None], x)


def xy_data() -> np.ndarray:
    """The contents of `data/xy_data.npy`: eleven training sets of ten points, one after another."""
    return sample_parabola(np.random.default_rng(20), 110)


def sine_data() -> np.ndarray:
    """The contents of `data/sine_data.npy`: fifteen rows (x, y)."""
    return np.column_stack(sample_sine(np.random.RandomState(123)))
