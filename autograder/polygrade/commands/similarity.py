"""`polygrade similarity`: the pairs whose answers are unusually alike."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.publish.terminal import print_list
from polygrade.similarity.gathering import gather
from polygrade.similarity.page import in_brief, what_was_compared, write_page
from polygrade.similarity.pairs import Comparison
from polygrade.similarity.workers import workers


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="also compare with the notebooks in this folder or zip, such as an earlier year's (may be repeated)",
    )


def run(arguments: Namespace) -> None:
    course = Course.open()
    assignment = course.find_assignment(arguments.assignment)
    with workers(len(course.submitters(assignment))) as spread:
        collection = gather(course, assignment, arguments.against, spread)
        pairs = Comparison(collection, spread).pairs()
    page = write_page(course, assignment, collection, pairs)
    print(f"Compared {what_was_compared(collection)}.")
    print_list("Not compared", collection.unread)
    print_list(
        "Pairs worth a look, by strength",
        (
            f"{pair.strength:4.1f}  {pair.first.name} and {pair.second.name}: {in_brief(pair)}"
            for pair in pairs
        ),
    )
    print("Likeness is not proof of copying: read the evidence." if pairs else "No pair stands out.")
    print(f"Wrote {page}")
