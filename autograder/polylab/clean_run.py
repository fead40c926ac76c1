"""Runs notebooks' cells on a new kernel of this Python, through nbclient.

Jupyter's libraries are imported inside the functions, since grading loads this module and never calls it.
"""

import logging
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

START_SECONDS = 120
# Added for the first cell: libraries load slowly on a busy machine, and grading loads them beforehand.
IMPORT_SECONDS = 60
LONGEST_MESSAGE = 1500
# The `kind` of an error that was caught and printed, which fails a check in grading.
PRINTED = "It prints an error"
_SILENT = logging.Logger("self-check", logging.CRITICAL)  # nbclient logs what we report in our own words


class Failure(NamedTuple):
    kind: str  # the exception's class; empty when the cell hung or ended Python
    message: str

    @property
    def is_fatal(self) -> bool:
        """Whether the cell hung or ended Python, so that the kernel is lost."""
        return not self.kind


def run_cells(sources: dict[int, str], folder: Path, cell_seconds: float) -> dict[int, Failure]:
    """The cells that fail. After a hang or a crash, the run starts again without that cell."""
    fatal: dict[int, Failure] = {}
    while True:
        failures = {}
        with _new_kernel(folder) as client:
            for number, source in sources.items():
                if number in fatal:
                    continue
                failure = _run(
                    client, source, cell_seconds + (IMPORT_SECONDS if number == min(sources) else 0)
                )
                if failure and failure.is_fatal:
                    fatal[number] = failure
                    break
                if failure:
                    failures[number] = failure
            else:
                return failures | fatal


@contextmanager
def _new_kernel(folder: Path) -> Iterator[Any]:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbformat.v4 import new_notebook

    class Client(NotebookClient):
        def output(self, outs: list[Any], msg: dict[str, Any], *_: Any, **__: Any) -> None:
            """Keep only errors, and among them those that a slider's cell would catch and show in its widget."""
            if msg["msg_type"] == "error":
                outs.append(msg["content"])
            elif msg["content"].get("name") == "stderr" and "Traceback (most" in msg["content"]["text"]:
                outs.append({"ename": PRINTED, "evalue": msg["content"]["text"].strip()})

        def clear_output(self, *_: Any, **__: Any) -> None:
            """An error counts even if it is wiped from the screen."""

    # With no folder of kernels to search, "python3" is this very Python.
    specs = KernelSpecManager(kernel_dirs=[])
    client = Client(
        new_notebook(),
        AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs, log=_SILENT),
        allow_errors=True,
        startup_timeout=START_SECONDS,
        shutdown_kernel="immediate",
        log=_SILENT,
    )
    # NBGRADER_EXECUTION is what `nbgrader validate` sets. It keeps the self-check from checking itself.
    environment = os.environ | {"NBGRADER_EXECUTION": "validate"}
    nowhere = subprocess.DEVNULL
    with client.setup_kernel(
        cleanup_kc=True, cwd=str(folder), env=environment, stdout=nowhere, stderr=nowhere
    ):
        yield client


def _run(client: Any, source: str, seconds: float) -> Failure | None:
    from nbclient.exceptions import CellTimeoutError, DeadKernelError
    from nbformat.v4 import new_code_cell

    reply: dict[str, Any] = {}
    client.on_cell_executed = lambda execute_reply, **_: reply.update(execute_reply["content"])
    client.timeout_func = lambda _: seconds
    client.nb.cells = [cell := new_code_cell(source)]
    try:
        client.execute_cell(cell, 0)
    except CellTimeoutError:
        return Failure(
            "",
            f"It was still running after {seconds:g} seconds. Is there an endless loop, or is the computer busy?",
        )
    except DeadKernelError:
        return Failure("", "It crashed or ended Python.")
    if any(request["source"] == "ask_exit" for request in reply.get("payload", ())):
        return Failure("", "It ends Python, with exit() or quit().")
    error = reply if reply.get("status") == "error" else next(iter(cell.outputs), None)
    return Failure(error["ename"], error["evalue"][:LONGEST_MESSAGE]) if error else None
