"""Turns a student's rebuilt notebooks into the script of a pass."""

import hashlib
import json
from collections.abc import Mapping

from polygrade.plan import Plan, Role
from polygrade.repair.rebuild import Cell, Rebuilt
from polygrade.run.steps import Script, Step


def make_script(
    plan: Plan, notebooks: list[Rebuilt], files: Mapping[str, bytes], *, deciding: bool
) -> Script:
    """A step for each of `Rebuilt.running`. Only a deciding script holds anything hidden."""
    steps = [
        [_step(plan, notebook, notebook.cells[position], deciding) for position in notebook.running]
        for notebook in notebooks
    ]
    as_files = {f"{notebook.master.name}.ipynb": _as_file(notebook) for notebook in notebooks}
    return Script(steps, {**files, **as_files}, deciding)


def _step(plan: Plan, notebook: Rebuilt, cell: Cell, deciding: bool) -> Step:
    master = cell.master
    if master is None or cell.by_student or master.role is Role.ANSWER:
        return Step(cell.source)
    model = master.model  # None while the solution itself runs, and then nothing is guarded
    if not deciding:
        return Step(cell.source, master.role, unguarded=model.replaced_when_shown if model else None)
    # One-way, so that a student's process never holds the course's seed.
    salted = f"{plan.seed}/{plan.assignment}/{notebook.master.name}/{master.name}"
    seed = int.from_bytes(hashlib.sha256(salted.encode()).digest()[:8]) if master.hides_text else None
    unguarded = model.replaced if model else None
    return Step(master.source, master.role, seed, unguarded, unseen=master.role is Role.LOCKED)


def _as_file(notebook: Rebuilt) -> bytes:
    """The notebook as `%run`, or a test that opens it, finds it. No pass has hidden tests on disk."""
    cells = []
    for number, cell in enumerate(notebook.cells):
        metadata = dict(cell.master.metadata) if cell.master else {}
        if "nbgrader" in metadata:  # its checksum is of the hidden text too
            metadata["nbgrader"] = {
                key: one for key, one in metadata["nbgrader"].items() if key != "checksum"
            }
        rest: dict[str, object] = {"outputs": [], "execution_count": None} if cell.cell_type == "code" else {}
        common = {"id": f"cell-{number}", "cell_type": cell.cell_type, "metadata": metadata}
        cells.append({**common, "source": cell.source.splitlines(keepends=True), **rest})
    whole = {"cells": cells, "metadata": notebook.master.metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole).encode()
