"""`polygrade gradescope`"""

import os
from argparse import ArgumentParser, Namespace

from polygrade.authoring.release import checked_plan
from polygrade.commands.options import count
from polygrade.course.folder import Course
from polygrade.course.ownership import writing
from polygrade.folders import is_our_zip
from polygrade.gradescope.bundle import notebook_seconds, write_bundle
from polygrade.grading.engine import start_engine


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment")
    parser.add_argument(
        "--visibility",
        choices=["after_published", "after_due_date", "visible", "hidden"],
        default="after_published",
        help="when students see scores and the hidden checks' hints (default: after_published)",
    )
    parser.add_argument(
        "--memory",
        type=count,
        default=350,
        metavar="MB",
        help="for student code (default: 350, to fit in 768)",
    )
    parser.add_argument(
        "--minutes",
        type=int,
        choices=range(1, 41),
        default=10,
        metavar="N",
        help="the timeout that you set in Gradescope, up to 40; a notebook gets a fifth of it (default: 10)",
    )


def run(arguments: Namespace) -> None:
    course = Course.open()
    assignment = course.find_assignment(arguments.assignment)
    with start_engine() as engine:
        plan, _ = checked_plan(course, assignment, engine)
    path = course.root / "gradescope" / f"{assignment}.zip"
    with writing(course, path, is_our_zip) as draft:
        write_bundle(
            plan,
            draft,
            memory_mb=arguments.memory,
            visibility=arguments.visibility,
            minutes=arguments.minutes,
        )
    points = sum(cell.points or 0 for master in plan.notebooks for cell in master.cells if not cell.written)
    print(f"Upload {os.path.relpath(path)} as an autograder worth {points:g} points. It holds the solutions.")
    seconds = notebook_seconds(plan, arguments.minutes)
    setting = "c.Limits.notebook_seconds" if seconds == plan.limits.notebook_seconds else "--minutes"
    print(
        f"Set its timeout to {arguments.minutes} minutes. A notebook gets {seconds:g} s, which {setting} raises."
    )
