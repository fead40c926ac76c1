"""`polygrade init`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from polygrade.course.starter import copy_course


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--blank", action="store_true", help="one template assignment, for any subject")


def run(arguments: Namespace) -> None:
    copy_course(arguments.folder, blank=arguments.blank)
    print(f"The course is in {arguments.folder}. Change to that folder and run `polygrade release`.")
