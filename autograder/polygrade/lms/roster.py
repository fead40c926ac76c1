"""Reads an LMS's gradebook export, or a class list, as it was downloaded or as a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from bs4.dammit import EncodingDetector

from polygrade.errors import UserError
from polygrade.lms.people import Person, fold, participant, person

MAX_MB = 50
CLASS_LIST = "class list"
# The headings under which each kind of id comes. A file's first kind is the one that its LMS matches on.
ID_HEADINGS = {
    "Canvas": {"canvas": ["id"], "login": ["sisloginid"], "sid": ["sisuserid"]},
    "Moodle": {
        "participant": ["identifier"],
        "login": ["username"],
        "sid": ["idnumber"],
        "email": ["emailaddress"],
    },
    "Blackboard": {"login": ["username"], "sid": ["studentid"]},
    "Brightspace": {"login": ["username"], "sid": ["orgdefinedid"], "email": ["email"]},
    CLASS_LIST: {
        "login": ["id", "username", "login"],
        "sid": ["sid", "studentid", "idnumber", "lmsuserid"],
        "email": ["email", "emailaddress"],
    },
}


@dataclass(frozen=True)
class Row:
    """A student's row."""

    person: Person
    first_name: str
    last_name: str
    cells: dict[str, str]  # by plain heading


@dataclass(frozen=True)
class Roster:
    path: Path
    lms: str
    table: list[list[str]]  # from the headings down, without empty rows
    rows: dict[int, Row]  # by position in the table
    # How the file was saved
    encoding: str
    delimiter: str
    newline: str
    quotes_all: bool

    @property
    def people(self) -> dict[int, Person]:
        return {position: row.person for position, row in self.rows.items()}


def plain(heading: str) -> str:
    """`SIS User ID` as `sisuserid`."""
    return re.sub(r"[\W_]", "", fold(heading))


def read_roster(path: Path, assignment: str) -> Roster:
    if path.stat().st_size > MAX_MB * 2**20:
        raise UserError(f"{path} is over {MAX_MB} MB, too large for a roster.")
    data = path.read_bytes()
    body, marked_as = EncodingDetector.strip_byte_order_mark(data)
    try:
        text = body.decode(marked_as or "utf-8")
    except UnicodeDecodeError:
        raise UserError(
            f"{path} is not in UTF-8, so its names cannot be read. Open it in a spreadsheet, save it as "
            '"CSV UTF-8", and name that file.'
        ) from None
    lines = io.StringIO(text, newline="").readlines()
    start, delimiter, lms = _find_headings(path, lines)

    is_spaced = lines[start].count(f"{delimiter} ") == lines[start].count(delimiter)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    table, rows = [], {}
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                table.append(cells)
                if row := _read_row(lms, table[0], cells, assignment):
                    rows[len(table) - 1] = row
    except (csv.Error, ValueError) as error:
        raise UserError(f"{path}, line {start + reader.line_num}: {error}.") from None
    if not rows:
        raise UserError(f"{path} lists no students.")

    return Roster(
        path,
        lms,
        table,
        _without_shared_ids(path, rows),
        encoding={None: "utf-8", "utf-8": "utf-8-sig"}.get(marked_as, "utf-16"),
        delimiter=delimiter,
        newline="\r\n" if "\r\n" in text else "\n",
        quotes_all=lines[start].startswith('"'),
    )


def _find_headings(path: Path, lines: list[str]) -> tuple[int, str, str]:
    """The line of the headings, below any title; the delimiter; and whose headings they are."""
    for number, line in enumerate(lines[:50]):
        delimiter = max(",;\t", key=re.sub(r'"[^"]*"', "", line).count)
        if lms := _recognise(line.split(delimiter)):
            return number, delimiter, lms
    raise UserError(
        f"{path} is not a gradebook export of Canvas, Moodle, Blackboard or Brightspace, nor a class list "
        "with an id or email column. It must be CSV, with the headings in English."
    )


def _recognise(cells: list[str]) -> str | None:
    headings = set(map(plain, cells))
    if {"id", "section"} <= headings and headings & {"student", "lastname"}:
        return "Canvas"
    if {"identifier", "grade"} <= headings:
        return "Moodle"
    if headings & {"orgdefinedid", "endoflineindicator"}:
        return "Brightspace"
    if "username" in headings and ("lastaccess" in headings or any(re.search(r"\|\d", c) for c in cells)):
        return "Blackboard"
    return CLASS_LIST if any(headings & set(names) for names in ID_HEADINGS[CLASS_LIST].values()) else None


def _read_row(lms: str, headings: list[str], values: list[str], assignment: str) -> Row | None:
    """None for the rows that are nobody's: headings, points possible, a total, Canvas's test student."""
    if any(value.strip() for value in values[len(headings) :]):
        raise ValueError(f"{len(values)} cells under {len(headings)} headings")
    if values == headings or (len(values) == 1 and lms != CLASS_LIST):
        return None
    cells = {plain(heading): value.strip() for heading, value in zip(headings, values, strict=False)}

    def first_of(*names: str) -> str:
        return next((cells[name] for name in names if cells.get(name)), "")

    ids = {kind: _bare_id(first_of(*names)) for kind, names in ID_HEADINGS[lms].items()}
    name = first_of("student", "fullname", "name")
    if lms == "Moodle":
        number = re.search(r"\d+$", ids.pop("participant"))
        ids = {participant(assignment): number[0]} | ids if number else {}
    if lms == "Canvas" and (name == "Student, Test" or not ids["canvas"]):
        return None
    if lms == "Canvas" and not ids["canvas"].isdecimal():
        raise ValueError(f"{ids['canvas']!r} is not a Canvas ID; export the gradebook again")
    if not any(ids.values()):
        return None

    first, last = first_of("firstname"), first_of("lastname", "surname")
    if not (first or last):
        last, comma, first = name.partition(",")
        if not comma:
            first, _, last = name.rpartition(" ")
    return Row(person(f"{first} {last}", ids), first.strip(), last.strip(), cells)


def _bare_id(cell: str) -> str:
    """Without Brightspace's #, or the marks with which a spreadsheet keeps leading zeros."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell):
        raise ValueError(f"a spreadsheet has rounded an id to {cell}; export the gradebook again")
    return re.sub(r"""^[#']|^="(.*)"$""", r"\1", cell)


def _without_shared_ids(path: Path, rows: dict[int, Row]) -> dict[int, Row]:
    """An address or a placeholder that several students share identifies none of them."""
    counts = Counter((kind, fold(value)) for row in rows.values() for kind, value in row.person.ids.items())
    result = {}
    for position, row in rows.items():
        ids = {kind: value for kind, value in row.person.ids.items() if counts[kind, fold(value)] == 1}
        if next(iter(row.person.ids)) not in ids:
            raise UserError(f"{path} has more than one row with the id of {row.person}.")
        result[position] = replace(row, person=Person(row.person.name, ids))
    return result
