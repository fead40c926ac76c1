"""The one writer of results. A submission is committed whole or not at all."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.utils import parse_utc
from sqlalchemy import Row, Table, select
from sqlalchemy.engine import Connection, Engine

from polygrade.course.folder import Course
from polygrade.folders import write_files
from polygrade.plan import Plan
from polygrade.records import RECEIPTS, Correction, Note, Status
from polygrade.score.results import Result, Score
from polygrade.store.cells import retired_key, sync_assignment
from polygrade.store.gradebook import RETIRED, read_record, update_rows
from polygrade.store.nbgrader_tables import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    STUDENTS,
    SUBMISSIONS,
    SUBMITTED_NOTEBOOKS,
)
from polygrade.store.results import NOT_HANDED_IN, StoredResult, StoredScore, invalidate_result, write_result

NO_RESPONSE = "No response."  # nbgrader's comment on a blank answer


@dataclass(frozen=True)
class Change:
    """A student's automatic points before and after they were graded again."""

    student: str
    before: float
    after: float


class Writer:
    """Stores the results of one completed plan in the gradebook and in autograded/. For one thread only."""

    def __init__(
        self, course: Course, database: Engine, plan: Plan, *, isolated: bool, fingerprint: str
    ) -> None:
        """Bring the gradebook's cells in line with the plan. `isolated` and `fingerprint` go in each record."""
        self._course, self._database, self._plan = course, database, plan
        self._isolated, self._fingerprint = isolated, fingerprint
        self._solution_failures = {
            f"{master.name}/{cell.name}": cell.model.failure
            for master in plan.notebooks
            for cell in master.cells
            if cell.model and cell.model.failure
        }
        with database.begin() as connection:
            sync_assignment(connection, course.layout.course_id, plan.assignment, plan.notebooks)
            self._assignment = _rows(connection, ASSIGNMENTS, name=plan.assignment)[0]
            self._notebooks = {
                notebook: _rows(connection, CELLS, notebook_id=notebook.id)
                for notebook in _rows(connection, NOTEBOOKS, assignment_id=self._assignment.id)
            }

    def write(
        self, result: Result, submission_digest: str, correction: Correction | None = None
    ) -> Change | None:
        """Store one student's result, and return how their automatic points moved, if they did.

        Manual marks are kept. A result with no files takes the automatic scores away. Tracebacks go to faults.log.
        """
        student, assignment = result.student, self._plan.assignment
        timestamp, notes = _timestamp(result)
        if result.tracebacks:
            notes.append(Note(Status.GRADER_FAULT, f"the traceback is in {self._log(result)}"))
        with self._database.begin() as connection:
            # If this run is killed before it stores the new record, the next one grades the student again.
            earlier = invalidate_result(connection, assignment, student)
        files = self._plan.files | result.files if result.files else {}
        self._write_folder(student, files, earlier.files)
        record = StoredResult(
            fingerprint=self._fingerprint,
            submission=submission_digest,
            notes=[*result.notes, *notes],
            scores=[
                StoredScore(s.notebook, s.cell, s.outcome, s.points, s.hint, s.mistake) for s in result.scores
            ],
            # The earlier digests stay, so that an unreadable resubmission does not lose what was marked.
            answers=earlier.answers | {_key(score): score.answer for score in result.scores if score.answer},
            isolated=self._isolated,
            solution_failures=self._solution_failures,
            files=sorted(files),
            held=[_key(score) for score in result.scores if score.held],
            lacked=correction.lacked if correction else [],
            as_released=correction.as_released if correction else {},
        )
        with self._database.begin() as connection:
            before = self._write_rows(connection, result, timestamp, earlier) if result.files else None
            if not result.files:
                self._clear_scores(connection, student)
            write_result(connection, assignment, student, record)
        if earlier.scores:  # the record, unlike the rows, still has any tests that were removed
            before = sum(score.points or 0.0 for score in earlier.scores)
        if not result.scores or before is None or before == result.points:
            return None
        return Change(student, before, result.points)

    def enrol(self, student: str) -> None:
        """Add the student to the gradebook, unless they are in it."""
        with self._database.begin() as connection:
            _row(connection, STUDENTS, id=student)

    def _write_folder(self, student: str, files: dict[str, bytes], earlier: list[str]) -> None:
        """Remove only what the last run wrote: a marker may keep files of their own here."""
        folder = self._course.autograded(student, self._plan.assignment)
        for name in {*earlier, *RECEIPTS} - files.keys():
            with suppress(OSError):
                (folder / name).unlink()
                os.removedirs((folder / name).parent)
        drafts = self._course.workspace / self._plan.assignment
        for name, data in files.items():
            write_files(drafts, {"draft": data})
            # A student's own file may be where an earlier upload had a folder, or the other way round.
            with suppress(FileExistsError, IsADirectoryError, NotADirectoryError):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                if (folder / name).is_dir():
                    continue
                shutil.move(drafts / "draft", folder / name)

    def _clear_scores(self, connection: Connection, student: str) -> None:
        """The work has gone. Its manual marks stay, in case it returns."""
        own = (SUBMISSIONS.c.assignment_id == self._assignment.id) & (SUBMISSIONS.c.student_id == student)
        copies = select(SUBMITTED_NOTEBOOKS.c.id).join(SUBMISSIONS).where(own)
        connection.execute(GRADES.update().where(GRADES.c.notebook_id.in_(copies)), {"auto_score": None})

    def _log(self, result: Result) -> Path:
        path = self._course.workspace / "faults.log"
        heading = f"{datetime.now(UTC):%F %T} UTC, polygrade {self._plan.version}, {self._plan.assignment}"
        with path.open("a", encoding="utf-8", errors="replace") as log:
            log.write(f"{heading}, {result.student}\n{result.tracebacks}\n")
        return path.relative_to(self._course.root)

    def _write_rows(
        self, connection: Connection, result: Result, timestamp: datetime | None, earlier: StoredResult
    ) -> float | None:
        """Returns the automatic points that the gradebook held, if it had this submission."""
        student = result.student
        _row(connection, STUDENTS, id=student)
        submission, is_new = _row(
            connection, SUBMISSIONS, assignment_id=self._assignment.id, student_id=student
        )
        connection.execute(SUBMISSIONS.update().filter_by(id=submission.id), {"timestamp": timestamp})
        retired = read_record(connection, RETIRED, self._plan.assignment, student) or {}
        scores = {(score.notebook, score.cell): score for score in result.scores}
        before = 0.0
        for notebook, cells in self._notebooks.items():
            copy, _ = _row(
                connection, SUBMITTED_NOTEBOOKS, assignment_id=submission.id, notebook_id=notebook.id
            )
            graded = [cell for cell in cells if cell.type != "SolutionCell"]
            grades = _cell_rows(connection, api.Grade, copy.id, notebook.name, graded, retired)
            updates = []
            for cell in graded:
                grade, score = grades[cell.id], scores[notebook.name, cell.name]
                before += grade.auto_score or 0.0
                known = earlier.answers.get(_key(score))
                # Where nbgrader graded it, or it is unreadable, only the time tells of a resubmission.
                same_time = submission.timestamp == timestamp
                has_digests = earlier is not NOT_HANDED_IN and score.answer
                # Version 1 kept only the start of each digest.
                same = score.answer.startswith(known or "?") if has_digests else same_time
                needs = _needs_marker(grade, score, same_answer=same, was_held=_key(score) in earlier.held)
                updates.append({"row": grade.id, "auto_score": score.points, "needs_manual_grade": needs})
            update_rows(connection, GRADES, updates)
            answers = [cell for cell in cells if cell.type != "GradeCell"]
            comments = _cell_rows(connection, api.Comment, copy.id, notebook.name, answers, retired)
            texts = {
                comments[cell.id]: NO_RESPONSE if (notebook.name, cell.name) in result.blank_answers else None
                for cell in answers
            }
            changed = [
                {"row": row.id, "auto_comment": text}
                for row, text in texts.items()
                if row.auto_comment != text
            ]
            update_rows(connection, COMMENTS, changed)
        return None if is_new else before


