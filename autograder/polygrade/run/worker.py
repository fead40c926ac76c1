"""A confined process with a scratch folder, from which one notebook after another is forked."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from polygrade.plan import MB, Plan, Role
from polygrade.python_code import imports
from polygrade.run.channel import Message
from polygrade.run.grants import readable_paths
from polygrade.run.host import Host
from polygrade.run.meter import Meter
from polygrade.run.scratch import Listing, Scratch
from polygrade.run.session import Session
from polygrade.run.steps import CellRun, Ending
from polylab.grader_link import MODE_VARIABLE


@dataclass(frozen=True)
class Started:
    """A notebook's process, and the runs of the opening cells that it has already been through."""

    session: Session
    meter: Meter
    opening: list[CellRun]


class Worker:
    def __init__(self, host: Host, plan: Plan, mode: str) -> None:
        self.plan, self._mode = plan, mode
        isolation = plan.isolation
        folder = Path(tempfile.mkdtemp(dir=host.folder))
        folder.chmod(0o711)
        self.scratch = Scratch(folder, plan.shared_files | plan.files, plan.limits.files, isolation.user)
        self._primed: dict[str, tuple[Session, list[CellRun]] | None] = {}
        self._bare = host.fork()
        readable = None
        if isolation.enabled:
            secret = (*isolation.secret, str(host.folder))
            readable = readable_paths(
                replace(isolation, secret=secret), self._bare.ask("search_path")["paths"]
            )
        cells = [cell for notebook in plan.notebooks for cell in notebook.cells]
        given = [cell.released for cell in cells if cell.cell_type == "code" and cell.role is not Role.ANSWER]
        self._bare.ask(
            "settle",
            work=str(self.scratch.work),
            home=str(self.scratch.home),
            readable=readable,
            user=isolation.user,
            imports=[statement for source in given for statement in imports(source)],
        )

    @contextmanager
    def start(self, opening: list[Message], files: Mapping[str, bytes]) -> Iterator[Started]:
        """A fresh process in a fresh folder. `opening` is the instructor's cells before any of the student's.

        They are run once, and each later notebook that opens the same way is forked from after them.
        """
        key = repr(opening)
        if opening and not files and key not in self._primed:
            self._primed[key] = self._prime(opening)
        parent, runs = (None if files else self._primed.get(key)) or (self._bare, [])
        listing = self.scratch.reset()
        if files:
            self.scratch.add(files)
            listing = self.scratch.listing()
        session, meter = self._fork(parent, listing, isolated=self.plan.isolation.enabled)
        try:
            yield Started(session, meter, runs)
        finally:
            session.kill_group()

    def close(self) -> None:
        for primed in filter(None, self._primed.values()):
            primed[0].kill_group()
        self._bare.kill_group()

    def _prime(self, opening: list[Message]) -> tuple[Session, list[CellRun]] | None:
        """Run the opening cells, unless they leave something that a fork would not inherit."""
        listing = self.scratch.reset()
        session, meter = self._fork(self._bare, listing, isolated=False)
        runs = []
        for cell in opening:
            runs.append(session.run(cell, meter, int(self.plan.limits.notebook_output_mb * MB)))
            if runs[-1].ending is not Ending.FINISHED:
                break
        else:
            alone = len(meter.members()) == 1 and psutil.Process(session.pid).num_threads() == 1
            if alone and self.scratch.listing() == listing:
                return session, runs
        session.kill_group()
        return None

    def _fork(self, parent: Session, listing: Listing, *, isolated: bool) -> tuple[Session, Meter]:
        limits, memory = self.plan.limits, psutil.Process(self._bare.pid).memory_info()
        session = parent.fork()
        session.ask(
            "restrict",
            memory=getattr(memory, "data", memory.vms) + limits.memory_mb * MB,
            file_size=limits.disk_mb * MB,
            isolated=isolated,
            environment={MODE_VARIABLE: self._mode},
        )
        return session, Meter(limits, session.pid, self.scratch, listing, memory.rss)
