"""The plain CSV files of grades, for an assignment or for the term: a row for each student."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.course.ownership import writing
from polygrade.lms.exporting import plain_export_path, term_export_path
from polygrade.records import Mark, Standing
from polygrade.tables import as_text, number
from polygrade.totals.term import TermRow, TermTotals

BEFORE = ["student", "last_name", "first_name", "email", "status"]
AFTER = ["automatic", "manual", "penalty", "total", "max_score"]
LAST = ["submitted_at", "days_late", "awaiting_marking", "notes"]
TERM_BEFORE = BEFORE[:-1]
TERM_LAST = ["dropped", "slip_days_left", "total_percent", "why_no_total"]


def export_plain(
    course: Course, assignment: str, standings: list[Standing], path: Path | None = None
) -> Path:
    """Write an assignment's grades to `path`, or to exports/, and return the path.

    A cell stays empty until its number is settled, so a 0 is always an earned 0. Raises UserError if another file
    is in the way.
    """
    path = path or plain_export_path(course, assignment)
    questions = list(dict.fromkeys((mark.notebook, mark.cell) for s in standings for mark in s.marks))
    several = len({notebook for notebook, _ in questions}) > 1
    titles = {
        (notebook, cell): f"{notebook}/{cell}" if several or cell in BEFORE + AFTER + LAST else cell
        for notebook, cell in questions
    }
    headings = [*BEFORE, *map(as_text, titles.values()), *AFTER, *LAST]
    _write(course, path, headings, (_row(standing, titles) for standing in standings))
    return path


def export_term(course: Course, term: TermTotals, path: Path | None = None) -> Path:
    """Write the term's totals to `path`, or to exports/, and return the path.

    Raises UserError if another file is in the way.
    """
    path = path or term_export_path(course)
    titles = [
        as_text(f"{name} (of {number(points)})" if points else name) for name, points in term.points.items()
    ]
    _write(
        course,
        path,
        [*TERM_BEFORE, *titles, *TERM_LAST],
        (_term_row(row, [*term.points]) for row in term.rows),
    )
    return path


def _write(course: Course, path: Path, headings: list[str], rows: Iterable[list[str]]) -> None:
    # Excel needs the byte-order mark to read names as UTF-8.
    with (
        writing(course, path, _has_our_headings) as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        csv.writer(file).writerows([headings, *rows])


def _has_our_headings(path: Path) -> bool:
    first = path.read_text("utf-8-sig", errors="replace").partition("\n")[0]
    return first.startswith(",".join(TERM_BEFORE)) and first.endswith((",".join(LAST), ",".join(TERM_LAST)))


def _who(standing: Standing) -> list[str]:
    return [*map(as_text, [standing.student, standing.last_name, standing.first_name, standing.email])]


def _term_row(row: TermRow, assignments: list[str]) -> list[str]:
    cells = dict.fromkeys(row.excused, "excused") | {
        name: number(total) for name, total in row.totals.items()
    }
    return [
        *_who(row.student),
        *(cells.get(name, "") for name in assignments),
        as_text("; ".join(row.dropped)),
        "" if row.slip_days_left is None else str(row.slip_days_left),
        "" if row.percent is None else number(row.percent),
        as_text("; ".join(row.why_not)),
    ]


def _remarks(standing: Standing) -> Iterator[str]:
    if standing.partners:
        yield f"with {', '.join(standing.partners)}"
    yield from (
        f"{mark.cell}: {mark.relief.replace('your', 'their')}" for mark in standing.marks if mark.relief
    )
    if standing.lateness.later_attempt:
        yield "a later attempt came too late to count"
    if standing.lateness.slip_days and not standing.penalty_unknown:
        yield f"slip days used: {standing.lateness.slip_days}"
    yield standing.decision


def _row(standing: Standing, titles: dict[tuple[str, str], str]) -> list[str]:
    def settled(value: float, *marks: Mark) -> str:
        return number(value) if standing.marks and all(map(standing.is_score_final, marks)) else ""

    scores = {(mark.notebook, mark.cell): settled(mark.score, mark) for mark in standing.marks}
    unread = standing.marks if len(standing.awaiting) == len(standing.marks) else []
    is_timed = standing.submitted_at and standing.due_at and not standing.penalty_unknown
    return [
        *_who(standing),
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
        as_text("; ".join(filter(None, [*(note.text for note in standing.notes), *_remarks(standing)]))),
    ]
