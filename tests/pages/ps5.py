"""The real ps5 and the real commands, as students and staff use them."""

import os
import subprocess
import sys

import nbformat

from polygrade.authoring.bank import read_bank

PS5 = "ps5-bias-variance"


def run(folder, program, *arguments, **environment):
    done = subprocess.run(
        [sys.executable, "-m", program, *arguments],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def right_answers(course):
    return {answer.cell: answer.source for answer in read_bank(course, PS5) if answer.right}


def known_mistake(course, cell):
    return next(answer for answer in read_bank(course, PS5) if answer.cell == cell and answer.hint)


def fill_in(course, target, answers):
    """Save the released notebook at `target`, with `answers` in place of the cells that they name."""
    notebook = nbformat.read(course / "release" / PS5 / f"{PS5}.ipynb", as_version=4)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    target.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, target)
