"""Makes course.tar.xz: a course with a simulated class, as polygrade 0.1.0 (commit 155702b) left it.

    python tests/first_release/make.py PATH/TO/THAT/RELEASE/bin/polygrade

The archive holds `course/`, and `recorded/` with that release's own exports of it. It stands for what users
have on their disks, so never make it again with a later release, or in order to pass a test.
"""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

PS5, PS6 = "ps5-bias-variance", "ps6-residuals"
ROSTER = """\
"Last Name","First Name","Username","Student ID","PS 5 [Total Pts: 100 Score] |6604","PS 6 [Total Pts: 8 Score] |6605"
"Quill","Ada","aquill","0042","",""
"Núñez","José","jnunez","0043","",""
"李","伟","wli","0044","",""
"Haddad","Noor","nhaddad","0045","",""
"Okafor","Sam","sokafor","0046","",""
"Berg","Tove","tberg","0047","",""
"""
DEADLINES = """
c.Deadlines.timezone = "America/New_York"
c.Deadlines.due = {"ps5": "2021-03-04 23:59", "ps6": "2021-03-11"}
c.Deadlines.percent_per_day = 10
c.Deadlines.grace_minutes = 15
c.Deadlines.extensions = {"ps5": {"sokafor": 2}}
c.Deadlines.days_late = {"ps6": {"wli": 1}}
"""

# The instructor's own assignment is the example in that release's manual, with a plain test and a question added.
PLOT = """\
def plot_residuals(axis, p, x, y):
    ### BEGIN SOLUTION
    residuals = y - np.polyval(p, x)
    axis.plot(x, residuals, "o", color="red")
    return residuals
    ### END SOLUTION"""
PLOT_TEST = '''\
"""plot_residuals draws and returns the residuals."""

_plot = check.plot("plot_residuals", [2, 0], np.array([0.0, 1.0]), np.array([1.0, 5.0]))
with _plot.drawing() as _drawing:
    _drawing.has_points(color="red", x=[0, 1], y=[1, 3])
check.passed()
### BEGIN HIDDEN TESTS
_rng = check.hidden_rng()
_inputs = _rng.normal(size=3), _rng.normal(size=8), _rng.normal(size=8)
check.plot("plot_residuals", *_inputs).judged_by("ps6.residual_plot")
### END HIDDEN TESTS'''
WORST = (
    "def worst(residuals):\n    ### BEGIN SOLUTION\n    return max(map(abs, residuals))\n    ### END SOLUTION"
)
WORST_TEST = (
    "assert worst([1, 2]) == 2\n### BEGIN HIDDEN TESTS\nassert worst([1, -7]) == 7\n### END HIDDEN TESTS"
)
REFERENCE = """\
import numpy as np

from polylab.check import require
from polylab.drawing import Drawing
from polylab.judge import expected, verdict


@expected(
    rtol=1e-8, mistakes={"The subtraction is the wrong way round.": lambda p, x, y: np.polyval(p, x) - y}
)
def residuals(p, x, y):
    return y - np.polyval(p, x)


@verdict
def residual_plot(plot, p, x, y):
    drawing = Drawing(plot).has_points(color="red", x=x, y=residuals(p, x, y))
    require(np.allclose(drawing.returned, residuals(p, x, y)), "The function should return the residuals.")
"""

# (assignment, student, cell): (score, extra credit, comment). Sam's `trade-off` is left unmarked.
MARKS = {
    (PS5, "aquill", "best-order"): (1, None, "Both sides are there."),
    (PS5, "aquill", "training-error"): (2, None, None),
    (PS5, "aquill", "trade-off"): (2, 0.5, "Très bien, and half a point more."),
    (PS5, "jnunez", "best-order"): (0.5, None, "Say why, José."),
    (PS5, "jnunez", "training-error"): (0, None, "Training error cannot rise."),
    (PS5, "jnunez", "trade-off"): (1.25, None, None),
    (PS5, "jnunez", "mse-values"): (1.5, None, None),
    (PS5, "jnunez", "mse"): (None, None, "Only the mean is missing."),
    (PS5, "nhaddad", "best-order"): (1, None, "Right, though late."),
    (PS5, "sokafor", "best-order"): (0.75, None, "Better than the first attempt."),
    (PS6, "aquill", "pattern"): (3, None, "A clear account."),
    (PS6, "jnunez", "pattern"): (1, None, "Which curve?"),
    (PS6, "jnunez", "worst-test"): (None, 1, None),
    (PS6, "wli", "pattern"): (2, None, "Nearly all of it."),
}


def cell(name, source, kind="code", **flags):
    made = getattr(nbformat.v4, f"new_{kind}_cell")(source, id=name)
    defaults = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
    made.metadata.nbgrader = {**defaults, "grade_id": name, **flags}
    return made


def write_ps6(course):
    model = "=== BEGIN SOLUTION ===\nThe degree is too low.\n=== END SOLUTION ==="
    cells = [
        cell("setup", "import numpy as np\n\nfrom polylab import check", locked=True),
        cell("plot-residuals", PLOT, solution=True),
        cell("plot-test", PLOT_TEST, grade=True, locked=True, points=3),
        cell("worst", WORST, solution=True),
        cell("worst-test", WORST_TEST, grade=True, locked=True, points=2),
        cell("question", "What does a curve in the residuals mean?", "markdown", locked=True),
        cell("pattern", model, "markdown", grade=True, solution=True, points=3),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (course / "source" / PS6).mkdir()
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, course / "source" / PS6 / f"{PS6}.ipynb")
    (course / "reference").mkdir()
    (course / "reference" / "ps6.py").write_text(REFERENCE)


