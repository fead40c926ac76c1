"""ps2's published figures, its references against scikit-learn, and what its prose says of the data."""

from itertools import combinations, product

import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from polylab import online
from polylab.compare import Mismatch
from polylab.reference import fitting, ps2

PROBLEM = online.make_problem()


def trained(start, lr, epochs):
    X = fitting.features(PROBLEM.x_train, len(start) - 1)
    return online.fast_forward(X, PROBLEM.y_train, np.array(start, dtype=float), lr, epochs)


def held_out_mse(w):
    return fitting.mse(PROBLEM.y_test, fitting.predict(w, PROBLEM.x_test))


def sklearn_weights(X, y, start, lr, epochs):
    model = SGDRegressor(
        penalty=None, fit_intercept=False, learning_rate="constant", eta0=lr, max_iter=epochs, tol=None
    )
    return model.set_params(shuffle=False).fit(X, y, coef_init=np.array(start, dtype=float)).coef_


def standardised_cubic(x_fit, x):
    shift, scale = ps2.column_scaling(fitting.features(x_fit, 3))
    return (fitting.features(x, 3) - shift) / scale


def test_point_by_point_updates_give_the_published_line():
    bias, weight = PROBLEM.line_start
    for _, (x, y) in product(range(100), zip(PROBLEM.x_train, PROBLEM.y_train, strict=True)):
        residual = ps2.backward(ps2.linear_forward(weight, bias, x), y)
        weight, bias = ps2.linear_update(weight, bias, 5e-4, x, residual)
    assert (weight, bias) == pytest.approx((0.602628, 1.462181), abs=5e-7)
    assert held_out_mse([bias, weight]) == pytest.approx(13.301, abs=5e-4)


def test_the_four_long_runs():
    assert held_out_mse(trained(PROBLEM.parabola_start, 1e-5, 200)) == pytest.approx(44.68, abs=5e-3)
    lucky = trained(PROBLEM.cubic_start, 1e-9, 8000)
    assert held_out_mse(lucky) == pytest.approx(1.8389, abs=5e-5)
    assert lucky[0] == pytest.approx(2.5, abs=1e-4)
    assert held_out_mse(trained([0, *PROBLEM.cubic_start[1:]], 1e-9, 8000)) == pytest.approx(3.82, abs=5e-3)
    assert np.isnan(trained(PROBLEM.cubic_start, 1e-7, 8000)).all()


def test_the_best_of_many_random_starts_is_the_published_1_838():
    starts = 0.001 * np.random.default_rng(0).random((30, 3))
    errors = [held_out_mse(trained([2.5, *start], 1e-9, 8000)) for start in starts]
    assert f"{min(errors):.3f}" == "1.838"
    assert f"{max(errors):.3f}" == "1.839"


def test_least_squares_bears_out_the_comparisons():
    line, parabola, cubic = (
        held_out_mse(fitting.fit(PROBLEM.x_train, PROBLEM.y_train, d)) for d in (1, 2, 3)
    )
    assert cubic == pytest.approx(1.867, abs=5e-4)
    assert (line, parabola) == pytest.approx((12.80, 12.49), abs=5e-3)


def test_the_line_misses_in_runs():
    x, y = (values[np.argsort(PROBLEM.x_test)] for values in (PROBLEM.x_test, PROBLEM.y_test))
    above = y > fitting.predict(trained(PROBLEM.line_start, 5e-4, 100), x)
    assert np.count_nonzero(np.diff(above)) == 3


@pytest.mark.parametrize(
    ("start", "lr", "epochs"),
    [(PROBLEM.line_start, 5e-4, 100), (PROBLEM.parabola_start, 1e-5, 200), (PROBLEM.cubic_start, 1e-9, 8000)],
)
def test_fast_forward_matches_scikit_learn(start, lr, epochs):
    X = fitting.features(PROBLEM.x_train, len(start) - 1)
    assert trained(start, lr, epochs) == pytest.approx(sklearn_weights(X, PROBLEM.y_train, start, lr, epochs))


