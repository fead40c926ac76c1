"""Reads the spreadsheet of what holds for single students: extensions, excusals and true times."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta, tzinfo
from difflib import get_close_matches
from typing import Any

from polygrade.course.folder import Course
from polygrade.course.settings import Term
from polygrade.errors import UserError
from polygrade.lms.people import fold
from polygrade.lms.times import time_zone
from polygrade.totals.dates import has_clock_time, order_shown, read_time
from polygrade.totals.sheets import (
    EVERY_ASSIGNMENT,
    ID_HEADINGS,
    NAME_HEADINGS,
    Names,
    SheetRow,
    names_a_student,
    read_sheet,
)

# The field that each plain heading fills.
FIELDS = {
    **dict.fromkeys(["extension", "extensiondays", "extradays", "extendeduntil"], "extension"),
    **dict.fromkeys(["due", "duedate", "deadline", "newdue", "newduedate", "newdeadline"], "extension"),
    **dict.fromkeys(["excused", "excuse", "excusal", "exempt"], "excused"),
    **dict.fromkeys(["submitted", "submittedat", "submissiontime", "handedin"], "submitted"),
    "dayslate": "days_late",
    "slipdays": "slip_days",
}
MAX_DAYS = 366
_COLUMNS = "extension, excused, submitted, days late or slip days"
_YES, _NO = ("yes", "y", "true", "1", "x", "ex", "excused"), ("no", "n", "false", "0")
_NOTHING = ("-", "–", "—", "n/a", "none")
_DURATION = re.compile(
    r"\+?(\d+(?:[.,]\d+)?(?:e[+-]\d\d)?) ?(?:(?P<days>d|days?)|(?P<hours>h|hrs?|hours?)|(?P<weeks>weeks?))?"
)


@dataclass(frozen=True)
class Exceptions:
    """One student's, in one assignment."""

    extension: datetime | timedelta | None = None
    excused: bool = False
    submitted: datetime | None = None
    days_late: int | None = None  # from the class's deadline


@dataclass(frozen=True)
class ExceptionSheet:
    rows: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)  # by assignment, or ""; student

    def of(self, assignment: str) -> dict[str, Exceptions]:
        """By student. A row about this assignment comes before one about all."""
        general, own = self.rows.get("", {}), self.rows.get(assignment, {})
        merged = {student: general.get(student, {}) | own.get(student, {}) for student in general | own}
        return {
            student: Exceptions(**{name: value for name, value in fields.items() if name != "slip_days"})
            for student, fields in merged.items()
        }

    @property
    def slip_days(self) -> dict[str, int]:
        """Of the students who have their own number for the term."""
        return {who: one["slip_days"] for who, one in self.rows.get("", {}).items() if "slip_days" in one}


def read_exceptions(course: Course, names: Names) -> ExceptionSheet:
    settings = course.section(Term)
    if not settings.exceptions:
        return ExceptionSheet()
    headings, rows = read_sheet(
        course,
        "Term.exceptions",
        settings.exceptions,
        lambda headings: names_a_student(headings) and FIELDS.keys() & headings,
        f"the columns student, assignment, and {_COLUMNS}",
    )
    _refuse_misspelt(settings.exceptions, headings)
    day_first, zone = settings.day_first, time_zone(course)
    if day_first is None:
        day_first = order_shown(
            cell for row in rows for heading, cell in row.cells.items() if heading in FIELDS
        )
    sheet: dict[str, dict[str, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        with row.naming_the_row():
            given = [
                (FIELDS[heading], _value(FIELDS[heading], cell, zone, day_first))
                for heading, cell in row.cells.items()
                if heading in FIELDS and fold(cell) not in _NOTHING
            ]
            for name, value in given:
                student = names.student(row.cells)
                if sheet[_assignment(row, name, names)][student].setdefault(name, value) != value:
                    raise UserError(
                        f"{student} already has another {name.replace('_', ' ')} for this. Keep one."
                    )
    return ExceptionSheet(dict(sheet))


def _refuse_misspelt(name: str, headings: list[str]) -> None:
    """Other columns, such as a reason, are the instructor's own. One that is nearly ours would be lost silently."""
    for heading in set(headings) - {*FIELDS, *ID_HEADINGS, *NAME_HEADINGS}:
        within = [
            one for one in ("extension", "excused", "submitted", "dayslate", "slipdays") if one in heading
        ]
        is_remark = re.search("reason|note|comment|by$", heading)
        if close := [] if is_remark else within or get_close_matches(heading, FIELDS, n=1, cutoff=0.8):
            raise UserError(
                f"{name} has a column {heading!r}. Call it {FIELDS[close[0]].replace('_', ' ')!r} if that is "
                "meant, and otherwise something unlike it."
            )


def _assignment(row: SheetRow, name: str, names: Names) -> str:
    typed = row.cells.get("assignment", "")
    if name == "slip_days":
        if typed and fold(typed) not in EVERY_ASSIGNMENT:
            raise UserError("slip days are for the whole term. Give them a row with no assignment.")
        return ""
    if not typed:
        raise UserError("it names no assignment. Write one, or `all`, in a column called assignment.")
    return "" if fold(typed) in EVERY_ASSIGNMENT else names.assignment(typed)


def _value(name: str, cell: str, zone: tzinfo | None, day_first: bool | None) -> Any:
    if name == "excused":
        if fold(cell) not in (*_YES, *_NO):
            raise UserError(f"write yes or no under excused, not {cell!r}.")
        return fold(cell) in _YES
    if name == "submitted":
        if not has_clock_time(cell):
            raise UserError(f"{cell!r} has no time of day. Write it as YYYY-MM-DD HH:MM.")
        return read_time(cell, zone, day_first)
    length = _duration(cell)
    if name != "extension":
        if length is None or length % timedelta(days=1):
            raise UserError(f"{cell!r} is not a whole number of days.")
        return length.days
    if length is not None:
        return length
    deadline = read_time(cell, zone, day_first)
    if zone and deadline.astimezone(zone).time() == time():  # as a spreadsheet may write a date alone
        raise UserError(f"{cell!r} could mean the start of that day or its end. Write 23:59 of the last day.")
    return deadline


def _duration(cell: str) -> timedelta | None:
    if not (match := _DURATION.fullmatch(fold(cell))):
        return None
    days = float(match[1].replace(",", ".")) * (7 if match["weeks"] else 1) / (24 if match["hours"] else 1)
    if days > MAX_DAYS:
        raise UserError(f"{cell!r} is over {MAX_DAYS} days. If it is a date, write it as YYYY-MM-DD.")
    return timedelta(days=days)
