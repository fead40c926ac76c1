import json
import zipfile

import pytest

import kit
from kit import answer, cell, checks, given, polygrade


def snapshot(root):
    return {
        path: path.read_bytes()
        for folder in ("release", "solutions")
        for path in (root / folder).rglob("*.*")
    }


def with_test(visible, hidden=None):
    return [*kit.homework(), checks("last-test", 1, visible, hidden)]


def raw_test(source):
    return [*kit.homework(), cell(source, "last-test", grade=True, locked=True, points=1)]


LONG = "return sum(number * number for number in range(x) if number % 2 == 0 and number > 3)"
FAULTY = {
    "its own solution fails the test last-test": with_test("assert double(1) == 2", "assert double(1) == 3"),
    "a blank notebook earns 1 in the test last-test": with_test("assert callable(double)"),
    "the cell extra raises ZeroDivisionError": [*kit.homework(), given("extra", "1 / 0")],
    "ended in 4, outside 0 to 1": with_test("double(2)"),
    "the solution earns only 0.5": with_test("double(0.25)"),
    "misspelt or unpaired": raw_test("### BEGIN HIDDEN TEST\nassert double(1) == 2\n### END HIDDEN TESTS"),
    "last-test of hw.ipynb has a misspelt": raw_test(
        "# Begin hidden tests\nassert double(1) == 2\n# End hidden tests"
    ),
    "No end hidden tests statement": raw_test("### BEGIN HIDDEN TESTS\nassert double(1) == 2"),
    "holds what is hidden in the cell long": [
        *kit.homework(),
        answer("long", "def f(x):", LONG),
        cell(f"def g(x):\n  {LONG}"),
    ],
    "Duplicate grade id: title": [*kit.homework(), given("title", "Again", "markdown") | {"id": "other"}],
    "cannot load the reference 'ps9.f'": with_test(
        "from polylab import check", "check.call('double', 1).judged_by('ps9.f')"
    ),
}


@pytest.mark.parametrize(("message", "cells"), FAULTY.items(), ids=range(len(FAULTY)))
def test_a_faulty_master_is_refused_and_the_last_release_stays(course, engine, message, cells):
    from polygrade.authoring.release import release_assignment
    from polygrade.course.folder import Course
    from polygrade.errors import UserError

    before = snapshot(course)
    kit.write_master(course, [kit.nbformat.from_dict(one) for one in cells])
    with pytest.raises(UserError, match=message) as refusal:
        release_assignment(Course.open(course), "hw", engine)
    assert "\n" not in str(refusal.value)
    assert snapshot(course) == before


def test_a_stray_copy_of_the_master_is_refused(course):
    (course / "source/hw/hw.ipynb.bak").write_bytes((course / "source/hw/hw.ipynb").read_bytes())
    with pytest.raises(SystemExit, match="hw.ipynb.bak is a copy of a master"):
        polygrade(course, "release")


def test_a_duplicated_master_is_refused(course):
    (course / "source/hw/hw-Copy1.ipynb").write_bytes((course / "source/hw/hw.ipynb").read_bytes())
    with pytest.raises(SystemExit, match="hw-Copy1.ipynb looks like a stray copy of hw.ipynb"):
        polygrade(course, "release")


def test_a_rubric_in_a_question_and_an_error_that_is_meant_need_no_setting(course):
    question = given("ask", "Why?\n=== BEGIN MARK SCHEME ===\nBecause.\n=== END MARK SCHEME ===", "markdown")
    (demonstration := given("extra", "1 / 0")).metadata.tags = ["raises-exception"]
    kit.write_master(course, [*kit.homework(), question, demonstration])
    polygrade(course, "release")
    assert "Why?" in kit.released(course) and "Because." not in kit.released(course)


def test_the_release_is_what_nbgrader_generates(course):
    ours = json.loads(kit.released(course))
    with zipfile.ZipFile(course / "release" / "hw.zip") as archive:
        assert archive.namelist() == ["hw/helper.py", "hw/hw.ipynb", "hw/number.txt"]
    kit.nbgrader(course, "generate_assignment", "hw", "--force")
    assert json.loads(kit.released(course)) == ours


def test_solutions_hold_answers_and_outputs_but_no_hidden_test(course):
    text = (course / "solutions/hw/hw.ipynb").read_text()
    assert "x * factor" in text and "MODEL-ANSWER" in text and '"the end\\n"' in text
    assert "70707" not in text and "SOLUTION" not in text


def test_release_works_where_there_is_no_fork(tmp_path, monkeypatch):
    for module in ("grading.engine", "run.host"):
        monkeypatch.setattr(f"polygrade.{module}.CAN_FORK", False)
    name = "ps5-bias-variance"
    polygrade(kit.our_course(tmp_path, name), "release")
    assert kit.released(tmp_path, name) == kit.released(kit.REPOSITORY, name)
    assert json.loads((tmp_path / "release" / name / "polylab/hints.json").read_text())["examples"]
    kit.submit(tmp_path, "ada", kit.released(tmp_path, name), name)
    with pytest.raises(SystemExit, match="use WSL or a Linux container"):
        polygrade(tmp_path, "grade", name, "--no-sandbox")
