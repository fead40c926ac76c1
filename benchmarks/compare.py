"""Grades the same simulated class with stock nbgrader and with polygrade, and checks that the scores agree."""

import argparse
import sqlite3
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path

from classes import (
    FOREIGN,
    HERE,
    OURS,
    compile_bytecode,
    copy_with_class,
    make_course,
    simulated_notebooks,
    timed,
)
from otter_side import grade_with_otter

SCORES = """
    select student_id, base_cell.name, auto_score from grade join base_cell on base_cell.id = cell_id
    join submitted_notebook on submitted_notebook.id = grade.notebook_id
    join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id
"""
PARTIAL = (
    SCORES + "join grade_cells on grade_cells.id = cell_id where 0 < auto_score and auto_score < max_score"
)


def scores(*roots: Path, query: str = SCORES) -> dict[tuple[str, str], float | None]:
    found = {}
    for root in roots:
        with closing(sqlite3.connect(root / "gradebook.db")) as database:
            found |= {(student, cell): score for student, cell, score in database.execute(query)}
    return found


def change_a_hidden_test(root: Path, assignment: str) -> bool:
    """Adds a line that changes no score. Returns whether the assignment has a hidden test."""
    (master,) = (root / "source" / assignment).glob("*.ipynb")
    text, end = master.read_text(), "### END HIDDEN TESTS"
    master.write_text(text.replace(end, f"assert True\\n{end}", 1))
    return end in text


def compare(name: str, options: argparse.Namespace, folder: Path) -> int:
    """Prints one course's table, and returns how many scores differ."""
    course = folder / "course"
    assignment = make_course(course, name)
    everyone = simulated_notebooks(course, assignment, options.students, options.seed)
    differing = 0

    def side(label: str, size: int, start: int = 0, *, stock: bool = False) -> Path:
        return copy_with_class(
            course, label, assignment, dict(islice(everyone.items(), start, start + size)), stock=stock
        )

    def row(
        label: str, seconds: float, size: int, theirs: dict | None = None, is_stock: bool = False
    ) -> float:
        nonlocal differing
        theirs = theirs or {}
        differ = [key for key, score in theirs.items() if expected[key] != score]
        # The manual lists this: a blank written answer goes to a marker if the student's words are elsewhere.
        written = {cell for (_, cell), score in theirs.items() if score is None}
        wrong = [key for key in differ if not (key[1] in written and expected[key] is None)]
        # And this: under nbgrader's own executor, a test earns all of its points or none.
        wrong = [key for key in wrong if not (is_stock and key in partial and theirs[key] == 0)]
        differing += len(wrong)
        agreement = (
            f"{len(theirs) - len(differ)} of {len(theirs)} scores agree {differ[:3] or ''}" if theirs else ""
        )
        each = seconds / size
        print(
            f"  {label:<26}{size:>5}{seconds:>9.1f} s{each:>9.3f} s{stock_each / each:>7.1f}x  {agreement}",
            flush=True,
        )
        return each

    ours = side("ours", options.students)
    our_seconds = timed(ours, "polygrade", "grade", assignment).seconds
    expected, partial = scores(ours), scores(ours, query=PARTIAL)
    sample, few = min(options.stock, options.students), min(options.others, options.students)
    stock = side("stock", sample, stock=True)
    stock_seconds = timed(stock, "nbgrader", "autograde", assignment).seconds
    stock_each = stock_seconds / sample
    print(f"{name:<28}{'size':>5}{'in all':>11}{'each':>11}{'speed':>8}")
    row("nbgrader autograde", stock_seconds, sample, scores(stock), is_stock=True)
    row("polygrade grade", our_seconds, options.students)
    if change_a_hidden_test(ours, assignment):
        seconds = timed(ours, "polygrade", "grade", assignment).seconds
        row("regrade", seconds, options.students, scores(ours))
    if not few:
        return differing

    halves = [side(f"half-{half}", few // 2, half * (few // 2), stock=True) for half in (0, 1)]
    start = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda root: timed(root, "nbgrader", "autograde", assignment), halves))
    row("two nbgraders at once", time.perf_counter() - start, few // 2 * 2, scores(*halves), is_stock=True)
    if options.otter and name == "three-figures":
        seconds, theirs = grade_with_otter(options.otter, side("otter", few), assignment)
        row("otter run", seconds, few, theirs)
    single = side("single", options.students)
    seconds = timed(single, "polygrade", "grade", assignment, "--jobs", "1").seconds
    one_job = row("polygrade grade --jobs 1", seconds, options.students, scores(single))
    timed(single, sys.executable, HERE / "floor.py", assignment)
    floor = row("floor", float((single / "floor.txt").read_text()), options.students)
    print(f"  --jobs 1 takes {one_job / floor:.2f} times the floor")
    cold = timed(side("cold", 1), "polygrade", "grade", assignment).seconds
    stock_cold = timed(side("stock-cold", 1, stock=True), "nbgrader", "autograde", assignment).seconds
    print(f"  one submission, cold: {cold:.1f} s against {stock_cold:.1f} s")
    pages = timed(ours, "polygrade", "feedback", assignment).seconds
    stock_pages = timed(stock, "nbgrader", "generate_feedback", assignment).seconds
    ratio = (stock_pages / sample) / (pages / options.students)
    print(
        f"  feedback: {pages:.1f} s for {options.students} against {stock_pages:.1f} s for {sample}, {ratio:.1f}x"
    )
    return differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "courses", nargs="*", metavar="COURSE", help=f"of {', '.join(OURS + FOREIGN)} (default: all)"
    )
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--stock", type=int, default=200, help="how many of them stock nbgrader grades")
    parser.add_argument(
        "--others", type=int, default=20, help="how many the other slow graders get; 0 skips the rest"
    )
    parser.add_argument("--otter", type=Path, help="an `otter` command, from an environment of its own")
    parser.add_argument("--seed", type=int, default=1, help="of the simulated class")
    options = parser.parse_args()
    compile_bytecode()
    differing = 0
    for name in options.courses or OURS + FOREIGN:
        with tempfile.TemporaryDirectory() as folder:
            differing += compare(name, options, Path(folder))
    sys.exit(f"{differing} scores differ" if differing else 0)


if __name__ == "__main__":
    main()
