"""Each student's total for the term."""

from dataclasses import dataclass
from typing import NamedTuple

from polygrade.course.folder import CONFIG_FILE, Course
from polygrade.course.settings import Term
from polygrade.errors import UserError
from polygrade.records import Standing, Status
from polygrade.totals.policy import Policy, by_assignment
from polygrade.totals.shares import best_share
from polygrade.totals.slip_days import SlipDays
from polygrade.totals.standings import Totals, open_totals


@dataclass(frozen=True)
class TermRow:
    """One student's term. `percent` is None until every assignment that counts is final for them."""

    student: Standing  # in any one assignment, for their name
    totals: dict[str, float]  # the final ones, by assignment
    excused: list[str]
    dropped: list[str]
    slip_days_left: int | None
    percent: float | None
    why_not: list[str]  # what the term's total waits for


@dataclass(frozen=True)
class TermTotals:
    """The whole class's term."""

    points: dict[str, float]  # of each assignment that counts or is shown
    weights: dict[str, float]
    rows: list[TermRow]
    policies: dict[str, Policy]  # by assignment


class _Result(NamedTuple):
    """One student in one assignment."""

    standing: Standing
    why_unusable: str = ""  # empty if the term's total can use it


def term_totals(course: Course) -> TermTotals:
    """Work out the term, over the assignments in Term.weights, or else all for which work was handed in.

    Raises UserError if nothing is graded, the weights omit an assignment, or a setting is faulty.
    """
    settings = course.section(Term)
    weights = by_assignment(course, "Term.weights", settings.weights)
    handed_in = [name for name in course.assignments() if course.submitters(name)]
    if weights and (unnamed := [name for name in handed_in if name not in weights]):
        raise UserError(
            f"{CONFIG_FILE}: Term.weights lacks {', '.join(unnamed)}. A weight of 0 leaves one out."
        )
    with open_totals(course) as totals:
        results = {
            name: _results(totals, name) for name in course.assignments() if name in (*weights, *handed_in)
        }
        slip_days, policies = totals.slip_days(), {name: totals.policy(name) for name in results}
    points = {
        name: max((one.max_score for one, _ in own.values()), default=0.0) for name, own in results.items()
    }
    if not any(one.marks for own in results.values() for one, _ in own.values()):
        raise UserError("nothing is graded yet: run `polygrade grade ASSIGNMENT`.")
    everyone = [one for own in results.values() for one, _ in own.values()]
    # Sorted so that a standing from a graded assignment, which has the student's name, is the one kept.
    people = {one.student: one for one in sorted(everyone, key=lambda one: one.max_score > 0)}
    rows = [
        _row(
            people[student],
            {
                name: own.get(student) or _Result(people[student], "not graded yet")
                for name, own in results.items()
            },
            weights,
            settings.drop_lowest,
            slip_days.get(student, SlipDays()),
        )
        for student in sorted(people)
    ]
    return TermTotals(points, weights or points, rows, policies)


def _results(totals: Totals, assignment: str) -> dict[str, _Result]:
    """Each student's standing, and why its total cannot be used, if so."""
    standings, stale = totals.checked(assignment)
    is_graded = any(one.marks for one in standings)
    regrade = f"run `polygrade grade {assignment}`"
    results = {
        student: _Result(Standing(student, Status.MISSING), f"not graded yet: {regrade}") for student in stale
    }
    for one in standings:
        if one.excused:
            results[one.student] = _Result(one)
        elif one.student in stale:
            results[one.student] = _Result(one, f"out of date: {regrade}")
        else:
            why = one.why_not_final if is_graded or one.decided else "not graded yet"
            results[one.student] = _Result(one, why)
    return results


def _row(
    student: Standing,
    results: dict[str, _Result],
    weights: dict[str, float],
    drop_lowest: int,
    slip_days: SlipDays,
) -> TermRow:
    settled = {name: one for name, (one, why) in results.items() if not why}
    final = {name: one for name, one in settled.items() if not one.excused}
    why_not = [f"{name}: {why}" for name, (_, why) in results.items() if why and weights.get(name, 1)]
    parts = {
        name: (weight * one.total / one.max_score, weight)
        for name, one in final.items()
        if one.max_score and (weight := weights.get(name, one.max_score))
    }
    if not parts and not why_not:
        why_not = ["no assignment counts for them"]
    share, dropped = (None, []) if why_not else best_share(parts, parts, drop_lowest)
    return TermRow(
        student,
        {name: one.total for name, one in final.items()},
        [name for name in settled if name not in final],
        sorted(dropped),
        slip_days.known_left,
        None if share is None else 100 * share,
        why_not,
    )
