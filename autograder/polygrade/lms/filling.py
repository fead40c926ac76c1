"""Writes final totals into a copy of the instructor's own gradebook export."""

import csv
import re
from dataclasses import dataclass, field
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.course.ownership import writing
from polygrade.errors import UserError
from polygrade.lms.directory import read_directory
from polygrade.lms.downloads.moodle import worksheet_time
from polygrade.lms.exporting import exports, number, why_not_final
from polygrade.lms.grade_column import GradeColumn, find_column
from polygrade.lms.joining import no_match
from polygrade.lms.ledger import History, read_ledger
from polygrade.lms.people import Person, pair, spellings
from polygrade.lms.roster import Roster, Row
from polygrade.records import Standing, Status

EXCUSED = ("ex", "exempt", "excused")


@dataclass
class Filled:
    heading: str
    our_maximum: float
    their_maximum: float | None  # where the file gives one
    written: list[Standing] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def fill_gradebook(
    course: Course, assignment: str, standings: list[Standing], roster: Roster, path: Path, wanted: str | None
) -> Filled:
    others = [name for name in course.assignments() if name != assignment]
    column = find_column(roster, assignment, others, wanted)
    ours = max(standing.max_score for standing in standings)
    result = Filled(roster.table[0][column.position], ours, _maximum(roster, column))
    theirs = result.their_maximum or ours

    ledger, known = read_ledger(course, assignment), read_directory(course)
    handed_in = {
        standing.student: standing
        for standing in standings
        if standing.status != Status.MISSING or standing.decided
    }
    people = {
        student: known.get(student, Person()).updated(
            ledger[student].person if student in ledger else Person()
        )
        for student in handed_in
    }
    positions = pair(people, roster.people, assignment)
    if not positions:
        raise no_match(roster)

    table = [list(cells) for cells in roster.table]
    decimal_mark = _decimal_mark(roster, column)
    for student, position in positions.items():
        standing, cells = handed_in[student], table[position]
        cells += [""] * (column.position + 1 - len(cells))
        before, score = cells[column.position].strip(), standing.total * theirs / (ours or 1)
        if standing.excused and roster.lms == "Canvas":  # the one LMS that takes it from a file
            cells[column.position] = "EX"
            result.changed += [] if before.casefold() in EXCUSED else [f"{student}: excused"]
            continue
        if reason := _objection(standing, roster.rows[position], before, ledger.get(student)):
            result.left_out.append(f"{student}: {reason}")
            continue
        if roster.lms == "Moodle" and round(score, 2) > theirs:
            result.changed.append(
                f"{student}: {number(score, 2)} is cut to the maximum, or Moodle would skip it"
            )
            score = theirs
        cells[column.position] = number(score, 2).replace(".", decimal_mark)
        if (old := _parse(before)) is not None and old != round(score, 2):
            result.changed.append(f"{student}: {before} becomes {cells[column.position]}")
        result.written.append(standing)

    strangers = [student for student in handed_in if student not in positions]
    result.left_out += [f"{student}: matches no row, or more than one" for student in strangers]
    doubtful = {name for student in strangers for name in spellings(people[student])}
    for position in sorted(roster.rows.keys() - positions.values()):
        someone = roster.rows[position].person
        reason = "may have handed in; see collect --match" if spellings(someone) & doubtful else "missing"
        result.left_out.append(f"{someone}: {reason}")
    _write(course, roster, table, path)
    return result


def _objection(standing: Standing, row: Row, before: str, history: History | None) -> str:
    if before.casefold() in EXCUSED:
        return "excused in the LMS"
    if row.cells.get("gradecanbechanged") == "No":
        return "the grade is locked in Moodle"
    if history and history.current.lms == "Moodle" and "" < history.current.time < worksheet_time(row):
        return "the worksheet shows a later submission; collect again"
    return why_not_final(standing)


def _parse(cell: str) -> float | None:
    """As Canvas does: the last `.` or `,` is the decimal mark."""
    match = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", cell)
    return float(re.sub(r"\D", "", match[1]) + f".{match[2] or 0}") if match else None


def _maximum(roster: Roster, column: GradeColumn) -> float | None:
    maximum = _parse(column.maximum)
    if column.maximum and (maximum is None or re.fullmatch(r"[1-9]\d?,000", column.maximum)):
        raise UserError(
            f"{roster.path}: the maximum of {column.title!r} is {column.maximum!r}, not plain points."
        )
    return maximum


def _decimal_mark(roster: Roster, column: GradeColumn) -> str:
    """A comma if the file's own numbers have one."""
    cells = [column.maximum, *(cell for cells in roster.table for cell in cells)]
    return "," if any(re.fullmatch(r"\d+,\d\d?", cell.strip()) for cell in cells) else "."


def _write(course: Course, roster: Roster, table: list[list[str]], path: Path) -> None:
    # Nothing in it tells it from the LMS's own file, so only its place can.
    usual = path.parent == exports(course)
    with (
        writing(course, path, lambda _: usual) as draft,
        draft.open("w", encoding=roster.saved.encoding, newline="") as file,
    ):
        csv.writer(
            file,
            delimiter=roster.saved.delimiter,
            lineterminator=roster.saved.newline,
            quoting=csv.QUOTE_ALL if roster.saved.quotes_all else csv.QUOTE_MINIMAL,
        ).writerows(table)
