"""Right answers and known mistakes for ps4-overfitting."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from polylab.judge import Criterion, expected, verdict
from polylab.reference import fitting
from polylab.reference.slips import WEIGHT_SLIPS, Mistakes, Score, wrong_scores
from polylab.regression import rules, stand_ins
from polylab.regression.overfitting import wave
from polylab.regression.sampling import Curve, sample_curve

Array = np.ndarray
Error = Callable[[int, Any, Any], float]  # of a degree, fitted to one set and measured on another


def _sample(seed: int, n: int, *, curve: Curve = wave, noise_sd: float = 0.1) -> tuple[Array, Array]:
    return sample_curve(np.random.default_rng(seed), curve, n, noise_sd)


def _sorted_sample(seed: int, n: int) -> tuple[Array, Array]:
    x, y = _sample(seed, n)
    return np.sort(x), wave(np.sort(x)) + y - wave(x)


def _shared_noise(seed: int, n: int) -> tuple[Array, Array]:
    x, y = _sample(seed, n)
    return x, wave(x) + (y - wave(x))[0]


make_data = expected(
    mistakes={
        "The noise is too small: its standard deviation is 0.1, and `rng.normal` takes that, not the variance.": (
            partial(_sample, noise_sd=0.01)
        ),
        "The noise is too large: 0.1 is its standard deviation already.": partial(_sample, noise_sd=0.1**0.5),
        "The noise is not scaled to its standard deviation.": partial(_sample, noise_sd=1),
        "The noise is missing.": partial(_sample, noise_sd=0),
        "The factor 2π is missing from the sine.": partial(_sample, curve=np.sin),
        "The inputs are sorted. Leave them in the order in which they were drawn.": _sorted_sample,
        "One noise value is added to every point. Each point needs its own.": _shared_noise,
    }
)(_sample)


def _parts(x: Array, y: Array, sizes: Array) -> list[tuple[Array, Array]]:
    return [
        (x[end - size : end], y[end - size : end]) for size, end in zip(sizes, np.cumsum(sizes), strict=True)
    ]


split = expected(
    mistakes={
        "Every part starts at the first point, so the parts overlap.": (
            lambda x, y, sizes: [(x[:size], y[:size]) for size in sizes]
        ),
        "x is sorted without y, which breaks up the points.": lambda x, y, sizes: _parts(
            np.sort(x), y, sizes
        ),
        "The points are sorted by x. Leave them in the order given.": (
            lambda x, y, sizes: _parts(np.sort(x), y[np.argsort(x, kind="stable")], sizes)
        ),
        "Return one (x, y) pair for each part, not all the x parts and then all the y parts.": (
            lambda x, y, sizes: list(zip(*_parts(x, y, sizes), strict=True))
        ),
    }
)(_parts)

forward = expected(
    rtol=1e-9,
    of_largest=True,
    mistakes={
        "The weights are used in reverse: ours come lowest power first.": np.polyval,
        "The products of weights and features are not added up.": (
            lambda w, x: fitting.features(x, len(w) - 1) * w
        ),
    },
)(fitting.predict)


def _loss(y_pred: Array, y: Array, *, score: Score = fitting.mse) -> float:
    return score(y, y_pred)


loss = expected(mistakes=wrong_scores(_loss))(_loss)

train = expected(
    of_largest=True,
    mistakes=WEIGHT_SLIPS
    | {"The weights are still zero: store them in `self.w`.": lambda x, y, d: np.zeros(d + 1)},
)(fitting.fit)


def _tested(w: Array, x: Array, y: Array, *, score: Score = fitting.mse) -> tuple[float, Array]:
    return score(y, fitting.predict(w, x)), w


test = expected(
    mistakes=wrong_scores(_tested)
    | {
        "`test` trains the model on the points that it should only measure.": (
            lambda w, x, y: _tested(fitting.fit(x, y, len(w) - 1), x, y)
        )
    }
)(_tested)


def _error(degree: int, fitted_to: Any, tested_on: Any) -> float:
    """With None for `fitted_to`, the model stays untrained."""
    w = np.zeros(1) if fitted_to is None else fitting.fit(fitted_to[0], fitted_to[1], degree)
    return _tested(w, *tested_on)[0]


def _first_edition_error(degree: int, fitted_to: Any, tested_on: Any) -> float:
    """The same for the first edition's stand-in, which is no polynomial."""
    model = stand_ins.PolynomialModel(degree)
    if fitted_to is not None:
        model.train(*fitted_to)
    return model.test(*tested_on)


