"""Work on an earlier release is neither flagged nor penalised for what it could not have had."""

import pytest

import kit
from kit import answer, checks, filled, given, released, submit, write_master, written
from polygrade.authoring.release import release_assignment
from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.grading.assignment import grade_assignment
from polygrade.totals.standings import final_standings

HALF, TRIPLE = "def half(x):\n    return x / 2", "def triple(x):\n    return 3 * x"
FLOOR = "def half(x):\n    return x // 2"
FIRST = [
    given("title", "# Small functions", "markdown"),
    given("half-text", "Write `half`, rounding down.", "markdown"),
    answer("half", "def half(x):", "return x // 2"),
    checks("half-test", 2, "assert half(3) == 1", "assert half(7) == 3"),
    given("one-text", "Write `one`.", "markdown"),
    answer("one", "def one():", "return 1"),
    checks("one-test", 2, "assert one() == 1"),
]
SECOND = [
    FIRST[0],
    given("half-text", "Write `half`, with no rounding at all.", "markdown"),
    answer("half", "def half(x):", "return x / 2"),
    checks("half-test", 2, "assert half(3) == 1.5", "assert half(7) == 3.5"),
    given("triple-text", "Write `triple`, which returns three times its argument.", "markdown"),
    answer("triple", "def triple(x):", "return 3 * x"),
    checks("triple-test", 2, "assert triple(2) == 6"),
    *FIRST[4:],
    checks("int-test", 2, "assert isinstance(one(), int)"),
    written("why", 2, "Because it is so."),
]


def through_colab(notebook):
    return notebook | {
        "cells": [{"cell_type": one["cell_type"], "source": one["source"]} for one in notebook["cells"]]
    }


@pytest.fixture
def steps(tmp_path, engine):
    """Releases a master, and grades the class."""

    def release(cells, name="hw"):
        write_master(tmp_path, cells, name)
        release_assignment(Course.open(tmp_path), "hw", engine)
        return released(tmp_path, name=name)

    def grade():
        done = grade_assignment(Course.open(tmp_path), "hw", engine, force=False, isolated=True)
        return {one.student: one for one in final_standings(Course.open(tmp_path), "hw")}, done

    kit.make_course(tmp_path, FIRST)
    return release, grade


def test_new_and_corrected_questions(tmp_path, steps):
    release, grade = steps
    first, second = release(FIRST), release(SECOND)
    right = {"half": FLOOR, "one": "one = lambda: 1.0"}
    deleted = filled(second, {"half": HALF, "one": right["one"], "triple": "triple = lambda x: 0"})
    del deleted["cells"][kit.find(deleted, "triple-test")]
    work = {
        "old": filled(first, right),
        "old-colab": through_colab(filled(first, right)),
        "old-half": filled(first, {"half": "half = lambda x: 1", "one": right["one"]}),
        "new": filled(second, right | {"triple": TRIPLE}),
        "new-deleted": deleted,
    }
    for student, notebook in work.items():
        submit(tmp_path, student, notebook)
    standings, done = grade()
    totals = {student: one.total for student, one in standings.items() if one.is_final}
    assert totals == {"old": 10, "old-colab": 10, "old-half": 5, "new": 4, "new-deleted": 4}
    assert standings["old"].notes == standings["old-half"].notes == []
    assert ["lost nbgrader's metadata" in note.text for note in standings["old-colab"].notes] == [True]
    assert "half-test (2 of 5), triple-test (3 of 5), int-test (3 of 5), why (3 of 5)" in done.warnings[0]
    assert grade()[1].graded == 0

    kit.configure(tmp_path, "c.Term.enforce = {'hw': ['half-test', 'int-test']}")
    assert final_standings(Course.open(tmp_path), "hw", "old")[0].total == pytest.approx(10 / 3)


def test_a_test_that_is_not_released_counts_for_all_and_a_new_question_does_not(tmp_path, steps):
    release, grade = steps
    submit(tmp_path, "ada", filled(release(FIRST), {"half": FLOOR, "one": "one = lambda: 1.0"}))
    write_master(tmp_path, [*FIRST, *SECOND[-2:]])
    ada = grade()[0]["ada"]
    assert (ada.total, ada.is_final, ada.notes) == (pytest.approx(4 + 2 * 4 / 6), True, [])
    release([*FIRST, *SECOND[-2:]])
    with pytest.raises(UserError, match="its release"):
        final_standings(Course.open(tmp_path), "hw")


def test_a_new_notebook_is_excused_only_for_work_that_came_before_it(tmp_path, steps):
    release, grade = steps
    work = filled(release(FIRST), {"half": FLOOR})
    submit(tmp_path, "before", work)
    release(SECOND[4:7], "more")
    submit(tmp_path, "after", work)
    standings, _ = grade()
    assert (standings["before"].total, standings["before"].notes) == (3, [])
    assert (standings["after"].total, standings["after"].status) == (2, "needs a look")
