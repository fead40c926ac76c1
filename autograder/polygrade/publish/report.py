"""Writes the instructor's page about the whole class."""

import json
import os
from pathlib import Path
from urllib.parse import quote

from polygrade.course.folder import Course
from polygrade.course.ownership import writing
from polygrade.publish import class_summary, page
from polygrade.publish.cell_text import purpose
from polygrade.publish.feedback import write_feedback
from polygrade.records import Standing, Status


def write_report(course: Course, assignment: str, standings: list[Standing]) -> Path:
    """Write the class report to reports/, and return its path.

    The students' pages that it links to are written too, where missing or out of date. Raises UserError if another
    file is in the way.
    """
    path = course.root / "reports" / f"{assignment}.html"
    pages = write_feedback(course, assignment, standings, keep_current=True)
    questions = class_summary.questions(standings)
    html = page.render(
        "report.html",
        assignment=assignment,
        standings=standings,
        links={student: _link(paths[0], path.parent) for student, paths in pages.items()},
        distribution=class_summary.distribution(standings),
        questions=questions,
        purposes=_purposes(course, assignment),
        several=len({question.notebook for question in questions}) > 1,
        mistakes=class_summary.mistakes(standings),
        cases=class_summary.needing_attention(standings),
        missing=[standing for standing in standings if not standing.marks],
        repaired=[standing for standing in standings if standing.status == Status.REPAIRED],
    )
    with writing(course, path, lambda old: b"Class report" in old.read_bytes()) as draft:
        draft.write_bytes(html)
    return path


def _link(target: Path, folder: Path) -> str:
    """Relative, so that the course folder can move."""
    return quote(os.fsencode(Path(os.path.relpath(target, folder)).as_posix()))


def _purposes(course: Course, assignment: str) -> dict[tuple[str, str], str]:
    return {
        (path.stem, labels["grade_id"]): purpose(cell)
        for path in course.master_paths(assignment)
        for cell in json.loads(path.read_bytes())["cells"]
        if "grade_id" in (labels := cell["metadata"].get("nbgrader", {}))
    }
