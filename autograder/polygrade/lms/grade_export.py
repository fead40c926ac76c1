"""Makes the LMS's grade file from the instructor's own gradebook export and the final totals."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.lms.attempt_history import History, read_extensions, read_histories
from polygrade.lms.downloads.moodle import extension, worksheet_time
from polygrade.lms.grade_column import GradeColumn, find_column
from polygrade.lms.grade_file import write_grade_file
from polygrade.lms.joining import no_match
from polygrade.lms.known_students import read_known_students
from polygrade.lms.people import Person, name_variants, pair
from polygrade.lms.roster import Roster, Row
from polygrade.lms.systems import Lms
from polygrade.records import Standing, Status
from polygrade.tables import number

EXCUSED = ("ex", "exempt", "excused")
NOT_ASSIGNED = "n/a"


@dataclass
class FilledGradebook:
    """What went into an LMS's grade file. `changed` and `left_out` are lines for the instructor."""

    heading: str
    our_maximum: float
    their_maximum: float | None  # where the file gives one
    written: list[Standing] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def fill_gradebook(
    course: Course, assignment: str, standings: list[Standing], roster: Roster, path: Path, wanted: str | None
) -> FilledGradebook:
    """Write the LMS's grade file to `path`, with the final totals scaled to its column's maximum.

    `wanted` is the column's title, if the instructor chose one. A student whose total is not final, or conflicts
    with what the roster shows, is left out. Raises UserError if no single column fits, or no student matches a row.
    """
    others = [name for name in course.assignments() if name != assignment]
    column = find_column(roster, assignment, others, wanted)
    ours = max(standing.max_score for standing in standings)
    result = FilledGradebook(roster.table[0][column.position], ours, _maximum(roster, column))
    theirs = result.their_maximum or ours

    histories = read_histories(course, assignment)
    handed_in = {
        standing.student: standing
        for standing in standings
        if standing.status != Status.MISSING or standing.closed
    }
    people = _people(course, handed_in, histories)
    positions = pair(people, roster.people, assignment)
    if not positions:
        raise no_match(roster)

    unmatched = [student for student in handed_in if student not in positions]
    unmatched_names = {name for student in unmatched for name in name_variants(people[student])}
    grades: dict[int, str] = {}
    decimal_mark, extensions = _decimal_mark(roster, column), read_extensions(course, assignment)
    for student, position in positions.items():
        standing, row = handed_in[student], roster.rows[position]
        before = "".join(roster.table[position][column.position : column.position + 1]).strip()
        score = standing.total * theirs / (ours or 1)
        # Canvas is the one LMS that takes an excusal from a file.
        if standing.excused and roster.lms == Lms.CANVAS and before.casefold() != NOT_ASSIGNED:
            grades[position] = "EX"
            result.changed += [] if before.casefold() in EXCUSED else [f"{student}: excused"]
            continue
        if not standing.marks and not standing.decided and name_variants(row.person) & unmatched_names:
            result.left_out.append(f"{student}: may have handed in; see collect --match")
            continue
        if reason := _objection(standing, row, before, histories.get(student), extensions.get(student)):
            result.left_out.append(f"{student}: {reason}")
            continue
        if roster.lms == Lms.MOODLE and round(score, 2) > theirs:
            result.changed.append(
                f"{student}: {number(score, 2)} is cut to the maximum, or Moodle would skip it"
            )
            score = theirs
        grades[position] = number(score, 2).replace(".", decimal_mark)
        if (old := _parse_number(before)) is not None and old != round(score, 2):
            result.changed.append(f"{student}: {before} becomes {grades[position]}")
        result.written.append(standing)

    result.left_out += [f"{student}: matches no row, or more than one" for student in unmatched]
    for position in sorted(roster.rows.keys() - positions.values()):
        someone = roster.rows[position].person
        reason = (
            "may have handed in; see collect --match"
            if name_variants(someone) & unmatched_names
            else "missing"
        )
        result.left_out.append(f"{someone}: {reason}")
    write_grade_file(course, roster, column, grades, path)
    return result


def _people(course: Course, students: Iterable[str], histories: dict[str, History]) -> dict[str, Person]:
    """Each student's ids in the course, updated with those under which they handed this assignment in."""
    known, people = read_known_students(course), {}
    for student in students:
        as_submitter = histories[student].person if student in histories else Person()
        people[student] = known.get(student, Person()).updated(as_submitter)
    return people


def _objection(
    standing: Standing, row: Row, before: str, history: History | None, extended: str | None
) -> str:
    """Why this student's total must not be written, or "". `before` is what the LMS has for them."""
    if before.casefold() in EXCUSED:
        return "excused in the LMS"
    if before.casefold() == NOT_ASSIGNED:
        return "not assigned to them in the LMS"
    if row.cells.get("gradecanbechanged") == "No":
        return "the grade is locked in Moodle"
    if history and history.latest.lms == Lms.MOODLE and "" < history.latest.time < worksheet_time(row):
        return "the worksheet shows a later submission; collect again"
    if standing.zero_by_policy and not standing.marks and not standing.decided:
        if not history and worksheet_time(row):
            return "the worksheet shows a submission; collect again"
        if _parse_number(before):
            return f"missing, but the LMS has {before} for them"
    if extension(row) not in (None, extended) and not standing.decided:
        return "the worksheet shows a new extension; collect again, with it as --roster"
    return standing.why_not_final


def _parse_number(cell: str) -> float | None:
    """As Canvas does: the last `.` or `,` is the decimal mark."""
    match = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", cell)
    return float(re.sub(r"\D", "", match[1]) + f".{match[2] or 0}") if match else None


def _maximum(roster: Roster, column: GradeColumn) -> float | None:
    maximum = _parse_number(column.maximum)
    if column.maximum and (maximum is None or re.fullmatch(r"[1-9]\d?,000", column.maximum)):
        raise UserError(
            f"{roster.path}: the maximum of {column.title!r} is {column.maximum!r}, not plain points."
        )
    return maximum


def _decimal_mark(roster: Roster, column: GradeColumn) -> str:
    """A comma if the file's own numbers have one. Canvas and Moodle read a point in any language."""
    if roster.lms in (Lms.CANVAS, Lms.MOODLE):
        return "."
    cells = [column.maximum, *(cell for cells in roster.table for cell in cells)]
    return "," if any(re.fullmatch(r"\d+,\d\d?", cell.strip()) for cell in cells) else "."
