"""Marking offline."""

import csv
import io

import pytest

import kit
from desk.client import resubmit, scores


def export(root):
    kit.polygrade(root, "mark", "hw", "--export", "marks.csv")
    with open(root / "marks.csv", encoding="utf-8-sig", newline="") as file:
        return {(row["question"], row["students"]): row for row in csv.DictReader(file)}


def fill(root, rows, edits, save=str.encode, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, next(iter(rows.values())), **dialect)
    writer.writeheader()
    writer.writerows(row | (edits.get(key[1], {}) if key[0] == "hw/why" else {}) for key, row in rows.items())
    (root / "filled.csv").write_bytes(save(text.getvalue()))
    kit.polygrade(root, "mark", "hw", "--import", "filled.csv")


EDITS = {
    "bo cy": {"items": "none", "comment": "- Try,\nplease ✓"},
    "ada": {"items": "ALL"},
    "di": {"items": "1", "score": "2,5"},
}


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"delimiter": ";", "save": lambda text: f"My marks\n\n{text};;;\n".encode("utf-8-sig")},
        {
            "delimiter": "\t",
            "quoting": csv.QUOTE_ALL,
            "save": lambda text: text.replace("question", "Question", 1).encode("utf-16"),
        },
    ],
    ids=["plain", "semicolons under a title", "UTF-16"],
)
def test_a_round_trip(root, capsys, form):
    rows = export(root)
    assert (
        rows["hw/why", "ed"]["answer"].startswith("```\n=1+1")
        and "SECRET" in rows["hw/why", "bo cy"]["rubric"]
    )
    for _ in range(2):
        fill(root, rows, EDITS, **form)
    assert capsys.readouterr().out.endswith("Saved 3 rows: 4 marks.\nSaved 0 rows: 0 marks.\n")
    assert scores(root) == {"ada": 3, "bo": 0, "cy": 0, "di": 2.5}
    rows = export(root)
    again = rows["hw/why", "bo cy"]
    assert (again["comment"], again["remarks"]) == ("'- Try,\nplease ✓", "Think about the sign of a square.")
    fill(root, rows, {"ada": {"items": "2", "score": "3.00"}, "di": {"score": "2,50"}}, **form)
    assert scores(root) == {"ada": 1, "bo": 0, "cy": 0, "di": 2.5}


def test_conflicts_are_listed_and_nothing_is_half_imported(root):
    rows = export(root)
    kit.mark(root, "cy", "why", 1)
    resubmit(root, "di", why="Changed.")
    with pytest.raises(SystemExit) as stopped:
        fill(root, rows, EDITS | {"flo": {"score": "7"}, "ed": {"items": "1-2"}})
    assert "nothing was imported" in stopped.value.code and scores(root) == {"cy": 1}
    for students, cause in (
        ("bo cy", "The answer or its mark"),
        ("di", "The answer"),
        ("flo", "The score"),
        ("ed", "'1-2'"),
    ):
        assert (
            f"row {[*rows].index(('hw/why', students)) + 2} (hw/why, {students}): {cause}"
            in stopped.value.code
        )
    (root / "marks.csv").write_text("half marked")
    assert "edited since" in kit.refusal(root, "mark", "hw", "--export", "marks.csv")
