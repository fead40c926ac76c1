"""The report and a feedback page in Chromium, with the most awkward content that a class can give them."""

import re

import pytest

from pages.graded import auto, code, course_in, printed, put_graded, shown, standing, text, written
from polygrade.publish.report import write_report
from polygrade.records import Note, Status

RUN = "top.ran=1"
SCRIPTS = f'"><script>{RUN}</script><img src=x onerror="{RUN}"><svg onload="{RUN}"></svg>'
MORE = (
    f'<iframe srcdoc="<script>{RUN}</script>"></iframe><a href="javascript:{RUN}">link</a>'
    '<link rel="stylesheet" href="fetched.css"><style>@import "fetched.css";</style>'
    '<div class="total" style="position: fixed; width: 5000px; background: url(fetched.png)">20</div>'
)
WIDE = "W" * 300


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    course = course_in(tmp_path_factory.mktemp("course"))
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="9"><script>{RUN}</script></svg>'
    outputs = [
        shown({"text/html": SCRIPTS + MORE}),
        shown({"text/html": f"<table><tr>{'<td>column</td>' * 80}</tr></table>"}),
        shown({"image/svg+xml": svg}),
        shown({"image/png": SCRIPTS}),
        shown({"application/javascript": RUN, "text/plain": SCRIPTS}),
        shown({"text/latex": f"$\\text{{{SCRIPTS}}} \\href{{javascript:{RUN}}}{{x}}$"}),
        printed(SCRIPTS + WIDE),
        {"output_type": "error", "ename": SCRIPTS, "evalue": "", "traceback": [f"\x1b[31m{SCRIPTS}"]},
    ]
    sum_of_many = "+".join("x" * 100)
    markdown = f"{SCRIPTS}{MORE}\n\n[a](javascript:{RUN}) {WIDE} ${sum_of_many}$ $${sum_of_many}$$"
    put_graded(course, "ada", [text(markdown, grade_id="why"), code(f"'''{SCRIPTS}{WIDE}'''", *outputs)])
    ada = standing(
        "ada",
        auto(f"q-{WIDE}", 0, hint=SCRIPTS + WIDE, mistake=SCRIPTS + WIDE),
        written("why", 1),
        status=Status.NEEDS_A_LOOK,
        first_name=SCRIPTS,
        last_name=WIDE,
        notes=[Note(Status.NEEDS_A_LOOK, SCRIPTS + WIDE)],
        comments={("hw", "why"): markdown},
    )
    report = write_report(course, "a1", [ada])
    return {"report": report, "feedback": course.feedback("ada", "a1") / "hw.html"}


@pytest.mark.parametrize("name", ["report", "feedback"])
def test_no_sideways_scrolling_on_a_desktop_or_a_phone(tab, pages, name):
    tab.goto(pages[name].as_uri())
    for width in (1280, 360):
        tab.set_viewport_size({"width": width, "height": 800})
        assert tab.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("name", ["report", "feedback"])
def test_students_scripts_stay_text_even_without_the_policy(tab, pages, name):
    html, removed = re.subn('<meta http-equiv="Content-Security[^>]*>', "", pages[name].read_text("utf-8"))
    assert removed == 1
    unguarded = pages[name].with_name("unguarded.html")
    unguarded.write_text(html, "utf-8")
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(unguarded.as_uri())
    assert tab.evaluate("window.ran") is None
    assert [url for url in requests if not url.startswith("data:")] == [unguarded.as_uri()]
    assert tab.locator("script, iframe, [onerror], [onload], [href^=javascript], .cell .total").count() == 0
    assert f"<script>{RUN}</script>" in tab.inner_text("main")


@pytest.mark.parametrize("name", ["report", "feedback"])
def test_the_policy_alone_stops_scripts(tab, pages, name):
    spoilt = pages[name].with_name("spoilt.html")
    spoilt.write_text(pages[name].read_text("utf-8").replace("<main>", f"<main>{SCRIPTS}"), "utf-8")
    tab.goto(spoilt.as_uri())
    assert tab.locator("script").count() == 1
    assert tab.evaluate("window.ran") is None


def test_the_report_links_to_the_students_page(tab, pages):
    tab.goto(pages["report"].as_uri())
    tab.locator(".students a").click()
    assert tab.locator(".total").inner_text() == "1 / 5"
