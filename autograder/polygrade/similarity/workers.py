"""Spreads a large class's work over the machine's cores."""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from polygrade.run.host import CORES

# Called like the built-in `map`, with a function and jobs that can be pickled.
Map = Callable[..., Iterator[Any]]
MOST_WORKERS = 8
SMALL_CLASS = 50  # students: so few are done sooner than a pool could start


@contextmanager
def workers(students: int) -> Iterator[Map]:
    """Give a `map` for a class of this size: the built-in one, or one over a pool that ends with the block."""
    if students <= SMALL_CLASS:
        yield map
        return
    pool = ProcessPoolExecutor(
        min(CORES, MOST_WORKERS), initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )

    def parallel_map(function: Callable[[Any], Any], jobs: list[Any]) -> Iterator[Any]:
        return pool.map(function, jobs, chunksize=1 + len(jobs) // 32)

    try:
        yield parallel_map
    finally:
        pool.shutdown(cancel_futures=True)
