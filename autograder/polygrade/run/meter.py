"""Measures a notebook's processes from outside, against the limits."""

import os
import signal
import time
from contextlib import suppress

import psutil

from polygrade.plan import MB, LimitValues
from polygrade.run.scratch import Listing, Scratch, TooManyEntries
from polygrade.run.steps import Ending

TICK_SECONDS = 0.05
MAX_UNREAPED = 500
WALL_CLOCK_FACTOR = 50  # a second limit, since the processor time of short-lived processes can be missed


class CellStopped(Exception):
    """The running cell went past a limit or crashed. `reason` completes "The cell ..."."""

    def __init__(self, reason: str, ending: Ending = Ending.STOPPED) -> None:
        self.reason, self.ending = reason, ending


def crash() -> CellStopped:
    return CellStopped("ended Python, by a crash or an exit")


class Meter:
    """A cell's time is the processor time it uses plus the time it sleeps, never its wait for a core."""

    def __init__(self, limits: LimitValues, group: int, scratch: Scratch, resident: int) -> None:
        """`group` is the notebook's process, and `resident` the memory that its libraries start with."""
        self.limits = limits
        self.saw_children = False
        self._newest: bytes | None = None
        self._members: list[psutil.Process] = []
        self._group, self._scratch, self._resident = group, scratch, resident
        self._at_start, self._all_measured = scratch.listing(), time.monotonic()
        self.start_cell()

    def start_cell(self) -> None:
        self.seconds = 0.0
        self._last_tick = time.monotonic()
        self._wall = 0.0
        self._processor: float | None = None

    def tick(self) -> None:
        """Raise CellStopped if the running cell is past a limit. Cheap to call often."""
        now = time.monotonic()
        if now - self._last_tick < TICK_SECONDS:
            return
        elapsed = min(now - self._last_tick, 4 * TICK_SECONDS)  # the grader itself may have been suspended
        self._last_tick = now
        members = self.members()
        states, processor = {}, 0.0
        for process in members:
            with suppress(psutil.Error), process.oneshot():
                states[process.pid] = process.status()
                processor += sum(process.cpu_times()[:4])
        if states.get(self._group, psutil.STATUS_ZOMBIE) == psutil.STATUS_ZOMBIE:
            raise crash()
        used = 0.0 if self._processor is None else max(0.0, processor - self._processor)
        self._processor = processor
        self.seconds += used if psutil.STATUS_RUNNING in states.values() else max(used, elapsed)
        self._wall += elapsed
        if max(self.seconds, self._wall / WALL_CLOCK_FACTOR) > self.limits.cell_seconds:
            raise CellStopped(f"ran past the limit of {self.limits.cell_seconds:g} s", Ending.TIMED_OUT)
        self._check_space(members)

    def end_cell(self) -> None:
        """Blame this cell, not a later one, for what it leaves behind."""
        self.seconds = max(self.seconds, min(time.monotonic() - self._last_tick, TICK_SECONDS))
        self._check_space(self.members())

    def members(self) -> list[psutil.Process]:
        """The group's processes. They are searched for again only when the machine has started another."""
        newest = _newest_pid()
        if newest is None or newest != self._newest or len(self._members) > 1:
            self._newest, self._members = newest, []
            for pid in psutil.pids():
                try:
                    if os.getpgid(pid) == self._group:
                        self._members.append(psutil.Process(pid))
                except (OSError, psutil.Error):
                    continue
        return self._members

    def kill_children(self) -> None:
        """Kill the processes that the notebook started. The group is frozen meanwhile, so none can fork."""
        with suppress(OSError):
            os.killpg(self._group, signal.SIGSTOP)
            for process in self.members():
                if process.pid != self._group:
                    with suppress(psutil.Error):
                        process.kill()
            os.killpg(self._group, signal.SIGCONT)

    def out_of_memory(self) -> CellStopped:
        return CellStopped(f"needed more than {self.limits.memory_mb} MB of memory")

    def _check_space(self, own: list[psutil.Process]) -> None:
        limits = self.limits
        self.saw_children |= any(process.pid != self._group for process in own)
        if len(own) > limits.processes and (len(own) > MAX_UNREAPED or _alive(own) > limits.processes):
            raise CellStopped(f"started more than {limits.processes} processes")
        # Forks share most pages. Sharing them out is slow, so it is done only when the plain sum is over.
        allowed = self._resident + limits.memory_mb * MB
        if _memory(own, shared_out=False) > allowed and _memory(own, shared_out=True) > allowed:
            raise self.out_of_memory()
        # Most cells take a millisecond, which is less than it takes to measure the instructor's files again.
        recent = self._at_start if time.monotonic() - self._all_measured < TICK_SECONDS else None
        self._all_measured = self._all_measured if recent else time.monotonic()
        try:
            files = self._scratch.listing(len(self._at_start) + limits.files, recent)
        except TooManyEntries:
            raise CellStopped(f"wrote more than {limits.files} files") from None
        if _bytes_in(files) - _bytes_in(self._at_start) >= limits.disk_mb * MB:
            raise CellStopped(f"wrote more than {limits.disk_mb} MB of files")


def _newest_pid() -> bytes | None:
    with suppress(OSError), open("/proc/sys/kernel/ns_last_pid", "rb", buffering=0) as file:
        return file.read()
    return None


def _alive(processes: list[psutil.Process]) -> int:
    count = 0
    for process in processes:
        with suppress(psutil.Error):
            count += process.status() != psutil.STATUS_ZOMBIE
    return count


def _bytes_in(files: Listing) -> int:
    return sum(on_disk for on_disk, *_ in files.values())


def _memory(processes: list[psutil.Process], *, shared_out: bool) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            size = process.memory_info().rss
            with suppress(psutil.AccessDenied):
                size = getattr(process.memory_full_info(), "pss", size) if shared_out else size
            total += size
    return total
