"""Where the files that leave the course go, and in which order an LMS must be given them."""

from pathlib import Path

from polygrade.course.folder import Course

GRADES_FIRST = (
    "Upload the grades to Moodle first, and the feedback zip after them: Moodle skips the grade of anyone "
    "whose row has changed since the worksheet was downloaded, and a feedback file changes it."
)


def exports(course: Course) -> Path:
    """Return the folder for exported files, which may not exist yet."""
    return course.root / "exports"


def plain_export_path(course: Course, assignment: str) -> Path:
    """Return where an assignment's plain CSV goes by default."""
    return exports(course) / f"{assignment}.csv"


def term_export_path(course: Course) -> Path:
    """Return where the term's totals go by default."""
    return exports(course) / "term-totals.csv"


def grade_file_path(course: Course, assignment: str, lms: str, *, tabs: bool) -> Path:
    """Return where an LMS's grade file goes by default. `tabs` is whether it is tab-separated."""
    return exports(course) / f"{assignment}-{lms.lower()}.{'xls' if tabs else 'csv'}"


def feedback_zip_path(course: Course, assignment: str) -> Path:
    """Return where an assignment's zip of feedback goes."""
    return exports(course) / f"{assignment}-feedback.zip"
