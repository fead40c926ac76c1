"""Reads an LMS's gradebook export, or a class list, as it was downloaded or as a spreadsheet saved it."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from polygrade.errors import UserError
from polygrade.lms.people import Person, fold, participant, person
from polygrade.lms.systems import Lms
from polygrade.tables import Table, read_table

# The headings under which each kind of id comes. A file's first kind is the one that its LMS matches on.
ID_HEADINGS = {
    Lms.CANVAS: {"canvas": ["id"], "login": ["sisloginid"], "sid": ["sisuserid"]},
    Lms.MOODLE: {
        "participant": ["identifier"],
        "login": ["username"],
        "sid": ["idnumber"],
        "email": ["emailaddress"],
    },
    Lms.BLACKBOARD: {"login": ["username"], "sid": ["studentid"]},
    Lms.BRIGHTSPACE: {"login": ["username"], "sid": ["orgdefinedid"], "email": ["email"]},
    Lms.CLASS_LIST: {
        "login": ["username", "login", "loginid", "netid", "id"],
        "sid": ["sid", "studentid", "idnumber", "lmsuserid", "id"],
        "email": ["email", "emailaddress"],
        "lms": ["id"],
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
    """A gradebook export or class list: the table as it was saved, and the rows that are students'."""

    path: Path
    lms: Lms
    saved: Table
    rows: dict[int, Row]  # by position in the table

    @property
    def table(self) -> list[list[str]]:
        return self.saved.rows

    @property
    def people(self) -> dict[int, Person]:
        return {position: row.person for position, row in self.rows.items()}


def plain(heading: str) -> str:
    """Return a heading in lower case with only its letters and digits: `SIS User ID` gives `sisuserid`."""
    return re.sub(r"[\W_]", "", fold(heading))


def read_roster(path: Path, assignment: str) -> Roster:
    """Read a gradebook export or class list, and recognise its LMS.

    Raises UserError if it is neither, lists no students, or has a malformed or repeated id.
    """
    saved = read_table(
        path,
        _recognise,
        "not a gradebook export of Canvas, Moodle, Blackboard or Brightspace, nor a class list "
        "with an id or email column. It must be CSV, with the headings in English.",
    )
    headings, rows = saved.rows[0], {}
    lms = _recognise(headings) or Lms.CLASS_LIST
    for position, cells in enumerate(saved.rows):
        try:
            if row := _read_row(lms, headings, cells, assignment):
                rows[position] = row
        except ValueError as error:
            raise UserError(f"{path}, row {saved.numbers[position]}: {error}.") from None
    if not rows:
        raise UserError(f"{path} lists no students.")
    return Roster(path, lms, saved, _without_shared_ids(path, rows))


def _recognise(cells: list[str]) -> Lms | None:
    headings = set(map(plain, cells))
    if {"id", "section"} <= headings and headings & {"student", "lastname"}:
        return Lms.CANVAS
    if {"identifier", "grade"} <= headings:
        return Lms.MOODLE
    if headings & {"orgdefinedid", "endoflineindicator"}:
        return Lms.BRIGHTSPACE
    if "username" in headings and ("lastaccess" in headings or any(re.search(r"\|\d", c) for c in cells)):
        return Lms.BLACKBOARD
    return (
        Lms.CLASS_LIST
        if any(headings & set(names) for names in ID_HEADINGS[Lms.CLASS_LIST].values())
        else None
    )


def _read_row(lms: Lms, headings: list[str], values: list[str], assignment: str) -> Row | None:
    """None for the rows that are nobody's: headings, points possible, a total, Canvas's test student."""
    if any(value.strip() for value in values[len(headings) :]):
        raise ValueError(f"{len(values)} cells under {len(headings)} headings")
    if values == headings or (len(values) == 1 and lms != Lms.CLASS_LIST):
        return None
    cells = {plain(heading): value.strip() for heading, value in zip(headings, values, strict=False)}

    def first_of(*names: str) -> str:
        return next((cells[name] for name in names if cells.get(name)), "")

    ids = {kind: bare_id(first_of(*names)) for kind, names in ID_HEADINGS[lms].items()}
    if lms == Lms.CLASS_LIST:  # a column called ID is of the first kind that has no column of its own
        for kind in [kind for kind in ids if ids[kind] == bare_id(first_of("id")) and kind != "email"][1:]:
            ids[kind] = bare_id(first_of(*ID_HEADINGS[lms][kind][:-1]))
    name = first_of("student", "fullname", "name")
    if lms == Lms.MOODLE:
        number = re.search(r"\d+$", ids.pop("participant"))
        ids = {participant(assignment): number[0]} | ids if number else {}
    if lms == Lms.CANVAS and (name == "Student, Test" or not ids["canvas"]):
        return None
    if lms == Lms.CANVAS and not ids["canvas"].isdecimal():
        raise ValueError(f"{ids['canvas']!r} is not a Canvas ID; export the gradebook again")
    if not any(ids.values()):
        return None

    first, last = first_of("firstname"), first_of("lastname", "surname")
    if not (first or last):
        last, comma, first = name.partition(",")
        if not comma:
            first, _, last = name.rpartition(" ")
    return Row(person(f"{first} {last}", ids), first.strip(), last.strip(), cells)


def bare_id(cell: str) -> str:
    """Return an id without Brightspace's #, or the marks with which a spreadsheet keeps leading zeros.

    Raises ValueError if a spreadsheet has rounded it.
    """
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
