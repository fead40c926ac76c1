"""Working models for problem sets 3 and 4, so that a check of one exercise does not depend on earlier ones.

They reach their numbers by roundabout ways and only at low degrees, so they are no use as answers.
"""

import copy
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev

Array = np.ndarray


class StandIn:
    REPLACES: tuple[str, ...] = ()
    HIGHEST_DEGREE = 5

    def __init__(self, degree: int) -> None:
        self.degree = degree
        self.w: Array = np.zeros(degree + 1)

    @classmethod
    def within(cls, own: type | None, *names: str) -> type:
        """The student's class, with these methods, or else all, replaced. What they added to it stays."""
        methods = {name: getattr(cls, name) for name in names or cls.REPLACES}
        for name in methods.keys() & {"train", "update"}:
            methods[name] = _after(getattr(own, name, None), methods[name])
        return type(cls.__name__, (own, cls) if own else (cls,), methods)


class Regression(StandIn):
    """For the class of problem set 3."""

    REPLACES = ("transform", "forward", "mse", "gradient", "update")

    def transform(self, x: Array) -> Array:
        return np.array([_height(unit, x) for unit in np.eye(self.degree + 1)]).T

    def forward(self, X: Array) -> Array:
        return np.einsum("...j,j", X, _weights(self))

    def mse(self, X: Array, y: Array) -> float:
        return _moment(Regression.forward(self, X) - y)

    def gradient(self, X: Array, y: Array) -> Array:
        return _slopes(lambda W: np.square(np.inner(W, X) - y).sum(axis=1) / np.size(y), _weights(self))

    def update(self, gradient: Array, lr: float, lam: float = 0.0) -> None:
        w = _weights(self)
        self.w = w - lr * _slopes(lambda W: W @ gradient + lam * np.square(W[:, 1:]).sum(axis=1), w)


class PolynomialModel(StandIn):
    """For the class of problem set 4."""

    REPLACES = ("forward", "loss", "train", "test")

    def forward(self, x: Array) -> Array:
        return _height(_weights(self), x)

    def loss(self, y_pred: Array, y: Array) -> float:
        return _moment(np.subtract(y_pred, y))

    def train(self, x: Array, y: Array) -> None:
        size = self.degree + 1
        series = chebyshev.chebfit(x, y, size - 1, full=True)[0]
        self.w = np.append(chebyshev.cheb2poly(series), np.zeros(size))[:size]

    def test(self, x: Array, y: Array) -> float:
        return _moment(_height(_weights(self), x) - y)

    @classmethod
    def names(cls, notebook: dict[str, Any], measured: list[Array] | None = None) -> dict[str, Any]:
        """For `check.replaced`: the class and `errors_by_degree`. `measured` gets the inputs of each prediction."""
        seen = [] if measured is None else measured

        class Watched(cls.within(notebook.get("PolynomialModel"))):  # type: ignore[misc]
            def forward(self, x: Array) -> Array:
                seen.append(x)
                return cls.forward(self, x)

            def test(self, x: Array, y: Array) -> float:
                seen.append(x)
                return cls.test(self, x, y)

        def errors_by_degree(degrees: Iterable[int], train: Any, test: Any) -> Array:
            series = [chebyshev.chebfit(train[0], train[1], degree, full=True)[0] for degree in degrees]
            seen.extend([train[0], test[0]] * len(series))
            return np.array(
                [[_moment(chebyshev.chebval(x, c) - y) for x, y in (train, test)] for c in series]
            )

        return {"PolynomialModel": Watched, "errors_by_degree": errors_by_degree}


def _after(own: Any, method: Callable[..., None]) -> Callable[..., Any]:
    """`method` sets the weights. The student's runs first, since their later code may use what it returns or keeps."""

    def both(self: Any, *args: Any, **kwargs: Any) -> Any:
        returned, before, self.w = self, self.w, np.array(self.w)
        with suppress(Exception), np.errstate(all="ignore"):
            returned = own(self, *map(copy.copy, args), **copy.deepcopy(kwargs))
        is_weights, self.w = returned is self.w, before
        method(self, *args, **kwargs)
        return self.w if is_weights else returned

    return both


def _weights(model: StandIn) -> Array:
    if model.degree > model.HIGHEST_DEGREE:
        raise ValueError(f"this check needs no model of degree {model.degree}")
    if np.shape(model.w) != (model.degree + 1,):
        raise ValueError(f"a model of degree {model.degree} needs weights of shape ({model.degree + 1},)")
    return np.asarray(model.w)


def _height(w: Array, x: Array) -> Array:
    return reduce(lambda total, weight: total * x + weight, w[::-1], np.zeros(np.shape(x)))


def _moment(values: Array) -> float:
    return float(np.var(values) + np.mean(values) ** 2)


def _slopes(quadratic: Callable[[Array], Array], w: Array) -> Array:
    """By a step along each imaginary axis, which is exact for a quadratic."""
    return quadratic(w + 1j * np.eye(len(w))).imag
