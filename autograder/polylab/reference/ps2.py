"""Problem set 2: online learning. `train`, `evaluate` and the plot are checked on the model a sin x."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from polylab.check import require
from polylab.drawing import Drawing
from polylab.judge import Criterion, expected, verdict
from polylab.reference import fitting
from polylab.regression import online, stand_ins
from polylab.regression.online import Setting
from polylab.regression.plot_checks import require_bare_markers

Array = np.ndarray

TARGET_MSE = 3

_CLIMBS = "The update climbs the loss instead of descending it: check its sign."
_DOUBLED = "The step is twice too large: the half in the loss cancels the 2."
_NO_RATE = "The step is not scaled by the learning rate."


@expected(
    mistakes={
        "The prediction leaves out the bias attribute, which is the intercept.": lambda weight, bias, x: (
            weight * x
        ),
        "The slope and the intercept have swapped roles.": lambda weight, bias, x: bias * x + weight,
        "The intercept is multiplied by the slope too.": lambda weight, bias, x: weight * (x + bias),
    }
)
def linear_forward(weight: float, bias: float, x: Array) -> Array:
    return weight * x + bias


@expected(
    mistakes={
        _DOUBLED: lambda w, b, lr, x, r: (w - 2 * lr * r * x, b - 2 * lr * r),
        _CLIMBS: lambda w, b, lr, x, r: (w + lr * r * x, b + lr * r),
        _NO_RATE: lambda w, b, lr, x, r: (w - r * x, b - r),
        "The intercept self.bias never moves.": lambda w, b, lr, x, r: (w - lr * r * x, b),
        "The slope's step ignores the input x.": lambda w, b, lr, x, r: (w - lr * r, b - lr * r),
        "The intercept's step should not depend on x.": lambda w, b, lr, x, r: (
            w - lr * r * x,
            b - lr * r * x,
        ),
    }
)
def linear_update(weight: float, bias: float, lr: float, x: float, residual: float) -> tuple[float, float]:
    return weight - lr * residual * x, bias - lr * residual


@expected(
    mistakes={
        "The sign is reversed: differentiate with respect to the prediction.": lambda y_hat, y: np.subtract(
            y, y_hat
        ),
        "This is twice too large: the loss is half the squared error.": lambda y_hat, y: (
            2 * np.subtract(y_hat, y)
        ),
        "This is the loss itself, not its derivative.": lambda y_hat, y: np.subtract(y_hat, y) ** 2 / 2,
        "The sign is lost, and with it the direction of the step.": lambda y_hat, y: abs(
            np.subtract(y_hat, y)
        ),
    }
)
def backward(y_hat: Array, y: Array) -> Array:
    return np.subtract(y_hat, y)


def _training(residual: Callable[[Any, Any], Any]) -> Criterion:
    """For the model a sin x, whose `backward` is `residual`."""

    def learn(a: float, lr: float, x: Array, y: Array, epochs: int, *, slope: Any = residual) -> float:
        for _, (feature, target) in product(range(epochs), zip(np.sin(x), y, strict=True)):
            a -= lr * slope(a * feature, target) * feature
        return a

    def learn_from_stale_predictions(a: float, lr: float, x: Array, y: Array, epochs: int) -> float:
        for _ in range(epochs):
            a -= lr * np.sin(x) @ residual(a * np.sin(x), y)
        return a

    mistakes: dict[str, Callable[..., float]] = {
        "Training stops after one pass through the data, whatever `epochs` is.": (
            lambda a, lr, x, y, epochs: learn(a, lr, x, y, 1)
        ),
        "Training runs for one epoch too few.": lambda a, lr, x, y, n: learn(a, lr, x, y, n - 1),
        "Training runs for one epoch too many.": lambda a, lr, x, y, n: learn(a, lr, x, y, n + 1),
        "Each epoch learns from its last point only: is the update inside the inner loop?": (
            lambda a, lr, x, y, epochs: learn(a, lr, x[-1:], y[-1:], epochs)
        ),
        "The loops are the wrong way round: an epoch visits every point once.": (
            lambda a, lr, x, y, epochs: learn(a, lr, x.repeat(epochs), y.repeat(epochs), 1)
        ),
        "The points are sorted by x. Visit them in the order given.": (
            lambda a, lr, x, y, epochs: learn(a, lr, np.sort(x), y[np.argsort(x, kind="stable")], epochs)
        ),
        "The predictions are stale: predict each point after learning from the one before.": (
            learn_from_stale_predictions
        ),
        "The arguments of `backward` are swapped, which gives a residual the wrong sign.": (
            partial(learn, slope=lambda y_hat, y: residual(y, y_hat))
        ),
        "The residual is worked out on the spot. Get it from `self.backward`.": partial(
            learn, slope=np.subtract
        ),
    }
    return expected(mistakes=mistakes)(learn)


train = _training(np.subtract)
train_on_other_loss = _training(stand_ins.other_backward)


def _wave_error(a: float, x: Array, y: Array) -> float:
    return fitting.mse(y, a * np.sin(x))


evaluate = expected(
    mistakes={
        "This is the sum of the squared errors, not their mean.": (
            lambda a, x, y: len(x) * _wave_error(a, x, y)
        ),
        "This is half the MSE: the half belongs to the training loss only.": (
            lambda a, x, y: _wave_error(a, x, y) / 2
        ),
        "This is the root of the MSE.": lambda a, x, y: _wave_error(a, x, y) ** 0.5,
        "The divisor should be the number of points.": (
            lambda a, x, y: _wave_error(a, x, y) * len(x) / (len(x) - 1)
        ),
        "This is the mean absolute error: square the residuals.": lambda a, x, y: np.abs(
            a * np.sin(x) - y
        ).mean(),
        "Every prediction is compared with every target: mixing shapes (n,) and (n, 1) does this.": (
            lambda a, x, y: _wave_error(a, x[:, None], y)
        ),
    }
)(_wave_error)


@verdict
def plot_fit(drawn: dict[str, Any], a: float, x: Array, y: Array) -> None:
    online.require_fit_plot(Drawing(drawn), lambda x: a * np.sin(x), x, y, _wave_error(a, x, y))


@verdict
def fit_over_points(drawn: dict[str, Any], a: float, x: Array, y: Array) -> None:
    require_bare_markers(Drawing(drawn), x, y)
    plot_fit(drawn, a, x, y)


def _powers(degree: int, x: Array) -> Array:
    return fitting.features(np.atleast_1d(x), degree).reshape(*np.shape(x), degree + 1)


features = expected(
    mistakes={
        "The highest power is missing: degree d has d + 1 features.": lambda degree, x: _powers(
            degree - 1, x
        ),
        "The constant feature, which carries the intercept, is missing.": lambda degree, x: _powers(
            degree, x
        )[..., 1:],
        "The powers should run from the lowest to the highest.": lambda degree, x: _powers(degree, x)[
            ..., ::-1
        ],
        "A single number should give a vector, not a matrix of one row.": (
            lambda degree, x: _powers(degree, np.atleast_1d(x))
        ),
    }
)(_powers)

_OWN_POWERS = "The method builds the powers of x itself. Call `self.features`, which a subclass may change."


def _cosines(w: Array, x: Any) -> Array:
    """The features that the checks put in the place of the powers."""
    return np.cos(np.multiply.outer(x, np.arange(len(w))))


@expected(
    mistakes={
        _OWN_POWERS: lambda w, x: _powers(len(w) - 1, x) @ w,
        "The products of weights and features are not added up.": lambda w, x: _cosines(w, x) * w,
        "The predictions for all inputs are added into one number.": lambda w, x: np.sum(_cosines(w, x) @ w),
    }
)
def polynomial_forward(w: Array, x: Array) -> Array:
    return _cosines(w, x) @ w


@expected(
    mistakes={
        _OWN_POWERS: lambda w, lr, x, r: w - lr * r * _powers(len(w) - 1, np.array(x)),
        _CLIMBS: lambda w, lr, x, r: w + lr * r * _cosines(w, x),
        _DOUBLED: lambda w, lr, x, r: w - 2 * lr * r * _cosines(w, x),
        _NO_RATE: lambda w, lr, x, r: w - r * _cosines(w, x),
        "Every weight takes the same step: each should follow its own feature.": (
            lambda w, lr, x, r: w - lr * r * x
        ),
    }
)
def polynomial_update(w: Array, lr: float, x: float, residual: float) -> Array:
    return w - lr * residual * _cosines(w, x)


@expected(ignore_case=True)
def overshoot() -> str:
    factor = 1 - 1e-7 * np.sum(_powers(3, np.array(-20)) ** 2)
    return ("flips and " if factor < 0 else "") + ("grows" if abs(factor) > 1 else "shrinks")


def _scaling(X: Array, spread: Callable[[Array], Array]) -> tuple[Array, Array]:
    return np.r_[0, X[:, 1:].mean(axis=0)], np.r_[1, spread(X[:, 1:])]


@expected(
    mistakes={
        "The constant column is standardised too, which would divide by zero.": (
            lambda X: (X.mean(axis=0), X.std(axis=0))
        ),
        "The constant column is shifted to zero, which removes the bias term: no intercept is left.": (
            lambda X: (X.mean(axis=0), np.r_[1, X[:, 1:].std(axis=0)])
        ),
        "The scale is the variance, not the standard deviation.": lambda X: _scaling(X, lambda C: C.var(0)),
        "The standard deviation should divide by N, not N - 1.": (
            lambda X: _scaling(X, lambda C: C.std(axis=0, ddof=1))
        ),
    }
)
def column_scaling(X: Array) -> tuple[Array, Array]:
    return _scaling(X, lambda columns: columns.std(axis=0))


def _scored(degrees: Any, rates: Any, epoch_counts: Any, table: list[float]) -> list[tuple[float, Setting]]:
    """The checks' table holds an error per setting, with -1 for NaN and -2 for infinity."""
    errors = [{-1.0: np.nan, -2.0: np.inf}.get(error, error) for error in table]
    return list(zip(errors, product(degrees, rates, epoch_counts), strict=True))


