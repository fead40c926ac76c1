"""Reads a master notebook through nbgrader's own release preprocessors, keeping each stage of every cell."""

import copy
import logging
import re
import warnings
from contextlib import chdir
from pathlib import Path
from typing import Any

import nbformat
from nbformat.warnings import MissingIDFieldWarning
from nbgrader import preprocessors, utils
from nbgrader.converters import GenerateAssignment
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.plan import MasterCell, MasterNotebook, Role
from polygrade.python_code import defined_names, used_names

_POSITION = "polygrade_position"  # follows a cell through preprocessors that add or remove others
_QUIET = logging.getLogger("polygrade.generation")
_QUIET.disabled = True


def read_master(course: Course, path: Path) -> MasterNotebook:
    where = f"{path.parent.name}/{path.name}"
    original = path.with_stem(re.sub(r"(-Copy\d+| \(\d+\)| copy)$", "", path.stem))
    if original != path and original.exists():
        raise UserError(f"{where} looks like a stray copy of {original.name}; remove or rename it.")
    try:
        with chdir(course.root), warnings.catch_warnings(action="ignore", category=MissingIDFieldWarning):
            notebook = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
            _require_python(notebook, where)
            solutions, stubs, released = _generate(course, path, notebook)
            released.metadata.pop("widgets", None)  # saved widget state holds the solution's outputs
    except UserError:
        raise
    except Exception as error:
        # nbgrader replaces a telling ValidationError with a general one.
        telling = (isinstance(error, nbformat.ValidationError) and error.__context__) or error
        cause = (str(telling).strip() or type(telling).__name__).splitlines()[0][:300]
        raise UserError(f"the master {where} is broken: {cause}") from error
    needed = {name for cell in solutions if utils.is_grade(cell) for name in used_names(cell.source)}
    cells = []
    for cell in released.cells:
        position = cell.metadata.pop(_POSITION, None)
        solution = cell if position is None else solutions[position]
        _drop_unused_attachments(cell)
        cells.append(_master_cell(solution, stubs.get(position, cell), cell, needed))
    return MasterNotebook(path.stem, cells, _plain(released.metadata), nbformat.v4.writes(released) + "\n")


def _require_python(notebook: nbformat.NotebookNode, where: str) -> None:
    language = notebook.metadata.get("kernelspec", {}).get("language")
    language = language or notebook.metadata.get("language_info", {}).get("name", "python")
    if not language.lower().startswith("python"):
        raise UserError(
            f"{where} is in {language}, and polygrade runs only Python. Use `nbgrader autograde`."
        )


def _generate(course: Course, path: Path, notebook: Any) -> tuple[list[Any], dict[int | None, Any], Any]:
    config = Config({"ClearMarkScheme": {"enforce_metadata": False}})  # a rubric may sit in any question
    config.merge(course.config)
    converter = GenerateAssignment(coursedir=course.layout, config=config, log=_QUIET)
    resources = {
        "metadata": {"path": str(path.parent), "name": path.stem},
        "nbgrader": {"assignment": path.parent.name, "notebook": path.stem, "student": "."},
    }
    solutions, stubs = None, None
    for kind in converter.preprocessors:
        kind = import_item(kind) if isinstance(kind, str) else kind
        if issubclass(kind, preprocessors.ClearSolutions):
            solutions = copy.deepcopy(notebook.cells)
            for position, cell in enumerate(notebook.cells):
                cell.metadata[_POSITION] = position
        if issubclass(kind, preprocessors.SaveCells):  # where nbgrader would store what it grades against
            stubs = {cell.metadata.get(_POSITION): copy.deepcopy(cell) for cell in notebook.cells}
            stubs.pop(None, None)
        else:
            notebook, resources = kind(parent=converter, log=_QUIET)(notebook, resources)
    if solutions is None or stubs is None:
        raise UserError("GenerateAssignment.preprocessors must include ClearSolutions and SaveCells.")
    return solutions, stubs, notebook


def _master_cell(solution: Any, stub: Any, released: Any, needed: set[str]) -> MasterCell:
    settings = stub.metadata.get("nbgrader", {})
    if utils.is_solution(stub):
        role = Role.ANSWER
    elif utils.is_grade(stub) and stub.cell_type == "code":
        role = Role.TEST
    else:
        role = Role.LOCKED if utils.is_locked(stub) or utils.is_task(stub) else Role.OPEN
    defines: set[str] = set()
    if role is Role.ANSWER and stub.cell_type == "code":
        names = defined_names(solution.source)
        defines = (names & needed) or defined_names(released.source)
    return MasterCell(
        label=f"the cell {settings.get('grade_id', '')}",
        name=settings.get("grade_id", ""),
        cell_id=stub.get("id", ""),
        role=role,
        cell_type=stub.cell_type,
        solution=solution.source,
        source=stub.source,
        released=released.source,
        metadata=_plain({key: value for key, value in stub.metadata.items() if key != _POSITION}),
        attachments=_plain(released.get("attachments", {})),
        points=float(settings["points"]) if utils.is_grade(stub) or utils.is_task(stub) else None,
        defines=frozenset(defines),
    )


def _drop_unused_attachments(cell: Any) -> None:
    """nbgrader leaves a model answer's pictures attached to the cell that it cleared."""
    if utils.is_solution(cell) and "attachments" in cell:
        cell.attachments = {name: data for name, data in cell.attachments.items() if name in cell.source}


def _plain(node: Any) -> Any:
    return {key: _plain(value) for key, value in node.items()} if isinstance(node, dict) else node
