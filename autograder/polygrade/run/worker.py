"""A confined process with a scratch folder, from which one notebook after another is forked."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import psutil

from polygrade.errors import UserError
from polygrade.kernel.channel import Message
from polygrade.kernel.isolation import Backend, unavailable
from polygrade.kernel.isolation.users import NoFreeUser
from polygrade.plan import MB, Plan
from polygrade.run import probe
from polygrade.run.grants import readable_paths, secret_paths
from polygrade.run.host import Host
from polygrade.run.meter import Meter
from polygrade.run.preloads import shared_imports
from polygrade.run.proxy import NotebookScope, answering_calls
from polygrade.run.scratch import Scratch
from polygrade.run.session import Session
from polylab.grader_link import MODE_VARIABLE

_READS_A_FIGURE = re.compile(r"\.get_\w+\(|\bgetp\(|\.canvas\b|plotcheck|\.properties\(|\.findobj\(")


def _reads_figures(plan: Plan) -> bool:
    """Whether the instructor's code asks a figure for anything that drawing it could have changed."""
    texts = [
        cell.source for notebook in plan.notebooks for cell in notebook.cells if cell.cell_type == "code"
    ]
    texts += plan.modules()
    return any(map(_READS_A_FIGURE.search, texts))


class Worker:
    """Serves one kind of pass, so that a showing pass can never reach the hidden files of a deciding pass."""

    def __init__(self, host: Host, plan: Plan, mode: str, deciding: bool, imports: tuple[str, ...]) -> None:
        """Start the process, and run the instructor's import statements and then `imports` in it.

        A host's first isolated worker is tested by the probe. Raises UserError if it cannot be isolated.
        """
        self.plan, self._host = plan, host
        with ExitStack() as cleanup:
            self._set_up(mode, deciding, imports, cleanup)
            if plan.isolation.enabled and plan.isolation not in host.probe_reports:
                host.probe_reports[plan.isolation] = self._run_probe()
            self.scratch.reset()  # so that its first notebook finds what its later ones do
            self._cleanup = cleanup.pop_all()

    @contextmanager
    def start(self) -> Iterator[tuple[Session, Meter]]:
        """A new process for one notebook, in the folder as it is now. All that it starts ends with it."""
        resident = psutil.Process(self._session.pid).memory_info().rss
        with self._restricted(None) as (session, _):
            yield session, Meter(self.plan.limits, session.pid, self.scratch, resident)

    def close(self) -> None:
        self._cleanup.close()

    def _set_up(self, mode: str, deciding: bool, imports: tuple[str, ...], cleanup: ExitStack) -> None:
        plan, host = self.plan, self._host
        backend = host.backend if plan.isolation.enabled else None
        if plan.isolation.enabled and not backend:
            raise UserError(f"student code cannot be isolated here: {unavailable()}.")
        try:
            user = cleanup.enter_context(backend.lend_user()) if backend else None
        except NoFreeUser as error:
            raise UserError(str(error)) from None
        folder = Path(tempfile.mkdtemp(dir=host.folder))
        files = {f"work/{name}": data for name, data in plan.folder(deciding=deciding).items()}
        files |= {f"home/{name}": data for name, data in host.home_files().items()}
        self.scratch = Scratch(folder, files, {f"work/{name}" for name in plan.executable}, user)
        cleanup.callback(self.scratch.close)
        self._session = host.fork()
        cleanup.callback(self._session.kill_group)
        reply = self._session.ask(
            "set_up",
            work=str(self.scratch.work),
            home=str(self.scratch.home),
            confinement=self._confinement(backend, user) if backend else None,
            environment={MODE_VARIABLE: mode},
            imports=[*shared_imports(plan, deciding=deciding), *imports] if host.preloads else [],
            given=[name for name in plan.folder(deciding=deciding) if name not in plan.editable],
            deciding=deciding,
            reads_figures=deciding and _reads_figures(plan),
            cores=max(1, plan.limits.processes // 4),
        )
        self.preloaded: set[str] = set(reply["preloaded"])  # beyond what a Jupyter kernel starts with
        self.forks_share_nothing: bool = reply["forks_share_nothing"]

    def _confinement(self, backend: Backend, user: int | None) -> Message:
        isolation = replace(self.plan.isolation, secret=(*self.plan.isolation.secret, str(self._host.folder)))
        self._backend = backend
        self._readable = readable_paths(isolation, self._session.ask("search_path")["paths"])
        (outside := self.scratch.folder / "outside").touch(0o600)
        return {"backend": backend.NAME, "readable": self._readable, "user": user, "outside": str(outside)}

    def _run_probe(self) -> list[str]:
        """Run the probe, and give its report."""

        def run(trial: Message) -> Message:
            with self._restricted(trial) as (_, found):
                return found

        return probe.check_isolation(
            self._backend.NAME, run, secret_paths(self.plan.isolation), self._readable
        )

    @contextmanager
    def _restricted(self, trial: Message | None) -> Iterator[tuple[Session, Message]]:
        limits, memory = self.plan.limits, psutil.Process(self._session.pid).memory_info()
        session = self._session.fork()
        try:
            with answering_calls(
                NotebookScope(session.pid, self.scratch.folder, limits.disk_mb * MB)
            ) as descriptor:
                found = session.ask(
                    "restrict",
                    descriptor,
                    memory=getattr(memory, "data", memory.vms) + limits.memory_mb * MB,
                    file_size=limits.disk_mb * MB,
                    trial=trial,
                )
                yield session, found
        finally:
            session.kill_group()
