"""What the plain export and the LMS export share."""

from pathlib import Path

from polygrade.course.folder import Course
from polygrade.records import Standing, Status


def exports(course: Course) -> Path:
    return course.root / "exports"


def impossible_marks(standing: Standing) -> list[str]:
    """A line for each mark outside its question's range. Extra credit has its own box in Formgrader."""
    return [
        f"{mark.cell} is marked {mark.manual_score:g} out of {mark.max_score:g}"
        for mark in standing.marks
        if mark.manual_score is not None and not 0 <= mark.manual_score <= mark.max_score
    ]


def why_not_final(standing: Standing) -> str:
    if standing.is_final:
        return ""
    if not standing.marks or standing.status in (Status.UNREADABLE, Status.GRADER_FAULT):
        return standing.status
    if standing.awaiting:
        return f"awaits marking ({', '.join(mark.cell for mark in standing.awaiting)})"
    return standing.notes[-1].text  # why the penalty is unknown


def number(value: float, decimals: int = 4) -> str:
    return f"{round(value, decimals) + 0.0:.{decimals}f}".rstrip("0").rstrip(".")
