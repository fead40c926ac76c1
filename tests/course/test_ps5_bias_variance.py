"""ps5's data, its references against scikit-learn, and what its prose says of the data."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from polylab import sampling
from polylab.reference import ps5

DATA = np.load(Path(__file__).parents[2] / "data" / "xy_data.npy")
SETS = DATA.reshape(11, 10, 2)
GRID = np.linspace(0.1, 0.9, 50)


def sklearn_predictions(k, train, x):
    model = LinearRegression(fit_intercept=False).fit(np.vander(train[:, 0], k + 1), train[:, 1])
    return model.predict(np.vander(x, k + 1))


@pytest.fixture(scope="module")
def errors():
    """Indexed by training set, order, and training or test."""
    tests = [np.delete(SETS, index, axis=0).reshape(-1, 2) for index in range(11)]
    return np.array([[ps5.mse(k, *pair) for k in range(10)] for pair in zip(SETS, tests, strict=True)])


@pytest.fixture(scope="module")
def terms():
    """Squared bias, variance and total error, by order."""
    truth = sampling.parabola(GRID)
    fits = [ps5.predict_all(k, SETS, GRID) for k in range(7)]
    return np.array(
        [[ps5.squared_bias(f, truth), ps5.fit_variance(f), ps5.total_error(f, truth)] for f in fits]
    ).T


def test_the_data_file_is_the_seeded_sample():
    assert DATA.shape == (110, 2)
    np.testing.assert_allclose(DATA, sampling.xy_data(), rtol=1e-12)


@pytest.mark.parametrize("k", range(5))
def test_the_references_agree_with_scikit_learn(k):
    train, test = DATA[:10], DATA[10:]
    theirs = [
        mean_squared_error(rows[:, 1], sklearn_predictions(k, train, rows[:, 0])) for rows in (train, test)
    ]
    np.testing.assert_allclose(ps5.mse(k, train, test), theirs)
    theirs = [sklearn_predictions(k, rows, GRID) for rows in SETS]
    np.testing.assert_allclose(ps5.predict_all(k, SETS, GRID), theirs)


def test_training_error_never_rises_and_ends_as_rounding(errors):
    assert (np.diff(errors[:, :, 0]) <= 0).all()
    assert (errors[:, 9, 0] < 1e-12).all()


def test_test_error_is_lowest_at_two_for_nine_sets_and_at_three_for_two(errors):
    assert sorted(errors[:, :, 1].argmin(axis=1)) == [2] * 9 + [3] * 2
    assert (errors[:, 9, 1] > 50 * errors[:, 2, 1]).all()
    assert errors[:, :, 1].max() > 1e3  # the top of the figure


def test_bias_and_variance_add_up(terms):
    bias, variance, total = terms
    np.testing.assert_allclose(bias + variance, total)


def test_bias_dominates_below_two_and_variance_above(terms):
    bias, variance, total = terms
    assert (bias[:2] > 3 * variance[:2]).all()
    assert (variance[2:] > 3 * bias[2:]).all()
    assert total.argmin() == 2


def test_the_estimated_bias_rises_again_at_about_a_tenth_of_the_variance(terms):
    bias, variance, _ = terms
    assert (np.diff(bias[2:]) > 0).all()
    np.testing.assert_allclose(bias[3:] / variance[3:], 0.1, atol=0.05)
