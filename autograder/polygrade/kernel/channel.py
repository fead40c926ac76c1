"""Lines of JSON over a Unix socket, between the grader and a kernel. Nothing is ever unpickled."""

import json
import socket
from typing import Any

Message = dict[str, Any]


class ChannelBroken(Exception):
    """The other end closed the channel, or sent something that is not a message."""


class Channel:
    """One end of a connected socket. Each method raises ChannelBroken if the other end has gone."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self.bytes_received = 0
        self._partial = bytearray()

    def send(self, message: Message, descriptor: int | None = None) -> None:
        """Send a message, and with it a copy of the file `descriptor` if there is one."""
        line = json.dumps(message).encode() + b"\n"
        try:
            if descriptor is not None:
                line = line[socket.send_fds(self.socket, [line[:1]], [descriptor]) :]
            self.socket.sendall(line)
        except OSError as error:
            raise ChannelBroken from error

    def receive(self, timeout: float) -> list[Message]:
        """In the grader: return the whole messages that one read brings, or none after `timeout` seconds."""
        self.socket.settimeout(timeout)
        try:
            data = self.socket.recv(1 << 18)
        except TimeoutError:
            return []
        except OSError as error:
            raise ChannelBroken from error
        if not data:
            raise ChannelBroken
        self.bytes_received += len(data)
        self._partial += data
        if b"\n" not in data:
            return []
        *lines, self._partial = self._partial.split(b"\n")
        try:
            messages = [json.loads(line) for line in lines]
        except (ValueError, RecursionError) as error:
            raise ChannelBroken from error
        if not all(isinstance(message, dict) for message in messages):
            raise ChannelBroken
        return messages

    def next_request(self) -> tuple[Message, list[int]]:
        """The kernel's side: one request, and any descriptor sent with it."""
        line, descriptors = b"", []
        while not line.endswith(b"\n"):
            try:
                data, more, _, _ = socket.recv_fds(self.socket, 1 << 16, 1)
            except OSError as error:
                raise ChannelBroken from error
            if not data:
                raise ChannelBroken
            line += data
            descriptors += more
        return json.loads(line), descriptors
