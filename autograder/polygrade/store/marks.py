"""Reads and writes manual marks: nbgrader's score and comment, with the rubric items that our history adds."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from typing import Any

from nbgrader import api
from sqlalchemy import func, select
from sqlalchemy.engine import Connection

from polygrade.store.gradebook import update_rows
from polygrade.store.history import Action, Event, add_events, read_events
from polygrade.store.nbgrader_tables import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
    SUBMITTED_NOTEBOOKS,
)


@dataclass(frozen=True)
class MarkState:
    """One student's manual mark on one question. Its fields are stored by name in the history."""

    score: float | None = None  # the manual one
    waiting: bool = True  # for a mark, or for the one that it has to be confirmed
    comment: str = ""  # as the student gets it
    remarks: str = ""  # the part of that which came from the rubric
    ticked: tuple[int, ...] = ()
    missed: tuple[int, ...] = ()  # items that the marker saw and left
    adjustment: float = 0.0  # the points given beyond the items'
    passed_on: str | None = None  # the marker's note to the instructor
    author: str = ""

    @classmethod
    def read(cls, stored: dict[str, Any]) -> "MarkState":
        """Return the state that an event's details hold under "before" or "after"."""
        return replace(cls(**stored), ticked=tuple(stored["ticked"]), missed=tuple(stored["missed"]))


@dataclass(frozen=True)
class Slot:
    """Where one student's mark for one question is kept."""

    id: str  # of nbgrader's grade, which says nothing of whose it is
    comment_id: str | None
    student: str
    auto_score: float | None
    state: MarkState


class Marks:
    """Reads and writes one assignment's marks. Each method works within the transaction that it is given."""

    def __init__(self, assignment: str) -> None:
        self.assignment = assignment
        self._events: dict[str, list[Event]] = defaultdict(list)  # by question
        self._last: dict[tuple[str, str], MarkState] = {}
        self._read_up_to = 0

    def events(self, connection: Connection, question: str) -> list[Event]:
        """Return a question's events, oldest first.

        They are cached, so call this before the transaction writes: a rollback would leave the cache wrong.
        """
        for event in read_events(connection, self.assignment, after=self._read_up_to):
            self._events[event.question].append(event)
            self._read_up_to = event.number
            if "after" in event.details:
                self._last[event.question, event.student] = MarkState.read(event.details["after"])
        return self._events[question]

    def slots(self, connection: Connection, question: str) -> tuple[float, list[Slot]]:
        """The question's maximum, and a slot for each student who has handed in."""
        self.events(connection, question)
        notebook, _, name = question.partition("/")
        test, task = api.GradeCell.__table__, api.TaskCell.__table__
        query = select(CELLS.c.id, CELLS.c.type, func.coalesce(test.c.max_score, task.c.max_score))
        query = query.select_from(CELLS.join(NOTEBOOKS).join(ASSIGNMENTS).outerjoin(test).outerjoin(task))
        where = CELLS.c.name == name, NOTEBOOKS.c.name == notebook, ASSIGNMENTS.c.name == self.assignment
        cells = {kind: (cell, maximum) for cell, kind, maximum in connection.execute(query.where(*where))}
        graded, maximum = cells.get("GradeCell") or cells.get("TaskCell") or (None, 0.0)
        commented, _ = cells.get("SolutionCell") or (graded, 0.0)
        beside = (COMMENTS.c.notebook_id == GRADES.c.notebook_id) & (COMMENTS.c.cell_id == commented)
        columns = GRADES.c.id, COMMENTS.c.id, SUBMISSIONS.c.student_id, GRADES.c.auto_score
        query = select(
            *columns, GRADES.c.manual_score, GRADES.c.needs_manual_grade, COMMENTS.c.manual_comment
        )
        query = query.select_from(
            GRADES.join(SUBMITTED_NOTEBOOKS).join(SUBMISSIONS).outerjoin(COMMENTS, beside)
        )
        rows = connection.execute(query.where(GRADES.c.cell_id == graded).order_by(GRADES.c.id))
        return maximum, [
            Slot(grade, comment, student, auto, self._state(question, student, score, waiting, text or ""))
            for grade, comment, student, auto, score, waiting, text in rows
        ]

    def write(self, connection: Connection, event: Event, changes: list[tuple[Slot, MarkState]]) -> None:
        """Give each slot its new state, and record that as `event` for its student."""
        grades = [
            {"row": slot.id, "manual_score": new.score, "needs_manual_grade": new.waiting}
            for slot, new in changes
        ]
        comments = [
            {"row": slot.comment_id, "manual_comment": new.comment or None}
            for slot, new in changes
            if slot.comment_id
        ]
        update_rows(connection, GRADES, grades)
        update_rows(connection, COMMENTS, comments)
        events = [
            replace(
                event,
                student=slot.student,
                details=event.details | {"before": asdict(slot.state), "after": asdict(new)},
            )
            for slot, new in changes
        ]
        add_events(connection, self.assignment, events)

    def _state(
        self, question: str, student: str, score: float | None, waiting: bool, comment: str
    ) -> MarkState:
        """nbgrader's rows decide. Our items count only while the score is still the one that they made."""
        ours = self._last.get((question, student), _UNTOUCHED)
        if (ours.score, ours.waiting, ours.comment) == (score, waiting, comment):
            return ours
        if ours.score == score:
            return replace(
                ours, waiting=waiting, comment=comment, passed_on=ours.passed_on if waiting else None
            )
        return MarkState(
            score, waiting, comment, ours.remarks, author="Formgrader" if score is not None else ""
        )


def marks_given(connection: Connection, assignment: str) -> dict[str, int]:
    """How many manual marks each student has who has ever been graded."""
    query = select(SUBMISSIONS.c.student_id, func.count(GRADES.c.manual_score))
    query = query.select_from(GRADES.join(SUBMITTED_NOTEBOOKS).join(SUBMISSIONS).join(ASSIGNMENTS))
    query = query.where(ASSIGNMENTS.c.name == assignment).group_by(SUBMISSIONS.c.student_id)
    return {row[0]: row[1] for row in connection.execute(query)}


_UNTOUCHED = MarkState()
MARKING = (Action.MARKED, Action.PASSED_ON)  # what a marker can undo
