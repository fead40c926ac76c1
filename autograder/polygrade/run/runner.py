"""Runs scripts for any number of threads, giving each a worker of its own."""

from collections import deque
from typing import Protocol

from polygrade.plan import Plan
from polygrade.run.channel import Broken
from polygrade.run.host import Host
from polygrade.run.notebook import run_in_place, run_notebook
from polygrade.run.steps import Script, StepRun
from polygrade.run.worker import Worker


class Runner(Protocol):
    def run(self, script: Script, earlier: list[StepRun] | None = None) -> list[StepRun]:
        """Given the `earlier` runs, settle the provisional ones among the script's steps."""

    def close(self) -> None: ...


class ForkRunner:
    def __init__(self, host: Host, plan: Plan, mode: str) -> None:
        self._host, self._plan, self._mode = host, plan, mode
        self._idle: deque[Worker] = deque()

    def run(self, script: Script, earlier: list[StepRun] | None = None) -> list[StepRun]:
        try:
            return self._run(script, earlier)
        except Broken:  # a worker died, which no notebook can cause: try a new one
            return self._run(script, earlier)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _run(self, script: Script, earlier: list[StepRun] | None) -> list[StepRun]:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = Worker(self._host, self._plan, self._mode)
        try:
            runs = run_in_place(worker, script, earlier) if earlier else run_notebook(worker, script)
        except BaseException:
            worker.close()
            raise
        self._idle.append(worker)
        return runs
