"""Reads each student's standing back from the gradebook, manual marks included."""

import sys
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
from polygrade.records import Mark, Note, Outcome, Standing, Status, worst_status
from polygrade.store.gradebook import connect, extended_due_date
from polygrade.store.progress import current_records, is_graded

_Submission, _Copy = api.SubmittedAssignment.__table__.c, api.SubmittedNotebook.__table__.c
_Comment = api.Comment.__table__.c


def read_standings(course: Course, assignment: str) -> list[Standing]:
    """Everyone who is enrolled or has handed in, by id. Work that is not graded as it stands is an error."""
    with connect(course) as database, database.begin() as connection:
        records = current_records(connection, course, assignment)
        standings = load_standings(connection, course, assignment, records)
    submitters = course.submitters(assignment)
    if not records:
        raise UserError(f"nothing is graded for {assignment} yet: run `polygrade grade {assignment}`.")
    if stale := [
        student for student in submitters if not is_graded(course, assignment, student, records.get(student))
    ]:
        raise UserError(
            f"{len(stale)} of the submissions, such as {stale[0]}'s, are new or changed since grading: "
            f"run `polygrade grade {assignment}`."
        )
    graded_by = {records[student]["plan"] for student in submitters}
    if len(graded_by) > 1:
        raise UserError(
            f"only part of the class is graded by the latest master: run `polygrade grade {assignment}`."
        )
    if graded_by - {read_materials(course, assignment).fingerprint}:
        advice = f"run `polygrade grade {assignment}` to apply the change"
        print(f"Note: the master, helper or settings have changed since grading; {advice}.", file=sys.stderr)
    return standings


def load_standings(
    connection: Connection, course: Course, assignment: str, records: dict[str, Any]
) -> list[Standing]:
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
    standings = []
    excluded = set(course.layout.student_id_exclude.split(","))
    for student in sorted({*people, *records} - excluded):
        record = records.get(student, {"notes": [[Status.MISSING, "nothing was handed in"]], "scores": []})
        marks = [
            _mark(score, grade, cells[grade.cell_id].max_score, (score[0], score[1]) in written)
            for score in record["scores"]
            if (grade := grades[student].get((score[0], score[1])))
        ]
        notes = [Note(Status(status), text) for status, text in record["notes"]] + _marking_notes(marks)
        person, submission = people.get(student), submissions.get(student)
        standings.append(
            Standing(
                student,
                worst_status(notes),
                first_name=getattr(person, "first_name", None) or "",
                last_name=getattr(person, "last_name", None) or "",
                email=getattr(person, "email", None) or "",
                notes=notes,
                marks=marks,
                comments=comments[student],
                submitted_at=_in_utc(submission.timestamp if submission else None),
                due_at=_in_utc(extended_due_date(found, submission)),
                penalty=(submission.penalty or 0.0) if submission else 0.0,
            )
        )
    return standings


def _mark(score: list[Any], grade: Row, max_score: float, written: bool) -> Mark:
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
    return replace(mark, awaits_marking=True) if mark.out_of_range else mark


def _marking_notes(marks: list[Mark]) -> list[Note]:
    texts = []
    for mark in marks:
        if mark.out_of_range:
            side = "below 0" if mark.score < 0 else f"above the maximum of {mark.max_score:g}"
            texts.append(f"{mark.cell} is marked {mark.manual_score:g}, {side}")
        elif mark.manual_score is not None and mark.awaits_marking:
            texts.append(f"{mark.cell} has changed since it was marked: confirm the mark in Formgrader")
    return [Note(Status.NEEDS_A_LOOK, text) for text in texts]


def _cells(connection: Connection, assignment_id: str) -> dict[str, Row]:
    cell, notebook, test, task = (
        m.__table__ for m in (api.BaseCell, api.Notebook, api.GradeCell, api.TaskCell)
    )
    max_score = func.coalesce(test.c.max_score, task.c.max_score).label("max_score")
    query = select(cell.c.id, cell.c.name, cell.c.type, notebook.c.name.label("notebook"), max_score)
    query = query.select_from(cell.join(notebook).outerjoin(test).outerjoin(task))
    return {row.id: row for row in connection.execute(query.where(notebook.c.assignment_id == assignment_id))}


def _submissions(assignment_id: str) -> Select:
    columns = (_Submission.student_id, _Submission.timestamp, _Submission.extension)
    penalty = func.sum(_Copy.late_submission_penalty).label("penalty")
    joined = api.SubmittedAssignment.__table__.join(api.SubmittedNotebook.__table__)
    return (
        select(*columns, penalty)
        .select_from(joined)
        .where(_Submission.assignment_id == assignment_id)
        .group_by(*columns)
    )


def _per_cell(model: Any, assignment_id: str) -> Select:
    joined = model.__table__.join(api.SubmittedNotebook.__table__).join(api.SubmittedAssignment.__table__)
    query = select(model.__table__, _Submission.student_id).select_from(joined)
    return query.where(_Submission.assignment_id == assignment_id)


def _in_utc(moment: datetime | None) -> datetime | None:
    return moment.replace(tzinfo=UTC) if moment else None
