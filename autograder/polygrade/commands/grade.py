"""`polygrade grade`"""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing

from polygrade.commands.options import add_jobs, add_no_sandbox
from polygrade.run.host import start_host


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment")
    add_jobs(parser)
    parser.add_argument("--force", action="store_true", help="grade everyone again, changed or not")
    add_no_sandbox(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="grade on the Dask cluster at this address")


def run(arguments: Namespace) -> None:
    with start_host() as host, ExitStack() as cleanup:
        # Imported here, so that nbgrader loads in this process while matplotlib loads in that one.
        from polygrade.course.folder import Course
        from polygrade.desk.answers import Answers
        from polygrade.grading.assignment import grade_assignment
        from polygrade.grading.engine import Engine
        from polygrade.publish.earlier_output import commands_to_repeat
        from polygrade.publish.summary import grading_summary

        engine = cleanup.enter_context(closing(Engine(host)))
        course = Course.open()
        assignment = course.find_assignment(arguments.assignment)
        done = grade_assignment(
            course,
            assignment,
            engine,
            jobs=arguments.jobs,
            force=arguments.force,
            isolated=course.settings.sandbox and not arguments.no_sandbox,
            scheduler=arguments.scheduler,
        )
    print(f"{assignment}: {done.graded} graded, {done.unchanged} unchanged.")
    print("\n".join(grading_summary(done.standings, done.changes, done.warnings)))
    students = (one.student for one in done.standings)
    if done.is_different and (commands := commands_to_repeat(course, assignment, students)):
        print(
            "\nWhat these commands wrote dates from before this grading. Run them again:",
            *commands,
            sep="\n  ",
        )
    if done.graded:
        Answers(course, assignment).save_index(one.holder for one in done.standings)
