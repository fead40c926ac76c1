"""Reads each student's standing back from the gradebook, manual marks included."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from nbgrader import api
from sqlalchemy import Row, Select, func, select
from sqlalchemy.engine import Connection

from polygrade.course.folder import Course
from polygrade.course.materials import read_materials
from polygrade.errors import UserError
from polygrade.records import Mark, Note, Outcome, Relief, Standing, Status, worst_status
from polygrade.store.gradebook import connect
from polygrade.store.history import Action, Event, read_events
from polygrade.store.nbgrader_tables import (
    ASSIGNMENTS,
    COMMENTS,
    STUDENTS,
    SUBMISSIONS,
    SUBMITTED_NOTEBOOKS,
)
from polygrade.store.progress import current_records, graded_against, is_graded, withdrawn
from polygrade.store.results import NOT_HANDED_IN, StoredResult, StoredScore, read_result


class Staleness(StrEnum):
    """Why a student's scores are out of date. Each completes "3 of the submissions ..."."""

    NEW_WORK = "are new or changed since grading"
    OLD_MASTER = "were graded before the master, its files, its release, a setting or polygrade changed"
    WITHDRAWN = "have left submitted/, so put them back or, to count them as missing"
    OTHER_ATTEMPT = "are not the attempt that counts now"


def read_standings(course: Course, assignment: str) -> list[Standing]:
    """Everyone's marks as they are stored, before groups, deadlines and all else that `totals` applies."""
    with connect(course) as database, database.begin() as connection:
        return load_standings(connection, course, assignment, current_records(connection, course, assignment))


def staleness(
    course: Course, assignment: str, records: dict[str, StoredResult], students: set[str]
) -> dict[str, Staleness]:
    """Those of `students` whose scores are not of the work and the master as they now stand, with the cause."""
    fingerprint = graded_against(course, assignment, read_materials(course, assignment))
    stale = dict.fromkeys(sorted(students & set(withdrawn(course, assignment, records))), Staleness.WITHDRAWN)
    for student in sorted(students & set(course.submitters(assignment))):
        if student in records and records[student].fingerprint != fingerprint:
            stale[student] = Staleness.OLD_MASTER
        elif not is_graded(course, assignment, student, records.get(student)):
            stale[student] = Staleness.NEW_WORK
    return stale


def require_current(assignment: str, standings: list[Standing], stale: dict[str, Staleness]) -> None:
    """Raise UserError, asking for `polygrade grade`, if nothing is graded or anyone is `stale`."""
    command = f"run `polygrade grade {assignment}`"
    if not any(standing.marks for standing in standings) and set(stale.values()) <= {Staleness.NEW_WORK}:
        raise UserError(f"nothing is graded for {assignment} yet: {command}.")
    if cause := next(iter(stale.values()), None):
        names = [student for student in stale if stale[student] == cause]
        raise UserError(f"{len(names)} of the submissions, such as {names[0]}'s, {cause}: {command}.")


def load_standings(
    connection: Connection,
    course: Course,
    assignment: str,
    records: dict[str, StoredResult],
    holders: dict[str, str] | None = None,
) -> list[Standing]:
    """Return a standing for everyone who is enrolled or has a record, in order of id.

    `records` come from `current_records`. A student in `holders` has the marks of the partner named there, and
    their own decisions.
    """
    found = connection.execute(ASSIGNMENTS.select().filter_by(name=assignment)).first()
    if found is None:
        return []
    cells = _cells(connection, found.id)
    people = {row.id: row for row in connection.execute(STUDENTS.select())}
    submissions = {row.student_id: row for row in connection.execute(_submissions(found.id))}
    grades: dict[str, dict[tuple[str, str], Row]] = defaultdict(dict)
    for row in connection.execute(_per_cell(api.Grade, found.id)):
        grades[row.student_id][cells[row.cell_id].notebook, cells[row.cell_id].name] = row
    comments: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for row in connection.execute(_per_cell(api.Comment, found.id).where(COMMENTS.c.manual_comment != "")):
        comments[row.student_id][cells[row.cell_id].notebook, cells[row.cell_id].name] = row.manual_comment
    written = {(cell.notebook, cell.name) for cell in cells.values() if cell.type != "GradeCell"}
    never_passed = _never_passed(records) if course.settings.require_passing_solution else set()
    standings = []
    excluded = set(course.layout.student_id_exclude.split(","))
    holders = holders or {}
    for student in sorted({*people, *records, *holders} - excluded):
        holder = holders.get(student, student)
        record = records.get(holder, NOT_HANDED_IN)
        marks = [
            _mark(
                score,
                grade,
                cells[grade.cell_id].max_score,
                (score.notebook, score.cell) in written,
                never_passed,
            )
            for score in record.scores
            if (grade := grades[holder].get((score.notebook, score.cell)))
        ]
        marks = [_as_released(mark, record) for mark in marks]
        notes = _notes(record, marks)
        person, submission = people.get(student), submissions.get(holder)
        standings.append(
            Standing(
                student,
                worst_status(notes),
                first_name=getattr(person, "first_name", None) or "",
                last_name=getattr(person, "last_name", None) or "",
                email=getattr(person, "email", None) or "",
                notes=notes,
                marks=marks,
                comments=comments[holder],
                submitted_at=_in_utc(submission.timestamp if submission else None),
                graded_as=holders.get(student, ""),
                worth=sum(cell.max_score or 0.0 for cell in cells.values()),
                submission=record.submission,
            )
        )
    decisions = _decisions(connection, assignment)
    return [_decided(standing, decisions.get(standing.student)) for standing in standings]


