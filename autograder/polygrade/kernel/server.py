"""Serves the grader's requests. Every kernel process runs this loop, and a fork carries on with a new channel."""

import asyncio
import gc
import os
import random
import signal
import socket
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import psutil

from polygrade.kernel import figures, pools
from polygrade.kernel.cells import Cells
from polygrade.kernel.channel import Channel, ChannelBroken, Message
from polygrade.kernel.isolation import BACKENDS, Backend, calls
from polygrade.kernel.isolation.trial import attempt
from polygrade.kernel.process import limit
from polygrade.kernel.terms import Kind

_AS_IN_JUPYTER = set(sys.modules)


class Server:
    """A request whose "action" is X calls the method `_X`. After "restrict", every request is a cell to run."""

    cells: Cells

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self._backend: Backend | None = None
        self._gaps: set[calls.Gap] = set()

    def serve(self) -> None:
        """Return when the channel closes. A fork exits instead, without the first process's cleanup."""
        first, action = os.getpid(), ""
        try:
            while action != "restrict":
                request, descriptors = self.channel.next_request()
                token, action = request.pop("token"), request.pop("action")
                try:
                    reply = getattr(self, f"_{action}")(*descriptors, **request)
                except Exception as error:
                    text = f"{type(error).__name__}: {error}"
                    self.channel.send(
                        {"kind": Kind.FAILURE, "text": text, "traceback": traceback.format_exc()}
                    )
                    return
                self.channel.send({"done": token, **(reply or {})})
            asyncio.set_event_loop(loop := asyncio.new_event_loop())
            loop.run_until_complete(self._serve_cells())
        except ChannelBroken:
            pass
        finally:
            if os.getpid() != first:
                os._exit(0)

    async def _serve_cells(self) -> None:
        """All in one task, so that context variables, such as numpy's print options, last from cell to cell."""
        process = os.getpid()
        self.cells.open(self.channel.send)
        while True:
            request, _ = self.channel.next_request()
            token, _ = request.pop("token"), request.pop("action")
            reply = await self.cells.run(**request)
            if os.getpid() != process:
                return  # the cell forked, and this is the child
            self.channel.send({"done": token, **reply})

    def _fork(self, descriptor: int) -> Message:
        """Both processes answer, each on its own channel."""
        state = random.getstate()
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that forks are reaped
        gc.freeze()  # so that a fork's collector does not copy every page
        if os.fork():
            os.close(descriptor)
        else:
            self.channel.socket.close()
            self.channel = Channel(socket.socket(fileno=descriptor))
            self.channel.socket.set_inheritable(False)
            random.setstate(state)  # Python reseeds it in a fork
            os.setpgid(0, 0)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        return {"pid": os.getpid()}

    def _search_path(self) -> Message:
        return {"paths": sys.path}

    def _set_up(
        self,
        *,
        work: str,
        home: str,
        confinement: Message | None,
        environment: dict[str, str],
        imports: list[str],
        given: list[str],
        deciding: bool,
        reads_figures: bool,
        cores: int,
    ) -> Message:
        """Become a worker: move into a scratch folder, give up everything else, and start a shell."""
        os.chdir(work)
        os.environ.update(environment, HOME=home, TMPDIR=home, IPYTHONDIR=home, MPLCONFIGDIR=home)
        tempfile.tempdir = home
        os.dup2(sys.stdin.fileno(), sys.stderr.fileno())  # the null device, in place of the start-up log
        sys.dont_write_bytecode = True
        with self._confined(work, home, **confinement) if confinement else nullcontext():
            pools.set_cores(cores)
            self.cells = Cells({os.path.join(work, name) for name in given}, watches_handlers=not deciding)
            figures.install(
                self.cells.shell.events,
                shown=not deciding,
                must_lay_out=lambda: reads_figures or self.cells.in_a_test,
            )
            before = _shared_by_forks(work)
            for statement in imports:
                with suppress(BaseException):  # its own cell will show the error
                    imported: dict[str, object] = {}
                    exec(statement, imported)
                    self.cells.guard.watch([*imported.values(), sys.modules.get(statement.split()[1])])
        random.seed(0)
        preloaded = {name.partition(".")[0] for name in sys.modules} - _AS_IN_JUPYTER
        return {"preloaded": sorted(preloaded), "forks_share_nothing": _shared_by_forks(work) == before}

    @contextmanager
    def _confined(
        self, work: str, home: str, *, backend: str, readable: list[str], user: int | None, outside: str
    ) -> Iterator[None]:
        self._backend = BACKENDS[backend]
        with self._backend.confine(readable, [work, home], user):
            calls.restrict_worker()
            self._gaps = calls.gaps_for_files(outside, work, home)
            pools.keep_private()
            yield

    def _restrict(self, descriptor: int, *, memory: int, file_size: int, trial: Message | None) -> Message:
        """Become one notebook's process, and try the probe's `trial` if there is one."""
        limit(memory, file_size)
        gaps = {}
        with socket.socket(fileno=descriptor) as proxy:
            if self._backend:
                self._backend.separate()
                gaps = calls.restrict_notebook(self._gaps, proxy)
        return {"gaps": gaps, **(attempt(**trial) if trial else {})}


def _shared_by_forks(work: str) -> tuple[object, ...]:
    """What an import could leave that forks would have in common, or would lack."""
    gc.collect()
    process, maps = psutil.Process(), Path("/proc/self/maps")
    writable_maps = maps.read_text(errors="replace").count(" rw-s ") if maps.exists() else 0
    return process.num_fds(), writable_maps, threading.active_count(), sorted(os.walk(work)), os.getcwd()
