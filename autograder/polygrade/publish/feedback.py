"""Writes each student's page: their scores, hints and comments, and their own notebooks."""

import hashlib
import json
import shutil
import sys
from dataclasses import dataclass, replace
from datetime import UTC, tzinfo
from pathlib import Path

from markupsafe import Markup
from nbgrader.converters import GenerateFeedback
from tqdm import tqdm

from polygrade import __version__
from polygrade.course.config import refuse_unhonoured
from polygrade.course.folder import Course
from polygrade.course.ownership import refusal
from polygrade.errors import UserError
from polygrade.folders import written_whole
from polygrade.lms.late_policy import time_zone
from polygrade.publish import page
from polygrade.publish.cells import PageCells, ShownCell
from polygrade.publish.markup import as_comment
from polygrade.publish.student_view import student_view
from polygrade.records import RECEIPTS, Standing

FORMAT_VERSION = 1
HEAD_BYTES = 1000  # a page's stamp lies within them
_MARK = 'name="polygrade-feedback"'


@dataclass(frozen=True)
class ShownNotebook:
    name: str
    cells: list[ShownCell]


def write_feedback(
    course: Course, assignment: str, standings: list[Standing], *, keep_current: bool = False
) -> dict[str, list[Path]]:
    """Write a page for everyone who has marks or a decision, and return it by student.

    With `keep_current`, a page that was made from the same marks and notebooks is left alone.
    """
    names = [path.stem for path in course.master_paths(assignment)]
    pages, converter = {}, course.converter(GenerateFeedback)
    refuse_unhonoured(converter, "generate_feedback")
    for standing in standings:
        for path in [] if standing.has_work else course.feedback(standing.student, assignment).glob("*.html"):
            if _bears(path, _MARK):  # for work that has since gone
                path.unlink()
    zone = time_zone(course) or UTC
    marked = [_in_zone(standing, zone) for standing in standings if standing.has_work]
    for standing in tqdm(marked, desc="Feedback", unit="page", leave=False, disable=None, delay=1):
        graded = course.autograded(standing.student, assignment)
        notebooks = [
            path for name in names if standing.marks and (path := graded / f"{name}.ipynb").is_file()
        ]
        path = course.feedback(standing.student, assignment) / f"{names[0]}.html"
        stamp = _stamp(standing, notebooks)
        if not (keep_current and _bears(path, stamp)):
            course.before_converting(converter, assignment, standing.student, graded)
            cells = PageCells([course.release(assignment), graded])
            html = _render(assignment, standing, _show(notebooks, standing, cells), stamp)
            for name in _page_names(course.submitted(standing.student, assignment), names):
                _save(path.with_name(f"{name}.html"), html)
            _carry_exchange_files(graded, path.parent)
            course.after_converting(converter, assignment, standing.student, graded)
        pages[standing.student] = [path]
    return pages


def _save(path: Path, html: bytes) -> None:
    """In place of a page of ours or of nbgrader's, whose feedback has a table of contents of this kind."""
    if path.exists() and not _bears(path, _MARK) and b'<div id="toc">' not in path.read_bytes():
        raise refusal([path])
    with written_whole(path) as draft:
        draft.write_bytes(html)


def _in_zone(standing: Standing, zone: tzinfo) -> Standing:
    submitted, due = (time and time.astimezone(zone) for time in (standing.submitted_at, standing.due_at))
    return replace(standing, submitted_at=submitted, due_at=due)


def _render(assignment: str, standing: Standing, notebooks: list[ShownNotebook], stamp: str) -> bytes:
    cells = {(notebook.name, cell.grade_id): cell for notebook in notebooks for cell in notebook.cells}
    settled = [mark for mark in standing.marks if not mark.awaits_marking]
    return page.render(
        "feedback.html",
        assignment=assignment,
        stamp=stamp,
        standing=standing,
        settled=settled,
        has_score=any(mark.max_score for mark in settled),
        marks={(mark.notebook, mark.cell): mark for mark in standing.marks},
        comments=_comments(standing),
        notebooks=notebooks,
        cells=cells,
        several=len({mark.notebook for mark in standing.marks}) > 1,
    )


def _comments(standing: Standing) -> dict[tuple[str, str], Markup]:
    return {key: as_comment(text) for key, text in standing.comments.items() if text.strip()}


def _show(paths: list[Path], standing: Standing, cells: PageCells) -> list[ShownNotebook]:
    """A notebook that cannot be shown safely is left out, and the instructor is told."""
    shown = []
    for path in paths:
        try:
            notebook = json.loads(path.read_bytes())
            student_view(notebook)
            # A blank notebook stands in for one that is absent or unreadable. It is for markers.
            own = [] if notebook["metadata"]["polygrade"].get("stand_in") else notebook["cells"]
            shown.append(ShownNotebook(path.stem, [cells.render(cell) for cell in own]))
        except (UserError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            tqdm.write(f"{standing.student}: the page leaves out {path.name}: {error}", file=sys.stderr)
    return shown


def _page_names(submitted: Path, names: list[str]) -> list[str]:
    """`nbgrader fetch_feedback` asks for a page by the name of each file handed in, so each name gets it."""
    if not (submitted / "submission_secret.txt").exists():
        return names[:1]
    renamed = sorted(path.stem for path in submitted.glob("[!.]*.ipynb") if path.stem not in names)
    return names + renamed[: len(names)]


def _carry_exchange_files(graded: Path, folder: Path) -> None:
    for name in RECEIPTS:
        if (graded / name).is_file():
            shutil.copyfile(graded / name, folder / name)
        else:
            (folder / name).unlink(missing_ok=True)


def _stamp(standing: Standing, notebooks: list[Path]) -> str:
    """Changes whenever the page would."""
    made_from = [
        __version__,
        replace(standing, accepted=frozenset()),
        [(path.name, path.stat().st_mtime_ns) for path in notebooks],
    ]
    return f"{FORMAT_VERSION}-{hashlib.sha256(ascii(made_from).encode()).hexdigest()[:32]}"


def _bears(path: Path, stamp: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return stamp.encode() in file.read(HEAD_BYTES)
