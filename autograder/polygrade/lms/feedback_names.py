"""The name under which an LMS takes each student's feedback back."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from polygrade.course.folder import Course
from polygrade.lms.attempt_history import Attempt, read_histories
from polygrade.lms.downloads.canvas import REPLY_KINDS
from polygrade.lms.known_students import read_known_students
from polygrade.lms.people import participant
from polygrade.lms.systems import Lms


@dataclass(frozen=True)
class FeedbackName:
    name: str  # in the zip; its suffix says what kind of file it must be
    lms: str = ""
    to_group: bool = False  # whether the LMS may show it to the student's partners too


def feedback_names(
    course: Course, assignment: str, students: list[str], page_name: str
) -> dict[str, FeedbackName]:
    """Return the name of each student's file in the feedback zip, as their LMS needs it.

    A student whom the LMS cannot be given a file for is left out. Without such an LMS, each gets a folder with
    `page_name` in it.
    """
    latest = {student: history.latest for student, history in read_histories(course, assignment).items()}
    if not any(attempt.reply_prefix or attempt.lms == Lms.MOODLE for attempt in latest.values()):
        return {student: FeedbackName(f"{student}/{page_name}") for student in students}
    # Moodle goes by the participant's number alone, unless the assignment is for teams.
    by_number = any(one.lms == Lms.MOODLE for one in latest.values()) and not any(
        map(_is_by_moodle_team, latest.values())
    )
    known, names = read_known_students(course), {}
    for student in students:
        attempt = latest.get(student)
        if attempt and attempt.lms == Lms.CANVAS:
            if suffix := _canvas_suffix(attempt):
                # Canvas ignores a name whose last part starts with `link`, as the notebook's own might.
                names[student] = FeedbackName(
                    f"{attempt.reply_prefix}feedback{suffix}", attempt.lms, to_group=True
                )
        elif attempt and attempt.reply_prefix:
            names[student] = FeedbackName(attempt.reply_prefix + page_name, attempt.lms, bool(attempt.group))
        elif by_number and student in known and (number := known[student].ids.get(participant(assignment))):
            names[student] = FeedbackName(
                f"Participant_{number}_assignsubmission_file/{page_name}", Lms.MOODLE
            )
    return names


def _is_by_moodle_team(attempt: Attempt) -> bool:
    return attempt.lms == Lms.MOODLE and bool(attempt.group)


def _canvas_suffix(attempt: Attempt) -> str:
    """Of the student's own file, whose name Canvas gives the reply. Empty if feedback cannot be of that kind."""
    file_id = attempt.reply_prefix.rstrip("_").rpartition("_")[2]
    suffixes = (PurePosixPath(path).suffix.lower() for path in attempt.paths if f"_{file_id}_" in path)
    return next((suffix for suffix in suffixes if file_id and suffix in REPLY_KINDS), "")
