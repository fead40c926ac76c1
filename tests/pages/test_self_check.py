"""The first and the last cell of real releases, on real kernels."""

import json
import os
import re
import shutil
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import kit
from pages.ps5 import PS5, fill_in, known_mistake, right_answers
from pages.student import COLAB, code_of, kernel
from polylab import self_check
from polylab.student_notebook import read_cells, saved_copies

NAME = f"{PS5}.ipynb"
ANSWERS = {
    "count-words": "from collections import Counter\ndef count_words(text):\n    return Counter(text.lower().split())",
    "limits": "# My view\nPunctuation sticks to words.",
}


@pytest.fixture(scope="module")
def small_course(tmp_path_factory):
    """The blank course, with a module and a file for students to fill in."""
    root = tmp_path_factory.mktemp("small") / "course"
    kit.polygrade(root.parent, "init", root, "--blank")
    for name in ("given.py", "stub.py"):
        (root / "source/hw1" / name).write_text("SIZE = 1\n")
    kit.configure(root, "c.Autograde.exclude_overwriting = {'hw1': ['stub.py']}")
    kit.polygrade(root, "release")
    return root


@pytest.fixture
def folder(small_course, tmp_path):
    return shutil.copytree(small_course / "release/hw1", tmp_path / "my work [1]")


@pytest.fixture
def save(small_course, folder):
    def write(answers, name="hw1.ipynb", age=0, after=None):
        notebook = kit.filled(kit.released(small_course, "hw1"), answers, after)
        (folder / name).write_text(json.dumps(notebook))
        os.utime(folder / name, (time.time() - age,) * 2)
        return notebook

    return write


@pytest.fixture
def said(monkeypatch, capsys):
    """What the self-check prints in a folder. The cells run on that folder's copy of the helper."""

    def check(folder, name="hw1.ipynb", **options):
        monkeypatch.chdir(folder)
        self_check(name, **options)
        return capsys.readouterr().out

    return check


def verdict(text):
    return text.rstrip().rpartition("\n\n")[2]


def under(heading, text):
    return text.partition(f"\n{heading}\n")[2].partition("\n\n")[0]


def test_questions_go_by_their_headings_and_an_error_in_a_slider_is_told(said, released_ps5, handout):
    answers, mistake = right_answers(released_ps5), known_mistake(released_ps5, "fit-variance")
    del answers["total-error"], answers["trade-off"]
    # Only the slider's cell passes an axis with a title.
    answers["plot-mse"] += (
        "\nright_plot = plot_mse\ndef plot_mse(axis, *rest):"
        "\n    assert not axis.get_title() + axis.get_title('left'), 'titled'\n    return right_plot(axis, *rest)"
    )
    fill_in(released_ps5, handout / NAME, answers | {"fit-variance": mistake.source})
    text = said(handout, NAME, cell_seconds=60)
    assert "Answers: 8 of 10 filled in. Visible checks: 8 of 10 pass." in text
    assert mistake.hint in under("Exercise 5: fit_variance", text)
    assert re.search(
        "`@interact.* does not run:\n +AssertionError: titled", under("Exercise 2: plot_mse", text)
    )
    assert verdict(text).startswith(f"NOT READY: {NAME}")
    assert verdict(text).splitlines()[1:-1] == [
        "  Still empty: Exercise 6: total_error; Question 3",
        "  A check fails: Exercise 5: fit_variance; Exercise 6: total_error",
        "  A cell does not run: Exercise 2: plot_mse",
    ]
    ids = [
        cell["metadata"]["nbgrader"]["grade_id"]
        for cell in kit.filled(kit.released(released_ps5, PS5), {})["cells"]
    ]
    assert not [name for name in ids if "-" in name and name in text]


