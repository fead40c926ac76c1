"""Writes the executed notebook that markers see, labelling what `student_view` must remove."""

import json
from typing import Any

from polygrade.plan import Role
from polygrade.repair.rebuild import Cell, Rebuilt
from polygrade.run.steps import CellRun, StepRun
from polygrade.score.inert import as_code_block, inert_attachments, inert_markdown, inert_output
from polygrade.score.notebook import Runs
from polygrade.score.results import Score

FORMAT_VERSION = 1


def executed_notebook(rebuilt: Rebuilt, runs: Runs, scores: list[Score], banner: str = "") -> bytes:
    details = {score.cell: score.detail for score in scores}
    cells = [{"cell_type": "raw", "metadata": {}, "source": banner}] if banner else []
    counts = {position: count for count, position in enumerate(runs, start=1)}
    for position, cell in enumerate(rebuilt.cells):
        written = _cell(cell)
        if cell.cell_type == "code":
            detail = details.get(cell.name, "")
            outputs = _outputs(runs[position], counts[position], detail) if position in runs else []
            written |= {"execution_count": counts.get(position), "outputs": outputs}
        cells.append(written)
    notebook = {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells)],
        "metadata": {
            **rebuilt.master.metadata,
            "polygrade": {"version": FORMAT_VERSION, "stand_in": bool(banner)},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook).encode()


def _cell(cell: Cell) -> dict[str, Any]:
    master = cell.master
    written: dict[str, Any] = {"cell_type": cell.cell_type, "metadata": {}, "source": cell.source}
    if master:
        written["metadata"] = dict(master.metadata)
        if not cell.by_student and master.role is not Role.ANSWER and master.source != master.released:
            written["source"] = master.source
            written["metadata"]["polygrade"] = {"released_source": master.released}
    if cell.by_student and cell.cell_type != "code":  # nbconvert shows a raw cell as HTML
        inert = inert_markdown(cell.source) if cell.cell_type == "markdown" else as_code_block(cell.source)
        written |= {"cell_type": "markdown", "source": inert}
    if cell.attachments and cell.cell_type != "code":
        written["attachments"] = inert_attachments(cell.attachments)
    return written


def _outputs(run: StepRun, count: int, detail: str) -> list[dict[str, Any]]:
    outputs = [
        output | {"execution_count": count} if "execution_count" in output else output
        for output in map(inert_output, run.shown.outputs)
    ]
    if run.shown.was_stopped:
        text = f"This cell {run.shown.reason}, and was stopped."
        outputs.append({"output_type": "error", "ename": "Stopped", "evalue": text, "traceback": [text]})
    elif text := "\n".join(filter(None, [_as_text(run.hidden), detail])).strip():
        data = {"text/plain": f"Hidden tests, for markers only:\n{text}"}
        outputs.append(
            {"output_type": "display_data", "data": data, "metadata": {"polygrade": {"hidden": True}}}
        )
    return outputs


def _as_text(run: CellRun | None) -> str:
    if run is None:
        return ""
    parts = [output.get("text") or "\n".join(output.get("traceback", ())) for output in run.outputs]
    return "\n".join(filter(None, [*parts, run.reason]))