def from_bank(course, kind):
    """The first right or wrong answer to each question of ps5."""
    return {
        path.stem: re.search(rf"(?ms)^# %% {kind}:.*?\n(?:# hint:.*?\n)?(.*?)(?=^# %%|\Z)", path.read_text())[
            1
        ].strip()
        for path in (course / "bank" / PS5).iterdir()
        if path.suffix != ".toml"
    }


def attempts(course):
    """For each assignment, its attempts as (student, time, answers). Tove hands in nothing."""
    right, wrong = from_bank(course, "right"), from_bank(course, "wrong")
    slips = ["mse", "fit-variance", "diagnosis", "best-order", "training-error", "trade-off"]
    some = {name: right[name] for name in ("squared-bias", "fit-variance", "total-error", "diagnosis")}
    plot, worst = (re.sub(r" *###.*\n?", "", text) for text in (PLOT, WORST))
    ps6 = {"plot-residuals": plot, "worst": worst, "pattern": "The model misses a bend in the data."}
    return {
        PS5: [
            ("aquill", "03-04-21-35-07", right),
            ("jnunez", "03-05-00-05-00", right | {name: wrong[name] for name in slips}),  # within the grace
            ("wli", "03-03-10-00-00", {}),
            ("nhaddad", "03-06-09-00-00", some | {"best-order": "Order 2, since the points bend once."}),
            ("sokafor", "03-02-09-00-00", {"diagnosis": wrong["diagnosis"]}),
            ("sokafor", "03-06-20-00-00", some | {"best-order": "A parabola.", "trade-off": "They trade."}),
        ],
        PS6: [
            ("aquill", "03-10-08-00-00", {"worst": worst}),
            ("aquill", "03-11-23-30-00", ps6),
            ("jnunez", "03-14-12-00-00", ps6 | {"worst": "worst = max", "pattern": "It is curved."}),
            (
                "wli",
                "03-10-12-00-00",
                ps6 | {"plot-residuals": plot.replace("red", "blue"), "pattern": "Underfit."},
            ),
        ],
    }


def write_download(path, course, assignment, handed_in):
    """A zip with Blackboard's file names."""
    with zipfile.ZipFile(path, "w") as download:
        for student, time, answers in handed_in:
            notebook = json.loads((course / "release" / assignment / f"{assignment}.ipynb").read_text())
            for one in notebook["cells"]:
                one["source"] = answers.get(
                    one["metadata"].get("nbgrader", {}).get("grade_id"), one["source"]
                )
            name = f"{assignment[:3]}_{student}_attempt_2021-{time}_{assignment}.ipynb"
            download.writestr(name, json.dumps(notebook))


def mark(course):
    """Enter marks, comments, extra credit and an extension as Formgrader does."""
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        for (assignment, student, name), (score, extra, comment) in MARKS.items():
            if score is not None or extra:
                grade = gradebook.find_grade(name, assignment, assignment, student)
                grade.manual_score, grade.extra_credit, grade.needs_manual_grade = score, extra, False
            if comment:
                gradebook.find_comment(name, assignment, assignment, student).manual_comment = comment
        gradebook.db.commit()
        gradebook.grant_extension(PS6, "jnunez", days=2)


def pack(folder, command, archive):
    """Tracebacks in graded notebooks name the libraries' files. Those paths are cut; nothing else is changed."""
    installed = Path(command).parents[1]
    private = [os.fsencode(path) + b"/" for path in (installed, tempfile.gettempdir(), Path.home())]
    with tarfile.open(archive, "w:xz") as tar:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            data = path.read_bytes()
            if path.is_relative_to(folder / "course" / "autograded") or path.suffix == ".html":
                data = data.replace(private[0], b"")
            if found := re.search(b"|".join(map(re.escape, private)), data):
                sys.exit(f"{path} holds a path of this machine: {data[found.start() :][:100]}")
            entry = tarfile.TarInfo(path.relative_to(folder).as_posix())
            entry.size, entry.mode, entry.mtime = len(data), path.stat().st_mode, int(path.stat().st_mtime)
            tar.addfile(entry, io.BytesIO(data))


def main(command):
    def polygrade(*words):
        subprocess.run([command, *words], cwd=course, check=True)

    if subprocess.check_output([command, "--version"], text=True).split() != ["polygrade", "0.1.0"]:
        sys.exit(f"{command} is not the first release.")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        course, download = folder / "course", folder / "download.zip"
        course.mkdir()
        polygrade("init", ".")
        write_ps6(course)
        (course / "roster.csv").write_text(ROSTER, "utf-8")
        with (course / "nbgrader_config.py").open("a") as config:
            config.write(DEADLINES)
        for assignment, handed_in in attempts(course).items():
            polygrade("release", assignment)
            write_download(download, course, assignment, handed_in)
            polygrade("collect", assignment, download, "--roster", "roster.csv")
            polygrade("grade", assignment)
        download.unlink()
        mark(course)
        for assignment in (PS5, PS6):
            polygrade("feedback", assignment, *["--zip"] * (assignment == PS6))
            polygrade("report", assignment)
            polygrade("export", assignment)
            polygrade("export", assignment, "--lms")
        shutil.copytree(course / "exports", folder / "recorded", ignore=shutil.ignore_patterns("*.zip"))
        pack(folder, command, Path(__file__).with_name("course.tar.xz"))


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).absolute()))
