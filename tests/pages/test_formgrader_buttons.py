"""In a course with our config, Formgrader's buttons and totals are polygrade's. Tried in Chromium."""

import csv
import getpass
import shutil

from playwright.sync_api import expect

import kit
from kit import RIGHT, filled, nbgrader, released, submit

PATIENT = {"timeout": 90_000}


def test_a_week_of_buttons(tab, jupyter, tmp_path):
    root, home, exchange = kit.make_course(tmp_path / "course"), tmp_path / "home", tmp_path / "exchange"
    shared = ["c.CourseDirectory.course_id = 'sums'", f"c.Exchange.root = '{exchange}'"]
    shared.append(f"c.Exchange.cache = '{tmp_path}/cache'")
    for folder in (home, exchange):
        folder.mkdir()
    kit.configure(home, *shared)
    kit.configure(root, *shared, kit.SERVES_NBGRADER, "c.Deadlines.due = {'hw': '2020-01-01 10:00+00:00'}")
    kit.configure(root, "c.Deadlines.percent_per_day = 10")
    address, me = jupyter(root), getpass.getuser()
    tab.goto(address("api/me"))

    def press(page, row, button, says):
        tab.goto(address(f"formgrader/{page}"))
        tab.locator("tr", has=tab.get_by_text(row, exact=True)).locator(f".{button} a").click()
        expect(tab.locator(".modal")).to_contain_text(says, **PATIENT)

    def scores(page, column):
        tab.goto(address(f"formgrader/{page}"))
        expect(tab.locator("td.score").first).to_be_attached(**PATIENT)
        cells = [tab.locator(f"td.{name}").all_inner_texts() for name in (column, "score")]
        return dict(zip(*cells, strict=True))

    press("", "hw", "assign", "Hand out release/hw.zip")
    first = released(root)
    misspelt = kit.homework()
    misspelt[5].source = misspelt[5].source.replace("HIDDEN TESTS", "HIDDEN TEST")
    kit.write_master(root, misspelt)
    press("", "hw", "assign", "the cell double-test of hw.ipynb has a misspelt")
    assert released(root) == first
    kit.write_master(root, kit.homework())

    press("", "hw", "release", "Successfully released")
    nbgrader(home, "fetch_assignment", "hw")
    (home / "hw/hw.ipynb").unlink()
    (home / "hw/mine.ipynb").write_bytes(kit.as_bytes(filled(first, RIGHT | {"why": "Squares."})))
    nbgrader(home, "submit", "hw")
    press("", "hw", "collect", "Successfully collected")
    kit.configure(root, f"c.Deadlines.days_late = {{'hw': {{'{me}': 2}}}}")
    submit(root, "bo", first[:300], timestamp="2019-01-01 10:00:00 UTC")
    press("manage_submissions/hw", me, "autograde", "graded mine.ipynb as hw.ipynb")
    assert scores("manage_submissions/hw", "student-id") == {me: "– / 10", "bo": ""}
    press("manage_submissions/hw", "bo", "autograde", "hw.ipynb is cut short")
    assert (root / "autograded/bo/hw/hw.ipynb").exists()

    kit.mark(root, me, "why", 1)
    press("manage_submissions/hw", me, "generate-feedback", "Successfully")
    kit.mark(root, me, "why", 3)
    assert scores("manage_submissions/hw", "student-id") == {me: "8 / 10", "bo": "– / 10"}
    assert scores("manage_students", "id") == {me: "8 / 10", "bo": "– / 10"}
    assert scores(f"manage_students/{me}", "name") == {"hw": "8 / 10"}
    nbgrader(root, "export")
    with open(root / "grades.csv") as file:
        assert {row["student_id"]: row["score"] for row in csv.DictReader(file)} == {me: "8.0", "bo": ""}
    press("manage_submissions/hw", me, "release-feedback", "Successfully")
    nbgrader(home, "fetch_feedback", "hw")
    (page,) = home.glob("hw/feedback/*/mine.html")
    assert "<strong>8</strong> / 10" in page.read_text() and "70707" not in page.read_text()

    kit.write_master(root, [*kit.homework(), kit.checks("new-test", 1, "assert double(1) == 2")])
    press("", "hw", "assign", "Work is already graded")
    assert "new-test" in released(root)
    shutil.rmtree(exchange / "sums" / "feedback")
    for button in ("generate-feedback", "release-feedback"):
        press("", "hw", button, "run `polygrade grade hw`")
    assert (root / "feedback" / me / "hw/hw.html").exists() and not (exchange / "sums" / "feedback").exists()
    assert scores("manage_submissions/hw", "student-id") == {me: "", "bo": ""}
    assert "polygrade grade hw" in nbgrader(root, "export", fails=True).stderr
