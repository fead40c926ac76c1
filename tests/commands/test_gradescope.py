"""The Gradescope zip, unpacked and run as Gradescope runs it."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest

import kit
from polygrade.authoring.bank import read_bank
from polygrade.demo.students import simulate_class
from polygrade.kernel.isolation import users

PS5 = "ps5-bias-variance"
AS_ROOT = os.geteuid() == 0


@pytest.fixture(scope="module")
def bundle(ps5):
    kit.polygrade(ps5.course.root, "gradescope", PS5)
    return ps5.course.root / "gradescope" / f"{PS5}.zip"


def python_for_all_users():
    """As root, student code may run as another user, who must be able to read Python and the libraries."""

    def is_open(path):
        return not AS_ROOT or all(folder.stat().st_mode & 0o001 for folder in Path(path).resolve().parents)

    pythons = [sys.executable, f"/usr/bin/python{sysconfig.get_python_version()}"]
    usable = [python for python in pythons if os.path.exists(python) and is_open(python)]
    if not usable or not is_open(sysconfig.get_path("purelib")):
        pytest.skip("this Python environment is closed to other users")
    return usable[0]


@pytest.fixture
def container(bundle):
    """/autograder after setup.sh, but with this environment's packages in place of a download."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        with zipfile.ZipFile(bundle) as archive:
            archive.extractall(root / "source")
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "submission").mkdir()
        subprocess.run([python_for_all_users(), "-m", "venv", "--without-pip", root / "venv"], check=True)
        (packages,) = root.glob("venv/lib/*/site-packages")
        (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
        yield root


def run(root, files):
    for name, content in files.items():
        (root / "submission" / name).write_bytes(kit.as_bytes(content))
    done = subprocess.run(["bash", "run_autograder"], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0
    print(done.stdout, done.stderr)  # shown if the test fails
    return json.loads((root / "results" / "results.json").read_text())


def test_it_gives_the_scores_of_grade(ps5, container):
    student = list(simulate_class(ps5.master.released, read_bank(ps5.course.root, PS5), 4))[3]
    local = ps5.grade(student.notebook)
    results = run(container, {"my work.ipynb": student.notebook})
    scored = {test["name"]: test for test in results["tests"] if "score" in test}
    written = {cell.name for cell in ps5.master.cells if cell.written}
    expected = {score.cell: (score.points, score.hint) for score in local.scores if score.cell not in written}
    assert {name: (test["score"], test["output"]) for name, test in scored.items()} == expected
    assert 0 < results["score"] == local.points < 15
    assert {test["visibility"] for test in scored.values()} == {"after_published"}
    assert "hidden one" not in json.dumps(
        [test for test in results["tests"] if test["visibility"] == "visible"]
    )


@pytest.mark.skipif(bool(users.unavailable()), reason="this takes root, and would close a container's /tmp")
def test_without_landlock_student_code_cannot_reach_the_source_or_the_results(ps5, container):
    (container / "source" / "lib" / "py_landlock.py").write_text("raise OSError('not in this kernel')")
    (container / "submission_metadata.json").write_text("{}")
    attempts = f"""
refused = 0
for path, mode in [('source/plan.pickle', 'rb'), ('source/lib/polylab/reference/ps5.py', 'r'),
                   ('results/results.json', 'w'), ('run_autograder', 'a'), ('submission_metadata.json', 'r')]:
    try:
        open('{container}/' + path, mode)
    except (PermissionError, FileNotFoundError):
        refused += 1
diagnosis = 'd' if refused == 5 else 'a'
"""
    results = run(container, {f"{PS5}.ipynb": ps5.notebook({"diagnosis": attempts})})
    assert [test["name"] for test in results["tests"] if test.get("score")] == ["diagnosis-choice"]


def test_the_time_can_be_raised_to_gradescopes_longest(bundle, tmp_path, capsys):
    def times(path):
        with zipfile.ZipFile(path) as archive:
            return archive.read("seconds"), pickle.loads(archive.read("plan.pickle"))[
                "plan"
            ].limits.notebook_seconds

    kit.make_course(tmp_path, settings="c.Limits.notebook_seconds = 600")
    kit.polygrade(tmp_path, "gradescope", "hw", "--minutes", "40")
    assert "timeout to 40 minutes. A notebook gets 480 s" in capsys.readouterr().out
    assert (times(bundle), times(tmp_path / "gradescope" / "hw.zip")) == ((b"570", 120), (b"2370", 480))


def test_unreadable_work_is_told_why(container):
    results = run(container, {f"{PS5}.ipynb": "%PDF-1.7"})
    assert "not your grade" in results["output"] and "is a PDF" in results["output"]


def test_results_are_valid_when_the_grader_cannot_start(container):
    shutil.rmtree(container / "venv")
    assert "The autograder failed" in run(container, {})["output"]
