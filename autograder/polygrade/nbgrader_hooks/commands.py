"""What takes the place of nbgrader's converters. Each is given the converter and its own `start`."""

from collections.abc import Callable
from typing import Any

import nbformat

from polygrade.authoring.release import release_assignment
from polygrade.course.folder import Course, matching
from polygrade.errors import UserError
from polygrade.grading.assignment import GradingRun, grade_assignment
from polygrade.grading.engine import start_engine
from polygrade.publish.feedback import write_feedback
from polygrade.publish.summary import grading_summary
from polygrade.records import RECEIPTS
from polygrade.totals.standings import final_standings

Start = Callable[[], None]


def generate_assignment(converter: Any, _: Start) -> None:
    course = Course.of(converter)
    with start_engine() as engine:
        for assignment in _assignments(course):
            for line in release_assignment(course, assignment, engine).summary():
                converter.log.info("%s", line)


def autograde(converter: Any, _: Start) -> None:
    course = Course.of(converter)
    for assignment in _assignments(course):
        _grade(converter, course, assignment, force=converter.force)


def graded_notebook(converter: Any, job: dict[str, str]) -> Any:
    """Grade one student, and give nbgrader the notebook that it is converting."""
    course, assignment = Course.of(converter, student_id=job["student"]), job["assignment"]
    # nbgrader has emptied the student's folder, so their first notebook finds them ungraded.
    (standing,) = _grade(converter, course, assignment, force=False).standings
    return nbformat.read(
        course.autograded(standing.holder, assignment) / f"{job['notebook']}.ipynb", as_version=4
    )


def generate_feedback(converter: Any, _: Start) -> None:
    course = Course.of(converter)
    for assignment in _assignments(course):
        with course.locked(assignment):
            pages = write_feedback(
                course, assignment, final_standings(course, assignment, course.layout.student_id)
            )
        converter.log.info("%s: wrote the pages of %s", assignment, ", ".join(pages) or "nobody")


def release_feedback(exchange: Any, release: Start) -> None:
    """The pages that have been generated are brought up to date first."""
    course = Course.of(exchange)
    for assignment in _assignments(course):
        with course.locked(assignment):
            standings = final_standings(course, assignment, course.layout.student_id or "*")
            generated = [one for one in standings if course.feedback(one.student, assignment).exists()]
            write_feedback(course, assignment, generated, keep_current=True)
        # nbgrader stops at a page with no receipt, such as that of a partner who handed in nothing themselves.
        folders = {one.student: course.feedback(one.student, assignment) for one in generated}
        if lacking := [
            who for who, own in folders.items() if not all((own / one).exists() for one in RECEIPTS)
        ]:
            exchange.log.warning(
                "The exchange has no submission to send these pages to: %s", ", ".join(lacking)
            )
            excluded = [exchange.coursedir.student_id_exclude, *lacking]
            exchange.coursedir.student_id_exclude = ",".join(filter(None, excluded))
    release()


def _grade(converter: Any, course: Course, assignment: str, *, force: bool) -> GradingRun:
    with start_engine() as engine:
        done = grade_assignment(course, assignment, engine, force=force, isolated=course.settings.sandbox)
    for line in grading_summary(done.standings, done.changes, done.warnings):
        converter.log.info("%s", line)
    return done


def _assignments(course: Course) -> list[str]:
    if found := matching(course.assignments(), course.layout.assignment_id):
        return found
    raise UserError(
        f"no assignment {course.layout.assignment_id!r}. There are: {', '.join(course.assignments())}."
    )
