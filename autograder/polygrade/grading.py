"""Grades what is new or changed in one assignment: repair, run and score on the engine, then store."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace

from tqdm import tqdm

from polygrade.course.folder import Course
from polygrade.course.materials import Materials, make_plan, read_materials
from polygrade.engine.local import Engine, cannot_isolate, require_runnable
from polygrade.engine.solution import require_passing
from polygrade.errors import UserError
from polygrade.plan import Plan
from polygrade.records import Standing
from polygrade.repair.submission import Submission
from polygrade.store.gradebook import connect
from polygrade.store.progress import (
    current_records,
    last_graded,
    students_to_grade,
    submission_digest,
    submission_of,
)
from polygrade.store.standings import load_standings
from polygrade.store.writer import Change, Writer


@dataclass(frozen=True)
class GradingRun:
    graded: int
    unchanged: int
    changes: list[Change]
    standings: list[Standing]


def grade_assignment(
    course: Course,
    assignment: str,
    engine: Engine,
    *,
    jobs: int,
    force: bool,
    isolated: bool,
    scheduler: str | None = None,
) -> GradingRun:
    submitters = course.submitters(assignment)
    if not submitters:
        folder = course.submitted("STUDENT", assignment).relative_to(course.root)
        raise UserError(f"nothing is submitted for {assignment}: run `polygrade collect`, or fill {folder}/.")
    require_runnable(isolated=isolated and not scheduler)
    with course.locked(assignment), connect(course) as database, ExitStack() as cleanup:
        materials = read_materials(course, assignment)
        with database.begin() as connection:
            records = {} if force else current_records(connection, course, assignment)
        students = students_to_grade(course, assignment, records, materials.fingerprint)
        changes, digests = [], {}

        def submissions() -> Iterator[Submission]:
            for student in students:
                submission = submission_of(course, assignment, student)
                digests[student] = submission_digest(submission)
                yield (
                    submission
                    if force
                    else replace(submission, graded=last_graded(course, assignment, student))
                )

        if students:
            plan = prepare(course, assignment, materials, engine, isolated=isolated)
            if scheduler:
                from polygrade.engine.cluster import Cluster

                results = cleanup.enter_context(Cluster(scheduler, plan, isolated=isolated)).grade(
                    submissions()
                )
            else:
                results = engine.map(cleanup.enter_context(engine.grader(plan)).grade, submissions(), jobs)
            writer = Writer(course, database, plan)
            for result in tqdm(
                results, assignment, len(students), unit=" students", smoothing=0.02, disable=None
            ):
                changes.append(writer.write(result, digests.pop(result.student)))
        with database.begin() as connection:
            standings = load_standings(
                connection, course, assignment, current_records(connection, course, assignment)
            )
    changed = sorted(filter(None, changes), key=lambda change: change.student)
    return GradingRun(len(students), len(submitters) - len(students), changed, standings)


def prepare(course: Course, assignment: str, materials: Materials, engine: Engine, *, isolated: bool) -> Plan:
    """The plan, completed by a run of the solution under the same conditions as the students'."""
    plan = make_plan(course, assignment, materials, isolated=isolated and not cannot_isolate())
    plan, _ = engine.complete(plan)
    if course.settings.require_passing_solution:
        require_passing(plan)
    return plan
