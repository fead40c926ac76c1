"""Questions that are voided, credited to all, or were not in a student's release. None of them lowers a grade."""

from dataclasses import replace

from polygrade.course.folder import CONFIG_FILE, Course
from polygrade.course.settings import Term
from polygrade.errors import UserError
from polygrade.records import Mark, Relief, Standing
from polygrade.totals.policy import by_assignment
from polygrade.totals.shares import best_share

_SETTINGS = {"enforce": None, "void": Relief.VOIDED, "credit": Relief.CREDITED}


def read_reliefs(course: Course, assignment: str, keys: set[str]) -> dict[str, Relief | None]:
    """What the settings say of the questions with these keys. None is for one that counts for everyone."""
    reliefs: dict[str, Relief | None] = {}
    for setting, relief in _SETTINGS.items():
        named = by_assignment(course, f"Term.{setting}", getattr(course.section(Term), setting))
        for name in named.get(assignment, []) if keys else []:
            found = [key for key in sorted(keys) if name in (key, key.partition("/")[2])]
            if len(found) != 1:
                choices = ", ".join(found or sorted({key.partition("/")[2] for key in keys}))
                raise UserError(
                    f"{CONFIG_FILE}: Term.{setting}: {name!r} is not one question of {assignment}. "
                    f"Choose from {choices}."
                )
            if reliefs.setdefault(found[0], relief) != relief:
                raise UserError(
                    f"{CONFIG_FILE}: {name!r} is in two of Term.void, credit and enforce. Keep one."
                )
    return reliefs


def with_reliefs(standing: Standing, reliefs: dict[str, Relief | None]) -> Standing:
    """A question that is left out counts as the student's share of the others, unless they did better on it.

    The maximum stays as it was, so this is the better of the grade with the question and the grade without.
    """
    if not reliefs and not any(mark.relief for mark in standing.marks):
        return standing
    marks = [_relieved(mark, reliefs.get(mark.key, mark.relief)) for mark in standing.marks]
    parts = {one.key: (one.score - one.extra_credit, one.max_score) for one in marks if one.max_score}
    if left_out := [mark.key for mark in marks if mark.is_left_out and mark.max_score]:
        share, _ = best_share(parts, left_out, len(left_out))
        marks = [
            replace(one, at_least=max(one.at_least, share * one.max_score)) if one.is_left_out else one
            for one in marks
        ]
    return replace(standing, marks=marks)


def _relieved(mark: Mark, relief: Relief | None) -> Mark:
    if relief is None:
        return replace(mark, relief=None, at_least=0.0)
    if relief is Relief.AS_RELEASED:
        return mark
    score = mark.manual_score if mark.manual_score is None else min(max(mark.manual_score, 0), mark.max_score)
    at_least = mark.max_score if relief is Relief.CREDITED else mark.at_least
    return replace(
        mark, relief=relief, at_least=at_least, manual_score=score, awaits_marking=False, never_passed=False
    )
