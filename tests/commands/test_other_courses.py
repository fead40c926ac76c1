"""Courses that were not written for polygrade: their names, settings, plugins and faults."""

import json
import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

import kit
from kit import RIGHT, configure, exported, filled, polygrade, refusal, released, submit


def totals(root, assignment="hw"):
    return {student: row["total"] for student, row in exported(root, assignment).items()}


def run(root, *words, **environment):
    """In a process of its own, so that a course's modules are imported afresh."""
    return kit.command(root, "polygrade", *words, env=os.environ | environment)


def test_brackets_and_their_like_in_paths_are_plain_text(tmp_path):
    root, name = kit.make_course(tmp_path / "Stats [2027] 100%41?"), "hw [week 1]"
    (root / "source/hw").rename(root / "source" / name)
    (root / "source" / name / ".ipynb_checkpoints").mkdir()
    shutil.copy(root / "source" / name / "hw.ipynb", root / "source" / name / ".ipynb_checkpoints")
    polygrade(root, "release")
    submit(
        root,
        "a[d]a",
        filled(released(root, name, "hw"), RIGHT, {"closing": "!cat *.ipynb .ipynb*/*"}),
        name,
        "hw",
    )
    polygrade(root, "grade", name)
    polygrade(root, "feedback", name)
    assert totals(root, name) == {"a[d]a": "7"} and (root / "gradebook.db").exists()
    assert "70707" not in (root / "feedback/a[d]a" / name / "hw.html").read_text()


def test_an_accented_name_under_an_ascii_locale(course):
    (course / "submitted/ada").rename(course / "submitted/zoë")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in ("grade", "feedback", "export"):
        assert run(course, command, "hw", **ascii_only).stderr == ""
    assert "zoë,,,,graded" in (course / "exports/hw.csv").read_text()


def test_a_failing_model_answer_is_named_and_blocks_nobody(course, capsys):
    cells = kit.homework()
    cells[4].source = cells[4].source.replace("x * factor", "x.removed_long_ago")
    kit.write_master(course, cells)
    polygrade(course, "grade", "hw")
    assert "hw.ipynb: the model answer fails the test double-test (AttributeError" in capsys.readouterr().out
    kit.mark(course, "ada", "why", 3)
    assert totals(course)["ada"] == "10"
    assert "its own solution fails the test double-test" in refusal(course, "release")


def test_a_test_that_nobody_passes_is_withheld_until_the_instructor_decides(course, capsys):
    kit.write_master(course, [*kit.homework(), kit.checks("bad-test", 1, "assert double(1) == 3")])
    polygrade(course, "grade", "hw")
    assert "No student passes it either" in capsys.readouterr().out
    kit.mark(course, "ada", "why", 3)
    row = exported(course)["ada"]
    assert (row["root-test"], row["bad-test"], row["total"]) == ("2", "", "")
    configure(course, "c.Polygrade.require_passing_solution = False")
    assert totals(course)["ada"] == "10"


def test_students_fill_in_a_module_that_the_master_leaves_blank(course):
    (course / "source/hw/helper.py").write_text("def read():\n    raise NotImplementedError\n")
    (course / "submitted/ada/hw/helper.py").write_text("def read():\n    return 25\n")
    configure(course, "c.Autograde.exclude_overwriting = {'hw': ['helper.py']}")
    polygrade(course, "grade", "hw")
    assert [row["data-test"] for row in exported(course).values()] == ["4", "0"]


def test_the_judge_marks_a_class_whose_model_answer_fails_a_visible_check(open_lab):
    def make(root):
        (root / "reference").mkdir()
        (root / "reference" / "mine.py").write_text("def twice(x): return 2 * x")
        test = kit.checks(
            "a-test", 1, "check.call('f', 1).gives(2)", "check.call('f', 7).judged_by('mine.twice')"
        )
        setup = kit.given("setup", "from polylab import check")
        return kit.make_course(root, [setup, kit.answer("a", "def f(x):", "return x.gone"), test])

    lab = open_lab(make)
    assert [lab.grade(lab.notebook({"a": f"def f(x): return {body}"})).points for body in ("2 * x", "2")] == [
        1,
        0,
    ]


LOCAL_MODULE = """
from nbgrader.plugins import BasePlugin
from nbgrader.preprocessors import NbGraderPreprocessor

class Half(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return score / 2

class Sign(NbGraderPreprocessor):
    def preprocess(self, nb, resources):
        nb.cells[0].source += " SIGNED"
        return nb, resources

def note(assignment, student, notebooks):
    print(assignment, student, len(notebooks), file=open("hooked", "a"))
"""


