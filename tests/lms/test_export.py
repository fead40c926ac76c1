"""From a download, through real grading, to the gradebook and the feedback zip."""

import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest

from kit import zipped
from lms.samples import (
    ASSIGNMENT,
    DOWNLOADS,
    GRADEBOOKS,
    PARTLY,
    RIGHT,
    SOLUTION,
    collect,
    configure,
    exported,
    grade_file,
    gradebook,
    notebook,
    polygrade,
    write,
)
from lms.test_roster import SAVED
from polygrade.cli import main
from polygrade.course.folder import Course
from polygrade.store.gradebook import open_gradebook

REPLIES = {
    "Canvas": "quillada_4101_880213_feedback.ipynb",
    "Moodle": "Ada Quill_5307_assignsubmission_file/feedback-sums.html",
    "Blackboard": "aquill/feedback-sums.html",
    "Brightspace": "73015-29440 - Ada Quill - Mar 4, 2031 935 PM/feedback-sums.html",
}
HIDDEN = r"\n### BEGIN HIDDEN TESTS\nassert b != 70707\n### END HIDDEN TESTS"
ZONE = "Deadlines.timezone = 'America/New_York'"
DUE = "Deadlines.due = {'ps1': '2031-03-04 23:59'}"
PENALTY = "Deadlines.percent_per_day = 10"


@pytest.fixture(scope="module")
def graded_courses(tmp_path_factory, grade):
    """Grades each LMS's class once. No time zone is set at that point."""
    folders = {}

    def folder(lms):
        if lms not in folders:
            folders[lms] = tmp_path_factory.mktemp("graded")
            with pytest.MonkeyPatch.context() as patch:
                patch.chdir(folders[lms])
                write(f"source/{ASSIGNMENT}/sums.ipynb", notebook(SOLUTION))
                collect(DOWNLOADS[lms], gradebook(lms) if lms in GRADEBOOKS else None)
                grade()
        return folders[lms]

    return folder


@pytest.fixture
def graded(graded_courses, sums):
    return lambda lms: shutil.copytree(graded_courses(lms), sums, dirs_exist_ok=True)


def filled(*options):
    polygrade("export", "--output", "filled.csv", "--lms", *options)
    return Path("filled.csv").read_bytes()


