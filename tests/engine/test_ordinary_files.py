"""What students really hand in is graded, and their words reach a marker."""

import base64
import json
import random

import pytest

import kit
from kit import FULL, cell, find, notes, points
from polygrade.publish.cells import PageCells
from polygrade.records import Status

WORDS = "Squares are never negative."


def below(kind, text):
    return lambda cells, why: cells.insert(why + 1, {"cell_type": kind, "source": text})


def added_to(offset, text):
    return lambda cells, why: cells[why + offset].update(
        source=text.format("".join(cells[why + offset]["source"]))
    )


@pytest.mark.parametrize(
    "write",
    [
        below("code", WORDS),
        below("code", f"# {WORDS}"),
        below("code", f"reason = {WORDS!r}"),
        below("raw", WORDS),
        added_to(1, f"{{}}\n# {WORDS}"),
        added_to(-1, f"{WORDS}\n{{}}"),
        added_to(-5, f"{{}}\n\n{WORDS}"),
        added_to(-9, f"{{}}  # {WORDS}"),
        added_to(-4, f"{{}}\n# As for why not: {WORDS}"),
        lambda cells, why: cells.append(cell(WORDS, kind="markdown")),
        lambda cells, why: cells.insert(0, cell(f"print({WORDS!r})")),
    ],
)
def test_words_anywhere_send_a_blank_written_answer_to_a_marker(plain, write):
    notebook = plain.notebook()
    write(notebook["cells"], find(notebook, "why"))
    result = plain.grade(notebook)
    assert (points(result), result.scores[-1].points, result.blank_answers) == (FULL, None, [])
    assert result.status is Status.NEEDS_A_LOOK and WORDS in result.files["hw.ipynb"].decode()


def test_two_answers_in_one_cell_and_an_answer_that_points_to_a_locked_cell(open_lab):
    cells = [
        *kit.homework()[:-1],
        kit.given("more", "And zero?", "markdown"),
        kit.written("zero", 1, "Has one."),
    ]
    lab = open_lab(kit.make_course, cells)
    assert lab.grade(lab.notebook({"why": f"1. {WORDS}\n2. It has."})).scores[-1].points is None
    assert lab.grade(lab.notebook({"why": WORDS})).scores[-1].points == 0
    pointing = lab.notebook({"why": "See below.", "more": f"{WORDS}\nAnd zero?", "zero": "It has."})
    assert WORDS in lab.grade(pointing).files["hw.ipynb"].decode()


def test_a_document_beside_the_notebook_may_hold_the_answer(plain):
    result = plain.grade_files({"hw.ipynb": plain.notebook(), "answers.docx": "words"})
    assert result.scores[-1].points is None and "why may be answered in answers.docx" in notes(result)


def test_scratch_code_elsewhere_leaves_a_blank_answer_blank(plain):
    result = plain.grade(plain.notebook(after={"double": "double(3)"}))
    assert (result.scores[-1].points, result.notes) == (0, [])


@pytest.mark.parametrize("form", ["![photo]({})", '<img src="{}" width="300">'])
def test_a_pasted_photo_is_graded_and_shown(plain, form):
    photo = "data:image/jpeg;base64," + base64.b64encode(random.Random(0).randbytes(1_600_000)).decode()
    result = plain.grade(plain.notebook(kit.RIGHT | {"why": form.format(photo)}))
    graded = json.loads(result.files["hw.ipynb"])
    answer = graded["cells"][find(graded, "why")]
    assert (points(result), result.notes, answer["source"] == form.format(photo)) == (FULL, [], True)
    assert f'src="{photo}"' in PageCells([]).render(answer).source


@pytest.mark.parametrize("place", [".venv/", "env/", ""])
def test_environments_and_other_tools_folders_are_passed_over(plain, place):
    environment = {f"{place}lib/python3/module{number}.py": "x" * 50_000 for number in range(100)}
    environment |= {f"{place}pyvenv.cfg": "", f"{place}share/jupyter/example.ipynb": "{"}
    others = {"node_modules/a.ipynb": "{", ".virtual_documents/hw.ipynb": "import math", ".idea/x.xml": ""}
    result = plain.grade_files(
        {"hw.zip": kit.zipped({"hw.ipynb": plain.notebook(), **environment, **others})}
    )
    assert (points(result), result.status) == (FULL, Status.REPAIRED)


@pytest.mark.parametrize("name", ["assignment-final.ipynb", "hw (1).ipynb", "work.pdf"])
def test_a_blank_notebook_beside_unreadable_work_is_no_earned_zero(plain, name):
    result = plain.grade_files({"hw.ipynb": plain.notebook({}), name: json.dumps(plain.notebook())[:500]})
    assert result.status is Status.NEEDS_A_LOOK and name in notes(result)
    assert all(score.held or score.points is None for score in result.scores)


@pytest.mark.parametrize(
    "text",
    [
        "[see](javascript:void(0))",
        "[see][1]\n\n[1]: JavaScript:x()",
        "![](data:text/html,x)",
        r"$\href{javascript:x()}{y}$",
    ],
)
def test_a_link_that_would_run_code_is_text(plain, text):
    graded = json.loads(plain.grade(plain.notebook(kit.RIGHT | {"why": text})).files["hw.ipynb"])
    assert graded["cells"][find(graded, "why")]["source"] == f"```\n{text}\n```"
