"""Reads a master notebook through nbgrader's own release preprocessors, keeping each stage of every cell."""

import copy
import json
import re
import traceback
import warnings
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

import nbformat
from nbformat.warnings import MissingIDFieldWarning
from nbgrader import preprocessors, utils
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import SchemaTooOldError
from traitlets.config import Config

from polygrade.course.config import QUIET, resolve
from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.plan import MasterCell, MasterNotebook, Role
from polygrade.python_code import defined_names, used_names

_POSITION = "polygrade_position"  # follows a cell through preprocessors that add or remove others
_NUMBER = "polygrade_number"  # its place in the file, before any header


def read_master(course: Course, path: Path) -> MasterNotebook:
    """The master as nbgrader would release it. Raises UserError, naming the cell, if nbgrader could not."""
    where = f"{path.parent.name}/{path.name}"
    original = path.with_stem(re.sub(r"(-Copy\d+| \(\d+\)| copy)$", "", path.stem))
    if original != path and original.exists():
        raise UserError(f"{where} looks like a stray copy of {original.name}; remove or rename it.")
    try:
        with chdir(course.root), warnings.catch_warnings(action="ignore", category=MissingIDFieldWarning):
            notebook = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
            is_python = _require_python(notebook, where)
            for number, cell in enumerate(notebook.cells, start=1):
                cell.metadata[_NUMBER] = number
            solutions, stubs, released = _generate(course, path, notebook)
            released.metadata.pop("widgets", None)  # saved widget state holds the solution's outputs
    except UserError:
        raise
    except Exception as error:
        raise UserError(_refusal(where, error)) from error
    tests = [cell for cell in solutions if utils.is_grade(cell) and cell.cell_type == "code"]
    needed = {name for cell in tests for name in used_names(cell.source)}
    cells = []
    for cell in released.cells:
        position = cell.metadata.pop(_POSITION, None)
        solution = cell if position is None else solutions[position]
        cell.metadata.pop(_NUMBER, None)
        _drop_unused_attachments(cell)
        cells.append(_master_cell(solution, stubs.get(position, cell), cell, needed))
    text = nbformat.v4.writes(released) + "\n"
    return MasterNotebook(
        path.stem, cells, _plain(released.metadata), text, is_python, _header(course, path, cells)
    )


def _header(course: Course, path: Path, cells: list[MasterCell]) -> int:
    """How many cells the notebook in release/ has above the master's first, or 0 if that cannot be told."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        released = json.loads((course.release(path.parent.name) / path.name).read_bytes())
        return ["".join(cell["source"]) for cell in released["cells"]].index(cells[0].released)
    return 0


def _label(cell: Any) -> str:
    """The cell's id, or else its place in the master's own file and how it starts."""
    if name := cell.metadata.get("nbgrader", {}).get("grade_id"):
        return f"the cell {name}"
    start = repr(cell.source.strip().partition("\n")[0][:40])
    number = cell.metadata.get(_NUMBER)
    return f"cell {number} from the top ({start})" if number else f"the header's or footer's cell {start}"


def _refusal(where: str, error: BaseException) -> str:
    # nbgrader replaces a telling ValidationError with a general one, and does not say which cell it was at.
    error = (isinstance(error, nbformat.ValidationError) and error.__context__) or error
    frames = [frame.f_locals.get("cell") for frame, _ in traceback.walk_tb(error.__traceback__)]
    cells = [cell for cell in frames if isinstance(cell, nbformat.NotebookNode) and "source" in cell]
    if isinstance(error, SchemaTooOldError):
        return (
            f"the master {where}, or its header, has the metadata of an older nbgrader. "
            "Back the course up, and run `nbgrader update` on its source folder."
        )
    cause = (str(error).strip() or type(error).__name__).splitlines()[0][:300].rstrip(".")
    at = f" at {_label(cells[-1])}" if cells else ""
    return f"the master {where} is broken{at}: {cause}. Mend it, and run the command again."


def _require_python(notebook: nbformat.NotebookNode, where: str) -> bool:
    """Whether it is in Python. It need not be if it has no test, since it is then not run."""
    language = notebook.metadata.get("kernelspec", {}).get("language")
    language = language or notebook.metadata.get("language_info", {}).get("name", "python")
    if language.lower().startswith(("python", "ipython")):
        return True
    if any(
        cell.cell_type == "code" and utils.is_grade(cell) and not utils.is_solution(cell)
        for cell in notebook.cells
    ):
        raise UserError(
            f"{where} is in {language}, and polygrade runs only Python. Use `nbgrader autograde`."
        )
    return False


def _generate(course: Course, path: Path, notebook: Any) -> tuple[list[Any], dict[int | None, Any], Any]:
    """Return the cells with solutions, the cells with stubs by their position among those, and the release."""
    converter = course.converter(GenerateAssignment)
    config = Config({"ClearMarkScheme": {"enforce_metadata": False}})  # a rubric may sit in any question
    config.merge(course.config)
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if not any(map(utils.is_solution, notebook.cells)):  # nbgrader wants a stub for the language all the same
        config.ClearSolutions = Config({**config.ClearSolutions, "code_stub": {language: ""}})
    converter.config = config
    resources = {
        "metadata": {"path": str(path.parent), "name": path.stem},
        "nbgrader": {
            "assignment": path.parent.name,
            "notebook": path.stem,
            "student": ".",
            "db_url": course.layout.db_url,
        },
    }
    solutions, stubs = None, None
    for kind in converter.preprocessors:
        kind = resolve("GenerateAssignment.preprocessors", kind)
        if issubclass(kind, preprocessors.ClearSolutions):
            solutions = copy.deepcopy(notebook.cells)
            for position, cell in enumerate(notebook.cells):
                cell.metadata[_POSITION] = position
        if issubclass(kind, preprocessors.SaveCells):  # where nbgrader would store what it grades against
            stubs = {cell.metadata.get(_POSITION): copy.deepcopy(cell) for cell in notebook.cells}
            stubs.pop(None, None)
        else:
            notebook, resources = kind(parent=converter, log=QUIET)(notebook, resources)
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
        label=_label(solution),
        name=settings.get("grade_id", ""),
        cell_id=stub.get("id", ""),
        role=role,
        cell_type=stub.cell_type,
        solution=solution.source,
        source=stub.source,
        released=released.source,
        metadata=_plain(
            {key: value for key, value in stub.metadata.items() if key not in (_POSITION, _NUMBER)}
        ),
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
