"""Times the commands that work out totals, on the tests' simulated term, and checks the totals that they give."""

import argparse
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

from classes import HERE, compile_bytecode, timed

from polygrade.grading.engine import start_engine

COMMANDS = [("export",), ("export", "ps1"), ("export", "ps5"), ("feedback", "ps5")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=(200, 800))
    sizes = parser.parse_args().sizes
    sys.path.insert(0, str(HERE.parent / "tests"))
    from lms.quick import quick_grading
    from totals import simulated

    compile_bytecode()
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            with start_engine() as engine, quick_grading(engine) as grade, redirect_stdout(StringIO()):
                simulated.run(term := simulated.simulate(size), grade)
            for words in COMMANDS:
                timing = timed(Path(folder), "polygrade", *words)
                print(
                    f"{size:>5} students, {' '.join(words):<14}{timing.seconds:>6.1f} s{timing.peak_mb:>6.0f} MB"
                )
            if wrong := simulated.differences(term, "exports/term-totals.csv"):
                sys.exit(f"These totals differ from the independent calculation: {wrong}")


if __name__ == "__main__":
    main()
