"""`polygrade init`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from polygrade.course.starter import copy_course


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")


def run(arguments: Namespace) -> None:
    copy_course(arguments.folder)
    print(f"The course is in {arguments.folder}. Change to that folder and run `polygrade release`.")
