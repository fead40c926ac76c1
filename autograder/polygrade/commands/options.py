"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError

from polygrade.run.host import CORES


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", "-j", type=count, default=CORES, metavar="N", help="notebooks at once (default: one a core)"
    )


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)
