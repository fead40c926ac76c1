"""Courses whose autograded notebooks and marks are written directly, to reach what a run seldom gives."""

import base64
import json

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from polygrade.course.folder import Course
from polygrade.records import Mark, Outcome, Standing, Status

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


def course_in(folder, notebooks=("hw",)):
    (folder / "source/a1").mkdir(parents=True)
    for name in notebooks:
        (folder / f"source/a1/{name}.ipynb").write_text(json.dumps(new_notebook()))
    (folder / "release/a1").mkdir(parents=True)
    (folder / "release/a1/logo.png").write_bytes(base64.b64decode(PIXEL))
    return Course.open(folder)


def put_graded(course, student, cells, notebook="hw"):
    path = course.autograded(student, "a1") / f"{notebook}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": cells, "metadata": {"polygrade": {"version": 1}}}))
    return path


def code(source, *outputs, **labels):
    return {**new_code_cell(source, metadata={"nbgrader": labels}), "outputs": list(outputs)}


def text(source, **labels):
    return new_markdown_cell(source, metadata={"nbgrader": labels})


def shown(bundle):
    return {"output_type": "display_data", "data": bundle, "metadata": {}}


def printed(output):
    return {"output_type": "stream", "name": "stdout", "text": output}


def auto(cell, score, out_of=2, notebook="hw", **more):
    outcome = Outcome.PASSED if score == out_of else Outcome.FAILED
    return Mark(notebook, cell, out_of, False, outcome, score, **more)


def written(cell, score=None, out_of=3, **more):
    more.setdefault("awaits_marking", score is None)
    return Mark("hw", cell, out_of, True, Outcome.FOR_MARKER, manual_score=score, **more)


def not_run(cell):
    return Mark("hw", cell, 2, False, Outcome.NOT_RUN, awaits_marking=True)


def standing(student, *marks, status=Status.GRADED, **more):
    return Standing(student, status, marks=list(marks), **more)
