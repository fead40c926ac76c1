"""Tells a student how their total came about, where it is more than the sum of their marks."""

from collections.abc import Iterator
from typing import NamedTuple

from polygrade.publish.wording import ResultKind, moment, plural, points
from polygrade.records import Relief, Standing, Status


class Notice(NamedTuple):
    """A paragraph at the top of a student's feedback."""

    tone: ResultKind  # gives its colours
    text: str


_RELIEFS = {
    Relief.CREDITED: "Credited to everyone: {}.",
    Relief.VOIDED: "Voided: {}. A voided question counts as your share of the points on the others, or as what "
    "you earned on it if that is more.",
    Relief.NOT_RELEASED: "Not in the version that you were given: {}. Such a question counts as your share of the "
    "points on the others, or as what you earned on it if that is more.",
    Relief.AS_RELEASED: "Corrected after you were given the assignment: {}. You keep the points from the test as "
    "it was.",
}


def notices(standing: Standing) -> list[Notice]:
    return [*_about_the_total(standing), *_about_lateness(standing), *_about_questions(standing)]


def _about_the_total(standing: Standing) -> Iterator[Notice]:
    if standing.marks_alone:
        yield Notice(
            ResultKind.WAITING,
            "These are your group's marks. Your own total, with any late penalty, is in the gradebook.",
        )
    if standing.given_total is not None:
        yield Notice(
            ResultKind.WAITING,
            f"Your instructor set this total{', in place of the scores below' * bool(standing.marks)}.",
        )
    if standing.zero_by_policy and not standing.marks:
        yield Notice(
            ResultKind.NONE,
            "No work of yours was received, so this counts as 0. If you did hand it in, tell your instructor.",
        )
    if standing.penalty_unknown:
        yield Notice(
            ResultKind.WAITING,
            "This is not your final score: your instructor has yet to check whether the work was late.",
        )
    if standing.open_holds:
        yield Notice(
            ResultKind.WAITING,
            "This is not your final score: your instructor has yet to check which work of yours counts.",
        )
    if not standing.awaiting:
        return
    if standing.status in (Status.UNREADABLE, Status.MISSING):
        text = (
            "Some or all of your work could not be found or read, so it has no score yet. "
            "Please contact your instructor."
        )
    elif standing.status == Status.GRADER_FAULT:
        text = "The grader failed on your work, which is not your fault. Your instructor will grade it."
    else:
        worth = points(sum(mark.max_score for mark in standing.awaiting))
        text = (
            f"This is not your final score: {plural(len(standing.awaiting), 'question')}, worth {worth} of the "
            f"{plural(standing.max_score, 'point')}, still to be marked."
        )
    yield Notice(ResultKind.WAITING, text)


def _about_lateness(standing: Standing) -> Iterator[Notice]:
    late, sentences = standing.lateness, []
    if late.extended_from and standing.due_at and not standing.decided:
        whose = "Your group's" if standing.partners else "Your"
        sentences.append(
            f"{whose} deadline was extended from {moment(late.extended_from)} to {moment(standing.due_at)}."
        )
    if late.later_attempt:
        sentences.append("You handed in again too late for that to count, so an earlier attempt was graded.")
    sentences += _penalty(standing)
    if late.slip_days_left is not None:
        sentences.append(f"After this assignment you have {plural(late.slip_days_left, 'slip day')} left.")
    if sentences:
        yield Notice(
            ResultKind.PART if standing.penalty or late.past_cutoff else ResultKind.BLANK, " ".join(sentences)
        )


def _penalty(standing: Standing) -> Iterator[str]:
    late = standing.lateness
    if not standing.days_late:
        return
    handed_in = f"Handed in {plural(standing.days_late, 'day')} late"
    charged = standing.days_late - late.slip_days
    if late.past_cutoff:
        yield f"{handed_in}, which is past the cut-off, so it counts as 0."
    elif standing.penalty_unknown:
        yield f"{handed_in}."
    elif not charged:
        yield f"{handed_in}: that used {plural(late.slip_days, 'slip day')}, and there is no penalty."
    else:
        if standing.penalty and standing.is_final:
            yield f"{handed_in}: the total includes a penalty of {plural(standing.penalty, 'point')}."
        else:
            yield f"{handed_in}{': a penalty will come off the final score' * bool(standing.penalty)}."
        if late.slip_days:
            yield f"Your slip days cover {plural(late.slip_days, 'day')}, which leaves {charged}."
        if late.percent_per_day:
            yield (
                f"Each day begun costs {points(late.percent_per_day)}% of the "
                f"{plural(standing.max_score, 'point')}, down to a total of 0."
            )


def _about_questions(standing: Standing) -> Iterator[Notice]:
    for relief, text in _RELIEFS.items():
        if (names := [mark.cell for mark in standing.marks if mark.relief is relief]) and not standing.closed:
            yield Notice(ResultKind.BLANK, text.format(", ".join(names)))
