"""Calls for which Python has no function."""

import ctypes
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache


def call(name: str, *arguments: object) -> None:
    """Call a function of the C library, and raise OSError if it fails."""
    if getattr(_libc(), name)(*arguments) < 0:
        raise OSError(number := ctypes.get_errno(), f"{name}: {os.strerror(number)}")


def failure_of(attempt: Callable[[], object]) -> BaseException | None:
    """Try something that binds a thread for good, in a thread that ends with it."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(attempt).exception()


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
