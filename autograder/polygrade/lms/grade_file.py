"""Writes the file that an LMS imports, with nothing in it that could undo a change made there since."""

import csv
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.course.ownership import writing
from polygrade.lms.exporting import exports
from polygrade.lms.grade_column import GradeColumn
from polygrade.lms.roster import Roster, bare_id, plain
from polygrade.lms.systems import Lms

# The columns that say whose a row is, or that the LMS requires. It changes nothing from them.
KEPT = {
    Lms.CANVAS: "student lastname firstname id sisuserid sisloginid integrationid rootaccount section",
    Lms.MOODLE: (
        "identifier fullname username idnumber emailaddress status group maximumgrade gradecanbechanged "
        "lastmodifiedsubmission lastmodifiedgrade"
    ),
    Lms.BLACKBOARD: "lastname firstname username studentid lastaccess availability",
    Lms.BRIGHTSPACE: "orgdefinedid username endoflineindicator",
}


def is_tab_separated(roster: Roster) -> bool:
    """Whether the grade file for this roster has tabs. Only Blackboard takes them; the others need commas."""
    return (roster.lms, roster.saved.delimiter) == (Lms.BLACKBOARD, "\t")


def write_grade_file(
    course: Course, roster: Roster, column: GradeColumn, grades: dict[int, str], path: Path
) -> None:
    """Write one column of grades, for those rows of the roster that `grades` has."""
    headings, kept = roster.table[0], KEPT[roster.lms].split()
    positions = [at for at, heading in enumerate(headings) if at == column.position or plain(heading) in kept]
    rows = [[headings[at].strip() for at in positions]]
    if roster.lms == Lms.CANVAS and column.maximum:
        rows.append(["Points Possible", *[""] * (len(positions) - 2), column.maximum])
    for row, grade in sorted(grades.items()):
        cells = dict(enumerate(map(_as_exported, roster.table[row]))) | {column.position: grade}
        rows.append([cells.get(at, "") for at in positions])
    tabs = is_tab_separated(roster)
    encoding = "utf-8" if roster.saved.encoding == "utf-16" and not tabs else roster.saved.encoding
    # Nothing in it tells it from the LMS's own file, so only its place can.
    usual = path.parent == exports(course)
    with (
        writing(course, path, lambda _: usual) as draft,
        draft.open("w", encoding=encoding, newline="") as file,
    ):
        csv.writer(
            file,
            delimiter="\t" if tabs else ",",
            lineterminator=roster.saved.newline,
            quoting=csv.QUOTE_ALL if roster.lms == Lms.BLACKBOARD else csv.QUOTE_MINIMAL,
        ).writerows(rows)


def _as_exported(cell: str) -> str:
    """Without the formula in which a spreadsheet keeps an id's zeros."""
    return bare_id(cell) if cell.startswith('="') else cell
