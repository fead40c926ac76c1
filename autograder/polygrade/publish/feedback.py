"""Writes each student's page: their scores, hints and comments, and their own notebooks."""

import hashlib
import json
import shutil
import sys
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from typing import Any, TypeVar

from nbgrader.converters import GenerateFeedback
from tqdm import tqdm

from polygrade import __version__
from polygrade.course.config import refuse_unhonoured
from polygrade.course.folder import Course
from polygrade.course.ownership import refusal
from polygrade.errors import UserError
from polygrade.folders import written_whole
from polygrade.lms.times import time_zone
from polygrade.publish import page
from polygrade.publish.explanations import notices
from polygrade.publish.feedback_notebook import feedback_notebook
from polygrade.publish.student_view import student_view
from polygrade.publish.titles import question_titles
from polygrade.records import RECEIPTS, Standing

Shown = TypeVar("Shown")
FORMAT_VERSION = 1
HEAD_BYTES = 1000  # a page's stamp lies within them
_MARK = 'name="polygrade-feedback"'


class Pages:
    """Makes one assignment's feedback, as a page or as a notebook."""

    def __init__(self, course: Course, assignment: str, standings: list[Standing]) -> None:
        """`standings` give the names of partners."""
        self._course, self._assignment, self._zone = course, assignment, time_zone(course) or UTC
        self.names = [path.stem for path in course.master_paths(assignment)]
        self._people = {one.student: one.name for one in standings}

    def stamp(self, standing: Standing) -> str:
        """Return a digest of all that a student's page is made from, to tell later whether it is up to date."""
        made_from = [
            __version__,
            replace(self._in_zone(standing), accepted=frozenset(), holds=tuple(standing.open_holds)),
            self._who(standing),
            [(path.name, path.stat().st_mtime_ns) for path in self._paths(standing)],
        ]
        return f"{FORMAT_VERSION}-{hashlib.sha256(ascii(made_from).encode()).hexdigest()[:32]}"

    def html(self, standing: Standing) -> bytes:
        # The renderers are slow to import, and `report` needs none while the pages are up to date.
        from polygrade.publish.cells import PageCells
        from polygrade.publish.markup import as_comment

        course, assignment, standing = self._course, self._assignment, self._in_zone(standing)
        renderer = PageCells([course.release(assignment), course.autograded(standing.holder, assignment)])
        both = self._shown(standing, lambda cell: (cell, renderer.render(cell)))
        notebooks = {name: [shown for _, shown in cells] for name, cells in both.items()}
        settled = [mark for mark in standing.marks if standing.is_score_final(mark)]
        return page.render(
            "feedback.html",
            assignment=assignment,
            stamp=self.stamp(standing),
            standing=standing,
            who=self._who(standing),
            notices=notices(standing),
            settled=settled,
            has_score=any(mark.max_score for mark in settled),
            marks={(mark.notebook, mark.cell): mark for mark in standing.marks},
            comments={key: as_comment(text) for key, text in standing.comments.items() if text.strip()},
            notebooks=notebooks,
            titles=question_titles({name: [cell for cell, _ in cells] for name, cells in both.items()}),
            cells={(name, cell.grade_id): cell for name, cells in notebooks.items() for cell in cells},
            several=len({mark.notebook for mark in standing.marks}) > 1,
        )

    def notebook(self, standing: Standing) -> bytes:
        who, shown = ", ".join(self._who(standing)), self._shown(standing, dict)
        return feedback_notebook(self._assignment, self._in_zone(standing), who, shown)

    def _who(self, standing: Standing) -> list[str]:
        return [standing.name, *(self._people.get(partner, partner) for partner in standing.partners)]

    def _paths(self, standing: Standing) -> list[Path]:
        graded = self._course.autograded(standing.holder, self._assignment)
        return [
            path for name in self.names if standing.marks and (path := graded / f"{name}.ipynb").is_file()
        ]

    def _in_zone(self, standing: Standing) -> Standing:
        times = standing.submitted_at, standing.due_at, standing.lateness.extended_from
        submitted, due, usual = (time and time.astimezone(self._zone) for time in times)
        lateness = replace(standing.lateness, extended_from=usual)
        return replace(standing, submitted_at=submitted, due_at=due, lateness=lateness)

    def _shown(self, standing: Standing, show: Callable[[dict[str, Any]], Shown]) -> dict[str, list[Shown]]:
        """The cells of each notebook. One that cannot be shown safely is left out, and the instructor is told."""
        shown = {}
        for path in self._paths(standing):
            try:
                notebook = json.loads(path.read_bytes())
                student_view(notebook)
                # A blank notebook stands in for one that is absent or unreadable. It is for markers.
                own = [] if notebook["metadata"]["polygrade"].get("stand_in") else notebook["cells"]
                shown[path.stem] = [show(cell) for cell in own]
            except (UserError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                tqdm.write(f"{standing.student}: the page leaves out {path.name}: {error}", file=sys.stderr)
        return shown


def write_feedback(
    course: Course, assignment: str, standings: list[Standing], *, keep_current: bool = False
) -> dict[str, list[Path]]:
    """Write a page in feedback/ for everyone who has marks or a decision. Returns the paths, by student.

    With `keep_current`, a page that is up to date is left alone. Raises UserError if another file is in the way.
    """
    written, converter = {}, course.converter(GenerateFeedback)
    refuse_unhonoured(converter, "generate_feedback")
    for standing in standings:
        for path in [] if standing.has_work else course.feedback(standing.student, assignment).glob("*.html"):
            if _has_stamp(path, _MARK):  # for work that has since gone
                path.unlink()
    pages, marked = Pages(course, assignment, standings), [one for one in standings if one.has_work]
    for standing in tqdm(marked, desc="Feedback", unit="page", leave=False, disable=None, delay=1):
        graded, own = (
            course.autograded(standing.holder, assignment),
            course.submitted(standing.student, assignment),
        )
        path = course.feedback(standing.student, assignment) / f"{pages.names[0]}.html"
        # A partner's own copy, if they handed one in, is what the exchange knows them by.
        receipts = own if standing.graded_as else graded
        if not (keep_current and _has_stamp(path, pages.stamp(standing))):
            course.before_converting(converter, assignment, standing.student, graded)
            html = pages.html(standing)
            for name in _page_names(own, pages.names):
                _save(path.with_name(f"{name}.html"), html)
            _carry_exchange_files(receipts, path.parent)
            course.after_converting(converter, assignment, standing.student, graded)
        written[standing.student] = [path]
    return written


def _save(path: Path, html: bytes) -> None:
    """Write a page. It may replace only one of ours, or one of nbgrader's, which is known by its table of contents."""
    if path.exists() and not _has_stamp(path, _MARK) and b'<div id="toc">' not in path.read_bytes():
        raise refusal([path])
    with written_whole(path) as draft:
        draft.write_bytes(html)


def _page_names(submitted: Path, names: list[str]) -> list[str]:
    """`nbgrader fetch_feedback` asks for a page by the name of each file handed in, so each name gets it."""
    if not (submitted / "submission_secret.txt").exists():
        return names[:1]
    renamed = sorted(path.stem for path in submitted.glob("[!.]*.ipynb") if path.stem not in names)
    return names + renamed[: len(names)]


def _carry_exchange_files(source: Path, folder: Path) -> None:
    for name in RECEIPTS:
        if (source / name).is_file() and not (source / name).is_symlink():
            shutil.copyfile(source / name, folder / name)
        else:
            (folder / name).unlink(missing_ok=True)


def _has_stamp(path: Path, stamp: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return stamp.encode() in file.read(HEAD_BYTES)
