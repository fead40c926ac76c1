"""`polygrade release`"""

from argparse import ArgumentParser, Namespace

from polygrade.authoring.release import release_assignment
from polygrade.course.folder import Course
from polygrade.grading.engine import start_engine


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="by default, all of them")


def run(arguments: Namespace) -> None:
    course = Course.open()
    with start_engine() as engine:
        for assignment in course.find_assignments(arguments.assignments):
            print("\n".join(release_assignment(course, assignment, engine).summary()))
