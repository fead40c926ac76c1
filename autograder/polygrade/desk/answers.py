"""Finds each student's answers in their graded notebooks, and tells which are alike."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import product, takewhile
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.utils import compute_checksum

from polygrade.course.folder import Course
from polygrade.folders import written_whole
from polygrade.publish.cell_text import joined
from polygrade.publish.student_view import student_view

Cell = dict[str, Any]
INDEX_VERSION = 1  # raise it when `_signature` changes
_WORD = re.compile(r"\w+")
_OWN_PICTURE = re.compile(r"!\[|<img", re.IGNORECASE)  # which may be a file beside the student's notebook


@dataclass(frozen=True)
class Signature:
    """What is needed to tell whether two answers are identical, or similar."""

    key: str  # the same only for answers that a marker could not tell apart
    words: frozenset[str]
    start: str  # to know it by in a list

    def overlap(self, other: "Signature") -> float:
        """Return the share of their words that the two answers have in common, from 0 to 1."""
        shared = len(self.words & other.words)
        return shared / ((len(self.words) + len(other.words) - shared) or 1)


@dataclass(frozen=True)
class Answer:
    cells: list[Cell]
    figure: Cell | None  # the last cell above it that shows a picture
    gathered: bool  # whether the cells come from all over the notebook
    is_task: bool


class Answers:
    """Reads graded notebooks. Their answers' signatures are kept, on disk too, until the file changes."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._paths: dict[tuple[str, str], str] = {}
        self._index = course.workspace / f"{assignment}.answers.json"
        self._known = _read_index(self._index)

    def save_index(self, students: Iterable[str]) -> None:
        """Read these students' notebooks now, and save the signatures, so that the desk need not when it starts."""
        notebooks = [path.stem for path in self._course.master_paths(self._assignment)]
        for student, notebook in product(students, notebooks):
            self.signatures(student, notebook)
        stored = {
            key: [state, {name: [one.key, sorted(one.words), one.start] for name, one in found.items()}]
            for key, (state, found) in self._known.items()
        }
        with written_whole(self._index) as draft:
            draft.write_text(json.dumps({"version": INDEX_VERSION, "notebooks": stored}))

    def signatures(self, student: str, notebook: str) -> dict[str, Signature]:
        """Return the signature of each written answer, by cell id. Empty if the notebook is absent or unreadable."""
        try:
            about = os.stat(self._path(student, notebook))
        except FileNotFoundError:
            return {}
        key, state = f"{student}/{notebook}", [about.st_mtime_ns, about.st_size]
        if self._known.get(key, [None])[0] != state:
            cells = self.cells(student, notebook)
            names = [labels["grade_id"] for cell in cells if _is_marked(labels := _labels(cell))]
            self._known[key] = state, {name: _signature(find_answer(cells, name), student) for name in names}
        return self._known[key][1]

    def cells(self, student: str, notebook: str, *, with_hidden: bool = False) -> list[Cell]:
        """Return a graded notebook's cells, or none. Only the instructor may be shown those `with_hidden` tests."""
        try:
            with open(self._path(student, notebook), "rb") as file:
                whole = json.load(file)
        except (FileNotFoundError, ValueError):
            return []
        if whole["metadata"].get("polygrade", {"stand_in": True}).get("stand_in"):
            return []
        for cell, by_student in zip(whole["cells"], _by_student(whole), strict=True):
            cell["by_student"] = by_student
        if not with_hidden:
            student_view(whole)
        return whole["cells"]

    def _path(self, student: str, notebook: str) -> str:
        if (student, notebook) not in self._paths:
            self._paths[student, notebook] = str(
                self._course.autograded(student, self._assignment) / f"{notebook}.ipynb"
            )
        return self._paths[student, notebook]


