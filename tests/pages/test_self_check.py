"""The last cell of a real release."""

import os
import sys
import types

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from pages.ps5 import PS5, fill_in, known_mistake, right_answers
from polylab import self_check

NAME = f"{PS5}.ipynb"


@pytest.fixture
def said(monkeypatch, capsys):
    """What the self-check prints in a folder. The cells run on that folder's copy of the helper."""

    def check(folder, name=NAME, **options):
        monkeypatch.chdir(folder)
        self_check(name, **options)
        return capsys.readouterr().out

    return check


def empty_answers(text):
    return set(text.partition("Still empty")[2].partition("\n\n")[0].split()[2:])


def test_blank(said, released_ps5, handout):
    text = said(handout)
    assert "Visible checks: 0 of 10 pass." in text
    assert empty_answers(text) == set(right_answers(released_ps5))
    assert "Other cells" not in text
    assert f"Hand in this file: {handout / NAME}" in text


def test_partly_right(said, released_ps5, handout):
    answers, mistake = right_answers(released_ps5), known_mistake(released_ps5, "fit-variance")
    del answers["total-error"], answers["trade-off"]
    fill_in(released_ps5, handout / NAME, answers | {"fit-variance": mistake.source})
    text = said(handout)
    assert "Visible checks: 8 of 10 pass." in text
    assert mistake.hint in text.partition("FAIL  fit-variance-value")[2]
    assert empty_answers(text) == {"total-error", "trade-off"}


def test_complete_and_renamed_beside_an_older_copy(said, released_ps5, handout):
    os.utime(handout / NAME, (0, 0))
    fill_in(released_ps5, handout / "mine (1).ipynb", right_answers(released_ps5))
    nbformat.write(new_notebook(), handout / "notes.ipynb")
    text = said(handout)
    assert "Visible checks: 10 of 10 pass." in text and "No answer is empty." in text
    assert "Hidden checks run after you hand in." in text
    assert f"Hand in this file: {handout / 'mine (1).ipynb'}\nIt was saved more recently than {NAME}." in text


def test_hangs_and_crashes_are_named_and_the_rest_runs(said, tmp_path):
    sources = [
        "x = 1",
        "while True: print(x)",
        "import os; os._exit(0)",
        "input()",
        "assert x  # check.passed()",
    ]
    nbformat.write(new_notebook(cells=list(map(new_code_cell, sources))), tmp_path / "hw.ipynb")
    text = " ".join(said(tmp_path, "hw.ipynb", cell_seconds=2).split())
    assert "cell 2 (while True: print(x)) It was still running after 2 seconds." in text
    assert "cell 3 (import os; os._exit(0)) It crashed" in text
    assert "cell 4 (input()) EOFError" in text
    assert "Visible checks: 1 of 1 pass." in text


def test_no_saved_notebook(said, tmp_path):
    (tmp_path / NAME).write_text('{"cells": [')
    text = said(tmp_path)
    assert "cannot be read as a notebook" in text and "Save the notebook" in text


def test_colab_gets_instructions(said, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", types.ModuleType("google.colab"))
    assert "Restart session and run all" in said(tmp_path)


@pytest.mark.parametrize("variable", ["POLYLAB_MODE", "NBGRADER_EXECUTION"])
def test_graders_get_one_line(said, handout, monkeypatch, variable):
    monkeypatch.setenv(variable, "grade")
    assert said(handout) == "The self-check is skipped during grading.\n"


@pytest.mark.parametrize("folder", ["source", "solutions"])
def test_authors_get_one_line(said, released_ps5, folder):
    assert (
        said(released_ps5 / folder / PS5)
        == "The self-check runs in the students' version of this notebook.\n"
    )
