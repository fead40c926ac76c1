"""Closes with seccomp what a back end leaves open. What it leaves open is found by trying, not from a version."""

import errno
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from typing import Any, NamedTuple

# Those that an older libseccomp has no name for. Their numbers are the same on every processor.
NEWER_CALLS = {"openat2": 437, "fchmodat2": 452, "setxattrat": 463, "removexattrat": 466, "file_setattr": 469}

_F_SETOWN, _F_SETOWN_EX, _FIOSETOWN, _SIOCSPGRP = 8, 15, 0x8901, 0x8902
_NEW_LISTENER = 8
_ACCESS_MODE = 3
_INT = 0xFFFFFFFF  # the kernel ignores the upper half of an int argument, so a filter must too

_REFUSED = (
    "socket connect bind io_uring_setup ptrace process_vm_readv process_vm_writev pidfd_getfd "
    "unshare setns mount keyctl add_key request_key bpf perf_event_open userfaultfd "
    "shmget shmat msgget msgsnd msgrcv msgctl semget semop semctl shmctl mq_open mq_unlink "
    "inotify_add_watch fanotify_init ioprio_set setpriority mknod mknodat"
)
# Landlock does not cover a file's attributes. These calls report success and do nothing, so that
# shutil.copy and its like still work. Those that a notebook needs go to the proxy.
_IGNORED = (
    "chown fchown lchown fchownat utime utimes futimesat "
    "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"
)
_ONLY_ON_SELF = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"


class Gap(StrEnum):
    """An action that a back end may be unable to limit to a notebook's own files and processes."""

    ATTRIBUTES = "changing a file's mode or times"  # every Landlock
    SIGNALS = "signalling a process"  # Landlock before Linux 6.12
    TRUNCATION = "truncating a file"  # before 6.2
    MOVES = "moving a file to another folder"  # before 5.19, which refuses them all


class ProxiedCalls(NamedTuple):
    """The system calls that the proxy makes for a notebook, to close one gap."""

    names: str  # separated by spaces
    refusal: int | None  # their errno when the proxy cannot act: 0 feigns success, and None lets them through


PROXIED = {
    Gap.ATTRIBUTES: ProxiedCalls("chmod fchmod fchmodat fchmodat2 utimensat", 0),
    Gap.SIGNALS: ProxiedCalls("kill tgkill", errno.EPERM),
    Gap.TRUNCATION: ProxiedCalls("truncate", errno.EACCES),
    Gap.MOVES: ProxiedCalls("rename renameat renameat2 link linkat", None),
}


def restrict_worker() -> None:
    """Irreversibly refuse this process the network, and the kernel objects that processes share."""
    import pyseccomp as seccomp

    calls, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EACCES)
    _add(calls, refuse, _REFUSED)
    _add(calls, seccomp.ERRNO(0), _IGNORED)
    _add(calls, seccomp.ERRNO(errno.EOPNOTSUPP), "fallocate setxattrat removexattrat file_setattr")
    _add(calls, refuse, _ONLY_ON_SELF, seccomp.Arg(0, seccomp.NE, 0))
    # asyncio needs a connected pair of sockets, but a datagram pair could address others.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        _add(calls, refuse, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, kind))
    # An old Landlock lets a file be emptied by opening it to read, and none checks an open for neither.
    for call, flags in (("open", 1), ("openat", 2)):
        _add(
            calls, refuse, call, seccomp.Arg(flags, seccomp.MASKED_EQ, _ACCESS_MODE | os.O_TRUNC, os.O_TRUNC)
        )
        _add(calls, refuse, call, seccomp.Arg(flags, seccomp.MASKED_EQ, _ACCESS_MODE, _ACCESS_MODE))
    _add(calls, seccomp.ERRNO(errno.ENOSYS), "openat2")  # its flags are out of a filter's sight
    calls.load()


def gaps_for_files(outside: str, work: str, home: str) -> set[Gap]:
    """In a confined worker: try file operations, and return the gaps that they show.

    `outside` is an empty file of the grader's to try them on. `work` and `home` are the worker's folders.
    """
    start, end = (os.path.join(folder, ".polygrade-moved") for folder in (work, home))
    open(start, "x").close()
    moves = succeeds(os.rename, start, end)
    os.unlink(end if moves else start)
    found = {
        # Its owner could change others, even if this file's disk knows no modes.
        Gap.ATTRIBUTES: succeeds(os.chmod, outside, 0o600) or os.stat(outside).st_uid == os.geteuid(),
        Gap.TRUNCATION: succeeds(os.truncate, outside, 0),
        Gap.MOVES: not moves,
    }
    return {gap for gap in found if found[gap]}


def restrict_notebook(gaps: set[Gap], proxy: socket.socket) -> dict[Gap, bool]:
    """In a notebook's process: close the gaps, and keep its descendants in its process group.

    The seccomp listener is sent over `proxy`. Returns, for each gap, whether the proxy will make its calls.
    """
    import pyseccomp as seccomp

    gaps = gaps | ({Gap.SIGNALS} if succeeds(os.kill, os.getppid(), 0) else set())
    if gaps:
        try:
            calls = _filter(gaps, proxied=True)
        except OSError:  # a process can have one listener, and some containers hold it
            pass
        else:
            listener = seccomp._libseccomp.seccomp_notify_fd(calls._filter)  # pyseccomp has no name for this
            socket.send_fds(proxy, [b"."], [listener])
            os.close(listener)
            return dict.fromkeys(gaps, True)
    _filter(gaps, proxied=False)
    return dict.fromkeys(gaps, False)


def succeeds(attempt: Callable[..., object], *arguments: object) -> bool:
    with suppress(OSError):
        attempt(*arguments)
        return True
    return False


def _filter(gaps: set[Gap], *, proxied: bool) -> Any:
    import pyseccomp as seccomp

    calls, other = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.Arg(0, seccomp.NE, os.getpid())
    _add(calls, seccomp.ERRNO(0), "setsid setpgid")
    # A listener of the notebook's own could let the proxy's calls through.
    listens = seccomp.Arg(1, seccomp.MASKED_EQ, _NEW_LISTENER, _NEW_LISTENER)
    _add(calls, seccomp.ERRNO(errno.EACCES), "seccomp", listens)
    for gap in gaps:
        names, number = PROXIED[gap]
        if proxied or number is not None:
            action = seccomp.NOTIFY if proxied else seccomp.ERRNO(number)
            _add(calls, action, names, *([other] if gap is Gap.SIGNALS else []))
    if Gap.SIGNALS in gaps:
        refuse = seccomp.ERRNO(errno.EPERM)
        _add(calls, refuse, "tkill rt_sigqueueinfo rt_tgsigqueueinfo", other)
        _add(calls, refuse, "pidfd_send_signal")
        for call, commands in (("fcntl", (_F_SETOWN, _F_SETOWN_EX)), ("ioctl", (_FIOSETOWN, _SIOCSPGRP))):
            for command in commands:
                _add(calls, refuse, call, seccomp.Arg(1, seccomp.MASKED_EQ, _INT, command))
    calls.load()
    return calls


def _add(calls: Any, action: int, names: str, *conditions: Any) -> None:
    for name in names.split():
        calls.add_rule(action, NEWER_CALLS.get(name, name), *conditions)
