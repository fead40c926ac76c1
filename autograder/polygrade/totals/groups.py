"""Who works with whom: from the instructor's spreadsheet, and from what the LMS's download showed."""

import re
from collections import defaultdict

from polygrade.course.folder import CONFIG_FILE, Course
from polygrade.course.settings import Term
from polygrade.errors import UserError
from polygrade.lms.attempt_history import History
from polygrade.lms.people import fold
from polygrade.totals.policy import by_assignment
from polygrade.totals.sheets import EVERY_ASSIGNMENT, Names, SheetRow, names_a_student, read_sheet

GROUP_HEADINGS = ("groupname", "group", "teamname", "team", "pair")
_MEMBER = re.compile(r"(member|partner|student)\d*|members|students|partners")

Groups = dict[str, tuple[str, ...]]  # for each student who is in one, all of its members, in order


def groups_file(course: Course, assignment: str) -> str:
    """Return the file that Term.groups names for the assignment, or "". Raises UserError for a bad setting."""
    setting = course.section(Term).groups
    return (
        setting
        if isinstance(setting, str)
        else by_assignment(course, "Term.groups", setting).get(assignment, "")
    )


def read_groups(course: Course, assignment: str, histories: dict[str, History], names: Names) -> Groups:
    """Return each grouped student's group, from the spreadsheet and from who handed in together.

    Raises UserError if the spreadsheet is faulty, or separates students who handed in together.
    """
    name = groups_file(course, assignment)
    group_of = _from_sheet(course, name, assignment, names) if name else {}
    together = defaultdict(list)
    for student, history in sorted(histories.items()):
        if history.latest.group:
            together[history.latest.group].append(student)
    for students in together.values():
        if len(listed := {group_of[student] for student in students if student in group_of}) > 1:
            raise UserError(
                f"{' and '.join(students)} handed in {assignment} together, but {name} has them in different "
                f"groups. Mend it, or name a file for each assignment in {CONFIG_FILE}."
            )
        group_of |= dict.fromkeys(students, listed.pop() if listed else f"with {students[0]}")
    members = defaultdict(list)
    for student, group in sorted(group_of.items()):
        members[group].append(student)
    return {student: tuple(own) for own in members.values() if len(own) > 1 for student in own}


def _from_sheet(course: Course, name: str, assignment: str, names: Names) -> dict[str, str]:
    """A row is one student and their group's name, or all the members of one group."""
    headings, rows = read_sheet(
        course,
        "Term.groups",
        name,
        lambda headings: (
            _member_columns(headings) or (names_a_student(headings) and {*headings} & {*GROUP_HEADINGS})
        ),
        "the columns student and group, or member 1, member 2 and so on",
    )
    columns, group_of = _member_columns(headings), dict[str, str]()
    for row in rows:
        with row.naming_the_row():
            typed = row.cells.get("assignment", "" if "assignment" in headings else "all")
            label = next((row.cells[one] for one in GROUP_HEADINGS if one in row.cells), "")
            members = _members(row, columns) if columns else [row.cells] if label else []
            if members and not typed:
                raise UserError("it names no assignment. Write one, or `all`.")
            if not members or (fold(typed) not in EVERY_ASSIGNMENT and names.assignment(typed) != assignment):
                continue
            students = sorted(map(names.student, members))
            # A pair may be listed once from each side.
            group = f"of {students}" if columns else f"called {' '.join(fold(label).split())}"
            for student in students:
                if group_of.setdefault(student, group) != group:
                    raise UserError(f"{student} is already in another group for {assignment}.")
    if len(set(group_of.values())) == len(group_of) > 1:  # as when a group's name is in merged cells
        raise UserError(f"{name} has no two students in one group. Write the group in each member's row.")
    return group_of


def _member_columns(headings: list[str]) -> list[str]:
    """Empty unless a row lists a whole group."""
    columns = [heading for heading in headings if _MEMBER.fullmatch(heading)]
    return columns if len(columns) > 1 or any(column.endswith("s") for column in columns) else []


def _members(row: SheetRow, columns: list[str]) -> list[dict[str, str]]:
    cells = {column: row.cells.get(column, "") for column in columns}
    typed = [
        one.strip()
        for column, cell in cells.items()
        for one in (re.split(r"[;\n]" if ";" in cell else r"[,\n]", cell) if column.endswith("s") else [cell])
    ]
    return [{"student": one} for one in typed if one]
