"""A small graded class with written, coded and task answers, and a real desk serving it."""

import shutil
from contextlib import ExitStack

import pytest

import kit
from desk.client import Desk

SCHEME = """### Question 1 (3 points)

Why has $-1$ no real square root?

=== BEGIN MARK SCHEME ===
- 2: SECRET-WORDING: says that squares
  are never negative.
  - Remark: Right about squares.
  - If missed: Think about the sign of a square.
- 1 (b): gives an example.

- 1-2 sentences are enough.
=== END MARK SCHEME ==="""
HIDDEN = "### BEGIN HIDDEN TESTS\nassert plot != 70707\n### END HIDDEN TESTS"
ANSWERS = {
    "ada": "Squares are never negative, as in $(-2)^2 = 4$.",
    "bo": "No idea.",
    "cy": "No  idea.\n",
    "di": "Squares are never negative.",
    "ed": "=1+1 <img src=x onerror='window.ran=1'><script>window.ran=1</script> [x](javascript:window.ran=1)",
    "flo": "It is imaginary, I read somewhere.",
}


@pytest.fixture(scope="session")
def graded_class(tmp_path_factory):
    cells = kit.homework()
    cells[10].source = SCHEME
    cells.append(
        kit.cell(
            "### BEGIN SOLUTION\nplot = 1\n### END SOLUTION\n" + HIDDEN,
            "draw",
            grade=True,
            solution=True,
            points=1,
        )
    )
    cells.append(kit.cell("Add a cell of your own.", "task", "markdown", task=True, locked=True, points=1))
    root = kit.make_course(
        tmp_path_factory.mktemp("class"), cells, f"{kit.TIGHT_LIMITS}\n{kit.SERVES_NBGRADER}"
    )
    kit.polygrade(root, "release")
    for student, text in ANSWERS.items():
        drawn = {"draw": "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"} if student == "ada" else {}
        notebook = kit.filled(kit.released(root), kit.RIGHT | {"why": text} | drawn)
        notebook["cells"] += [kit.cell("print('my own')")] if student == "ada" else []
        kit.submit(root, student, notebook, timestamp="2027-01-01 10:00:00 UTC")
    kit.polygrade(root, "grade", "hw")
    return root


@pytest.fixture
def root(graded_class, tmp_path):
    return shutil.copytree(graded_class, tmp_path / "course")


@pytest.fixture
def open_desk(root):
    with ExitStack() as cleanup:

        def start(*options):
            cleanup.callback((desk := Desk(root, *options)).kill)
            return desk

        yield start


@pytest.fixture
def desk(open_desk):
    return open_desk("--marker=ann", "--marker=ben")
