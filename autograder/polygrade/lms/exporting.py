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
