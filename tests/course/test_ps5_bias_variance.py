"""ps5's data, its references against scikit-learn, and what its prose says of the data."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from polylab.reference import ps5
from polylab.regression import sampling

DATA = np.load(Path(__file__).parents[2] / "data" / "xy_data.npy")
SETS = DATA.reshape(11, 10, 2)
GRID = np.linspace(0, 1, 50)


def sklearn_predictions(k, train, x):
    model = LinearRegression(fit_intercept=False).fit(np.vander(train[:, 0], k + 1), train[:, 1])
    return model.predict(np.vander(x, k + 1))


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


def test_bias_and_variance_add_up():
    fits, truth = ps5.predict_all(3, SETS, GRID), sampling.parabola(GRID)
    assert ps5.squared_bias(fits, truth) + ps5.fit_variance(fits) == pytest.approx(
        ps5.total_error(fits, truth)
    )


def error_claims(rows):
    """What the notebook says of the errors, when it trains on the first 10 and the first 20 of these rows."""
    ten, twenty = (
        np.array([ps5.mse(degree, rows[:size], rows[20:]) for degree in range(count)]).T
        for size, count in [(10, 10), (20, 15)]
    )
    return {
        "the training error never rises": all((np.diff(one[0]) < 1e-12).all() for one in (ten, twenty)),
        "it leaves the figure at degree 9": ten[0, 9] < 1e-6,
        "the test error falls until degree 2": all(one[1, 2] < one[1, :2].min() for one in (ten, twenty)),
        "it then climbs tenfold": all(one[1, -1] > 10 * one[1, 2] for one in (ten, twenty)),
        "twenty points hold it down for longer": twenty[1, 9] < ten[1, 9],
        "usually it is lowest at degree 2 or 3": ten[1].argmin() in (2, 3) and twenty[1].argmin() in (2, 3),
    }


def decomposition_claims(seed):
    truth = sampling.parabola(GRID)
    fits = [sampling.parabola_fits(np.random.default_rng(seed), degree, GRID) for degree in range(9)]
    bias, variance = np.transpose([(ps5.squared_bias(one, truth), ps5.fit_variance(one)) for one in fits])
    return {
        "bias dominates below degree 2": (bias[:2] > 10 * variance[:2]).all(),
        "it then stays close to zero": (bias[2:] < variance[2:] / 10).all(),
        "the variance grows with every weight": (np.diff(variance) > 0).all(),
        "the total is lowest at degree 2": (bias + variance).argmin() == 2,
    }


def test_the_claims_hold_on_ninety_of_a_hundred_seeds():
    held = pd.DataFrame(
        error_claims(sampling.sample_parabola(np.random.default_rng(seed), 110)) | decomposition_claims(seed)
        for seed in range(100, 200)
    ).sum()
    assert held.pop("usually it is lowest at degree 2 or 3") > 70
    assert held.min() >= 90, held


def test_the_claims_hold_for_each_place_of_the_slider():
    held = pd.DataFrame(error_claims(np.roll(DATA, -10 * index, axis=0)) for index in range(11)).sum()
    assert held.pop("usually it is lowest at degree 2 or 3") > 5
    assert held.pop("the test error falls until degree 2") == 10  # the text says that sets differ
    assert held.min() == 11, held