def test_modules_beside_the_config_are_imported(course):
    (course / "mine.py").write_text(LOCAL_MODULE)
    configure(
        course,
        "import mine, nbgrader.converters",
        "steps = nbgrader.converters.GenerateAssignment.preprocessors.default_args[0]",
        "c.GenerateAssignment.preprocessors = ['mine.Sign', *steps]",
        "c.AssignLatePenalties.plugin_class = 'mine.Half'",
        "c.Autograde.post_convert_hook = 'mine.note'",
        "c.Deadlines.due = {'hw': '2026-12-31 10:00+00:00'}",
    )
    kit.mark(course, "ada", "why", 3)
    for command in ("release", "grade", "export"):
        assert run(course, command, "hw").stderr == ""
    assert "SIGNED" in released(course) and ",5,5,10," in (course / "exports/hw.csv").read_text()
    assert sorted((course / "hooked").read_text().splitlines()) == ["hw ada 1", "hw bo 1"]
    configure(course, "c.Autograde.sanitize_preprocessors = ['mine.Sign']")
    assert "cannot honour Sign in Autograde.sanitize_preprocessors" in run(course, "grade", "hw").stderr


def test_a_root_named_in_the_users_config_has_its_own_config_read(course, tmp_path, monkeypatch):
    (home := tmp_path / "jupyter").mkdir()
    (home / "nbgrader_config.py").write_text(f"c.CourseDirectory.root = {str(course)!r}")
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(home))
    configure(course, "c.Polygrade.seed = 5", "c.Exchange.course_id = 'old-style'")
    opened = kit.Course.open(home.parent)
    assert (opened.root, opened.settings.seed, opened.layout.course_id) == (course, 5, "old-style")


@pytest.mark.parametrize(
    "setting",
    [
        "Execute.timeout_func = len",
        "ExecutePreprocessor.kernel_name = 'sage'",
        "Execute.extra_arguments = ['--pylab']",
        "CourseDirectory.notebook_id = 'hw'",
        "OverwriteCells.enabled = False",
    ],
)
def test_a_setting_that_is_not_honoured_is_refused_by_name(course, setting):
    configure(course, f"c.{setting}")
    assert f"cannot honour {setting.split()[0]}" in refusal(course, "grade", "hw")


def test_create_student_and_groupshared(course):
    configure(course, "c.Autograde.create_student = False", "c.CourseDirectory.groupshared = True")
    shutil.copytree(course / "submitted/ada", course / "submitted/cy")
    assert "cy [unreadable]: not in the gradebook" in run(course, "grade", "hw").stdout
    assert not (course / "autograded/cy").exists()
    kit.nbgrader(course, "db", "student", "add", "cy")
    assert "1 graded" in run(course, "grade", "hw").stdout
    folder = course / "autograded/cy/hw"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, folder / "hw.ipynb")] == [0o2775, 0o664]


@pytest.mark.parametrize("whose", ["ours", "nbgrader's"])
def test_the_late_plugin_follows_a_due_date_set_after_grading(course, whose):
    configure(course, "c.LateSubmissionPlugin.penalty_method = 'zero'")
    kit.mark(course, "ada", "why", 3)
    assert totals(course)["ada"] == "10"
    if whose == "ours":
        configure(course, "c.Deadlines.due = {'hw': '2026-12-27 10:00+00:00'}")
    else:
        kit.nbgrader(course, "db", "assignment", "add", "hw", "--duedate=2026-12-27 10:00:00 UTC")
    assert totals(course)["ada"] == "0"


@pytest.mark.parametrize("command", ["export", "feedback", "report"])
def test_scores_of_an_earlier_master_do_not_leave(course, command):
    kit.write_master(course, kit.homework()[:-4])
    assert refusal(course, command, "hw").endswith("changed: run `polygrade grade hw`.")


def test_work_that_has_gone_is_not_exported_and_its_marks_come_back(course, tmp_path):
    kit.mark(course, "ada", "why", 3)
    polygrade(course, "feedback", "hw")
    (course / "submitted/ada").rename(tmp_path / "ada")
    assert "such as ada's, have left submitted/" in refusal(course, "export", "hw")
    polygrade(course, "grade", "hw")
    polygrade(course, "feedback", "hw")
    assert (exported(course)["ada"]["status"], totals(course)["ada"]) == ("missing", "")
    assert not list(course.glob("feedback/ada/*/*.html"))
    (tmp_path / "ada").rename(course / "submitted/ada")
    polygrade(course, "grade", "hw")
    assert totals(course)["ada"] == "10"


