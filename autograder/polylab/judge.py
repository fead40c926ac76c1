"""Decides hidden checks. It runs outside the student's process when grading, and in the notebook for authors.

A check names its criterion as "module.function". The module is `reference/<module>.py` in the course folder
or, failing that, `polylab.reference.<module>`. The criterion "solution" is the master's own answer.
"""

import copy
import hashlib
import importlib
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from polylab.cases import WRONG_FORM, Inputs, apply_to_result, attempt, compare_results, settle
from polylab.compare import Mismatch, Tolerance
from polylab.diagnosis import Problem, problem_mismatch
from polylab.grader_link import SOLUTION
from polylab.values.plain import NotPlain, decode

Claim = Mapping[str, Any]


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
    *, mistakes: Mapping[str, Callable[..., Any]] | None = None, **tolerance: Any
) -> Callable[[Callable[..., Any]], Criterion]:
    """Mark a function that computes the right result from a check's inputs, or a class that behaves rightly.

    `mistakes` maps a hint to a function of the same inputs that computes what that mistake returns.
    """
    return lambda function: Criterion(function, Tolerance(**tolerance), mistakes or {})


def verdict(function: Callable[..., Any]) -> Criterion:
    """Mark a function of (result, *inputs), for tasks with more than one right result, which may have any form.

    It fails a result through `require`. It may return the share earned, from 0 to 1, or (share, reason).
    """
    return Criterion(function, is_verdict=True)


def find_criterion(name: str, folder: Path | None) -> Criterion:
    """Load the criterion "module.function". `folder` holds the course's own references.

    Raises CriterionError if it cannot be found or imported.
    """
    module, _, function = name.rpartition(".")
    package = "polylab.reference"
    if folder and (folder / f"{module}.py").is_file():
        package = f"reference_{hashlib.sha256(bytes(folder)).hexdigest()[:16]}"
        sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(folder)]
    elif not module or not (Path(__file__).with_name("reference") / f"{module}.py").is_file():
        raise CriterionError(
            f'cannot load the reference {name!r}: it is neither "{SOLUTION}" nor FILE.FUNCTION in reference/'
        )
    try:
        found = getattr(importlib.import_module(f"{package}.{module}"), function)
    except Exception as error:
        raise CriterionError(f"cannot load the reference {name!r}: {error}") from error
    return found if isinstance(found, Criterion) else Criterion(found)


def mistaken_results(criterion: Criterion, inputs: Inputs) -> dict[str, Any]:
    """What each known mistake gives for these inputs, encoded, by its hint. One that raises is left out."""
    results = {}
    for hint, mistake in criterion.mistakes.items():
        with np.errstate(all="ignore"):
            outcomes = attempt(mistake, inputs, may_change=True)
        with suppress(Exception):
            results[hint] = settle(outcomes, inputs, ["Exception"] if inputs.steps else [])
    return results


@dataclass(frozen=True)
class Finding:
    """What a student's result earns in one case."""

    share: float
    mismatch: Mismatch | None = None
    result: Any = None
    has_result: bool = True


class Comparison:
    """One hidden case, as the solution's run described it. Its values are computed once and serve the whole class."""

    def __init__(self, recorded: Claim, references: Path | None, public: str = "") -> None:
        """`recorded` is the solution's claim, and `references` the course's folder of criteria.

        `public` is the text that students have, which hints may quote. Raises CriterionError if the criterion
        cannot be loaded or cannot take the inputs.
        """
        case = recorded["case"]
        self.name: str = recorded["reference"]
        self.subject: str = case["subject"]
        self.label: str = case["label"]
        self.points: float | None = case["points"]
        self.inputs = Inputs.decoded(case["inputs"])
        self.criterion = None if self.name == SOLUTION else find_criterion(self.name, references)
        self.tolerance = replace(
            self.criterion.tolerance if self.criterion else Tolerance(), **case["tolerance"]
        )
        self.is_chart: bool = case["is_chart"]
        self._recorded, self._public = recorded, public
        if self.criterion and case["has_opaque_input"]:
            raise CriterionError(f"an input for {self.name!r} is not data, so only the solution can judge it")

    def decide(self, claim: Claim) -> Finding:
        """What the result in a student's claim earns. Raises CriterionError if that cannot be told."""
        if claim.get("problem"):
            return Finding(0, problem_mismatch(claim["problem"], claim.get("error")), has_result=False)
        try:
            result = decode(claim.get("result"))
        except NotPlain:
            return Finding(0, problem_mismatch(Problem.NOT_DATA), has_result=False)
        try:
            if self.criterion and self.criterion.is_verdict:
                return self._by_verdict(self.criterion, result)
            if self.is_chart:
                from polylab.charts.comparison import compare_charts

                compare_charts(result, self.right, self.tolerance)
            else:
                compare_results(result, self.right, self.inputs, self.tolerance, self._public)
        except Mismatch as mismatch:
            return Finding(0, mismatch, result)
        return Finding(1, None, result)

    @cached_property
    def right(self) -> Any:
        """The expected result; not for a verdict. Raises CriterionError if the reference or the solution gave none."""
        if self.criterion is None:
            if "result" not in self._recorded:
                raise CriterionError("the solution gave no result to judge by")
            return decode(self._recorded["result"])
        try:
            outcomes = attempt(self.criterion.function, self.inputs, may_change=True)
            return decode(settle(outcomes, self.inputs, self._recorded["case"]["may_raise"]))
        except Exception as error:
            raise CriterionError(f"the reference {self.name!r} failed: {error!r}") from error

    @cached_property
    def mistakes(self) -> dict[str, Any]:
        """What each known mistake gives in this case, by its hint."""
        results = mistaken_results(self.criterion, self.inputs) if self.criterion else {}
        return {hint: decode(result) for hint, result in results.items()}

    def _by_verdict(self, criterion: Criterion, result: Any) -> Finding:
        def apply(value: Any) -> Any:
            inputs = copy.deepcopy(self.inputs)
            return criterion.function(copy.deepcopy(value), *inputs.args, **inputs.kwargs)

        try:
            returned = apply_to_result(apply, result)
        except Mismatch:
            raise
        except AssertionError as error:  # its text may hold a hidden value
            raise Mismatch("The result does not meet the task's requirements.", f"({error})") from error
        except WRONG_FORM as error:
            hint = "The result does not have the form that the task describes."
            raise Mismatch(hint, f"({type(error).__name__}: {error})") from error
        except Exception as error:
            raise CriterionError(f"the reference {self.name!r} failed: {error!r}") from error
        share, reason = returned if isinstance(returned, tuple) and len(returned) == 2 else (returned, "")
        if share is None or type(share).__name__ == "Drawing":  # whose requirements return it, to be chained
            share = 1
        if not isinstance(share, Real | np.bool_) or not 0 <= float(share) <= 1:
            raise CriterionError(f"the verdict {self.name!r} returned {share!r:.80}, not a share from 0 to 1")
        usual = "The result earns only part of the points." if share else "The result is not good enough."
        mismatch = None if share == 1 else Mismatch(str(reason) or usual, named=bool(reason))
        return Finding(float(share), mismatch, result)
