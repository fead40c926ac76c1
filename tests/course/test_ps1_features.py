"""ps1's data, its published errors, its references against SciPy, and what its prose says of the data."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.linalg

from polylab.reference import fitting, ps1
from polylab.regression import sampling

DATA = np.load(Path(__file__).parents[2] / "data" / "sine_data.npy")
X, Y = DATA.T
GRID = np.linspace(-np.pi, np.pi, 100)


def test_the_data_file_is_the_seeded_sample():
    np.testing.assert_allclose(DATA, sampling.sine_data(), rtol=1e-12)


@pytest.mark.parametrize(
    ("degree", "published"), [(1, 0.21889301862450047), (2, 0.21604325945831315), (5, 0.010205041774550573)]
)
def test_the_published_errors(degree, published):
    assert ps1.fit_mse(X, Y, degree) == pytest.approx(published, abs=1e-12)


@pytest.mark.parametrize("degree", range(9))
def test_the_references_agree_with_scipy(degree):
    matrix = np.vander(X, degree + 1)
    p, squares, *_ = scipy.linalg.lstsq(matrix, Y)
    np.testing.assert_allclose(ps1.weights(X, Y, degree), p[::-1], atol=1e-9)
    np.testing.assert_allclose(ps1.predictions(X, Y, degree), matrix @ p, atol=1e-9)
    assert ps1.fit_mse(X, Y, degree) == pytest.approx(squares / 15)
    grid, values = ps1.predict_on_grid(p[::-1], -1, 2)
    np.testing.assert_allclose(values, np.polyval(p, grid), atol=1e-12)


def test_one_point_lies_near_each_end():
    assert ((X < -2).sum(), (X > 2).sum()) == (1, 1)


def test_the_parabola_gains_about_one_per_cent_and_the_cubic_far_more():
    line, parabola, cubic = (ps1.fit_mse(X, Y, degree) for degree in (1, 2, 3))
    assert round(100 * (1 - parabola / line)) == 1
    assert abs(ps1.weights(X, Y, 2)[2]) < 0.03
    assert cubic < line / 10


@pytest.mark.parametrize(
    "solve",
    [
        lambda A: np.linalg.lstsq(A, Y)[0],
        lambda A: np.linalg.pinv(A) @ Y,
        lambda A: np.linalg.solve(A.T @ A, A.T @ Y),
        lambda A: np.linalg.inv(A.T @ A) @ A.T @ Y,
    ],
)
def test_the_error_falls_at_every_step_of_the_bounded_search_with_any_solver(solve):
    matrices = [fitting.features(X, degree) for degree in range(11)]
    assert (np.diff([fitting.mse(Y, A @ solve(A)) for A in matrices]) < 0).all()


def test_degree_fourteen_interpolates_and_degree_twenty_has_huge_features():
    assert ps1.fit_mse(X, Y, 14) < 1e-12 < ps1.fit_mse(X, Y, 13)
    assert 1e9 < fitting.features(X, 20).max() < 1e10


def test_lstsq_does_worse_at_degree_fifty_than_a_cubic():
    matrix = fitting.features(X, 50)
    assert fitting.mse(Y, matrix @ np.linalg.lstsq(matrix, Y)[0]) > ps1.fit_mse(X, Y, 3)


def claims(seed):
    """What the notebook says of its figures, for other samples."""
    rng = np.random.default_rng(seed)
    samples = [sampling.sample_sine(rng) for _ in range(10)]
    x, y = samples[0]
    errors, curves, misses = {}, {}, {}
    for degree in (3, 10):
        fits = [fitting.fit(*sample, degree) for sample in samples]
        errors[degree] = np.mean(
            [fitting.mse(b, fitting.predict(w, a)) for w, (a, b) in zip(fits, samples, strict=True)]
        )
        curves[degree] = np.array([fitting.predict(w, GRID) for w in fits])
        misses[degree] = np.median(np.abs(curves[degree] - np.sin(GRID)).max(axis=1))
    one, other = (sampling.sample_exact_fit(rng, x, y, 50, (-np.pi, np.pi)) for _ in range(2))
    gap = np.abs(curves[10][0] - curves[10][1])
    return {
        "the cube helps a lot": ps1.fit_mse(x, y, 3) < ps1.fit_mse(x, y, 2) / 4,
        "degree 5 gets below the noise variance": ps1.fit_mse(x, y, 5) < 0.01,
        "degree 50 passes through the points": np.allclose([one(x), other(x)], y, atol=1e-9),
        "and disagrees between them": np.abs(one(GRID) - other(GRID)).max() > 1,
        "two fits of degree 10 part most at an end": gap.max() > 2 and abs(GRID[gap.argmax()]) > 2.5,
        "degree 10 has the lower training error": errors[10] < min(errors[3], 0.01) / 2,
        "degree 3 stays near the sine, and degree 10 does not": misses[3] < 0.6 and misses[10] > 5,
    }


def test_the_claims_hold_on_ninety_of_a_hundred_seeds():
    held = pd.DataFrame(map(claims, range(100, 200))).sum()
    assert held.min() >= 90, held
