"""Finds the tests that may have lost points to the grading machine, as by a missing library, and not to the answer."""

import ast
import builtins
from dataclasses import dataclass

from polygrade.plan import Role
from polygrade.python_code import binds, parse, used_names
from polygrade.repair.rebuild import Rebuilt
from polygrade.run.steps import CellRun, Obstacle
from polygrade.score.results import Runs


@dataclass(frozen=True)
class ObstacleMet:
    position: int  # of the cell that met it
    obstacle: Obstacle
    text: str


def obstacles_met(notebook: Rebuilt, decided: Runs, shown: Runs, test: int) -> list[ObstacleMet]:
    """What could have made the test at this position lose points: an obstacle in it, or in any cell above.

    Only the showing pass sees errors that the notebook's own `except` catches.
    """
    master = notebook.cells[test].master
    passable = bool(master and master.model and not master.model.failure)
    found = [
        ObstacleMet(position, obstacle, text)
        for position, run in [*decided.items(), *shown.items()]
        if position <= test
        for obstacle, text in run.obstacles
        if obstacle is Obstacle.FULL_DISK
        or not ((passable and _meant(notebook, position, text)) or _unused_import(notebook, position, run))
    ]
    return [] if found and _unanswered(notebook, test) else found


def _meant(notebook: Rebuilt, position: int, text: str) -> bool:
    """Whether the solution meets it too, as in an exercise on handling a missing file."""
    master = notebook.cells[position].master
    return bool(master and master.model and text in master.model.obstacles)


def _unused_import(notebook: Rebuilt, position: int, run: CellRun) -> bool:
    """Whether a cell failed at an import, and what it left undone matters to no other, as in mounting a drive."""
    tree = parse(notebook.cells[position].source)
    rest = tree.body[run.statements :] if tree and run.error == "ModuleNotFoundError" else []
    master = notebook.cells[position].master
    if not rest or not isinstance(rest[0], ast.Import | ast.ImportFrom) or len(run.obstacles) > 1:
        return False
    if master and master.role is Role.TEST:
        return False
    nodes = [node for statement in rest for node in ast.walk(statement)]
    bound = {name for node in nodes for name in binds(node)}
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    others = [
        cell.source if cell.by_student or not cell.master else cell.master.source
        for place, cell in enumerate(notebook.cells)
        if place != position and cell.cell_type == "code"
    ]
    others.append(ast.unparse(ast.Module(tree.body[: run.statements] if tree else [], [])))
    needed = any(bound & used_names(source) for source in others)
    return "*" not in bound and used <= bound | (vars(builtins).keys() - {"open"}) and not needed


def _unanswered(notebook: Rebuilt, test: int) -> bool:
    """Whether the answers just above this test are all as released, with no code of the student's among them."""
    seen_answer = False
    for cell in reversed(notebook.cells[:test]):
        role = cell.master.role if cell.master else None
        if cell.cell_type != "code" or not cell.source.strip():
            continue
        if cell.by_student:
            return False
        if role is Role.TEST and seen_answer:
            break
        seen_answer |= role is Role.ANSWER
    return seen_answer
