"""Checks an assignment, then writes what students get, the executed solutions and the zip to hand out."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import nbformat
from nbgrader import api
from sqlalchemy import select

from polygrade.authoring.leaks import find_leaks, without_markers
from polygrade.course.folder import Course
from polygrade.course.materials import make_plan, read_materials
from polygrade.engine.local import Engine, cannot_isolate
from polygrade.engine.solution import SolutionRun, require_passing
from polygrade.errors import UserError
from polygrade.folders import replace_folder, write_zip
from polygrade.plan import Plan
from polygrade.publish.student_view import student_view
from polygrade.records import Outcome
from polygrade.repair.rebuild import with_answers
from polygrade.score.executed import executed_notebook
from polygrade.store.cells import sync_assignment
from polygrade.store.gradebook import connect

STUDENT_REQUIREMENTS = "ipywidgets>=8.1\njupyterlab>=4\nmatplotlib>=3.10\nnumpy>=2.0\nplotchecker>=0.2\n"


@dataclass(frozen=True)
class Release:
    zip_path: Path
    automatic: float
    written: float
    has_submissions: bool


def release_assignment(course: Course, assignment: str, engine: Engine) -> Release:
    """Nothing is written until every check has passed."""
    with course.locked(assignment):
        plan, solutions = checked_plan(course, assignment, engine)
        has_submissions = _register(course, plan)
        staging, folder = course.workspace / assignment, course.release(assignment)
        files = companions(plan) | {
            f"{master.name}.ipynb": master.released.encode() for master in plan.notebooks
        }
        replace_folder(folder, files, staging, plan.executable)
        zip_path = folder.with_name(f"{folder.name}.zip")
        write_zip(
            zip_path,
            {f"{assignment}/{name}": data for name, data in files.items()},
            {f"{assignment}/{name}" for name in plan.executable},
        )
        executed = {f"{one.rebuilt.master.name}.ipynb": _solution_notebook(one) for one in solutions}
        replace_folder(course.solutions(assignment), plan.files | executed, staging, plan.executable)
    graded = [cell for master in plan.notebooks for cell in master.cells if cell.points]
    automatic, written = (sum(c.points or 0 for c in graded if c.written == kind) for kind in (False, True))
    return Release(zip_path, automatic, written, has_submissions)


def checked_plan(course: Course, assignment: str, engine: Engine) -> tuple[Plan, list[SolutionRun]]:
    """The plan, once nothing leaks, the solution earns full marks and the blank earns none."""
    isolated = course.settings.sandbox and not cannot_isolate()
    plan = make_plan(course, assignment, read_materials(course, assignment), isolated=isolated)
    if leak := next(find_leaks(plan.notebooks, plan.files | plan.shared_files), None):
        raise UserError(f"{assignment} would leak: {leak}.")
    plan, solutions = engine.complete(plan)
    require_passing(plan)
    for score in (score for solution in solutions for score in solution.scores):
        if score.outcome is Outcome.PARTIAL:
            raise UserError(
                f"{assignment}: the solution earns only {score.points:g} in the test {score.cell}."
            )
    if error := next((error for solution in solutions for error in _errors(solution)), None):
        raise UserError(
            f"{assignment}: in the solution, {error}. If that is meant, tag it `raises-exception`."
        )
    with engine.grader(plan) as grader:
        blanks = [with_answers(master, {}) for master in plan.notebooks]
        for blank, decided in zip(blanks, grader.decide(blanks, {}), strict=True):
            for score in grader.score(blank, decided, {}):
                if score.points or score.outcome is Outcome.GRADER_FAULT:
                    earned = (
                        f"earns {score.points:g}" if score.points else f"is out of range ({score.detail})"
                    )
                    raise UserError(f"{assignment}: a blank notebook {earned} in the test {score.cell}.")
    return plan, solutions


def companions(plan: Plan) -> dict[str, bytes]:
    """The files beside the notebooks, with which a release works on its own."""
    requirements = {"requirements.txt": STUDENT_REQUIREMENTS.encode()} if plan.shared_files else {}
    return requirements | plan.shared_files | plan.files


def _errors(solution: SolutionRun) -> Iterator[str]:
    """Cells that would fail for a student with every answer right. A widget shows its error, but does not raise."""
    for position, run in solution.shown.items():
        cell = solution.rebuilt.cells[position]
        errors = [f"raises {output['ename']}" for output in run.outputs if output["output_type"] == "error"]
        if cell.master and "raises-exception" not in cell.master.metadata.get("tags", ()):
            causes = filter(None, [run.reason, *errors])
            yield from (f"the cell {cell.name or position + 1} {cause}" for cause in causes)


def _register(course: Course, plan: Plan) -> bool:
    """Tell the gradebook of the assignment, unless it has scores: their cells change when they are regraded."""
    with connect(course) as database, database.begin() as connection:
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
    return (nbformat.writes(nbformat.from_dict(notebook)) + "\n").encode()
