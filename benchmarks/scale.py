"""Times each command on simulated classes of several sizes, and the commands that do not depend on a class."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import Request, urlopen

import psutil
from classes import BIN, Timing, compile_bytecode, copy_with_class, make_course, simulated_notebooks, timed

from polygrade.folders import write_zip

ASSIGNMENT = "ps5-bias-variance"
STEPS = {
    "collect": ("collect", ASSIGNMENT, "download.zip"),
    "grade": ("grade", ASSIGNMENT),
    "feedback": ("feedback", ASSIGNMENT),
    "similarity": ("similarity", ASSIGNMENT),
    "explain": ("explain", ASSIGNMENT, "1000"),
}
# These take about a second, so each is the best of a few runs, as is `nbgrader --version` beside them.
QUICK_STEPS = {
    "report": ("report", ASSIGNMENT),
    "export": ("export", ASSIGNMENT),
    "grade again": ("grade", ASSIGNMENT),
}
RUNS = 3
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
    timings = {step: timed(root, "polygrade", *words) for step, words in STEPS.items()}
    for step, words in QUICK_STEPS.items():
        timings[step] = min(timed(root, "polygrade", *words) for _ in range(RUNS))
    timings["first page"] = min(first_page(root) for _ in range(RUNS))
    timings["nbgrader --version"] = min(timed(root, "nbgrader", "--version") for _ in range(RUNS))
    for step, timing in timings.items():
        print(f"{size:>5} students, {step:<20}{timing.seconds:>8.2f} s{timing.peak_mb:>6.0f} MB", flush=True)
    return {step: timing.seconds for step, timing in timings.items()}


def first_page(root: Path) -> Timing:
    """From starting the desk until it has sent its page, the list of questions and the first answer."""
    start = time.perf_counter()
    command = [BIN / "polygrade", "mark", ASSIGNMENT, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as desk:
        address, secret = next(line for line in desk.stdout if "http://" in line).split()[-1].split("#")

        def ask(name: str, **details: str) -> dict:
            headers = {"Authorization": f"Bearer {secret}"}
            return json.load(urlopen(Request(f"{address}api/{name}", json.dumps(details).encode(), headers)))

        try:
            urlopen(address).read()
            assert ask("next", question=ask("overview")["questions"][0]["key"])["answer"]
            return Timing(time.perf_counter() - start, psutil.Process(desk.pid).memory_info().rss / 2**20)
        finally:
            desk.terminate()


def without_a_class(course: Path) -> None:
    handout, name = course / "release" / ASSIGNMENT, f"{ASSIGNMENT}.ipynb"
    commands = [("--help",), ("grade", "--help"), ("release", ASSIGNMENT)]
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
    parser.add_argument("--sizes", type=int, nargs="+", default=(200, 800, 2000))
    sizes = parser.parse_args().sizes
    compile_bytecode()
    with tempfile.TemporaryDirectory() as folder:
        make_course(course := Path(folder) / "course", ASSIGNMENT)
        weeks = [the_week(course, size) for size in sizes]
        ratios = ", ".join(f"{step} {weeks[-1][step] / weeks[0][step]:.1f}x" for step in weeks[0])
        print(f"{sizes[-1]} against {sizes[0]}: {ratios}")
        without_a_class(course)


if __name__ == "__main__":
    main()
