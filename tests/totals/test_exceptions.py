"""The spreadsheets of exceptions and of groups, however they are saved."""

from datetime import UTC, datetime, timedelta

import pytest

from lms.samples import ASSIGNMENT, SOLUTION, collect, configure, gradebook, notebook, write
from lms.test_roster import SAVED
from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.totals.exceptions import Exceptions, read_exceptions
from polygrade.totals.groups import read_groups
from polygrade.totals.sheets import Names

SHEET = """\
student,assignment,extension,excused,submitted,days late,slip days,reason
aquill,ps1,2,,,,,"ill, with a note"
0043,ps1-sums,2031-03-10 12:00,,2031-03-04 23:10,,,
伟 李,all,1.5,,,,5,
wli,ps2,,yes,,,,
nhaddad,ps1,,no,,1,,
"""
NOON = datetime(2031, 3, 10, 16, tzinfo=UTC)
READ = {
    "aquill": Exceptions(timedelta(days=2)),
    "j_nunez": Exceptions(NOON, submitted=datetime(2031, 3, 5, 4, 10, tzinfo=UTC)),
    "wli": Exceptions(timedelta(days=1.5)),
    "nhaddad": Exceptions(days_late=1),
}
PAIRS = {"aquill": ("aquill", "wli"), "wli": ("aquill", "wli")}


@pytest.fixture(scope="module")
def enrolled(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("enrolled"))
        for assignment in (ASSIGNMENT, "ps2-more"):
            write(f"source/{assignment}/sums.ipynb", notebook(SOLUTION))
        configure("Deadlines.timezone = 'America/New_York'", "Term.exceptions = c.Term.groups = 'sheet.csv'")
        collect({"quillada_4101_1_sums.ipynb": "{}"}, gradebook("Canvas"))
        course = Course.open()
    return course, Names(course)


@pytest.fixture
def exceptions(enrolled):
    return lambda text: write(enrolled[0].root / "sheet.csv", text) and read_exceptions(*enrolled)


@pytest.fixture
def groups(enrolled):
    course, names = enrolled
    return lambda text: write(course.root / "sheet.csv", text) and read_groups(course, ASSIGNMENT, {}, names)


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_sheet_reads_like_a_clean_one(exceptions, groups, form):
    sheet = exceptions(SAVED[form](SHEET))
    assert (sheet.of(ASSIGNMENT), sheet.slip_days) == (READ, {"wli": 5})
    assert sheet.of("ps2-more") == {"wli": Exceptions(timedelta(days=1.5), excused=True)}
    assert groups(SAVED[form]("student,group\naquill,A\nwli,a\nnhaddad,B\nj_nunez,\n")) == PAIRS


@pytest.mark.parametrize(
    "cell",
    [
        *("2031-03-10T12:00:00", "2031/03/10 12:00", "10.03.2031 12:00", "10 March 2031, 12:00 PM"),
        *("Mon, Mar 10, 2031 12pm", "10-Mar-31 12:00", "2031-03-10 16:00Z", "2031-03-10 12:00 EDT"),
        *("2031-03-10 17:00+01:00", "2031-03-10 17:00 GMT+1", "2031-03-10 16:00 UTC"),
    ],
)
def test_spellings_of_a_time(exceptions, cell):
    assert exceptions(f'Student,Assignment,New deadline\n43,PS 1,"{cell}"').of(ASSIGNMENT) == {
        "j_nunez": Exceptions(NOON)
    }


@pytest.mark.parametrize(("ours", "other"), [("3/10/2031", "3/25/2031"), ("10/03/31", "25/03/31")])
def test_other_dates_in_the_sheet_settle_the_order_of_day_and_month(exceptions, ours, other):
    sheet = exceptions(f"id,assignment,due\nwli,ps1,{ours} 12:00\naquill,ps1,{other}").of(ASSIGNMENT)
    assert sheet["wli"].extension == NOON
    assert sheet["aquill"].extension == datetime(2031, 3, 26, 3, 59, 59, 999_999, tzinfo=UTC)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("aquil,ps1,2,", "row 2: 'aquil' is nobody"),
        (",ps1,2,", "names no student"),
        ("wli,,2,", "names no assignment"),
        ("wli,ps9,2,", "no assignment 'ps9'"),
        ("wli,ps1,04/03/2031,", "the day or the month first"),
        ("wli,ps1,10 March,", "lacks a day, a month or a year"),
        ("wli,ps1,47917,", "If it is a date"),
        ("wli,ps1,-2,", "lacks a day|not a time"),
        ("wli,ps1,2031-03-10 00:00:00,", "the start of that day or its end"),
        ("wli,ps1,2031-03-10 12:00 PST,", "not in Deadlines.timezone"),
        ("wli,ps1,,maybe", "yes or no"),
        ('wli,ps1,"2\n",\n\naquil,ps1,2,', "row 4: 'aquil' is nobody"),
        ("wli,ps1,2,\nwli,ps1,3,", "row 3: wli already has another extension"),
        ("wli,ps1,1,5,no", "5 cells under 4"),
    ],
)
def test_a_doubtful_exception_is_refused_with_its_line(exceptions, row, cause):
    with pytest.raises(UserError, match=cause):
        exceptions(f"student,assignment,extension,excused\n{row}\n")


@pytest.mark.parametrize("heading", ["extention", "Extension (hours)", "Extension granted", "Excused from"])
def test_a_column_that_is_nearly_ours_is_not_passed_over(exceptions, heading):
    with pytest.raises(UserError, match="Call it"):
        exceptions(f"student,assignment,{heading},days late\nwli,ps1,2,\n")


@pytest.mark.parametrize(
    "text",
    [
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        '"Quill, Ada",4101,0042,aquill,Lab 2,Team 1,7,\n"李, 伟",4103,0044,wli,Lab 1,Team 1,7,\nGone,9,9,x,,,,\n',
        "Member 1,Member 2,Member 3\naquill,WLI,\nwli,aquill,\nnhaddad,,\n",
        "student,partner\nAda Quill,44\n",
        'team,members\nOwls,"aquill, wli"\n',
        "First name,Last name,Team,Assignment\nAda,Quill,1,ps1\n伟,李,1,all\nNoor,Haddad,1,ps2\n",
    ],
)
def test_forms_of_a_list_of_groups(groups, text):
    assert groups(text) == PAIRS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,group\nwli,A\nwli,B\n", "row 3: wli is already in another group"),
        ("student,group\nwlee,A\n", "'wlee' is nobody"),
        ("login,sid,group\nwli,0042,A\n", "may be aquill or wli"),
        ("student,group\nwli,A\naquill,\nnhaddad,B\nj_nunez,\n", "no two students in one group"),
        ("student,section\nwli,A\n", "the columns student and group"),
    ],
)
def test_a_doubtful_list_of_groups_is_refused(groups, text, cause):
    with pytest.raises(UserError, match=cause):
        groups(text)
