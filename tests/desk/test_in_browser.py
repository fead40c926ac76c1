"""The desk by keyboard in Chromium, and Formgrader beside it."""

import re

from playwright.sync_api import expect

import kit
from desk.client import resubmit, scores


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)
        expect(tab.locator("body")).not_to_have_attribute("aria-busy", "true", timeout=60_000)


def test_marking_by_keyboard_through_a_killed_server(tab, desk, root):
    requested, faults = set(), []
    tab.on("request", lambda request: requested.add(request.url.split("/")[2]))
    tab.on("pageerror", lambda error: faults.append(error))
    tab.goto(desk.links["ann"])
    answer, status = tab.locator("#answer"), tab.locator("#status")
    expect(answer).to_contain_text("The same answer from 2 students")
    press(tab, "Enter")
    expect(status).to_contain_text("Not saved. Tick an item")
    press(tab, "w")
    expect(tab.locator("dialog li")).to_have_text(["bo", "cy"])
    press(tab, "w", "0", "c")
    tab.keyboard.type("See me, a1.")
    press(tab, "Enter")
    expect(status).to_contain_text("Saved 0 of 3, for 2 students")

    def open_answer(words):
        press(tab, "l")
        tab.keyboard.type(words)
        press(tab, "Enter")
        expect(answer).to_contain_text(words)

    open_answer("onerror")
    assert tab.evaluate("window.ran") is None and not answer.locator("a, img, script").count()
    press(tab, "p", "0", ",", "5", "Escape", "c", "m", "e", "ArrowDown")
    expect(tab.locator("#comment")).to_have_value("See me, a1.")
    desk.kill()
    press(tab, "Enter")
    expect(status).to_contain_text("Not saved. The server does not answer.")
    desk.start()
    press(tab, "Enter")
    expect(status).to_contain_text("Saved 0,5 of 3")

    open_answer("as in")
    expect(answer.locator("math")).to_be_visible()
    press(tab, "r")
    assert [tab.input_value(name) for name in ("#score", "#comment")] == ["0,5", "See me, a1."]
    desk.save("ben", desk.find("ben", "as in"), ticked=[1])
    press(tab, "a", "Enter")
    expect(status).to_contain_text(
        "Not saved. This answer or its mark has changed since you opened it, by ben"
    )
    expect(answer).to_contain_text("Marked 2 by ben")
    press(tab, "n")
    expect(tab.locator("dialog")).to_contain_text("the end")
    press(tab, "n", "e", "ControlOrMeta+a", "1", "Enter")
    expect(status).to_contain_text("1 student rescored")
    assert scores(root) == {"ada": 1, "bo": 0, "cy": 0, "ed": 0.5}
    press(tab, "]", "]", "]")
    expect(tab.locator("tr", has_text="ann")).to_contain_text("0.17")
    assert (requested, faults) == ({f"127.0.0.1:{desk.port}"}, [])


def test_the_instructor_deals_with_a_student_and_adds_a_marker(tab, desk, root):
    resubmit(root, "gus", root=f"import absent\n{kit.RIGHT['root']}")
    tab.goto(f"{desk.links['instructor']}/attention")
    tab.get_by_role("button", name="Look").press("Enter")
    expect(tab.locator("dialog #cells")).to_contain_text("No module named 'absent'")
    tab.get_by_label("root-test").fill("2")
    press(tab, "Enter")
    expect(tab.locator("h1")).to_have_text("Nothing needs attention")
    assert scores(root, "root-test") == {"gus": 2}
    press(tab, "]", "]")
    tab.get_by_label("A new marker's name").fill("<b>Cleo</b>")
    press(tab, "Enter")
    expect(tab.get_by_label("<b>Cleo</b>'s link")).to_have_value(re.compile(f":{desk.port}/#.{{32}}$"))


def test_formgrader_confirms_erases_and_misreads_nothing(tab, jupyter, desk, root):
    kit.mark(root, "flo", "why", 2)
    resubmit(root, "flo", why="Second thoughts.")
    # Formgrader's keys start only once MathJax has, which it fetches from another host.
    tab.add_init_script("window.MathJax = new Proxy(() => {}, {get: () => MathJax})")
    address = jupyter(root)
    tab.goto(address("api/me"))
    box, alert = tab.locator("#why"), tab.get_by_role("alert")

    def visit(student):
        tab.goto(address(f"formgrader/manage_students/{student}/hw"))
        tab.locator("td.name a").click()
        tab.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments?.loaded")

    def move_on():
        box.focus()
        with tab.expect_navigation():
            tab.keyboard.press("Control+Period")

    def enter(text, field=box):
        with tab.expect_response(lambda response: response.request.method == "PUT"):
            field.fill(text)
            field.blur()

    def stored(student):
        return kit.stored_grades(root)[student, "hw", "why"][1:]

    visit("flo")
    move_on()
    assert stored("flo") == (2, True)
    visit("flo")
    with tab.expect_response(lambda response: response.request.method == "PUT"):
        tab.get_by_role("button", name="Resolve").click()
    assert stored("flo") == (2, False)

    visit("di")
    desk.save("ann", desk.find("ann", "negative."), score="1.5")
    move_on()
    assert stored("di") == (1.5, False)
    visit("di")
    desk.save("ann", desk.find("ann", "negative."), score="1", comment="Mine.")
    for field in (box, tab.locator("#why-comment")):
        enter("3", field)
        expect(alert).to_contain_text("someone has changed it")
    assert stored("di") == (1, False)

    desk.save("ann", desk.find("ann", "onerror"), ticked=[])
    visit("ed")
    enter("1")
    assert desk.find("ann", "onerror")["answer"]["draft"]["comment"] == ""  # the remark is still the rubric's

    visit("ada")
    enter("0,5")
    enter("Good.", tab.locator("#why-comment"))
    enter("Very good.", tab.locator("#why-comment"))
    view = desk.find("ann", "as in")
    assert (stored("ada"), view["answer"]["draft"]["comment"]) == ((0.5, False), "Very good.")
    assert view["answer"]["author"].startswith("Formgrader (")
    resubmit(root, "ada", why="Unseen.")
    enter("2")
    expect(alert).to_contain_text("the mark is flagged")
    assert stored("ada") == (2, True)
    tab.route("**/api/grade/*", lambda route: route.abort())
    box.fill("1")
    box.blur()
    expect(alert).to_contain_text("Not saved")
