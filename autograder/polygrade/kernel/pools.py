"""Lets `multiprocessing` work without /dev/shm, which is common to the machine and so stays closed."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing
import multiprocessing.heap
import os
from typing import Any

_SEMAPHORE_BYTES = 64  # more than any sem_t
_SemLock: Any = _multiprocessing.SemLock
_memory: list[mmap.mmap] = []  # a semaphore's page must outlive it


class _UnnamedSemLock:
    """Makes the semaphores of forked pools in memory that only the notebook's own processes inherit."""

    SEM_VALUE_MAX, _rebuild = _SemLock.SEM_VALUE_MAX, _SemLock._rebuild

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        if not unlink:  # a spawned process would look it up by name: let the system refuse that
            return _SemLock(kind, value, maxvalue, name, unlink)
        _memory.append(mmap.mmap(-1, _SEMAPHORE_BYTES))
        address = ctypes.addressof(ctypes.c_char.from_buffer(_memory[-1]))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return _SemLock._rebuild(address, kind, maxvalue, None)


def keep_private() -> None:
    _multiprocessing.SemLock = _UnnamedSemLock
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    # Python 3.14 would start pools through a socket. This sets the default, which a notebook may still change.
    context: Any = multiprocessing.context._default_context
    context._default_context = multiprocessing.get_context("fork")


def set_cores(count: int) -> None:
    """A pool of the default size is then the same on every machine, and within the limit on processes."""
    for name in {"cpu_count", "process_cpu_count"} & vars(os).keys():
        setattr(os, name, lambda: count)