def decided_students(connection: Connection, assignment: str, holders: dict[str, str]) -> set[str]:
    """Those whose standings are `decided`, without the cost of loading everyone's."""
    decided = set()
    for student, event in _decisions(connection, assignment).items():
        record = read_result(connection, assignment, holders.get(student, student))
        if _decided(Standing(student, Status.GRADED, submission=record.submission), event).decided:
            decided.add(student)
    return decided


def _decisions(connection: Connection, assignment: str) -> dict[str, Event]:
    return {event.student: event for event in read_events(connection, assignment, question="")}


def _mark(score: StoredScore, grade: Row, max_score: float, written: bool, never_passed: set[str]) -> Mark:
    unknown = grade.auto_score is None and grade.manual_score is None
    mark = Mark(
        score.notebook,
        score.cell,
        max_score,
        written or score.outcome is Outcome.FOR_MARKER,
        score.outcome,
        grade.auto_score,
        grade.manual_score,
        grade.extra_credit or 0.0,
        awaits_marking=bool(unknown or grade.needs_manual_grade),
        hint=score.hint,
        mistake=score.mistake,
    )
    if mark.key in never_passed and grade.manual_score is None:
        return replace(mark, awaits_marking=True, never_passed=True)
    return replace(mark, awaits_marking=True) if mark.out_of_range else mark


def _as_released(mark: Mark, record: StoredResult) -> Mark:
    """For work on an earlier release."""
    if mark.key in record.lacked:
        return replace(mark, relief=Relief.NOT_RELEASED)
    points = record.as_released.get(mark.key, 0.0)
    if mark.manual_score is None and points > mark.earned:
        return replace(
            mark, relief=Relief.AS_RELEASED, at_least=points, awaits_marking=False, never_passed=False
        )
    return mark


def _never_passed(records: dict[str, StoredResult]) -> set[str]:
    """The tests that neither the solution nor any student passes."""
    failed = {key for record in records.values() for key in record.solution_failures}
    if not failed:
        return failed
    return failed - {
        score.key
        for record in records.values()
        for score in record.scores
        if score.outcome in (Outcome.PASSED, Outcome.PARTIAL)
    }


def _notes(record: StoredResult, marks: list[Mark]) -> list[Note]:
    """Work that could not be graded waits for whichever marks it lacks."""
    unscored = tuple(mark.key for mark in marks if mark.outcome in (Outcome.NOT_RUN, Outcome.GRADER_FAULT))
    ungraded = (Status.UNREADABLE, Status.GRADER_FAULT)
    notes = [replace(note, waits_for=unscored) if note.status in ungraded else note for note in record.notes]
    for mark in marks:
        if mark.out_of_range:
            side = "below 0" if mark.score < 0 else f"above the maximum of {mark.max_score:g}"
            text, cause = f"{mark.cell} is marked {mark.manual_score:g}, {side}", "a mark is out of range"
        elif mark.manual_score is not None and mark.awaits_marking:
            text, cause = (
                f"{mark.cell} has changed since it was marked: confirm the mark",
                "a mark needs confirming",
            )
        else:
            continue
        notes.append(Note(Status.NEEDS_A_LOOK, text, cause, mark.notebook, mark.cell, (mark.key,)))
    return notes


def _decided(standing: Standing, event: Event | None) -> Standing:
    """An excusal holds whatever is handed in. Any other decision is about the work as it was."""
    if event and event.action is Action.EXCUSED:
        return replace(standing, excused=True)
    if not event or event.details["submission"] != standing.submission:
        return standing
    return replace(
        standing, accepted=frozenset(event.details.get("notes", ())), given_total=event.details.get("total")
    )


def _cells(connection: Connection, assignment_id: str) -> dict[str, Row]:
    cell, notebook, test, task = (
        m.__table__ for m in (api.BaseCell, api.Notebook, api.GradeCell, api.TaskCell)
    )
    max_score = func.coalesce(test.c.max_score, task.c.max_score).label("max_score")
    query = select(cell.c.id, cell.c.name, cell.c.type, notebook.c.name.label("notebook"), max_score)
    query = query.select_from(cell.join(notebook).outerjoin(test).outerjoin(task))
    return {row.id: row for row in connection.execute(query.where(notebook.c.assignment_id == assignment_id))}


def _submissions(assignment_id: str) -> Select:
    columns = (SUBMISSIONS.c.student_id, SUBMISSIONS.c.timestamp)
    return select(*columns).where(SUBMISSIONS.c.assignment_id == assignment_id)


def _per_cell(model: Any, assignment_id: str) -> Select:
    joined = model.__table__.join(SUBMITTED_NOTEBOOKS).join(SUBMISSIONS)
    query = select(model.__table__, SUBMISSIONS.c.student_id).select_from(joined)
    return query.where(SUBMISSIONS.c.assignment_id == assignment_id)


def _in_utc(moment: datetime | None) -> datetime | None:
    return moment.replace(tzinfo=UTC) if moment else None