def _read_index(path: Path) -> dict[str, tuple[list[int], dict[str, Signature]]]:
    """By "student/notebook": the file's time and size, and its signatures. The index only saves time."""
    with suppress(OSError, ValueError):
        if (stored := json.loads(path.read_bytes()))["version"] == INDEX_VERSION:
            return {key: (state, _restored(found)) for key, (state, found) in stored["notebooks"].items()}
    return {}


def _restored(stored: dict[str, list[Any]]) -> dict[str, Signature]:
    return {name: Signature(key, frozenset(words), start) for name, (key, words, start) in stored.items()}


def find_answer(cells: list[Cell], name: str) -> Answer:
    """Its own cell, with any that the student added below. If it is blank, the cells that could be the answer."""
    place = next(at for at, cell in enumerate(cells) if _labels(cell).get("grade_id") == name)
    is_task = bool(_labels(cells[place]).get("task"))
    below = takewhile(lambda cell: cell["by_student"] if is_task else _is_added(cell), cells[place + 1 :])
    own = [cells[place], *below] if cells[place]["by_student"] else list(below) if is_task else []
    answered = [at for at, cell in enumerate(cells) if cell["by_student"] and not _is_added(cell)]
    beside = [at for at in answered if at < place][-1:] + [at for at in answered if at > place][:1]
    elsewhere = [cell for at, cell in enumerate(cells) if _is_added(cell) or (at in beside and not is_task)]
    start = max((at for at in range(place) if _is_marked(_labels(cells[at]))), default=-1)
    figures = [cell for cell in cells[start + 1 : place] if any(map(_is_picture, cell.get("outputs", ())))]
    shown = [cell for cell in own or elsewhere if joined(cell["source"]).strip()]
    return Answer(shown, figures[-1] if figures else None, gathered=not own, is_task=is_task)


def _by_student(notebook: dict[str, Any]) -> list[bool]:
    """Whether each cell's text is the student's. polygrade 0.1.0 stored neither this nor a showing pass."""
    stored = [cell["metadata"].get("polygrade", {}).get("by_student", False) for cell in notebook["cells"]]
    if any(stored) or "shown" in notebook["metadata"]["polygrade"]:
        return stored
    return [_may_be_students(cell) for cell in notebook["cells"]]


def _may_be_students(cell: Cell) -> bool:
    """Of an answer that is not as it was released, and of any cell that nbgrader does not know."""
    labels = _labels(cell)
    if not labels.get("solution"):
        return "grade_id" not in labels
    as_read = nbformat.from_dict(cell | {"source": joined(cell["source"])})
    return bool(compute_checksum(as_read) != labels.get("checksum"))


def _signature(answer: Answer, student: str) -> Signature:
    texts = [joined(cell["source"]) for cell in answer.cells]
    # Spacing can be the meaning of code. A task, or an answer that is not here, may be done anywhere.
    shown = [
        (text.strip() if cell["cell_type"] == "code" else " ".join(text.split()), cell.get("attachments"))
        + tuple({key: one[key] for key in one if key != "execution_count"} for one in cell.get("outputs", ()))
        for cell, text in zip(answer.cells, texts, strict=True)
    ]
    whose = student if answer.gathered or answer.is_task or any(map(_OWN_PICTURE.search, texts)) else ""
    key = hashlib.sha256(json.dumps([whose, shown], sort_keys=True).encode()).hexdigest()[:16]
    whole = " ".join(text[:5000] for text in texts)
    return Signature(
        key,
        frozenset(_WORD.findall(whole.casefold())),
        " ".join(whole[:300].split()) + "…" * (len(whole) > 300),
    )


def _labels(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def _is_marked(labels: dict[str, Any]) -> bool:
    return bool(labels.get("task") or (labels.get("grade") and labels.get("solution")))


def _is_added(cell: Cell) -> bool:
    return cell["by_student"] and "grade_id" not in _labels(cell)


def _is_picture(output: Cell) -> bool:
    return any(kind.startswith("image/") for kind in output.get("data", ()))
