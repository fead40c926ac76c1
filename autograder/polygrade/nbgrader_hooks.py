"""For nbgrader_config.py: gives nbgrader's own commands and Formgrader our isolation, judge and secrecy."""

import weakref
from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor

from polygrade.authoring.release import companions
from polygrade.course.folder import Course
from polygrade.course.materials import read_materials
from polygrade.engine.local import require_runnable, start_engine
from polygrade.folders import write_files
from polygrade.grading import prepare
from polygrade.publish.student_view import student_view
from polygrade.score.results import Result
from polygrade.store.gradebook import connect
from polygrade.store.progress import submission_digest, submission_of
from polygrade.store.writer import Writer

# nbgrader makes a preprocessor for each notebook, so what should last a whole command hangs on its converter.
_graders: weakref.WeakKeyDictionary[Any, dict[str, Callable[[str], Result]]] = weakref.WeakKeyDictionary()


class Grade(NbGraderPreprocessor):
    """In place of nbgrader's sanitising and executing: grades and stores as `polygrade grade` does."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        converter, job = self.parent.parent, resources["nbgrader"]
        graders = _graders.setdefault(converter, {})
        if job["assignment"] not in graders:
            cleanup = ExitStack()
            weakref.finalize(converter, cleanup.close)
            config = converter.config.copy()
            config.CourseDirectory = config.CourseDirectory.copy()
            config.CourseDirectory.root = converter.coursedir.root
            graders[job["assignment"]] = _start(Course(config), job["assignment"], cleanup)
        result = graders[job["assignment"]](job["student"])
        for note in result.notes:
            converter.log.warning("%s [%s]: %s", result.student, note.status, note.text)
        return nbformat.reads(result.files[f"{job['notebook']}.ipynb"].decode(), as_version=4), resources


class StudentView(NbGraderPreprocessor):
    """Takes hidden tests and rubrics out of `nbgrader generate_feedback`."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        student_view(nb)
        return nb, resources


def add_helper(assignment: str, student: str, notebooks: list[str]) -> None:
    """After `nbgrader generate_assignment`: put the helper and the data beside the released notebooks."""
    course = Course.open()
    folder = Path(notebooks[0]).parent.resolve()  # `assignment` may be a pattern
    name = next(name for name in course.assignments() if course.source(name).resolve() == folder)
    with start_engine() as engine:
        plan = prepare(course, name, read_materials(course, name), engine, isolated=course.settings.sandbox)
    write_files(course.release(name), companions(plan))


def _start(course: Course, assignment: str, cleanup: ExitStack) -> Callable[[str], Result]:
    isolated = course.settings.sandbox
    require_runnable(isolated=isolated)
    engine = cleanup.enter_context(start_engine())
    plan = prepare(course, assignment, read_materials(course, assignment), engine, isolated=isolated)
    grader = cleanup.enter_context(engine.grader(plan))

    @lru_cache(maxsize=1)  # a student's notebooks come one after another
    def grade(student: str) -> Result:
        submission = submission_of(course, assignment, student)
        with course.locked(assignment), connect(course) as database:
            result = grader.grade(submission)
            Writer(course, database, plan).write(result, submission_digest(submission))
        return result

    return grade
