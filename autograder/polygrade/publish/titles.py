"""Names each question as the student's notebook does, since they never see its id."""

from collections import Counter
from typing import Any

from polygrade.publish.cell_text import purpose
from polylab.student_notebook import UNREADABLE, read_cells

Key = tuple[str, str]  # a notebook's name and a grade id


def question_titles(notebooks: dict[str, list[dict[str, Any]]]) -> dict[Key, str]:
    """The heading above each graded cell or, where no headings tell the questions apart, a test's docstring.

    The id is added where neither tells a cell from another. A cell that has neither is left out.
    """
    titles = {}
    for name, cells in notebooks.items():
        try:
            graded = [
                (cell.labels["grade_id"], cell.heading, purpose(cells[cell.number]) if cell.is_check else "")
                for cell in read_cells({"cells": cells})
                if cell.labels.get("grade") or cell.labels.get("task")
            ]
        except UNREADABLE:
            continue
        alike = Counter((heading, checked) for _, heading, checked in graded)
        by_heading = len({heading for _, heading, _ in graded}) > 1  # one for all is the notebook's title
        for cell, heading, checked in graded:
            if title := heading[:120] if by_heading else checked.rstrip("."):
                titles[name, cell] = title + (f" ({cell})" if alike[heading, checked] > 1 else "")
    return titles
