"""Makes, on a notebook's behalf, the system calls that its back end cannot confine to what is the notebook's own.

seccomp hands each to this process (see `calls.Gap`), which acts itself, on a target that it has checked. So a
notebook can do the same on an old kernel as on a new one.
"""

import errno
import os
import select
import socket
import struct
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from ctypes import c_int, c_long, create_string_buffer
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from polygrade.kernel.isolation import linux
from polygrade.kernel.isolation.calls import NEWER_CALLS, PROXIED, Gap

# From linux/seccomp.h and linux/fcntl.h.
_RECEIVE, _SEND, _GO_ON = 0xC0502100, 0xC0182101, 1
_NOTICE, _ANSWER = struct.Struct("=QIIiIQ6Q"), struct.Struct("=QqiI")
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW, _AT_SYMLINK_FOLLOW, _NOREPLACE_OR_EXCHANGE = -100, 0x100, 0x400, 3
_PATH_MAX, _TWO_TIMES = 4096, 32


@dataclass(frozen=True)
class NotebookScope:
    """The processes and files on which the proxy may act for one notebook."""

    group: int  # its processes
    folder: Path  # holds its work/ and home/
    file_size: int  # the most that one of its files may hold


class _OutOfScope(Exception):
    """The target is not the notebook's, or this machine lets no process read another's memory to tell."""


@contextmanager
def answering_calls(scope: NotebookScope) -> Iterator[int]:
    """Make a notebook's proxied system calls, in a thread, while the block lasts.

    Gives the descriptor of a socket, on which the notebook's process sends its seccomp listener.
    """
    ours, theirs = socket.socketpair()
    thread = threading.Thread(target=_serve, args=(ours, scope), daemon=True)
    thread.start()
    with ours, theirs:
        try:
            yield theirs.fileno()
        finally:
            ours.shutdown(socket.SHUT_RDWR)
            thread.join()


def _serve(connection: socket.socket, scope: NotebookScope) -> None:
    import fcntl

    for listener in socket.recv_fds(connection, 1, 1)[1]:
        waiting = select.poll()
        for source in (listener, connection):
            waiting.register(source, select.POLLIN)
        while waiting.poll() == [(listener, select.POLLIN)]:
            with suppress(OSError):  # the caller was killed meanwhile
                name, caller, _, number, _, _, *arguments = _NOTICE.unpack(
                    fcntl.ioctl(listener, _RECEIVE, bytes(_NOTICE.size))
                )
                error = _perform(number, arguments, caller, scope)
                answer = (0, _GO_ON) if error is None else (-error, 0)
                fcntl.ioctl(listener, _SEND, _ANSWER.pack(name, 0, *answer))
        os.close(listener)


def _perform(number: int, arguments: list[int], caller: int, scope: NotebookScope) -> int | None:
    """Make the call, and return its errno or 0. None lets the caller's own go ahead, for Landlock to judge."""
    name, gap = _calls()[number]
    try:
        with ExitStack() as cleanup:
            getattr(_Caller(number, caller, scope, cleanup), name)(*arguments)
    except _OutOfScope:
        return PROXIED[gap].refusal
    except OSError as error:
        return error.errno or errno.EIO
    except (OverflowError, ValueError):
        return errno.EFAULT
    return 0


