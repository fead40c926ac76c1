"""Lays out one student's notebooks for their page, within limits on time and size."""

import base64
import mimetypes
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup

from polygrade.publish.cell_text import joined, purpose
from polygrade.publish.markup import as_code, as_markdown, as_text
from polygrade.publish.outputs import IMAGE_TYPES, data_url, remark, render_outputs

CELL_SECONDS = 1.0  # of processor time
PAGE_SECONDS = 3.0
PAGE_CHARACTERS = 20_000_000


@dataclass(frozen=True)
class ShownCell:
    """A cell as safe HTML."""

    grade_id: str
    kind: str  # "markdown", "code" or "raw"
    is_answer: bool
    purpose: str
    source: Markup
    outputs: list[Markup]


class PageCells:
    """Renders the cells of one page. What is malformed, too slow or too large is shown more simply."""

    def __init__(self, folders: list[Path]) -> None:
        """Markdown may show pictures from `folders`, which hold nothing that the student has not seen."""
        self._folders = folders
        self._deadline = time.process_time() + PAGE_SECONDS
        self._room = PAGE_CHARACTERS

    def render(self, cell: dict[str, Any]) -> ShownCell:
        """Return a notebook's cell as safe HTML. One that cannot be formatted is shown as plain text."""
        try:
            with _processor_time(min(CELL_SECONDS, self._deadline - time.process_time())):
                source, outputs = self._format(cell)
        except (Exception, _OutOfTime):
            source = as_text(joined(cell["source"]))
            outputs = [remark("This cell's output cannot be shown.")] if cell.get("outputs") else []
        labels = cell["metadata"].get("nbgrader", {})
        return ShownCell(
            grade_id=labels.get("grade_id", ""),
            kind=cell["cell_type"],
            is_answer=bool(labels.get("solution")),
            purpose="" if labels.get("solution") else purpose(cell),
            source=self._fit(source),
            outputs=[self._fit(output) for output in outputs],
        )

    def _format(self, cell: dict[str, Any]) -> tuple[Markup, list[Markup]]:
        embedded = 0

        def images(address: str) -> str | None:
            nonlocal embedded
            name = unquote(address).removeprefix("attachment:").removeprefix("./")
            attached = cell.get("attachments", {}).get(name)
            url = data_url(attached) if attached else self.picture(name)
            embedded += len(url or "")  # one attachment may be shown many times
            return url if embedded <= self._room else None

        source = joined(cell["source"])
        if cell["cell_type"] == "markdown":
            return as_markdown(source, images), []
        if cell["cell_type"] == "code":
            return as_code(source), render_outputs(cell["outputs"], images)
        return as_text(source), []

    def picture(self, name: str) -> str | None:
        """Return the data URL of a picture file in one of the folders, or None if it is absent or too large."""
        kind = mimetypes.guess_type(name)[0]
        for folder in self._folders if kind in IMAGE_TYPES else []:
            path = (folder / name).resolve()
            if (
                path.is_relative_to(folder.resolve())
                and os.path.isfile(path)
                and path.stat().st_size < self._room
            ):
                return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
        return None

    def _fit(self, html: Markup) -> Markup:
        if len(html) > self._room:
            return remark("This part is too large for the page.")
        self._room -= len(html)
        return html


class _OutOfTime(BaseException):
    """Not an Exception, so that no parser swallows it."""


@contextmanager
def _processor_time(seconds: float) -> Iterator[None]:
    """Markdown and LaTeX parsers can take minutes over a short text. Timers need POSIX's main thread."""
    if seconds <= 0:
        raise _OutOfTime
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        raise _OutOfTime

    previous = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
