"""Runs a notebook's cells so that a runaway costs one cell, and nothing hidden reaches what students see.

The visible cells run first. At each hidden test the process is forked, and the fork waits. Only when
every visible output is in does each fork get its hidden test. Where forks cannot stand in for the
real thing, a second process runs the whole notebook with the hidden tests in place.
"""

from contextlib import ExitStack, suppress
from dataclasses import dataclass

from polygrade.plan import Role
from polygrade.run.channel import Broken, Message
from polygrade.run.collector import size_of
from polygrade.run.meter import MB, Breach
from polygrade.run.scratch import Listing, Overfull
from polygrade.run.session import Session
from polygrade.run.steps import CellRun, Ending, Script, Step, StepRun
from polygrade.run.worker import Started, Worker
from polylab.grader_link import SEED_VARIABLE

MAX_RESTARTS = 40
SNAPSHOT_SHARE = 8  # a process that holds more than this fraction of the memory limit is not forked


@dataclass(frozen=True)
class _Snapshot:
    index: int
    session: Session
    files: Listing
    alone: bool  # the process had no threads or children, which a fork lacks


def run_notebook(worker: Worker, script: Script) -> list[StepRun]:
    visible = _Pass(worker, script, inline=False, stopped={})
    shown, hidden = visible.run(), visible.hidden
    has_hidden = any(step.full_source is not None for step in script.steps)
    if has_hidden and (not script.sealed or visible.snapshots_fell_short):
        whole = _Pass(worker, script, inline=True, stopped=visible.stopped).run()
        hidden = {index: whole[index] for index, step in enumerate(script.steps) if step.owner == Role.TEST}
    elif has_hidden:
        for index, step in enumerate(script.steps):
            if step.full_source is not None and shown[index].ending is Ending.FINISHED:
                run = hidden.setdefault(index, CellRun())
                if step.hidden_tail is not None:
                    run.claims[:0] = shown[index].claims
    return [StepRun(run, hidden.get(index)) for index, run in enumerate(shown)]


class _Restart(Exception):
    """The notebook's process can no longer be used."""


class _Pass:
    """One pass through the cells. After a cell is stopped it starts again, with only that cell's finished part."""

    def __init__(self, worker: Worker, script: Script, *, inline: bool, stopped: dict[int, CellRun]) -> None:
        self._worker, self._script, self._inline = worker, script, inline
        self._limits = worker.plan.limits
        self._runs: dict[int, CellRun] = {}
        self.stopped = dict(stopped)
        self.hidden: dict[int, CellRun] = {}
        self.snapshots_fell_short = False
        self._ends_strays = False

    def run(self) -> list[CellRun]:
        steps, opening = self._script.steps, self._script.opening
        for _ in range(MAX_RESTARTS):
            shared = steps[: len(opening)] == opening and not self.stopped.keys() & range(len(opening))
            requests = [self._request(step) for step in opening] if shared else []
            with self._worker.start(requests, self._script.files) as started, ExitStack() as cleanup:
                cleanup.enter_context(suppress(_Restart))
                self._attempt(started, cleanup)
                break
        runs = self._runs | self.stopped
        return [runs.get(index, CellRun()) for index in range(len(steps))]

    def _attempt(self, started: Started, cleanup: ExitStack) -> None:
        self._runs = dict(enumerate(started.opening))
        self._room = int(self._limits.notebook_output_mb * MB)
        self._seconds = 0.0
        snapshots = []
        for index, step in enumerate(self._script.steps):
            if index < len(started.opening):
                continue
            if self._seconds > self._limits.notebook_seconds:
                break
            sealed = self._script.sealed and not self._inline and step.full_source is not None
            sealed = sealed and index not in self.stopped and index not in self.hidden
            snapshot = (
                self._snapshot(index, started, cleanup) if sealed and step.hidden_tail is None else None
            )
            self._run_visible(index, step, started)
            if sealed and self._runs[index].ending is Ending.FINISHED:
                snapshots.append(snapshot or self._snapshot(index, started, cleanup))
        started.session.kill()
        for snapshot in filter(None, snapshots):
            spent = sum(run.seconds for run in self.hidden.values())
            if not self.snapshots_fell_short and spent <= self._limits.notebook_seconds:
                self._run_hidden(snapshot, started)

    def _run_visible(self, index: int, step: Step, started: Started) -> None:
        request, earlier = self._request(step), self.stopped.get(index)
        if self._inline and step.full_source is not None and not earlier:
            request = self._hidden_request(step, step.full_source)
        if earlier:
            self._seconds += earlier.seconds
            request |= {"statements": earlier.statements, "shown": False}
            if not earlier.statements or step.owner == Role.TEST:
                return
        run = self._runs[index] = self._run(started.session, request, started)
        if not earlier:
            self._seconds += run.seconds
        if run.was_stopped and earlier:
            earlier.statements = min(run.statements, earlier.statements - 1)
        elif run.was_stopped:
            self.stopped[index] = run
        if run.was_stopped:
            raise _Restart

    def _run_hidden(self, snapshot: _Snapshot, started: Started) -> None:
        step = self._script.steps[snapshot.index]
        faithful = snapshot.alone and snapshot.files == self._files()
        request = self._hidden_request(step, step.hidden_tail or step.full_source or "")
        request["continues"] = step.hidden_tail is not None
        run = self.hidden[snapshot.index] = self._run(snapshot.session, request, started)
        snapshot.session.kill()
        if not faithful and (run.ending is not Ending.FINISHED or run.claims or run.value is not None):
            self.snapshots_fell_short = True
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

    def _snapshot(self, index: int, started: Started, cleanup: ExitStack) -> _Snapshot | None:
        session, meter = started.session, started.meter
        if meter.growth(session.pid) * SNAPSHOT_SHARE > self._limits.memory_mb * MB:
            self.snapshots_fell_short = True
        if self.snapshots_fell_short:
            return None
        had_children = meter.saw_children
        try:
            meter.start_cell(session.pid)
            copy = session.fork(meter)
        except (Broken, Breach, OSError):
            self.snapshots_fell_short = True
            return None
        cleanup.callback(copy.close)
        meter.snapshots.add(copy.pid)
        meter.saw_children = had_children  # it may have seen the copy before knowing it for ours
        return _Snapshot(index, copy, self._files(), not copy.had_threads and not had_children)

    def _files(self) -> Listing:
        try:
            return self._worker.scratch.listing()
        except Overfull:
            return {}

    def _request(self, step: Step) -> Message:
        return {
            "source": step.source,
            "owner": step.owner,
            "rebound": self._script.rebound,
            "environment": {},
            "statements": None,
            "shown": self._script.figures and not self._inline,
            "continues": False,
        }

    def _hidden_request(self, step: Step, source: str) -> Message:
        return self._request(step) | {
            "source": source,
            "environment": {SEED_VARIABLE: str(step.seed)},
            "shown": False,
        }
