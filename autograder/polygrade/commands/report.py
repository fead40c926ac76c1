"""`polygrade report`: a page about the class."""

from argparse import ArgumentParser, Namespace

from polygrade.course.folder import Course
from polygrade.publish.report import write_report
from polygrade.totals.standings import final_standings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")


def run(arguments: Namespace) -> None:
    course = Course.open()
    assignment = course.find_assignment(arguments.assignment)
    with course.locked(assignment):
        print(f"Wrote {write_report(course, assignment, final_standings(course, assignment))}")
