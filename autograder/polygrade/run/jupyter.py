"""Runs the instructor's own notebooks in a Jupyter kernel, so that `release` works where there is no fork."""

import ast
import math
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from polygrade.errors import UserError
from polygrade.folders import write_files
from polygrade.plan import MB, Plan
from polygrade.run.collector import Collector
from polygrade.run.steps import CellRun, Script, Step
from polylab.grader_link import MODE_VARIABLE, SEED_VARIABLE


class JupyterRunner:
    """A `Runner` with no isolation and no secrecy: never for students' work."""

    def __init__(self, plan: Plan, mode: str) -> None:
        self._plan, self._mode = plan, mode

    def run(self, script: Script) -> list[list[CellRun]]:
        """As `Runner.run`, but raises UserError if a notebook hangs or crashes."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            files = {**self._plan.folder(deciding=script.deciding), **script.files}
            write_files(Path(folder), files, self._plan.executable)
            return [self._run_notebook(steps, folder) for steps in script.notebooks]

    def _run_notebook(self, steps: list[Step], folder: str) -> list[CellRun]:
        cells: list[nbformat.NotebookNode] = []
        for step in steps:
            seeding = f"__import__('os').environ[{SEED_VARIABLE!r}] = '{step.seed or 0}'"
            cells += map(nbformat.v4.new_code_cell, [seeding, step.source])
        timeout = math.ceil(self._plan.limits.cell_seconds)
        client = NotebookClient(nbformat.v4.new_notebook(cells=cells), allow_errors=True, timeout=timeout)
        try:
            notebook = client.execute(cwd=folder, env={**os.environ, MODE_VARIABLE: self._mode})
        except (CellTimeoutError, DeadKernelError) as error:
            raise UserError(
                f"{self._plan.assignment} hangs or crashes: {str(error).splitlines()[0]}"
            ) from None
        return [self._collect(cell.outputs) for cell in notebook.cells[1::2]]

    def close(self) -> None:
        """Each run ends its own kernel."""

    def _collect(self, outputs: list[nbformat.NotebookNode]) -> CellRun:
        collector, reply = Collector(int(self._plan.limits.notebook_output_mb * MB)), {}
        for output in outputs:
            collector.take_output(output)
            if output.output_type == "execute_result":
                with suppress(ValueError, SyntaxError, TypeError):
                    value = ast.literal_eval(output.data["text/plain"])
                    reply = {"value": float(value) if type(value) is int else value}
        return collector.finish(reply)
