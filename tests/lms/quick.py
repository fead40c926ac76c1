"""Grading for tests that are about totals: the engine runs each different notebook once, and its result is reused."""

from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

from polygrade.course.folder import Course
from polygrade.grading.assignment import grade_assignment
from polygrade.records import RECEIPTS


class RememberingEngine:
    def __init__(self, engine, cleanup):
        self._engine, self._cleanup = engine, cleanup
        self._plans, self._graders, self._results = {}, {}, {}

    def complete(self, plan):
        if (key := repr(plan.notebooks)) not in self._plans:
            self._plans[key] = self._engine.complete(plan)[0].notebooks
        return replace(plan, notebooks=self._plans[key]), []

    @contextmanager
    def grader(self, plan):
        if (key := repr(plan.notebooks)) not in self._graders:
            self._graders[key] = self._cleanup.enter_context(self._engine.grader(plan))
        yield SimpleNamespace(grade=partial(self._grade, self._graders[key]))

    def map(self, work, jobs, threads):
        return map(work, jobs)

    def _grade(self, grader, submission):
        receipts = {name: data for name, data in submission.files.items() if name in RECEIPTS}
        work = {name: data for name, data in submission.files.items() if name not in RECEIPTS}
        if (key := (grader, *sorted(work.items()), repr(submission.release))) not in self._results:
            self._results[key] = grader.grade(replace(submission, files=work, graded={}))
        result = self._results[key]
        return replace(result, student=submission.student, files=result.files and result.files | receipts)


@contextmanager
def quick_grading(engine):
    """Gives the function that grades an assignment of the course in the working directory."""
    with ExitStack() as cleanup:
        quick = RememberingEngine(engine, cleanup)
        yield lambda name="ps1-sums": grade_assignment(Course.open(), name, quick, force=False, isolated=True)
