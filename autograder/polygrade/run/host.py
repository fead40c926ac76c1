"""Starts the warm process from which every worker on this machine is forked."""

import logging
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import AbstractContextManager, closing, nullcontext
from functools import cached_property
from pathlib import Path

from polygrade.errors import UserError
from polygrade.kernel import isolation
from polygrade.kernel.channel import ChannelBroken
from polygrade.plan import Isolation
from polygrade.run.session import Session

_LOG = logging.getLogger(__name__)
KERNEL = "polygrade.kernel"
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
JOBS = CORES + 1  # notebooks at once, so that no core waits while one is being started or scored
CAN_FORK = hasattr(os, "fork")
# All that a kernel learns of the grader's environment.
PASSED_ON = (
    "HOME",
    "PYTHONPATH",
    "LD_LIBRARY_PATH",
    "MPLCONFIGDIR",
    "XDG_CACHE_HOME",
    "OPENBLAS_CORETYPE",
    "TZ",
)
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
MALLOC = ("hugetlb=1", "mmap_threshold=0x1000000", "trim_threshold=0x4000000")


class Host:
    """The process from which workers are forked.

    It is a new program, not a fork of the grader, so no worker inherits a hidden test, an answer or a student's
    work.
    """

    def __init__(self, *, preloads: bool = True) -> None:
        """Start the process, without waiting for it. The caller must `close` it."""
        self.preloads = preloads  # whether it loads matplotlib and its like before any fork
        self.probe_reports: dict[Isolation, list[str]] = {}  # the probe's report on each that it has tried
        self._other: Host | None = None
        self.folder = Path(tempfile.mkdtemp(prefix="polygrade-")).resolve()
        self.folder.chmod(0o711)
        self._lock, self._used = threading.Lock(), False
        ours, theirs = socket.socketpair()
        with theirs, open(self.folder / "log", "wb") as log, open(os.devnull, "r+b") as null:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", KERNEL, *map(str, [theirs.fileno(), self.folder, preloads])],
                stdin=null,
                stdout=null,
                stderr=log,
                cwd=self.folder,
                env=_environment(),
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        (self.folder / "log").chmod(0o600)
        self._log = open(self.folder / "log", errors="replace")  # noqa: SIM115  (outlives the folder)
        self._session = Session(ours)

    @cached_property
    def backend(self) -> isolation.Backend | None:
        """What confines its workers, where a plan asks for that."""
        return isolation.choose()[0]

    def fork(self) -> Session:
        """Return a new process, to become a worker. Raises UserError if the host has ended."""
        with self._lock:
            self._used = True
            try:
                return self._session.fork()
            except ChannelBroken:
                self._log.seek(0)
                if log := self._log.read().strip():
                    _LOG.error("%s", log)
                cause = log.rpartition("\n")[2] or "it was killed"
                raise UserError(f"the process that runs notebooks has ended: {cause}") from None

    def without_preloads(self) -> "Host":
        """A second host, started when it is first asked for, whose notebooks do all their own imports."""
        with self._lock:
            if not self._other:
                self._other = Host(preloads=False)
                self._other.backend = self.backend
            return self._other

    def home_files(self) -> dict[str, bytes]:
        """matplotlib's list of fonts, which a notebook that imports it would otherwise take long to make."""
        if self.preloads:
            return {}
        import matplotlib

        return {
            path.name: path.read_bytes() for path in Path(matplotlib.get_cachedir()).glob("fontlist*.json")
        }

    def close(self) -> None:
        """End every process that came from this one, and remove their folders."""
        if self._other:
            self._other.close()
        self._session.close()
        if not self._used:  # no need to wait until it has warmed up
            self._process.kill()
            shutil.rmtree(self.folder, ignore_errors=True)
        self._process.wait()
        self._log.close()


def start_host() -> AbstractContextManager[Host | None]:
    """Give a host that ends with the block, or None on a system that cannot fork."""
    return closing(Host()) if CAN_FORK else nullcontext()


def _environment() -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in PASSED_ON if name in os.environ},
        **dict.fromkeys(ONE_THREAD, "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        # A fork pays for every page that it touches first: use large pages, and keep those that are freed.
        "GLIBC_TUNABLES": ":".join(f"glibc.malloc.{setting}" for setting in MALLOC),
        "JOBLIB_MULTIPROCESSING": "0",
        "LANG": "C.UTF-8",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "NBGRADER_EXECUTION": "autograde",
        "PIP_NO_INDEX": "1",
        "PYTHONHASHSEED": "0",
        "USER": "student",
    }
