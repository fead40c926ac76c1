"""Decides hidden checks. It runs outside the student's process when grading, and in the notebook for authors.

A check names its criterion as "module.function". The module is `reference/<module>.py` in the course folder
or, failing that, `polylab.reference.<module>`.
"""

import builtins
import copy
import importlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from polylab.compare import Mismatch, Tolerance, agrees, compare
from polylab.plain import as_numbers, to_plain

# Why a check has no value to show. Only these words cross from the student's process into a hint.
PROBLEMS = {
    "undefined": "A name that the check needs is not defined: run its cell, and check its spelling.",
    "unanswered": "This exercise, or one that it builds on, is not answered yet.",
    "changed": "The function changes one of its arguments in place. Work on a copy or build a new array.",
    "unplain": "The result should consist of numbers, text, lists or arrays.",
    "raised": "The code raised an error.",
}


class CriterionError(Exception):
    """The check itself is faulty, not the answer."""


@dataclass(frozen=True)
class Criterion:
    """A reference function with its tolerance and known mistakes. Calling it calls the function."""

    function: Callable[..., Any]
    tolerance: Tolerance = Tolerance()
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    is_verdict: bool = False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


def expected(
    *,
    rtol: float = Tolerance.rtol,
    atol: float = Tolerance.atol,
    of_largest: bool = False,
    mistakes: Mapping[str, Callable[..., Any]] | None = None,
) -> Callable[[Callable[..., Any]], Criterion]:
    """Mark a function that computes the right result from a check's inputs.

    `mistakes` maps a hint to a function of the same inputs that computes what that mistake returns.
    """
    return lambda function: Criterion(function, Tolerance(rtol, atol, of_largest), mistakes or {})


def verdict(function: Callable[..., None]) -> Criterion:
    """Mark a function of (result, *inputs) that raises Mismatch, for tasks with more than one right result.

    The result is plain data from the student, of any form.
    """
    return Criterion(function, is_verdict=True)


def course_references(root: Path) -> dict[str, str]:
    """The source of a course's own reference modules, by name."""
    return {path.stem: path.read_text("utf-8") for path in sorted(root.glob("reference/*.py"))}


class References:
    """Finds criteria by name."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self._sources = sources
        self._modules: dict[str, ModuleType] = {}

    def find(self, name: str) -> Criterion:
        module, _, function = name.rpartition(".")
        try:
            if module not in self._modules:
                self._modules[module] = self._load(module)
            found = getattr(self._modules[module], function)
        except Exception as error:
            raise CriterionError(f"cannot load the reference {name!r}: {error}") from error
        return found if isinstance(found, Criterion) else Criterion(found)

    def _load(self, name: str) -> ModuleType:
        if name not in self._sources:
            return importlib.import_module(f"polylab.reference.{name}")
        module = ModuleType(name)
        exec(compile(self._sources[name], f"reference/{name}.py", "exec", dont_inherit=True), vars(module))
        return module


class Comparison:
    """One criterion on one set of inputs. Its values are computed once and serve the whole class."""

    def __init__(self, references: References, claim: Mapping[str, Any]) -> None:
        self.name: str = claim["reference"]
        self.criterion = references.find(self.name)
        self._args = [_revive(value) for value in claim["args"]]
        self._kwargs = {key: _revive(value) for key, value in claim["kwargs"].items()}

    def decide(self, claim: Mapping[str, Any]) -> None:
        """Raise Mismatch unless the claim holds a right result."""
        if claim.get("problem"):
            raise problem_mismatch(claim["problem"], claim.get("error"))
        result = claim.get("result")
        if self.criterion.is_verdict:
            try:
                self._apply(self.criterion.function, result)
            except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError) as error:
                hint = "The result does not have the form that the task describes."
                raise Mismatch(hint, f"({type(error).__name__}: {error})") from error
        else:
            compare_and_name(result, self._right, self.criterion.tolerance, lambda: self.wrong_results)

    @cached_property
    def wrong_results(self) -> list[tuple[str, Any]]:
        """Each known mistake's hint, and what that mistake returns for these inputs."""
        return list(self._make_mistakes())

    @cached_property
    def _right(self) -> Any:
        try:
            return to_plain(self._apply(self.criterion.function))
        except Exception as error:
            raise CriterionError(f"the reference {self.name!r} failed: {error!r}") from error

    def _make_mistakes(self) -> Iterator[tuple[str, Any]]:
        for hint, mistake in self.criterion.mistakes.items():
            try:
                with np.errstate(all="ignore"):
                    yield hint, to_plain(self._apply(mistake))
            except (ValueError, TypeError, ArithmeticError, LookupError):
                continue  # on these inputs the mistake raises, so it has no result to recognise

    def _apply(self, function: Callable[..., Any], *first: Any) -> Any:
        return function(*first, *copy.deepcopy(self._args), **copy.deepcopy(self._kwargs))


def compare_and_name(
    result: Any, right: Any, tolerance: Tolerance, wrong_results: Callable[[], list[tuple[str, Any]]]
) -> None:
    """Like `compare`, but a result that a known mistake would give gets that mistake's hint."""
    try:
        compare(result, right, tolerance)
    except Mismatch as mismatch:
        for hint, wrong in wrong_results():
            if agrees(result, wrong, tolerance):
                raise Mismatch(hint, mismatch.detail, named=True) from None
        raise


def problem_mismatch(problem: Any, error: Any = None) -> Mismatch:
    """The hint for a check that got no value. Both arguments may be forged, so neither is quoted blindly."""
    kind = getattr(builtins, str(error), None)
    if problem == "raised" and isinstance(kind, type) and issubclass(kind, BaseException):
        return Mismatch(f"The code raised {kind.__name__}.")
    return Mismatch(PROBLEMS.get(str(problem), PROBLEMS["raised"]), named=problem == "changed")


def _revive(plain: Any) -> Any:
    """Lists of numbers reach a reference as arrays."""
    if isinstance(plain, dict):
        return {key: _revive(item) for key, item in plain.items()}
    if isinstance(plain, list):
        return np.array(plain) if as_numbers(plain) is not None else [_revive(item) for item in plain]
    return plain
