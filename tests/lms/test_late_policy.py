from datetime import UTC, datetime

import pytest

from lms.samples import ASSIGNMENT, RIGHT, configure, write
from polygrade.course.folder import Course
from polygrade.totals.standings import open_totals


# New York's clocks go forward on 9 March 2031 and back on 2 November.
@pytest.mark.parametrize(
    ("due", "submitted", "extension", "days"),
    [
        ("2031-03-08 23:59", "2031-03-08 23:59-05:00", 0, 0),
        ("2031-03-08 23:59", "2031-03-09 23:59-04:00", 0, 1),
        ("2031-03-08 23:59", "2031-03-10 00:30-04:00", 0, 2),
        ("2031-11-01 23:59", "2031-11-02 23:30-05:00", 0, 1),
        ("2031-11-01 23:59", "2031-11-02 23:30-05:00", 1, 0),
        ("2031-11-02 01:30", "2031-11-02 01:10-05:00", 0, 1),
        ("2031-03-04 23:59", "2031-03-04 23:59:20-05:00", 0, 0),
        ("2031-03-04 23:59", "2031-03-05 00:00:00-05:00", 0, 1),
        ("2031-03-04 23:59", "2031-03-05 23:59:59-05:00", 0, 1),
        ("2031-03-04 12:00", "2031-03-06 12:00:20-05:00", 2, 0),
        ("2031-03-04", "2031-03-04 23:59:59-05:00", 0, 0),
    ],
)
def test_days_follow_the_local_clock(sums, due, submitted, extension, days):
    configure(
        "Deadlines.timezone = 'America/New_York'",
        f"Deadlines.due = {{'ps1': {due!r}}}",
        f"Deadlines.extensions = {{'ps1': {{'ada': {extension}}}}}",
    )
    write(f"submitted/ada/{ASSIGNMENT}/sums.ipynb", RIGHT)
    with open_totals(Course.open()) as totals:
        policy = totals.policy(ASSIGNMENT)
    due_at = policy.due_for(["ada"])
    assert policy.days_between(due_at, datetime.fromisoformat(submitted).astimezone(UTC)) == days
