"""nbgrader's exchange carries our release out and our feedback back."""

import shutil

from bs4 import BeautifulSoup

from kit import configure, nbgrader, polygrade
from pages.ps5 import PS5, fill_in, known_mistake, right_answers
from polygrade.course.folder import Course
from polygrade.store.gradebook import open_gradebook


def test_from_release_to_fetched_feedback(ps5_course, tmp_path):
    home, exchange = tmp_path / "home", tmp_path / "exchange"
    home.mkdir()
    exchange.mkdir()
    options = [
        "--course=polynomial-regression",
        f"--Exchange.root={exchange}",
        f"--Exchange.cache={tmp_path / 'cache'}",
    ]
    nbgrader(ps5_course, "release_assignment", PS5, *options)
    nbgrader(home, "fetch_assignment", PS5, *options)
    assert (home / PS5 / "polylab/check.py").exists() and not (home / PS5 / "polylab/reference").exists()

    mistake = known_mistake(ps5_course, "fit-variance")
    fill_in(
        ps5_course, home / PS5 / f"{PS5}.ipynb", right_answers(ps5_course) | {mistake.cell: mistake.source}
    )
    shutil.move(home / PS5 / f"{PS5}.ipynb", home / PS5 / "renamed.ipynb")
    nbgrader(home, "submit", PS5, *options)
    nbgrader(ps5_course, "collect", PS5, *options)
    # A partner's page has no submission to go back to, which must not stop the others.
    with open_gradebook(course := Course.open(ps5_course)) as gradebook:
        gradebook.add_student("partner")
    (ps5_course / "pairs.csv").write_text(f"student,partner\n{course.submitters(PS5)[0]},partner\n")
    configure(ps5_course, "c.Term.groups = 'pairs.csv'")
    polygrade(ps5_course, "grade", PS5)
    polygrade(ps5_course, "feedback", PS5)
    assert "send these pages to: partner" in nbgrader(ps5_course, "release_feedback", PS5, *options).stderr
    nbgrader(home, "fetch_feedback", PS5, *options)

    (fetched,) = (home / PS5).glob("feedback/*/renamed.html")
    page = BeautifulSoup(fetched.read_text("utf-8"), "html.parser")
    assert page.select_one(".total").get_text().strip() == "14 / 15 so far"
    assert mistake.hint in page.select_one(".summary").get_text()
    assert len(page.select(".output img")) == 3 and page.select("math")
    for secret in ("MARK SCHEME", "No credit for", "HIDDEN TESTS", "hidden_rng", "judged_by", "markers only"):
        assert secret not in page.get_text()
