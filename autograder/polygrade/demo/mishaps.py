"""Things that happen to notebooks on their way to the grader. Each takes and returns a file's name and text."""

import json
from collections.abc import Callable
from typing import Any

Notebook = dict[str, Any]
File = tuple[str, str]


def renamed(name: str, notebook: Notebook) -> File:
    return name.replace(".ipynb", " (1).ipynb"), json.dumps(notebook)


def cut_short(name: str, notebook: Notebook) -> File:
    text = json.dumps(notebook)
    return name, text[: len(text) // 2]


def through_colab(name: str, notebook: Notebook) -> File:
    cells = [cell | {"metadata": {}} for cell in notebook["cells"]]
    return name, json.dumps(notebook | {"cells": cells})


def answer_duplicated(name: str, notebook: Notebook) -> File:
    cells, first = notebook["cells"], _first(notebook, "solution")
    return name, json.dumps(notebook | {"cells": [*cells[: first + 1], *cells[first:]]})


def without_a_test(name: str, notebook: Notebook) -> File:
    cells, first = notebook["cells"], _first(notebook, "grade")
    return name, json.dumps(notebook | {"cells": [*cells[:first], *cells[first + 1 :]]})


def with_code(source: str) -> Callable[[str, Notebook], File]:
    """A new cell after the first coded answer."""

    def add(name: str, notebook: Notebook) -> File:
        cells, after = notebook["cells"], _first(notebook, "solution") + 1
        added: dict[str, Any] = {
            "cell_type": "code",
            "metadata": {},
            "source": source,
            "outputs": [],
            "execution_count": None,
        }
        return name, json.dumps(notebook | {"cells": [*cells[:after], added, *cells[after:]]})

    return add


def _first(notebook: Notebook, flag: str) -> int:
    return next(
        position
        for position, cell in enumerate(notebook["cells"])
        if cell["cell_type"] == "code" and cell["metadata"].get("nbgrader", {}).get(flag)
    )
