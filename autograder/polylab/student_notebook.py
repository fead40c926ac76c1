"""A student's notebook as the self-check reads it: each cell's part, under the heading that the student sees."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CODE_STUB = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError\(\)")
TEXT_STUB = "YOUR ANSWER HERE"
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError)

_FENCED = re.compile(r"(?ms)^ *(```|~~~).*?^ *\1")
_HEADING = re.compile(r"(?m)^ {0,3}(?:#+ +(.+)|\*\*((?:Question|Exercise|Problem|Task|Part) \w.*?)\*\*)")
_POINTS = re.compile(r"(?i) *[(\[][\d.,]+ *(points?|pts?|marks?)[)\]]")


@dataclass(frozen=True)
class Cell:
    number: int  # its place in the notebook
    kind: str
    source: str
    heading: str  # the nearest above it, without its points
    labels: dict[str, Any]  # nbgrader's metadata
    tags: list[str]
    is_answer: bool
    is_check: bool

    @property
    def first_line(self) -> str:
        return self.source.strip().partition("\n")[0]

    @property
    def runs(self) -> bool:
        skipped = "skip-execution" in self.tags and not (self.is_answer or self.is_check)
        return self.kind == "code" and not skipped

    @property
    def is_empty_answer(self) -> bool:
        text = self.source.strip()
        if "checksum" in self.labels:
            is_stub = self._is_as_released() or CODE_STUB.fullmatch(text)
        else:
            is_stub = CODE_STUB.search(text)
        return self.is_answer and bool(is_stub or text in ("", TEXT_STUB))

    @property
    def is_edited_given(self) -> bool:
        """Whether it is code that grading would put back as it was. Only JupyterLab honours the lock."""
        is_fixed = self.is_check or (self.kind == "code" and self.labels.get("locked", False))
        return is_fixed and "checksum" in self.labels and not self._is_as_released()

    def _is_as_released(self) -> bool:
        """By the checksum that nbgrader gave it."""
        graded, solution = bool(self.labels.get("grade")), bool(self.labels.get("solution"))
        locked = not solution and (graded or bool(self.labels.get("locked")))
        points = float(self.labels.get("points", 0)) if graded else ""
        rest = f"{self.kind}{graded}{solution}{locked}{self.labels.get('grade_id')}{points}"
        return self.labels["checksum"] in (
            hashlib.md5((source + rest).encode(errors="replace"), usedforsecurity=False).hexdigest()
            for source in (self.source, self.source.rstrip(), self.source.rstrip() + "\n")
        )


@dataclass(frozen=True)
class SavedCopy:
    path: Path
    saved: float
    cells: list[Cell]

    @property
    def work(self) -> set[str]:
        return {cell.source.strip() for cell in self.cells if cell.is_answer and not cell.is_empty_answer}


def read_cells(notebook: Any) -> list[Cell]:
    """The cells of a notebook's JSON. Raises one of UNREADABLE if it is no notebook."""
    # Some editors drop nbgrader's metadata. An answer is then a stub, or the cell after a heading with points.
    labelled = any("nbgrader" in cell.get("metadata", {}) for cell in notebook["cells"])
    cells, heading, asked = [], "Top of the notebook", False
    for number, cell in enumerate(notebook["cells"]):
        kind, source = cell["cell_type"], "".join(cell["source"]).replace("\r\n", "\n")
        labels, tags = cell.get("metadata", {}).get("nbgrader", {}), cell.get("metadata", {}).get("tags", [])
        if labelled:
            is_answer = bool(labels.get("solution"))
            is_check = kind == "code" and bool(labels.get("grade")) and not is_answer
        else:
            is_check = kind == "code" and "check.passed(" in source
            is_answer = not is_check and bool(
                asked or source.strip() == TEXT_STUB or CODE_STUB.search(source)
            )
        found = _HEADING.findall(_FENCED.sub("", source)) if kind == "markdown" and not is_answer else []
        asked = bool(found and _POINTS.search("".join(found[-1])))
        if found:
            heading = re.sub(r"[`*]", "", _POINTS.sub("", "".join(found[-1]))).strip(" #.:")
        cells.append(Cell(number, kind, source, heading, labels, tags, is_answer, is_check))
    return cells


def graded_headings(cells: list[Cell]) -> dict[str, str]:
    """The heading of each answer and check, by its id. Empty if an editor has dropped the ids."""
    graded = [cell for cell in cells if (cell.is_answer or cell.is_check) and "grade_id" in cell.labels]
    return {cell.labels["grade_id"]: cell.heading for cell in graded}


def read_copy(path: Path) -> SavedCopy:
    """Raises one of UNREADABLE if the file is no notebook."""
    return SavedCopy(path, path.stat().st_mtime, read_cells(json.loads(path.read_bytes())))


def saved_copies(folder: Path, notebook_name: str) -> tuple[list[SavedCopy], list[Path]]:
    """The copies of this notebook, whatever their names, and the notebooks that cannot be read.

    The latest comes first, but for those that only lack answers that another has, such as a fresh blank one.
    """
    own_call = re.compile(rf"self_check\(\s*(notebook_name *= *)?['\"]{re.escape(notebook_name)}['\"]")
    copies, unreadable = [], []
    for path in sorted(folder.glob("[!.]*.ipynb")):
        try:
            copy = read_copy(path)
        except UNREADABLE:
            unreadable.append(path)
            continue
        if path.name == notebook_name or any(own_call.search(cell.source) for cell in copy.cells):
            copies.append(copy)
    works = [copy.work for copy in copies]
    return sorted(copies, key=lambda copy: (any(copy.work < work for work in works), -copy.saved)), unreadable
