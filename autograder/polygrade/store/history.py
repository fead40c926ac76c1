"""What people have done to an assignment's marks: a table to which rows are only ever added."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy.engine import Connection

from polygrade.store.gradebook import FORMAT_VERSION, HISTORY, require_known_versions


class Action(StrEnum):
    """What a person did. The values are stored, so they must not change."""

    # Of one student's answer. The details are a `MarkState` before and after.
    MARKED = "marked"
    RESCORED = "rescored"  # by a change to the rubric
    PASSED_ON = "passed to the instructor"
    DECIDED = "settled"  # by a decision about the student
    UNDONE = "undone"
    # Of a question, with no student. The details are its items.
    RUBRIC = "changed the rubric"
    # Of a student, with no question. The last one stands.
    ACCEPTED = "accepted"
    TOTAL = "gave a total"
    EXCUSED = "excused"
    REOPENED = "reopened"


@dataclass(frozen=True)
class Event:
    """One entry in the history. Its action says which of the other fields it uses."""

    action: Action
    author: str
    student: str = ""
    question: str = ""  # "notebook/cell"
    details: dict[str, Any] = field(default_factory=dict)
    batch: str = ""  # shared by the events of one save
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    number: int = 0  # given when it is stored


def add_events(connection: Connection, assignment: str, events: list[Event]) -> None:
    """Append the events to the assignment's history, in order."""
    rows = [
        {
            "assignment": assignment,
            "student": one.student,
            "question": one.question,
            "version": FORMAT_VERSION,
        }
        | {"record": {name: getattr(one, name) for name in ("action", "author", "details", "batch", "time")}}
        for one in events
    ]
    if rows:
        connection.execute(HISTORY.insert(), rows)


def read_events(connection: Connection, assignment: str, *, after: int = 0, **only: str) -> list[Event]:
    """Return the events numbered above `after`, oldest first. `only` may give a `student` or a `question`.

    Raises UserError if a later polygrade wrote one.
    """
    query = HISTORY.select().filter_by(assignment=assignment, **only).where(HISTORY.c.number > after)
    rows = connection.execute(query.order_by(HISTORY.c.number)).all()
    require_known_versions(rows)
    return [
        Event(
            **row.record | {"action": Action(row.record["action"])},
            student=row.student,
            question=row.question,
            number=row.number,
        )
        for row in rows
    ]
