"""Isolation by user, for a grader that is root on a kernel without Landlock.

Each worker runs as a user of its own, who has no account and owns nothing else. Where root may mount, that
user sees only what Landlock would grant (`view`). Where it may not, as in a container, permissions must do it
all: the probe then insists that the secrets, and the folders in which anyone may write, have been closed.
"""

import os
import socket
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from polygrade.kernel.isolation import linux, view

NAME = "a user for each worker"
# Distributions and systemd leave these ids free, and a rootless container has them.
_KEEPER, *_IDS = range(60706, 61184)
_PR_SET_DUMPABLE = 4


class NoFreeUser(Exception):
    """Every user id that a worker could have is taken."""


def unavailable() -> str:
    if os.geteuid() != 0:
        return "isolation by user needs root"
    try:
        with tempfile.TemporaryFile() as file:
            os.chown(file.fileno(), _IDS[-1], _IDS[-1])
    except OSError:
        return "root has no other users to run as here"
    if not view.is_possible() and (folders := open_folders()):
        return (
            f"isolation by user needs the right to mount, or else `chmod o-w {' '.join(folders)}` "
            "(only in a container that does nothing else)"
        )
    return ""


def open_folders() -> list[str]:
    """The usual folders in which any user may write, and so leave something for another."""
    usual = {"/tmp", "/var/tmp", "/run/lock", "/dev/shm", "/dev/mqueue", tempfile.gettempdir()}
    return [path for path in sorted(usual) if os.path.isdir(path) and os.stat(path).st_mode & stat.S_IWOTH]


def close_open_folders() -> None:
    """For good, so only in a container that exists to grade."""
    for path in open_folders():
        with suppress(OSError):  # `unavailable` will name it
            os.chmod(path, os.stat(path).st_mode & ~stat.S_IWOTH)


@contextmanager
def lend_user() -> Iterator[int | None]:
    """A socket's name is the lock on an id: every grader sees it, and it goes when its holder does."""
    with socket.socket(socket.AF_UNIX) as lock:
        for user in _IDS:
            if not _has_account(user) and _took(lock, user):
                yield user
                return
    raise NoFreeUser("there are too few free user ids to isolate this many notebooks at once; lower --jobs.")


@contextmanager
def confine(readable: list[str], writable: list[str], user: int | None) -> Iterator[None]:
    assert user is not None
    if view.is_possible():
        view.enter(readable, os.path.commonpath(writable))
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, _KEEPER)
    yield
    # Its notebooks may signal any process whose real or saved user is theirs.
    os.setresuid(_KEEPER, user, _KEEPER)


def separate() -> None:
    user = os.geteuid()
    os.setresuid(user, user, user)
    linux.call("prctl", _PR_SET_DUMPABLE, 1, 0, 0, 0)  # a change of user closes /proc/self to its own process


def _has_account(user: int) -> bool:
    import grp
    import pwd

    for look_up in (pwd.getpwuid, grp.getgrgid):
        with suppress(KeyError):
            return bool(look_up(user))
    return False


def _took(lock: socket.socket, user: int) -> bool:
    with suppress(OSError):
        lock.bind(f"\0polygrade-user-{user}")
        return True
    return False
