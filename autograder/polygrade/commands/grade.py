"""`polygrade grade`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from polygrade.course.folder import Course
from polygrade.engine.local import available_cores
from polygrade.grading import grade_assignment
from polygrade.publish.summary import grading_summary


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment")
    add_jobs(parser)
    parser.add_argument("--force", action="store_true", help="grade everyone again, changed or not")
    parser.add_argument("--no-sandbox", action="store_true", help="run student code with all your own access")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="grade on the Dask cluster at this address")


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        "-j",
        type=count,
        default=available_cores(),
        metavar="N",
        help="notebooks at once (default: one a core)",
    )


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def run(arguments: Namespace) -> None:
    course = Course.open()
    assignment = course.find_assignment(arguments.assignment)
    done = grade_assignment(
        course,
        assignment,
        jobs=arguments.jobs,
        force=arguments.force,
        isolated=course.settings.sandbox and not arguments.no_sandbox,
        scheduler=arguments.scheduler,
    )
    print(f"{assignment}: {done.graded} graded, {done.unchanged} unchanged.")
    print("\n".join(grading_summary(done.standings, done.changes)))
