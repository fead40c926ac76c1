"""Checks an assignment, then writes what students get, the executed solutions and the zip to hand out."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import nbformat
from nbgrader import api
from nbgrader.converters import GenerateAssignment
from sqlalchemy import select

from polygrade.authoring.generated import REQUIREMENTS, recogniser, text_digest
from polygrade.authoring.leaks import find_leaks, without_markers
from polygrade.course.config import refuse_unhonoured
from polygrade.course.folder import Course
from polygrade.course.helper import handout_list, libraries, student_requirements, used_modules
from polygrade.course.materials import make_plan, read_materials
from polygrade.course.ownership import in_the_way, refusal, update_folder, writing
from polygrade.errors import UserError
from polygrade.folders import is_our_zip, write_zip
from polygrade.grading.engine import Engine
from polygrade.grading.solution import SolutionRun, require_passing
from polygrade.kernel import isolation
from polygrade.plan import Plan, Role
from polygrade.publish.student_view import student_view
from polygrade.records import Outcome
from polygrade.repair.rebuild import with_answers
from polygrade.run.steps import Ending
from polygrade.score.executed import executed_notebook
from polygrade.store.cells import sync_assignment
from polygrade.store.gradebook import connect
from polygrade.store.releases import remember_release


@dataclass(frozen=True)
class Release:
    """What releasing an assignment produced. `automatic` and `written` are its points."""

    assignment: str
    zip_path: Path
    automatic: float
    written: float
    has_submissions: bool
    kept: list[Path]  # in the release's or the solutions' folder, and not ours

    def summary(self) -> Iterator[str]:
        """Yield the lines to print for the instructor."""
        points = f"{self.automatic:g} automatic and {self.written:g} written points"
        yield f"{self.assignment}: {points}. Hand out {os.path.relpath(self.zip_path)}"
        if self.kept:
            names = ", ".join(os.path.relpath(path) for path in self.kept[:5]) + (
                ", ..." if self.kept[5:] else ""
            )
            yield f"  Not polygrade's, so left as they are, and not in the zip: {names}"
        if self.has_submissions:
            yield f"  Work is already graded: `polygrade grade {self.assignment}` applies any change to it."


@dataclass(frozen=True)
class _Fault:
    notebook: str
    text: str


def release_assignment(course: Course, assignment: str, engine: Engine) -> Release:
    """Check an assignment, then write its release folder, zip and executed solutions.

    Raises UserError if a check of `checked_plan` fails, or a file that polygrade did not write is in the way.
    Nothing is written until every check has passed.
    """
    converter = course.converter(GenerateAssignment)
    refuse_unhonoured(converter, "generate_assignment")
    with course.locked(assignment):
        course.before_converting(converter, assignment, ".", course.source(assignment))
        plan, solutions = checked_plan(course, assignment, engine)
        folder, answers = course.release(assignment), course.solutions(assignment)
        zip_path = folder.with_name(f"{folder.name}.zip")
        files = _companions(plan) | {
            f"{master.name}.ipynb": master.released.encode() for master in plan.notebooks
        }
        executed = {f"{one.rebuilt.master.name}.ipynb": _solution_notebook(one) for one in solutions}
        in_release, in_answers = (recogniser(course, plan, one, zip_path) for one in (folder, answers))
        if blocking := in_the_way(course, folder, files, in_release):
            raise refusal(blocking)
        has_submissions = not converter.no_database and _register(course, plan, converter.create_assignment)
        with writing(course, zip_path, is_our_zip) as draft:
            zipped = {f"{assignment}/{name}": data for name, data in files.items()}
            write_zip(draft, zipped, {f"{assignment}/{name}" for name in plan.executable})
        remember_release(course, plan)
        kept = update_folder(course, folder, files, plan.executable, in_release)
        kept += update_folder(course, answers, plan.files | executed, plan.executable, in_answers)
        course.after_converting(converter, assignment, ".", course.source(assignment))
    graded = [cell for master in plan.notebooks for cell in master.cells if cell.points]
    automatic, written = (sum(c.points or 0 for c in graded if c.written == kind) for kind in (False, True))
    return Release(assignment, zip_path, automatic, written, has_submissions, kept)


def checked_plan(course: Course, assignment: str, engine: Engine) -> tuple[Plan, list[SolutionRun]]:
    """Return the assignment's complete plan and the runs of its solutions.

    Raises UserError if something hidden would leak, the solution loses points, or a blank notebook earns any.
    """
    isolated = course.settings.sandbox and not isolation.unavailable()  # your own code needs no container
    plan = make_plan(course, assignment, read_materials(course, assignment), isolated=isolated)
    if leak := next(find_leaks(plan.notebooks, plan.files | plan.shared_files), None):
        raise UserError(f"{assignment} would leak: {leak}. Mend that, and release again.")
    plan, solutions = engine.complete(plan)
    require_passing(plan)
    if fault := next(chain(_solution_faults(solutions), _blank_faults(plan, engine)), None):
        raise UserError(f"{assignment}/{fault.notebook}.ipynb: {fault.text}")
    return plan, solutions


def _solution_faults(solutions: list[SolutionRun]) -> Iterator[_Fault]:
    for solution in solutions:
        name = solution.rebuilt.master.name
        for score in solution.scores:
            if score.outcome is Outcome.PARTIAL:
                text = f"the solution earns only {score.points:g} in the test {score.cell}. Mend either."
                yield _Fault(name, text)
        for error in _errors(solution):
            text = f"in the solution, {error}. Mend it or, if that is meant, tag it `raises-exception`."
            yield _Fault(name, text)


def _blank_faults(plan: Plan, engine: Engine) -> Iterator[_Fault]:
    """The tests that an unanswered notebook does not simply fail."""
    with engine.grader(plan) as grader:
        blanks = [with_answers(master, {}) for master in plan.notebooks]
        runs = zip(blanks, grader.decide(blanks, {}), strict=True)
        scores = [score for blank, decided in runs for score in grader.score(blank, decided, {})]
    for score in scores:
        if score.points or score.outcome is Outcome.GRADER_FAULT:
            earned = f"earns {score.points:g}" if score.points else f"is out of range ({score.detail})"
            text = f"a blank notebook {earned} in the test {score.cell}. Make it fail without an answer."
            yield _Fault(score.notebook, text)


def _companions(plan: Plan) -> dict[str, bytes]:
    """The files beside the notebooks, with which a release works on its own. Of the helper, only what it uses."""
    if not plan.shared_files:
        return plan.files
    cells = [cell for master in plan.notebooks for cell in master.cells]
    answers = [cell.solution for cell in cells if cell.role is Role.ANSWER and cell.cell_type == "code"]
    code = [*(cell.released for cell in cells if cell.cell_type == "code"), *answers, *plan.modules()]
    prose = [cell.released for cell in cells if cell.cell_type != "code"]
    modules, imported = used_modules(plan.shared_files, "\n".join(code + prose))
    shared = {
        name: data
        for name, data in plan.shared_files.items()
        if name in modules.values() or not (name.startswith("polylab/") and name.endswith(".py"))
    }
    listed = handout_list(shared | plan.files, plan.editable, plan.notebooks)
    requirements = student_requirements(libraries(code, plan.files, imported))
    return {REQUIREMENTS: requirements} | listed | shared | plan.files


def _errors(solution: SolutionRun) -> Iterator[str]:
    """Cells that would fail for a student with every answer right."""
    for position, run in solution.shown.items():
        master = solution.rebuilt.master.cells[position]
        if run.ending is not Ending.FINISHED and "raises-exception" not in master.metadata.get("tags", ()):
            yield f"{master.label} {run.reason or f'raises {run.error or run.ending}'}"


def _register(course: Course, plan: Plan, may_create: bool) -> bool:
    """Tell the gradebook of the assignment, unless it has scores: their cells change when they are regraded."""
    with connect(course) as database, database.begin() as connection:
        if not may_create and not connection.scalar(
            select(api.Assignment.id).filter_by(name=plan.assignment)
        ):
            raise UserError(
                f"GenerateAssignment.create_assignment is False: run `nbgrader db assignment add {plan.assignment}`."
            )
        query = (
            select(api.SubmittedAssignment.id)
            .join(api.Assignment)
            .filter(api.Assignment.name == plan.assignment)
        )
        has_submissions = connection.scalar(query.limit(1)) is not None
        if not has_submissions:
            sync_assignment(connection, course.layout.course_id, plan.assignment, plan.notebooks)
    return has_submissions


def _solution_notebook(solution: SolutionRun) -> bytes:
    """With answers and figures, but no hidden test or rubric, so that it can be handed out after the deadline."""
    cells = [replace(cell, source=without_markers(cell.source)) for cell in solution.rebuilt.cells]
    notebook = json.loads(executed_notebook(replace(solution.rebuilt, cells=cells), {}, solution.shown, []))
    student_view(notebook)
    notebook["metadata"]["polygrade"]["text"] = text_digest(notebook)
    return (nbformat.writes(nbformat.from_dict(notebook)) + "\n").encode()
