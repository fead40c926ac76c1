"""The plain CSV of grades: a row for each student."""

import csv
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.course.ownership import writing
from polygrade.lms.exporting import exports, number
from polygrade.records import Mark, Standing
from polygrade.tables import as_text

BEFORE = ["student", "last_name", "first_name", "email", "status"]
AFTER = ["automatic", "manual", "penalty", "total", "max_score"]
LAST = ["submitted_at", "days_late", "awaiting_marking", "notes"]


def export_plain(
    course: Course, assignment: str, standings: list[Standing], path: Path | None = None
) -> Path:
    """A cell stays empty until its number is settled, so that a 0 is always an earned 0."""
    path = path or exports(course) / f"{assignment}.csv"
    questions = list(dict.fromkeys((mark.notebook, mark.cell) for s in standings for mark in s.marks))
    several = len({notebook for notebook, _ in questions}) > 1
    titles = {
        (notebook, cell): f"{notebook}/{cell}" if several or cell in BEFORE + AFTER + LAST else cell
        for notebook, cell in questions
    }
    # Excel needs the byte-order mark to read names as UTF-8.
    with (
        writing(course, path, _has_our_headings) as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow([*BEFORE, *map(as_text, titles.values()), *AFTER, *LAST])
        writer.writerows(_row(standing, titles) for standing in standings)
    return path


def _has_our_headings(path: Path) -> bool:
    first = path.read_text("utf-8-sig", errors="replace").partition("\n")[0]
    return first.startswith(",".join(BEFORE)) and first.endswith(",".join(LAST))


def _row(standing: Standing, titles: dict[tuple[str, str], str]) -> list[str]:
    def settled(value: float, *marks: Mark) -> str:
        return number(value) if standing.marks and not any(mark.awaits_marking for mark in marks) else ""

    scores = {(mark.notebook, mark.cell): settled(mark.score, mark) for mark in standing.marks}
    unread = standing.marks if len(standing.awaiting) == len(standing.marks) else []
    is_timed = standing.submitted_at and standing.due_at and not standing.penalty_unknown
    return [
        *map(as_text, [standing.student, standing.last_name, standing.first_name, standing.email]),
        "excused" if standing.excused else standing.status,
        *(scores.get(question, "") for question in titles),
        settled(standing.automatic, *unread, *(mark for mark in standing.marks if not mark.written)),
        settled(standing.manual, *unread, *(mark for mark in standing.marks if mark.written)),
        "" if standing.penalty_unknown else settled(standing.penalty, *unread),
        number(standing.total) if standing.is_final else "",
        number(standing.max_score) if standing.is_final else settled(standing.max_score),
        standing.submitted_at.isoformat(" ", "seconds") if standing.submitted_at else "",
        str(standing.days_late) if standing.days_late or is_timed else "",
        as_text("; ".join(titles[mark.notebook, mark.cell] for mark in standing.awaiting)),
        as_text("; ".join(filter(None, [*(note.text for note in standing.notes), standing.decision]))),
    ]
