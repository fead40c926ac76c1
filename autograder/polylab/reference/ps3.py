"""Problem set 3: gradient descent and weight decay."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from polylab.check import require
from polylab.judge import expected, verdict
from polylab.reference import fitting
from polylab.regression import rules

Array = np.ndarray
Fit = tuple[Array, float, float]


@expected(ignore_case=True)
def noise_effect() -> dict[str, str]:
    return {"e_in": "rises", "e_out": "rises", "gap": "rises"}


make_data = verdict(rules.noisy_cosine)
uses_generator = verdict(rules.seeded_samples)
choose_batch = verdict(rules.batches)
seeded_batches = verdict(rules.seeded_batches)
batch_requests = verdict(rules.batch_requests)


@expected(
    mistakes={
        "The highest power is missing: degree d has d + 1 columns.": lambda d, x: fitting.features(x, d - 1),
        "The column of ones is missing.": lambda d, x: fitting.features(x, d)[:, 1:],
        "The columns should run from the lowest power to the highest.": (
            lambda d, x: fitting.features(x, d)[:, ::-1]
        ),
        "Degree 0 should give the column of ones alone.": lambda d, x: fitting.features(x, max(d, 1)),
    }
)
def transform(degree: int, x: Array) -> Array:
    return fitting.features(x, degree)


@expected(
    mistakes={
        "The products of weights and features are not added up.": lambda w, X: X * w,
        "The weights are taken in reverse order.": lambda w, X: X @ w[::-1],
        "The intercept is added twice: the column of ones already carries it.": lambda w, X: X @ w + w[0],
    }
)
def forward(w: Array, X: Array) -> Array:
    return X @ w


def _error(w: Array, X: Array, y: Array) -> float:
    return fitting.mse(y, X @ w)


mse = expected(
    mistakes={
        "This is the sum of the squared errors, not their mean.": lambda w, X, y: len(y) * _error(w, X, y),
        "This is half the MSE: this problem set has no factor of one half.": lambda w, X, y: (
            _error(w, X, y) / 2
        ),
        "This is the root of the MSE.": lambda w, X, y: _error(w, X, y) ** 0.5,
        "This is the mean absolute error: square the misses.": lambda w, X, y: np.abs(X @ w - y).mean(),
        "The misses are averaged and then squared. Square them first.": lambda w, X, y: (
            np.mean(X @ w - y) ** 2
        ),
        "The divisor is the number of weights, not the number of points.": (
            lambda w, X, y: _error(w, X, y) * len(y) / len(w)
        ),
        "Every prediction is compared with every target: mixing shapes (n,) and (n, 1) does this.": (
            lambda w, X, y: _error(w, X, y[:, None])
        ),
    }
)(_error)


def _slope(w: Array, X: Array, y: Array) -> Array:
    return 2 * (X @ w - y) @ X / len(y)


gradient = expected(
    mistakes={
        "The factor 2, from differentiating the square, is missing.": lambda w, X, y: _slope(w, X, y) / 2,
        "The gradient is summed over the points, not averaged.": lambda w, X, y: len(y) * _slope(w, X, y),
        "The sign is reversed: the gradient points uphill.": lambda w, X, y: -_slope(w, X, y),
        "The divisor is the number of weights, not the number of points.": (
            lambda w, X, y: _slope(w, X, y) * len(y) / len(w)
        ),
    }
)(_slope)


def _step(w: Array, slope: Array, lr: float, lam: float = 0.0) -> Array:
    return w - lr * (slope + 2 * lam * np.r_[0, w[1:]])


update = expected(
    mistakes={
        "The update climbs the error instead of descending it: check its sign.": (
            lambda w, g, lr, lam=0: _step(w, -g, lr, lam)
        ),
        "The step is not scaled by the learning rate.": lambda w, g, lr, lam=0: _step(w, g, 1, lam),
        "The penalty is ignored.": lambda w, g, lr, lam=0: _step(w, g, lr),
        "The bias is penalised too.": lambda w, g, lr, lam=0: w - lr * (g + 2 * lam * w),
        "The penalty has the wrong sign: it makes the weights grow.": (
            lambda w, g, lr, lam=0: _step(w, g, lr, -lam)
        ),
        "The penalty's gradient lacks its factor 2.": lambda w, g, lr, lam=0: _step(w, g, lr, lam / 2),
        "The penalty's gradient is not scaled by the learning rate.": (
            lambda w, g, lr, lam=0: _step(w, g, lr, lam / lr)
        ),
        "The decay acts on the weights after the step. It should use the weights before it.": (
            lambda w, g, lr, lam=0: _step(w - lr * g, 0 * g, lr, lam)
        ),
    }
)(_step)


def _decay(w: Array, slope: Array, lr: float, lam: float, *, step: Callable[..., Array] = _step) -> Array:
    return step(w, slope, lr, lam) - step(w, slope, lr, 0)


# What the penalty adds to a step, so that a slip in the plain step costs nothing here.
decay = expected(
    mistakes={
        hint.replace("bias", "intercept"): partial(_decay, step=step)
        for hint, step in update.mistakes.items()
        if "penal" in hint or "decay" in hint
    }
)(_decay)


def _descend(
    w: Array,
    train: Array,
    test: Array,
    method: str,
    batches: Array,
    lr: float,
    lam: float,
    *,
    step: Callable[[Array, Array, float, float], Array] = _step,
) -> Fit:
    """The checks fix the batches in advance, a row of indices per step."""
    X, y = fitting.features(train[0], len(w) - 1), train[1]
    for rows in batches:
        w = step(w, _slope(w, X[rows], y[rows]), lr, lam)
    return w, _error(w, X, y), fitting.mse(test[1], fitting.predict(w, test[0]))


def _dividing_by_all(w: Array, train: Array, test: Array, method: str, batches: Array, *rates: float) -> Fit:
    share = batches.shape[1] / len(train[0])
    return _descend(
        w, train, test, method, batches, *rates, step=lambda w, g, lr, lam: _step(w, share * g, lr, lam)
    )


def _fitted_to_test(w: Array, train: Array, test: Array, *rest: Any) -> Fit:
    w, e_out, e_in = _descend(w, test, train, *rest)
    return w, e_in, e_out


def _reporting(report: Callable[..., Any], *inputs: Any) -> Any:
    """The right descent, with its result reworded by `report(w, e_in, e_out, *the other inputs)`."""
    return report(*_descend(*inputs), *inputs[1:])


def _with_penalty(w: Array, e_in: float, e_out: float, *inputs: Any, both: bool) -> Fit:
    penalty = inputs[-1] * w[1:] @ w[1:]
    return w, e_in + penalty, e_out + both * penalty


def _on_last_batch(w: Array, _e_in: float, e_out: float, train: Array, *inputs: Any) -> Fit:
    x, y = np.array(train)[:, inputs[2][-1]]
    return w, fitting.mse(y, fitting.predict(w, x)), e_out


def _rebatched(change: Callable[[Array], Array]) -> Callable[..., Fit]:
    return lambda w, train, test, method, rows, lr, lam: _descend(
        w, train, test, method, change(rows), lr, lam
    )


fit = expected(
    mistakes={
        "One batch is drawn and then used for every step. Draw a new one each step.": (
            _rebatched(lambda batches: batches[[0] * len(batches)])
        ),
        "The descent takes one step too few.": _rebatched(lambda batches: batches[:-1]),
        "The weights are reset at every step, so only the last step counts.": (
            lambda w, *rest: _rebatched(lambda batches: batches[-1:])(0 * w, *rest)
        ),
        "The descent should start from the model's current weights.": lambda w, *rest: _descend(0 * w, *rest),
        "The batch's gradient is divided by N, not by the size of the batch.": _dividing_by_all,
        "The model is fitted to the test data.": _fitted_to_test,
        "`lam` does not reach the update.": partial(_descend, step=lambda w, g, lr, lam: _step(w, g, lr)),
        "The penalty is counted in the training error, which is the plain MSE.": (
            partial(_reporting, partial(_with_penalty, both=False))
        ),
        "The penalty is counted in the reported errors, which are plain MSEs.": (
            partial(_reporting, partial(_with_penalty, both=True))
        ),
        "The training error is measured on the last batch, not on the whole training set.": (
            partial(_reporting, _on_last_batch)
        ),
        "The training and test errors are swapped.": partial(
            _reporting, lambda w, e_in, e_out, *_: (w, e_out, e_in)
        ),
        "Every step uses all the points, not just the batch.": lambda w, train, test, method, rows, *rates: (
            _descend(w, train, test, method, np.tile(np.arange(len(train[0])), (len(rows), 1)), *rates)
        ),
        "`lr` and `lam` reach the update in the wrong order.": (
            partial(_descend, step=lambda w, g, lr, lam: _step(w, g, lam, lr))
        ),
        "`lr` does not reach the update.": partial(
            _descend, step=lambda w, g, lr, lam: _step(w, g, 0.1, lam)
        ),
    }
)(_descend)


@verdict
def batch_request(request: Any, n: int, method: str, batch_size: int) -> None:
    require(
        request == [n, method, True, batch_size],
        "`choose_batch` should be given the number of training points, `method`, `rng` and `batch_size`.",
    )


def _summary(weights: Array, e_in: Array, e_out: Array, x: Array, y: Array) -> tuple[float, float, float]:
    return np.mean(e_in), np.mean(e_out), fitting.mse(y, fitting.predict(weights.mean(axis=0), x))


experiment = expected(
    mistakes={
        "The third number averages the errors of the fits. It should be the error of their averaged weights.": (
            lambda W, e_in, e_out, x, y: (
                np.mean(e_in),
                np.mean(e_out),
                np.mean([fitting.mse(y, fitting.predict(w, x)) for w in W]),
            )
        ),
        "The third number uses the last trial's weights alone.": lambda W, *rest: _summary(W[-1:], *rest),
        "The weights are summed, not averaged.": lambda W, *rest: _summary(W * len(W), *rest),
        "One trial is run, and stands for all of them. Call `trial` m times.": (
            lambda W, e_in, e_out, x, y: _summary(W[:1], e_in[:1], e_out[:1], x, y)
        ),
        "The errors are summed over the trials, not averaged.": (
            lambda W, e_in, e_out, x, y: _summary(
                W, np.multiply(e_in, len(W)), np.multiply(e_out, len(W)), x, y
            )
        ),
        "The training and test errors are swapped.": lambda W, e_in, e_out, x, y: _summary(
            W, e_out, e_in, x, y
        ),
    }
)(_summary)


@verdict
def trial_calls(calls: int, m: int | None) -> None:
    require(calls == (m or 20), "`trial` should be called exactly m times, and m is 20 unless it is given.")


@verdict
def trains_in_place(weights: Any, *_inputs: Any) -> None:
    require(
        np.allclose(*weights), "The model that is passed in should end with the weights that are returned."
    )
