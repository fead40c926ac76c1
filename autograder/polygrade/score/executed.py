"""Writes the executed notebook that markers see, labelling what `student_view` must remove."""

import json
from typing import Any

import nbformat

from polygrade.plan import Role
from polygrade.repair.rebuild import Cell, Rebuilt
from polygrade.run.steps import CellRun, Ending, Stderr
from polygrade.score.results import Runs, Score
from polygrade.score.safe_cells import as_code_block, safe_attachments, safe_markdown, safe_output

FORMAT_VERSION = 1
_KEPT_OF_A_RUN = ("ending", "reason", "error", "message", "mistake", "value", "stderr")


def executed_notebook(
    notebook: Rebuilt, decided: Runs, shown: Runs, scores: list[Score], *, inputs: str = "", banner: str = ""
) -> bytes:
    """Return the notebook file that markers see, with the showing pass's outputs and notes on hidden tests.

    `inputs` is a digest of all that the showing pass depends on, by which `read_shown` can reuse it. A `banner`
    marks the notebook as a stand-in for one that could not be graded, and is shown at its top.
    """
    details = {score.cell: score.detail for score in scores}
    cells = [{"cell_type": "raw", "metadata": {}, "source": banner}] if banner else []
    counts = {position: count for count, position in enumerate(shown, start=1)}
    # An obstacle may be gone next time, though the inputs are the same.
    reusable = inputs and not any(run.obstacles for run in shown.values())
    for position, cell in enumerate(notebook.cells):
        written = _cell(cell)
        if cell.cell_type == "code":
            written |= {"execution_count": counts.get(position), "outputs": []}
        if position in shown:
            written["outputs"] = _outputs(shown[position], counts[position])
            if position in decided:
                written["outputs"] += _for_markers(cell, decided[position], shown[position], details)
            if reusable:
                kept = {name: getattr(shown[position], name) for name in _KEPT_OF_A_RUN}
                written["metadata"].setdefault("polygrade", {})["shown"] = kept
        cells.append(written)
    ours = {"version": FORMAT_VERSION, "stand_in": bool(banner), **({"shown": inputs} if reusable else {})}
    whole = {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells)],
        "metadata": {**notebook.master.metadata, "polygrade": ours},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(whole).encode()


def read_shown(executed: bytes | None, inputs: str) -> Runs | None:
    """Return the showing pass stored in an executed notebook, or None unless it had the same `inputs`."""
    try:
        notebook = nbformat.v4.to_notebook(json.loads(executed or ""))  # Jupyter may have split its texts
        if notebook.metadata.polygrade.shown != inputs:
            return None
        runs = {}
        for position, cell in enumerate(notebook.cells):
            if kept := cell.metadata.get("polygrade", {}).get("shown"):
                run = runs[position] = CellRun(
                    **kept | {"ending": Ending(kept.ending), "stderr": Stderr(kept.stderr)}
                )
                outputs = [one for one in cell.outputs if "polygrade" not in one.get("metadata", ())]
                run.outputs = outputs[:-1] if run.was_stopped else outputs
        return runs
    except (ValueError, AttributeError, LookupError, TypeError):
        return None


def _cell(cell: Cell) -> dict[str, Any]:
    master = cell.master
    written: dict[str, Any] = {"cell_type": cell.cell_type, "metadata": {}, "source": cell.source}
    if master:
        written["metadata"] = dict(master.metadata)
        if not cell.by_student and master.role is not Role.ANSWER and master.hides_text:
            written["source"] = master.source
            written["metadata"]["polygrade"] = {"released_source": master.released}
    if cell.by_student:
        written["metadata"]["polygrade"] = {"by_student": True}
    if cell.by_student and cell.cell_type != "code":  # nbconvert shows a raw cell as HTML
        safe = safe_markdown(cell.source) if cell.cell_type == "markdown" else as_code_block(cell.source)
        written |= {"cell_type": "markdown", "source": safe}
    if cell.attachments and cell.cell_type != "code":
        written["attachments"] = safe_attachments(cell.attachments)
    return written


def _outputs(run: CellRun, count: int) -> list[dict[str, Any]]:
    outputs = [
        output | {"execution_count": count} if "execution_count" in output else output
        for output in map(safe_output, run.outputs)
    ]
    if run.was_stopped:
        text = f"This cell {run.reason}, and was stopped."
        outputs.append({"output_type": "error", "ename": "Stopped", "evalue": text, "traceback": [text]})
    return outputs


def _for_markers(cell: Cell, run: CellRun, shown: CellRun, details: dict[str, str]) -> list[dict[str, Any]]:
    """What the deciding pass printed, where that may differ from what the student sees."""
    differs = run.ending != shown.ending or bool(cell.master and cell.master.hides_text)
    printed = [one.get("text") or "\n".join(one.get("traceback", ())) for one in run.outputs]
    text = "\n".join(
        filter(None, [*([*printed, run.reason] if differs else []), details.get(cell.name)])
    ).strip()
    data = {"text/plain": f"With the hidden tests, for markers only:\n{text}"}
    return (
        [{"output_type": "display_data", "data": data, "metadata": {"polygrade": {"hidden": True}}}]
        if text
        else []
    )
