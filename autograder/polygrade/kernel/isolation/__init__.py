"""The ways in which this machine's kernel can confine student code, behind one interface.

A back end keeps a notebook to its own files. seccomp (`calls`) then closes the network, and whatever else the
back end is seen to leave open. `probe` tries the result. Where no back end works, see `polygrade.run.container`.
"""

import sys
from contextlib import AbstractContextManager
from functools import cache
from typing import Protocol

from polygrade.kernel.isolation import landlock, users


class Backend(Protocol):
    """One way to keep a process to its own files. The modules `landlock` and `users` are the two."""

    NAME: str  # completes "Student code is isolated by ..."

    def unavailable(self) -> str:
        """In the grader: try the back end, and return why it does not work here, or ""."""

    def lend_user(self) -> AbstractContextManager[int | None]:
        """In the grader: reserve a user id for one worker while the block lasts. None means the grader's own."""

    def confine(
        self, readable: list[str], writable: list[str], user: int | None
    ) -> AbstractContextManager[None]:
        """In a worker: keep the process to these paths and drop its privileges, irreversibly.

        `user` comes from `lend_user`. The worker does its imports inside the block.
        """

    def separate(self) -> None:
        """In a notebook's process: give up the power to signal or inspect the worker that it was forked from."""


BACKENDS: dict[str, Backend] = {backend.NAME: backend for backend in (landlock, users)}  # the best first


@cache
def choose() -> tuple[Backend | None, str]:
    """The back end for this machine, or None; and why any better one does not work."""
    if sys.platform != "linux":
        return None, "this system is not Linux"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError, OSError):
        return None, "libseccomp is not installed (Debian and Ubuntu call it libseccomp2)"
    causes: list[str] = []
    for backend in BACKENDS.values():
        if not (cause := backend.unavailable()):
            return backend, ", and ".join(causes)
        causes.append(cause)
    return None, ", and ".join(causes)


def unavailable() -> str:
    """Why this machine cannot isolate student code without a container, or ""."""
    backend, cause = choose()
    return "" if backend else cause


def take_over_machine() -> None:
    """If isolation needs it, take write access to /tmp and the like from other users, permanently.

    Call it only in a container that exists to grade.
    """
    if unavailable():
        users.close_open_folders()
        choose.cache_clear()
