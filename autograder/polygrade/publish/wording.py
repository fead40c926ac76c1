"""How numbers, times and marks are put into words, on pages and in the terminal."""

from datetime import datetime
from enum import StrEnum

from polygrade.records import Mark, Outcome


class ResultKind(StrEnum):
    """How a mark is counted in the report. Each value is also the CSS class of its colours."""

    WAITING = "waiting"
    FULL = "full"
    PART = "part"
    BLANK = "blank"
    NONE = "none"


def points(value: float) -> str:
    """Return a score with at most two decimals."""
    return f"{round(value, 2) + 0.0:g}"


def plural(count: float, noun: str) -> str:
    """Return a count with its noun, such as "1 point" or "2.5 points"."""
    return f"{round(count, 2):,g} {noun}{'' if count == 1 else 's'}"


def moment(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M %Z}"


def result_kind(mark: Mark) -> ResultKind:
    """Return how the mark is counted and coloured."""
    if mark.awaits_marking:
        return ResultKind.WAITING
    if mark.relief:
        return ResultKind.FULL if mark.score >= mark.max_score else ResultKind.BLANK
    if mark.max_score == 0 and not mark.written and mark.manual_score is None:
        return ResultKind.FULL if mark.outcome == Outcome.PASSED else ResultKind.NONE
    if mark.score >= mark.max_score:
        return ResultKind.FULL
    if mark.score > 0:
        return ResultKind.PART
    return ResultKind.BLANK if mark.outcome == Outcome.UNANSWERED else ResultKind.NONE


def result_words(mark: Mark) -> str:
    if mark.awaits_marking:
        return "not marked yet"
    return mark.relief or (mark.outcome if mark.manual_score is None else "marked")
