"""Grading for tests that are about totals: the engine runs each different notebook once, and its result is reused."""

from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

from polygrade.course.folder import Course
from polygrade.grading import grade_assignment
from polygrade.records import RECEIPTS

_PLANS, _RESULTS = {}, {}


class RememberingEngine:
    def __init__(self, engine):
        self._engine = engine

    def complete(self, plan):
        if (key := repr(plan.notebooks)) not in _PLANS:
            _PLANS[key] = self._engine.complete(plan)[0].notebooks
        return replace(plan, notebooks=_PLANS[key]), []

    @contextmanager
    def grader(self, plan):
        masters = hash(repr(plan.notebooks))

        def grade(submission):
            receipts = {name: data for name, data in submission.files.items() if name in RECEIPTS}
            work = {name: data for name, data in submission.files.items() if name not in RECEIPTS}
            if (key := (masters, *sorted(work.items()), repr(submission.release))) not in _RESULTS:
                with self._engine.grader(plan) as grader:
                    _RESULTS[key] = grader.grade(replace(submission, files=work, graded={}))
            result = _RESULTS[key]
            return replace(result, student=submission.student, files=result.files and result.files | receipts)

        yield SimpleNamespace(grade=grade)

    def map(self, work, jobs, threads):
        return map(work, jobs)


def grade_quickly(engine, assignment):
    return grade_assignment(Course.open(), assignment, RememberingEngine(engine), force=False, isolated=True)
