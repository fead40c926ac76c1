"""What a student may see of an autograded notebook.

Markers' copies hold hidden tests and rubrics. Grading labels them, under `polygrade` in the metadata:
a cell's `released_source` is its text without them, and an output with `hidden` is for markers only.
"""

from typing import Any

from polygrade.errors import UserError


def student_view(notebook: dict[str, Any]) -> None:
    """Remove everything hidden from `notebook`, in place. Raises UserError if polygrade did not grade it."""
    if "polygrade" not in notebook["metadata"]:
        raise UserError("this notebook was not graded by polygrade, so its outputs may show hidden tests.")
    for cell in notebook["cells"]:
        cell["source"] = cell["metadata"].pop("polygrade", {}).get("released_source", cell["source"])
        if "outputs" in cell:
            cell["outputs"] = [output for output in cell["outputs"] if not _is_hidden(output)]


def _is_hidden(output: dict[str, Any]) -> bool:
    return bool(output.get("metadata", {}).get("polygrade", {}).get("hidden"))
