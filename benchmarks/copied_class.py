"""Makes a course with a simulated class in which some work is copied, and records which.

    python benchmarks/copied_class.py DIR --students N --seed S

DIR must be new or empty. It becomes a course, with ps5-bias-variance released, and gains:

    submitted/STUDENT/ps5-bias-variance/      the simulated class
    earlier-year/STUDENT/ps5-bias-variance/   a smaller simulated class, whose students have other names
    planted.json                              the truth

The same N and S give the same notebooks and the same planted.json, which holds:

    version      1
    assignment   "ps5-bias-variance"
    students     N
    seed         S
    copies       one for each student of the class who copied:
        student      who copied
        source       from whom: {"kind": KIND, "student": NAME}. KIND is "classmate", "earlier-year" or
                     "solution" (the notebook in solutions/, for which NAME is null)
        taken        a label for the way in which the work was taken
        effort       a label for the effort spent on hiding it
        answers      {nbgrader id of a copied answer: [a label for each disguise that changed it]}
    rings        the copies, grouped by the work that they go back to, directly or through one another:
        origin       whose work that is, in the form of `source`
        members      the students of the class in the ring, with the origin if that is a classmate
        pairs        [{"students": [A, B], "answers": [ids]}]: every two members who hold answers of the same
                     descent, whether or not one took them from the other

No student is in two rings. Two students who are not in one ring are a false pair. The labels are plain
strings, for breaking results down.
"""

import argparse
import json
import sys
from pathlib import Path

from classes import make_course
from copied_class_parts.notebooks import Handout
from copied_class_parts.rings import simulate

from polygrade.errors import UserError

ASSIGNMENT = "ps5-bias-variance"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--students", type=int, default=800, metavar="N")
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    options = parser.parse_args()
    if options.students < 2:
        parser.error("a class needs at least 2 students")
    root = options.folder.resolve()
    try:
        make_course(root, ASSIGNMENT)
    except UserError as error:
        sys.exit(str(error))
    (root / "command.log").unlink()

    handout = Handout(root, ASSIGNMENT)
    this_year, earlier_year, planted = simulate(handout, options.students, options.seed)
    for year, submissions in (("submitted", this_year), ("earlier-year", earlier_year)):
        for name, submission in submissions.items():
            (folder := root / year / name / ASSIGNMENT).mkdir(parents=True)
            (folder / handout.file_name).write_text(json.dumps(handout.filled(submission)), "utf-8")
    about = {"version": 1, "assignment": ASSIGNMENT, "students": options.students, "seed": options.seed}
    (root / "planted.json").write_text(json.dumps(about | planted, indent=1) + "\n", "utf-8")
    print(f"Simulated {len(this_year)} students, and {len(earlier_year)} of an earlier year, in {root}.")


if __name__ == "__main__":
    main()