def test_the_verdict_is_about_the_saved_file_whatever_the_kernel_has_run(save, folder):
    save({})
    *_, last = code_of(save(ANSWERS, "mine (1).ipynb", age=7200))
    with kernel(folder) as run:
        after_a_restart = run(last)
        run("def count_words(text):\n    return 'not saved'\nimport os; os.chdir('polylab')")
        after_an_edit = run(last)
    assert verdict(after_a_restart) == verdict(after_an_edit)
    assert "|     return Counter(text.lower().split())\n  pass  count_words" in under(
        "Question 1", after_an_edit
    )
    assert under("Question 2", after_an_edit) == "  | # My view\n  | Punctuation sticks to words."
    assert verdict(after_an_edit).startswith("READY ONLY IF the answers above are your latest.")
    assert "mine (1).ipynb, as saved 2 hours ago" in verdict(after_an_edit)
    assert verdict(after_an_edit).endswith(str(folder / "mine (1).ipynb"))
    assert re.search(
        "Not checked: hw1.ipynb, saved .*, which has no answer that this one lacks", after_an_edit
    )


def test_what_grading_will_not_have_is_told(said, save, folder):
    (folder / "mine.py").write_text(ANSWERS["count-words"])
    (folder / "notes.csv").write_text("1")
    (folder / "unused.py").write_text("")
    for name in ("given.py", "stub.py"):
        (folder / name).write_text("SIZE = 2\n")
    own = {"setup": "import given, stub; assert stub.SIZE == 2; open('made.txt', 'w'); open('notes.csv')"}
    notebook = save({"count-words": "from mine import count_words", "count-words-test": "pass"}, after=own)
    del notebook["cells"][kit.find(notebook, "limits")]
    (folder / "hw1.ipynb").write_text(json.dumps(notebook))
    save(ANSWERS, "backup.ipynb", age=60)
    left = verdict(said(folder)).splitlines()
    assert left[0].startswith("NOT READY: hw1.ipynb")
    assert [re.split(r", |\. ", line.strip())[0] for line in left[1:-1]] == [
        "A cell does not run: Homework 1; Question 1",
        "A given cell was changed: Question 1",
        "An answer's or a check's cell is gone (copy it back from a fresh notebook): Question 2",
        "mine.py did not come with the assignment",
        "notes.csv did not come with the assignment",
        "given.py was changed",
        "This cell cannot tell whether your latest work is in this file or in backup.ipynb",
    ]
    assert not (folder / "made.txt").exists()


def test_a_later_notebook_finds_what_an_earlier_one_wrote(said, tmp_path):
    last = "import polylab\npolylab.self_check('b.ipynb')"
    kit.write_master(tmp_path, [kit.given("write", "open('part.txt', 'w').close()")], "a")
    test = kit.checks("t", 1, "open('part.txt'); assert f()")
    kit.write_master(tmp_path, [kit.answer("f", "def f():", "return 1"), test, kit.given("end", last)], "b")
    (tmp_path / "nbgrader_config.py").touch()
    kit.polygrade(tmp_path, "release")
    notebook = kit.filled(kit.released(tmp_path, name="b"), {"f": "def f(): return 1"})
    (tmp_path / "release/hw/b.ipynb").write_text(json.dumps(notebook))
    assert verdict(said(tmp_path / "release/hw", "b.ipynb")).startswith("READY ONLY IF")


@pytest.mark.parametrize(
    ("older", "newer", "first"),
    [
        (ANSWERS, {}, "old"),
        (ANSWERS, {"limits": ANSWERS["limits"]}, "old"),
        (ANSWERS, {"limits": "Second thoughts."}, "new"),
        (ANSWERS, ANSWERS, "new"),
    ],
)
def test_which_copy_is_checked(save, folder, older, newer, first):
    save(older, "old.ipynb", age=60)
    save(newer, "new.ipynb")
    nbformat.write(new_notebook(), folder / "notes.ipynb")
    copies, _ = saved_copies(folder, "hw1.ipynb")
    assert copies[0].path.stem == first and {copy.path.stem for copy in copies} == {"old", "new", "hw1"}


