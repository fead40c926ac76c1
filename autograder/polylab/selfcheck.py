"""The last cell of every assignment: checks the student's saved notebook from a clean start."""

import hashlib
import json
import os
import re
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polylab import grader_link
from polylab.clean_run import Failure, run_cells

CODE_STUB = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError\(\)")
TEXT_STUB = "YOUR ANSWER HERE"

ON_COLAB = """\
Colab keeps your notebook out of this cell's reach, so check it yourself:
  1. Choose Runtime > Restart session and run all.
  2. See that every check passes, and that no "YOUR ANSWER HERE" is left.
  3. Choose File > Download > Download .ipynb, and hand in that file as {name}.
Hidden checks run after you hand in."""

NOT_FOUND = """\
There is no saved copy of {name} in {folder}.
Save the notebook in that folder, beside `polylab`, and run this cell again."""


@dataclass(frozen=True)
class Cell:
    number: int  # counted from the top, from 1
    kind: str
    source: str
    labels: dict[str, Any]  # nbgrader's metadata, which some editors drop

    @property
    def title(self) -> str:
        return self.labels.get("grade_id") or f"cell {self.number} ({_first_line(self.source)[:60]})"

    @property
    def is_check(self) -> bool:
        if not self.labels:
            return self.kind == "code" and "check.passed(" in self.source
        return self.kind == "code" and bool(self.labels.get("grade")) and not self.labels.get("solution")

    @property
    def is_empty_answer(self) -> bool:
        text = self.source.strip()
        if not self.labels:
            return text == TEXT_STUB or bool(CODE_STUB.search(text))
        untouched = self.labels.get("checksum") == self._checksum()
        blank = text in ("", TEXT_STUB) or bool(CODE_STUB.fullmatch(text))
        return bool(self.labels.get("solution")) and (untouched or blank)

    def _checksum(self) -> str:
        """As nbgrader computes it for an answer cell on release."""
        graded = bool(self.labels.get("grade"))
        points = float(self.labels.get("points", 0)) if graded else ""
        text = f"{self.source}{self.kind}{graded}TrueFalse{self.labels.get('grade_id')}{points}"
        return hashlib.md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()


def self_check(notebook_name: str, *, cell_seconds: float = 10) -> None:
    """Run the saved notebook from a clean start, and say what passes, what is empty and what to hand in."""
    if grader_link.mode() or os.environ.get("NBGRADER_EXECUTION"):
        print("The self-check is skipped during grading.")
        return
    if "google.colab" in sys.modules:
        print(ON_COLAB.format(name=notebook_name))
        return
    copies = _saved_copies(notebook_name)
    if not copies:
        print(NOT_FOUND.format(name=notebook_name, folder=Path.cwd()))
        return
    path, *older = copies
    cells = copies[path]
    if _is_instructors(path, cells):
        print("The self-check runs in the students' version of this notebook.")
        return

    print(f"Running {path.name}, as saved {_age(path)}, from a clean start...", flush=True)
    code = {cell.number: cell.source for cell in cells if cell.kind == "code"}
    failures = run_cells(code, path.parent, cell_seconds)
    paragraphs = [
        _check_results(cells, failures),
        _other_failures(cells, failures),
        _empty_answers(cells),
        ["Hidden checks run after you hand in. They try other inputs, so test your code on some too."],
        _unsaved_changes(cells),
        [f"Hand in this file: {path}"],
    ]
    if older:
        paragraphs[-1].append(f"It was saved more recently than {', '.join(copy.name for copy in older)}.")
    print("".join("\n" + "\n".join(lines) + "\n" for lines in paragraphs if lines), end="")


def _saved_copies(notebook_name: str) -> dict[Path, list[Cell]]:
    """The notebooks here that are this assignment, whatever their names, latest first."""
    own_call = re.compile(rf"self_check\(\s*['\"]{re.escape(notebook_name)}['\"]")
    copies = {}
    for path in Path.cwd().glob("[!.]*.ipynb"):
        try:
            cells = _read_cells(path)
        except (OSError, ValueError, LookupError, TypeError):
            if path.name == notebook_name:
                print(f"{path.name} cannot be read as a notebook. Save it again.")
            continue
        if path.name == notebook_name or any(own_call.search(cell.source) for cell in cells):
            copies[path] = cells
    return dict(sorted(copies.items(), key=lambda copy: -copy[0].stat().st_mtime))


def _read_cells(path: Path) -> list[Cell]:
    return [
        Cell(number, cell["cell_type"], "".join(cell["source"]), cell.get("metadata", {}).get("nbgrader", {}))
        for number, cell in enumerate(json.loads(path.read_bytes())["cells"], start=1)
    ]


def _is_instructors(path: Path, cells: list[Cell]) -> bool:
    has_hidden_tests = any("BEGIN HIDDEN" in cell.source for cell in cells)
    return grader_link.has_reference() and (has_hidden_tests or path.parent.parent.name == "solutions")


def _age(path: Path) -> str:
    minutes = int(time.time() - path.stat().st_mtime) // 60
    if minutes < 1:
        return "just now"
    return f"{minutes} min ago" if minutes < 120 else f"on {time.ctime(path.stat().st_mtime)}"


def _check_results(cells: list[Cell], failures: dict[int, Failure]) -> list[str]:
    checks = [cell for cell in cells if cell.is_check]
    passing = sum(cell.number not in failures for cell in checks)
    lines = [f"Visible checks: {passing} of {len(checks)} pass."]
    for cell in checks:
        failure = failures.get(cell.number)
        lines.append(f"  {'FAIL' if failure else 'pass'}  {cell.title}")
        if failure:
            lines.append(_explain(failure))
        elif "form_only=True" in cell.source:
            lines[-1] += " (form only: whether it is right is marked later)"
    return lines


def _other_failures(cells: list[Cell], failures: dict[int, Failure]) -> list[str]:
    """Cells that only meet an unanswered exercise are left out: the empty answers say as much."""
    lines = []
    for cell in cells:
        failure = failures.get(cell.number)
        if failure and not cell.is_check and failure.kind != "NotImplementedError":
            lines += [f"  {cell.title}", _explain(failure)]
    return ["Other cells that do not run:", *lines] if lines else []


def _explain(failure: Failure) -> str:
    named = failure.kind not in ("", "CheckFailed")
    return textwrap.indent(f"{failure.kind}: {failure.message}" if named else failure.message, " " * 8)


def _empty_answers(cells: list[Cell]) -> list[str]:
    empty = [cell for cell in cells if cell.is_empty_answer]
    if not empty:
        return ["No answer is empty."]
    return [f"Still empty: {len(empty)}.", *(f"  {cell.title}" for cell in empty)]


def _unsaved_changes(cells: list[Cell]) -> list[str]:
    """Compare the file with what this session last ran. A cell's first line stands for the cell."""
    from IPython import get_ipython

    shell = get_ipython()
    history = shell.history_manager.input_hist_raw if shell and shell.history_manager else []
    last_run = {_first_line(source): source.strip() for source in history if source.strip()}
    saved = {cell.source.strip() for cell in cells}
    changed = [
        cell.title
        for cell in cells
        if cell.kind == "code" and last_run.get(_first_line(cell.source), cell.source.strip()) not in saved
    ]
    if not changed:
        return []
    return [
        f"NOT SAVED? The file differs from the code that you last ran in: {', '.join(changed)}.",
        "Save the notebook (Ctrl+S, or Cmd+S on a Mac), and run this cell again.",
    ]


def _first_line(source: str) -> str:
    return source.strip().partition("\n")[0]
