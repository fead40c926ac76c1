"""Turns what a cell prints and displays into messages for the grader."""

import io
import os
import threading
from collections.abc import Callable
from typing import Any

from jupyter_client.session import Session

from polygrade.kernel.channel import Message
from polygrade.kernel.terms import Kind

BUFFER_CHARS = 1 << 15
WIDGET = "application/vnd.jupyter.widget-view+json"


class Outbox:
    """Sends messages in order, gathering printed text into few of them. Until it is opened, it drops them."""

    def __init__(self) -> None:
        self._process = 0
        self._stream = ""
        self._pieces: list[str] = []
        self._size = 0

    def open(self, send: Callable[[Message], None]) -> None:
        """Only the process that opens it may write to the channel, not the notebook's own forks."""
        self._send, self._process, self._lock = send, os.getpid(), threading.RLock()

    def write(self, stream: str, text: str) -> None:
        if os.getpid() != self._process:
            return
        with self._lock:
            if stream != self._stream or self._size > BUFFER_CHARS:
                self.flush()
            self._stream = stream
            self._pieces.append(text)
            self._size += len(text)

    def flush(self) -> None:
        self.send(None)

    def send(self, message: Message | None) -> None:
        if os.getpid() != self._process:
            return
        with self._lock:
            text, self._pieces, self._size = "".join(self._pieces), [], 0
            if text:
                self._send({"kind": Kind.OUTPUT, "output_type": "stream", "name": self._stream, "text": text})
            if message:
                self._send(message)


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, take: Callable[[str], None]) -> None:
        self.name, self._take = name, take

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._take(text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1 if self.name == "stdout" else 2


class OutboxSession(Session):
    """Takes the place of ipykernel's connection to the front end."""

    outbox: Outbox

    def send(self, stream: Any, message: Any, content: Any = None, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        kind, content = (
            (message, content) if isinstance(message, str) else (message["msg_type"], message["content"])
        )
        if kind == "clear_output":
            self.outbox.send({"kind": Kind.CLEAR, "wait": bool(content.get("wait"))})
        elif kind == "error":
            self.outbox.send({"kind": Kind.OUTPUT, "output_type": kind, **content})
        elif "data" in content and WIDGET not in content["data"]:  # a widget needs a live kernel
            forms = {mime: form for mime, form in content["data"].items() if isinstance(form, str)}
            self.outbox.send({"kind": Kind.OUTPUT, "output_type": kind, "data": forms})
