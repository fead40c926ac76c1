"""Lines of JSON over a Unix socket, between the grader and a kernel. Nothing is ever unpickled."""

import json
import socket
from typing import Any

Message = dict[str, Any]


class Broken(Exception):
    """The other end closed the channel, or sent something that is not a message."""


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self.bytes_received = 0
        self._partial = bytearray()

    def send(self, message: Message, descriptor: int | None = None) -> None:
        line = json.dumps(message).encode() + b"\n"
        try:
            if descriptor is not None:
                line = line[socket.send_fds(self.socket, [line[:1]], [descriptor]) :]
            self.socket.sendall(line)
        except OSError as error:
            raise Broken from error

    def receive(self, timeout: float) -> list[Message]:
        """The grader's side: whatever whole messages arrive with one read."""
        self.socket.settimeout(timeout)
        try:
            data = self.socket.recv(1 << 18)
        except TimeoutError:
            return []
        except OSError as error:
            raise Broken from error
        if not data:
            raise Broken
        self.bytes_received += len(data)
        self._partial += data
        if b"\n" not in data:
            return []
        *lines, self._partial = self._partial.split(b"\n")
        try:
            messages = [json.loads(line) for line in lines]
        except (ValueError, RecursionError) as error:
            raise Broken from error
        if not all(isinstance(message, dict) for message in messages):
            raise Broken
        return messages

    def next_request(self) -> tuple[Message, list[int]]:
        """The kernel's side: one request, and any descriptor sent with it."""
        line, descriptors = b"", []
        while not line.endswith(b"\n"):
            try:
                data, more, _, _ = socket.recv_fds(self.socket, 1 << 16, 1)
            except OSError as error:
                raise Broken from error
            if not data:
                raise Broken
            line += data
            descriptors += more
        return json.loads(line), descriptors
