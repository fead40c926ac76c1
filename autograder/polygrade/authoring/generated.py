"""Recognises, by content alone, what an earlier release or `nbgrader generate_assignment` wrote."""

import json
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.utils import compute_checksum

from polygrade.course.folder import Course
from polygrade.course.materials import digest
from polygrade.course.ownership import Recogniser, was_written
from polygrade.folders import is_our_zip
from polygrade.plan import MasterNotebook, Plan
from polylab.grader_link import HINTS_FILE

REQUIREMENTS = "requirements.txt"
# What release 0.1.0 wrote, without keeping a note of it.
_FIRST_REQUIREMENTS = b"ipywidgets>=8.1\njupyterlab>=4\nmatplotlib>=3.10\nnumpy>=2.0\nplotchecker>=0.2\n"


def recogniser(course: Course, plan: Plan, folder: Path, zip_path: Path) -> Recogniser:
    """Return a function that tells whether a file in `folder` was generated, and so may be replaced.

    `folder` is the release's or the solutions'. The zip at `zip_path`, if there is one, shows what was last
    released.
    """
    zipped: dict[str, bytes] = {}
    if zip_path.is_file() and is_our_zip(zip_path):
        with zipfile.ZipFile(zip_path) as archive:
            zipped = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    has_helper = (folder / "polylab" / HINTS_FILE).exists()
    source, masters = course.source(plan.assignment), {f"{one.name}.ipynb": one for one in plan.notebooks}

    def recognise(path: Path) -> bool:
        name, data = path.relative_to(folder).as_posix(), path.read_bytes()
        if data == zipped.get(name) or (name, data) == (REQUIREMENTS, _FIRST_REQUIREMENTS):
            return True
        if name in masters:
            # With nothing to show what it once held, only its age tells an edit of the master from one of it.
            unknown = name not in zipped and not was_written(course, path)
            outdated = unknown and path.stat().st_mtime < (source / name).stat().st_mtime
            return _is_generated(data, masters[name], any_text=outdated)
        if name.startswith("polylab/"):
            return has_helper and not zipped and not was_written(course, path)
        return any(one.is_file() and one.read_bytes() == data for one in (source / name, course.root / name))

    return recognise


def text_digest(notebook: Any) -> str:
    """Of a notebook's text, which running and saving it leave as it is."""
    return digest({"cells": json.dumps(["".join(cell["source"]) for cell in notebook["cells"]]).encode()})[
        :16
    ]


def _is_generated(data: bytes, master: MasterNotebook, *, any_text: bool) -> bool:
    with suppress(ValueError, LookupError, AttributeError, TypeError):
        notebook = nbformat.v4.to_notebook(json.loads(data))
        if ours := notebook.metadata.get("polygrade"):  # an executed solution
            return ours.get("text") in (None, text_digest(notebook))
        # nbgrader gives each answer and each locked cell a checksum as it releases it.
        texts = {cell.released for cell in master.cells}
        summed = [cell for cell in notebook.cells if "checksum" in cell.metadata.get("nbgrader", ())]
        intact = all(cell.metadata.nbgrader.checksum == compute_checksum(cell) for cell in summed)
        others = [cell for cell in notebook.cells if cell not in summed and cell.source not in texts]
        return intact and (not others or (any_text and bool(summed)))
    return False
