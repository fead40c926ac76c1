"""Isolation by Landlock, of any version: Linux 5.13 and later. It needs no privileges."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from polygrade.kernel.isolation import linux

NAME = "Landlock"
_CAPABILITY_VERSION_3 = 0x20080522


def unavailable() -> str:
    if linux.failure_of(lambda: _rules().apply()):
        return "this kernel offers no Landlock"
    return ""


def lend_user() -> AbstractContextManager[int | None]:
    return nullcontext()


@contextmanager
def confine(readable: list[str], writable: list[str], user: int | None) -> Iterator[None]:
    from py_landlock import AccessFs

    rules = _rules()
    for path in filter(os.path.exists, readable):
        if path.endswith("/"):
            rules.add_path_rule(path, access=AccessFs.READ_DIR)
        else:
            listing = AccessFs.READ_DIR if os.path.isdir(path) else AccessFs(0)
            rules.add_path_rule(path, access=AccessFs.READ_FILE | AccessFs.EXECUTE | listing)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    _allow_all_in(rules, *writable).apply()
    # Leave root, as in a container, no more power than any other user.
    linux.call("capset", (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)())
    yield


def separate() -> None:
    """A nested domain that takes no path away: it exists for its boundary."""
    from py_landlock import LandlockError

    try:
        _allow_all_in(_rules(scoped=True), "/").apply()
    except LandlockError:  # some kernels of RHEL 9 claim to scope signals, and refuse to
        _allow_all_in(_rules(), "/").apply()


def _rules(*, scoped: bool = False) -> Any:
    """Rules for files, as far as this kernel knows them. Sockets are left to seccomp, on every kernel."""
    from py_landlock import Landlock

    rules = Landlock(strict=False).allow_all_network()
    return rules if scoped else rules.allow_all_scope()


def _allow_all_in(rules: Any, *folders: str) -> Any:
    from py_landlock import AccessFs

    return rules.allow_read_write(*folders).add_path_rule(*folders, access=AccessFs.REFER | AccessFs.EXECUTE)
