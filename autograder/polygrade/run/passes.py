"""Runs a script's cells in order, so that a runaway costs only its own cell."""

from contextlib import suppress

from polygrade.plan import MB, Role
from polygrade.run.collector import size_of
from polygrade.run.meter import Meter
from polygrade.run.session import Session
from polygrade.run.steps import CellRun, Ending, Script, Step
from polygrade.run.worker import Worker
from polylab.grader_link import SEED_VARIABLE, UNSEEN_VARIABLE

MAX_RESTARTS = 40
# What a kernel does as it shuts down. A later notebook may read a file that this one left open.
_SHUT_DOWN = Step("__import__('atexit')._run_exitfuncs(); __import__('gc').collect();")


def run_pass(worker: Worker, script: Script) -> list[list[CellRun]]:
    """Return a run for each step.

    When a cell is stopped, the pass starts again in a new process, and runs only the statements of that cell that
    had finished.
    """
    notebooks = [_Notebook(worker, steps) for steps in script.notebooks]
    for _ in range(MAX_RESTARTS):
        with worker.scratch.holding(script.files), suppress(_Restart):
            for notebook in notebooks:
                notebook.run(shuts_down=notebook is not notebooks[-1])
            break
    return [notebook.runs for notebook in notebooks]


class _Restart(Exception):
    """The notebook's process, and what it did to the folder, can no longer be used."""


class _Notebook:
    def __init__(self, worker: Worker, steps: list[Step]) -> None:
        self._worker, self._steps = worker, steps
        self._kills_children = False  # whether a cell's processes end with it
        self.runs = [CellRun() for _ in steps]

    def run(self, *, shuts_down: bool) -> None:
        limits = self._worker.plan.limits
        room, seconds = int(limits.notebook_output_mb * MB), 0.0
        self.runs = [run if run.was_stopped else CellRun() for run in self.runs]
        with self._worker.start() as (session, meter):
            for index in range(len(self._steps)):
                if seconds <= limits.notebook_seconds:
                    self._run_step(index, session, meter, room)
                    room -= sum(map(size_of, self.runs[index].outputs))
                    seconds += self.runs[index].seconds
            if shuts_down:
                session.run(_request(_SHUT_DOWN, CellRun()), meter, 0)

    def _run_step(self, index: int, session: Session, meter: Meter, room: int) -> None:
        """A cell that was stopped keeps that result, and runs only as far as it had got. A test does not run."""
        step, earlier = self._steps[index], self.runs[index]
        if earlier.was_stopped and (not earlier.statements or step.owner == Role.TEST):
            return
        run = session.run(_request(step, earlier), meter, room)
        self._handle_children(run, meter)
        if not earlier.was_stopped:
            self.runs[index] = run
        elif run.was_stopped:
            earlier.statements = min(run.statements, earlier.statements - 1)
        if run.was_stopped:
            raise _Restart

    def _handle_children(self, run: CellRun, meter: Meter) -> None:
        """An earlier cell's processes may be to blame for a stop: then try again, with none outliving its cell."""
        if self._kills_children:
            meter.kill_children()
        elif run.was_stopped and meter.saw_children:
            self._kills_children = True
            if run.ending is not Ending.TIMED_OUT:
                raise _Restart


def _request(step: Step, earlier: CellRun) -> dict[str, object]:
    environment = {} if step.seed is None else {SEED_VARIABLE: str(step.seed)}
    return {
        "source": step.source,
        "owner": step.owner,
        "unguarded": step.unguarded,
        "environment": environment | ({UNSEEN_VARIABLE: "1"} if step.unseen else {}),
        "statements": earlier.statements if earlier.was_stopped else None,
    }
