"""A confined process with a scratch folder, from which one notebook after another is forked."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psutil

from polygrade.plan import MB, Plan
from polygrade.run.grants import readable_paths
from polygrade.run.host import Host
from polygrade.run.meter import Meter
from polygrade.run.preloads import shared_imports
from polygrade.run.proxy import answering_calls
from polygrade.run.scratch import Scratch
from polygrade.run.session import Session
from polylab.grader_link import MODE_VARIABLE

_READS_A_FIGURE = re.compile(r"\.get_\w+\(|\bgetp\(|\.canvas\b|plotchecker|\.findobj\(")


def _reads_figures(plan: Plan) -> bool:
    """Whether the instructor's code asks a figure for anything that drawing it could have changed."""
    texts = [
        cell.source for notebook in plan.notebooks for cell in notebook.cells if cell.cell_type == "code"
    ]
    texts += [data.decode(errors="replace") for name, data in plan.files.items() if name.endswith(".py")]
    return any(map(_READS_A_FIGURE.search, texts))


class Worker:
    """Serves one kind of pass, so that a showing pass has no way to what a deciding pass holds or leaves."""

    def __init__(self, host: Host, plan: Plan, mode: str, *, deciding: bool) -> None:
        self.plan = plan
        isolation = plan.isolation
        folder = Path(tempfile.mkdtemp(dir=host.folder))
        folder.chmod(0o711)
        files = {f"work/{name}": data for name, data in plan.folder(deciding=deciding).items()}
        files |= {f"home/{name}": data for name, data in host.home_files().items()}
        self.scratch = Scratch(folder, files, {f"work/{name}" for name in plan.executable}, isolation.user)
        self._session = host.fork()
        readable = None
        if isolation.enabled:
            secret = (*isolation.secret, str(host.folder))
            readable = readable_paths(
                replace(isolation, secret=secret), self._session.ask("search_path")["paths"]
            )
        settled = self._session.ask(
            "settle",
            work=str(self.scratch.work),
            home=str(self.scratch.home),
            readable=readable,
            user=isolation.user,
            environment={MODE_VARIABLE: mode},
            imports=shared_imports(plan, deciding=deciding) if host.preloads else [],
            given=[name for name in plan.folder(deciding=deciding) if name not in plan.editable],
            deciding=deciding,
            reads_figures=deciding and _reads_figures(plan),
            cores=max(1, plan.limits.processes // 4),
        )
        self.scratch.reset()  # so that its first notebook finds what its later ones do
        self.preloaded: set[str] = set(settled["preloaded"])  # beyond what a Jupyter kernel starts with
        self.forks_share_nothing: bool = settled["unshared"]

    @contextmanager
    def start(self) -> Iterator[tuple[Session, Meter]]:
        """A new process for one notebook, in the folder as it is now. All that it starts ends with it."""
        limits, memory = self.plan.limits, psutil.Process(self._session.pid).memory_info()
        session = self._session.fork()
        try:
            with answering_calls(session.pid, self.scratch.folder) as descriptor:
                session.ask(
                    "restrict",
                    descriptor,
                    memory=getattr(memory, "data", memory.vms) + limits.memory_mb * MB,
                    file_size=limits.disk_mb * MB,
                    isolated=self.plan.isolation.enabled,
                )
                yield session, Meter(limits, session.pid, self.scratch, memory.rss)
        finally:
            session.kill_group()

    def close(self) -> None:
        self._session.kill_group()
