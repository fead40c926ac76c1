"""Grades what is new or changed in one assignment: repair, run and score on the engine, then store."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from nbgrader.converters import Autograde
from sqlalchemy.engine import Engine as Database
from tqdm import tqdm

from polygrade.course.config import refuse_unhonoured
from polygrade.course.folder import Course, matching
from polygrade.course.materials import Materials, make_plan, read_materials
from polygrade.engine.local import Engine, cannot_isolate, require_runnable
from polygrade.errors import UserError
from polygrade.lms.deadlines import store_penalties, with_deadlines
from polygrade.plan import Plan
from polygrade.records import Note, Standing, Status
from polygrade.repair.submission import Submission
from polygrade.run.host import CORES
from polygrade.score.results import Result
from polygrade.store.gradebook import connect, enrolled
from polygrade.store.progress import (
    current_records,
    last_graded,
    students_to_grade,
    submission_digest,
    submission_of,
    withdrawn,
)
from polygrade.store.standings import load_standings
from polygrade.store.writer import Change, Writer

_WITHDRAWN = Note(Status.MISSING, "the submission's folder has gone; its marks are kept in case it returns")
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
    """Bring the gradebook up to date for the students whom `CourseDirectory.student_id` names: by default, all."""
    chosen = course.layout.student_id
    submitters = matching(course.submitters(assignment), chosen)
    refuse_unhonoured(course.converter(Autograde), "autograde")
    require_runnable(isolated=isolated and not scheduler)
    with course.locked(assignment), connect(course) as database:
        materials = read_materials(course, assignment)
        with database.begin() as connection:
            records = current_records(connection, course, assignment)
        due = students_to_grade(
            course, assignment, submitters, {} if force else records, materials.fingerprint, isolated
        )
        gone, changes = matching(withdrawn(course, assignment, records), chosen), []
        if not submitters and not gone:
            folder = os.path.relpath(course.submitted("STUDENT" if chosen == "*" else chosen, assignment))
            raise UserError(
                f"nothing is submitted for {assignment}: run `polygrade collect`, or fill {folder}/."
            )
        if due or gone:
            plan = prepare(course, assignment, materials, engine, isolated=isolated)
            writer = Writer(course, database, plan, isolated=isolated)
            for student in gone:
                writer.write(Result(student, [], [_WITHDRAWN]), "")
            job = _Class(course, database, writer, assignment, force)
            with ExitStack() as cleanup:
                if scheduler:
                    from polygrade.engine.cluster import Cluster

                    cluster = cleanup.enter_context(Cluster(scheduler, plan, isolated=isolated))
                    results = cluster.grade(job.submissions(due))
                else:
                    results = engine.map(
                        cleanup.enter_context(engine.grader(plan)).grade, job.submissions(due), jobs
                    )
                changes = job.store(
                    tqdm(results, assignment, len(due), unit=" students", smoothing=0.02, disable=None)
                )
        with database.begin() as connection:
            records = current_records(connection, course, assignment)
            standings = load_standings(connection, course, assignment, records)
        with suppress(UserError):  # a fault in the deadlines is for the commands that need them to report
            store_penalties(course, assignment, with_deadlines(course, assignment, standings))
    failures = {
        key: cause for one in submitters for key, cause in records.get(one, {}).get("unproven", {}).items()
    }
    shown = [one for one in standings if matching([one.student], chosen)]
    return GradingRun(
        len(due), len(submitters) - len(due), changes, shown, list(_about_model(failures, standings))
    )


def prepare(course: Course, assignment: str, materials: Materials, engine: Engine, *, isolated: bool) -> Plan:
    """The plan, completed by a run of the solution under the same conditions as the students'."""
    return engine.complete(
        make_plan(course, assignment, materials, isolated=isolated and not cannot_isolate())
    )[0]


class _Class:
    """Reads submissions and stores their results, between the hooks that the course gave nbgrader."""

    def __init__(
        self, course: Course, database: Database, writer: Writer, assignment: str, force: bool
    ) -> None:
        self._course, self._database, self._writer = course, database, writer
        self._assignment, self._force = assignment, force
        self._converter = course.converter(Autograde)
        self._digests: dict[str, str] = {}

    def submissions(self, students: list[str]) -> Iterator[Submission]:
        course, assignment = self._course, self._assignment
        known = set(students) if self._converter.create_student else enrolled(self._database)
        for student in students:
            course.before_converting(
                self._converter, assignment, student, course.submitted(student, assignment)
            )
            submission = submission_of(course, assignment, student)
            self._digests[student] = submission_digest(submission)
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
            changes.append(self._writer.write(result, self._digests.pop(student)))
            if result.files:
                course.after_converting(
                    self._converter, assignment, student, course.submitted(student, assignment)
                )
        return sorted(filter(None, changes), key=lambda change: change.student)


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
