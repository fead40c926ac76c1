"""`polygrade collect`: an LMS download into submitted/."""

import argparse
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.lms.collecting import Collection, collect
from polygrade.lms.roster import read_roster
from polygrade.lms.times import time_zone
from polygrade.publish.terminal import print_list
from polygrade.totals.standings import place_counted_attempts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument("download", metavar="ZIP_OR_DIR", type=Path, help="from an LMS, or plain notebooks")
    parser.add_argument("--roster", metavar="CSV", type=Path, help="the LMS's gradebook export")
    parser.add_argument(
        "--match",
        metavar="SUBMITTER=STUDENT",
        action="append",
        help="say whose a submission is: its id in the download, and an id in the roster",
    )
    parser.add_argument("--replace", action="store_true", help="grade this download's work even if older")


def run(arguments: argparse.Namespace) -> None:
    course = Course.open()
    assignment = course.find_assignment(arguments.assignment)
    roster = read_roster(arguments.roster, assignment) if arguments.roster else None
    with course.locked(assignment):
        result = collect(
            course, assignment, arguments.download, roster, matches=arguments.match, force=arguments.replace
        )
        edited = place_counted_attempts(course, assignment, result.histories)
    _report(result, edited)
    zone = time_zone(course)
    times = [history.latest.moment(zone) for history in result.histories.values()]
    if any(time and not time.tzinfo for time in times):
        print(f"{result.lms}'s times name no zone. Set Deadlines.timezone before applying a deadline.")
    if not roster and result.lms in ("Moodle", "Brightspace"):
        print("Without --roster, students' folders go by their names.")
    if result.lms == "Moodle" and (untimed := times.count(None)):
        print(
            f"{untimed} have no time: it comes from an up-to-date grading worksheet in English, as --roster."
        )
    print(f"Next: polygrade grade {assignment}")


def _report(result: Collection, edited: list[Path]) -> None:
    chosen = {student: history.latest for student, history in result.histories.items()}
    print(f"{result.lms}: work from {len(chosen)} student(s), {len(result.new)} of them new.")
    if groups := {attempt.group for attempt in chosen.values() if attempt.group}:
        print(f"That includes {len(groups)} group(s), whose work is graded and marked once.")
    print_list("Collected before", (f"{student}: {change}" for student, change in result.changes.items()))
    print_list("Edits made in submitted/ were replaced, and are kept in", edited)
    print_list("Flagged late", (student for student, attempt in chosen.items() if attempt.late))
    print_list(
        "Not submitted, says the LMS", (student for student, attempt in chosen.items() if attempt.draft)
    )
    print_list(
        "Needs a look",
        (f"{student}: {problem}" for student, attempt in chosen.items() for problem in attempt.problems),
    )
    print_list("Files that match no student, not collected", result.strays)
    print_list("Collected, but not matched to the roster", result.unmatched)
    print_list("On the roster, with nothing in this download", result.absent)
