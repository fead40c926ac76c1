"""A student's feedback as a notebook, for an LMS that names it after the notebook that they handed in."""

import json
import re
from typing import Any

from polygrade.publish.explanations import notices
from polygrade.publish.titles import Key, question_titles
from polygrade.publish.wording import points, result_words
from polygrade.records import Mark, Standing

Cell = dict[str, Any]
_TAG = re.compile(r"(\$[^$\n]+\$|`[^`\n]+`)|<")  # its start, unless that is in mathematics or code


def feedback_notebook(
    assignment: str, standing: Standing, who: str, notebooks: dict[str, list[Cell]]
) -> bytes:
    """The scores, then the student's view of each notebook, with every hint and comment under its cell."""
    marks = {(mark.notebook, mark.cell): mark for mark in standing.marks}
    cells, shown, titles = [], set(), question_titles(notebooks)
    for name, own in notebooks.items():
        cells.append(_text(f"---\n\n# Your notebook {_escaped(name)}, as the grader ran it"))
        for cell in own:
            shown.add(key := (name, cell["metadata"].get("nbgrader", {}).get("grade_id", "")))
            cells += [cell | {"metadata": {}}, *_verdict(standing, key, marks.get(key), titles)]
    unplaced = [key for key in marks | standing.comments if key not in shown]
    cells[:0] = [
        _text(_summary(assignment, standing, who, titles)),
        *(cell for key in unplaced for cell in _verdict(standing, key, marks.get(key), titles)),
    ]
    notebook = {
        "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1).encode()


def _summary(assignment: str, standing: Standing, who: str, titles: dict[Key, str]) -> str:
    total = f"{points(standing.total)} / {points(standing.max_score)}"
    headline = total if standing.is_final else "excused" if standing.excused else "not final yet"
    rows = [
        f"| {_escaped(titles.get((mark.notebook, mark.cell), mark.cell))} | {result_words(mark)} "
        f"| {_score(standing, mark)} |"
        for mark in standing.marks
    ]
    if standing.is_final and standing.penalty:
        rows.append(f"| Late penalty | | −{points(standing.penalty)} |")
    table = ["\n".join(["| Question | Result | Score |", "|:--|:--|--:|", *rows])] if rows else []
    title = f"# Feedback on {_escaped(assignment)} for {_escaped(who)}"
    return "\n\n".join(
        [title, f"## Total: {headline}", *(_escaped(text) for _, text in notices(standing)), *table]
    )


def _verdict(standing: Standing, key: Key, mark: Mark | None, titles: dict[Key, str]) -> list[Cell]:
    title = _escaped(titles.get(key, key[1]))
    parts = [f"**{title}: {result_words(mark)}, {_score(standing, mark)}**"] if mark else []
    if mark and mark.hint and mark.earned < mark.max_score and not mark.relief:
        parts.append(re.sub(r"(?m)^", "    ", mark.hint))
    if comment := standing.comments.get(key, "").strip():
        parts += ["Marker’s comment:", _TAG.sub(lambda found: found[1] or "&lt;", comment)]
    return [_text(re.sub(r"(?m)^", "> ", "\n\n".join(parts)))] if parts else []


def _score(standing: Standing, mark: Mark) -> str:
    return f"{points(mark.score) if standing.is_score_final(mark) else '–'} / {points(mark.max_score)}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", text)


def _text(source: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": source}
