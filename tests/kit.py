"""Small courses and simulated submissions for tests."""

import atexit
import copy
import csv
import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import chdir, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import nbformat
import pytest

from polygrade import cli
from polygrade.course.folder import Course
from polygrade.course.materials import read_materials
from polygrade.course.starter import copy_course
from polygrade.grading.assignment import prepare
from polygrade.grading.grader import Grader
from polygrade.publish.student_view import student_view
from polygrade.repair.rebuild import model_answers as model_answers
from polygrade.repair.submission import Submission
from polygrade.run import host

USUAL_SURROUNDINGS = os.getpid(), tempfile.gettempdir(), *map(os.environ.get, host.PASSED_ON)
REPOSITORY = Path(__file__).parents[1]
TIGHT_LIMITS = """
c.Limits.cell_seconds = 0.7
c.Limits.memory_mb = 300
c.Limits.cell_output_mb = 2
c.Limits.disk_mb = 8
c.Limits.files = 60
c.Limits.processes = 6
c.Limits.submission_mb = 2
"""


def cell(source, name=None, kind="code", **flags):
    made = (nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell)(source)
    if name:
        made.id = f"id-{name}"
        defaults = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
        made.metadata.nbgrader = {**defaults, "grade_id": name, **flags}
    return made


def given(name, source, kind="code"):
    return cell(source, name, kind, locked=True)


def answer(name, head, body):
    return cell(f"{head}\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION", name, solution=True)


def checks(name, points, visible, hidden=None):
    tail = f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS" if hidden else ""
    return cell(visible + tail, name, grade=True, locked=True, points=points)


def written(name, points, model):
    return cell(model, name, "markdown", grade=True, solution=True, points=points)


def homework():
    return [
        given(
            "title", "# Homework\n\nTwo small functions on numbers, and a question about them.", "markdown"
        ),
        given("setup", "import math\nfrom numpy.testing import assert_allclose\nimport helper"),
        cell("factor = 2"),
        given("double-text", "Write `double`, which returns twice its argument.", "markdown"),
        answer("double", "def double(x):", "return x * factor"),
        checks("double-test", 1, "assert double(2) == 4", "assert double(70707) == 141414"),
        given("root-text", "Write `root`, which returns the square root of its argument.", "markdown"),
        answer("root", "def root(x):", "return math.sqrt(x)"),
        checks("root-test", 2, "assert_allclose(root(9), 3)", "assert_allclose(root(81018001), 9001)"),
        checks("data-test", 4, "assert abs(root(helper.read()) - 5) < 1e-9"),
        given("why-text", "Why does a negative number have no real square root?", "markdown"),
        written(
            "why", 3, "MODEL-ANSWER: because squares are never negative, whatever the sign of the number."
        ),
        given("closing", "print('the end')"),
    ]


SERVES_NBGRADER = "import polygrade.nbgrader_hooks\nc.Polygrade.serves_nbgrader = True"
RIGHT = {"double": "def double(x):\n    return x + x", "root": "def root(x):\n    return x ** 0.5"}
FULL = {"double-test": 1, "root-test": 2, "data-test": 4}
HELPER_FILES = {"helper.py": "def read():\n    return int(open('number.txt').read())\n", "number.txt": "25"}


def write_master(root, cells, name="hw", language="python"):
    folder = root / "source" / "hw"
    folder.mkdir(parents=True, exist_ok=True)
    kernel = {"name": "python3", "display_name": "Python 3", "language": language}
    cells = copy.deepcopy(cells)
    for number, one in enumerate(cells):
        one.id = one.id if "nbgrader" in one.metadata else f"open-{number}"
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / f"{name}.ipynb"
    )


def make_course(root, cells=None, settings=""):
    """A course with one assignment, `hw`."""
    write_master(root, homework() if cells is None else cells)
    for name, text in HELPER_FILES.items():
        (root / "source" / "hw" / name).write_text(text)
    (root / "nbgrader_config.py").write_text(f"c = get_config()\n{settings}\n")
    return root


def our_course(root, assignment, settings=""):
    """A copy of our course with only this assignment."""
    copy_course(root)
    for folder in (root / "source").iterdir():
        if folder.name != assignment:
            shutil.rmtree(folder)
    with (root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Polygrade.seed = 12345678987654321\n{settings}\n")
    return root


def find(notebook, name):
    """The position of the cell with this grade id."""
    return [one["metadata"].get("nbgrader", {}).get("grade_id") for one in notebook["cells"]].index(name)


def filled(released, answers, after=None):
    """A release with these answers, and with new code cells after the cells that `after` names."""
    notebook = json.loads(released)
    for name, source in answers.items():
        notebook["cells"][find(notebook, name)]["source"] = source
    for name, source in (after or {}).items():
        notebook["cells"].insert(find(notebook, name) + 1, cell(source))
    return notebook


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, as_bytes(data))
    return buffer.getvalue()


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


