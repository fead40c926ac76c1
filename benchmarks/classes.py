"""Builds the courses that the benchmarks grade, each with a simulated class in which no two notebooks are alike."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from polygrade.authoring.bank import read_bank
from polygrade.course.starter import copy_course
from polygrade.demo.students import simulate_class

HERE = Path(__file__).parent
BIN = Path(sys.executable).parent
OURS = sorted(path.name for path in (HERE.parent / "source").iterdir())
FOREIGN = ["nbgrader-example", "three-figures", "slow-import", "large-frame"]
# nbgrader's own executor, in place of our hooks. Like ours, it is told not to fail a test for a warning.
STOCK_SETTINGS = """
c.Polygrade.serves_nbgrader = False
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "."
"""


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    peak_mb: float


def timed(folder: Path, *command: str | Path) -> Timing:
    """Run a whole command, as a user would. Memory is that of its largest process."""
    environment = os.environ | {"PATH": os.pathsep.join([str(BIN), os.environ["PATH"]])}
    start = time.perf_counter()
    with open(folder / "command.log", "w") as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    if status:
        sys.exit(f"{command} failed:\n{(folder / 'command.log').read_text()[-3000:]}")
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1024)


def compile_bytecode() -> None:
    """Without it, nbgrader's many short-lived kernels would look far slower than they are."""
    for folder in (sysconfig.get_path("purelib"), HERE.parent / "autograder"):
        compileall.compile_dir(folder, quiet=2, workers=0)


def make_course(root: Path, name: str) -> str:
    """Makes and releases a course, and returns the name of its assignment."""
    if name in OURS:
        copy_course(root)
        timed(root, "polygrade", "release", name)
        return name
    if (HERE / name / "source").exists():
        shutil.copytree(HERE / name / "source", root / "source" / name)
    else:
        guide = Path(find_spec("nbgrader").origin).parent / "docs" / "source" / "user_guide"
        shutil.copytree(guide / "source" / "ps1", root / "source" / name)
        (root / "source" / name / "problem2.ipynb").unlink()  # it has no code, and would flatter us
    shutil.copytree(HERE / name / "bank", root / "bank" / name)
    (root / "nbgrader_config.py").write_text("c = get_config()\n")
    timed(root, "nbgrader", "generate_assignment", name)
    return name


def simulated_notebooks(root: Path, assignment: str, size: int, seed: int) -> dict[str, tuple[str, str]]:
    """Each student's file name and text."""
    (released,) = (root / "release" / assignment).glob("*.ipynb")
    students = simulate_class(released.read_text(), read_bank(root, assignment), size, seed)
    notebooks = {}
    for student in students:
        student.notebook["metadata"]["simulated_student"] = student.number  # even the blank ones differ
        notebooks[f"s{student.number:04}"] = released.name, json.dumps(student.notebook)
    return notebooks


def copy_with_class(
    course: Path, name: str, assignment: str, notebooks: dict[str, tuple[str, str]], *, stock: bool = False
) -> Path:
    root = Path(shutil.copytree(course, course.with_name(name)))
    for student, (file, text) in notebooks.items():
        (folder := root / "submitted" / student / assignment).mkdir(parents=True)
        (folder / file).write_text(text)
    if stock:
        with open(root / "nbgrader_config.py", "a") as settings:
            settings.write(STOCK_SETTINGS)
    return root
