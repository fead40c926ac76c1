"""`polygrade export`: an assignment's grades as plain CSV or for an LMS, or the term's totals."""

import argparse
from collections import defaultdict
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.lms.attempt_history import saved_roster
from polygrade.lms.chosen_column import read_chosen_column, write_chosen_column
from polygrade.lms.exporting import GRADES_FIRST, grade_file_path
from polygrade.lms.grade_export import fill_gradebook
from polygrade.lms.grade_file import is_tab_separated
from polygrade.lms.roster import read_roster
from polygrade.publish.late_policy import policy_words
from polygrade.publish.spreadsheet import export_plain, export_term
from polygrade.publish.terminal import print_list
from polygrade.records import Standing
from polygrade.tables import number
from polygrade.totals.standings import open_totals
from polygrade.totals.term import term_totals


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT", nargs="?", help="without one: the term's totals")
    parser.add_argument("--output", metavar="FILE", type=Path, help="default: in exports/")
    parser.add_argument(
        "--lms",
        metavar="FILE",
        nargs="?",
        const="",
        help="make the LMS's grade file from this gradebook export (default: the roster given to collect)",
    )
    parser.add_argument("--column", metavar="TITLE", help="with --lms: the column to fill in, now and later")


def run(arguments: argparse.Namespace) -> None:
    course = Course.open()
    if arguments.output and arguments.output.is_dir():
        raise UserError(f"--output needs the name of a file, and {arguments.output} is a folder.")
    if arguments.column and arguments.lms is None:
        raise UserError("--column needs --lms.")
    if arguments.assignment is None:
        if arguments.lms is not None:
            raise UserError("--lms is for one assignment: write `polygrade export ASSIGNMENT --lms`.")
        _term(course, arguments.output)
    elif arguments.lms is None:
        _plain(course, course.find_assignment(arguments.assignment), arguments.output)
    else:
        _for_lms(course, course.find_assignment(arguments.assignment), arguments)


def _term(course: Course, output: Path | None) -> None:
    term = term_totals(course)
    path, whole = export_term(course, term, output), sum(term.weights.values()) or 1
    shares = (f"{name} {number(100 * weight / whole, 1)}%" for name, weight in term.weights.items())
    print(f"Weights: {', '.join(shares)}.")
    print_list("Late policy", (f"{name}: {policy_words(policy)}" for name, policy in term.policies.items()))
    print_list(
        "Left out, since no work is handed in",
        (one for one in course.assignments() if one not in term.points),
    )
    waiting = defaultdict(list)
    for row in term.rows:
        for why in row.why_not:
            waiting[why].append(row.student.student)
    print_list(
        "Totals wait for",
        (
            f"{why}: {', '.join(own[:5])}{f' and {len(own) - 5} more' * (len(own) > 5)}"
            for why, own in waiting.items()
        ),
    )
    print(
        f"{sum(row.percent is not None for row in term.rows)} of {len(term.rows)} students have a total: {path}"
    )


def _standings(course: Course, assignment: str) -> list[Standing]:
    """Return the final standings, and print the late policy that they follow."""
    with open_totals(course) as totals:
        standings = totals.final(assignment)
        print(f"Late policy: {policy_words(totals.policy(assignment))}.")
    return standings


def _plain(course: Course, assignment: str, output: Path | None) -> None:
    standings = _standings(course, assignment)
    path = export_plain(course, assignment, standings, output)
    print_list("No total yet", (f"{s.student}: {s.why_not_final}" for s in standings if not s.is_final))
    print(f"{sum(s.is_final for s in standings)} of {len(standings)} students have a final total: {path}")


def _for_lms(course: Course, assignment: str, arguments: argparse.Namespace) -> None:
    source = Path(arguments.lms) if arguments.lms else saved_roster(course, assignment)
    if not arguments.lms and not source.exists():
        raise UserError(f"{assignment} was collected without a roster; name the gradebook: --lms FILE.")
    roster = read_roster(source, assignment)
    path = arguments.output or grade_file_path(course, assignment, roster.lms, tabs=is_tab_separated(roster))
    if path.exists() and path.samefile(source):
        raise UserError(f"{source} would be overwritten; name another file with --output.")

    standings = _standings(course, assignment)
    column = arguments.column or read_chosen_column(course, assignment)
    filled = fill_gradebook(course, assignment, standings, roster, path, column)
    if arguments.column:
        write_chosen_column(course, assignment, arguments.column)
    print_list("Not written", filled.left_out)
    print_list("Changed", filled.changed)
    print_list("Written, but worth a look", (_with_notes(s) for s in filled.written if s.needs_attention))
    if not filled.their_maximum:
        print(f"The file gives no maximum: check that the column is out of {filled.our_maximum:g}.")
    elif filled.our_maximum != filled.their_maximum:
        print(f"Scaled from {filled.our_maximum:g} points to {roster.lms}'s {filled.their_maximum:g}.")
    if not arguments.lms:
        print(
            "The roster dates from collect. If you have graded or excused anyone in the LMS since, name a fresh one."
        )
    print(f"Wrote {len(filled.written)} of {len(roster.rows)} scores under {filled.heading!r}: {path}")
    if roster.lms == "Moodle":
        print(GRADES_FIRST)


def _with_notes(standing: Standing) -> str:
    return f"{standing.student}: {standing.status}: {'; '.join(note.text for note in standing.notes)}"
