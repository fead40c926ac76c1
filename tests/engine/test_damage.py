"""Damaged notebooks get the score that their answers deserve, and each repair is reported."""

import copy
import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit import FULL, RIGHT, cell, find, notes, points, zipped
from polygrade.records import Status

WRONG = RIGHT | {"double": "def double(x):\n    return 4", "why": "Squares are positive."}
DESERVED = FULL | {"double-test": 0}


def duplicate(cells, at):
    cells.insert(at, copy.deepcopy(cells[at]))


def delete(cells, at):
    del cells[at]


def edit(cells, at):
    cells[at]["source"] = "pass"


def retype(cells, at):
    cells[at]["cell_type"] = "markdown" if cells[at]["cell_type"] == "code" else "code"


def make_raw(cells, at):
    cells[at]["cell_type"] = "raw"


def to_top(cells, at):
    cells.insert(0, cells.pop(at))


def to_bottom(cells, at):
    cells.append(cells.pop(at))


def skip(cells, at):
    cells[at]["metadata"]["tags"] = ["skip-execution"]


def paste_anew(cells, at):
    cells[at] = cell("".join(cells[at]["source"]), kind=cells[at]["cell_type"])


def paste_at_bottom(cells, at):
    paste_anew(cells, at)
    to_bottom(cells, at)


def fence(cells, at):
    cells[at] |= {"cell_type": "markdown", "source": f"```python\n{cells[at]['source']}\n```"}


def inflate_points(cells, at):
    cells[at]["metadata"].get("nbgrader", {})["points"] = 100


def strip_metadata(notebook):
    for one in notebook["cells"]:
        one["metadata"] = {}


def strip_everything(notebook):
    strip_metadata(notebook)
    for one in notebook["cells"]:
        one.pop("id", None)


def colab(notebook):
    for one in notebook["cells"]:
        one["metadata"] = {"id": one.pop("id", "x")}


def schema(version):
    def change(notebook):
        for one in notebook["cells"]:
            one["metadata"].get("nbgrader", {})["schema_version"] = version

    return change


def other_kernel(notebook):
    notebook["metadata"]["kernelspec"] = {"name": "conda-env-mine", "display_name": "mine"}


TEST_DAMAGE = [duplicate, delete, edit, retype, make_raw, to_top, to_bottom, skip]
ANSWER_DAMAGE = [duplicate, retype, make_raw, fence, to_bottom, to_top, paste_anew, paste_at_bottom]
WHOLE_DAMAGE = [strip_metadata, strip_everything, colab, schema(1), schema(99), other_kernel]


@pytest.mark.parametrize(
    ("name", "damage"),
    [(name, damage) for name in ("double-test", "root-test") for damage in TEST_DAMAGE]
    + [("setup", damage) for damage in (duplicate, delete, edit, retype, to_bottom, skip)]
    + [("root", damage) for damage in ANSWER_DAMAGE],
)
def test_a_damaged_cell_is_repaired_and_reported(plain, name, damage):
    notebook = plain.notebook(WRONG)
    damage(notebook["cells"], find(notebook, name))
    result = plain.grade(notebook)
    assert points(result) == DESERVED
    assert result.status is Status.REPAIRED
    assert name in notes(result)
    nbformat.validate(json.loads(result.files["hw.ipynb"]))


def test_an_intact_notebook_needs_no_repair(plain):
    result = plain.grade(plain.notebook(WRONG))
    assert (points(result), result.notes) == (DESERVED, [])


