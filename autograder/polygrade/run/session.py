"""The grader's handle on one kernel process."""

import logging
import os
import secrets
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from polygrade.errors import UserError
from polygrade.kernel.channel import Channel, ChannelBroken, Message
from polygrade.kernel.terms import Kind
from polygrade.plan import MB
from polygrade.run.collector import Collector
from polygrade.run.meter import TICK_SECONDS, CellStopped, Meter, crash
from polygrade.run.steps import CellRun

_LOG = logging.getLogger(__name__)
PATIENCE_SECONDS = 300  # for our own code, on a machine however busy


class Session:
    def __init__(self, connection: socket.socket, pid: int = 0) -> None:
        self.channel = Channel(connection)
        self.pid = pid

    def ask(self, action: str, descriptor: int | None = None, **details: Any) -> Message:
        """Have a process that has run no student code do something. Raises ChannelBroken if it has died."""

        def report(message: Message) -> None:
            if message.get("kind") == Kind.FAILURE:
                _LOG.error("%s", message["traceback"])
                raise UserError(f"cannot set up a process for notebooks: {message['text']}")

        return self._await(self._send(action, details, descriptor), _deadline_watch(), report)

    def fork(self) -> "Session":
        """A copy of this process, which must have run no student code, in a process group of its own."""
        ours, theirs = socket.socketpair()
        copy, watch = Session(ours), _deadline_watch()
        try:
            with theirs:
                token = self._send("fork", {}, theirs.fileno())
            self._await(token, watch)
            copy.pid = copy._await(token, watch)["pid"]
        except BaseException:
            copy.close()
            raise
        return copy

    def run(self, cell: Message, meter: Meter, room: int) -> CellRun:
        """Run a cell. If it comes back stopped, the process must not be used again."""
        collector = Collector(room)
        most = self.channel.bytes_received + meter.limits.cell_output_mb * MB

        def watch() -> None:
            if self.channel.bytes_received > most:
                raise CellStopped(f"gave more than {meter.limits.cell_output_mb:g} MB of output")
            meter.tick()

        meter.start_cell()
        run = collector.run
        try:
            collector.finish(self._await(self._send("run", cell), watch, collector.take))
            if run.error == "MemoryError":  # what it took may still be held, at the later cells' cost
                raise meter.out_of_memory()
            meter.end_cell()
        except (CellStopped, ChannelBroken) as error:
            stop = error if isinstance(error, CellStopped) else crash()
            run.ending, run.reason = stop.ending, stop.reason
        run.seconds = meter.seconds
        return run

    def close(self) -> None:
        self.channel.socket.close()

    def kill_group(self) -> None:
        """End this process and all that it started, and wait until they are gone."""
        deadline = time.monotonic() + 10
        with suppress(OSError):
            while time.monotonic() < deadline:
                os.killpg(self.pid, signal.SIGKILL)
                time.sleep(0.001)
        self.close()

    def _send(self, action: str, details: Message, descriptor: int | None = None) -> str:
        token = secrets.token_hex(8)  # so that a verdict cannot be sent ahead of its cell
        self.channel.socket.settimeout(PATIENCE_SECONDS / 10)
        self.channel.send({"action": action, "token": token, **details}, descriptor)
        return token

    def _await(
        self, token: str, watch: Callable[[], None], take: Callable[[Message], None] = lambda message: None
    ) -> Message:
        while True:
            for message in self.channel.receive(TICK_SECONDS):
                if message.get("done") == token:
                    return message
                take(message)
            watch()


def _deadline_watch() -> Callable[[], None]:
    deadline = time.monotonic() + PATIENCE_SECONDS

    def watch() -> None:
        if time.monotonic() > deadline:
            raise ChannelBroken

    return watch
