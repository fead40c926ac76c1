"""Tells which submissions are graded as they now stand."""

from sqlalchemy import select
from sqlalchemy.engine import Connection

from polygrade.course.folder import Course
from polygrade.course.materials import Materials, digest
from polygrade.records import Status
from polygrade.repair.submission import Submission, read_submission
from polygrade.store.nbgrader_tables import ASSIGNMENTS, SUBMISSIONS
from polygrade.store.releases import times_replaced
from polygrade.store.results import StoredResult, read_results


def submission_of(course: Course, assignment: str, student: str) -> Submission:
    """Read the student's files in submitted/, within the course's limits."""
    folder = course.submitted(student, assignment)
    return read_submission(student, folder, course.limits.submission_mb, course.limits.files)


def last_graded(course: Course, assignment: str, student: str) -> dict[str, bytes]:
    """The student's executed notebooks, by name."""
    return {path.stem: path.read_bytes() for path in course.autograded(student, assignment).glob("*.ipynb")}


def submission_digest(submission: Submission) -> str:
    """Return a digest that changes when the submission's files, or those that were refused, do."""
    return digest(
        submission.files, dict.fromkeys([*(note.text for note in submission.notes), *submission.refused], b"")
    )


def graded_against(course: Course, assignment: str, materials: Materials) -> str:
    """The fingerprint of all that a record depends on, other than the submission."""
    replaced = times_replaced(course, assignment)
    return f"{materials.fingerprint}, release {replaced + 1}" if replaced else materials.fingerprint


def current_records(connection: Connection, course: Course, assignment: str) -> dict[str, StoredResult]:
    """Return the records by student, except those whose gradebook rows or autograded notebook have gone."""
    query = select(SUBMISSIONS.c.student_id).join(ASSIGNMENTS).where(ASSIGNMENTS.c.name == assignment)
    stored = set(connection.scalars(query))
    return {
        student: record
        for student, record in read_results(connection, assignment).items()
        if not record.scores or (student in stored and _has_notebook(course, assignment, student, record))
    }


def _has_notebook(course: Course, assignment: str, student: str, record: StoredResult) -> bool:
    return (course.autograded(student, assignment) / f"{record.scores[0].notebook}.ipynb").is_file()


def is_graded(course: Course, assignment: str, student: str, record: StoredResult | None) -> bool:
    """Whether the record is of the files that are in submitted/ now."""
    return record is not None and record.submission == submission_digest(
        submission_of(course, assignment, student)
    )


def withdrawn(course: Course, assignment: str, records: dict[str, StoredResult]) -> list[str]:
    """The students who have scores for work that is no longer in submitted/."""
    scored = [student for student, record in records.items() if record.scores]
    return [student for student in scored if not course.submitted(student, assignment).is_dir()]


def students_to_grade(
    course: Course,
    assignment: str,
    students: list[str],
    records: dict[str, StoredResult],
    fingerprint: str,
    isolated: bool,
) -> list[str]:
    """Return those of `students` whose record may not be what grading them now would give.

    `fingerprint` comes from `graded_against`.
    """

    def is_done(student: str) -> bool:
        record = records.get(student)
        if not record or (record.fingerprint, record.isolated) != (fingerprint, isolated):
            return False
        return not _is_worth_retrying(record) and is_graded(course, assignment, student, record)

    return [student for student in students if not is_done(student)]


def _is_worth_retrying(record: StoredResult) -> bool:
    """Whether the cause may have gone unnoticed: a library was installed, a disk cleared or the student enrolled."""
    statuses = {note.status for note in record.notes}
    not_enrolled = Status.UNREADABLE in statuses and not record.scores
    return bool(record.held) or Status.GRADER_FAULT in statuses or not_enrolled
