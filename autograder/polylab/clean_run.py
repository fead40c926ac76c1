"""Runs notebook cells in a new Python process, on any system. Run as a script, this file is that process."""

import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

START_SECONDS = 120
LONGEST_MESSAGE = 1500


class Failure(NamedTuple):
    kind: str  # the exception's class; empty when the cell hung or crashed
    message: str


def run_cells(sources: dict[int, str], folder: Path, cell_seconds: float) -> dict[int, Failure]:
    """The cells that fail. After a hang or a crash, the run starts again without that cell."""
    fatal: dict[int, Failure] = {}
    while True:
        failures = {}
        with _fresh_python(folder) as python:
            for number, source in sources.items():
                if number in fatal:
                    continue
                failure = python.run(source, cell_seconds)
                if failure and not failure.kind:
                    fatal[number] = failure
                    break
                if failure:
                    failures[number] = failure
            else:
                return failures | fatal


class _Python:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._requests, self._pipe = process.stdin, process.stdout
        self._replies: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()  # Windows cannot wait on a pipe

    def run(self, source: str, seconds: float) -> Failure | None:
        with suppress(OSError):  # a process that has died is reported below
            self._requests.write(json.dumps(source).encode() + b"\n")
        try:
            reply = self._replies.get(timeout=seconds)
        except queue.Empty:
            return Failure("", f"It was still running after {seconds:g} seconds. Is there an endless loop?")
        if not reply:
            return Failure("", "It crashed or ended Python.")
        error = json.loads(reply)
        return Failure(*error) if error else None

    def _listen(self) -> None:
        with self._pipe:
            for line in self._pipe:
                self._replies.put(line)
        self._replies.put(b"")


@contextmanager
def _fresh_python(folder: Path) -> Iterator[_Python]:
    # NBGRADER_EXECUTION is what `nbgrader validate` sets. It keeps the self-check from checking itself.
    environment = os.environ | {"NBGRADER_EXECUTION": "validate", "MPLBACKEND": "agg"}
    process = subprocess.Popen(
        [sys.executable, "-c", f"import runpy; runpy.run_path({__file__!r}, run_name='__main__')"],
        cwd=folder,
        env=environment,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    try:
        python = _Python(process)
        if python.run("", START_SECONDS):
            raise RuntimeError(f"The self-check could not start IPython with {sys.executable}.")
        yield python
    finally:
        process.kill()
        process.wait()
        assert process.stdin
        process.stdin.close()


def _serve() -> None:
    """Answer each line of JSON source with its error, if any. The cells get no input and print to nowhere."""
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb", buffering=0)  # noqa: SIM115
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115

    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Shell(InteractiveShell):
        def enable_gui(self, gui: str | None = None) -> None:
            """`%matplotlib inline` asks for this."""

        def ask_exit(self) -> None:
            raise SystemExit("The cell calls exit().")

    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    for line in requests:
        result = shell.run_cell(json.loads(line), store_history=True)
        error = result.error_before_exec or result.error_in_exec
        reply = None if error is None else [type(error).__name__, str(error)[:LONGEST_MESSAGE]]
        replies.write(json.dumps(reply).encode() + b"\n")


if __name__ == "__main__":
    _serve()