def test_what_was_graded_without_isolation_is_graded_again(course, capsys):
    peek = f"print(open('{course}/source/hw/hw.ipynb').read())"
    submit(course, "cy", filled(released(course), RIGHT, {"closing": peek}))
    for options, leaks in ((["--no-sandbox"], True), ([], False)):
        polygrade(course, "grade", "hw", *options)
        polygrade(course, "feedback", "hw")
        assert ("70707" in (course / "feedback/cy/hw/hw.html").read_text()) == leaks


def test_notebooks_that_earn_nothing_may_be_in_any_language_and_need_not_be_handed_in(course):
    kit.write_master(course, [kit.cell("(define x 1)")], name="lisp", language="scheme")
    polygrade(course, "release")
    (course / "submitted/ada/hw/lisp.ipynb").write_text(released(course, name="lisp"))
    (course / "submitted/bo/hw/number.txt").symlink_to(course / "source/hw/number.txt")
    polygrade(course, "grade", "hw")
    assert [(row["status"], row["automatic"]) for row in exported(course).values()] == [
        ("graded", "7"),
        ("graded", "1"),
    ]


def test_refusals_name_the_notebook_the_cell_and_the_next_step(course):
    kit.nbformat.write(
        kit.nbformat.v4.new_notebook(cells=[kit.cell("1"), kit.cell("2")]), course / "header.ipynb"
    )
    configure(course, "c.IncludeHeaderFooter.header = 'header.ipynb'")
    kit.write_master(course, [kit.cell("x = 1"), kit.cell("x / 0")], name="second")
    assert refusal(course, "release") == (
        "polygrade: hw/second.ipynb: in the solution, cell 2 from the top ('x / 0') raises ZeroDivisionError. "
        "Mend it or, if that is meant, tag it `raises-exception`."
    )
    kit.write_master(course, [kit.cell("### BEGIN SOLUTION\n1", "open", solution=True)], name="second")
    assert "hw/second.ipynb is broken at the cell open: " in refusal(course, "grade", "hw")
    kit.write_master(course, [kit.cell("1", "old", locked=True, schema_version=1)], name="second")
    assert "hw/second.ipynb" in (text := refusal(course, "grade", "hw")) and "`nbgrader update`" in text


def test_an_old_gradebook_is_named_and_left_alone(course):
    with closing(sqlite3.connect(course / "gradebook.db")) as database, database:
        database.execute("alter table student drop column lms_user_id")
    before = (course / "gradebook.db").read_bytes()
    assert "Run `nbgrader db upgrade`" in refusal(course, "grade", "hw")
    assert (course / "gradebook.db").read_bytes() == before


def test_a_config_that_names_the_hooks_without_importing_them_still_works(course):
    configure(
        course,
        "c.Autograde.sanitize_preprocessors = ['polygrade.nbgrader_hooks.Grade']",
        "c.Autograde.autograde_preprocessors = []",
        "c.GenerateFeedback.preprocessors = ['polygrade.nbgrader_hooks.StudentView', "
        "'nbgrader.preprocessors.GetGrades', 'nbconvert.preprocessors.CSSHTMLHeaderPreprocessor']",
        "c.GenerateAssignment.post_convert_hook = 'polygrade.nbgrader_hooks.add_helper'",
    )
    before = kit.stored_grades(course)
    assert "Hand out release/hw.zip" in kit.nbgrader(course, "generate_assignment", "hw").stderr
    kit.nbgrader(course, "autograde", "hw", "--force")
    kit.nbgrader(course, "generate_feedback", "hw")
    assert kit.stored_grades(course) == before
    assert "70707" not in (course / "feedback/ada/hw/hw.html").read_text()
    assert json.loads((course / "autograded/ada/hw/hw.ipynb").read_text())["metadata"]["polygrade"]
    polygrade(course, "feedback", "hw")  # in place of nbgrader's pages


@pytest.mark.parametrize(
    ("folder", "advice"), [("submitted", "have left submitted/"), ("source/hw", "no master")]
)
def test_nbgraders_export_refuses_what_it_cannot_check(course, folder, advice):
    configure(course, kit.SERVES_NBGRADER)
    shutil.rmtree(course / folder)
    assert (
        advice in kit.nbgrader(course, "export", fails=True).stderr and not (course / "grades.csv").exists()
    )
