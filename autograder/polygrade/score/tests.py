"""Scores one test cell. Points need proof that the test ran to its end."""

import builtins
from dataclasses import dataclass
from typing import Any

from polygrade.plan import MasterCell
from polygrade.records import Outcome
from polygrade.run.steps import CellRun, Ending, StepRun
from polylab.compare import Mismatch
from polylab.judge import PROBLEMS, Comparison

MAX_HINT_CHARS = 1500
ROUNDING = 1e-9
_ENDINGS = {Ending.TIMED_OUT: Outcome.TIMED_OUT, Ending.STOPPED: Outcome.STOPPED}
_HIDDEN = "The visible checks pass, but a hidden one fails."


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    points: float | None
    hint: str = ""
    mistake: str = ""
    detail: str = ""


def score_test(cell: MasterCell, run: StepRun, owed: list[Comparison]) -> Verdict:
    deciding, points = run.hidden or run.shown, cell.points or 0.0
    if deciding.ending is Ending.NOT_RUN:
        return Verdict(Outcome.NOT_RUN, None, "The notebook used up its time before this test.")
    if deciding.was_stopped:
        return Verdict(_ENDINGS[deciding.ending], 0.0, f"This test was stopped: the code {deciding.reason}.")
    if deciding.ending is Ending.RAISED:
        return _visible_failure(run.shown) if run.shown.ending is Ending.RAISED else _hidden_failure(deciding)
    if mismatch := _judge(owed, [claim for claim in deciding.claims if "right" not in claim]):
        hint = f"{_HIDDEN} {mismatch.hint}"
        return Verdict(Outcome.FAILED, 0.0, hint, mismatch.hint if mismatch.named else "", str(mismatch))
    return _by_last_value(deciding.value, points)


def _visible_failure(run: CellRun) -> Verdict:
    if run.error == "NotImplementedError" or run.message.endswith(PROBLEMS["unanswered"]):
        return Verdict(Outcome.UNANSWERED, 0.0, PROBLEMS["unanswered"])
    text = run.message if run.error == "CheckFailed" else f"{run.error}: {run.message}".strip(": \n")
    return Verdict(Outcome.FAILED, 0.0, text[:MAX_HINT_CHARS], run.mistake[:MAX_HINT_CHARS])


def _hidden_failure(run: CellRun) -> Verdict:
    """An error's text, and even its name, may carry a hidden value: only Python's own names are passed on."""
    kind = getattr(builtins, run.error, None)
    if kind is NotImplementedError:
        return Verdict(Outcome.UNANSWERED, 0.0, PROBLEMS["unanswered"])
    named = isinstance(kind, type) and issubclass(kind, BaseException) and kind is not AssertionError
    return Verdict(
        Outcome.FAILED, 0.0, f"A hidden test raised {run.error}." if named else "A hidden test failed."
    )


def _judge(owed: list[Comparison], claims: list[dict[str, Any]]) -> Mismatch | None:
    """The most telling mismatch, if there is any."""
    if [claim.get("reference") for claim in claims] != [comparison.name for comparison in owed]:
        return Mismatch("The hidden checks did not run as written.")
    first = None
    for comparison, claim in zip(owed, claims, strict=True):
        try:
            comparison.decide(claim)
        except Mismatch as mismatch:
            if mismatch.named:
                return mismatch
            first = first or mismatch
    return first


def _by_last_value(value: float | bool | None, points: float) -> Verdict:
    """nbgrader's partial credit: a test cell that ends in a number earns that number."""
    if value is None or value is True:
        return Verdict(Outcome.PASSED, points)
    if not 0 <= value <= points + ROUNDING:
        return Verdict(
            Outcome.GRADER_FAULT, None, detail=f"the test ended in {value:g}, outside 0 to {points:g}"
        )
    if value >= points - ROUNDING and value is not False:
        return Verdict(Outcome.PASSED, points)
    return Verdict(Outcome.PARTIAL, float(value)) if value else Verdict(Outcome.FAILED, 0.0)
