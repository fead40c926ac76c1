"""Lateness, slip days, cut-offs, attempts and voided questions, from a download to the total and the page."""

import csv
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from lms.samples import (
    ASSIGNMENT,
    PARTLY,
    RIGHT,
    SOLUTION,
    WRONG,
    collect,
    configure,
    exported,
    gradebook,
    notebook,
    polygrade,
    submitted,
    write,
)
from lms.test_export import DUE, PENALTY, ZONE, filled, mark
from polygrade.cli import main

pytestmark = pytest.mark.usefixtures("sums")
LATE = (ZONE, DUE, PENALTY)
BOTH_DUE = "Deadlines.due = {'ps1': '2031-03-04 23:59', 'ps2': '2031-03-11 23:59'}"
SHEET = "Term.exceptions = 'exceptions.csv'"


def attempts(student, **by_day):
    """As Blackboard names them, at noon on days of March."""
    stems = {f"P_{student}_attempt_2031-03-{day[1:]:0>2}-12-00-00": work for day, work in by_day.items()}
    return {f"{stem}_sums.ipynb": work for stem, work in stems.items()}


def totals():
    return {student: row["total"] for student, row in exported().items()}


def notices(student, assignment=ASSIGNMENT):
    polygrade("feedback", assignment=assignment)
    page = BeautifulSoup(Path(f"feedback/{student}/{assignment}/sums.html").read_text(), "html.parser")
    return " ".join(one.get_text() for one in page.select(".notice"))


