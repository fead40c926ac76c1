"""What the runner is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


@dataclass(frozen=True)
class Step:
    """One code cell to run."""

    source: str  # nothing hidden
    owner: str = "student"  # or the Role of a cell that holds the instructor's text
    full_source: str | None = None  # with its hidden tests, if it has any
    hidden_tail: str | None = None  # those tests alone, if they simply follow `source`
    seed: int = 0  # for hidden inputs
    judged: bool = False  # whether the judge decides its hidden tail


@dataclass(frozen=True)
class Script:
    steps: list[Step]
    files: Mapping[str, bytes]  # the student's own
    rebound: list[str]  # see Guard.watching
    opening: list[Step]  # the master's cells before the first answer or test
    sealed: bool  # whether hidden tests may wait until the visible cells have run
    figures: bool  # whether anyone will look at them


class Ending(StrEnum):
    FINISHED = "finished"
    RAISED = "raised"
    TIMED_OUT = "timed out"
    STOPPED = "stopped"
    NOT_RUN = "not run"


@dataclass
class CellRun:
    """How one piece of code went. Everything but `ending` and `reason` comes from the student's process."""

    ending: Ending = Ending.NOT_RUN
    reason: str = ""  # why it was stopped
    outputs: list[dict[str, Any]] = field(default_factory=list)
    claims: list[dict[str, Any]] = field(default_factory=list)
    error: str = ""
    message: str = ""
    mistake: str = ""
    value: float | bool | None = None  # what the cell ended in, if a number or a truth value
    statements: int = 0  # how many of its top-level statements finished
    seconds: float = 0.0
    provisional: bool = False  # a hidden test run in a state that may differ from the one at its place

    @property
    def was_stopped(self) -> bool:
        return self.ending in (Ending.TIMED_OUT, Ending.STOPPED)


@dataclass(frozen=True)
class StepRun:
    shown: CellRun  # from a process that had seen nothing hidden, so the student may see it
    hidden: CellRun | None = None  # the run with hidden tests, which decides the score if there is one