class _Caller:
    """Each public method is a system call, and takes its raw arguments: a path is an address in the caller."""

    def __init__(self, number: int, pid: int, scope: NotebookScope, cleanup: ExitStack) -> None:
        self._number, self._pid, self._scope, self._cleanup = number, pid, scope, cleanup

    def kill(self, target: int, signal: int, *_: int) -> None:
        if c_int(target).value in (0, -self._scope.group):
            os.killpg(self._scope.group, c_int(signal).value)
        else:
            os.kill(self._process(target), c_int(signal).value)

    def tgkill(self, target: int, thread: int, signal: int, *_: int) -> None:
        linux.call("syscall", self._number, self._process(target), c_int(thread), c_int(signal))

    def chmod(self, path: int, mode: int, *_: int) -> None:
        self.fchmodat(_AT_FDCWD, path, mode)

    def fchmod(self, descriptor: int, mode: int, *_: int) -> None:
        self.fchmodat(descriptor, 0, mode)

    def fchmodat(self, base: int, path: int, mode: int, *_: int) -> None:
        file = self._file(base, path)
        os.chmod(file, mode & 0o777 | (0o700 if os.path.isdir(file) else 0))

    fchmodat2 = fchmodat

    def utimensat(self, base: int, path: int, times: int, flags: int, *_: int) -> None:
        stamps = create_string_buffer(self._read(times, _TWO_TIMES), _TWO_TIMES) if times else None
        file = self._file(base, path, follow=not flags & _AT_SYMLINK_NOFOLLOW)
        linux.call("utimensat", _AT_FDCWD, file.encode(), stamps, 0)

    def truncate(self, path: int, length: int, *_: int) -> None:
        file = self._file(_AT_FDCWD, path)
        if c_long(length).value > self._scope.file_size:
            raise OSError(errno.EFBIG, "past the limit")
        os.truncate(file, c_long(length).value)

    def rename(self, old: int, new: int, *_: int) -> None:
        self.renameat2(_AT_FDCWD, old, _AT_FDCWD, new, 0)

    def renameat(self, old_base: int, old: int, new_base: int, new: int, *_: int) -> None:
        self.renameat2(old_base, old, new_base, new, 0)

    def renameat2(self, old_base: int, old: int, new_base: int, new: int, flags: int, *_: int) -> None:
        source, target = self._entry(old_base, old), self._entry(new_base, new)
        linux.call("renameat2", _AT_FDCWD, source, _AT_FDCWD, target, flags & _NOREPLACE_OR_EXCHANGE)

    def link(self, old: int, new: int, *_: int) -> None:
        self.linkat(_AT_FDCWD, old, _AT_FDCWD, new, 0)

    def linkat(self, old_base: int, old: int, new_base: int, new: int, flags: int, *_: int) -> None:
        source = self._file(old_base, old, follow=bool(flags & _AT_SYMLINK_FOLLOW)).encode()
        linux.call("linkat", _AT_FDCWD, source, _AT_FDCWD, self._entry(new_base, new), _AT_SYMLINK_FOLLOW)

    def _process(self, target: int) -> int:
        if (pid := c_int(target).value) <= 0 or os.getpgid(pid) != self._scope.group:
            raise _OutOfScope
        return pid

    def _file(self, base: int, path: int, *, follow: bool = True) -> str:
        """A safe name for something below work/ or home/."""
        return self._hold(self._path(base, path), 0 if follow else os.O_NOFOLLOW, depth=2)

    def _entry(self, base: int, path: int) -> bytes:
        """A safe name for an entry, which need not exist, of work/ or home/ or a folder below them."""
        folder, name = os.path.split(self._path(base, path).rstrip("/"))
        return os.fsencode(f"{self._hold(folder, os.O_DIRECTORY, depth=1)}/{name}")

    def _hold(self, path: str, flags: int, depth: int) -> str:
        """The name of a descriptor which, unlike a path, cannot be made to lead elsewhere once it is checked."""
        descriptor = os.open(path, os.O_PATH | flags)
        self._cleanup.callback(os.close, descriptor)
        held = f"/proc/self/fd/{descriptor}"
        if self._scope.folder not in Path(os.readlink(held)).parents[depth - 1 :]:
            raise _OutOfScope
        return held

    def _path(self, base: int, address: int) -> str:
        path = os.fsdecode(self._read(address, _PATH_MAX).partition(b"\0")[0]) if address else ""
        if path.startswith("/proc/self/"):  # as glibc names a file that it holds open
            path = path.replace("self", str(self._pid), 1)
        start = f"/proc/{self._pid}/" + (
            "cwd" if c_int(base).value == _AT_FDCWD else f"fd/{c_int(base).value}"
        )
        return os.path.join(start, path) if path else start

    def _read(self, address: int, size: int) -> bytes:
        try:
            with open(f"/proc/{self._pid}/mem", "rb", buffering=0) as memory:
                return os.pread(memory.fileno(), size, address)
        except PermissionError:
            raise _OutOfScope from None


@cache
def _calls() -> dict[int, tuple[str, Gap]]:
    import pyseccomp

    return {
        NEWER_CALLS.get(name) or pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name): (name, gap)
        for gap, (names, _) in PROXIED.items()
        for name in names.split()
    }
