"""Copies the late penalties to where nbgrader keeps its own."""

from nbgrader.api import Assignment, Notebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import select, update

from polygrade.course.folder import Course
from polygrade.records import Standing
from polygrade.store.gradebook import connect


def store_penalties(course: Course, assignment: str, standings: list[Standing]) -> None:
    """Write the standings' penalties to nbgrader's column, split among notebooks in proportion to score."""
    shares = {
        (one.student, notebook): one.penalty * score / sum(one.by_notebook.values())
        for one in standings
        if one.penalty and not one.graded_as
        for notebook, score in one.by_notebook.items()
    }
    penalty = SubmittedNotebook.late_submission_penalty
    query = select(SubmittedNotebook.id, SubmittedAssignment.student_id, Notebook.name, penalty)
    query = query.join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
    query = query.join(Notebook, Notebook.id == SubmittedNotebook.notebook_id)
    query = query.join(Assignment, Assignment.id == Notebook.assignment_id).where(
        Assignment.name == assignment
    )
    with connect(course) as database, database.begin() as connection:
        for row, student, notebook, stored in connection.execute(query).all():
            if stored != (share := shares.get((student, notebook))):
                connection.execute(update(SubmittedNotebook).filter_by(id=row).values({penalty: share}))
