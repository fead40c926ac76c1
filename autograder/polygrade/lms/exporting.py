"""What the plain export and the LMS export share."""

from pathlib import Path

from polygrade.course.folder import Course
from polygrade.records import Standing, Status


def exports(course: Course) -> Path:
    return course.root / "exports"


def why_not_final(standing: Standing) -> str:
    if standing.is_final:
        return ""
    if standing.excused:
        return "excused"
    if not standing.marks or standing.status in (Status.UNREADABLE, Status.GRADER_FAULT):
        return standing.status
    if impossible := [mark for mark in standing.marks if mark.out_of_range]:
        return "; ".join(
            f"{one.cell} is marked {one.manual_score:g} out of {one.max_score:g}" for one in impossible
        )
    if unproven := [mark.cell for mark in standing.marks if mark.unproven]:
        return f"neither the solution nor any student passes {', '.join(unproven)}"
    if standing.awaiting:
        return f"awaits marking ({', '.join(mark.cell for mark in standing.awaiting)})"
    return standing.notes[-1].text  # why the penalty is unknown


def number(value: float, decimals: int = 4) -> str:
    return f"{round(value, decimals) + 0.0:.{decimals}f}".rstrip("0").rstrip(".")
