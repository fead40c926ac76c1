"""`polygrade export`: the grades as plain CSV, or filled into an LMS's gradebook."""

import argparse
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.lms.deadlines import final_standings
from polygrade.lms.exporting import exports, why_not_final
from polygrade.lms.filling import fill_gradebook
from polygrade.lms.ledger import saved_roster
from polygrade.lms.listing import print_list
from polygrade.lms.roster import read_roster
from polygrade.publish.spreadsheet import export_plain
from polygrade.records import Standing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument("--output", metavar="FILE", type=Path, help="default: in exports/")
    parser.add_argument(
        "--lms",
        metavar="FILE",
        nargs="?",
        const="",
        help="fill in a copy of this gradebook export (default: the roster given to collect)",
    )
    parser.add_argument("--column", metavar="TITLE", help="with --lms: the column to fill in")


def run(arguments: argparse.Namespace) -> None:
    course = Course.open()
    assignment = course.find_assignment(arguments.assignment)
    if arguments.output and arguments.output.is_dir():
        raise UserError(f"--output needs the name of a file, and {arguments.output} is a folder.")
    if arguments.lms is not None:
        _for_lms(course, assignment, arguments)
    elif arguments.column:
        raise UserError("--column needs --lms.")
    else:
        _plain(course, assignment, arguments.output)


def _plain(course: Course, assignment: str, output: Path | None) -> None:
    standings = final_standings(course, assignment)
    path = export_plain(course, assignment, standings, output)
    print_list("No total yet", (f"{s.student}: {why_not_final(s)}" for s in standings if not s.is_final))
    print(f"{sum(s.is_final for s in standings)} of {len(standings)} students have a final total: {path}")


def _for_lms(course: Course, assignment: str, arguments: argparse.Namespace) -> None:
    source = Path(arguments.lms) if arguments.lms else saved_roster(course, assignment)
    if not arguments.lms and not source.exists():
        raise UserError(f"{assignment} was collected without a roster; name the gradebook: --lms FILE.")
    roster = read_roster(source, assignment)
    suffix = "xls" if (roster.lms, roster.saved.delimiter) == ("Blackboard", "\t") else "csv"
    path = arguments.output or exports(course) / f"{assignment}-{roster.lms.lower()}.{suffix}"
    if path.exists() and path.samefile(source):
        raise UserError(f"{source} would be overwritten; name another file with --output.")

    standings = final_standings(course, assignment)
    filled = fill_gradebook(course, assignment, standings, roster, path, arguments.column)
    print_list("Not written", filled.left_out)
    print_list("Changed", filled.changed)
    print_list("Written, but worth a look", (_with_notes(s) for s in filled.written if s.needs_attention))
    if not filled.their_maximum:
        print(f"The file gives no maximum: check that the column is out of {filled.our_maximum:g}.")
    elif filled.our_maximum != filled.their_maximum:
        print(f"Scaled from {filled.our_maximum:g} points to {roster.lms}'s {filled.their_maximum:g}.")
    if not arguments.lms:
        print("The other cells date from collect. If they have changed since, give a fresh export to --lms.")
    print(f"Wrote {len(filled.written)} of {len(roster.rows)} scores under {filled.heading!r}: {path}")


def _with_notes(standing: Standing) -> str:
    return f"{standing.student}: {standing.status}: {'; '.join(note.text for note in standing.notes)}"
