"""`polygrade release`"""

import os
from argparse import ArgumentParser, Namespace

from polygrade.authoring.release import release_assignment
from polygrade.course.folder import Course
from polygrade.engine.local import start_engine


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="by default, all of them")


def run(arguments: Namespace) -> None:
    course = Course.open()
    with start_engine() as engine:
        for assignment in course.find_assignments(arguments.assignments):
            release = release_assignment(course, assignment, engine)
            points = f"{release.automatic:g} automatic and {release.written:g} written points"
            print(f"{assignment}: {points}. Hand out {os.path.relpath(release.zip_path)}")
            if release.has_submissions:
                print(f"  Work is already graded: `polygrade grade {assignment}` applies any change to it.")
