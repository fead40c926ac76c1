"""The students who need the instructor, by cause, and the decisions that take them off the list."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, replace

from polygrade.course.folder import Course
from polygrade.desk.sheet import Conflict
from polygrade.errors import UserError
from polygrade.lms.deadlines import LATENESS, with_deadlines
from polygrade.records import Mark, Note, Standing, Status
from polygrade.store.gradebook import RESULTS, connect, read_records
from polygrade.store.history import Action, Event, add_events
from polygrade.store.marks import Marks
from polygrade.store.standings import load_current_standings


@dataclass(frozen=True)
class Case:
    standing: Standing
    note: Note


def by_cause(standings: list[Standing]) -> dict[str, list[Case]]:
    """The largest first. A student with two troubles is under both."""
    causes = defaultdict(list)
    for standing in standings:
        notes = standing.open_notes
        if not standing.decided:
            notes += [_unproven(mark) for mark in standing.marks if mark.unproven]
        for cause, note in {_cause(note): note for note in notes}.items():
            causes[cause].append(Case(standing, note))
    return dict(sorted(causes.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def version(standing: Standing) -> str:
    """Changes with anything that a decision about the student rests on."""
    tests = [mark for mark in standing.marks if not mark.written]
    return hashlib.sha256(
        ascii((standing.submission, standing.notes, tests, standing.decided)).encode()
    ).hexdigest()[:16]


def decide(
    course: Course,
    assignment: str,
    action: Action,
    seen: dict[str, str],
    author: str,
    *,
    cause: str = "",
    total: float | None = None,
    scores: dict[str, float] | None = None,
) -> None:
    """Decide for all of the students in `seen`, which gives the `version` of each, or for none of them.

    To accept is to accept one `cause`, and the scores that wait on it, or else the `scores` given by question.
    """
    with connect(course) as database:
        with database.begin() as connection:
            stored = [
                one for one in load_current_standings(connection, course, assignment) if one.student in seen
            ]
        standings = with_deadlines(course, assignment, stored)
        with database.begin() as connection:
            records, marks = read_records(connection, RESULTS, assignment), Marks(assignment)
            now = {one.student: records.get(one.student, {}).get("submission", "") for one in standings}
            if {one.student: version(one) for one in standings if now[one.student] == one.submission} != seen:
                raise Conflict(
                    "One of these students has been graded again or dealt with since the list was shown."
                )
            events = []
            given: dict[str, dict[str, float | None]] = defaultdict(dict)
            for standing in standings:
                details: dict[str, object] = {"submission": standing.submission}
                if action is Action.ACCEPTED:
                    notes = [case.note for case in by_cause([standing]).get(cause, [])]
                    same = [note.text for note in standing.notes if _cause(note) == cause]
                    details["notes"] = sorted({*standing.accepted, *same})
                    for question, score in _accepted_scores(standing, notes, scores or {}).items():
                        given[question][standing.student] = score
                elif action is Action.TOTAL:
                    details["total"] = _within(total, standing.max_score, "The total")
                events.append(Event(action, author, standing.student, details=details))
            for question, slots in {
                question: marks.slots(connection, question)[1] for question in given
            }.items():
                changes = [
                    (
                        slot,
                        replace(
                            slot.state, score=given[question][slot.student], waiting=False, author=author
                        ),
                    )
                    for slot in slots
                    if slot.student in given[question]
                ]
                marks.write(
                    connection, Event(Action.MARKED, author, question=question, batch=events[0].time), changes
                )
            add_events(connection, assignment, events)


def _accepted_scores(
    standing: Standing, notes: list[Note], typed: dict[str, float]
) -> dict[str, float | None]:
    """The manual score for each question that the decision settles. None leaves the automatic one standing."""
    if standing.penalty_unknown and any(note.cause == LATENESS for note in notes):
        raise UserError(
            f"{standing.student}'s lateness is unknown. Set Deadlines.days_late, or give a total."
        )
    awaited = {key for note in notes for key in note.waits_for}
    scores: dict[str, float | None] = {}
    for mark in standing.marks:
        if mark.key in typed:
            scores[mark.key] = _within(typed[mark.key], mark.max_score, mark.cell)
        elif mark.key in awaited and mark.awaits_marking:
            if mark.out_of_range or (mark.auto_score is None and mark.manual_score is None):
                raise UserError(
                    f"{standing.student} has no score to accept for {mark.cell}. Give one, or a total."
                )
            scores[mark.key] = mark.auto_score if mark.unproven else mark.manual_score
    return scores


def _within(points: float | None, maximum: float, what: str) -> float:
    if points is None or not 0 <= points <= maximum:
        raise UserError(f"{what} must be from 0 to {maximum:g}.")
    return points


def _cause(note: Note) -> str:
    return note.cause or (note.status.value if note.status is not Status.NEEDS_A_LOOK else note.text)


def _unproven(mark: Mark) -> Note:
    text = f"neither the solution nor any student passes {mark.cell}"
    return Note(Status.NEEDS_A_LOOK, text, notebook=mark.notebook, cell=mark.cell, waits_for=(mark.key,))
