"""Asks the operating system to confine this process: Landlock for files, seccomp for what Landlock leaves open."""

import ctypes
import errno
import fcntl
import os
import resource
import socket
import sys
from contextlib import suppress
from functools import cache
from typing import Any

from polygrade.run.proxy import FILE_CALLS, NEWER_CALLS

MIN_LANDLOCK_ABI = 3  # Linux 6.2, the first to restrict truncation
SIGNAL_SCOPE_ABI = 6
MAX_OPEN_FILES = 256

_PR_SET_CHILD_SUBREAPER = 36
_CAPABILITY_VERSION_3 = 0x20080522
_F_SETOWN_EX, _FIOSETOWN, _SIOCSPGRP = 15, 0x8901, 0x8902
_NEW_LISTENER = 8
_INT = 0xFFFFFFFF  # the kernel ignores the upper half of an int argument, so a filter must too

_REFUSED = (
    "socket connect bind io_uring_setup ptrace process_vm_readv process_vm_writev pidfd_getfd "
    "unshare setns mount keyctl add_key request_key bpf perf_event_open userfaultfd "
    "shmget shmat msgget msgsnd msgrcv msgctl semget semop semctl shmctl mq_open mq_unlink "
    "inotify_add_watch fanotify_init ioprio_set setpriority"
)
# Landlock does not cover a file's attributes. These calls report success and do nothing, so that
# shutil.copy and its like still work. Those that a notebook needs go to the proxy.
_IGNORED = (
    "chown fchown lchown fchownat utime utimes futimesat "
    "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"
)
_ONLY_ON_SELF = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"


@cache
def unavailable() -> str:
    """Why this system cannot isolate student code, or ""."""
    if sys.platform != "linux":
        return "it needs Linux"
    try:
        import pyseccomp  # noqa: F401
        from py_landlock import get_abi_version

        abi = get_abi_version()
    except Exception as error:
        return f"it needs Landlock and libseccomp ({error})"
    return "" if abi >= MIN_LANDLOCK_ABI else "it needs Linux 6.2 or later"


def adopt_orphans() -> None:
    """Keep every descendant within reach, even one whose parent has exited."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def become(user: int) -> None:
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def limit(memory: int, file_size: int) -> None:
    for kind, value in (
        (resource.RLIMIT_DATA, memory),
        (resource.RLIMIT_FSIZE, file_size),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # already lower, or not supported: the grader's meter still applies
            resource.setrlimit(kind, (value, value))


def confine(readable: list[str], writable: list[str]) -> None:
    """For good: only these paths, no network, no privileges. A path ending in a slash may only be listed."""
    import pyseccomp as seccomp
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False)
    for path in filter(os.path.exists, readable):
        if path.endswith("/"):
            rules.add_path_rule(path, access=AccessFs.READ_DIR)
        else:
            listing = AccessFs.READ_DIR if os.path.isdir(path) else AccessFs(0)
            rules.add_path_rule(path, access=AccessFs.READ_FILE | AccessFs.EXECUTE | listing)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    rules.allow_read_write(*writable).add_path_rule(*writable, access=AccessFs.REFER | AccessFs.EXECUTE)
    rules.apply()
    _drop_capabilities()

    calls, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EACCES)
    _add(calls, refuse, _REFUSED)
    _add(calls, seccomp.ERRNO(0), _IGNORED)
    _add(calls, seccomp.ERRNO(errno.EOPNOTSUPP), "fallocate setxattrat removexattrat file_setattr")
    _add(calls, refuse, _ONLY_ON_SELF, seccomp.Arg(0, seccomp.NE, 0))
    # asyncio needs a connected pair of sockets, but a datagram pair could address others.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        _add(calls, refuse, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, kind))
    calls.load()


def separate(proxy: socket.socket) -> None:
    """Keep this process's descendants in its group, and away from every other process, its parent included."""
    import pyseccomp as seccomp
    from py_landlock import AccessFs, Landlock

    # A nested Landlock domain that takes no path away: it exists for its boundary.
    domain = Landlock(strict=False).allow_read_write("/")
    domain.add_path_rule("/", access=AccessFs.REFER | AccessFs.EXECUTE).apply()
    scopes_signals = domain.abi_version >= SIGNAL_SCOPE_ABI
    try:
        calls = _filter(seccomp.NOTIFY, seccomp.NOTIFY, scopes_signals)
    except OSError:  # a process can have one listener, and some containers hold it
        _filter(seccomp.ERRNO(0), seccomp.ERRNO(errno.EPERM), scopes_signals)
    else:
        listener = seccomp._libseccomp.seccomp_notify_fd(calls._filter)  # pyseccomp has no name for this
        socket.send_fds(proxy, [b"."], [listener])
        os.close(listener)


def _filter(on_files: int, on_kill: int, scopes_signals: bool) -> Any:
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    _add(calls, seccomp.ERRNO(0), "setsid setpgid")
    _add(calls, on_files, FILE_CALLS)
    # A listener of the notebook's own could let these calls through.
    listens = seccomp.Arg(1, seccomp.MASKED_EQ, _NEW_LISTENER, _NEW_LISTENER)
    _add(calls, seccomp.ERRNO(errno.EACCES), "seccomp", listens)
    if not scopes_signals:
        _refuse_signals(calls, on_kill)
    calls.load()
    return calls


def _refuse_signals(calls: Any, on_kill: int) -> None:
    """Before Linux 6.12, Landlock lets signals out. Allow them only to this very process, or by the proxy."""
    import pyseccomp as seccomp

    refuse, other = seccomp.ERRNO(errno.EPERM), seccomp.Arg(0, seccomp.NE, os.getpid())
    _add(calls, on_kill, "kill", other)
    _add(calls, refuse, "tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", other)
    _add(calls, refuse, "pidfd_send_signal")
    for call, commands in (("fcntl", (fcntl.F_SETOWN, _F_SETOWN_EX)), ("ioctl", (_FIOSETOWN, _SIOCSPGRP))):
        for command in commands:
            _add(calls, refuse, call, seccomp.Arg(1, seccomp.MASKED_EQ, _INT, command))


def _add(calls: Any, action: int, names: str, *conditions: Any) -> None:
    for name in names.split():
        calls.add_rule(action, NEWER_CALLS.get(name, name), *conditions)


def _drop_capabilities() -> None:
    """Leave root, as in a container, no more power than any other user."""
    header, none = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None, use_errno=True).capset(header, none):
        raise OSError(ctypes.get_errno(), "cannot drop capabilities")
