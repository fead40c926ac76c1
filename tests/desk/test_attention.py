"""The list of who needs attention can be emptied, and every total then agrees."""

import csv
import re

import pytest

import kit
from desk.client import Refused, resubmit

HELD = "a cell needs a library or module that is not here (ModuleNotFoundError: No module named 'absent')"


def test_the_list_is_emptied_and_the_totals_agree_everywhere(desk, root):
    for student in ("gus", "hal"):
        kit.submit(
            root,
            student,
            kit.filled(kit.released(root), kit.RIGHT | {"root": f"import absent\n{kit.RIGHT['root']}"}),
        )
    kit.submit(root, "ivy", "%PDF")
    kit.submit(root, "jo", kit.filled(kit.released(root), kit.RIGHT, {"root": "while True: pass"}))
    people = ["ada", "gus", "hal", "ivy", "jo", "kim", "lee", "max"]
    rows = "".join(f"{name},{number},{name},A,\n" for number, name in enumerate(people, start=1))
    (root / "roster.csv").write_text(f"Student,ID,SIS Login ID,Section,hw (7)\nPoints Possible,,,,12\n{rows}")
    (root / "download").mkdir()
    (root / "download/ada.ipynb").write_bytes((root / "submitted/ada/hw/hw.ipynb").read_bytes())
    kit.polygrade(root, "collect", "hw", "download", "--roster", "roster.csv")
    kit.polygrade(root, "grade", "hw")

    def cases():
        return {
            one["cause"]: {case["student"]: case for case in one["cases"]}
            for one in desk.call("instructor", "attention")["causes"]
        }

    def decide(action, cause, *students, **details):
        seen = {
            name: case["version"] for name, case in cases()[cause].items() if name in students or not students
        }
        return desk.call("instructor", "decide", action=action, cause=cause, seen=seen, **details)

    stopped = "a cell ran past the limit of 0.7 s, and was stopped"
    assert {cause: list(students) for cause, students in cases().items()} == {
        "missing": ["kim", "lee", "max"],
        HELD: ["gus", "hal"],
        stopped: ["jo"],
        "a written answer may stand elsewhere": ["jo"],
        "unreadable": ["ivy"],
    }
    (cell,) = desk.call(
        "instructor", "cells", student="jo", notebook="hw", names=cases()[stopped]["jo"]["cells"]
    )["cells"]
    assert "while" in cell["source"]
    with pytest.raises(Refused, match="400.*ivy has no score to accept"):
        decide("accept", "unreadable")
    with pytest.raises(Refused, match="400.*from 0 to 12"):
        decide("total", "missing", total="13")
    outdated = {"gus": cases()[HELD]["gus"]["version"]}
    gus, _ = decide("accept", HELD)["decided"]
    with pytest.raises(Refused, match="409"):
        desk.call("instructor", "decide", action="excuse", seen=outdated)
    desk.call("instructor", "decide", action="reopen", seen={"gus": gus["version"]})
    decide("accept", HELD, "gus", scores={"hw/root-test": "1,5"})
    decide("accept", stopped)
    decide("total", "unreadable", total="6")
    decide("total", "missing", "kim", total="0")
    decide("excuse", "missing", "lee")
    decide("accept", "missing")
    kit.mark(root, "jo", "draw", 0)
    for student in ("gus", "hal", "jo"):
        kit.mark(root, student, "task", 1)
    kit.polygrade(root, "grade", "hw", "--force")
    assert cases() == {}

    expected = {"gus": 3.5, "hal": 2, "ivy": 6, "jo": 8, "kim": 0}
    on_the_desk = {one["student"]: one["total"] for one in desk.call("instructor", "totals")["students"]}
    assert {student: total for student, total in on_the_desk.items() if total is not None} == expected
    rows = kit.exported(root)
    assert {student: float(row["total"]) for student, row in rows.items() if row["total"]} == expected
    assert (rows["lee"]["status"], rows["max"]["status"]) == ("excused", "missing")
    kit.polygrade(root, "report", "hw")
    pages = {
        path.parts[-3]: re.search(r"<strong>(\S+)</strong> / 12\n", path.read_text())
        for path in root.glob("feedback/*/hw/hw.html")
    }
    assert {student: float(found[1]) for student, found in pages.items() if found} == expected
    assert "No work that was handed in needs attention" in (root / "reports/hw.html").read_text()
    assert 'href="../feedback/hal/hw/hw.html#hw/root-test"' in (root / "reports/hw.html").read_text()
    kit.polygrade(root, "export", "hw", "--lms")
    with open(root / "exports/hw-canvas.csv") as file:
        filled = {row["Student"]: row["hw (7)"] for row in csv.DictReader(file)}
    assert [filled.get(name) for name in ("ivy", "kim", "lee", "max")] == ["6", "0", "EX", None]
    kit.nbgrader(root, "export")
    with open(root / "grades.csv") as file:
        assert {
            row["student_id"]: float(row["score"]) for row in csv.DictReader(file) if row["score"]
        } == expected

    resubmit(root, "kim", why="Late, but here.")
    assert kit.exported(root)["kim"]["total"] == ""

    # The open desk follows the settings. Jo's work has no time.
    kit.configure(root, "c.Deadlines.due = {'hw': '2026-12-31 12:00Z'}", "c.Deadlines.percent_per_day = 10")
    on_the_desk = {one["student"]: one["total"] for one in desk.call("instructor", "totals")["students"]}
    assert on_the_desk["jo"] is None and "jo" in cases()["lateness cannot be worked out"]
    kit.configure(root, "c.Term.void = {'hw': ['why']}")
    assert [one["key"] for one in desk.call("ann", "overview")["questions"]] == ["hw/draw", "hw/task"]
    kit.configure(root, "c.Deadline.slip_days = 1")
    with pytest.raises(Refused, match="400.*Did you mean c.Deadlines"):
        desk.call("instructor", "totals")
    assert desk.call("ann", "overview")["questions"]
