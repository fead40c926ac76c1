"""ps4's references against scikit-learn, and what its prose says of the data."""

from collections import Counter

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import KFold, cross_val_score

from polylab.reference import fitting, ps4
from polylab.regression import descent, models, overfitting

SEED = 97  # the notebook's
TRAIN, _ = ps4.split(*ps4.make_data(SEED, 210), [10, 200])
NEW = np.array(ps4.make_data(0, 50))
X = fitting.features(TRAIN[0], 9)
NOISE_VARIANCE = 0.01


def error(w, points):
    return ps4.test(w, *points)[0]


@pytest.mark.parametrize("degree", range(5))
def test_training_agrees_with_scikit_learn(degree):
    features = np.vander(TRAIN[0], degree + 1, increasing=True)
    model = LinearRegression(fit_intercept=False).fit(features, TRAIN[1])
    np.testing.assert_allclose(ps4.train(*TRAIN, degree), model.coef_)


@pytest.mark.parametrize("lam", [1, 1e-2, 1e-5])
def test_ridge_agrees_with_scikit_learn(lam):
    model = Ridge(alpha=10 * lam).fit(X[:, 1:], TRAIN[1])
    np.testing.assert_allclose(ps4.ridge(X, TRAIN[1], lam), [model.intercept_, *model.coef_])
    theirs = mean_squared_error(TRAIN[1], model.predict(X[:, 1:]))
    assert ps4.ridge_error(X, TRAIN[1], lam) == pytest.approx(theirs)


def test_cross_validation_agrees_with_scikit_learn():
    class Adapter(BaseEstimator):
        def fit(self, x, y):
            self.model_ = models.PolynomialModel.within(None)(3).train(x, y)
            return self

        def score(self, x, y):
            return self.model_.test(x, y)

    splitter = KFold(4, shuffle=True, random_state=0)
    folds = [inside for _, inside in splitter.split(NEW[0])]
    ps4.make_folds([fold.tolist() for fold in folds], 50, 4)
    np.testing.assert_allclose(ps4.fold_errors(3, *NEW, folds), cross_val_score(Adapter(), *NEW, cv=splitter))


def claims(seed, more_seed):
    train, *held_out = ps4.split(*ps4.make_data(seed, 210), [10, 100, 100])
    validation, test = (overfitting.within_range(points, train) for points in held_out)
    features, more = fitting.features(train[0], 9), np.array(ps4.make_data(more_seed, 100))
    by_degree = [ps4.train(*train, degree) for degree in range(10)]
    ridge = [ps4.ridge(features, train[1], 10.0**-power) for power in range(13)]
    descended = [descent.fast_forward(*train, 9, 10**power, 0.1) for power in range(1, 13)]
    paths = by_degree, ridge, descended
    training, scores = (
        [np.array([error(w, one) for w in path]) for path in paths] for one in (train, validation)
    )
    degrees, penalties, epochs = scores
    large = np.hstack([train, more])
    steady = ps4.train(*large, 9)
    misses = (fitting.predict(by_degree[9], validation[0]) - validation[1]) ** 2
    found = {
        "training error falls along each path": all((np.diff(one) < 1e-9).all() for one in training),
        "degrees 0 and 1 underfit": degrees[:2].min() > 2 * degrees[3],
        "the cubic fits well": degrees[3] < min(5 * NOISE_VARIANCE, degrees[2] / 2),
        "degree 9 overfits": degrees[9] > 2 * degrees[3] and training[0][9] < 1e-4,
        "no one point decides that": misses.max() < misses.sum() / 2,
        "its weights are enormous": min(by_degree[9].max(), -by_degree[9].min()) > 1000,
        "more data cures it": np.allclose(
            [error(steady, large), error(steady, validation)], 0.012, atol=0.007
        ),
        "the best penalty is at neither end": 0 < penalties.argmin() < 12,
        "it rivals the cubic": penalties.min() < 1.5 * degrees[3],
        "weights grow as the penalty shrinks": (np.diff(np.abs(ridge[::6]).max(axis=1)) > 0).all(),
        "10,000 epochs leave small weights": np.abs(descended[3]).max() < 10,
        "the best stop is at neither end": 0 < epochs.argmin() < 11,
        "each choice tests well": all(
            error(path[one.argmin()], test) < 4 * NOISE_VARIANCE
            for path, one in zip(paths, scores, strict=True)
        ),
    }
    for name, folds in ("consecutive", np.arange(40).reshape(5, 8)), ("dealt", np.arange(40).reshape(8, 5).T):
        table = np.array([ps4.fold_errors(degree, *more[:, :40], folds) for degree in range(10)])
        found[f"{name} folds disagree"] = len(set(table.argmin(axis=0))) > 1
        found[f"{name} folds reject low degrees"] = table.argmin(axis=0).min() >= 3
        found[f"{name} folds nearly tie"] = (
            np.ptp(table[3:6].mean(axis=1)) < np.ptp(table[3:6], axis=1).mean()
        )
    return found


def test_each_claim_holds_in_the_notebook():
    assert not [name for name, holds in claims(SEED, 4).items() if not holds]


def test_each_claim_holds_on_ninety_of_a_hundred_other_seeds():
    failures = Counter(
        name for seed in range(100, 200) for name, holds in claims(seed, seed + 100).items() if not holds
    )
    assert max(failures.values(), default=0) <= 10, failures


def test_the_working_model_mends_a_wrong_class_and_keeps_what_a_student_added():
    class Own:
        def loss(self, y_pred, y):
            return 0

        def train(self, x, y):
            self.w[:] = 1
            self.points = len(x)
            return self.points

    measured = []
    names = models.PolynomialModel.names({"PolynomialModel": Own}, measured)
    model = names["PolynomialModel"](3)
    assert model.train(*TRAIN) == model.points == 10
    right = ps4.degree_errors([3], TRAIN, NEW)
    assert [model.test(*TRAIN), model.loss(model.forward(NEW[0]), NEW[1])] == pytest.approx(right[0])
    assert names["errors_by_degree"]([3], TRAIN, NEW) == pytest.approx(right)
    assert [len(x) for x in measured] == [10, 50, 10, 50]


def test_lasso_sets_many_weights_to_zero_and_ridge_none():
    assert (Lasso(1e-3, max_iter=100_000).fit(X[:, 1:], TRAIN[1]).coef_ == 0).sum() >= 5
    assert ps4.ridge(X, TRAIN[1], 1e-3).all()


def test_the_ten_training_inputs_print_differently():
    assert len(set(TRAIN[0].round(2))) == 10


def test_the_table_of_weights_leaves_missing_powers_blank(capsys):
    overfitting.print_weights({"flat": [1], "line": [2, -3000]})
    header, first, second = capsys.readouterr().out.splitlines()
    assert (first.split(), second.split()) == (["w0", "1.00", "2.00"], ["w1", "-3,000.00"])
    assert len(header) == len(first) == len(second)
