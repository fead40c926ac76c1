"""The students who need the instructor, by cause, and the decisions that take them off the list."""

import hashlib
import secrets
from collections import defaultdict
from dataclasses import dataclass, replace

from sqlalchemy.engine import Connection

from polygrade.course.folder import Course
from polygrade.desk.mark_sheet import Conflict
from polygrade.errors import UserError
from polygrade.records import LATENESS, Mark, Note, Standing, Status
from polygrade.store.gradebook import connect
from polygrade.store.history import Action, Event, add_events, read_events
from polygrade.store.marks import Marks, MarkState
from polygrade.store.results import NOT_HANDED_IN, read_results
from polygrade.totals.standings import Totals


@dataclass(frozen=True)
class Case:
    standing: Standing
    note: Note


def by_cause(standings: list[Standing]) -> dict[str, list[Case]]:
    """Return the open cases by cause, the commonest first. A student with two problems is under both."""
    causes = defaultdict(list)
    for standing in standings:
        notes = standing.open_notes
        if not standing.closed:
            notes += [_never_passed(mark) for mark in standing.marks if mark.never_passed]
        for cause in dict.fromkeys(map(_cause, notes)):
            own = [note for note in notes if _cause(note) == cause]
            awaited = tuple(key for note in own for key in note.waits_for)
            causes[cause].append(
                Case(standing, replace(own[0], text="; ".join(note.text for note in own), waits_for=awaited))
            )
    return dict(sorted(causes.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def version(standing: Standing) -> str:
    """Changes with anything that a decision about the student rests on."""
    tests = [mark for mark in standing.marks if not mark.written]
    return hashlib.sha256(
        ascii((standing.submission, standing.notes, tests, standing.decided)).encode()
    ).hexdigest()[:16]


def why_not_acceptable(standing: Standing, notes: list[Note], typed: dict[str, float]) -> str:
    """Why these notes cannot be accepted with these scores typed, or ""."""
    if standing.penalty_unknown and any(note.cause == LATENESS for note in notes):
        return f"{standing.student}'s lateness is unknown. Give it as an exception, or give a total."
    for mark in _awaited(standing, notes):
        if mark.key not in typed and (
            mark.out_of_range or (mark.auto_score, mark.manual_score) == (None, None)
        ):
            return f"{standing.student} has no score to accept for {mark.cell}. Give one, or a total."
    return ""


def _with_partners(everyone: dict[str, Standing], named: list[Standing], action: Action) -> list[Standing]:
    """To accept work, or to take that back, is about the group. A total or an excusal is one student's."""
    about_work = action in (Action.ACCEPTED, Action.REOPENED)
    partners = {name for one in named if about_work and not one.decided for name in one.partners}
    others = sorted(partners.intersection(everyone) - {one.student for one in named})
    return [*named, *(everyone[name] for name in others if not everyone[name].decided)]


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
        totals = Totals(course, database)
        everyone = {one.student: one for one in totals.standings(assignment)}
        standings = [everyone[student] for student in seen if student in everyone]
        if excused := sorted(totals.excused(assignment) & seen.keys()):
            raise UserError(f"{excused[0]} is excused in the spreadsheet of exceptions. Change it there.")
        with database.begin() as connection:
            records, marks = read_results(connection, assignment), Marks(assignment)
            now = {one.student: records.get(one.holder, NOT_HANDED_IN).submission for one in standings}
            if {one.student: version(one) for one in standings if now[one.student] == one.submission} != seen:
                raise Conflict(
                    "One of these students has been graded again or dealt with since the list was shown."
                )
            decision = Event(action, author, batch=secrets.token_hex(8))
            events = [
                replace(decision, student=one.student, details=_details(one, action, cause, total))
                for one in _with_partners(everyone, standings, action)
            ]
            if action is Action.ACCEPTED:
                given = {one.holder: _accepted_scores(one, cause, scores or {}) for one in standings}
                _settle(connection, marks, given, decision)
            elif action is Action.REOPENED:
                # Taking back one member's total or excusal leaves the group's scores as they are.
                for holder in {one.holder for one in standings if not (one.decided and one.partners)}:
                    _unsettle(connection, marks, holder, decision)
            add_events(connection, assignment, events)


def _details(standing: Standing, action: Action, cause: str, total: float | None) -> dict[str, object]:
    details: dict[str, object] = {"submission": standing.submission}
    if action is Action.ACCEPTED:
        details["notes"] = sorted(
            {*standing.accepted, cause, *(note.text for note in standing.notes if _cause(note) == cause)}
        )
    elif action is Action.TOTAL:
        details["total"] = _within(total, standing.max_score, "The total")
    return details


def _awaited(standing: Standing, notes: list[Note]) -> list[Mark]:
    return [mark for mark in standing.awaiting if any(mark.key in note.waits_for for note in notes)]


def _accepted_scores(standing: Standing, cause: str, typed: dict[str, float]) -> dict[str, float | None]:
    """The manual score for each question that the decision settles. None leaves the automatic one standing."""
    notes = [case.note for case in by_cause([standing]).get(cause, [])]
    if objection := why_not_acceptable(standing, notes, typed):
        raise UserError(objection)
    as_they_are = {
        one.key: one.auto_score if one.never_passed else one.manual_score for one in _awaited(standing, notes)
    }
    return as_they_are | {
        one.key: _within(typed[one.key], one.max_score, one.cell)
        for one in standing.marks
        if one.key in typed
    }


def _settle(
    connection: Connection, marks: Marks, given: dict[str, dict[str, float | None]], decision: Event
) -> None:
    for question in sorted({question for scores in given.values() for question in scores}):
        changes = []
        for slot in marks.slots(connection, question)[1]:
            if question in given.get(slot.student, ()):
                score, old = given[slot.student][question], slot.state
                kept = (
                    old if score == old.score else MarkState(score, comment=old.comment, remarks=old.remarks)
                )
                changes.append((slot, replace(kept, waiting=False, author=decision.author)))
        marks.write(connection, replace(decision, action=Action.DECIDED, question=question), changes)


def _unsettle(connection: Connection, marks: Marks, student: str, decision: Event) -> None:
    """Take back the scores that the student's decisions gave, where nothing has changed them since."""
    last = {event.question: event for event in read_events(connection, marks.assignment, student=student)}
    for question, event in last.items():
        if event.action is Action.DECIDED:
            before, after = (MarkState.read(event.details[name]) for name in ("before", "after"))
            slots = [
                slot
                for slot in marks.slots(connection, question)[1]
                if (slot.student, slot.state) == (student, after)
            ]
            marks.write(
                connection,
                replace(decision, action=Action.UNDONE, question=question),
                [(one, before) for one in slots],
            )


def _within(points: float | None, maximum: float, what: str) -> float:
    if points is None or not 0 <= points <= maximum:
        raise UserError(f"{what} must be from 0 to {maximum:g}.")
    return points


def _cause(note: Note) -> str:
    return note.cause or (note.status.value if note.status is not Status.NEEDS_A_LOOK else note.text)


def _never_passed(mark: Mark) -> Note:
    text = f"neither the solution nor any student passes {mark.cell}"
    return Note(Status.NEEDS_A_LOOK, text, notebook=mark.notebook, cell=mark.cell, waits_for=(mark.key,))
