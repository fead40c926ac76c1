"""Remembers the column of the LMS's gradebook that the instructor chose for an assignment."""

import json
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.folders import written_whole

FORMAT_VERSION = 1


def read_chosen_column(course: Course, assignment: str) -> str | None:
    """Return the title last given to --column, if any. Raises UserError if the record cannot be read."""
    if not (path := _path(course, assignment)).exists():
        return None
    try:
        record = json.loads(path.read_bytes())
        if record["version"] == FORMAT_VERSION:
            return str(record["column"])
    except (ValueError, KeyError, TypeError):
        pass
    raise UserError(f"{path} is damaged, or of a later polygrade. Name the column again with --column.")


def write_chosen_column(course: Course, assignment: str, title: str) -> None:
    """Keep the title for the assignment's later exports."""
    with written_whole(_path(course, assignment)) as draft:
        draft.write_text(json.dumps({"version": FORMAT_VERSION, "column": title}))


def _path(course: Course, assignment: str) -> Path:
    return course.workspace / f"{assignment}.column.json"
