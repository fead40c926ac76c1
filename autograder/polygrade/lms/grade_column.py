"""Finds the column of an LMS's gradebook that belongs to an assignment, and its maximum."""

import re
from dataclasses import dataclass

from polygrade.errors import UserError
from polygrade.lms.people import fold
from polygrade.lms.roster import Roster, plain
from polygrade.lms.systems import Lms

HEADINGS = {
    Lms.CANVAS: r"(?P<title>.+) \(\d+\)",
    Lms.MOODLE: r"(?P<title>grade)",
    Lms.BLACKBOARD: r"(?P<title>.+?)(?: \[Total Pts: (?P<maximum>[^\]]*?)(?: Score)?\])? ?\|\d+",
    Lms.BRIGHTSPACE: r"(?P<title>.+) Points Grade(?: <.*?(?:Max ?Points: ?(?P<maximum>[\d.,]+).*)?>)?",
}


@dataclass(frozen=True)
class GradeColumn:
    position: int
    title: str
    maximum: str  # as the file spells it; empty if it gives none


def find_column(roster: Roster, assignment: str, others: list[str], wanted: str | None) -> GradeColumn:
    """The column that is `wanted`, or named after the assignment, or else the only empty one.

    A title with other words in it, as `HW reflection` has for hw, is taken only if it is that empty one.
    """
    if roster.lms == Lms.CLASS_LIST:
        raise UserError(f"{roster.path} is a class list; --lms needs the LMS's own gradebook export.")
    columns = _columns(roster)
    if not columns:
        raise UserError(f"{roster.path} has no column for grades; add one in {roster.lms} and export again.")
    if roster.lms == Lms.MOODLE:
        return columns[0]
    if wanted:
        found = [c for c in columns if plain(wanted) in (plain(c.title), plain(roster.table[0][c.position]))]
    else:
        found = [c for c in columns if plain(c.title) == plain(assignment)]
        found = found or [c for c in columns if _mentions(c.title, assignment, others)]
        if len(found) < 2 and not any(_is_only_about(c.title, assignment) for c in found):
            free = [c for c in columns if _is_free(roster, c, others)]
            found = free if free == (found or columns) else []
    if len(found) != 1:
        titles = ", ".join(repr(roster.table[0][column.position]) for column in found or columns)
        raise UserError(
            f"which column of {roster.path} is {assignment}'s? Choose with --column from {titles}."
        )
    return found[0]


def _columns(roster: Roster) -> list[GradeColumn]:
    maxima = _maxima(roster)
    columns = []
    for position, heading in enumerate(roster.table[0]):
        if match := re.fullmatch(HEADINGS[roster.lms], heading.strip(), re.IGNORECASE):
            maximum = match.groupdict().get("maximum") or maxima.get(position, "")
            # Columns that the LMS calculates take no scores.
            if "read only" not in maximum and not maximum.startswith("up to"):
                columns.append(GradeColumn(position, match["title"], maximum.strip()))
    return columns


def _maxima(roster: Roster) -> dict[int, str]:
    """Canvas gives maxima in a row, and Moodle in a column."""
    if roster.lms == Lms.MOODLE:
        cells = next(iter(roster.rows.values())).cells
        return dict.fromkeys(range(len(roster.table[0])), cells.get("maximumgrade", cells.get("scale", "")))
    points = (cells for cells in roster.table if "pointspossible" in map(plain, cells))
    return dict(enumerate(next(points, [])))


def _mentions(title: str, assignment: str, others: list[str]) -> bool:
    """`PS 5: Bias and variance` mentions ps5-bias-variance, unless ps5-resit exists; `PS 50` does not."""
    short = plain(assignment.partition("-")[0])
    names = {plain(assignment)} | ({short} - {plain(other.partition("-")[0]) for other in others})
    words = [plain(word) for word in re.findall(r"[^\W_]+(?:\.\d+)?", title)]
    return any("".join(words[start:end]) in names for end in range(len(words) + 1) for start in range(end))


def _is_only_about(title: str, assignment: str) -> bool:
    """Whether the title is made of the assignment's own words, as `PS 5: Bias and variance` is."""
    ours, theirs = (set(re.findall(r"\d+|[^\W\d_]+", fold(name))) for name in (assignment, title))
    return plain(title) == plain(assignment) or theirs <= ours | {"and", "the", "of"}


def _is_free(roster: Roster, column: GradeColumn, others: list[str]) -> bool:
    scores = (roster.table[row][column.position : column.position + 1] for row in roster.rows)
    has_scores = any(re.search(r"\d", "".join(score)) for score in scores)
    return not has_scores and not any(_mentions(column.title, other, []) for other in others)
