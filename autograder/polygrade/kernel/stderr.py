"""Tells a failure that a test reports on stderr from warnings, and from what the student's code writes there."""

import logging
import os
import sys
import tempfile
from contextlib import suppress
from types import FrameType
from typing import Any

from polygrade.kernel.outputs import Outbox
from polygrade.kernel.terms import Stderr

KEPT_BYTES = 50_000
_REPORTERS = ("traceback", "unittest", "logging", "threading", "IPython", "polygrade")
_TRACEBACK = "Traceback (most recent call last)"


class StderrWatch:
    def __init__(self, outbox: Outbox, variables: dict[str, Any], given_files: set[str]) -> None:
        self.instructors_code = set(given_files)  # file names, those of cells too
        self.in_a_test = False
        self._outbox, self._variables, self._written = outbox, variables, Stderr.NOTHING
        self._read_up_to = 0

    def open(self) -> None:
        """Keep what child processes write, which does not pass through `write`."""
        with tempfile.TemporaryFile("a+b") as file:
            os.dup2(file.fileno(), 2)

    def write(self, text: str) -> None:
        self._outbox.write("stderr", text)
        if self.in_a_test and text.strip() and self._test_is_writing(sys._getframe()):
            self._written = max(self._written, Stderr.TRACEBACK if _TRACEBACK in text else Stderr.TEXT)

    def end_cell(self) -> Stderr:
        """What the test wrote. Of a child's text, which may be a warning, only a traceback counts."""
        written, self._written, text = self._written, Stderr.NOTHING, ""
        with suppress(OSError):  # the notebook has closed it
            size = os.fstat(2).st_size
            start, self._read_up_to = max(self._read_up_to, size - KEPT_BYTES), size
            text = os.pread(2, max(0, size - start), start).decode(errors="replace")
        if text:
            self._outbox.write("stderr", text)
        return Stderr.TRACEBACK if self.in_a_test and _TRACEBACK in text else written

    def _test_is_writing(self, frame: FrameType | None) -> bool:
        """Whether the instructor's code, itself or through a library that reports failures, is the writer."""
        while frame and (module := str(frame.f_globals.get("__name__"))).partition(".")[0] in _REPORTERS:
            if module == "logging" and getattr(frame.f_locals.get("record"), "levelno", 99) < logging.ERROR:
                return False
            if module == "IPython.core.magics.script":  # the test is a %%bash cell, or its like
                return True
            frame = frame.f_back
        if frame is None:  # a thread of the test has failed
            return True
        # `warnings` writes from a frame of its own, so a warning never counts.
        top_level = frame.f_globals is self._variables and frame.f_code.co_name == "<module>"
        return top_level or frame.f_code.co_filename in self.instructors_code
