"""Grades what is new or changed in one assignment: repair, run and score on the engine, then store."""

import os
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial

from nbgrader.converters import Autograde
from sqlalchemy.engine import Engine as Database
from tqdm import tqdm

from polygrade.course.config import refuse_unhonoured
from polygrade.course.folder import Course, matching
from polygrade.course.materials import Materials, make_plan, read_materials
from polygrade.errors import UserError
from polygrade.grading.corrections import Corrections, Run
from polygrade.grading.engine import Engine, cannot_isolate, require_runnable
from polygrade.plan import Plan
from polygrade.records import Note, Relief, Standing, Status
from polygrade.repair.submission import Submission
from polygrade.run.host import JOBS
from polygrade.score.results import Result
from polygrade.store.gradebook import connect, enrolled
from polygrade.store.progress import (
    graded_against,
    last_graded,
    students_to_grade,
    submission_digest,
    submission_of,
    withdrawn,
)
from polygrade.store.results import StoredResult
from polygrade.store.writer import Change, Writer
from polygrade.totals.penalties import store_penalties
from polygrade.totals.standings import Totals, place_counted_attempts

_WITHDRAWN = Note(Status.MISSING, "the submission's folder has gone; its marks are kept in case it returns")
_IN_A_GROUP = Note(Status.MISSING, "their group's work is graded in a partner's folder")
_NOT_ENROLLED = Note(
    Status.UNREADABLE,
    "not in the gradebook, and Autograde.create_student is False: add them with `nbgrader db student add`",
)


@dataclass(frozen=True)
class GradingRun:
    """What `grade_assignment` did. A group counts once in `graded` and `unchanged`."""

    graded: int
    unchanged: int
    changes: list[Change]
    standings: list[Standing]
    warnings: list[str]  # about the class as a whole
    is_different: bool  # whether any points, or the work or master that they are for, changed


@dataclass(frozen=True)
class _Pending:
    """What a run has to do, among the students who were chosen."""

    submitters: list[str]  # those whose folders hold work that counts
    due: list[str]  # those of them to grade
    set_aside: dict[str, Note]  # students whose own folders no longer count, and why
    materials: Materials
    fingerprint: str


def grade_assignment(
    course: Course,
    assignment: str,
    engine: Engine,
    *,
    jobs: int = JOBS,
    force: bool,
    isolated: bool,
    scheduler: str | None = None,
) -> GradingRun:
    """Bring the gradebook up to date for the students whom `CourseDirectory.student_id` names: by default, all.

    It grades `jobs` at a time here, or on the Dask cluster at `scheduler`. With `force`, unchanged work is graded
    too. A group's work is graded once, under the id of one member. Raises UserError if nothing is submitted, the
    assignment is locked, or a fault would affect everyone. What was stored by then is kept.
    """
    refuse_unhonoured(course.converter(Autograde), "autograde")
    require_runnable(isolated=isolated and not scheduler)
    with course.locked(assignment), connect(course) as database:
        moved = place_counted_attempts(course, assignment)
        totals, changes = Totals(course, database), []
        pending = _find_pending(course, assignment, totals, force=force, isolated=isolated)
        before = _graded_on(totals.records(assignment))
        if pending.due or pending.set_aside:
            plan = prepare(course, assignment, pending.materials, engine, isolated=isolated)
            batch = _Batch(course, database, plan, pending, force=force, isolated=isolated)
            changes = batch.grade(engine, partial(_results, engine, jobs, scheduler, isolated))
            totals = Totals(course, database)
        records = totals.records(assignment)
        standings = _standings_with_penalties(course, assignment, totals)
    shown = [one for one in standings if matching([one.student], course.layout.student_id)]
    warnings = [
        *_about_solution([records[one] for one in pending.submitters if one in records], standings),
        *_about_releases(shown),
        *(f"Another attempt counts now, so your edits in submitted/ have moved to {path}" for path in moved),
    ]
    unchanged, is_different = len(pending.submitters) - len(pending.due), before != _graded_on(records)
    return GradingRun(len(pending.due), unchanged, changes, shown, warnings, is_different)


def _graded_on(records: dict[str, StoredResult]) -> dict[str, object]:
    """Each student's points, with the digests of the master and the work that gave them."""
    return {
        student: (record.fingerprint, record.submission, [score.points for score in record.scores])
        for student, record in records.items()
    }


def _find_pending(
    course: Course, assignment: str, totals: Totals, *, force: bool, isolated: bool
) -> _Pending:
    chosen, work = course.layout.student_id, totals.handins(assignment).work
    submitters = sorted({work[student].holder for student in matching(work, chosen)})
    materials = read_materials(course, assignment)
    fingerprint = graded_against(course, assignment, materials)
    records = totals.records(assignment)
    due = students_to_grade(course, assignment, submitters, {} if force else records, fingerprint, isolated)
    set_aside = dict.fromkeys(matching(withdrawn(course, assignment, records), chosen), _WITHDRAWN)
    set_aside |= {
        student: _IN_A_GROUP
        for holder in submitters
        for student in (*work[holder].copies, *work[holder].others)
        if student != holder and (student not in records or records[student].scores)
    }
    if not submitters and not set_aside:
        folder = os.path.relpath(course.submitted("STUDENT" if chosen == "*" else chosen, assignment))
        raise UserError(f"nothing is submitted for {assignment}: run `polygrade collect`, or fill {folder}/.")
    return _Pending(submitters, due, set_aside, materials, fingerprint)


