"""Makes, on a notebook's behalf, the system calls that Landlock cannot confine to what is the notebook's own.

Those are changes to a file's mode or times and, before Linux 6.12, signals. seccomp hands each to this
process, which never lets it go on in the caller: it acts itself, on a target that it has checked.
"""

import errno
import os
import select
import socket
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import CDLL, c_int, create_string_buffer, get_errno
from functools import cache
from pathlib import Path

FILE_CALLS = "chmod fchmod fchmodat fchmodat2 utimensat"
NEWER_CALLS = {"fchmodat2": 452, "setxattrat": 463, "removexattrat": 466, "file_setattr": 469}

# From linux/seccomp.h.
_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_NOTICE, _ANSWER = struct.Struct("=QIIiIQ6Q"), struct.Struct("=QqiI")
_AT_FDCWD, _PATH_MAX, _TWO_TIMES = -100, 4096, 32


@contextmanager
def answering_calls(group: int, folder: Path) -> Iterator[int]:
    """Yields a socket's descriptor, on which the notebook's process may send its seccomp listener."""
    ours, theirs = socket.socketpair()
    thread = threading.Thread(target=_serve, args=(ours, group, folder), daemon=True)
    thread.start()
    with ours, theirs:
        try:
            yield theirs.fileno()
        finally:
            ours.shutdown(socket.SHUT_RDWR)
            thread.join()


def _serve(connection: socket.socket, group: int, folder: Path) -> None:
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
                error = _perform(_call_names().get(number, ""), arguments, caller, group, folder)
                fcntl.ioctl(listener, _SEND, _ANSWER.pack(name, 0, -error, 0))
        os.close(listener)


def _perform(call: str, arguments: list[int], caller: int, group: int, folder: Path) -> int:
    """The call's errno, or 0."""
    try:
        if call == "kill":
            _signal(c_int(arguments[0]).value, c_int(arguments[1]).value, group)
        elif call == "chmod":
            _change_file(caller, folder, _AT_FDCWD, arguments[0], mode=arguments[1])
        elif call == "fchmod":
            _change_file(caller, folder, arguments[0], 0, mode=arguments[1])
        elif call == "utimensat":
            _change_file(caller, folder, arguments[0], arguments[1], times=arguments[2])
        else:
            _change_file(caller, folder, arguments[0], arguments[1], mode=arguments[2])
    except OSError as error:
        return error.errno or errno.EIO
    except (OverflowError, ValueError):
        return errno.EFAULT
    return 0


def _signal(target: int, signal: int, group: int) -> None:
    if target in (0, -group):
        os.killpg(group, signal)
    elif target > 0 and os.getpgid(target) == group:
        os.kill(target, signal)
    else:
        raise PermissionError(errno.EPERM, "not the notebook's")


def _change_file(
    caller: int, folder: Path, base: int, name: int, mode: int | None = None, times: int = 0
) -> None:
    """`name` and `times` are addresses in the caller. Outside work/ and home/ it succeeds and does nothing."""
    try:
        memory = os.open(f"/proc/{caller}/mem", os.O_RDONLY)
    except PermissionError:  # this machine lets no process read another
        return
    try:
        path = os.fsdecode(os.pread(memory, _PATH_MAX, name).partition(b"\0")[0]) if name else ""
        stamps = create_string_buffer(os.pread(memory, _TWO_TIMES, times), _TWO_TIMES) if times else None
    finally:
        os.close(memory)
    start = f"/proc/{caller}/" + ("cwd" if c_int(base).value == _AT_FDCWD else f"fd/{c_int(base).value}")
    if path.startswith("/proc/self/"):  # as glibc names a file that it holds open
        path = path.replace("self", str(caller), 1)
    target = os.open(os.path.join(start, path) if path else start, os.O_PATH)
    try:
        held = f"/proc/self/fd/{target}"  # which, unlike its path, cannot be made to lead elsewhere
        if folder not in Path(os.readlink(held)).parents[1:]:
            return
        if mode is not None:
            os.chmod(held, mode & 0o777 | (0o700 if os.path.isdir(held) else 0))
        elif CDLL(None, use_errno=True).utimensat(_AT_FDCWD, held.encode(), stamps, 0):
            raise OSError(get_errno(), "utimensat")
    finally:
        os.close(target)


@cache
def _call_names() -> dict[int, str]:
    import pyseccomp

    return {
        NEWER_CALLS.get(name) or pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name): name
        for name in ("kill", *FILE_CALLS.split())
    }
