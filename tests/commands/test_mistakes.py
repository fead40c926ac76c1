"""A mistake gets one clear line and a non-zero exit, and loses nothing."""

import shutil

import pytest

import kit
from kit import polygrade, refusal
from polygrade.course.folder import Course


@pytest.mark.parametrize(
    "command", ["release", "grade", "feedback", "report", "export", "audit", "gradescope"]
)
def test_wrong_folder_and_wrong_assignment(course, tmp_path_factory, command):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    assert "is not a course folder" in refusal(elsewhere, command, "hw")
    assert not list(elsewhere.iterdir())
    assert "no assignment 'hw1' in this course. Did you mean hw?" in refusal(course, command, "hw1")


def test_nothing_submitted_or_graded(course):
    shutil.rmtree(course / "submitted")
    (course / "gradebook.db").unlink()
    assert "nothing is submitted for hw" in refusal(course, "grade", "hw")
    assert "nothing is graded for hw" in refusal(course, "feedback", "hw")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("c.Limits.cell_second = 3", "Limits has no 'cell_second'"),
        ("c.Limits.cell_seconds = 'long'", "expected a float"),
        ("c.Limits.cell_seconds = (", "SyntaxError"),
    ],
)
def test_a_bad_setting(course, setting, message):
    (course / "nbgrader_config.py").write_text(setting)
    assert message in refusal(course, "grade", "hw")


@pytest.mark.parametrize(
    ("setting", "meant"),
    [
        ("c.Deadline.percent_per_day = 20", "Deadlines"),
        ("c.deadlines.timezone = 'UTC'", "Deadlines"),
        ("c.PolyGrade.seed = 1", "Polygrade"),
        ("c.Limit.files = 1", "Limits"),
        ("c.Grades.drop_lowest = 1", "Term"),
        ("c.CourseDirectory.course_id = 'a'; c.Exchange.timezone = 'UTC'; c.FilesWriter.files = []", ""),
        ("c.Unknown.colour = 1; c.Deadline", ""),
        ("c.AssignLatePenalties.plugin_class = 'far.Away'; c.Away.percent_per_day = 5", ""),
        ("c.Beside.weights = {}", ""),
        (
            "from nbgrader.plugins import BasePlugin\nTeam = type('Team', (BasePlugin,), {})\nc.Team.due = 1",
            "",
        ),
    ],
)
def test_a_section_that_was_meant_to_be_ours(tmp_path, setting, meant):
    kit.make_course(tmp_path, settings=setting)
    (tmp_path / "exporter.py").write_text("class Beside(ExportPlugin): ...")
    if meant:
        assert f"Did you mean c.{meant}?" in refusal(tmp_path, "export")
    else:
        assert Course.open(tmp_path).assignments() == ["hw"]


def test_a_broken_master_changes_no_grade(course):
    before = kit.stored_grades(course)
    (course / "source/hw/hw.ipynb").write_text("{")
    done = kit.command(course, "polygrade", "grade", "hw")
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert done.stderr.startswith("polygrade: the master hw/hw.ipynb is broken")
    assert kit.stored_grades(course) == before


def test_another_language(course):
    kit.write_master(course, kit.homework(), language="R")
    assert "is in R, and polygrade runs only Python. Use `nbgrader autograde`" in refusal(
        course, "grade", "hw"
    )


def test_a_damaged_gradebook_is_left_alone(course):
    (course / "gradebook.db").write_text("not a database, but someone's notes" * 100)
    assert "cannot use the gradebook" in refusal(course, "grade", "hw")
    assert (course / "gradebook.db").read_text().startswith("not a database")


@pytest.mark.parametrize("command", ["init", "demo"])
def test_a_real_course_is_never_overwritten(course, command):
    before = sorted(course.rglob("*"))
    assert "already holds files" in refusal(course, command, ".")
    assert sorted(course.rglob("*")) == before


def test_each_new_course_draws_its_own_seed(tmp_path):
    for name in "ab":
        polygrade(tmp_path, "init", name)
    assert (
        len({Course.open(root).settings.seed for root in (tmp_path / "a", tmp_path / "b", kit.REPOSITORY)})
        == 3
    )
