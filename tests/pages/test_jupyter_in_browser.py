"""Formgrader and JupyterLab, in Chromium, on the real ps5."""

import csv
import re
import zipfile

from bs4 import BeautifulSoup
from playwright.sync_api import expect

from kit import polygrade
from pages.ps5 import PS5, fill_in, known_mistake, right_answers
from polygrade.course.folder import Course
from polygrade.store.standings import read_standings

NAME = f"{PS5}.ipynb"
LAB_SETTINGS = {
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},  # every cell is in the page
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
}
PATIENT = {"timeout": 90_000}


def test_autograde_and_mark_in_formgrader(tab, jupyter, ps5_course):
    # Only a hidden check, and so only the judge, can tell that this choice is wrong.
    mistakes = {
        "diagnosis": 'diagnosis = "a"',
        "fit-variance": known_mistake(ps5_course, "fit-variance").source,
    }
    answers = right_answers(ps5_course) | mistakes
    script = "<img src=x onerror='top.ran=1'><script>top.ran=1</script>"
    forms = {"application/javascript": "top.ran=1", "text/html": script, "text/markdown": script}
    forms["image/svg+xml"] = "<svg xmlns='http://www.w3.org/2000/svg' onload='top.ran=1'/>"
    answers["trade-off"] += script
    answers["mse"] += f"\nfor form in {forms!r}.items(): display(dict([form]), raw=True)"
    fill_in(ps5_course, ps5_course / "submitted/ada" / PS5 / NAME, answers)
    polygrade(ps5_course, "grade", PS5)
    fill_in(ps5_course, ps5_course / "submitted/bo" / PS5 / NAME, answers)
    address = jupyter(ps5_course)
    tab.goto(address("api/me"))  # logs in; Formgrader's own pages set the cookie for themselves only

    tab.goto(address(f"formgrader/manage_submissions/{PS5}"))
    tab.locator("tr", has=tab.get_by_text("bo", exact=True)).locator(".autograde a").click()
    expect(tab.locator(".modal")).to_contain_text("Successfully autograded", **PATIENT)
    ada, bo = read_standings(Course.open(ps5_course), PS5)
    assert bo.marks == ada.marks and bo.automatic == 13

    tab.goto(address(f"formgrader/manage_students/ada/{PS5}"))
    tab.locator("td.name a").click()
    expect(tab.get_by_text("0.5: high degrees chase the noise")).to_be_visible(**PATIENT)
    tab.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments?.loaded")
    assert tab.evaluate("window.ran") is None and script in tab.inner_text("body")
    comment = "Say why order 1 fails."
    typed = {"best-order": "0.5", "training-error": "2", "trade-off": "2", "best-order-comment": comment}
    for field, value in typed.items():
        with tab.expect_response(lambda response: response.request.method == "PUT" and response.ok):
            tab.locator(f"#{field}").fill(value)
            tab.locator(f"#{field}").blur()

    polygrade(ps5_course, "feedback", PS5, "--zip")
    with zipfile.ZipFile(ps5_course / "exports" / f"{PS5}-feedback.zip") as archive:
        page = BeautifulSoup(archive.read(f"ada/feedback-{PS5}.html").decode(), "html.parser")
    assert page.select_one(".total").get_text().strip() == "17.5 / 20"
    assert comment in page.select_one(".summary").get_text()
    assert "0.5: high degrees chase the noise" not in page.get_text()

    polygrade(ps5_course, "export", PS5)
    with (ps5_course / "exports" / f"{PS5}.csv").open(encoding="utf-8-sig") as file:
        assert {row["student"]: row["total"] for row in csv.DictReader(file)} == {"ada": "17.5", "bo": ""}


def test_a_release_runs_in_jupyterlab(tab, jupyter, released_ps5, handout):
    fill_in(released_ps5, handout / NAME, right_answers(released_ps5))
    tab.goto(jupyter(handout, LAB_SETTINGS)(f"lab/tree/{NAME}"))
    expect(tab.locator("#jp-main-statusbar")).to_contain_text("Idle", **PATIENT)
    unsaved = tab.locator(".jp-CodeCell .cm-content", has_text="def total_error")
    unsaved.click()
    tab.keyboard.press("ControlOrMeta+End")
    tab.keyboard.type("  # not saved")
    tab.get_by_role("menuitem", name="Run", exact=True).click()
    tab.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()

    self_check = tab.locator(".jp-CodeCell").last
    expect(self_check).to_contain_text("READY ONLY IF the answers above are your latest.", **PATIENT)
    expect(self_check).to_contain_text("Visible checks: 10 of 10 pass.")
    expect(self_check).to_contain_text("| def total_error(")
    expect(self_check).not_to_contain_text("# not saved")

    widgets = tab.locator(".widget-interact")
    expect(widgets).to_have_count(2, **PATIENT)
    for widget in widgets.all():
        before = widget.locator("img").get_attribute("src")
        widget.locator(".noUi-handle").first.press("ArrowRight")
        expect(widget.locator(".widget-readout").first).to_have_text("2")
        expect(widget.locator("img")).not_to_have_attribute("src", before, **PATIENT)
        expect(widget.locator("img")).to_have_attribute("src", re.compile("^data:image/png"), **PATIENT)