def mark(student, cell, score):
    with open_gradebook(Course.open()) as book:
        grade = book.find_grade(cell, "sums", ASSIGNMENT, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.db.commit()


@pytest.mark.parametrize("lms", GRADEBOOKS)
def test_round_trip(graded, lms, capsys):
    graded(lms)
    assert filled().decode() == grade_file(lms, "25", "10")
    out = capsys.readouterr().out
    assert "wli: unreadable" in out and "Noor Haddad" in out and "from 10 points" in out
    polygrade("feedback", "--zip")
    with zipfile.ZipFile(f"exports/{ASSIGNMENT}-feedback.zip") as archive:
        assert archive.namelist()[0] == REPLIES[lms] and len(archive.namelist()) == 3
    assert [("grades to Moodle first" in text) for text in (out, capsys.readouterr().out)] == [
        lms == "Moodle"
    ] * 2


def test_the_chosen_column_is_remembered(graded):
    graded("Canvas")
    source = write("two.csv", "Student,ID,Section,One (1),Two (2)\nAda,4101,A,,\n")
    with pytest.raises(SystemExit, match="Choose with --column"):
        filled(source)
    for title in ("Two", "One"):
        chosen = filled(source, "--column", title)
        with pytest.raises(SystemExit, match="Choose with --column"):
            filled(source, "--column", "Three")
        assert filled(source) == chosen and title.encode() in chosen


def test_export_prints_the_late_policy(graded, capsys):
    graded("Canvas")
    assert "costs nothing while Deadlines.percent_per_day" in exported()["j_nunez"]["notes"]
    assert "Late policy: no deadline; no penalty." in capsys.readouterr().out
    configure(ZONE, DUE, "Deadlines.percent_per_day = 0.1", "Deadlines.cutoff = 2")
    filled()
    main(["export"])
    words = "due 4 Mar 2031, 23:59 EST; 0.1% of the maximum a day; cut-off after 2 days"
    out = capsys.readouterr().out
    assert f"Late policy: {words}." in out and f"ps1-sums: {words}" in out


def test_gradescope_work_goes_into_another_lmss_gradebook(graded):
    graded("Gradescope")
    assert filled(write("canvas.csv", gradebook("Canvas"))).decode() == grade_file("Canvas", "25", "10")


def test_a_file_goes_back_as_it_was_saved(graded):
    def as_saved(text):
        return (
            text.replace('","', '"\t"').replace("Pts: 25", "Pts: 12,5").replace("\n", "\r\n").encode("utf-16")
        )

    graded("Blackboard")
    before = as_saved(gradebook("Blackboard", "", "1,5", "7", "3"))
    assert filled(write("grades.xls", before)) == as_saved(grade_file("Blackboard", "12,5", "5"))
    assert Path("grades.xls").read_bytes() == before


@pytest.mark.parametrize("lms", ["Canvas", "Moodle", "Brightspace"])
def test_a_sheet_saved_as_unicode_text_goes_back_as_the_lms_wants_it(graded, lms):
    graded(lms)
    saved = write("grades.txt", SAVED["UTF-16 tabs"](gradebook(lms)))
    assert filled(saved).decode().replace("\r", "") == grade_file(lms, "25", "10")


def test_canvas_gets_feedback_of_the_kind_that_the_student_handed_in(sums, grade):
    write(f"source/{ASSIGNMENT}/graph_links.ipynb", notebook(SOLUTION).replace("b == 2", f"b == 2{HIDDEN}"))
    Path(f"source/{ASSIGNMENT}/sums.ipynb").unlink()
    work = {"a_1_10_notes.pdf": "", "a_1_11_w.ipynb": PARTLY, "b_2_12_w.zip": zipped({"w.ipynb": RIGHT})}
    collect(work | {"c_3_13_w.pdf": "%PDF"})
    grade()
    polygrade("feedback", "--zip")
    with zipfile.ZipFile(f"exports/{ASSIGNMENT}-feedback.zip") as archive:
        assert archive.namelist() == ["a_1_11_feedback.ipynb", "b_2_12_feedback.zip"]
        nbformat.validate(nbformat.reads(text := archive.read("a_1_11_feedback.ipynb").decode(), 4))
        assert "second: failed, 0 / 6" in text and "70707" not in text
        assert zipfile.ZipFile(archive.open("b_2_12_feedback.zip")).namelist() == [
            "feedback-graph_links.html"
        ]


def test_excused_students_and_the_instructors_file_are_left_alone(graded):
    graded("Canvas")
    for cell in ("EX", "N/A"):
        source = write("grades.csv", gradebook("Canvas", cell))
        assert filled(source).decode() == grade_file("Canvas", None, "10")
    with pytest.raises(SystemExit, match="overwritten"):
        polygrade("export", "--lms", source, "--output", source)


def test_a_moodle_worksheet_that_does_not_fit_the_work_is_not_filled(graded):
    graded("Moodle")
    later = gradebook("Moodle", "", "{}").replace("March 4", "March 11")
    assert filled(write("later.csv", later.format(""))).decode() == grade_file("Moodle", None, "10")
    with pytest.raises(SystemExit, match="its own worksheet"):
        filled(write("other.csv", gradebook("Moodle").replace(" 53", " 64")))


def test_the_plain_export_has_no_number_for_work_that_was_not_graded(graded):
    graded("Canvas")
    columns = ("status", "first", "second", "automatic", "manual", "total")
    rows = {student: [row[column] for column in columns] for student, row in exported().items()}
    assert rows["aquill"][1:] == ["4", "6", "10", "0", "10"]
    assert rows["j_nunez"] == ["needs a look", "4", "0", "4", "0", "4"]
    assert rows["wli"] == ["unreadable", "", "", "", "", ""]
    assert rows["nhaddad"] == ["missing", "", "", "", "", ""]


def test_manual_marks_refused_work_and_names_like_formulas(sums, grade, capsys):
    write(f"source/{ASSIGNMENT}/sums.ipynb", notebook(SOLUTION, "Because."))
    configure(ZONE, DUE, PENALTY)
    roster = gradebook("Blackboard").replace('"Quill"', '"=1+1"')
    files = {
        "P_aquill_attempt_2031-03-06-09-00-00_sums.ipynb": notebook("a, b = 1, 2", "My reasons."),
        "P_wli_attempt_2031-03-01-09-00-00_../sums.ipynb": RIGHT,
    }
    collect(files, roster)
    grade()
    ada, wei = exported()["aquill"], exported()["wli"]
    assert (ada["last_name"], ada["automatic"], ada["total"]) == ("'=1+1", "10", "")
    assert ada["awaiting_marking"] == "essay"
    assert (wei["status"], wei["total"]) == ("unreadable", "")
    assert "climbs out" in wei["notes"]
    assert filled().decode() == grade_file("Blackboard")

    mark("aquill", "essay", 50)
    assert filled().decode() == grade_file("Blackboard")
    assert "essay is marked 50 out of 5" in capsys.readouterr().out

    mark("aquill", "essay", 5)
    assert (exported()["aquill"]["penalty"], exported()["aquill"]["total"]) == ("3", "12")
    assert filled().decode() == grade_file("Blackboard", "20").replace('"Quill"', '"=1+1"')


@pytest.mark.parametrize("lms", ["Moodle", "Blackboard", "Brightspace"])
def test_a_zone_set_after_collecting_applies(graded, lms):
    graded(lms)
    configure(ZONE, "Deadlines.due = {'ps1': '2031-03-05 13:00'}", PENALTY)
    row = exported()["j_nunez"]
    assert (row["submitted_at"], row["days_late"], row["total"]) == ("2031-03-05 18:05:00+00:00", "1", "3")
    assert exported()["aquill"]["total"] == "10"


@pytest.mark.parametrize(
    ("setting", "total"),
    [
        ("Deadlines.grace_minutes = 785", "3"),
        ("Deadlines.grace_minutes = 786", "4"),
        ("Deadlines.extensions = {'ps1': {'j_nunez': 1}}", "4"),
        ("Deadlines.extensions = {'ps1': {'j_nunez': '2031-03-05'}}", "4"),
        ("Deadlines.extensions = {'ps2': {'j_nunez': 1}}", "3"),
        ("Deadlines.days_late = {'ps1': {'j_nunez': 9}}", "0"),
    ],
)
def test_grace_and_extensions(graded, setting, total):
    graded("Blackboard")
    configure(ZONE, DUE, PENALTY, setting)
    assert exported()["j_nunez"]["total"] == total


def test_nbgraders_due_date_and_extension_are_the_fallback(graded):
    graded("Blackboard")
    with open_gradebook(Course.open()) as book:
        book.update_or_create_assignment(ASSIGNMENT, duedate="2031-03-03 00:00:00 UTC")
        book.grant_extension(ASSIGNMENT, "j_nunez", days=1)
    configure(PENALTY)
    assert exported()["j_nunez"]["total"] == ""
    assert "Deadlines.timezone" in exported()["j_nunez"]["notes"]
    configure(ZONE, PENALTY)
    assert [exported()[student]["days_late"] for student in ("aquill", "j_nunez")] == ["3", "2"]
    configure(ZONE, DUE, PENALTY)
    assert exported()["j_nunez"]["days_late"] == "0"


def test_nbgraders_late_plugin_gets_the_time_in_a_zone_set_after_grading(graded, grade):
    graded("Blackboard")
    with open_gradebook(Course.open()) as book:
        book.update_or_create_assignment(ASSIGNMENT, duedate="2031-03-05 15:00:00 UTC")
    configure(ZONE, "LateSubmissionPlugin.penalty_method = 'zero'")
    assert [exported()[student]["total"] for student in ("aquill", "j_nunez")] == ["10", "0"]
    collect(DOWNLOADS["Blackboard"])
    grade()
    assert [exported()[student]["total"] for student in ("aquill", "j_nunez")] == ["10", "0"]


def test_canvass_late_flag_holds_the_score_back_until_the_days_are_given(graded):
    graded("Canvas")
    configure(ZONE, DUE, PENALTY)
    assert filled().decode() == grade_file("Canvas", "25")
    assert (exported()["j_nunez"]["status"], exported()["j_nunez"]["total"]) == ("needs a look", "")
    configure(ZONE, DUE, PENALTY, "Deadlines.days_late = {'ps1': {'j_nunez': 1}}")
    assert filled().decode() == grade_file("Canvas", "25", "7.5")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ([DUE], "needs Deadlines.timezone"),
        (["Deadlines.timezone = 'Eastern'"], "no time zone"),
        ([ZONE, "Deadlines.due = {'ps1': '04/03/2031'}"], "YYYY-MM-DD"),
        ([ZONE, "Deadlines.due = {'ps9': '2031-03-04'}"], "no assignment 'ps9'"),
        ([ZONE, DUE, "Deadlines.extensions = {'ps1': {'aquil': 2}}"], "'aquil'"),
        (["Deadlines.penalty = 10"], "no 'penalty'"),
    ],
)
def test_a_mistaken_setting_is_an_error(graded, settings, cause):
    graded("Blackboard")
    configure(*settings)
    with pytest.raises(SystemExit, match=cause):
        exported()
