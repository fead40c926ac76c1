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
from polygrade.grading.corrections import Corrections
from polygrade.grading.engine import Engine, cannot_isolate, require_runnable
from polygrade.plan import Plan
from polygrade.records import Note, Relief, Standing, Status
from polygrade.repair.submission import Submission
from polygrade.run.host import CORES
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
    graded: int
    unchanged: int
    changes: list[Change]
    standings: list[Standing]
    warnings: list[str]  # about the class as a whole


def grade_assignment(
    course: Course,
    assignment: str,
    engine: Engine,
    *,
    jobs: int = CORES,
    force: bool,
    isolated: bool,
    scheduler: str | None = None,
) -> GradingRun:
    """Bring the gradebook up to date for the students whom `CourseDirectory.student_id` names: by default, all.

    A group's work is graded once, under the id of one member.
    """
    chosen = course.layout.student_id
    refuse_unhonoured(course.converter(Autograde), "autograde")
    require_runnable(isolated=isolated and not scheduler)
    with course.locked(assignment), connect(course) as database:
        moved = place_counted_attempts(course, assignment)
        totals = Totals(course, database)
        work = totals.handins(assignment).work
        submitters = sorted({work[student].holder for student in matching(work, chosen)})
        materials = read_materials(course, assignment)
        fingerprint = graded_against(course, assignment, materials)
        records = totals.records(assignment)
        due = students_to_grade(
            course, assignment, submitters, {} if force else records, fingerprint, isolated
        )
        gone = dict.fromkeys(matching(withdrawn(course, assignment, records), chosen), _WITHDRAWN)
        gone |= {
            student: _IN_A_GROUP
            for holder in submitters
            for student in (*work[holder].copies, *work[holder].others)
            if student != holder and (student not in records or records[student]["scores"])
        }
        if not submitters and not gone:
            folder = os.path.relpath(course.submitted("STUDENT" if chosen == "*" else chosen, assignment))
            raise UserError(
                f"nothing is submitted for {assignment}: run `polygrade collect`, or fill {folder}/."
            )
        changes = []
        if due or gone:
            plan = prepare(course, assignment, materials, engine, isolated=isolated)
            writer = Writer(course, database, plan, isolated=isolated, fingerprint=fingerprint)
            run = partial(_results, engine, jobs, scheduler, isolated)
            corrections = Corrections(course, plan)
            corrections.run_earlier_tests(due, engine, run)
            job = _Class(course, database, writer, assignment, corrections, force)
            job.set_aside(gone)
            with closing(run(plan, job.submissions(due))) as results:
                changes = job.store(
                    tqdm(results, assignment, len(due), unit=" students", smoothing=0.02, disable=None)
                )
            totals = Totals(course, database)
            records = totals.records(assignment)
        standings = totals.stored(assignment)
        with suppress(UserError):  # a fault in the deadlines is for the commands that need them to report
            standings = totals.standings(assignment)
            store_penalties(course, assignment, standings)
    failures = {
        key: cause for one in submitters for key, cause in records.get(one, {}).get("unproven", {}).items()
    }
    shown = [one for one in standings if matching([one.student], chosen)]
    warnings = [*_about_model(failures, standings), *_about_releases(shown)]
    warnings += [
        f"Another attempt counts now, so your edits in submitted/ have moved to {path}" for path in moved
    ]
    return GradingRun(len(due), len(submitters) - len(due), changes, shown, warnings)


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
    """The plan, completed by a run of the solution under the same conditions as the students'."""
    return engine.complete(
        make_plan(course, assignment, materials, isolated=isolated and not cannot_isolate())
    )[0]


class _Class:
    """Reads submissions and stores their results, between the hooks that the course gave nbgrader."""

    def __init__(
        self,
        course: Course,
        database: Database,
        writer: Writer,
        assignment: str,
        corrections: Corrections,
        force: bool,
    ) -> None:
        self._course, self._database, self._writer = course, database, writer
        self._assignment, self._corrections, self._force = assignment, corrections, force
        self._converter = course.converter(Autograde)
        self._digests: dict[str, str] = {}

    def set_aside(self, notes: dict[str, Note]) -> None:
        """Take away the scores of students whose own folders no longer count. Their manual marks stay."""
        for student, note in notes.items():
            self._writer.write(Result(student, [], [note]), "")
            if self._converter.create_student:
                self._writer.enrol(student)

    def submissions(self, students: list[str]) -> Iterator[Submission]:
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

    def store(self, results: Iterable[Result]) -> list[Change]:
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


def _about_model(failures: dict[str, str], standings: list[Standing]) -> Iterator[str]:
    withheld = {f"{mark.notebook}/{mark.cell}" for one in standings for mark in one.marks if mark.unproven}
    for key, cause in failures.items():
        notebook, _, test = key.partition("/")
        outcome = (
            "No student passes it either, so its scores are withheld. Mend the test or the master and grade again, "
            "or accept the scores with `c.Polygrade.require_passing_solution = False`."
        )
        yield f"{notebook}.ipynb: the model answer fails the test {test} ({cause}). " + (
            outcome if key in withheld else "Its scores stand."
        )
