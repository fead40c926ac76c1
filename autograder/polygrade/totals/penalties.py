"""Copies the late penalties to where nbgrader keeps its own."""

from nbgrader.api import Assignment, Notebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import select

from polygrade.course.folder import Course
from polygrade.records import Standing
from polygrade.store.gradebook import connect

_ASSIGNMENTS, _NOTEBOOKS, _SUBMISSIONS, _COPIES = (
    model.__table__ for model in (Assignment, Notebook, SubmittedAssignment, SubmittedNotebook)
)
_OF_NOTEBOOK = _ASSIGNMENTS.c.id == _NOTEBOOKS.c.assignment_id


def store_penalties(course: Course, assignment: str, standings: list[Standing]) -> None:
    """Write the standings' penalties to nbgrader's column, split among notebooks in proportion to score."""
    shares = {
        (one.student, notebook): one.penalty * score / sum(one.by_notebook.values())
        for one in standings
        if one.penalty and not one.graded_as
        for notebook, score in one.by_notebook.items()
    }
    query = select(
        _COPIES.c.id, _SUBMISSIONS.c.student_id, _NOTEBOOKS.c.name, _COPIES.c.late_submission_penalty
    )
    query = query.select_from(_COPIES.join(_NOTEBOOKS).join(_SUBMISSIONS).join(_ASSIGNMENTS, _OF_NOTEBOOK))
    with connect(course) as database, database.begin() as connection:
        for row, student, notebook, stored in connection.execute(
            query.where(_ASSIGNMENTS.c.name == assignment)
        ).all():
            if stored != (share := shares.get((student, notebook))):
                connection.execute(_COPIES.update().filter_by(id=row), {"late_submission_penalty": share})