def _pick(scored: Iterable[tuple[float, Setting]], best: Callable[..., Any] = min) -> Setting | None:
    finite = [pair for pair in scored if np.isfinite(pair[0])]
    return best(finite)[1] if finite else None


@expected(
    mistakes={
        "A setting that diverged is chosen. Every comparison with NaN is false, so set such errors aside.": (
            lambda *grid: min(_scored(*grid), key=lambda pair: pair[0])[1]
        ),
        "A setting that diverged is chosen. `np.argmin` takes NaN for the lowest, so set such errors aside.": (
            lambda *grid: _scored(*grid)[np.argmin([error for error, _ in _scored(*grid)])][1]
        ),
        "This is the setting with the highest error.": lambda *grid: _pick(_scored(*grid), max),
        "This is the last setting that worked: is the lowest error so far kept up to date?": (
            lambda *grid: _pick(_scored(*grid), lambda finite: finite[-1])
        ),
    }
)
def best_setting(degrees: Array, rates: Array, epoch_counts: Array, table: list[float]) -> Setting | None:
    return _pick(_scored(degrees, rates, epoch_counts, table))


@verdict
def sweep(best: Any, degrees: Any, rates: Any, epoch_counts: Any, errors: list[float]) -> None:
    by_setting = dict(zip(product(degrees, rates, epoch_counts), errors, strict=True))
    for condition, hint in online.sweep_rules(by_setting):
        require(condition(best), hint)


@verdict
def challenge(grid: Any) -> None:
    require(online.is_allowed_grid(grid), online.GRID_RULES)
    problem = online.make_problem()
    settings = product(grid["degrees"], grid["rates"], grid["epoch_counts"])
    errors = {setting: online.challenge_errors(problem, *setting) for setting in settings}
    winner = _pick((validation, setting) for setting, (validation, _) in errors.items())
    require(
        winner is not None and errors[winner][1] < TARGET_MSE,
        "The grid's best setting misses the target. Aim for a validation error below 2.2.",
    )
