"""Says why a check got no result, or which known mistake lies behind a wrong one."""

import builtins
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from polylab.cases import ChangedInput, Undefined
from polylab.compare import Mismatch, Tolerance, agrees
from polylab.values.plain import NotPlain


class Problem(StrEnum):
    """Why a check got no result."""

    UNDEFINED = "undefined"
    UNANSWERED = "unanswered"
    CHANGED_INPUT = "changed"
    NOT_DATA = "unplain"
    RAISED = "raised"


# Only these words cross from the student's process into a hint.
PROBLEMS: dict[str, str] = {
    Problem.UNDEFINED: (
        "This is not answered yet. If you have answered it, run that cell and check the name's spelling."
    ),
    Problem.UNANSWERED: "This exercise, or one that it builds on, is not answered yet.",
    Problem.CHANGED_INPUT: "The function changes one of its arguments in place. Work on a copy, and return that.",
    Problem.NOT_DATA: "The result should consist of numbers, text, dates, collections of them, arrays or tables.",
    Problem.RAISED: "The code raised an error.",
}
_PROBLEM_OF: dict[type, Problem] = {
    Undefined: Problem.UNDEFINED,
    NotImplementedError: Problem.UNANSWERED,
    ChangedInput: Problem.CHANGED_INPUT,
    NotPlain: Problem.NOT_DATA,
}


def problem_of(error: BaseException) -> Problem:
    """Return the kind of problem that an error in a check stands for."""
    return _PROBLEM_OF.get(type(error), Problem.RAISED)


def problem_mismatch(problem: Any, error: Any = None) -> Mismatch:
    """The hint for a check that got no value. Both arguments may be forged, so neither is quoted blindly."""
    kind = getattr(builtins, str(error), None)
    if problem == Problem.RAISED and isinstance(kind, type) and issubclass(kind, BaseException):
        return Mismatch(f"The code raised {kind.__name__}.")
    return Mismatch(
        PROBLEMS.get(str(problem), PROBLEMS[Problem.RAISED]), named=problem == Problem.CHANGED_INPUT
    )


@dataclass(frozen=True)
class Evidence:
    """A student's result in one case, beside those of the known mistakes."""

    result: Any
    failed: bool
    mistakes: Mapping[str, Any]  # by hint; one that has no result in this case is absent
    tolerance: Tolerance

    def fits(self, hint: str) -> bool:
        return agrees(self.result, self.mistakes[hint], self.tolerance)


def known_mistake(cases: Iterable[Evidence]) -> str:
    """The hint of the first mistake that gives the student's result in every case, right or wrong; or ""."""
    cases = list(cases)
    suspects = dict.fromkeys(hint for case in cases if case.failed for hint in case.mistakes)
    return next(
        (hint for hint in suspects if all(one.fits(hint) for one in cases if hint in one.mistakes)), ""
    )
