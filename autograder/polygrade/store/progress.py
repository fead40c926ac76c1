"""Tells which submissions are graded as they now stand."""

from typing import Any

from nbgrader import api
from sqlalchemy import select
from sqlalchemy.engine import Connection

from polygrade.course.folder import Course
from polygrade.course.materials import digest
from polygrade.records import Status
from polygrade.repair.submission import Submission, read_submission
from polygrade.store.gradebook import RESULTS, read_records


def submission_of(course: Course, assignment: str, student: str) -> Submission:
    folder = course.submitted(student, assignment)
    return read_submission(student, folder, course.limits.submission_mb, course.limits.files)


def last_graded(course: Course, assignment: str, student: str) -> dict[str, bytes]:
    """The student's executed notebooks, by name."""
    return {path.stem: path.read_bytes() for path in course.autograded(student, assignment).glob("*.ipynb")}


def submission_digest(submission: Submission) -> str:
    return digest(submission.files, {note.text: b"" for note in submission.notes})


def current_records(connection: Connection, course: Course, assignment: str) -> dict[str, Any]:
    """The records that the gradebook's rows and the autograded folders still bear out."""
    query = (
        select(api.SubmittedAssignment.student_id)
        .join(api.Assignment)
        .filter(api.Assignment.name == assignment)
    )
    stored = set(connection.scalars(query))
    return {
        student: record
        for student, record in read_records(connection, RESULTS, assignment).items()
        if not record["scores"] or (student in stored and _has_notebook(course, assignment, student, record))
    }


def _has_notebook(course: Course, assignment: str, student: str, record: Any) -> bool:
    return (course.autograded(student, assignment) / f"{record['scores'][0][0]}.ipynb").is_file()


def is_graded(course: Course, assignment: str, student: str, record: Any) -> bool:
    """Whether the record is of the files that are in submitted/ now."""
    return bool(record) and record["submission"] == submission_digest(
        submission_of(course, assignment, student)
    )


def students_to_grade(
    course: Course, assignment: str, records: dict[str, Any], fingerprint: str
) -> list[str]:
    def is_done(student: str) -> bool:
        record = records.get(student)
        if not record or record["plan"] != fingerprint:
            return False
        faulted = any(status == Status.GRADER_FAULT for status, _ in record["notes"])
        # Nothing tells us when a library has been installed or a disk cleared, so these are tried every time.
        return not faulted and not record.get("held") and is_graded(course, assignment, student, record)

    return [student for student in course.submitters(assignment) if not is_done(student)]
