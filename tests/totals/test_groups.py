"""A group's work is graded and marked once, and every member gets the total and the feedback."""

import zipfile
from pathlib import Path

import nbformat
import pytest

from lms.samples import (
    ASSIGNMENT,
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
    submitted,
    write,
)
from lms.test_export import ZONE, filled, mark
from polygrade.course.folder import Course
from polygrade.desk import attention
from polygrade.desk.desk import Desk
from polygrade.errors import UserError
from polygrade.records import LATENESS
from polygrade.store.gradebook import connect
from polygrade.store.history import Action
from polygrade.totals.standings import final_standings
from totals.test_policies import LATE, SHEET, attempts, notices, totals

pytestmark = pytest.mark.usefixtures("sums")
PAIRS = "Term.groups = 'pairs.csv'"
WORKSHEET = "Identifier,Full name,Username,Group,Grade,Maximum Grade,Last modified (submission)\n" + "".join(
    f'Participant {number},{name} Q,{name},{group},,10,"6 March 2031, 9:35 AM"\n'
    for number, (name, group) in enumerate(
        {
            "ada": "Team_A",
            "bo": "Team_A",
            "cy": "Default group",
            "di": "Default group",
            "ed": "Team B",
        }.items(),
        499,
    )
)


def returned():
    polygrade("feedback", "--zip")
    with zipfile.ZipFile(f"exports/{ASSIGNMENT}-feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def decide(student, action, **details):
    (standing,) = final_standings(Course.open(), ASSIGNMENT, student)
    attention.decide(
        Course.open(), ASSIGNMENT, action, {student: attention.version(standing)}, "me", **details
    )


def test_moodle_teams(grade, capsys):
    # The team's number is also cy's.
    files = {
        "Team A_501_assignsubmission_file/sums.ipynb": RIGHT,
        "Default group_assignsubmission_file/a.ipynb": PARTLY,
    }
    for _ in range(2):
        collect(files, WORKSHEET)
    assert grade().graded == 2 and set(submitted()) == {"ada", "cy"}
    assert totals() == {"ada": "10", "bo": "10", "cy": "4", "di": "4", "ed": ""}
    assert [line.split(",")[4] for line in filled().decode().splitlines()[1:]] == ["10", "10", "4", "4"]

    write("exceptions.csv", "student,slip days\nbo,7\n")
    configure(*LATE, SHEET)
    assert totals() == {"ada": "8", "bo": "10", "cy": "2", "di": "2", "ed": ""}
    ((name, page),) = returned().items()
    assert name == "Team A_501_assignsubmission_file/feedback-sums.html"
    assert "Before any late penalty" in page and "slip" not in page and "5 slip days left" in notices("bo")
    assert "could go with (2):\n  cy\n  di" in capsys.readouterr().out


def test_older_moodle_gives_each_member_a_copy(grade):
    names = ["Team A-ada Q_499", "Team A-bo Q_500"]
    collect({f"{name}_assignsubmission_file_/sums.ipynb": RIGHT for name in names}, WORKSHEET)
    assert grade().graded == 1
    assert list(totals().values())[:2] == ["10", "10"] and len(returned()) == 2


def test_a_canvas_pair_that_is_graded_individually(grade):
    configure(*LATE)
    files = {"quillada_LATE_4101_880213_sums.ipynb": RIGHT, "núñezjosé_4102_880213_sums.ipynb": RIGHT}
    collect(files, gradebook("Canvas"))
    assert grade().graded == 1
    assert filled().decode() == grade_file("Canvas", "25", "25")
    replies = returned()
    assert [*replies] == ["quillada_4101_880213_feedback.ipynb", "núñezjosé_4102_880213_feedback.ipynb"]
    for text in replies.values():
        nbformat.validate(reply := nbformat.reads(text, 4))
        assert "Total: 10 / 10" in reply.cells[0].source and "José Núñez" in reply.cells[0].source


def test_an_accepted_late_flag_returns_once_it_would_cost_points(grade):
    def is_listed():
        return final_standings(Course.open(), ASSIGNMENT, "aquill")[0].needs_attention

    collect({"quillada_LATE_4101_880213_sums.ipynb": RIGHT}, gradebook("Canvas"))
    grade()
    assert is_listed()
    decide("aquill", Action.ACCEPTED, cause=LATENESS)
    assert not is_listed()
    configure(*LATE)
    assert is_listed()


def test_a_canvas_group_with_canvass_own_list_of_members(grade, capsys):
    write("pairs.csv", "name,canvas_user_id,login_id,group_name\nAda,4101,aquill,7\nJosé,4102,j_nunez,7\n")
    configure(PAIRS)
    collect({"7_4102_880213_sums.ipynb": PARTLY}, gradebook("Canvas"))
    grade()
    assert filled().decode() == grade_file("Canvas", "10", "10")
    assert [*returned()] == ["group7_4102_880213_feedback.ipynb"]
    assert "group assignment in the LMS (1):\n  aquill" in capsys.readouterr().out


def test_a_gradescope_group_that_breaks_up(grade):
    def export(number, work, *members):
        submitters = "".join(f"  - :sid: {one}\n" for one in members)
        metadata = f"s{number}:\n  :created_at: 2031-03-0{number} 10:00:00 Z\n  :submitters:\n{submitters}"
        collect({f"s{number}/sums.ipynb": work, "submission_metadata.yml": metadata})
        return grade().graded, totals()

    assert export(1, PARTLY, "a", "b") == (1, {"a": "4", "b": "4"})
    assert export(2, RIGHT, "a") == (2, {"a": "10", "b": "4"})
    assert export(3, RIGHT, "a", "b") == (1, {"a": "10", "b": "10"})


def test_marks_are_the_groups_and_excusals_and_totals_are_personal(grade):
    write(f"source/{ASSIGNMENT}/sums.ipynb", notebook(SOLUTION, "Because."))
    work = notebook("a, b = 1, 2", "Half of it.")
    collect(attempts("ada", d6=work) | attempts("bo", d4=work), "id\nada\nbo\ncy\n")
    grade()
    mark("bo", "essay", 2)
    write("pairs.csv", "member 1,member 2,member 3\nada,bo,cy\n")
    write("exceptions.csv", "student,assignment,excused\n")
    configure(*LATE, PAIRS, SHEET)  # after marking: the marked copy counts, from the time of the first
    assert grade().graded == 0
    assert totals() == {"ada": "12", "bo": "12", "cy": "12"}
    decide("bo", Action.TOTAL, total=1)
    assert totals() == {"ada": "12", "bo": "1", "cy": "12"}

    with connect(course := Course.open()) as database:
        desk = Desk(course, ASSIGNMENT, database)
        for excused, offered in ((["bo"], ["bo"]), (["ada", "bo", "cy"], [])):
            write(
                "exceptions.csv",
                "student,assignment,excused\n" + "".join(f"{one},ps1,x\n" for one in excused),
            )
            with desk.open("sums/essay") as sheet:
                assert [slot.student for group in sheet.groups for slot in group.slots] == offered
    with pytest.raises(UserError, match="excused in the spreadsheet"):
        decide("bo", Action.REOPENED)


def test_members_who_hand_in_different_work_wait_for_the_instructor(grade):
    write("pairs.csv", "student,group\nada,1\nbo,1\n")
    configure(ZONE, PAIRS)
    collect(attempts("ada", d3=RIGHT) | attempts("bo", d4=PARTLY))
    assert grade().graded == 1
    assert totals() == {"ada": "", "bo": ""}
    assert "bo's work is graded, but ada handed in something else" in exported()["ada"]["notes"]
    decide("ada", Action.ACCEPTED, cause="members of a group handed in different work")
    assert totals() == {"ada": "4", "bo": "4"}
    decide("bo", Action.REOPENED)
    assert totals() == {"ada": "", "bo": ""}
    Path(f"submitted/bo/{ASSIGNMENT}").rename("elsewhere")
    grade()
    assert totals() == {"ada": "10", "bo": "10"}
    configure(ZONE)
    grade()
    assert totals() == {"ada": "10", "bo": ""}