def test_references_match_scikit_learn():
    x, y = np.random.default_rng(0).uniform(-3, 3, (2, 9))
    assert ps2.train(1.5, 0.1, x, y, 4) == pytest.approx(
        sklearn_weights(np.sin(x)[:, None], y, [1.5], 0.1, 4)[0]
    )
    X = ps2.features(4, x)
    np.testing.assert_allclose(X, PolynomialFeatures(4).fit_transform(x[:, None]))
    shift, scale = ps2.column_scaling(X)
    standardised = np.column_stack([np.ones(9), StandardScaler().fit_transform(X[:, 1:])])
    np.testing.assert_allclose((X - shift) / scale, standardised)


def test_one_update_flips_and_grows_the_residual_at_minus_twenty():
    assert PROBLEM.x_train.min() == -20
    X, y = fitting.features([-20], 3), np.array([-1.0])
    (residual,) = X @ online.fast_forward(X, y, np.zeros(4), 1e-7, 1) - y  # it was 1
    assert residual < -1
    assert ps2.overshoot() == "flips and grows"


def test_a_standardised_cubic_passes_at_epoch_eleven():
    X, X_test = (standardised_cubic(PROBLEM.x_train, x) for x in (PROBLEM.x_train, PROBLEM.x_test))
    weights = [online.fast_forward(X, PROBLEM.y_train, np.zeros(4), 0.01, epochs) for epochs in range(1, 12)]
    assert [fitting.mse(PROBLEM.y_test, X_test @ w) < 3 for w in weights] == [False] * 10 + [True]


def test_raw_features_take_millions_of_epochs_to_learn_the_intercept():
    x, y = PROBLEM.x_train[ps2.VALIDATION_POINTS :], PROBLEM.y_train[ps2.VALIDATION_POINTS :]
    raw = [online.fast_forward(fitting.features(x, 3), y, np.zeros(4), 1e-8, 10**p)[0] for p in (4, 6, 7)]
    scaled = standardised_cubic(x, [0]) @ online.fast_forward(
        standardised_cubic(x, x), y, np.zeros(4), 0.01, 100
    )
    assert raw[0] < 0.05
    assert raw[1] < 1
    assert [raw[2], *scaled] == pytest.approx([2.5, 2.5], abs=0.5)


def test_choosing_on_validation_meets_the_challenge_on_every_sensible_grid():
    rates, epoch_counts = [1e-4, 1e-3, 0.01, 0.1, 1], [1, 10, 50, 100, 200]
    errors = {s: ps2.challenge_errors(PROBLEM, *s) for s in product(range(1, 8), rates, epoch_counts)}
    grids = product(range(3, 8), combinations(rates, 3), combinations(epoch_counts, 2))
    for top, some_rates, some_counts in grids:
        if 0.01 in some_rates and max(some_counts) >= 50:
            tried = np.array([errors[s] for s in product(range(1, top + 1), some_rates, some_counts)])
            assert tried[np.nanargmin(tried[:, 0]), 1] < ps2.TARGET_MSE


@pytest.mark.parametrize(
    "change",
    [
        {"degrees": [3, 3, 3]},
        {"degrees": [1, 2, 3.5]},
        {"degrees": [2, 3, 10]},
        {"rates": [0.01, 0.1, -1]},
        {"rates": np.linspace(0.001, 0.1, 40).tolist()},
        {"epoch_counts": [50, 201]},
        {"epochs": [50, 100]},
    ],
)
def test_the_challenge_refuses_grids_outside_its_rules(change):
    grid = {"degrees": [1, 2, 3], "rates": [1, 0.1, 0.01], "epoch_counts": [10, 50]}
    ps2.challenge(grid)
    with pytest.raises(Mismatch, match="The grid should hold"):
        ps2.challenge(grid | change)


def test_smaller_steps_cure_the_parabola():
    assert held_out_mse(trained(PROBLEM.parabola_start, 1e-7, 20_000)) < 15


def test_a_validation_error_below_2_2_is_on_track_for_the_challenge():
    settings = product(range(1, 10), np.logspace(-3, -0.5, 11), [5, 20, 50, 100, 200])
    validation, test = np.transpose([ps2.challenge_errors(PROBLEM, *setting) for setting in settings])
    assert test[validation < 2.2].max() < ps2.TARGET_MSE < test[validation < 2.6].max()
