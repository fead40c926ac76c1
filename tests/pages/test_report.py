"""The figures in the class report, and its links."""

from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from pages.graded import auto, course_in, not_run, standing, written
from polygrade.publish import class_summary
from polygrade.publish.report import write_report
from polygrade.records import Note, Status

SUMS = "This is a sum, not a mean."
CLASS = [
    standing("ada", auto("a", 2), auto("b", 2), written("why", 3)),
    standing("bo #2", auto("a", 0, mistake=SUMS), auto("b", 0, mistake=SUMS), written("why", 4)),
    standing("cy", auto("a", 0, mistake=SUMS), auto("b", 2), written("why", 1, awaits_marking=True)),
    standing("dé", auto("a", 2), auto("b", 0, mistake="Off by one."), written("why")),
    standing(
        "eve",
        *[not_run("a"), not_run("b"), written("why")],
        status=Status.UNREADABLE,
        notes=[Note(Status.UNREADABLE, "hw.ipynb is a PDF")],
    ),
    standing("fay", status=Status.MISSING),
]


def test_ungraded_work_and_unmarked_answers_stay_out_of_the_distribution():
    spread = class_summary.distribution(CLASS)
    assert (spread.of_totals, spread.out_of, spread.scores) == (False, 4, [4, 0, 2, 2])
    marked = class_summary.distribution([*CLASS[:2], *CLASS[4:]])
    assert (marked.of_totals, marked.out_of, marked.scores) == (True, 7, [7, 4])
    assert class_summary.distribution(CLASS[4:]) is None


@pytest.mark.parametrize("out_of", [0, 0.3, 1, 14, 20, 100, 1250])
def test_the_histogram_counts_everyone_once_in_few_bars(out_of):
    scores = [out_of * step / 10 for step in range(12)]  # the last has extra credit
    bins = class_summary.Distribution(True, out_of, scores).bins
    assert sum(count for _, count in bins) == len(scores)
    assert len(bins) <= class_summary.MOST_BINS
    assert bins[-1][1] and bins[-1][0] <= max(scores) + 1e-9


def test_pass_rates_count_settled_marks_only():
    rates = [(q.cell, q.pass_rate, q.counts["waiting"]) for q in class_summary.questions(CLASS)]
    assert rates == [("a", 0.5, 1), ("b", 0.5, 1), ("why", 1.0, 3)]


def test_a_mistake_counts_once_per_student():
    found = [
        (mistake.text, len(mistake.students), mistake.cells) for mistake in class_summary.mistakes(CLASS)
    ]
    assert found == [(SUMS, 2, ["a", "b"]), ("Off by one.", 1, ["b"])]


def test_who_needs_attention_and_why(tmp_path):
    doubt = Note(Status.NEEDS_A_LOOK, "a was stopped")
    al = standing("al", auto("a", 0), status=doubt.status, notes=[doubt])
    report = write_report(course_in(tmp_path), "a1", [al, *CLASS]).read_text("utf-8")
    assert [
        list(row.stripped_strings) for row in BeautifulSoup(report, "html.parser").select(".cases tr")
    ] == [
        ["eve", "unreadable", "hw.ipynb is a PDF"],
        ["al", "needs a look", "a was stopped"],
        ["fay", "missing"],
    ]


def test_links_lead_to_current_pages(tmp_path):
    course = course_in(tmp_path)
    report = write_report(course, "a1", CLASS)
    links = BeautifulSoup(report.read_text("utf-8"), "html.parser").select(".students a")
    pages = {link.get_text(): report.parent / unquote(link["href"].partition("#")[0]) for link in links}
    assert list(pages) == ["ada", "bo #2", "cy", "dé", "eve"]
    assert all(f"feedback for {name}" in path.read_text("utf-8") for name, path in pages.items())

    untouched = pages["ada"].stat().st_mtime_ns
    write_report(course, "a1", [CLASS[0], standing("dé", auto("a", 2), auto("b", 0), written("why", 1.25))])
    assert "3.25" in pages["dé"].read_text("utf-8")
    assert pages["ada"].stat().st_mtime_ns == untouched


def test_a_class_with_no_scores_still_gets_a_report(tmp_path):
    report = write_report(course_in(tmp_path), "a1", CLASS[4:]).read_text("utf-8")
    assert "Nobody has a score yet." in report and "hw.ipynb is a PDF" in report
