"""`grade` redoes exactly what changed, and never loses a marker's work."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import kit
from kit import RIGHT, checks, exported, filled, mark, polygrade, released, stored_grades, submit
from polygrade.course.folder import Course
from polygrade.course.materials import read_materials
from polygrade.store.results import StoredResult
from polygrade.store.standings import read_standings
from polygrade.totals.standings import open_totals


def regrade(root, capsys, *options):
    capsys.readouterr()
    polygrade(root, "grade", "hw", *options)
    return capsys.readouterr().out


def standing(root, student):
    return next(one for one in read_standings(Course.open(root), "hw") if one.student == student)


def test_only_changed_work_is_redone(course, capsys):
    polygrade(course, "export", "hw")
    polygrade(course, "feedback", "hw", "--zip")
    polygrade(course, "feedback", "hw")
    assert capsys.readouterr().out.count("hw-feedback.zip is from an earlier run") == 1
    assert "0 graded, 2 unchanged" in regrade(course, capsys)
    submit(course, "bo", filled(released(course), RIGHT))
    shutil.copytree(course / "submitted" / "ada", course / "submitted" / "cy")
    with pytest.raises(SystemExit, match="2 of the submissions, such as bo's, are new or changed"):
        polygrade(course, "export", "hw")
    output = regrade(course, capsys)
    assert "2 graded, 1 unchanged" in output and "bo: 1 -> 7" in output
    assert output.endswith("Run them again:\n  polygrade export hw\n  polygrade feedback hw --zip\n")
    shutil.rmtree(course / "autograded" / "ada")
    assert "1 graded, 2 unchanged" in regrade(course, capsys)
    output = regrade(course, capsys, "--force")
    assert "3 graded, 0 unchanged" in output and "Run them again" not in output


def test_a_changed_data_file_regrades_everyone(course, capsys):
    (course / "source" / "hw" / "number.txt").write_text("25\n")
    assert "2 graded" in regrade(course, capsys)


def test_the_fingerprint_follows_what_scores_depend_on(tmp_path):
    def fingerprint():
        return read_materials(Course.open(tmp_path), "ps5-bias-variance").fingerprint

    seen = [kit.our_course(tmp_path, "ps5-bias-variance") and fingerprint()]
    (tmp_path / "reference").mkdir(exist_ok=True)
    for name, addition in {
        "data/xy_data.npy": " ",
        "reference/ps5.py": "# mine",
        "nbgrader_config.py": "c.Polygrade.seed = 5",
        "source/ps5-bias-variance/ps5-bias-variance.ipynb": "\n",
    }.items():
        with (tmp_path / name).open("a") as file:
            file.write(addition)
        assert fingerprint() not in seen
        seen.append(fingerprint())
    for name in ("data/unused.npy", "bank/notes.txt"):
        (tmp_path / name).write_text("no matter")
    assert fingerprint() == seen[-1]


def test_a_resubmission_flags_marks_on_changed_answers_only(course, capsys):
    mark(course, "ada", "why", 3, "Good.")
    mark(course, "bo", "why", 1)
    mark(course, "bo", "double-test", 0.5)
    submit(course, "ada", filled(released(course), {"double": RIGHT["double"], "why": "Squares."}))
    submit(course, "bo", filled(released(course), RIGHT | {"why": "Now I see."}))
    assert "why has changed since it was marked" in regrade(course, capsys)
    grades = stored_grades(course)
    assert grades["ada", "hw", "why"] == (None, 3, False)
    assert grades["bo", "hw", "why"] == (None, 1, True)
    assert grades["bo", "hw", "double-test"] == (1, 0.5, False)
    assert standing(course, "ada").comments == {("hw", "why"): "Good."}
    assert [row["total"] for row in exported(course).values()] == ["4", ""]
    regrade(course, capsys, "--force")
    assert stored_grades(course) == grades


def test_tests_can_be_fixed_added_and_removed_after_marking(course, capsys):
    mark(course, "ada", "why", 2, "Nearly.")
    cells = [one for one in kit.homework() if one.get("id") not in ("id-data-test", "id-why")]
    cells.append(checks("new-test", 10, "assert double(0) == 0"))
    cells[5].metadata.nbgrader.points = 1.5
    kit.write_master(course, cells)
    output = regrade(course, capsys)
    assert "ada: 7 -> 13.5" in output and "bo: 1 -> 11.5" in output
    assert {name for student, _, name in stored_grades(course) if student == "ada"} == {
        "double-test",
        "root-test",
        "new-test",
    }
    kit.nbgrader(course, "generate_feedback", "hw")
    kit.write_master(course, kit.homework())
    regrade(course, capsys)
    back = standing(course, "ada")
    assert (back.total, back.is_final, back.comments) == (9, True, {("hw", "why"): "Nearly."})


def test_notebooks_can_be_added_and_removed_after_grading(course, capsys):
    second = [kit.given("intro", "A second notebook, about something quite different.", "markdown")]
    second += [
        kit.answer("triple", "def triple(x):", "return 3 * x"),
        checks("triple-test", 5, "assert triple(1) == 3"),
    ]
    kit.write_master(course, second, name="more")
    polygrade(course, "release")
    submit(
        course,
        "ada",
        filled(released(course, name="more"), {"triple": "triple = lambda x: 3"}),
        name="other name",
    )
    assert "earlier release loses nothing on what is new or corrected: triple-test (1 of 2)" in regrade(
        course, capsys
    )
    assert [stored_grades(course)[student, "more", "triple-test"][0] for student in ("ada", "bo")] == [5, 0]
    (course / "source" / "hw" / "more.ipynb").unlink()
    regrade(course, capsys)
    assert {notebook for _, notebook, _ in stored_grades(course)} == {"hw"}


def test_an_unreadable_resubmission_keeps_marks_and_is_no_zero(course, capsys):
    mark(course, "ada", "why", 3)
    good = (course / "submitted/ada/hw/hw.ipynb").read_text()
    submit(course, "ada", good[:100])
    regrade(course, capsys)
    row = exported(course)["ada"]
    assert (row["status"], row["total"], row["root-test"]) == ("unreadable", "", "")
    submit(course, "ada", good)
    regrade(course, capsys)
    assert exported(course)["ada"]["total"] == "10"


def test_unreadable_work_can_be_marked_by_hand(course, capsys):
    submit(course, "cy", b"%PDF-1.7")
    regrade(course, capsys)
    for name in (*kit.FULL, "why"):
        mark(course, "cy", name, 1)
    assert (standing(course, "cy").total, standing(course, "cy").is_final) == (4, True)


def test_links_and_oversized_work_are_refused(course, capsys):
    (course / "submitted/ada/hw/hw.ipynb").unlink()
    (course / "submitted/ada/hw/hw.ipynb").symlink_to(course / "source/hw/hw.ipynb")
    with open(course / "submitted/bo/hw/huge.bin", "wb") as file:
        file.truncate(101 << 20)
    output = regrade(course, capsys)
    assert "ada [unreadable]: hw.ipynb is a symbolic link" in output
    assert "bo [unreadable]: more than the limit of 100 MB" in output


def test_a_grader_fault_is_no_zero_and_is_tried_again(course, capsys, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("polygrade.grading.grader.run_notes", lambda *_, **__: 1 / 0)
        assert "2 grader fault" in regrade(course, capsys, "--force")
    assert {(row["status"], row["total"]) for row in exported(course).values()} == {("grader fault", "")}
    assert "in _grade" in (course / ".polygrade" / "faults.log").read_text()
    assert "Status: 2 graded" in regrade(course, capsys)


def test_a_mark_above_the_maximum_is_reported(course, capsys):
    mark(course, "ada", "why", 30)
    assert "why is marked 30, above the maximum of 3" in regrade(course, capsys)
    assert exported(course)["ada"]["total"] == ""


def test_a_student_cannot_supply_their_own_timestamp(course, capsys):
    notebook = filled(released(course), RIGHT)
    for student, name in (("cy", "timestamp.txt"), ("di", "timestamp.txt/inside")):
        (folder := course / "submitted" / student / "hw").mkdir(parents=True)
        (folder / "hw.zip").write_bytes(kit.zipped({"hw.ipynb": notebook, name: "2020-01-01 00:00:00 UTC"}))
    (folder / "timestamp.txt").write_text("2027-01-02 00:00:00 UTC")
    regrade(course, capsys)
    assert (standing(course, "cy").submitted_at, standing(course, "di").submitted_at.year) == (None, 2027)


def test_a_second_run_is_turned_away(course):
    with Course.open(course).locked("hw"):
        done = kit.command(course, "polygrade", "grade", "hw", "--force")
    assert (done.returncode, done.stderr) == (
        1,
        "polygrade: another polygrade is working on hw; try again when it ends.\n",
    )


def test_records_from_a_later_version_are_not_misread(course):
    with closing(sqlite3.connect(course / "gradebook.db")) as database, database:
        database.execute("update polygrade_result set version = 3")
    with pytest.raises(SystemExit, match="written by a later polygrade"):
        polygrade(course, "grade", "hw")


def test_records_of_version_1_are_read_and_keep_their_marks(course, capsys):
    mark(course, "ada", "why", 3, "Good.")
    with closing(sqlite3.connect(course / "gradebook.db")) as database, database:
        database.execute("drop table polygrade_history")
        for student, text in database.execute("select student, record from polygrade_result").fetchall():
            record = {key: json.loads(text)[key] for key in ("submission", "scores", "answers")}
            record |= {"plan": "of 0.1.0", "notes": [["repaired", "graded hw (1).ipynb as hw.ipynb"]]}
            record["answers"] = {key: digest[:16] for key, digest in record["answers"].items()}
            update = "update polygrade_result set version = 1, record = ? where student = ?"
            database.execute(update, [json.dumps(record), student])
    with open_totals(Course.open(course)) as totals:
        (ada, _), stale = totals.checked("hw")
    assert (ada.total, ada.status, ada.comments, len(stale)) == (10, "repaired", {("hw", "why"): "Good."}, 2)
    assert "changed" not in regrade(course, capsys).replace("unchanged", "")
    assert exported(course)["ada"]["total"] == "10"


def test_a_stored_result_is_written_back_as_it_was_read(course):
    with closing(sqlite3.connect(course / "gradebook.db")) as database:
        texts = [text for (text,) in database.execute("select record from polygrade_result")]
    assert len(texts) == 2
    for text in texts:
        assert json.dumps(StoredResult.from_json(json.loads(text)).to_json()) == text
        assert " ".join(json.loads(text)) == (
            "plan isolated unproven files submission notes scores held answers lacked as_released"
        )
