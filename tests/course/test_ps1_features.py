"""ps1's data, its published errors, its references against SciPy, and what its prose says of the data."""

from pathlib import Path

import numpy as np
import pytest
import scipy.linalg

from polylab import sampling
from polylab.reference import fitting, ps1

DATA = np.load(Path(__file__).parents[2] / "data" / "sine_data.npy")
X, Y = DATA.T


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


def test_degree_ten_fits_new_samples_more_closely_and_predicts_worse_than_degree_three():
    rng = np.random.default_rng(1)
    samples = [sampling.sample_sine(rng) for _ in range(10)]
    training, worst_miss = {}, {}
    for degree in (3, 10):
        training[degree] = np.mean([ps1.fit_mse(*sample, degree) for sample in samples])
        curves = [ps1.predict_on_grid(ps1.weights(*sample, degree), -np.pi, np.pi) for sample in samples]
        worst_miss[degree] = np.array([np.abs(y - np.sin(x)).max() for x, y in curves])
    assert training[10] < training[3] / 4 < 0.01 / 4
    assert worst_miss[3].max() < 1
    assert np.median(worst_miss[10]) > 10
