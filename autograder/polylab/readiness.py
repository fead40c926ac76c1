"""Puts a clean run into words: what the notebook holds under each heading, and what keeps it from being ready."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from polylab.clean_run import PRINTED, Failure
from polylab.student_notebook import Cell, graded_headings

_DOCSTRING = re.compile(r'(?s)(?<=:\n) +r?""".*?"""\n')


def contents(cells: list[Cell], failures: dict[int, Failure]) -> Iterator[str]:
    """A paragraph for each heading with an answer, a check or a fault under it."""
    faulty = _faulty(cells, failures)
    for heading, group in groupby(cells, lambda cell: cell.heading):
        lines = []
        for cell in group:
            if cell.is_answer:
                lines.append(_answer(cell))
            if cell.is_check:
                lines.append(_check(cell, failures.get(cell.number)))
            elif cell in faulty:
                name = "This answer" if cell.is_answer else _name(cell)
                lines += [f"ERROR {name} does not run:", _explain(failures[cell.number])]
            if cell.is_edited_given:
                lines.append(f"EDIT  {_name(cell)} was changed, but grading uses the original.")
                lines.append("      Undo the change, and put code of your own in a cell of your own.")
        if lines:
            yield heading + "\n" + textwrap.indent("\n".join(lines), "  ")


def tally(cells: list[Cell], failures: dict[int, Failure]) -> str:
    checks = [cell.number not in failures for cell in cells if cell.is_check]
    answers = [not cell.is_empty_answer for cell in cells if cell.is_answer]
    return f"Answers: {sum(answers)} of {len(answers)} filled in. Visible checks: {sum(checks)} of {len(checks)} pass."


def problems(cells: list[Cell], failures: dict[int, Failure], released: dict[str, str]) -> list[str]:
    """One line for each kind of thing that is left to do. `released` is the release's `graded_headings`."""
    if not any(cell.is_answer or cell.is_check for cell in cells):
        return ["No answer and no check was found in it."]
    present = graded_headings(cells)
    kinds = {
        "Still empty": [cell.heading for cell in cells if cell.is_empty_answer],
        "A check fails": [cell.heading for cell in cells if cell.is_check and cell.number in failures],
        "A cell does not run": [cell.heading for cell in _faulty(cells, failures)],
        "A given cell was changed": [cell.heading for cell in cells if cell.is_edited_given],
        "An answer's or a check's cell is gone (copy it back from a fresh notebook)": [
            heading for name, heading in released.items() if present and name not in present
        ],
    }
    return [f"{kind}: {'; '.join(dict.fromkeys(found))}" for kind, found in kinds.items() if found]


def _faulty(cells: list[Cell], failures: dict[int, Failure]) -> list[Cell]:
    """The other cells that fail, but for those that are meant to, or that only meet an empty answer."""
    empty = [cell.number for cell in cells if cell.kind == "code" and cell.is_empty_answer]
    return [
        cell
        for cell in cells
        if (failure := failures.get(cell.number)) and not cell.is_check and failure.kind != PRINTED
        if failure.is_fatal or "raises-exception" not in cell.tags
        if not (failure.kind == "NotImplementedError" and empty and empty[0] <= cell.number)
    ]


def _answer(cell: Cell) -> str:
    """All of it, since an unsaved change may be anywhere. Only docstrings, which were given, are left out."""
    if cell.is_empty_answer:
        return "EMPTY"
    text = _DOCSTRING.sub("", cell.source) if cell.kind == "code" else cell.source
    return "\n".join(f"| {line}".rstrip() for line in text.strip().splitlines())


def _check(cell: Cell, failure: Failure | None) -> str:
    docstring = cell.first_line.startswith(('"""', "'''"))
    title = cell.first_line.strip("\"' ") if docstring else ""
    title = title or _name(cell)
    if failure:
        return f"FAIL  {title}\n{_explain(failure)}"
    form_only = "form_only=True" in cell.source
    return f"pass  {title}" + (" (Form only: whether it is right is marked later.)" if form_only else "")


def _name(cell: Cell) -> str:
    return f"The cell that begins `{cell.first_line[:60]}`"


def _explain(failure: Failure) -> str:
    in_own_words = failure.is_fatal or failure.kind in ("CheckFailed", "NotAnswered")
    text = failure.message if in_own_words else f"{failure.kind}: {failure.message}"
    return textwrap.indent(text.removesuffix(": "), " " * 6)
