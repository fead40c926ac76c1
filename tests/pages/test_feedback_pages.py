"""What a feedback page says and shows."""

import json
from datetime import UTC, datetime

import pytest
from bs4 import BeautifulSoup

from kit import make_course, polygrade, submit
from pages.graded import (
    PIXEL,
    auto,
    code,
    course_in,
    not_run,
    printed,
    put_graded,
    shown,
    standing,
    text,
    written,
)
from polygrade.course.folder import Course
from polygrade.publish.feedback import write_feedback
from polygrade.records import Note, Status


@pytest.fixture
def course(tmp_path):
    return course_in(tmp_path)


def page_of(course, who, cells=None):
    if cells is not None:
        put_graded(course, who.student, cells)
    (path,) = write_feedback(course, "a1", [who])[who.student]
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def body_of(course, *cells):
    return page_of(course, standing("ada", auto("q", 2)), list(cells)).select_one(".notebook")


def words(element):
    return " ".join(element.get_text(" ").split())


def test_without_headings_a_tests_docstring_is_its_title(course):
    cells = [
        code('"""It adds up."""', grade_id="sum", grade=True),
        code("assert 1", grade_id="mean", grade=True),
    ]
    page = page_of(course, standing("ada", auto("sum", 2), auto("mean", 2)), cells)
    assert [words(link.parent) for link in page.select(".summary a")] == ["It adds up", "mean"]


def test_total_lateness_hints_and_comments(course):
    (course.root / "nbgrader_config.py").write_text("c.Deadlines.timezone = 'Europe/Oslo'")
    ada = standing(
        "ada",
        auto("sum", 2),
        auto("mean", 0, hint="Divide by n."),
        written("why", 2.5),
        comments={("hw", "why"): "Nearly: $x^2$ <b>", ("hw", "answer"): "Tidy code."},
        notes=[Note(Status.REPAIRED, "for staff only")],
        submitted_at=datetime(2030, 1, 5, 23, 30, tzinfo=UTC),
        days_late=2,
        penalty=1.4,
    )
    cells = [
        code("x = 1", grade_id="answer", solution=True),
        code('"""The mean is right."""', grade_id="mean"),
    ]
    page = page_of(Course.open(course.root), ada, cells)
    assert words(page.select_one(".total")) == "3.1 / 7"
    assert "6 Jan 2030, 00:30 CET" in words(page.header)
    assert "2 days late: the total includes a penalty of 1.4 points" in words(page.main)
    summary = words(page.select_one(".summary"))
    assert "mean The mean is right. failed 0 / 2 Divide by n." in summary
    assert "why marked 2.5 / 3 Marker’s comment Nearly: x 2 <b>" in summary
    assert "Tidy code." in summary and "Tidy code." in words(page.select_one(".answer"))
    assert "for staff only" not in str(page)
    assert [bool(page.find(id=link["href"][1:])) for link in page.select(".summary a")] == [True, True]


def test_an_unmarked_answer_is_not_a_zero(course):
    page = page_of(course, standing("ada", auto("sum", 2), written("why")), [])
    assert words(page.select_one(".total")) == "2 / 2 so far"
    assert "why not marked yet – / 3" in words(page.select_one(".summary"))


def test_a_total_that_awaits_a_late_penalty_is_not_final(course):
    page = page_of(course, standing("ada", auto("sum", 2), penalty_unknown=True), [])
    assert words(page.select_one(".total")) == "2 / 2 so far"
    assert "whether the work was late" in words(page.select_one(".notice"))


@pytest.mark.parametrize("status", [Status.UNREADABLE, Status.GRADER_FAULT])
def test_ungraded_work_has_no_score(course, status):
    page = page_of(course, standing("ada", not_run("sum"), written("why"), status=status))
    assert words(page.select_one(".total")) == "No score yet"
    assert "instructor" in words(page.select_one(".notice"))
    assert "0" not in words(page.select_one(".summary"))


def test_an_unreadable_file_does_not_look_like_a_blank_notebook(tmp_path):
    submit(make_course(tmp_path), "ada", '{"cells": [')
    polygrade(tmp_path, "grade", "hw")
    polygrade(tmp_path, "feedback", "hw")
    page = BeautifulSoup((tmp_path / "feedback/ada/hw/hw.html").read_text("utf-8"), "html.parser")
    assert words(page.select_one(".total")) == "No score yet"
    assert not page.select(".cell") and "corrupt" not in words(page.main)


def test_a_missing_student_gets_no_page(course):
    assert write_feedback(course, "a1", [standing("ada", status=Status.MISSING)]) == {}


