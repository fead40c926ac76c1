"""Copies the late penalties to where nbgrader keeps its own."""

from sqlalchemy import select

from polygrade.course.folder import Course
from polygrade.records import Standing
from polygrade.store.gradebook import connect
from polygrade.store.nbgrader_tables import ASSIGNMENTS, NOTEBOOKS, SUBMISSIONS, SUBMITTED_NOTEBOOKS

_OF_NOTEBOOK = ASSIGNMENTS.c.id == NOTEBOOKS.c.assignment_id


def store_penalties(course: Course, assignment: str, standings: list[Standing]) -> None:
    """Write the standings' penalties to nbgrader's column, split among notebooks in proportion to score."""
    shares = {
        (one.student, notebook): one.penalty * score / sum(one.by_notebook.values())
        for one in standings
        if one.penalty and not one.graded_as
        for notebook, score in one.by_notebook.items()
    }
    query = select(
        SUBMITTED_NOTEBOOKS.c.id,
        SUBMISSIONS.c.student_id,
        NOTEBOOKS.c.name,
        SUBMITTED_NOTEBOOKS.c.late_submission_penalty,
    )
    query = query.select_from(
        SUBMITTED_NOTEBOOKS.join(NOTEBOOKS).join(SUBMISSIONS).join(ASSIGNMENTS, _OF_NOTEBOOK)
    )
    with connect(course) as database, database.begin() as connection:
        for row, student, notebook, stored in connection.execute(
            query.where(ASSIGNMENTS.c.name == assignment)
        ).all():
            if stored != (share := shares.get((student, notebook))):
                connection.execute(
                    SUBMITTED_NOTEBOOKS.update().filter_by(id=row), {"late_submission_penalty": share}
                )
