"""A course that polygrade 0.1.0 made, graded and exported keeps its scores, and its masters still work.

tests/first_release/make.py made it. These tests use only the commands, nbgrader's API and files, as a user does.
"""

import csv
import io
import json
import shutil
import tarfile
import zipfile
from contextlib import redirect_stdout

import pytest
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook

import kit
from kit import polygrade

PS5, PS6 = "ps5-bias-variance", "ps6-residuals"  # one of ours, and one of the instructor's own
MASTERS = ["ps1-features", "ps2-online-learning", "ps3-gradient-descent", "ps4-overfitting", PS5]
both = pytest.mark.parametrize("assignment", [PS5, PS6])


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """The course as that release left it. Tests change only copies of it."""
    folder = tmp_path_factory.mktemp("first-release")
    with tarfile.open(kit.REPOSITORY / "tests" / "first_release" / "course.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "course"


@pytest.fixture(scope="module")
def upgraded(old, tmp_path_factory):
    """After the changelog's first step: `grade`, for each assignment."""
    root = shutil.copytree(old, tmp_path_factory.mktemp("upgraded") / "course")
    with redirect_stdout(io.StringIO()) as output:
        for assignment in (PS5, PS6):
            polygrade(root, "grade", assignment)
    assert "5 graded, 0 unchanged" in output.getvalue() and "3 graded, 0 unchanged" in output.getvalue()
    return root


def copy_of(root, tmp_path):
    return shutil.copytree(root, tmp_path / "course")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def recorded(old, assignment):
    """That release's own export, by student."""
    return {row["student"]: row for row in rows(old.parent / "recorded" / f"{assignment}.csv")}


def in_gradebook(root, assignment):
    """All that nbgrader holds of the assignment, by student."""
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        return {
            work.student.id: {
                "times": (work.timestamp, work.extension),
                "grades": {
                    one.name: (one.auto_score, one.manual_score, one.extra_credit, one.needs_manual_grade)
                    for one in work.notebooks[0].grades
                },
                "comments": {
                    one.name: one.manual_comment for one in work.notebooks[0].comments if one.manual_comment
                },
            }
            for work in gradebook.assignment_submissions(assignment)
        }


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def was_rewritten(path, old, root):
    return (root / path).stat().st_mtime != (old / path).stat().st_mtime


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def words(element):
    return " ".join(element.get_text(" ").split())


def test_the_course_holds_marks_comments_extra_credit_and_lateness(old):
    ps5, ps6 = in_gradebook(old, PS5), in_gradebook(old, PS6)
    assert ps5["aquill"]["grades"]["trade-off"] == (None, 2, 0.5, False)
    assert ps5["jnunez"]["grades"]["mse-values"] == (0, 1.5, None, False)
    assert ps5["jnunez"]["comments"]["mse"] == "Only the mean is missing."
    assert ps6["jnunez"]["times"][1].days == 2
    assert {student: (row["total"], row["days_late"]) for student, row in recorded(old, PS5).items()} == {
        "aquill": ("20.5", "0"),
        "jnunez": ("12.25", "0"),
        "nhaddad": ("1", "2"),
        "sokafor": ("", "0"),
        "tberg": ("", ""),
        "wli": ("0", "0"),
    }


def test_until_it_is_graded_again_commands_ask_for_that_and_change_nothing(old, tmp_path):
    root = copy_of(old, tmp_path)
    for command in ("export", "report", "feedback"):
        assert f"run `polygrade grade {PS6}`" in kit.refusal(root, command, PS6)
    assert in_gradebook(root, PS6) == in_gradebook(old, PS6)
    for folder in ("exports", "reports", "feedback"):
        assert files(root / folder) == files(old / folder)


@both
def test_grading_keeps_every_score_mark_and_comment(old, upgraded, assignment):
    assert in_gradebook(upgraded, assignment) == in_gradebook(old, assignment)
    assert files(upgraded / "submitted") == files(old / "submitted")


def test_a_new_release_and_a_forced_regrade_keep_them_too(old, upgraded, tmp_path, capsys):
    root = copy_of(upgraded, tmp_path)
    polygrade(root, "release", PS6)
    polygrade(root, "grade", PS6, "--force")
    assert "3 graded, 0 unchanged" in capsys.readouterr().out
    assert in_gradebook(root, PS6) == in_gradebook(old, PS6)
    assert kit.exported(root, PS6) == recorded(old, PS6)


@both
def test_the_exports_give_the_same_grades(old, upgraded, assignment):
    name = f"{assignment}.csv"
    polygrade(upgraded, "export", assignment)
    assert was_rewritten(f"exports/{name}", old, upgraded)
    assert (upgraded / "exports" / name).read_bytes() == (old.parent / "recorded" / name).read_bytes()

    name = f"{assignment}-blackboard.csv"
    polygrade(upgraded, "export", assignment, "--lms")
    before, after = rows(old.parent / "recorded" / name), rows(upgraded / "exports" / name)
    (column,) = [title for title in before[0] if title.startswith(f"PS {assignment[2]}")]
    assert {row["Username"]: row[column] for row in after} == {
        row["Username"]: row[column] for row in before if row[column]
    }


@both
def test_feedback_gives_the_same_totals_comments_and_lateness(old, upgraded, assignment):
    polygrade(upgraded, "feedback", assignment, "--zip")
    totals = recorded(old, assignment)
    for student, work in in_gradebook(old, assignment).items():
        path, row = f"feedback/{student}/{assignment}/{assignment}.html", totals[student]
        assert was_rewritten(path, old, upgraded)
        text = words(page(upgraded / path).body)
        assert (f"Total {row['total']} / {row['max_score']}" if row["total"] else "not marked yet") in text
        assert (f"penalty of {row['penalty']} point" in text) == (row["penalty"] != "0")
        assert all(comment in text for comment in work["comments"].values())
        assert "HIDDEN TESTS" not in text and "MARK SCHEME" not in text


@both
def test_the_report_lists_the_same_students(old, upgraded, assignment):
    def students(root):
        table = page(root / "reports" / f"{assignment}.html").find_all("table")[-1]
        return [words(row) for row in table.select("tbody tr")]

    polygrade(upgraded, "report", assignment)
    assert was_rewritten(f"reports/{assignment}.html", old, upgraded)
    assert len(students(old)) == 6
    assert students(upgraded) == students(old)


@pytest.mark.parametrize("course", ["old", "upgraded"])
def test_the_marking_sheet_has_every_answer_mark_and_comment(old, course, request, tmp_path):
    root = copy_of(request.getfixturevalue(course), tmp_path)
    polygrade(root, "mark", PS5, "--export", "marks.csv")
    sheet = {
        (student, row["question"].split("/")[1]): (row["answer"], row["score"], row["comment"])
        for row in rows(root / "marks.csv")
        for student in row["students"].split()
    }
    expected = {}
    for student, work in in_gradebook(old, PS5).items():
        notebook = json.loads((old / "submitted" / student / PS5 / f"{PS5}.ipynb").read_bytes())
        for name in ("best-order", "training-error", "trade-off"):
            answer = "".join(notebook["cells"][kit.find(notebook, name)]["source"])
            score = work["grades"][name][1]
            expected[student, name] = (
                "" if "YOUR ANSWER HERE" in answer else answer,
                "" if score is None else f"{score:g}",
                work["comments"].get(name, ""),
            )
    assert sheet == expected
    assert sheet["sokafor", "trade-off"] == ("They trade.", "", "")


def test_a_further_download_keeps_the_old_attempts_and_marks(old, tmp_path):
    root = copy_of(old, tmp_path)
    work = {name: (old / "submitted" / name / PS6 / f"{PS6}.ipynb").read_text() for name in ("aquill", "wli")}
    download = {
        "ps6_wli_attempt_2021-03-12-09-00-00_ps6.ipynb": work["wli"].replace("blue", "red"),
        "ps6_tberg_attempt_2021-03-11-09-00-00_ps6.ipynb": work["aquill"],
        # Older than the two attempts that are there, so it must not take over.
        "ps6_aquill_attempt_2021-03-09-09-00-00_ps6.ipynb": work["wli"],
    }
    (root / "more.zip").write_bytes(kit.zipped(download))
    polygrade(root, "collect", PS6, "more.zip", "--roster", "roster.csv")
    polygrade(root, "grade", PS6)

    kept = files(root / "collected")
    attempts = {path: data for path, data in files(old / "collected").items() if path.suffix == ".ipynb"}
    assert len(attempts) == 10 and attempts.items() <= kept.items()
    before, after = (json.loads((one / "collected" / PS6 / "record.json").read_text()) for one in (old, root))
    for student, history in before["students"].items():
        for attempt in history["attempts"]:
            assert any(attempt.items() <= one.items() for one in after["students"][student]["attempts"])

    was, now = recorded(old, PS6), kit.exported(root, PS6)
    assert {student for student in now if now[student] != was[student]} == {"wli", "tberg"}
    assert (now["wli"]["plot-test"], now["wli"]["pattern"], now["wli"]["total"]) == ("3", "2", "6.2")
    assert now["tberg"]["automatic"] == "5"


@pytest.mark.parametrize("assignment", MASTERS)
def test_its_masters_still_release(old, assignment, tmp_path, capsys):
    root = copy_of(old, tmp_path)
    polygrade(root, "release", assignment)
    assert f"{assignment}: 15 automatic and 5 written points" in capsys.readouterr().out
    with zipfile.ZipFile(root / "release" / f"{assignment}.zip") as release:
        names = release.namelist()
    assert any(name.endswith(f"{assignment}.ipynb") for name in names)
    assert any(name.endswith("polylab/check.py") for name in names)
    assert not any("reference/" in name for name in names)
