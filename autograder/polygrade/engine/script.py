"""Turns a rebuilt notebook into the steps that the runner takes."""

import builtins
import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache

from polygrade.plan import MasterNotebook, Plan, Role
from polygrade.python_code import bound_names, defined_names, parse
from polygrade.repair.rebuild import Cell, Rebuilt, with_answers
from polygrade.run.steps import Script, Step

_CODE = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)  # a line that is neither blank nor a comment


class Scripter:
    """Holds what is the same for every student's copy of one master."""

    def __init__(self, plan: Plan, master: MasterNotebook) -> None:
        self._salt = f"{plan.seed}/{plan.assignment}/{master.name}"
        self._sealed, self._owed = master.sealed, master.owed
        coded = [cell for cell in master.cells if cell.role is Role.ANSWER and cell.cell_type == "code"]
        # Only names that a test could otherwise take for the instructor's or for Python's own.
        given = {
            name for cell in master.cells if cell.role is not Role.ANSWER for name in bound_names(cell.source)
        }
        answered = {name for cell in coded for name in defined_names(cell.solution)}
        self._rebound = sorted(answered if "*" in given else answered & (given | set(dir(builtins))))
        self._opening = []
        for step in self._steps(with_answers(master, {})).values():
            if step.owner not in (Role.LOCKED, Role.OPEN) or step.full_source is not None:
                break
            self._opening.append(step)

    def script(
        self, rebuilt: Rebuilt, files: Mapping[str, bytes], *, figures: bool
    ) -> tuple[Script, list[int]]:
        """The script, and the position in the notebook of each of its steps."""
        steps = self._steps(rebuilt)
        return Script(list(steps.values()), files, self._rebound, self._opening, self._sealed, figures), list(
            steps
        )

    def _steps(self, rebuilt: Rebuilt) -> dict[int, Step]:
        return {
            position: self._step(cell)
            for position, cell in enumerate(rebuilt.cells)
            if cell.cell_type == "code" and cell.runs and (_CODE.search(cell.source) or _is_test(cell))
        }

    def _step(self, cell: Cell) -> Step:
        master = cell.master
        if master is None or cell.by_student or master.role is Role.ANSWER:
            return Step(cell.source)
        if master.source == master.released:
            return Step(cell.source, master.role)
        # One-way, so that a student's process never holds the course's seed.
        seed = int.from_bytes(hashlib.sha256(f"{self._salt}/{master.name}".encode()).digest()[:8])
        tail = _hidden_tail(master.source, master.released)
        return Step(
            cell.source, master.role, master.source, tail, seed, bool(tail and self._owed.get(master.name))
        )


def _is_test(cell: Cell) -> bool:
    return cell.master is not None and cell.master.role is Role.TEST


@lru_cache(maxsize=1024)
def _hidden_tail(full: str, released: str) -> str | None:
    """What follows the released text, if each of the two is code in its own right."""
    head = released.rstrip()
    tail = full.removeprefix(head)
    if not full.startswith(head) or head.lstrip().startswith("%%") or not tail.lstrip(" ").startswith("\n"):
        return None
    first_code = next((line for line in tail.splitlines() if line.strip()[:1] not in ("", "#")), " ")
    if first_code[0].isspace() or parse(head) is None or parse(tail) is None:
        return None
    return tail
