"""Right answers and known mistakes for ps5-bias-variance."""

from collections.abc import Callable
from typing import Any

import numpy as np

from polylab.compare import Mismatch, Tolerance, agrees
from polylab.drawing import Drawing
from polylab.judge import expected, verdict
from polylab.reference import fitting
from polylab.reference.slips import Score, one_lower, wrong_scores
from polylab.regression import stand_ins
from polylab.regression.plot_checks import require_error_lines

Errors = Callable[[int, np.ndarray, np.ndarray], Any]


def _errors(k: int, train: np.ndarray, test: np.ndarray, *, score: Score = fitting.mse) -> np.ndarray:
    return _errors_of(fitting.fit(train[:, 0], train[:, 1], k), train, test, score=score)


def _errors_of(w: np.ndarray, *sets: np.ndarray, score: Score = fitting.mse) -> np.ndarray:
    return np.array([score(rows[:, 1], fitting.predict(w, rows[:, 0])) for rows in sets])


def _wrong_degrees(function: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    """`function(degree, ...)` as it behaves when it fits another degree."""
    return {
        "The degree of the fit is one too high.": lambda d, *rest: function(d + 1, *rest),
        "The degree of the fit is one too low: degree d has d + 1 weights.": (
            lambda d, *rest: function(one_lower(d), *rest)
        ),
        "Degree 0 fits a line, which is one too high. It should fit a constant.": (
            lambda d, *rest: function(max(d, 1), *rest)
        ),
        "The fit is always a line, whatever degree is asked for.": lambda d, *rest: function(1, *rest),
        "The fit is always a parabola, whatever degree is asked for.": lambda d, *rest: function(2, *rest),
    }


_MSE_MISTAKES: dict[str, Errors] = {
    **wrong_scores(_errors),
    "The two errors are swapped: the training error comes first.": lambda *args: _errors(*args)[::-1],
    "Both errors are divided by the size of the training set. Each set has its own size.": (
        lambda k, train, test: _errors(k, train, test) * [1, len(test) / len(train)]
    ),
    "The test error comes from a second fit, to the test data. Fit once, to the training data.": (
        lambda k, train, test: [_errors(k, rows, rows)[0] for rows in (train, test)]
    ),
    "The polynomial is fitted to the test data, not to the training data.": (
        lambda k, train, test: _errors(k, test, train)[::-1]
    ),
    **_wrong_degrees(_errors),
    "The columns are swapped: x is column 0 and y is column 1.": (
        lambda k, train, test: _errors(k, train[:, ::-1], test[:, ::-1])
    ),
    "The weights are used in reverse: `np.polyfit` lists the highest power first.": (
        lambda k, train, test: _errors_of(fitting.fit(train[:, 0], train[:, 1], k)[::-1], train, test)
    ),
    "x is sorted without y, which breaks up the points. No sorting is needed.": (
        lambda k, *sets: _errors(k, *(np.column_stack([np.sort(rows[:, 0]), rows[:, 1]]) for rows in sets))
    ),
}


def _first(errors: Errors) -> Errors:
    return lambda *args: errors(*args)[0]


mse = expected(rtol=1e-5, mistakes=_MSE_MISTAKES)(_errors)
training_error = expected(mistakes={hint: _first(wrong) for hint, wrong in _MSE_MISTAKES.items()})(
    _first(_errors)
)


def _table(errors: Errors, orders: int, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    return np.array([errors(k, train, test) for k in range(orders)])


def _reported(count: int, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    return _table(stand_ins.mse, count, train, test)


error_table = expected(
    mistakes={
        "The errors are transposed: each degree should have a row.": lambda *args: _reported(*args).T,
        "The columns are swapped: the training error comes first.": lambda *args: _reported(*args)[:, ::-1],
        "The degrees should stop at n_degrees - 1.": lambda n, *sets: _reported(n + 1, *sets),
        "The degrees should start at 0.": lambda n, *sets: _reported(n, *sets)[1:],
        "The degrees should run from 0 to n_degrees - 1.": lambda n, *sets: _reported(n + 1, *sets)[1:],
        "The two sets are swapped in the call of `mse`.": lambda n, *sets: _reported(n, *sets[::-1]),
        "The errors should come from calling `mse`.": lambda *args: _table(_errors, *args),
    }
)(_reported)


@verdict
def returned_errors(plot: dict[str, Any], max_order: int, train: np.ndarray, test: np.ndarray) -> None:
    returned = Drawing(plot).returned
    if returned is None:
        raise Mismatch("The function should return the errors.", named=True)
    right = _table(stand_ins.mse, max_order, train, test)
    if agrees(returned, right.tolist(), Tolerance()):
        return
    mistakes = {
        "The errors are transposed: each order should have a row.": right.T,
        "The columns are swapped: the training error comes first.": right[:, ::-1],
        "The orders should stop at max_order - 1.": _table(stand_ins.mse, max_order + 1, train, test),
        "The orders should start at 0.": right[1:],
        "The errors should come from calling `mse`.": _table(_errors, max_order, train, test),
    }
    for hint, wrong in mistakes.items():
        if agrees(returned, wrong.tolist(), Tolerance()):
            raise Mismatch(hint, named=True)
    raise Mismatch("Row k of the result should be what `mse(k, train, test)` returns.")


def _errors_to_draw(drawing: Drawing, count: int, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Fitting afresh instead of calling `mse` loses the points for the returned errors, and not the lines' too."""
    errors = _table(_errors, count, train, test)
    is_drawn = any(agrees(line["y"], errors[:, 0].tolist(), Tolerance()) for line in drawing.series)
    return errors if is_drawn else _reported(count, train, test)


@verdict
def lines_by_degree(plot: dict[str, Any], n_degrees: int, train: np.ndarray, test: np.ndarray) -> None:
    drawing = Drawing(plot)
    require_error_lines(drawing, _errors_to_draw(drawing, n_degrees, train, test))


@verdict
def error_lines(plot: dict[str, Any], max_order: int, train: np.ndarray, test: np.ndarray) -> None:
    drawing = Drawing(plot)
    errors = _errors_to_draw(drawing, max_order, train, test)
    drawing.has_line("Training set error", color="black", x=range(max_order), y=errors[:, 0])
    drawing.has_line("Testing set error", color="red", x=range(max_order), y=errors[:, 1])


@verdict
def labels_without_legend(plot: dict[str, Any], *_inputs: Any) -> None:
    Drawing(plot).has_axis_labels().has_no_legend()


def _predictions(k: int, training_sets: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.array([fitting.predict(fitting.fit(rows[:, 0], rows[:, 1], k), x) for rows in training_sets])


predict_all = expected(
    of_largest=True,
    mistakes={
        "The predictions are transposed: each training set should have a row.": (
            lambda *args: _predictions(*args).T
        ),
        "Every row comes from the first training set.": (
            lambda k, sets, x: _predictions(k, sets[[0] * len(sets)], x)
        ),
        "The sets are pooled into one fit. Each set needs a fit of its own.": (
            lambda k, sets, x: _predictions(k, np.array([np.vstack(sets)] * len(sets)), x)
        ),
        "Each fit is evaluated at its own training inputs, not at `x`.": (
            lambda k, sets, x: [_predictions(k, rows[None], rows[:, 0])[0] for rows in sets]
        ),
        "The predictions are sorted by x. Keep the order of the inputs.": (
            lambda k, sets, x: _predictions(k, sets, np.sort(x))
        ),
        **_wrong_degrees(_predictions),
    },
)(_predictions)


def _squared_bias(predictions: np.ndarray, truth: np.ndarray) -> float:
    return fitting.mse(truth, predictions.mean(axis=0))


squared_bias = expected(
    mistakes={
        "This is the total error. Average the fits before comparing them with the truth.": (
            lambda predictions, truth: fitting.mse(truth, predictions)
        ),
        "This is the sum over the inputs, not the mean.": (
            lambda predictions, truth: _squared_bias(predictions, truth) * len(truth)
        ),
        "The misses are averaged over the inputs before squaring, so they cancel. Square first.": (
            lambda predictions, truth: np.mean(predictions - truth) ** 2
        ),
        "The bias is not squared.": lambda predictions, truth: np.mean(predictions - truth),
        "This is the root of the squared bias: leave the root out.": lambda predictions, truth: (
            _squared_bias(predictions, truth) ** 0.5
        ),
    }
)(_squared_bias)


@expected(
    mistakes={
        "This divides by m - 1. The decomposition needs the divisor m.": (
            lambda predictions: predictions.var(axis=0, ddof=1).mean()
        ),
        "This is the variance along each curve. Take it across the fits, at each input.": (
            lambda predictions: predictions.var(axis=1).mean()
        ),
        "This is the variance of all the numbers together. Each input has its own mean.": np.var,
        "This is the standard deviation, not the variance.": lambda predictions: predictions.std(
            axis=0
        ).mean(),
        "This is the sum over the inputs, not the mean.": lambda predictions: predictions.var(axis=0).sum(),
    }
)
def fit_variance(predictions: np.ndarray) -> float:
    return predictions.var(axis=0).mean()


@expected(
    mistakes={
        "This is the squared bias. Square each fit's miss before averaging the fits.": squared_bias,
        "This is the sum of the squared errors, not their mean.": (
            lambda predictions, truth: fitting.mse(truth, predictions) * predictions.size
        ),
        "This averages over the fits but sums over the inputs.": (
            lambda predictions, truth: fitting.mse(truth, predictions) * len(truth)
        ),
        "This averages over the inputs but sums over the fits.": (
            lambda predictions, truth: fitting.mse(truth, predictions) * len(predictions)
        ),
        "This is the root of the error: leave the root out.": lambda *args: fitting.mse(*args) ** 0.5,
    }
)
def total_error(predictions: np.ndarray, truth: np.ndarray) -> float:
    return fitting.mse(truth, predictions)


@expected(ignore_case=True)
def diagnosis() -> str:
    return "d"
