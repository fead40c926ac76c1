"""Times each command on a small and a large simulated class, and the commands that do not depend on a class."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from classes import compile_bytecode, copy_with_class, make_course, simulated_notebooks, timed

from polygrade.folders import write_zip

ASSIGNMENT = "ps5-bias-variance"
STEPS = ("collect", "grade", "feedback", "report", "export")
VISIBLE_CHECKS = """
import json, sys, time
cells = [cell for cell in json.load(open(sys.argv[1]))["cells"] if cell["cell_type"] == "code"]
slowest = 0
for cell in cells[:-1]:
    start = time.perf_counter()
    exec("".join(cell["source"]))
    if cell["metadata"]["nbgrader"]["grade"]:
        slowest = max(slowest, time.perf_counter() - start)
open("slowest.txt", "w").write(str(slowest))
"""


def the_week(course: Path, size: int) -> dict[str, float]:
    root = copy_with_class(course, f"class-{size}", ASSIGNMENT, {})
    notebooks = simulated_notebooks(course, ASSIGNMENT, size, seed=2).values()
    download = {
        f"student_{1000 + n}_{9000 + n}_{name}": text.encode() for n, (name, text) in enumerate(notebooks)
    }
    write_zip(root / "download.zip", download)
    seconds = {}
    for step in (*STEPS, "grade again"):
        timing = timed(
            root, "polygrade", step.split()[0], ASSIGNMENT, *["download.zip"] * (step == "collect")
        )
        seconds[step] = timing.seconds
        print(f"{size:>5} students, {step:<12}{timing.seconds:>8.1f} s{timing.peak_mb:>6.0f} MB", flush=True)
    return seconds


def without_a_class(course: Path) -> None:
    handout, name = course / "release" / ASSIGNMENT, f"{ASSIGNMENT}.ipynb"
    commands = [("--help",), ("grade", "--help"), ("release", ASSIGNMENT), ("audit", ASSIGNMENT)]
    for words in commands:
        print(
            f"polygrade {' '.join(words):<30}{timed(course, 'polygrade', *words).seconds:>8.2f} s", flush=True
        )
    solved = json.loads((course / "solutions" / ASSIGNMENT / name).read_text())
    (handout / name).write_text(json.dumps(solved))
    timed(handout, sys.executable, "-c", VISIBLE_CHECKS, name)
    print(f"{'slowest visible check':<40}{float((handout / 'slowest.txt').read_text()):>8.2f} s")
    self_check = timed(handout, sys.executable, "-c", f"import polylab; polylab.self_check({name!r})")
    print(f"{'self-check':<40}{self_check.seconds:>8.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=(200, 2000))
    small, large = parser.parse_args().sizes
    compile_bytecode()
    with tempfile.TemporaryDirectory() as folder:
        make_course(course := Path(folder) / "course", ASSIGNMENT)
        few, many = the_week(course, small), the_week(course, large)
        print(
            f"{large} against {small}:", ", ".join(f"{step} {many[step] / few[step]:.1f}x" for step in STEPS)
        )
        without_a_class(course)


if __name__ == "__main__":
    main()
