"""Runs scripts for any number of threads, giving each a worker of its own."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from polygrade.kernel.channel import ChannelBroken
from polygrade.plan import Plan
from polygrade.run.host import CORES, Host
from polygrade.run.passes import run_pass
from polygrade.run.preloads import needs_fresh_start, own_slow_imports
from polygrade.run.steps import CellRun, Script
from polygrade.run.worker import Worker

MAX_IDLE_WORKERS = 12 + 4 * CORES  # each holds its libraries in memory
_LOG = logging.getLogger(__name__)


class Runner(Protocol):
    """Runs scripts among one plan's files. Safe to share between threads."""

    def run(self, script: Script) -> list[list[CellRun]]:
        """Return a run for each step of each notebook. Nothing of one script reaches another.

        Whatever a notebook does is told in its runs. Raises UserError if notebooks cannot be run at all.
        """

    def close(self) -> None:
        """End the processes that it keeps between scripts."""


class _WorkerKind(NamedTuple):
    """What a script needs of its worker."""

    host: Host
    deciding: bool
    imports: tuple[str, ...] = ()  # beyond the instructor's


class ForkRunner:
    """Runs each notebook in a fork of a worker that has done its imports."""

    def __init__(self, host: Host, plan: Plan, mode: str) -> None:
        """`mode` is one of those in `polylab.grader_link`, and tells checks what the run is for."""
        self._host, self._plan, self._mode = host, plan, mode
        self._idle: list[tuple[_WorkerKind, Worker]] = []  # the most recently used last
        self._lock = threading.Lock()

    def run(self, script: Script) -> list[list[CellRun]]:
        """As `Runner.run`."""
        try:
            return self._run(script)
        except ChannelBroken as error:  # which no notebook can cause
            _LOG.warning("%s: a worker died (%r); trying again with a new one.", self._plan.assignment, error)
            return self._run(script)

    def examine(self) -> list[str]:
        """The probe's report on how an isolated plan is isolated. Raises UserError if that does not hold."""
        with self._worker(_WorkerKind(self._host, deciding=True)):
            return self._host.probe_reports[self._plan.isolation]

    def close(self) -> None:
        """End its idle workers. The host goes on."""
        while self._idle:
            self._idle.pop()[1].close()

    def _run(self, script: Script) -> list[list[CellRun]]:
        usual = _WorkerKind(self._host, script.deciding)
        with self._worker(usual) as worker:
            imports = own_slow_imports(script, worker.preloaded)
        with self._worker(usual._replace(imports=imports)) as worker:
            if worker.forks_share_nothing and not needs_fresh_start(self._plan, script, worker.preloaded):
                return run_pass(worker, script)
        with self._worker(_WorkerKind(self._host.without_preloads(), script.deciding)) as worker:
            return run_pass(worker, script)

    @contextmanager
    def _worker(self, kind: _WorkerKind) -> Iterator[Worker]:
        with self._lock:
            suitable = [index for index, (other, _) in enumerate(self._idle) if other == kind]
            idle = self._idle.pop(suitable[-1])[1] if suitable else None
        worker = idle or Worker(kind.host, self._plan, self._mode, kind.deciding, kind.imports)
        try:
            yield worker
        except BaseException:
            worker.close()
            raise
        with self._lock:
            self._idle.append((kind, worker))
            surplus = self._idle.pop(0)[1] if len(self._idle) > MAX_IDLE_WORKERS else None
        if surplus:
            surplus.close()