def _by_degree(error: Error) -> Criterion:
    def table(degrees: Any, train: Array, test: Array) -> Array:
        return np.array([[error(degree, train, train), error(degree, train, test)] for degree in degrees])

    return expected(
        mistakes={
            "The table is transposed: each degree should have a row.": lambda d, a, b: table(d, a, b).T,
            "The columns are swapped: the training error comes first.": lambda d, a, b: table(d, a, b)[
                :, ::-1
            ],
            "The model is trained again on the second set. Train it on the training set alone.": (
                lambda degrees, a, b: [[error(d, a, a), error(d, b, b)] for d in degrees]
            ),
            "The model is trained on both sets. Train it on the training set alone.": lambda degrees, a, b: [
                [error(d, np.hstack([a, b]), part) for part in (a, b)] for d in degrees
            ],
            "The models are never trained.": lambda degrees, a, b: [
                [error(d, None, a), error(d, None, b)] for d in degrees
            ],
            "A position in the list is used as the degree.": lambda d, a, b: table(range(len(d)), a, b),
            "The rows are sorted by degree. Keep the order given.": lambda d, a, b: table(sorted(d), a, b),
        }
    )(table)


@expected(ignore_case=True)
def labels() -> list[str]:
    return ["under", "under", "well", "over"]


def _ridge(X: Array, y: Array, lam: float) -> Array:
    return fitting.ridge(X, y, len(y) * lam, penalise_bias=False)


def _negative_ridge(X: Array, y: Array, lam: float) -> Array:
    penalties = np.r_[0, np.full(X.shape[1] - 1, len(y) * lam)]
    return np.linalg.solve(X.T @ X - np.diag(penalties), y @ X)


_RIDGE_SLIPS: Mistakes = {
    "The penalty is ignored.": lambda X, y, lam: _ridge(X, y, 0),
    "The factor N is missing: our error is a mean, so the system has N λ.": (
        lambda X, y, lam: _ridge(X, y, lam / len(y))
    ),
    "N is the number of points, not the number of weights.": (
        lambda X, y, lam: _ridge(X, y, lam * X.shape[1] / len(y))
    ),
    "The bias is penalised too. Leave the first weight out of the penalty.": (
        lambda X, y, lam: fitting.ridge(X, y, len(y) * lam)
    ),
    "The factor N is missing, and the bias is penalised too.": fitting.ridge,
    "The penalty has the wrong sign, so it rewards large weights.": _negative_ridge,
    "`lam` is λ itself, not its logarithm.": lambda X, y, lam: _ridge(X, y, np.exp(lam)),
    "`lam` is λ itself, not its logarithm to base ten.": lambda X, y, lam: _ridge(X, y, 10.0**lam),
}

ridge = expected(
    of_largest=True, mistakes={hint.replace("bias", "intercept"): slip for hint, slip in _RIDGE_SLIPS.items()}
)(_ridge)
reported_error = verdict(rules.reported_error)


def _ridge_error(
    X: Array, y: Array, lam: float, *, score: Score = fitting.mse, solve: Callable[..., Array] = _ridge
) -> float:
    return score(y, X @ solve(X, y, lam))


def _with_penalty(X: Array, y: Array, lam: float, *, first: int = 1) -> float:
    return _ridge_error(X, y, lam) + lam * np.sum(_ridge(X, y, lam)[first:] ** 2)


ridge_error = expected(
    mistakes={
        "The penalty is counted in the reported error. Report the plain MSE.": _with_penalty,
        "The penalty is counted in the reported error, with the bias in it. Report the plain MSE.": (
            partial(_with_penalty, first=0)
        ),
        **wrong_scores(_ridge_error),
        **{hint: partial(_ridge_error, solve=solve) for hint, solve in _RIDGE_SLIPS.items()},
    }
)(_ridge_error)


