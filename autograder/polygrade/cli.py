"""The `polygrade` command. Only the chosen subcommand is imported, so `--help` is instant."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys

from polygrade import __version__
from polygrade.errors import UserError
from polygrade.startup import prepare_process

COMMANDS = {
    "init": "copy the course into a new folder, or start a blank one",
    "demo": "run the whole cycle on a simulated class",
    "release": "check assignments and write the students' version",
    "collect": "unpack an LMS download into submitted/",
    "grade": "grade what is new or changed",
    "explain": "replay one student, and show why each point was lost",
    "mark": "mark written answers, and deal with what needs attention",
    "feedback": "write a page for each student",
    "report": "write a page about the class",
    "export": "write the grades as CSV, plain or for an LMS",
    "similarity": "list the pairs whose answers are unusually alike, and show why",
    "audit": "measure how many wrong answers the tests catch",
    "doctor": "say how this machine isolates student code, having tried it",
    "gradescope": "build a Gradescope autograder zip",
}


def parse(argv: list[str]) -> argparse.Namespace:
    """Parse a command line. The result's `run` is the command's function. Exits on a mistake or `--help`."""
    parser = argparse.ArgumentParser(prog="polygrade", description="Release and grade nbgrader assignments.")
    parser.add_argument("--version", action="version", version=f"polygrade {__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:
            command = importlib.import_module(f"polygrade.commands.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser.parse_args(argv)


def _use_utf_8() -> None:
    """Names of students and files are UTF-8 whatever the locale says, which Python must be told as it starts."""
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "polygrade", *sys.argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def main(argv: list[str] | None = None) -> None:
    """Run the command that `argv` names, or else the command line. Exits with a message if the user must act."""
    if argv is None:
        _use_utf_8()
        atexit.register(gc.freeze)  # so that Python does not search every module for garbage as it exits
    prepare_process()
    arguments = parse(sys.argv[1:] if argv is None else argv)
    try:
        arguments.run(arguments)
    except (UserError, OSError) as error:
        sys.exit(f"polygrade: {error}")
    except KeyboardInterrupt:
        print("polygrade: interrupted; run the command again to go on.", file=sys.stderr)
        sys.exit(130)
