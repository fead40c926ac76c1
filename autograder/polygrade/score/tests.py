"""Scores one test cell. Points need proof that the test ran to its end."""

import builtins
from dataclasses import dataclass, replace
from traceback import format_exc

from polygrade.plan import MasterCell
from polygrade.records import Outcome
from polygrade.run.steps import CellRun, Ending, Stderr
from polygrade.score.cases import ROUNDING, judge, judged_claims
from polylab.diagnosis import PROBLEMS, Problem
from polylab.judge import Comparison, CriterionError
from polylab.observation import CheckFailed, NotAnswered

MAX_HINT_CHARS = 1500
_ENDINGS = {Ending.TIMED_OUT: Outcome.TIMED_OUT, Ending.STOPPED: Outcome.STOPPED}
_REPORTED = "The test reported a failure."
_AFTER_HIDDEN = "This test fails once the hidden tests above it have run."
_HIDDEN = "The visible checks pass, but a hidden one fails."


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    points: float | None
    hint: str = ""
    mistake: str = ""
    detail: str = ""
    traceback: str = ""


def score_test(cell: MasterCell, run: CellRun, shown: CellRun, comparisons: list[Comparison]) -> Verdict:
    """Score a test cell. Points come only from `run`, its deciding run.

    So that nothing hidden can leak, a hint is a fixed text, the judge's, or taken from `shown`, its showing run.
    """
    if run.ending is Ending.NOT_RUN:
        return Verdict(Outcome.NOT_RUN, None, "The notebook used up its time before this test.")
    if run.was_stopped:
        return Verdict(_ENDINGS[run.ending], 0.0, f"This test was stopped: the code {run.reason}.")
    if run.ending is Ending.RAISED:
        if shown.ending is Ending.RAISED:
            return _verdict_on_visible_error(shown)
        return (
            _verdict_on_hidden_error(run) if cell.hides_text else Verdict(Outcome.FAILED, 0.0, _AFTER_HIDDEN)
        )
    if _reports_failure(cell, run):
        return Verdict(Outcome.FAILED, 0.0, _REPORTED)
    if cell.model and cell.model.failure and not comparisons and ".judged_by(" in cell.source:
        return Verdict(Outcome.GRADER_FAULT, None, detail="the solution's run gave the judge no inputs")
    try:
        judgement = judge(comparisons, judged_claims(run.claims), cell.points or 0.0)
    except CriterionError as error:
        return Verdict(Outcome.GRADER_FAULT, None, detail=str(error), traceback=format_exc())
    verdict = _by_last_value(run.value, cell.points or 0.0)
    if judgement.share == 1 or verdict.points is None:
        return verdict
    points = round(verdict.points * judgement.share, 9)
    hint = f"{_HIDDEN} {judgement.hint}"[:MAX_HINT_CHARS]
    return Verdict(
        Outcome.PARTIAL if points else Outcome.FAILED, points, hint, judgement.mistake, judgement.detail
    )


def visible_failure(cell: MasterCell, shown: CellRun) -> str | None:
    """What a student may be told before their score is published, or None if the visible checks pass."""
    if shown.ending is Ending.FINISHED and shown.stderr is not Stderr.TRACEBACK and cell.hides_text:
        return None
    verdict = score_test(replace(cell, source=cell.released), replace(shown, claims=[]), shown, [])
    return None if verdict.outcome is Outcome.PASSED else verdict.hint


def _reports_failure(cell: MasterCell, run: CellRun) -> bool:
    """Some tests catch a failure and print it to stderr, which in nbgrader costs the points."""
    usual = cell.model and cell.model.writes_to_stderr  # as unittest's runner does
    return run.stderr > (Stderr.TEXT if usual else Stderr.NOTHING)


def _verdict_on_visible_error(run: CellRun) -> Verdict:
    if run.error in (NotImplementedError.__name__, NotAnswered.__name__):
        return Verdict(Outcome.UNANSWERED, 0.0, PROBLEMS[Problem.UNANSWERED])
    text = run.message if run.error == CheckFailed.__name__ else f"{run.error}: {run.message}".strip(": \n")
    return Verdict(Outcome.FAILED, 0.0, text[:MAX_HINT_CHARS], run.mistake[:MAX_HINT_CHARS])


def _verdict_on_hidden_error(run: CellRun) -> Verdict:
    """An error's text, and even its name, may carry a hidden value: only Python's own names are passed on."""
    kind = getattr(builtins, run.error, None)
    if kind is NotImplementedError:
        return Verdict(Outcome.UNANSWERED, 0.0, PROBLEMS[Problem.UNANSWERED])
    named = isinstance(kind, type) and issubclass(kind, BaseException) and kind is not AssertionError
    return Verdict(
        Outcome.FAILED, 0.0, f"A hidden test raised {run.error}." if named else "A hidden test failed."
    )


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
