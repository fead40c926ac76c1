"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError

from polygrade.run.host import JOBS


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", "-j", type=count, default=JOBS, metavar="N", help="notebooks at once (default: cores + 1)"
    )


def add_no_sandbox(parser: ArgumentParser) -> None:
    parser.add_argument("--no-sandbox", action="store_true", help="run student code with all your own access")


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)
