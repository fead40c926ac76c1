"""The zip of feedback pages that an LMS takes back."""

import zipfile
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.course.ownership import writing
from polygrade.lms.exporting import exports
from polygrade.lms.ledger import read_ledger
from polygrade.lms.listing import print_list


def write_feedback_zip(course: Course, assignment: str, pages: dict[str, list[Path]]) -> Path:
    """Canvas, Moodle and Brightspace route a file by the name it came under; otherwise a folder each."""
    ledger = read_ledger(course, assignment)
    prefixes = {student: history.current.reply_prefix for student, history in ledger.items()}
    if not any(prefixes.values()):
        prefixes = {student: f"{student}/" for student in pages}
    path = exports(course) / f"{assignment}-feedback.zip"
    with (
        writing(course, path, _holds_only_pages) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for student, own in sorted(pages.items()):
            for page in own if prefixes.get(student) else []:
                archive.write(page, f"{prefixes[student]}feedback-{page.name}")
    left_out = (student for student, own in sorted(pages.items()) if own and not prefixes.get(student))
    print_list("Not in the zip, because the LMS has no file of theirs to attach it to", left_out)
    return path


def _holds_only_pages(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return all("feedback-" in name and name.endswith(".html") for name in archive.namelist())