def _needs_marker(grade: Row, score: Score, *, same_answer: bool, was_held: bool) -> bool:
    """A manual mark is always kept. It is flagged when the answer, or the test's verdict on it, has changed."""
    if grade.manual_score is None:
        accepted = (
            was_held and same_answer and grade.auto_score == score.points and not grade.needs_manual_grade
        )
        return score.points is None or (score.held and not accepted)
    verdict_changed = grade.auto_score is not None and grade.auto_score != score.points
    return bool(grade.needs_manual_grade or verdict_changed or not same_answer)


def _timestamp(result: Result) -> tuple[datetime | None, list[Note]]:
    try:
        return parse_utc(result.files.get("timestamp.txt", b"").decode("utf-8-sig").strip() or None), []
    except (ValueError, OverflowError):
        return None, [Note(Status.NEEDS_A_LOOK, "timestamp.txt does not hold a time, so lateness is unknown")]


def _key(score: Score) -> str:
    return f"{score.notebook}/{score.cell}"


def _rows(connection: Connection, table: Table, **key: Any) -> list[Row]:
    return list(connection.execute(table.select().filter_by(**key)))


def _row(connection: Connection, table: Table, **key: Any) -> tuple[Row, bool]:
    """The row with this key, and whether it had to be made."""
    if found := _rows(connection, table, **key):
        return found[0], False
    connection.execute(table.insert(), key)
    return _rows(connection, table, **key)[0], True


def _cell_rows(
    connection: Connection, model: Any, copy: str, notebook: str, cells: list[Row], retired: dict[str, Any]
) -> dict[str, Row]:
    """The Grade or Comment of each cell, by cell. A cell that returns to the master gets its marks back."""
    table = model.__table__
    have = {row.cell_id for row in _rows(connection, table, notebook_id=copy)}
    new = [cell for cell in cells if cell.id not in have]
    if new:
        connection.execute(table.insert(), [{"notebook_id": copy, "cell_id": cell.id} for cell in new])
    for cell in new:
        if marks := retired.get(retired_key(model, notebook, cell.name)):
            marked = {"needs_manual_grade": False} if "manual_score" in marks else {}
            connection.execute(table.update().filter_by(notebook_id=copy, cell_id=cell.id), marks | marked)
    return {row.cell_id: row for row in _rows(connection, table, notebook_id=copy)}
