"""The zip of feedback that an LMS takes back."""

import io
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.course.ownership import writing
from polygrade.lms.exporting import feedback_zip_path
from polygrade.lms.feedback_names import feedback_names
from polygrade.publish.feedback import Pages
from polygrade.records import Lateness, Standing


@dataclass(frozen=True)
class FeedbackZip:
    path: Path
    lms: set[str]  # for which its files are named
    left_out: list[str]  # the students whom it does not reach
    through_partner: list[str]  # and those whom it reaches only if the LMS knows their group


def write_feedback_zip(
    course: Course, assignment: str, standings: list[Standing], written: dict[str, list[Path]]
) -> FeedbackZip:
    """Write the zip of feedback for the LMS to exports/, and say whom it reaches.

    `written` is what `write_feedback` returned. A file that a whole group can see has nothing personal in it.
    Raises UserError if another file is in the way.
    """
    pages, path = Pages(course, assignment, standings), feedback_zip_path(course, assignment)
    everyone = {one.student: one for one in standings}
    page_name = f"feedback-{pages.names[0]}.html"
    targets = feedback_names(course, assignment, sorted(written), page_name)
    with (
        writing(course, path, _holds_only_feedback) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, student in {target.name: student for student, target in targets.items()}.items():
            standing = everyone[student]
            if is_shared := targets[student].to_group and bool(standing.partners):
                standing = _for_group(
                    standing, [everyone[one] for one in standing.partners if one in everyone]
                )
            if name.endswith(".ipynb"):
                data = pages.notebook(standing)
            else:
                data = pages.html(standing) if is_shared else written[student][0].read_bytes()
            archive.writestr(name, _zipped(page_name, data) if name.endswith(".zip") else data)
    unreached = [student for student in sorted(written) if student not in targets]
    through_partner = [
        student
        for student in unreached
        if any(one in targets and targets[one].to_group for one in everyone[student].partners)
    ]
    left_out = [student for student in unreached if student not in through_partner]
    return FeedbackZip(path, {target.lms for target in targets.values()}, left_out, through_partner)


def _for_group(standing: Standing, partners: list[Standing]) -> Standing:
    """Without anyone's slip days. Where the members' totals differ, it has the marks alone."""
    outcomes = {
        (one.total, one.is_final, one.decision, one.lateness.slip_days) for one in [standing, *partners]
    }
    if len(outcomes) == 1:
        return replace(standing, lateness=replace(standing.lateness, slip_days_left=None))
    return replace(
        standing,
        lateness=Lateness(),
        days_late=0,
        penalty=0.0,
        penalty_unknown=False,
        zero_by_policy=False,
        given_total=None,
        excused=False,
        marks_alone=True,
    )


def _zipped(name: str, data: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


def _holds_only_feedback(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return all(
            ("feedback-" in name and name.endswith(".html")) or Path(name).stem.endswith("_feedback")
            for name in archive.namelist()
        )
