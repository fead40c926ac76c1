"""Finds what has been published for an assignment, so that `grade` can say what to write again."""

import shlex
from collections.abc import Iterable

from polygrade.course.folder import Course
from polygrade.lms.exporting import feedback_zip_path, grade_file_path, plain_export_path, term_export_path
from polygrade.lms.systems import Lms


def commands_to_repeat(course: Course, assignment: str, students: Iterable[str]) -> list[str]:
    """Return the commands whose output for the assignment exists in its usual place."""
    name, has_zip = shlex.quote(assignment), feedback_zip_path(course, assignment).exists()
    has_pages = any(any(course.feedback(student, assignment).glob("*.html")) for student in students)
    grade_files = (
        grade_file_path(course, assignment, lms, tabs=tabs) for lms in Lms for tabs in (False, True)
    )
    exists = {
        f"export {name}": plain_export_path(course, assignment).exists(),
        f"export {name} --lms": any(path.exists() for path in grade_files),
        f"feedback {name}{' --zip' * has_zip}": has_pages or has_zip,
        f"report {name}": (course.root / "reports" / f"{assignment}.html").exists(),
        "export": term_export_path(course).exists(),
    }
    return [f"polygrade {command}" for command, found in exists.items() if found]
