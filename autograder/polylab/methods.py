"""Lets a notebook build a class a method at a time, each in a cell of its own."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def method_of(cls: type) -> Callable[[Function], Function]:
    """Make the function below a method of `cls`, as if it were written inside the class."""

    def attach(function: Function) -> Function:
        setattr(cls, function.__name__, function)
        return function

    return attach
