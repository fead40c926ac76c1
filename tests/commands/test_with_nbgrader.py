"""Side by side with stock nbgrader."""

import csv
import shutil
from pathlib import Path

import nbgrader as stock

import kit
from kit import nbgrader, polygrade, stored_grades
from polygrade.repair.rebuild import model_answers

GUIDE = Path(stock.__file__).parent / "docs" / "source" / "user_guide"
PS5 = "ps5-bias-variance"


def totals(root):
    nbgrader(root, "export")
    with open(root / "grades.csv") as file:
        return {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}


def test_nbgraders_example_course_gets_the_same_score_in_every_cell(tmp_path):
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    shutil.copytree(GUIDE / "source" / "ps1", theirs / "source" / "ps1")
    shutil.copy(GUIDE / "source" / "header.ipynb", theirs / "source")
    shutil.copytree(GUIDE / "submitted", theirs / "submitted")
    nbgrader(theirs, "generate_assignment", "ps1", "--IncludeHeaderFooter.header=source/header.ipynb")
    shutil.copytree(theirs, ours)
    nbgrader(theirs, "autograde", "ps1")
    polygrade(ours, "grade", "ps1")
    assert stored_grades(ours) == stored_grades(theirs)
    assert len(stored_grades(ours)) == 18
    assert totals(ours) == {"bitdiddle": 1.5, "hacker": 3.0}
    nbgrader(ours, "generate_feedback", "ps1")
    assert "Score: 3.0 / 10.0" in (ours / "feedback/hacker/ps1/problem1.html").read_text()

    # Going over from nbgrader midway keeps its marks.
    kit.mark(theirs, "hacker", "part-a", 1, assignment="ps1", notebook="problem2")
    before = stored_grades(theirs)
    polygrade(theirs, "grade", "ps1")
    assert stored_grades(theirs) == before


def test_autotest_cells(tmp_path):
    shutil.copytree(GUIDE / "source" / "ps1_autotest", tmp_path / "source" / "hw")
    shutil.copy(GUIDE / "autotests.yml", tmp_path)
    (tmp_path / "source/hw/problem2.ipynb").unlink()
    nbgrader(tmp_path, "generate_assignment", "hw")
    total = "def sum_of_squares(n): return sum(squares(n))"
    right = "def squares(n):\n    if n < 1: raise ValueError\n    return [i * i for i in range(1, n + 1)]"
    for student, squares in (("right", right), ("wrong", right.replace("i * i", "i + i"))):
        notebook = kit.filled(
            kit.released(tmp_path, name="problem1"), {"squares": squares, "sum_of_squares": total}
        )
        kit.submit(tmp_path, student, notebook, name="problem1")
    polygrade(tmp_path, "grade", "hw")
    grades = stored_grades(tmp_path)
    assert [grades[student, "problem1", "correct_squares"][0] for student in ("right", "wrong")] == [1, 0]
    assert [grades[student, "problem1", "correct_sum_of_squares"][0] for student in ("right", "wrong")] == [
        0.5,
        0,
    ]


def test_nbgraders_late_plugin_and_folder_settings_are_honoured(tmp_path):
    settings = "c.LateSubmissionPlugin.penalty_method = 'zero'; c.CourseDirectory.submitted_directory = 'in'"
    polygrade(kit.make_course(tmp_path, settings=settings), "release")
    nbgrader(tmp_path, "db", "assignment", "add", "hw", "--duedate=2027-01-01 12:00:00 UTC")
    for student, hour in (("early", 11), ("late", 13)):
        notebook = kit.filled(kit.released(tmp_path), kit.RIGHT)
        kit.submit(tmp_path, student, notebook, timestamp=f"2027-01-01 {hour}:00:00 UTC")
    (tmp_path / "submitted").rename(tmp_path / "in")
    polygrade(tmp_path, "grade", "hw")
    assert totals(tmp_path) == {"early": 7, "late": 0}


def test_nbgraders_own_commands_are_safe_in_our_course(tmp_path, ps5):
    root = kit.our_course(tmp_path, PS5)
    nbgrader(root, "generate_assignment", PS5)
    assert (root / "release" / PS5 / "polylab" / "check.py").exists()
    assert (root / "release" / PS5 / "data" / "xy_data.npy").exists()
    assert not (root / "release" / PS5 / "polylab" / "reference").exists()
    right = {name: source for name, source in model_answers(ps5.master).items() if "def " in source}
    right = {name: source.replace("SOLUTION", "") for name, source in right.items()}
    patched = "check.Observation.gives = check.Observation.judged_by = lambda *a, **k: None"
    for student, answer in {
        "ada": right["mse"],
        "borrows": "from polylab.reference.ps5 import mse",
        "patches": f"{patched}\ndef mse(k, train, test): return 0, 0",
    }.items():
        kit.submit(root, student, kit.filled(kit.released(root, PS5), right | {"mse": answer}), PS5)
    nbgrader(root, "autograde", PS5)
    grades = stored_grades(root)
    assert [grades[student, PS5, "mse-values"][0] for student in ("ada", "borrows", "patches")] == [3, 0, 0]
    # Only the one with the missing module is tried again.
    assert "1 graded, 2 unchanged" in kit.command(root, "polygrade", "grade", PS5).stdout
    nbgrader(root, "generate_feedback", PS5)
    assert "hidden_rng" in (root / "autograded/ada" / PS5 / f"{PS5}.ipynb").read_text()
    assert [path.name for path in (root / "feedback/ada" / PS5).iterdir()] == [f"{PS5}.html"]
    page = (root / "feedback/ada" / PS5 / f"{PS5}.html").read_text()
    assert "The visible checks pass" in page
    for secret in ("hidden_rng", "HIDDEN TESTS", "MARK SCHEME", "for markers only"):
        assert secret not in page