@dataclass
class Lab:
    course: Course
    grader: Grader

    @classmethod
    @contextmanager
    def open(cls, engine, root):
        course = Course.open(root)
        (assignment,) = course.assignments()
        plan = prepare(course, assignment, read_materials(course, assignment), engine, isolated=True)
        with engine.grader(plan) as grader:
            yield cls(course, grader)

    @property
    def master(self):
        return self.grader.plan.notebooks[0]

    def notebook(self, answers=RIGHT, after=None):
        return filled(self.master.released, answers, after)

    def grade(self, notebook):
        return self.grade_files({f"{self.master.name}.ipynb": notebook})

    def grade_files(self, files):
        return self.grader.grade(Submission("ada", {name: as_bytes(data) for name, data in files.items()}))

    def try_code(self, source):
        """What a new cell printed, or the name of the error that it raised."""
        last = [one.name for one in self.master.cells if one.name][-1]
        result = self.grade(self.notebook({}, after={last: source}))
        outputs = json.loads(result.files[f"{self.master.name}.ipynb"])["cells"][-1]["outputs"]
        return "".join(output.get("text") or output.get("ename", "") for output in outputs).strip()


def points(result):
    """The points of each test."""
    return {score.cell: score.points for score in result.scores if score.cell.endswith("-test")}


def notes(result):
    return " | ".join(note.text for note in result.notes)


def seen_by_student(result):
    """Everything of a result that can reach its student."""
    notebooks = [json.loads(data) for name, data in result.files.items() if name.endswith(".ipynb")]
    for notebook in notebooks:
        student_view(notebook)
    others = {name: data for name, data in result.files.items() if not name.endswith(".ipynb")}
    return repr([notebooks, others, [(score.hint, score.mistake) for score in result.scores]])


def released(root, assignment="hw", name=None):
    return (root / "release" / assignment / f"{name or assignment}.ipynb").read_text()


def submit(root, student, notebook, assignment="hw", name=None, timestamp=None):
    folder = root / "submitted" / student / assignment
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name or assignment}.ipynb").write_bytes(as_bytes(notebook))
    if timestamp:
        (folder / "timestamp.txt").write_text(timestamp)


class SharedHost(host.Host):
    """Serves one command after another, since starting a host takes longer than most tests."""

    started = {}

    @classmethod
    def get(cls, *, preloads=True):
        surroundings = os.getpid(), tempfile.gettempdir(), *map(os.environ.get, host.PASSED_ON)
        if not preloads or surroundings != USUAL_SURROUNDINGS:
            return cls.__base__(preloads=preloads)
        if not cls.started:
            cls.started["host"] = cls()
            atexit.register(cls.__base__.close, cls.started["host"])
        vars(cls.started["host"]).pop("backend", None)
        return cls.started["host"]

    def close(self):
        pass


def polygrade(root, *words):
    """Run a command in this process."""
    with chdir(root), patch.object(host, "Host", SharedHost.get):
        cli.main(list(map(str, words)))


def command(root, *words, **options):
    """Run `python -m ...` in a process of its own."""
    return subprocess.run(
        [sys.executable, "-m", *map(str, words)], cwd=root, capture_output=True, text=True, **options
    )


def refusal(root, *words):
    """The one line with which a command stops."""
    with pytest.raises(SystemExit) as stopped:
        polygrade(root, *words)
    assert isinstance(stopped.value.code, str) and "\n" not in stopped.value.code
    return stopped.value.code


def configure(root, *lines):
    with (root / "nbgrader_config.py").open("a") as config:
        config.write("".join(f"{line}\n" for line in lines))


def nbgrader(root, *words, fails=False):
    """Run stock nbgrader, without the import that doubles its start-up."""
    start = (
        "import sys; sys.modules['rfc3987_syntax'] = None; from nbgrader.apps.nbgraderapp import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", start, *words], cwd=root, capture_output=True, text=True)
    assert bool(done.returncode) == fails, done.stderr
    return done


def exported(root, assignment="hw"):
    polygrade(root, "export", assignment)
    with open(root / "exports" / f"{assignment}.csv", encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def stored_grades(root):
    """Every grade in gradebook.db, read without polygrade: (automatic, manual, needs a marker)."""
    query = """
        select student_id, notebook.name, base_cell.name, auto_score, manual_score, needs_manual_grade from grade
        join base_cell on base_cell.id = cell_id join notebook on notebook.id = base_cell.notebook_id
        join submitted_notebook on submitted_notebook.id = grade.notebook_id
        join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id
    """
    with closing(sqlite3.connect(root / "gradebook.db", timeout=30)) as database:
        return {row[:3]: row[3:] for row in database.execute(query)}


def mark(root, student, name, score, comment=None, assignment="hw", notebook=None):
    """Give a mark as Formgrader does."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        grade = gradebook.find_grade(name, notebook or assignment, assignment, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(name, notebook or assignment, assignment, student).manual_comment = comment
        gradebook.db.commit()