@pytest.mark.parametrize("damage", WHOLE_DAMAGE)
def test_metadata_does_not_matter(plain, damage):
    notebook = plain.notebook(WRONG)
    damage(notebook)
    result = plain.grade(notebook)
    assert points(result) == DESERVED
    assert result.status in (Status.GRADED, Status.REPAIRED)
    graded = json.loads(result.files["hw.ipynb"])
    assert graded["cells"][find(graded, "why")]["source"] == WRONG["why"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_does_not_matter(plain, encoding):
    assert points(plain.grade(json.dumps(plain.notebook(WRONG)).encode(encoding))) == DESERVED


def test_nbformat_3(plain):
    old = nbformat.writes(nbformat.reads(json.dumps(plain.notebook(WRONG)), 4), version=3)
    assert "worksheets" in old
    assert points(plain.grade(old)) == DESERVED


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_harmless_damage_never_changes_a_score(plain, data):
    answers, deserved = data.draw(st.sampled_from([(RIGHT, FULL), (WRONG, DESERVED)]))
    notebook = plain.notebook(answers)
    cells = notebook["cells"]
    instructors = [
        "title",
        "setup",
        "double-text",
        "double-test",
        "root-text",
        "root-test",
        "data-test",
        "closing",
    ]
    for name in data.draw(
        st.lists(st.sampled_from([*instructors, "double", "root"]), max_size=4, unique=True)
    ):
        kinds = [*TEST_DAMAGE, inflate_points] if name in instructors else [*ANSWER_DAMAGE, skip]
        data.draw(st.sampled_from(kinds))(cells, find(notebook, name))
    for noise in data.draw(
        st.lists(st.sampled_from(["print(1)", "1 / 0", "def (", "", "x = input()"]), max_size=2)
    ):
        cells.insert(data.draw(st.integers(0, len(cells))), cell(noise))
    for damage in data.draw(st.lists(st.sampled_from(WHOLE_DAMAGE), max_size=2)):
        damage(notebook)
    assert points(plain.grade(notebook)) == deserved


def test_of_differing_copies_the_last_above_the_test_counts_and_is_flagged(plain):
    notebook = plain.notebook(WRONG)
    at = find(notebook, "double")
    duplicate(notebook["cells"], at)
    notebook["cells"][at + 1]["source"] = RIGHT["double"]
    result = plain.grade(notebook)
    assert (points(result), result.status) == (FULL, Status.NEEDS_A_LOOK)


@pytest.mark.parametrize("offset", [0, 1])
def test_a_blank_copy_of_an_answer_does_not_count(plain, offset):
    notebook, blank = plain.notebook(), plain.notebook({})
    at = find(notebook, "root")
    notebook["cells"].insert(at + offset, blank["cells"][at])
    assert points(plain.grade(notebook)) == FULL


def test_a_split_answer_runs_whole(plain):
    notebook = plain.notebook(RIGHT | {"root": "half = 0.5"})
    at = find(notebook, "root")
    duplicate(notebook["cells"], at)
    notebook["cells"][at + 1]["source"] = "def root(x):\n    return x ** half"
    assert points(plain.grade(notebook)) == FULL


def test_a_helper_cell_moves_with_its_answer(plain):
    notebook = plain.notebook(RIGHT | {"root": "root = lambda x, half=half: x ** half"})
    moved = notebook["cells"].pop(find(notebook, "root"))
    notebook["cells"] += [cell("half = 0.5"), moved]
    assert points(plain.grade(notebook)) == FULL


def test_an_answer_above_its_untouched_stub_counts(plain):
    assert (
        points(plain.grade(plain.notebook({"double": RIGHT["double"]}, after={"root-text": RIGHT["root"]})))
        == FULL
    )


def test_an_import_added_to_a_locked_cell_is_kept(plain):
    notebook = plain.notebook(RIGHT | {"root": "def root(x):\n    return cmath.sqrt(x).real"})
    notebook["cells"][find(notebook, "setup")]["source"] = "import math, helper\nimport cmath"
    assert points(plain.grade(notebook)) == FULL


def test_an_edit_to_an_unlocked_cell_is_kept(plain):
    notebook = plain.notebook(RIGHT | {"double": "def double(x):\n    return x * two"})
    notebook["cells"][2]["source"] = "two = 2"
    result = plain.grade(notebook)
    assert (points(result), result.notes) == (FULL, [])


@pytest.mark.parametrize("where", ["new cell", "question"])
def test_a_written_answer_beside_its_cell_goes_to_a_marker(plain, where):
    notebook = plain.notebook()
    if where == "new cell":
        notebook["cells"].insert(find(notebook, "why") + 1, cell("My reason.", kind="markdown"))
    else:
        notebook["cells"][find(notebook, "why-text")]["source"] += ["\n\nMy reason."]
    result = plain.grade(notebook)
    graded = json.loads(result.files["hw.ipynb"])
    assert graded["cells"][find(graded, "why")]["source"] == "My reason."
    assert (result.scores[-1].points, result.status) == (None, Status.NEEDS_A_LOOK)


def test_a_blank_written_answer_earns_nothing(plain):
    result = plain.grade(plain.notebook())
    assert (result.scores[-1].points, result.blank_answers) == (0, [("hw", "why")])


def test_a_notebook_with_only_the_answers_is_graded_and_flagged(plain):
    result = plain.grade_files({"mine.ipynb": nbformat.v4.new_notebook(cells=[*map(cell, RIGHT.values())])})
    assert (points(result), result.status) == (FULL, Status.NEEDS_A_LOOK)


@pytest.mark.parametrize(
    "name", ["hw (1).ipynb", "hw-1.ipynb", "work/final.ipynb", "hw.ipynb.txt", "hw.json"]
)
def test_a_notebook_is_found_by_content(plain, name):
    result = plain.grade_files({name: plain.notebook()})
    assert (points(result), result.status) == (FULL, Status.REPAIRED)
    assert name in notes(result)


def test_a_notebook_is_found_in_a_zip_among_clutter(plain):
    clutter = {
        "__MACOSX/hw/._hw.ipynb": b"\0",
        "hw/.ipynb_checkpoints/hw-checkpoint.ipynb": plain.notebook(WRONG),
    }
    result = plain.grade_files({"hw.zip": zipped({"hw/hw.ipynb": plain.notebook(), **clutter})})
    assert (points(result), result.status) == (FULL, Status.REPAIRED)


def test_the_worked_copy_beats_the_blank_one(plain):
    result = plain.grade_files({"hw.ipynb": plain.notebook({}), "hw-Copy1.ipynb": plain.notebook()})
    assert (points(result), result.status) == (FULL, Status.REPAIRED)


def test_two_worked_copies_are_flagged(plain):
    other = RIGHT | {"double": WRONG["double"]}
    result = plain.grade_files({"hw.ipynb": plain.notebook(), "old.ipynb": plain.notebook(other)})
    assert (points(result), result.status) == (FULL, Status.NEEDS_A_LOOK)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("hw.ipynb", lambda text: text[:900], "cut short"),
        ("hw.ipynb", lambda text: "", "is empty"),
        ("hw.ipynb", lambda text: f"<<<<<<< HEAD\n{text}\n=======\n>>>>>>> mine\n", "conflict markers"),
        ("hw.ipynb", lambda text: "%PDF-1.7", "a PDF"),
        ("hw.pdf", lambda text: "%PDF-1.7", "a PDF"),
        ("hw.ipynb", lambda text: "<!DOCTYPE html>", "a web page"),
        ("hw.ipynb", lambda text: "[1, 2]", "not a notebook"),
        ("hw.ipynb", lambda text: '{"cells": [3]}', "not a notebook"),
        ("hw.ipynb", lambda text: "[" * 100_000, "not a notebook"),
        ("hw.ipynb", lambda text: json.dumps({"cells": [{}] * 2001}), "more than 2000 cells"),
        ("hw.docx", lambda text: "PK", "not among hw.docx"),
        ("hw.zip", lambda text: "PK", "not a readable zip"),
        ("hw.zip", lambda text: zipped({"../hw.ipynb": text}), "climbs out"),
        ("hw.zip", lambda text: zipped({"hw.ipynb": text, "big": bytes(3 << 20)}), "expands past the limit"),
    ],
)
def test_unreadable_work_names_its_cause_and_has_no_score(plain, name, content, cause):
    result = plain.grade_files({name: content(json.dumps(plain.notebook()))})
    assert result.status is Status.UNREADABLE
    assert cause in notes(result)
    assert [score.points for score in result.scores] == [None] * 4


