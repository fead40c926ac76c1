"""Runs a script's cells in order, so that a runaway costs only its own cell."""

from contextlib import suppress

from polygrade.plan import MB, Role
from polygrade.run.collector import size_of
from polygrade.run.steps import CellRun, Ending, Script, Step
from polygrade.run.worker import Worker
from polylab.grader_link import SEED_VARIABLE

MAX_RESTARTS = 40
# What a kernel does as it shuts down. A later notebook may read a file that this one left open.
_SHUT_DOWN = Step("__import__('atexit')._run_exitfuncs(); __import__('gc').collect();")


def run_pass(worker: Worker, script: Script) -> list[list[CellRun]]:
    """A run for each step. After a cell is stopped the pass starts again, with that cell's finished part."""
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
        self._ends_strays = False  # whether a cell's processes end with it
        self.runs = [CellRun() for _ in steps]

    def run(self, *, shuts_down: bool) -> None:
        limits = self._worker.plan.limits
        room, seconds = int(limits.notebook_output_mb * MB), 0.0
        self.runs = [run if run.was_stopped else CellRun() for run in self.runs]
        with self._worker.start() as (session, meter):
            for index, step in enumerate(self._steps):
                if seconds > limits.notebook_seconds:
                    break
                earlier = self.runs[index]
                seconds += earlier.seconds
                if earlier.was_stopped and (not earlier.statements or step.owner == Role.TEST):
                    continue
                run = session.run(_request(step, earlier), meter, room)
                if self._ends_strays:
                    meter.end_strays()
                elif run.was_stopped and meter.saw_children:
                    # An earlier cell's processes may be to blame: try again, with none outliving its cell.
                    self._ends_strays = True
                    if run.ending is not Ending.TIMED_OUT:
                        raise _Restart
                if not earlier.was_stopped:
                    self.runs[index] = run
                    room, seconds = room - sum(map(size_of, run.outputs)), seconds + run.seconds
                elif run.was_stopped:
                    earlier.statements = min(run.statements, earlier.statements - 1)
                if run.was_stopped:
                    raise _Restart
            if shuts_down:
                session.run(_request(_SHUT_DOWN, CellRun()), meter, 0)


def _request(step: Step, earlier: CellRun) -> dict[str, object]:
    return {
        "source": step.source,
        "owner": step.owner,
        "unguarded": step.unguarded,
        "environment": {} if step.seed is None else {SEED_VARIABLE: str(step.seed)},
        "statements": earlier.statements if earlier.was_stopped else None,
    }
