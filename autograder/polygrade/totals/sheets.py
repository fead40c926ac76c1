"""What the instructor's own spreadsheets share: rows under headings, and ways to name a student."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from polygrade.course.folder import CONFIG_FILE, Course
from polygrade.errors import UserError
from polygrade.lms.known_students import read_known_students
from polygrade.lms.people import LASTING, UNTYPED, fold, name_variants, person
from polygrade.lms.roster import bare_id, plain
from polygrade.tables import read_table

ID_HEADINGS = (
    *("student", "studentid", "id", "canvasuserid", "username", "login", "loginid", "sisloginid", "netid"),
    *("sid", "sisuserid", "userid", "idnumber", "orgdefinedid", "email", "emailaddress"),
)
NAME_HEADINGS = ("name", "studentname", "fullname", "firstname", "lastname", "surname")
EVERY_ASSIGNMENT = ("all", "*")


class UnknownStudent(UserError):
    """Nobody in the course has that id, email or name."""


@dataclass(frozen=True)
class SheetRow:
    where: str  # the file and the row's number
    cells: dict[str, str]  # by plain heading; those that are empty are left out

    @contextmanager
    def naming_the_row(self) -> Iterator[None]:
        """Put the row's file and number in front of any UserError that the block raises."""
        try:
            yield
        except UserError as error:
            raise UserError(f"{self.where}: {error}") from None


def read_sheet(
    course: Course, setting: str, name: str, are_headings: Callable[[list[str]], object], needs: str
) -> tuple[list[str], list[SheetRow]]:
    """The plain headings and the rows of the file that a setting names. `needs` says what headings it must have."""
    if not (path := course.root / name).is_file():
        raise UserError(f"{CONFIG_FILE}: {setting} names {name}, and there is no such file.")
    table = read_table(
        path, lambda cells: are_headings([*map(plain, cells)]), f"not a CSV file with {needs}."
    )
    headings, rows = [*map(plain, table.rows[0])], []
    if twice := next((one for one in headings if one and headings.count(one) > 1), None):
        raise UserError(f"{name} has two columns called {twice!r}. Rename one.")
    for number, cells in zip(table.numbers[1:], table.rows[1:], strict=True):
        if any(cell.strip() for cell in cells[len(headings) :]):
            raise UserError(f"{name}, row {number}: {len(cells)} cells under {len(headings)} headings.")
        if cells != table.rows[0]:
            given = {one: cell.strip() for one, cell in zip(headings, cells, strict=False) if cell.strip()}
            rows.append(SheetRow(f"{name}, row {number}", given))
    return headings, rows


def names_a_student(headings: list[str]) -> bool:
    return any(heading in headings for heading in (*ID_HEADINGS, *NAME_HEADINGS))


class Names:
    """Finds the students and assignments that a spreadsheet or a setting means, and never guesses between two."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._assignments: dict[str, str] = {}

    @cached_property
    def students(self) -> set[str]:
        """The ids of everyone in the course."""
        return set(self._by_kind["id"])

    def assignment(self, typed: str) -> str:
        """Return the full name of the assignment meant; `PS 5` will do for ps5. Raises UserError unless one fits."""
        if typed not in self._assignments:
            alike = [
                name
                for name in self._course.assignments()
                if plain(typed) in (plain(name), plain(name.partition("-")[0]))
                if re.findall(r"\d+", typed)
                in (re.findall(r"\d+", one) for one in (name, name.partition("-")[0]))
            ]
            self._assignments[typed] = alike[0] if len(alike) == 1 else self._course.find_assignment(typed)
        return self._assignments[typed]

    def student(self, cells: dict[str, str]) -> str:
        """Return the id of the student whom a row means: by its ids or, if they match nobody, by its name.

        Raises UserError unless exactly one student fits: UnknownStudent, if none does.
        """
        ids = {heading: bare_id(cells[heading]) for heading in ID_HEADINGS if heading in cells}
        parts = " ".join(cells[one] for one in ("firstname", "lastname", "surname") if one in cells)
        names = [cells.get(one, "") for one in ("name", "studentname", "fullname", "student")] + [parts]
        found = [matches for heading, value in ids.items() if (matches := self._by_id(heading, value))]
        by_name = (
            self._by_kind["name"].get(one, set()) for name in names for one in name_variants(person(name))
        )
        found = found or [*filter(None, by_name)]
        typed = next(filter(None, [*ids.values(), *names]), "")
        if not typed:
            raise UserError("it names no student.")
        if not found:
            raise UnknownStudent(
                f"{typed!r} is nobody in this course. Use an id, email or name of theirs, or enrol them by "
                "collecting with --roster."
            )
        if len(agreed := set.intersection(*found)) != 1:
            who = " or ".join(sorted(set.union(*found))[:5])
            raise UserError(f"{typed!r} may be {who}. Name one of these, and only that one.")
        return next(iter(agreed))

    def _by_id(self, heading: str, value: str) -> set[str]:
        if heading == "canvasuserid":
            return self._by_kind["canvas"].get(value, set())
        index = self._by_kind
        # A spreadsheet takes 0042 for the number 42, and may write that as 42.0.
        number = re.sub(r"[.,]0+$", "", value).lstrip("0")
        return index["id"].get(value) or index["any"].get(fold(value)) or index["number"].get(number, set())

    @cached_property
    def _by_kind(self) -> dict[str, dict[str, set[str]]]:
        index: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for student, someone in read_known_students(self._course).items():
            ids = [someone.ids[kind] for kind in (*LASTING, *UNTYPED) if kind in someone.ids]
            keys = {
                "id": [student],
                "canvas": [someone.ids.get("canvas", "")],
                "any": [*map(fold, ids)],
                "number": [value.lstrip("0") for value in ids if value.isdecimal()],
                "name": [*name_variants(someone)],
            }
            for kind, values in keys.items():
                for value in filter(None, values):
                    index[kind][value].add(student)
        return index
