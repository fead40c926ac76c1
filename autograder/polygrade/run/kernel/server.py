"""Serves the grader's requests. Every kernel process runs this loop, and a fork carries on with a new channel."""

import fcntl
import gc
import os
import random
import signal
import socket
import stat
import sys
import tempfile
import threading
from contextlib import suppress

from polygrade.run.channel import Broken, Channel, Message
from polygrade.run.kernel import isolation
from polygrade.run.kernel.shell import Shell

DESCRIPTORS_TO_REOPEN = 64


class Server:
    shell: Shell

    def __init__(self, channel: Channel) -> None:
        self.channel = channel

    def serve(self) -> None:
        """Return when the channel closes. A fork exits instead, without the first process's cleanup."""
        first = os.getpid()
        try:
            while True:
                request, descriptors = self.channel.next_request()
                token, action = request.pop("token"), getattr(self, f"_{request.pop('action')}")
                try:
                    reply = action(*descriptors, **request)
                except Exception as error:
                    self.channel.send({"failure": f"{type(error).__name__}: {error}"})
                    return
                self.channel.send({"done": token, **(reply or {})})
        except Broken:
            pass
        finally:
            if os.getpid() != first:
                os._exit(0)

    def _fork(self, descriptor: int, *, snapshot: bool) -> Message:
        """Both processes answer, each on its own channel. A snapshot stays in its parent's group."""
        threads, state = threading.active_count(), random.getstate()
        if not snapshot:
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that forks are reaped
            gc.freeze()  # so that a fork's collector does not copy every page
        if os.fork():
            os.close(descriptor)
        else:
            self.channel.socket.close()
            self.channel = Channel(socket.socket(fileno=descriptor))
            self.channel.socket.set_inheritable(False)
            random.setstate(state)  # Python reseeds it in a fork
            _reopen_files()
            if not snapshot:
                os.setpgid(0, 0)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        return {"pid": os.getpid(), "threads": threads}

    def _search_path(self) -> Message:
        return {"paths": sys.path}

    def _settle(
        self, *, work: str, home: str, readable: list[str] | None, user: int | None, imports: list[str]
    ) -> None:
        """Become a worker: move into a scratch folder, give up everything else, and start a shell."""
        os.chdir(work)
        os.environ.update(HOME=home, TMPDIR=home, IPYTHONDIR=home, MPLCONFIGDIR=home)
        tempfile.tempdir = home
        os.dup2(sys.stdin.fileno(), sys.stderr.fileno())  # the null device, in place of the start-up log
        sys.dont_write_bytecode = True
        if user is not None:
            isolation.become(user)
        if readable is not None:
            isolation.confine(readable, [work, home])
        self.shell = Shell.start(lambda message: self.channel.send(message), imports)

    def _restrict(self, *, memory: int, file_size: int, isolated: bool, environment: dict[str, str]) -> None:
        """Become one notebook's process."""
        os.environ.update(environment)
        isolation.limit(memory, file_size)
        if isolated:
            isolation.separate()

    def _run(self, **cell: object) -> Message:
        process = os.getpid()
        reply = self.shell.run(**cell)  # type: ignore[arg-type]
        if os.getpid() != process:
            os._exit(0)  # the cell forked, and this is its stray copy
        return reply


def _reopen_files() -> None:
    """Give this fork its own position in each open file, such as matplotlib's fonts."""
    for descriptor in range(3, DESCRIPTORS_TO_REOPEN):
        with suppress(OSError):
            if stat.S_ISREG(os.fstat(descriptor).st_mode):
                flags = fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_ACCMODE | os.O_APPEND)
                reopened = os.open(f"/proc/self/fd/{descriptor}", flags)
                os.lseek(reopened, os.lseek(descriptor, 0, os.SEEK_CUR), os.SEEK_SET)
                os.dup2(reopened, descriptor, inheritable=False)
                os.close(reopened)
