"""Everything that grading one assignment needs, as plain data that can travel to another machine."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

MB = 1 << 20


class Role(StrEnum):
    """Whose text a cell holds when a submission is rebuilt."""

    LOCKED = "locked"  # the instructor's
    TEST = "test"  # the instructor's, and worth points
    OPEN = "open"  # the instructor's, unless the student edited it
    ANSWER = "answer"  # the student's


@dataclass(frozen=True)
class MasterCell:
    name: str  # nbgrader's grade_id, or ""
    cell_id: str  # nbformat's id, or ""
    role: Role
    cell_type: str
    solution: str  # as the instructor wrote it
    source: str  # with stubs for solutions, but still with hidden tests and rubrics
    released: str  # as students got it
    metadata: dict[str, Any]
    attachments: dict[str, Any]
    points: float | None  # None if the cell earns none
    defines: frozenset[str]  # for a coded answer, the names that the rest of the notebook needs from it

    @property
    def written(self) -> bool:
        """Whether a person marks it."""
        return self.points is not None and self.role is not Role.TEST

    @property
    def is_task(self) -> bool:
        return bool(self.metadata.get("nbgrader", {}).get("task"))


@dataclass(frozen=True)
class MasterNotebook:
    name: str
    cells: list[MasterCell]
    metadata: dict[str, Any]
    released: str  # the file that students get
    # From the solution's run: the comparisons that each test cell owes the judge, and whether hidden
    # tests pass when they wait until the visible cells have run.
    owed: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    sealed: bool = False


@dataclass(frozen=True)
class Allowance:
    """The values of the `Limits` settings."""

    cell_seconds: float
    notebook_seconds: float
    memory_mb: int
    cell_output_mb: float
    notebook_output_mb: float
    disk_mb: int
    files: int
    processes: int
    submission_mb: int


@dataclass(frozen=True)
class Isolation:
    enabled: bool
    secret: tuple[str, ...] = ()  # never readable, even where they lie among the libraries
    readable: tuple[str, ...] = ()
    user: int | None = None  # run student code as this user; needs root


@dataclass(frozen=True)
class Plan:
    assignment: str
    fingerprint: str  # of all that a score depends on, other than the submission
    notebooks: list[MasterNotebook]
    files: dict[str, bytes]  # from source/<assignment>/
    shared_files: dict[str, bytes]  # the helper and the data sets
    editable: frozenset[str]  # files of which the student's version counts
    references: dict[str, str]  # the course's own reference modules
    seed: int
    limits: Allowance
    isolation: Isolation