@pytest.mark.parametrize("path", sorted(kit.REPOSITORY.glob("release/*/*.ipynb")), ids=lambda path: path.stem)
def test_a_release_reads_as_blank_and_unedited(path):
    cells = read_cells(json.loads(path.read_bytes()))
    answers = [cell for cell in cells if cell.is_answer]
    assert answers and all(cell.is_empty_answer for cell in answers)
    assert not [cell for cell in cells if cell.is_edited_given]


def test_answers_and_checks_are_found_without_metadata(save):
    notebook = save(ANSWERS)
    parts = [(cell.heading, cell.is_answer, cell.is_check) for cell in read_cells(notebook)]
    for cell in notebook["cells"]:
        cell["metadata"] = {}
    assert [(cell.heading, cell.is_answer, cell.is_check) for cell in read_cells(notebook)] == parts


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("## Part 1\n### Exercise 2: `f` [1.5 marks]", "Exercise 2: f"),
        ("**Question 4.** Why?\n\n**Part** of it is bold.", "Question 4"),
        ("# Loops\n```python\n# a comment\n```", "Loops"),
    ],
)
def test_headings(text, heading):
    assert read_cells(new_notebook(cells=[new_markdown_cell(text)]))[0].heading == heading


def test_hangs_and_crashes_are_named_and_the_rest_runs(said, tmp_path):
    sources = [
        "import time; time.sleep(3.2); x = 1",  # the first cell has longer, for its imports
        "import time\nwhile True: time.sleep(0.01); print(x)",
        "import os; os._exit(0)",
        "exit()",
        "input()",
        "assert x  # check.passed()",
        "assert not x  # check.passed()",
        "import traceback  # check.passed()\ntry: 1 / 0\nexcept Exception: traceback.print_exc()",
    ]
    cells = list(map(new_code_cell, sources))
    cells[-2].metadata.tags = ["skip-execution", "raises-exception"]
    nbformat.write(new_notebook(cells=cells), tmp_path / "hw.ipynb")
    text = " ".join(said(tmp_path, "hw.ipynb", cell_seconds=3).split())
    assert "`import time` does not run: It was still running after 3 seconds." in text
    assert "`import os; os._exit(0)` does not run: It crashed" in text
    assert "`exit()` does not run: It ends Python" in text
    assert "`input()` does not run: StdinNotImplementedError" in text
    assert "Visible checks: 1 of 3 pass." in text


def test_no_saved_notebook(said, tmp_path):
    (tmp_path / "hw1.ipynb").write_text('{"cells": [')
    text = said(tmp_path)
    assert "cannot be read as a notebook" in text and "NOT CHECKED" in text


def test_on_colab_the_zip_is_enough(small_course, save, tmp_path):
    notebook, content = save(ANSWERS), tmp_path / "content"
    first, *_, last = code_of(notebook)
    content.mkdir()
    (content / "stub.py").write_text("mine")
    with kernel(content) as run:
        run(COLAB)
        assert (
            run(first) == "! AssertionError: Put hw1.zip beside this notebook (on Colab, in the Files panel)."
        )
        shutil.copy(small_course / "release/hw1.zip", content / "hw1 (1).zip")
        assert run(first) == "Unpacked hw1 (1).zip.\n"
        assert run(first) == ""
        assert "Restart session and run all" in run(last)
        run(f"import json; on_screen = json.loads({json.dumps({'ipynb': notebook})!r})")
        assert verdict(run(last)).startswith("READY. ")
    assert (content / "stub.py").read_text() == "mine" and (content / "given.py").exists()


@pytest.mark.parametrize("variable", ["POLYLAB_MODE", "NBGRADER_EXECUTION"])
def test_graders_get_one_line(said, folder, monkeypatch, variable):
    monkeypatch.setenv(variable, "grade")
    assert said(folder) == "The self-check is skipped during grading.\n"


@pytest.mark.parametrize("kind", ["source", "solutions"])
def test_authors_get_one_line(said, small_course, kind):
    assert (
        said(small_course / kind / "hw1")
        == "The self-check runs in the students' version of this notebook.\n"
    )
