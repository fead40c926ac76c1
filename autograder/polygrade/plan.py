"""Everything that grading one assignment needs, as plain data that can travel to another machine."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from polygrade.kernel.terms import Role

MB = 1 << 20


@dataclass(frozen=True)
class ModelRun:
    """What the solution's run showed of one cell."""

    claims: list[dict[str, Any]]  # the hidden cases, each with its inputs and the solution's result
    replaced: tuple[str, ...]  # tools that the solution itself has replaced by then, so that students may too
    replaced_when_shown: tuple[str, ...]  # likewise, in the showing pass
    raised: bool
    writes_to_stderr: bool
    obstacles: tuple[str, ...]  # the texts of errors that it meets, such as a missing file's
    failure: str = ""  # why the solution does not pass this test


@dataclass(frozen=True)
class MasterCell:
    """One cell of a master, with its text at each stage from solution to release."""

    label: str  # for its author to find it by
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
    model: ModelRun | None = None  # None until the solution has run

    @property
    def hides_text(self) -> bool:
        """Whether it has hidden tests or a rubric, which students do not get."""
        return self.source != self.released

    @property
    def written(self) -> bool:
        """Whether a person marks it."""
        return self.points is not None and self.role is not Role.TEST

    @property
    def is_task(self) -> bool:
        """Whether it is one of nbgrader's task cells, which are answered in other cells."""
        return bool(self.metadata.get("nbgrader", {}).get("task"))


@dataclass(frozen=True)
class MasterNotebook:
    """One master, named without `.ipynb`."""

    name: str
    cells: list[MasterCell]
    metadata: dict[str, Any]
    released: str  # the file that students get
    is_python: bool  # one in another language has no tests, and is not run
    header: int  # how many cells its release has above these, from a header given on nbgrader's command line


@dataclass(frozen=True)
class LimitValues:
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
    """Whether student code is confined, and which paths are closed or opened to it beyond the usual."""

    enabled: bool
    secret: tuple[str, ...] = ()  # never readable, even where they lie among the libraries
    readable: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan:
    """One assignment's masters, files and settings. `make_plan` makes it, and `Engine.complete` finishes it."""

    version: str  # polygrade's
    assignment: str
    notebooks: list[MasterNotebook]
    files: dict[str, bytes]  # from source/<assignment>/
    shared_files: dict[str, bytes]  # the helper and the data sets that are released with it
    hidden_files: dict[str, bytes]  # what only hidden text names
    executable: frozenset[str]  # among all those files
    editable: frozenset[str]  # files of which the student's version counts
    references: dict[str, bytes]  # the course's reference/ folder, which is for the judge alone
    seed: int
    limits: LimitValues
    isolation: Isolation

    def folder(self, *, deciding: bool) -> dict[str, bytes]:
        """The instructor's files among which the notebooks run."""
        return (self.hidden_files if deciding else {}) | self.shared_files | self.files

    def modules(self) -> list[str]:
        """The text of the Python files beside the masters."""
        return python_sources(self.files)


def python_sources(files: Mapping[str, bytes]) -> list[str]:
    """Return the text of each Python file among `files`."""
    return [data.decode(errors="replace") for name, data in files.items() if name.endswith(".py")]
