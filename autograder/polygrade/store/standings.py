"""Reads each student's standing back from the gradebook, manual marks included."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Row, Select, func, select
from sqlalchemy.engine import Connection

from polygrade.course.folder import Course
from polygrade.course.materials import read_materials
from polygrade.errors import UserError
from polygrade.records import Mark, Note, Outcome, Relief, Standing, Status, worst_status
from polygrade.store.gradebook import RESULTS, connect, read_record
from polygrade.store.history import Action, Event, read_events
from polygrade.store.progress import current_records, graded_against, is_graded, withdrawn

_Submission = api.SubmittedAssignment.__table__.c
_Comment = api.Comment.__table__.c
_NEW, _OLD_MASTER, _GONE = (
    "are new or changed since grading",
    "were graded before the master, its files, its release, a setting or polygrade changed",
    "have left submitted/, so put them back or, to count them as missing",
)


def read_standings(course: Course, assignment: str) -> list[Standing]:
    """Everyone's marks as they are stored, before groups, deadlines and all else that `totals` applies."""
    with connect(course) as database, database.begin() as connection:
        return load_standings(connection, course, assignment, current_records(connection, course, assignment))


def staleness(course: Course, assignment: str, records: dict[str, Any], students: set[str]) -> dict[str, str]:
    """Those of `students` whose scores are not of the work and the master as they now stand, with the cause."""
    fingerprint = graded_against(course, assignment, read_materials(course, assignment))
    stale = dict.fromkeys(sorted(students & set(withdrawn(course, assignment, records))), _GONE)
    for student in sorted(students & set(course.submitters(assignment))):
        if student in records and records[student]["plan"] != fingerprint:
            stale[student] = _OLD_MASTER
        elif not is_graded(course, assignment, student, records.get(student)):
            stale[student] = _NEW
    return stale


def require_current(assignment: str, standings: list[Standing], stale: dict[str, str]) -> None:
    command = f"run `polygrade grade {assignment}`"
    if not any(standing.marks for standing in standings) and set(stale.values()) <= {_NEW}:
        raise UserError(f"nothing is graded for {assignment} yet: {command}.")
    if cause := next(iter(stale.values()), None):
        names = [student for student in stale if stale[student] == cause]
        raise UserError(f"{len(names)} of the submissions, such as {names[0]}'s, {cause}: {command}.")


def load_standings(
    connection: Connection,
    course: Course,
    assignment: str,
    records: dict[str, Any],
    holders: dict[str, str] | None = None,
) -> list[Standing]:
    """By id. A student in `holders` has the marks of the partner named there, and their own decisions."""
    found = connection.execute(api.Assignment.__table__.select().filter_by(name=assignment)).first()
    if found is None:
        return []
    cells = _cells(connection, found.id)
    people = {row.id: row for row in connection.execute(api.Student.__table__.select())}
    submissions = {row.student_id: row for row in connection.execute(_submissions(found.id))}
    grades: dict[str, dict[tuple[str, str], Row]] = defaultdict(dict)
    for row in connection.execute(_per_cell(api.Grade, found.id)):
        grades[row.student_id][cells[row.cell_id].notebook, cells[row.cell_id].name] = row
    comments: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for row in connection.execute(_per_cell(api.Comment, found.id).where(_Comment.manual_comment != "")):
        comments[row.student_id][cells[row.cell_id].notebook, cells[row.cell_id].name] = row.manual_comment
    written = {(cell.notebook, cell.name) for cell in cells.values() if cell.type != "GradeCell"}
    unproven = _unproven(records) if course.settings.require_passing_solution else set()
    standings = []
    excluded = set(course.layout.student_id_exclude.split(","))
    holders = holders or {}
    for student in sorted({*people, *records, *holders} - excluded):
        holder = holders.get(student, student)
        record = records.get(holder, {"notes": [[Status.MISSING, "nothing was handed in"]], "scores": []})
        marks = [
            _mark(score, grade, cells[grade.cell_id].max_score, (score[0], score[1]) in written, unproven)
            for score in record["scores"]
            if (grade := grades[holder].get((score[0], score[1])))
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
                submission=record.get("submission", ""),
            )
        )
    decisions = _decisions(connection, assignment)
    return [_decided(standing, decisions.get(standing.student)) for standing in standings]


def decided_students(connection: Connection, assignment: str, holders: dict[str, str]) -> set[str]:
    """Those whose standings are `decided`, without the cost of loading everyone's."""
    decided = set()
    for student, event in _decisions(connection, assignment).items():
        record = read_record(connection, RESULTS, assignment, holders.get(student, student)) or {}
        if _decided(Standing(student, Status.GRADED, submission=record.get("submission", "")), event).decided:
            decided.add(student)
    return decided


def _decisions(connection: Connection, assignment: str) -> dict[str, Event]:
    return {event.student: event for event in read_events(connection, assignment, question="")}


def _mark(score: list[Any], grade: Row, max_score: float, written: bool, unproven: set[str]) -> Mark:
    notebook, cell, outcome, _, hint, mistake = score
    unknown = grade.auto_score is None and grade.manual_score is None
    mark = Mark(
        notebook,
        cell,
        max_score,
        written or outcome == Outcome.FOR_MARKER,
        Outcome(outcome),
        grade.auto_score,
        grade.manual_score,
        grade.extra_credit or 0.0,
        awaits_marking=bool(unknown or grade.needs_manual_grade),
        hint=hint,
        mistake=mistake,
    )
    if mark.key in unproven and grade.manual_score is None:
        return replace(mark, awaits_marking=True, unproven=True)
    return replace(mark, awaits_marking=True) if mark.out_of_range else mark


def _as_released(mark: Mark, record: Any) -> Mark:
    """For work on an earlier release."""
    if mark.key in record.get("lacked", ()):
        return replace(mark, relief=Relief.NOT_RELEASED)
    points = record.get("as_released", {}).get(mark.key, 0.0)
    if mark.manual_score is None and points > mark.earned:
        return replace(mark, relief=Relief.AS_RELEASED, at_least=points, awaits_marking=False, unproven=False)
    return mark


def _unproven(records: dict[str, Any]) -> set[str]:
    """The tests that neither the solution nor any student passes."""
    passed = {
        f"{notebook}/{cell}"
        for record in records.values()
        for notebook, cell, outcome, *_ in record["scores"]
        if outcome in (Outcome.PASSED, Outcome.PARTIAL)
    }
    return {key for record in records.values() for key in record.get("unproven", ())} - passed


def _notes(record: Any, marks: list[Mark]) -> list[Note]:
    """Work that could not be graded waits for whichever marks it lacks."""
    notes = [Note(Status(status), *rest[:4], *map(tuple, rest[4:])) for status, *rest in record["notes"]]
    unscored = tuple(mark.key for mark in marks if mark.outcome in (Outcome.NOT_RUN, Outcome.GRADER_FAULT))
    ungraded = (Status.UNREADABLE, Status.GRADER_FAULT)
    notes = [replace(note, waits_for=unscored) if note.status in ungraded else note for note in notes]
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
    columns = (_Submission.student_id, _Submission.timestamp)
    return select(*columns).where(_Submission.assignment_id == assignment_id)


def _per_cell(model: Any, assignment_id: str) -> Select:
    joined = model.__table__.join(api.SubmittedNotebook.__table__).join(api.SubmittedAssignment.__table__)
    query = select(model.__table__, _Submission.student_id).select_from(joined)
    return query.where(_Submission.assignment_id == assignment_id)


def _in_utc(moment: datetime | None) -> datetime | None:
    return moment.replace(tzinfo=UTC) if moment else None
