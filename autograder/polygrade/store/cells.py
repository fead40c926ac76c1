"""Brings the gradebook's record of an assignment in line with its masters, keeping every manual mark."""

import json
from typing import Any

from nbgrader import api
from sqlalchemy import delete, select
from sqlalchemy.engine import Connection
from sqlalchemy.orm import Session

from polygrade.plan import MasterCell, MasterNotebook, Role
from polygrade.store.gradebook import RETIRED, read_record, write_record

_KEPT_FIELDS = {api.Grade: ("manual_score", "extra_credit"), api.Comment: ("manual_comment",)}


def sync_assignment(connection: Connection, course_id: str, name: str, masters: list[MasterNotebook]) -> None:
    """Add, update and remove the assignment's notebooks and cells in the gradebook, to match `masters`.

    Unlike nbgrader, it does so even once there are submissions. Marks on a removed cell are kept in RETIRED.
    """
    with Session(connection) as session:
        assignment = session.scalar(select(api.Assignment).filter_by(name=name))
        if assignment is None:
            session.merge(api.Course(id=course_id or "default_course"))
            assignment = api.Assignment(name, course_id=course_id or "default_course")
            session.add(assignment)
        notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
        for master in masters:
            notebook = notebooks.pop(master.name, None) or api.Notebook(
                name=master.name, assignment=assignment
            )
            notebook.kernelspec = json.dumps(master.metadata.get("kernelspec", {}))
            session.add(notebook)
            _sync_cells(session, notebook, master.cells)
        for notebook in notebooks.values():
            _sync_cells(session, notebook, [])
            session.flush()
            session.execute(delete(api.SubmittedNotebook).filter_by(notebook_id=notebook.id))
            session.execute(delete(api.Notebook).filter_by(id=notebook.id))
        session.flush()


def retired_key(row: type, notebook: str, cell: str) -> str:
    return f"{row.__name__}/{notebook}/{cell}"


def _rows_for(cell: MasterCell) -> dict[type, dict[str, Any]]:
    """The rows that nbgrader's SaveCells would keep for a cell."""
    graded = {"max_score": cell.points, "cell_type": cell.cell_type}
    rows: dict[type, dict[str, Any]] = {}
    if cell.points is not None:
        rows[api.TaskCell if cell.is_task else api.GradeCell] = graded
    if cell.role is Role.ANSWER:
        rows[api.SolutionCell] = {}
    if cell.role is not Role.OPEN and cell.cell_type != "raw":
        rows[api.SourceCell] = {
            "cell_type": cell.cell_type,
            "locked": cell.role is not Role.ANSWER,
            "source": cell.source,
            "checksum": cell.metadata["nbgrader"].get("checksum"),
        }
    return rows


def _sync_cells(session: Session, notebook: Any, cells: list[MasterCell]) -> None:
    stored = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells, *notebook.source_cells]
    rows = {(type(row), row.name): row for row in stored}
    for cell in cells:
        for kind, values in _rows_for(cell).items():
            row = rows.pop((kind, cell.name), None) or kind(name=cell.name, notebook=notebook)
            for field, value in values.items():
                setattr(row, field, value)
            session.add(row)
    for row in rows.values():
        _retire_marks(session, notebook, row)
        session.delete(row)


def _retire_marks(session: Session, notebook: Any, cell: Any) -> None:
    connection, assignment = session.connection(), notebook.assignment.name
    for kind, fields in _KEPT_FIELDS.items():
        for row in session.scalars(select(kind).filter_by(cell_id=cell.id)).all():
            marks = {field: getattr(row, field) for field in fields if getattr(row, field) is not None}
            kept = read_record(connection, RETIRED, assignment, row.student.id) or {}
            if marks or kept:  # a mark that has been cleared since it last came back must stay cleared
                kept[retired_key(kind, notebook.name, cell.name)] = marks
                write_record(connection, RETIRED, assignment, row.student.id, kept)
            session.delete(row)
