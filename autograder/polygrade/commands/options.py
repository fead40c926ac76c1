"""Options that several commands share."""

import os
from argparse import ArgumentParser, ArgumentTypeError


def add_jobs(parser: ArgumentParser) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    parser.add_argument(
        "--jobs", "-j", type=count, default=cores, metavar="N", help="notebooks at once (default: one a core)"
    )


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)
