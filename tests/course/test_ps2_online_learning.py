"""ps2's published figures, its references against scikit-learn, and what its prose says of the data."""

from functools import partial
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import SGDRegressor
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from polylab.compare import Mismatch
from polylab.reference import fitting, ps2
from polylab.regression import online

PROBLEM = online.make_problem()


def trained(start, lr, epochs, problem=PROBLEM):
    X = fitting.features(problem.x_train, len(start) - 1)
    return online.fast_forward(X, problem.y_train, np.array(start, dtype=float), lr, epochs)


def held_out_mse(w, problem=PROBLEM):
    with np.errstate(all="ignore"):
        return fitting.mse(problem.y_test, fitting.predict(w, problem.x_test))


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


def test_raw_features_take_millions_of_epochs_to_learn_the_intercept():
    x, y = PROBLEM.x_train[online.VALIDATION_POINTS :], PROBLEM.y_train[online.VALIDATION_POINTS :]
    raw = [online.fast_forward(fitting.features(x, 3), y, np.zeros(4), 1e-8, 10**p)[0] for p in (4, 6, 7)]
    scaled = standardised_cubic(x, [0]) @ online.fast_forward(
        standardised_cubic(x, x), y, np.zeros(4), 0.01, 100
    )
    assert raw[0] < 0.05
    assert raw[1] < 1
    assert [raw[2], *scaled] == pytest.approx([2.5, 2.5], abs=0.5)


def test_choosing_on_validation_meets_the_challenge_on_every_sensible_grid():
    rates, epoch_counts = [1e-4, 1e-3, 0.01, 0.1, 1], [1, 10, 50, 100, 200]
    errors = {s: online.challenge_errors(PROBLEM, *s) for s in product(range(1, 8), rates, epoch_counts)}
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
    validation, test = np.transpose([online.challenge_errors(PROBLEM, *setting) for setting in settings])
    assert test[validation < 2.2].max() < ps2.TARGET_MSE < test[validation < 2.6].max()
    assert validation[test < ps2.TARGET_MSE].max() < 4  # so the visible check turns away no winner


def test_the_challenge_trains_on_the_features_that_students_standardise():
    x_val, x_fit = np.split(PROBLEM.x_train, [20])
    y_val, y_fit = np.split(PROBLEM.y_train, [20])
    w = sklearn_weights(standardised_cubic(x_fit, x_fit), y_fit, np.zeros(4), 0.01, 50)
    sets = (x_val, y_val), (PROBLEM.x_test, PROBLEM.y_test)
    errors = [fitting.mse(y, standardised_cubic(x_fit, x) @ w) for x, y in sets]
    assert online.challenge_errors(PROBLEM, 3, 0.01, 50) == pytest.approx(errors)


def claims(seed):
    """What the notebook says of its figures and its table, for other data."""
    problem = online.make_problem(seed)
    line, cubic, from_zero, too_fast, parabola = (
        trained(*run, problem)
        for run in [
            (problem.line_start, 5e-4, 100),
            (problem.cubic_start, 1e-9, 8000),
            ([0, *problem.cubic_start[1:]], 1e-9, 8000),
            (problem.cubic_start, 1e-7, 8000),
            (problem.parabola_start, 1e-5, 200),
        ]
    )
    error = partial(held_out_mse, problem=problem)
    order = np.argsort(problem.x_test)
    above = (problem.y_test > fitting.predict(line, problem.x_test))[order]
    x, y = problem.x_train[online.VALIDATION_POINTS :], problem.y_train[online.VALIDATION_POINTS :]
    raw = [online.fast_forward(fitting.features(x, 3), y, np.zeros(4), 1e-8, 10**p)[0] for p in (4, 6)]
    scaled = online.fast_forward(standardised_cubic(x, x), y, np.zeros(4), 0.01, 100)
    return {
        "the line is far above the noise": error(line) > 6,
        "its misses come in runs": np.count_nonzero(np.diff(above)) < len(above) / 2 - 1,
        "the cubic follows the data": error(cubic) < 3,
        "its intercept never moves": abs(cubic[0] - 2.5) < 0.001 and abs(from_zero[0]) < 0.001,
        "it does worse from zero": error(from_zero) > 1.3 * error(cubic),
        "the larger rate ends in NaN": np.isnan(too_fast).all(),
        "standardised features learn in 100 epochs": abs(standardised_cubic(x, [0])[0] @ scaled - 2.5) < 0.7,
        "raw ones have not in a million": abs(raw[0]) < 0.05 and raw[1] < 1,
        "the parabola beats the line": error(parabola) < error(line),
    }


def test_the_claims_hold_on_ninety_of_a_hundred_seeds():
    held = pd.DataFrame(map(claims, range(100, 200))).sum()
    assert 10 < held.pop("the parabola beats the line") < 90  # the text says that this is luck
    assert held.min() >= 90, held
