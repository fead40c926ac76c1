"""Says why a check got no result, or which known mistake lies behind a wrong one."""

import builtins
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from polylab.cases import ChangedInput, Undefined
from polylab.compare import Mismatch, Tolerance, agrees
from polylab.values.plain import NotPlain

# Only these words cross from the student's process into a hint.
PROBLEMS = {
    "undefined": "This is not answered yet. If you have answered it, run that cell and check the name's spelling.",
    "unanswered": "This exercise, or one that it builds on, is not answered yet.",
    "changed": "The function changes one of its arguments in place. Work on a copy, and return that.",
    "unplain": "The result should consist of numbers, text, dates, collections of them, arrays or tables.",
    "raised": "The code raised an error.",
}
_PROBLEM_OF: dict[type, str] = {
    Undefined: "undefined",
    NotImplementedError: "unanswered",
    ChangedInput: "changed",
    NotPlain: "unplain",
}


def problem_of(error: BaseException) -> str:
    """The key in PROBLEMS."""
    return _PROBLEM_OF.get(type(error), "raised")


def problem_mismatch(problem: Any, error: Any = None) -> Mismatch:
    """The hint for a check that got no value. Both arguments may be forged, so neither is quoted blindly."""
    kind = getattr(builtins, str(error), None)
    if problem == "raised" and isinstance(kind, type) and issubclass(kind, BaseException):
        return Mismatch(f"The code raised {kind.__name__}.")
    return Mismatch(PROBLEMS.get(str(problem), PROBLEMS["raised"]), named=problem == "changed")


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