def test_another_assignments_notebook_is_unreadable(ps5):
    for other in (kit.REPOSITORY / "release").glob("ps[1-4]*/*.ipynb"):
        result = ps5.grade(other.read_text())
        assert result.status is Status.UNREADABLE
        assert "not a notebook of this assignment" in notes(result)
    assert other


def test_an_empty_folder_is_missing(plain):
    result = plain.grade_files({"timestamp.txt": "2027-01-01 10:00:00 UTC"})
    assert (result.status, result.scores) == (Status.MISSING, [])


@pytest.mark.parametrize(
    "files",
    [
        {"helper.py": "def read(): return 1"},
        {"number.txt": "1"},
        {"helper/__init__.py": "def read(): return 1"},
    ],
)
def test_the_instructors_files_are_used(plain, files):
    constant = RIGHT | {"root": "def root(x):\n    return 5 if x == 1 else 0"}
    assert points(plain.grade_files({"hw.ipynb": plain.notebook(constant), **files}))["data-test"] == 0
    result = plain.grade_files({"hw.ipynb": plain.notebook(), **files})
    assert (points(result), result.status) == (FULL, Status.REPAIRED)


def test_a_students_own_module_is_used_and_then_forgotten(plain):
    notebook = plain.notebook(RIGHT | {"root": "from mine import root"})
    assert points(plain.grade_files({"hw.ipynb": notebook, "mine.py": RIGHT["root"]})) == FULL
    assert points(plain.grade(notebook))["root-test"] == 0


def test_a_file_that_students_are_meant_to_edit_is_theirs(open_lab):
    lab = open_lab(kit.make_course, settings="c.Autograde.exclude_overwriting = {'hw': ['helper.py']}")
    for number, earned in ((25, 4), (1, 0)):
        files = {"hw.ipynb": lab.notebook(), "helper.py": f"def read(): return {number}"}
        assert points(lab.grade_files(files))["data-test"] == earned