def term():
    main(["export"])
    with open("exports/term-totals.csv", encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def worksheet(**statuses):
    """Everyone handed in on 6 March."""
    rows = (
        f'Participant {number},{name} Q,{name},"{status}",,10,"Thursday, 6 March 2031, 9:35 AM",-,old words\n'
        for number, (name, status) in enumerate(statuses.items(), start=1)
    )
    headings = "Identifier,Full name,Username,Status,Grade,Maximum Grade,Last modified (submission)"
    return f"{headings},Last modified (grade),Feedback comments\n{''.join(rows)}"


def test_moodles_extensions_and_drafts(grade):
    until = "Submitted for grading - Extension granted until: "
    statuses = {
        "ada": f"{until}Monday, 10 March 2031, 11:59 PM",
        "bo": f"Submitted for grading - 9 hours late - Graded - {until[24:]}Wednesday, March 5, 2031, 11:59 PM",
        "cy": f"{until}10/03/31",
        "di": "Draft (not submitted) - 1 day 9 hours late",
        "ed": "Submitted for grading - 1 day 9 hours late",
    }
    files = {f"{name} Q_{at}_assignsubmission_file/sums.ipynb": RIGHT for at, name in enumerate(statuses, 1)}
    configure(*LATE)
    collect(files, worksheet(**statuses))
    grade()
    assert totals() == {"ada": "10", "bo": "9", "cy": "", "di": "", "ed": "8"}
    assert "not submitted" in exported()["di"]["notes"]
    assert "extended from 4 Mar 2031, 23:59 EST to 10 Mar 2031, 23:59 EDT" in notices("ada")

    newer = worksheet(**statuses | {"di": "Submitted for grading", "ed": statuses["ada"]})
    written = filled(write("newer.csv", newer)).decode()
    assert "ada Q" in written and "ed Q" not in written and "old words" not in written
    collect(files, newer)
    assert totals() == {"ada": "10", "bo": "9", "cy": "", "di": "8", "ed": "10"}


@pytest.mark.parametrize(
    "downloads",
    [
        [
            attempts("ada", d3=RIGHT, d4=WRONG, d7=RIGHT)
            | {"P_ada_attempt_2031-03-07-12-00-00.txt": "A receipt"}
        ],
        [{"ada_1_10_sums.ipynb": RIGHT}, {"ada_LATE_1_11_sums-1.ipynb": RIGHT}],
    ],
)
def test_the_same_work_handed_in_again_late_is_on_time(grade, downloads):
    configure(*LATE)
    for files in downloads:
        collect(files)
    grade()
    assert list(totals().values()) == ["10"]


def test_days_late_count_from_the_classs_deadline(grade):
    collect({f"{name}_LATE_{at}_1{at}_sums.ipynb": RIGHT for at, name in enumerate(["a", "b", "c"])})
    grade()
    configure(
        *LATE,
        "Deadlines.extensions = {'ps1': {'a-0': 2, 'b-1': '2031-03-06', 'c-2': 2}}",
        "Deadlines.days_late = {'ps1': {'a-0': 2, 'b-1': 2, 'c-2': 3}}",
    )
    assert totals() == {"a-0": "10", "b-1": "10", "c-2": "9"}


def test_slip_days_go_in_order_and_each_page_explains_them(grade):
    configure(ZONE, BOTH_DUE, PENALTY, "Deadlines.slip_days = 3")
    collect(attempts("ada", d6=RIGHT) | attempts("bo", d4=RIGHT))
    write(f"submitted/cy/{ASSIGNMENT}/sums.ipynb", RIGHT)  # at an unknown time
    collect(
        attempts("ada", d14=RIGHT) | attempts("bo", d14=RIGHT) | attempts("cy", d12=RIGHT), assignment="ps2"
    )
    grade("ps2-more")  # ps1 uses slip days before it is graded
    assert notices("ada", "ps2-more") == (
        "Handed in 3 days late: the total includes a penalty of 2 points. Your slip days cover 1 day, which leaves 2. "
        "Each day begun costs 10% of the 10 points, down to a total of 0. "
        "After this assignment you have 0 slip days left."
    )
    assert term()["ada"]["why_no_total"] == "ps1-sums: not graded yet: run `polygrade grade ps1-sums`"
    grade()
    assert "that used 2 slip days, and there is no penalty. After this assignment you have 1 slip" in notices(
        "ada"
    )
    rows = term()
    assert [(row["total_percent"], row["slip_days_left"]) for row in rows.values()] == [
        ("90", "0"),
        ("100", "0"),
        ("", ""),
    ]
    assert "the slip days left depend on how late ps1-sums was" in rows["cy"]["why_no_total"]


def test_which_attempt_counts_follows_the_policy_and_later_extensions(grade):
    on_time = "Deadlines.attempt = 'last on time'"
    configure(*LATE, on_time)
    files = attempts("ada", d2=WRONG, d3=PARTLY, d6=RIGHT) | attempts("bo", d5=PARTLY, d9=RIGHT)
    collect(files)
    grade()
    assert totals() == {"ada": "4", "bo": "5"}
    assert "an earlier attempt was graded" in notices("ada")
    write(f"submitted/ada/{ASSIGNMENT}/mine.txt", "An edit outlasts collecting again.")
    collect(files)
    Path(f"submitted/ada/{ASSIGNMENT}/mine.txt").unlink()

    write("exceptions.csv", "student,assignment,extension\nada,ps1,2\n")
    configure(*LATE, on_time, SHEET, "Deadlines.cutoff = {'ps1': '2031-03-08'}")
    with pytest.raises(SystemExit, match="2 of the submissions.*not the attempt that counts now"):
        totals()
    grade()
    assert totals() == {"ada": "10", "bo": "3"}
    assert submitted()["bo"]["sums.ipynb"] == PARTLY


def test_work_past_the_cut_off_and_missing_work_count_as_0(grade):
    write("exceptions.csv", "student,assignment,extension\nwli,ps1,2199-01-01\n")
    configure(*LATE, SHEET, "Deadlines.cutoff = 2", "Deadlines.slip_days = 5")
    collect(attempts("aquill", d7=RIGHT) | attempts("j_nunez", d6=RIGHT), gradebook("Blackboard"))
    grade()
    assert totals() == {"aquill": "0", "j_nunez": "10", "nhaddad": "", "wli": ""}
    assert "past the cut-off, so it counts as 0. After this assignment you have 5 slip" in notices("aquill")
    configure(*LATE, SHEET, "Deadlines.missing_is_zero = ['ps1']")
    assert totals() == {"aquill": "7", "j_nunez": "8", "nhaddad": "0", "wli": ""}
    assert "No work of yours was received" in notices("nhaddad")
    assert filled().decode().endswith('"nhaddad","0045","","0"\n')
    assert "nhaddad" not in filled(write("marked.csv", gradebook("Blackboard", "", "", "", "9"))).decode()


def test_voiding_or_crediting_a_question_lowers_nobodys_grade(grade):
    write(f"source/{ASSIGNMENT}/sums.ipynb", notebook(SOLUTION, "Because."))
    work = {"ada": "a, b = 1, 2", "bo": "a, b = 1, 0", "cy": "a, b = 0, 2"}
    collect({f"{student}.ipynb": notebook(answer, "Half of it.") for student, answer in work.items()})
    grade()
    configure("Term.void = {'ps1': ['second']}")
    assert [exported()["bo"][column] for column in ("first", "second", "total")] == ["4", "", ""]
    configure("Term.void = {'ps1': ['essay']}")  # nobody need mark it
    assert totals() == {"ada": "15", "bo": "6", "cy": "9"}
    for student in work:
        mark(student, "essay", 2)
    for setting, expected in {
        "void = {}": ["12", "6", "8"],
        "void = {'ps1': ['second']}": ["12", "10", "8"],
        "void = {'ps1': ['second', 'essay']}": ["15", "15", "9"],
        "credit = {'ps1': ['sums/first']}": ["12", "6", "12"],
    }.items():
        configure(f"Term.{setting}")
        assert list(totals().values()) == expected
    assert notices("cy") == "Credited to everyone: first."
    configure("Term.void = {'ps1': ['third']}")
    with pytest.raises(
        SystemExit, match="'third' is not one question of ps1-sums. Choose from essay, first, second"
    ):
        totals()


def test_the_term_waits_for_what_it_depends_on_and_says_so(grade):
    with pytest.raises(SystemExit, match="nothing is graded yet"):
        term()
    collect({"ada.ipynb": RIGHT, "bo.ipynb": PARTLY}, "id,last name\nada,=1+1\nbo,B\ncy,C\n")
    grade()
    write(f"submitted/bo/{ASSIGNMENT}/sums.ipynb", RIGHT)
    rows = term()
    assert [(row["total_percent"], row["why_no_total"]) for row in rows.values()] == [
        ("100", ""),
        ("", "ps1-sums: out of date: run `polygrade grade ps1-sums`"),
        ("", "ps1-sums: missing"),
    ]
    assert rows["ada"]["last_name"] == "'=1+1"
    configure("Term.weights = {'ps1': 1, 'ps2': 1}", "Deadlines.missing_is_zero = True")
    assert term()["cy"]["why_no_total"] == "ps2-more: not graded yet"
    configure("Term.weights = {'ps1': 1, 'ps2': 0}")
    assert term()["ada"]["total_percent"] == "100"
    configure("Term.weights = {'ps2': 1}")
    with pytest.raises(SystemExit, match="Term.weights lacks ps1-sums"):
        term()
