"""ps4's references against scikit-learn, and what its prose says of the data."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import KFold, cross_val_score

from polylab import descent, overfitting, stand_ins
from polylab.reference import fitting, ps4

TRAIN, TEST = ps4.split(*ps4.make_data(51896, 20), np.array([10, 10]))
NEW = np.array(ps4.make_data(0, 50))
X = fitting.features(TRAIN[0], 9)
NOISE_VARIANCE = 0.01


def error(w, points):
    return ps4.test(w, *points)[0]


def errors(all_weights):
    """The training errors, and the test errors."""
    return np.array([[error(w, points) for w in all_weights] for points in (TRAIN, TEST)])


@pytest.mark.parametrize("degree", range(5))
def test_training_agrees_with_scikit_learn(degree):
    features = np.vander(TRAIN[0], degree + 1, increasing=True)
    model = LinearRegression(fit_intercept=False).fit(features, TRAIN[1])
    np.testing.assert_allclose(ps4.train(*TRAIN, degree), model.coef_)


@pytest.mark.parametrize("lam", [1, 1e-2, 1e-5])
def test_ridge_agrees_with_scikit_learn(lam):
    model = Ridge(alpha=10 * lam).fit(X[:, 1:], TRAIN[1])
    np.testing.assert_allclose(ps4.ridge_weights(X, TRAIN[1], lam), [model.intercept_, *model.coef_])
    theirs = mean_squared_error(TRAIN[1], model.predict(X[:, 1:]))
    assert ps4.ridge_error(X, TRAIN[1], lam) == pytest.approx(theirs)


def test_cross_validation_agrees_with_scikit_learn():
    class Adapter(BaseEstimator):
        def fit(self, x, y):
            self.model_ = stand_ins.PolynomialModel(3).train(x, y)
            return self

        def score(self, x, y):
            return self.model_.test(x, y)

    splitter = KFold(4, shuffle=True, random_state=0)
    folds = [inside for _, inside in splitter.split(NEW[0])]
    ps4.make_folds([fold.tolist() for fold in folds], 50, 4)
    np.testing.assert_allclose(
        ps4.cross_validate(3, *NEW, folds), cross_val_score(Adapter(), *NEW, cv=splitter)
    )


def test_low_degrees_underfit_and_degree_nine_overfits():
    fits = [ps4.train(*TRAIN, degree) for degree in range(10)]
    training, test = errors(fits)
    assert (np.diff(training) < 0).all()
    assert training[:3].min() > 10 * NOISE_VARIANCE
    assert training[9] < 1e-12
    np.testing.assert_allclose(test[3:6], NOISE_VARIANCE, rtol=0.2)
    assert 10_000 * test[3:6].max() < test[9] < 1e3
    assert min(fits[9].max(), -fits[9].min()) > 1e5


def test_more_data_brings_both_errors_near_the_noise_variance():
    large = np.hstack([TRAIN, ps4.make_data(1, 100)])
    w = ps4.train(*large, 9)
    np.testing.assert_allclose([error(w, large), error(w, TEST)], NOISE_VARIANCE, rtol=0.3)


def test_ridge_is_best_at_a_middling_penalty():
    fits = [ps4.ridge_weights(X, TRAIN[1], 10.0**-power) for power in range(11)]
    training, test = errors(fits)
    assert test.argmin() == 5
    assert test[5] == pytest.approx(error(ps4.train(*TRAIN, 3), TEST), rel=0.3)
    assert min(test[0], test[10], training[0]) > 10 * test[5] > 10 * training[10]
    assert np.abs(fits[:6]).max() < 50 < np.abs(fits[10]).max() < 500


def test_lasso_sets_many_weights_to_zero_and_ridge_none():
    assert (Lasso(1e-3, max_iter=100_000).fit(X[:, 1:], TRAIN[1]).coef_ == 0).sum() >= 5
    assert ps4.ridge_weights(X, TRAIN[1], 1e-3).all()


def test_validation_chooses_degree_five_and_flatters_it():
    train, validation, test = ps4.split(*NEW, np.array([20, 15, 15]))
    fits = [ps4.train(*train, degree) for degree in range(10)]
    assert np.argmin([error(w, validation) for w in fits]) == 5
    assert round(error(fits[5], test), 3) == 0.018
    assert round(error(fits[5], validation), 4) == 0.0085
    assert round(error(fits[5], test) / error(fits[5], validation)) == 2


def fold_errors(folds):
    pool = NEW[:, :35]
    return np.array(
        [[error(ps4.train(*np.delete(pool, fold, 1), d), pool[:, fold]) for fold in folds] for d in range(10)]
    )


def test_two_consecutive_folds_favour_degree_nine_but_the_largest_inputs_drive_its_mean():
    table = fold_errors(np.arange(35).reshape(5, 7))
    assert (table.argmin(axis=0) == 9).sum() == 2
    worst = table[9].argmax()
    assert round(table[9, worst]) == 2
    rest = np.delete(NEW[:, :35], 7 * worst + np.arange(7), 1)
    beyond = NEW[:, :35][:, NEW[0, :35] > rest[0].max()]
    assert error(ps4.train(*rest, 9), beyond) * beyond.shape[1] / 7 > 0.9 * table[9].sum()


def test_the_ten_training_inputs_print_differently():
    assert len(set(TRAIN[0].round(3))) == 10


@pytest.mark.parametrize("folds", [np.arange(35).reshape(5, 7), np.arange(35).reshape(7, 5).T])
def test_folds_disagree_but_all_reject_low_degrees(folds):
    table = fold_errors(folds)
    assert len(set(table.argmin(axis=0))) > 1
    assert (table[:3] > 3 * table[3]).all()
    assert np.ptp(table[3:7].mean(axis=1)) < np.ptp(table[3:7], axis=1).mean()


def test_descent_is_best_at_a_hundred_thousand_epochs_and_never_as_bad_as_the_exact_fit():
    _, test = errors([descent.fast_forward(*TRAIN, 9, 10**power, 0.1) for power in range(1, 11)])
    assert test.argmin() == 4
    assert 5 * test[4] < test[-1] < 1 < 100 < error(ps4.train(*TRAIN, 9), TEST)


def test_the_table_of_weights_leaves_missing_powers_blank(capsys):
    overfitting.print_weights({"flat": [1], "line": [2, -3000]})
    header, first, second = capsys.readouterr().out.splitlines()
    assert (first.split(), second.split()) == (["w0", "1.00", "2.00"], ["w1", "-3,000.00"])
    assert len(header) == len(first) == len(second)