def _standings_with_penalties(course: Course, assignment: str, totals: Totals) -> list[Standing]:
    """Also stores the penalties. A fault in the deadlines is left for the commands that need them to report."""
    standings = totals.stored(assignment)
    with suppress(UserError):
        standings = totals.standings(assignment)
        store_penalties(course, assignment, standings)
    return standings


def _results(
    engine: Engine,
    jobs: int,
    scheduler: str | None,
    isolated: bool,
    plan: Plan,
    submissions: Iterator[Submission],
) -> Generator[Result, None, None]:
    if scheduler:
        from polygrade.grading.cluster import Cluster

        with Cluster(scheduler, plan, isolated=isolated) as cluster:
            yield from cluster.grade(submissions)
    else:
        with engine.grader(plan) as grader:
            yield from engine.map(grader.grade, submissions, jobs)


def prepare(course: Course, assignment: str, materials: Materials, engine: Engine, *, isolated: bool) -> Plan:
    """Return the plan, completed by a run of the solution under the same conditions as the students'.

    Raises UserError if a master or a hidden check is broken.
    """
    return engine.complete(
        make_plan(course, assignment, materials, isolated=isolated and not cannot_isolate())
    )[0]


class _Batch:
    """Grades and stores the pending submissions, and calls the hooks that the course gave nbgrader around each."""

    def __init__(
        self,
        course: Course,
        database: Database,
        plan: Plan,
        pending: _Pending,
        *,
        force: bool,
        isolated: bool,
    ) -> None:
        self._course, self._database, self._plan, self._pending = course, database, plan, pending
        self._assignment, self._force = plan.assignment, force
        self._writer = Writer(course, database, plan, isolated=isolated, fingerprint=pending.fingerprint)
        self._corrections = Corrections(course, plan)
        self._converter = course.converter(Autograde)
        self._digests: dict[str, str] = {}

    def grade(self, engine: Engine, run: Run) -> list[Change]:
        """Return how students' automatic points moved. `run` grades submissions against a plan."""
        due = self._pending.due
        self._corrections.run_earlier_tests(due, engine, run)
        self._set_aside(self._pending.set_aside)
        with closing(run(self._plan, self._submissions(due))) as results:
            return self._store(
                tqdm(results, self._assignment, len(due), unit=" students", smoothing=0.02, disable=None)
            )

    def _set_aside(self, notes: dict[str, Note]) -> None:
        """Take away the scores of students whose own folders no longer count. Their manual marks stay."""
        for student, note in notes.items():
            self._writer.write(Result(student, [], [note]), "")
            if self._converter.create_student:
                self._writer.enrol(student)

    def _submissions(self, students: list[str]) -> Iterator[Submission]:
        course, assignment = self._course, self._assignment
        known = set(students) if self._converter.create_student else enrolled(self._database)
        for student in students:
            course.before_converting(
                self._converter, assignment, student, course.submitted(student, assignment)
            )
            submission = submission_of(course, assignment, student)
            self._digests[student] = submission_digest(submission)
            submission = self._corrections.with_release(submission)
            if student not in known:
                self._writer.write(Result(student, [], [_NOT_ENROLLED]), self._digests[student])
            else:
                yield (
                    submission
                    if self._force
                    else replace(submission, graded=last_graded(course, assignment, student))
                )

    def _store(self, results: Iterable[Result]) -> list[Change]:
        course, assignment, changes = self._course, self._assignment, []
        for result in results:
            student = result.student
            changes.append(
                self._writer.write(result, self._digests.pop(student), self._corrections.of(student))
            )
            if result.files:
                course.after_converting(
                    self._converter, assignment, student, course.submitted(student, assignment)
                )
        return sorted(filter(None, changes), key=lambda change: change.student)


def _about_releases(standings: list[Standing]) -> Iterator[str]:
    earlier = (Relief.NOT_RELEASED, Relief.AS_RELEASED)
    if counts := Counter(mark.cell for one in standings for mark in one.marks if mark.relief in earlier):
        questions = ", ".join(f"{cell} ({count} of {len(standings)})" for cell, count in counts.items())
        yield (
            f"Work on an earlier release loses nothing on what is new or corrected: {questions}. "
            "To count one for everyone, name it in Term.enforce."
        )


def _about_solution(records: list[StoredResult], standings: list[Standing]) -> Iterator[str]:
    failures = {key: cause for record in records for key, cause in record.solution_failures.items()}
    withheld = {mark.key for one in standings for mark in one.marks if mark.never_passed}
    for key, cause in failures.items():
        notebook, _, test = key.partition("/")
        outcome = (
            "No student passes it either, so its scores are withheld. Mend the test or the master and grade again, "
            "or accept the scores with `c.Polygrade.require_passing_solution = False`."
        )
        yield f"{notebook}.ipynb: the model answer fails the test {test} ({cause}). " + (
            outcome if key in withheld else "Its scores stand."
        )
