"""What the runner is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from polygrade.kernel.terms import STUDENT, Obstacle, Stderr


@dataclass(frozen=True)
class Step:
    """One code cell to run."""

    source: str
    owner: str = STUDENT  # or the Role of a cell that holds the instructor's text
    seed: int | None = None  # for hidden inputs
    unguarded: tuple[str, ...] | None = ()  # the tools that the notebook may replace; None for all
    unseen: bool = False  # nobody sees or tests its figures, so the helper need not build its own


@dataclass(frozen=True)
class Script:
    """One pass through an assignment: its notebooks in order, each in a new process, all in one folder."""

    notebooks: list[list[Step]]
    files: Mapping[str, bytes]  # the student's own, and the notebooks as files
    deciding: bool  # with hidden data and no pictures; otherwise the reverse


class Ending(StrEnum):
    """How a cell's run ended. STOPPED means a crash, or a limit other than time."""

    FINISHED = "finished"
    RAISED = "raised"
    TIMED_OUT = "timed out"
    STOPPED = "stopped"
    NOT_RUN = "not run"


@dataclass
class CellRun:
    """How one cell went. Everything but `ending`, `reason` and `seconds` comes from the student's process."""

    ending: Ending = Ending.NOT_RUN
    reason: str = ""  # why it was stopped
    outputs: list[dict[str, Any]] = field(default_factory=list)
    claims: list[dict[str, Any]] = field(default_factory=list)  # what its checks sent to the judge
    error: str = ""  # the name of the exception's class
    message: str = ""
    mistake: str = ""  # the known mistake that a failed check named
    value: float | bool | None = None  # what a test ended in, if a number or a truth value
    stderr: Stderr = Stderr.NOTHING
    obstacles: list[tuple[Obstacle, str]] = field(default_factory=list)  # each with its error's text
    replaced: list[str] = field(default_factory=list)  # the tools that it found replaced
    statements: int = 0  # how many of its top-level statements finished
    seconds: float = 0.0

    @property
    def was_stopped(self) -> bool:
        """Whether the cell crashed or went past any limit."""
        return self.ending in (Ending.TIMED_OUT, Ending.STOPPED)