def _selecting(error: Error) -> Criterion:
    def choice(degrees: Any, train: Array, judge: Array, report: Array) -> tuple[int, float]:
        best = min(degrees, key=lambda degree: error(degree, train, judge))
        return best, error(best, train, report)

    def first_rise(degrees: Any, train: Array, validation: Array, test: Array) -> tuple[int, float]:
        rises = np.diff([*(error(degree, train, validation) for degree in degrees), np.inf]) > 0
        return choice([degrees[rises.argmax()]], train, validation, test)

    return expected(
        mistakes={
            "The degree is chosen on the test set. Choose on the validation set.": (
                lambda d, train, _, test: choice(d, train, test, test)
            ),
            "The degree is chosen on the training set. Choose on the validation set.": (
                lambda d, train, _, test: choice(d, train, train, test)
            ),
            "The search stops when the validation error first rises, but it may fall again.": first_rise,
            "Going up by degree, the search stops when the validation error first rises, but it may fall again.": (
                lambda d, a, b, c: first_rise(sorted(d), a, b, c)
            ),
            "The error returned is the validation error. Report the test error.": (
                lambda d, train, validation, _: choice(d, train, validation, validation)
            ),
            "This is the best degree's position in the list, not the degree.": (
                lambda d, a, b, c: (list(d).index(choice(d, a, b, c)[0]), choice(d, a, b, c)[1])
            ),
            "The model that is tested is the last one trained, not the chosen one.": (
                lambda d, a, b, c: (choice(d, a, b, c)[0], error(d[-1], a, c))
            ),
            "The chosen model is trained again with the validation set. Train it on `train` alone.": (
                lambda d, a, b, c: choice(choice(d, a, b, c)[:1], np.hstack([a, b]), b, c)
            ),
        }
    )(choice)


def _best(fits: dict[float, Array], validation: Array, *, score: Score = fitting.mse) -> float:
    return min(fits, key=lambda setting: _tested(fits[setting], *validation, score=score)[0])


# A choice among a few settings is too little to tell one mistake from another.
best_setting = expected()(_best)
one_look = verdict(rules.one_look)
make_folds = verdict(rules.folds)


@expected(
    mistakes={
        "Every candidate is tested on the test set. Only the chosen one should be.": (
            lambda degrees, *_: len(degrees)
        ),
        "The test error should come from the model's `test` method.": lambda *_: 0,
    }
)
def test_set_uses(*_inputs: Any) -> int:
    return 1


def _cross_validating(error: Error) -> Criterion:
    def errors(
        degree: int, x: Array, y: Array, folds: Any, *, fit: str = "outside", on: str = "inside"
    ) -> Array:
        points = np.array([x, y])
        parts = [
            {
                "inside": points[:, fold],
                "outside": np.delete(points, fold, 1),
                "all": points,
                "other inputs": points[:, ~np.isin(x, x[fold])],
            }
            for fold in folds
        ]
        return np.array([error(degree, part[fit], part[on]) for part in parts])

    return expected(
        mistakes={
            "The model is trained on all the points, the fold included.": partial(errors, fit="all"),
            "The roles are swapped: train outside the fold, and test inside it.": (
                partial(errors, fit="inside", on="outside")
            ),
            "The model is trained on the fold that it is tested on.": partial(errors, fit="inside"),
            "These are training errors. Test on the fold that was left out.": partial(errors, on="outside"),
            "Points are left out by their x value. Leave them out by index, since an x may recur.": (
                partial(errors, fit="other inputs")
            ),
            "This is the mean of the errors. Return one error for each fold.": (
                lambda *inputs: errors(*inputs).mean()
            ),
        }
    )(errors)


degree_errors = _by_degree(_error)
chosen_degree = _selecting(_error)
fold_errors = _cross_validating(_error)

# The first edition's masters name these, as well as `ridge_error` and `test_set_uses`.
errors_by_degree = _by_degree(_first_edition_error)
selection = _selecting(_first_edition_error)
cross_validate = _cross_validating(_first_edition_error)
ridge_weights = expected(of_largest=True, mistakes=_RIDGE_SLIPS)(_ridge)
