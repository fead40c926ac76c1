"""Turns what a cell prints and displays into messages."""

import io
import os
import threading
from base64 import b64encode
from collections.abc import Callable
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher

from polygrade.run.channel import Message

BUFFER_CHARS = 1 << 15


class Outbox:
    """Sends messages in order, gathering printed text into few of them."""

    def __init__(self, send: Callable[[Message], None]) -> None:
        self._send = send
        self._stream = ""
        self._pieces: list[str] = []
        self._size = 0
        self.open()

    def open(self) -> None:
        """Only the process that serves the channel may write to it, not the notebook's own forks."""
        self._process = os.getpid()
        self._lock = threading.RLock()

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
                self._send({"output_type": "stream", "name": self._stream, "text": text})
            if message:
                self._send(message)

    def output(self, kind: str, **fields: Any) -> None:
        self.send({"output_type": kind, **fields})

    def display(self, kind: str, data: dict[str, Any]) -> None:
        """Send the forms that are text or images. A widget needs a live kernel, so only its figures go."""
        if "application/vnd.jupyter.widget-view+json" not in data:
            forms = {mime: b64encode(form).decode() for mime, form in data.items() if isinstance(form, bytes)}
            self.output(
                kind, data=forms | {mime: form for mime, form in data.items() if isinstance(form, str)}
            )


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, outbox: Outbox, name: str) -> None:
        self._outbox, self.name = outbox, name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._outbox.write(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1 if self.name == "stdout" else 2


class Publisher(DisplayPublisher):
    shell: Any

    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        self.shell.outbox.display("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outbox.send({"clear": True, "wait": bool(wait)})


class ResultHook(DisplayHook):
    shell: Any

    def quiet(self) -> bool:
        return bool(self.semicolon_at_end_of_expression(self.shell.source))

    def write_output_prompt(self) -> None:
        """A notebook has no `Out[1]:` text."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        self.shell.outbox.display("execute_result", format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False
