"""Runs scripts for any number of threads, giving each a worker of its own."""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from polygrade.kernel.channel import Broken
from polygrade.plan import Plan
from polygrade.run.host import Host
from polygrade.run.passes import run_pass
from polygrade.run.preloads import needs_fresh_start
from polygrade.run.steps import CellRun, Script
from polygrade.run.worker import Worker


class Runner(Protocol):
    def run(self, script: Script) -> list[list[CellRun]]:
        """A run for each step of each notebook. Nothing of one script reaches another."""

    def close(self) -> None: ...


class ForkRunner:
    def __init__(self, host: Host, plan: Plan, mode: str) -> None:
        self._host, self._plan, self._mode = host, plan, mode
        self._idle: defaultdict[tuple[Host, bool], deque[Worker]] = defaultdict(deque)

    def run(self, script: Script) -> list[list[CellRun]]:
        try:
            return self._run(script)
        except Broken:  # a worker died, which no notebook can cause: try a new one
            return self._run(script)

    def examine(self) -> list[str]:
        """The probe's report on how an isolated plan is isolated. Raises UserError if that does not hold."""
        with self._worker(self._host, deciding=True):
            return self._host.proven[self._plan.isolation]

    def close(self) -> None:
        for workers in list(self._idle.values()):
            while workers:
                workers.pop().close()

    def _run(self, script: Script) -> list[list[CellRun]]:
        with self._worker(self._host, script.deciding) as worker:
            if worker.forks_share_nothing and not needs_fresh_start(self._plan, script, worker.preloaded):
                return run_pass(worker, script)
        with self._worker(self._host.without_preloads(), script.deciding) as worker:
            return run_pass(worker, script)

    @contextmanager
    def _worker(self, host: Host, deciding: bool) -> Iterator[Worker]:
        idle = self._idle[host, deciding]
        try:
            worker = idle.pop()
        except IndexError:
            worker = Worker(host, self._plan, self._mode, deciding=deciding)
        try:
            yield worker
        except BaseException:
            worker.close()
            raise
        idle.append(worker)