def test_a_notebook_graded_elsewhere_is_left_out_with_a_warning(course, capsys):
    stock = {"cells": [code("assert hidden")], "metadata": {}}
    put_graded(course, "ada", []).write_text(json.dumps(stock))
    page = page_of(course, standing("ada", auto("sum", 2)))
    assert "hidden" not in words(page.main)
    assert words(page.select_one(".total")) == "2 / 2"
    assert "ada: the page leaves out hw.ipynb" in capsys.readouterr().err


def test_one_page_holds_every_notebook(tmp_path):
    course = course_in(tmp_path, ["one", "two"])
    for name in ("one", "two"):
        put_graded(course, "ada", [code(f"in_{name}", grade_id="q")], name)
    page = page_of(course, standing("ada", auto("q", 2, notebook="one"), auto("q", 0, notebook="two")))
    cells = [words(cell) for cell in page.select(".cell")]
    assert cells == ["in_one q: passed 2 / 2", "in_two q: failed 0 / 2"]


@pytest.mark.parametrize(
    "source",
    [
        "so $a_1 * b_2 < c_3 * d$",
        "text\n$$\nx\n- y\n$$\nmore",
        "\\begin{equation}x^2\\end{equation}",
        "$$\\begin{aligned} a &= b \\\\ c &= d \\end{aligned}$$",
        "| a |\n|---|\n| $x$ |",
    ],
)
def test_mathematics_becomes_mathml(course, source):
    body = body_of(course, text(source), code("", shown({"text/latex": source, "text/plain": "plain"})))
    assert len(body.select("math")) == 2
    assert not {"$", "\\", "&"} & set(words(body))


def test_broken_mathematics_and_stray_tags_stay_readable(course):
    body = body_of(course, text("$\\frac{$ and `$x$` for <unknown> <script>alert(1)</script>"))
    assert "\\frac{ and $x$ for <unknown> <script>alert(1)</script>" in words(body)


def test_images_are_embedded_or_dropped(course):
    (course.source("a1") / "answer.png").write_bytes(b"not released")
    course.autograded("ada", "a1").mkdir(parents=True)
    (course.autograded("ada", "a1") / "photo.jpg").write_bytes(b"her own")
    pasted = f"![](data:image/png;base64,{PIXEL}{'A' * 100_000})"
    cell = text(
        f"![](attachment:a%20b.png) ![](logo.png) {pasted} ![](../../source/a1/answer.png) ![](photo.jpg)"
    )
    cell["attachments"] = {"a b.png": {"image/png": PIXEL}}
    figures = code("", shown({"image/png": PIXEL + "\n"}), shown({"image/svg+xml": "<svg/>"}))
    sources = [image.get("src", "")[:18] for image in body_of(course, cell, figures).select("img")]
    assert sources == [
        *["data:image/png;bas"] * 3,
        "",
        "data:image/jpeg;ba",
        "data:image/png;bas",
        "data:image/svg+xml",
    ]


def test_outputs_of_every_kind(course):
    error = {
        "output_type": "error",
        "ename": "E",
        "evalue": "",
        "traceback": ["\x1b[0;31mKeyError\x1b[0m: <k>"],
    }
    body = body_of(
        course,
        code("", printed("10%\r"), printed("100%\n"), error),
        code("", shown({"text/html": "<table><tr><td>cell</td></tr></table>", "text/plain": "frame"})),
        code("", shown({"text/html": "<div></div><script>draw()</script>", "text/plain": "a chart"})),
    )
    assert [words(output) for output in body.select(".output")] == [
        "100%",
        "KeyError : <k>",
        "cell",
        "a chart",
    ]
    assert words(body.select_one(".ansi-red-fg")) == "KeyError"


def test_huge_and_odd_cells_cost_only_themselves(course):
    repeated = text("![](attachment:a)" * 2000)
    repeated["attachments"] = {"a": {"image/png": "A" * 2_000_000}}
    cells = [
        code("x" * 3_000_000, printed("spam\n" * 1_000_000)),
        code("", *[shown({"text/plain": "again"})] * 5000),
        code("", shown({"text/html": "<div>" * 9999 + "<b>" * 5, "text/plain": "nested"})),
        code("", shown({"image/png": 7})),
        code("", shown({"image/png": "A" * 25_000_000})),
        text("half a character: \ud800"),
        text("\\begin{a}" * 5000),
        repeated,
        text("the end", grade_id="q"),
    ]
    page = page_of(course, standing("ada", auto("q", 2)), cells)
    assert words(page.select(".cell")[-1]) == "the end q: passed 2 / 2"
    assert len(page.select(".cell")) == len(cells)
    assert (course.feedback("ada", "a1") / "hw.html").stat().st_size < 21_000_000
