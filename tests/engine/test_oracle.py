"""A student's points are those of one run on a real kernel. `ORACLE_COURSES=200` tries 1,000 notebooks."""

import os
import random

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.utils import determine_grade

import kit
from engine.fragments import EXERCISES, EXTRAS, FILES, OPENING
from polygrade.folders import write_files

STUDENTS = 5
EXERCISES_EACH = 10


def make_master(chance):
    """The cells, and each answer's variants. Most exercises keep their order, since some build on others."""
    chosen = sorted(
        chance.sample(range(len(EXERCISES)), EXERCISES_EACH), key=lambda n: n + chance.gauss(0, 8)
    )
    cells, variants = [kit.given("opening", OPENING)], {}
    for number in chosen:
        exercise = EXERCISES[number]
        variants[f"a{number}"] = exercise.answers
        cells += [kit.given(f"before{number}", exercise.before)] if exercise.before else []
        cells.append(kit.cell(exercise.answers[0], f"a{number}", solution=True))
        cells.append(kit.checks(f"a{number}-test", 1, exercise.visible, exercise.hidden))
        cells += [kit.given(f"after{number}", exercise.after)] if exercise.after else []
    return cells, variants


def on_a_real_kernel(notebook, master, folder):
    """nbgrader's scores, for the student's notebook with the master's tests in place."""
    notebook = nbformat.reads(kit.as_bytes(notebook).decode(), 4)
    for cell in master:
        if cell.metadata.nbgrader.grade:
            notebook.cells[kit.find(notebook, cell.metadata.nbgrader.grade_id)].source = cell.source
    files = FILES | kit.HELPER_FILES | {"hw.ipynb": notebook}
    write_files(folder / "work", {name: kit.as_bytes(content) for name, content in files.items()})
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    client = NotebookClient(notebook, allow_errors=True, timeout=120)
    client.execute(cwd=folder / "work", env=environment | {"IPYTHONDIR": str(folder / "ipython")})
    tests = [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("grade")]
    return {cell.metadata.nbgrader.grade_id: determine_grade(cell)[0] for cell in tests}


@pytest.mark.parametrize("seed", range(int(os.environ.get("ORACLE_COURSES", 1))))
def test_students_in_a_row_get_what_jupyter_gives_each(engine, tmp_path, seed):
    chance = random.Random(seed)
    master, variants = make_master(chance)
    root = kit.make_course(tmp_path / "course", master, "c.Polygrade.require_passing_solution = False")
    write_files(root / "source" / "hw", {name: text.encode() for name, text in FILES.items()})
    with kit.Lab.open(engine, root) as lab:
        for student in range(STUDENTS):
            answers = {name: chance.choice(ways) for name, ways in variants.items() if chance.random() < 0.9}
            extras = {name: chance.choice(EXTRAS) for name in chance.sample(list(variants), 2)}
            notebook = lab.notebook(answers, after=extras)
            result = lab.grade(notebook)
            expected = on_a_real_kernel(notebook, master, tmp_path / str(student))
            assert kit.points(result) == expected, (answers, extras, kit.notes(result))
