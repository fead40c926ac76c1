"""Runs a notebook's cells so that a runaway costs one cell, and nothing hidden reaches what students see.

The visible cells run first. At each hidden test the state is kept: a fork of the process or, for a
judged test, just the notebook's variables. Only when every visible output is in does each hidden
test run, in the state kept for it. Where that cannot stand in for the real thing, a second process
runs the notebook with the hidden tests in place.
"""

from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from polygrade.plan import MB, Role
from polygrade.run.channel import Broken, Message
from polygrade.run.collector import size_of
from polygrade.run.meter import Breach
from polygrade.run.scratch import Listing, Overfull
from polygrade.run.session import Session
from polygrade.run.steps import CellRun, Ending, Script, Step, StepRun
from polygrade.run.worker import Started, Worker
from polylab.grader_link import SEED_VARIABLE

MAX_RESTARTS = 40
KEPT_SHARE = 8  # state is not kept once the process holds more than this fraction of the memory limit


def run_notebook(worker: Worker, script: Script) -> list[StepRun]:
    visible = _Pass(worker, script, inline=False, stopped={})
    runs = [StepRun(run) for run in visible.run()]
    if not visible.keeps_state and any(step.full_source is not None for step in script.steps):
        return run_in_place(worker, script, runs)
    for index, step in enumerate(script.steps):
        shown = runs[index].shown
        if step.full_source is not None and shown.ending is Ending.FINISHED:
            runs[index] = StepRun(shown, visible.hidden.get(index, CellRun()))
    return runs


def run_in_place(worker: Worker, script: Script, earlier: list[StepRun]) -> list[StepRun]:
    """Decide the tests by a run in nbgrader's order. What students see still comes from the earlier run."""
    stopped = {index: run.shown for index, run in enumerate(earlier) if run.shown.was_stopped}
    whole = _Pass(worker, script, inline=True, stopped=stopped).run()
    decided = [
        replace(run, hidden=hidden) if step.owner == Role.TEST else run
        for step, run, hidden in zip(script.steps, earlier, whole, strict=False)
    ]
    return decided + earlier[len(decided) :]


@dataclass(frozen=True)
class _Kept:
    """The state in which a hidden test will run."""

    index: int
    fork: Session | None = None
    files: Listing | None = None  # the scratch folder at the time, if the fork lacks nothing else


class _Restart(Exception):
    """The notebook's process can no longer be used."""


class _Pass:
    """One pass through the cells. After a cell is stopped it starts again, with that cell's finished part."""

    def __init__(self, worker: Worker, script: Script, *, inline: bool, stopped: dict[int, CellRun]) -> None:
        self._worker, self._script, self._inline = worker, script, inline
        self._limits = worker.plan.limits
        self._runs: dict[int, CellRun] = {}
        self._stopped = stopped
        self._ends_strays = False
        self.hidden: dict[int, CellRun] = {}
        self.keeps_state = script.sealed and not inline

    def run(self) -> list[CellRun]:
        steps, opening = self._script.steps, self._script.opening
        for _ in range(MAX_RESTARTS):
            shared = steps[: len(opening)] == opening and not self._stopped.keys() & range(len(opening))
            requests = [self._request(step) | {"shown": True} for step in opening] if shared else []
            with self._worker.start(requests, self._script.files) as started, ExitStack() as cleanup:
                cleanup.enter_context(suppress(_Restart))
                self._attempt(started, cleanup)
                break
        runs = self._runs | self._stopped
        return [runs.get(index, CellRun()) for index in range(len(steps))]

    def _attempt(self, started: Started, cleanup: ExitStack) -> None:
        self._runs = dict(enumerate(started.opening))
        self._room = int(self._limits.notebook_output_mb * MB)
        self._seconds = 0.0
        waiting = []
        for index, step in list(enumerate(self._script.steps))[len(started.opening) :]:
            if self._seconds > self._limits.notebook_seconds:
                break
            wanted = step.full_source is not None and index not in self._stopped and index not in self.hidden
            before = self._keep(index, started, cleanup) if wanted and step.hidden_tail is None else None
            self._run_visible(index, step, started)
            if wanted and self._runs[index].ending is Ending.FINISHED:
                waiting.append(before or self._keep(index, started, cleanup))
        for kept in filter(None, waiting):
            spent = sum(run.seconds for run in self.hidden.values())
            if self.keeps_state and spent <= self._limits.notebook_seconds:
                self._run_hidden(kept, started)

    def _run_visible(self, index: int, step: Step, started: Started) -> None:
        request, earlier = self._request(step), self._stopped.get(index)
        if earlier:
            self._seconds += earlier.seconds
            request |= {"statements": earlier.statements, "shown": False}
            if not earlier.statements or step.owner == Role.TEST:
                return
        elif self._inline and step.full_source is not None:
            request = self._hidden_request(step, step.full_source)
        elif self.keeps_state and step.judged:
            request["keep"] = index
        run = self._runs[index] = self._run(started.session, request, started)
        if not earlier:
            self._seconds += run.seconds
        if run.was_stopped and earlier:
            earlier.statements = min(run.statements, earlier.statements - 1)
        elif run.was_stopped:
            self._stopped[index] = run
        if run.was_stopped:
            raise _Restart

    def _run_hidden(self, kept: _Kept, started: Started) -> None:
        step = self._script.steps[kept.index]
        exact = kept.files is not None and kept.files == self._files()
        request = self._hidden_request(step, step.hidden_tail or step.full_source or "")
        request |= {"continues": step.hidden_tail is not None, "recall": None if kept.fork else kept.index}
        run = self.hidden[kept.index] = self._run(kept.fork or started.session, request, started)
        run.provisional = not exact
        if kept.fork:
            kept.fork.kill()
        if run.was_stopped:
            raise _Restart

    def _run(self, session: Session, request: Message, started: Started) -> CellRun:
        run = session.run(request, started.meter, self._room)
        self._room -= sum(map(size_of, run.outputs))
        if self._ends_strays:
            started.meter.end_strays()
        elif run.was_stopped and started.meter.saw_children:
            # An earlier cell's processes may be to blame: try again, with none outliving its cell.
            self._ends_strays = True
            if run.ending is not Ending.TIMED_OUT:
                raise _Restart
        return run

    def _keep(self, index: int, started: Started, cleanup: ExitStack) -> _Kept | None:
        session, meter = started.session, started.meter
        if self.keeps_state and meter.growth(session.pid) * KEPT_SHARE > self._limits.memory_mb * MB:
            self.keeps_state = False
        if not self.keeps_state:
            return None
        if self._script.steps[index].judged:
            return _Kept(index)
        had_children = meter.saw_children
        try:
            meter.start_cell(session.pid)
            fork = session.fork(meter)
        except (Broken, Breach, OSError):
            self.keeps_state = False
            return None
        cleanup.callback(fork.close)
        meter.snapshots.add(fork.pid)
        meter.saw_children = had_children  # it may have seen the fork before knowing it for ours
        return _Kept(index, fork, None if fork.had_threads or had_children else self._files())

    def _files(self) -> Listing | None:
        with suppress(Overfull):
            return self._worker.scratch.listing()
        return None

    def _request(self, step: Step) -> Message:
        shown = self._script.figures and not self._inline
        return {"source": step.source, "owner": step.owner, "rebound": self._script.rebound, "shown": shown}

    def _hidden_request(self, step: Step, source: str) -> Message:
        seed = {SEED_VARIABLE: str(step.seed)}
        return self._request(step) | {"source": source, "environment": seed, "shown": False}
