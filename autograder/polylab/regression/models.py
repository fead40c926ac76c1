"""Working models for problem sets 3 and 4, so that a check of one exercise does not depend on earlier ones.

They reach their numbers by roundabout ways, and only at low degrees and on few points, so they are no use as answers.
"""

import copy
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev

Array = np.ndarray


class Model:
    def __init__(self, degree: int) -> None:
        self.degree = degree
        self.w: Array = np.zeros(degree + 1)


class StandIn:
    """Methods to lend to a model. The limits are the lender's, so no model can be used to get round them."""

    REPLACES: tuple[str, ...] = ()
    HIGHEST_DEGREE = 5
    MOST_POINTS = 100

    @classmethod
    def within(cls, own: type | None, *names: str) -> type:
        """The student's class, with these methods, or else all, replaced. What they added to it stays."""
        methods = {name: _as_method(getattr(cls, name)) for name in names or cls.REPLACES}
        for name in methods.keys() & {"train", "update"}:
            methods[name] = _after(getattr(own, name, None), methods[name])
        return type(cls.__name__, (own, Model) if own else (Model,), methods)

    @classmethod
    def _size(cls, degree: int) -> int:
        if degree > cls.HIGHEST_DEGREE:
            raise ValueError(f"this check needs no model of degree {degree}")
        return degree + 1

    @classmethod
    def _weights(cls, model: Model) -> Array:
        if np.shape(model.w) != (cls._size(model.degree),):
            raise ValueError(f"a model of degree {model.degree} needs weights of shape ({model.degree + 1},)")
        return np.asarray(model.w)

    @classmethod
    def _height(cls, w: Array, x: Array) -> Array:
        cls._size(len(w) - 1)
        return reduce(lambda total, weight: total * x + weight, w[::-1], np.zeros(np.shape(x)))

    @classmethod
    def _moment(cls, values: Array) -> float:
        if np.size(values) > cls.MOST_POINTS:
            raise ValueError(f"this check needs no error on {np.size(values)} points")
        return float(np.var(values) + np.mean(values) ** 2)


class Regression(StandIn):
    """For the class of problem set 3."""

    REPLACES = ("transform", "forward", "mse", "gradient", "update")

    @classmethod
    def transform(cls, model: Model, x: Array) -> Array:
        return np.array([cls._height(unit, x) for unit in np.eye(model.degree + 1)]).T

    @classmethod
    def forward(cls, model: Model, X: Array) -> Array:
        return np.einsum("...j,j", X, cls._weights(model))

    @classmethod
    def mse(cls, model: Model, X: Array, y: Array) -> float:
        return cls._moment(cls.forward(model, X) - y)

    @classmethod
    def gradient(cls, model: Model, X: Array, y: Array) -> Array:
        return _slopes(lambda W: np.square(np.inner(W, X) - y).sum(axis=1) / np.size(y), cls._weights(model))

    @classmethod
    def update(cls, model: Model, gradient: Array, lr: float, lam: float = 0.0) -> None:
        w = cls._weights(model)
        model.w = w - lr * _slopes(lambda W: W @ gradient + lam * np.square(W[:, 1:]).sum(axis=1), w)


class PolynomialModel(StandIn):
    """For the class of problem set 4."""

    REPLACES = ("forward", "loss", "train", "test")

    @classmethod
    def forward(cls, model: Model, x: Array) -> Array:
        return cls._height(cls._weights(model), x)

    @classmethod
    def loss(cls, model: Model, y_pred: Array, y: Array) -> float:
        return cls._moment(np.subtract(y_pred, y))

    @classmethod
    def train(cls, model: Model, x: Array, y: Array) -> None:
        size = model.degree + 1
        model.w = np.append(chebyshev.cheb2poly(cls._series(x, y, model.degree)), np.zeros(size))[:size]

    @classmethod
    def test(cls, model: Model, x: Array, y: Array) -> float:
        return cls._moment(cls.forward(model, x) - y)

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
            series = [cls._series(train[0], train[1], degree) for degree in degrees]
            seen.extend([train[0], test[0]] * len(series))
            return np.array(
                [[cls._moment(chebyshev.chebval(x, c) - y) for x, y in (train, test)] for c in series]
            )

        return {"PolynomialModel": Watched, "errors_by_degree": errors_by_degree}

    @classmethod
    def _series(cls, x: Array, y: Array, degree: int) -> Array:
        return chebyshev.chebfit(x, y, cls._size(degree) - 1, full=True)[0]


def _as_method(lent: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: lent(self, *args, **kwargs)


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


def _slopes(quadratic: Callable[[Array], Array], w: Array) -> Array:
    """By a step along each imaginary axis, which is exact for a quadratic."""
    return quadratic(w + 1j * np.eye(len(w))).imag
