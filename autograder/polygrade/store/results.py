"""The record that polygrade keeps of each student's result, and its JSON in the table `polygrade_result`."""

from dataclasses import astuple, dataclass, field
from typing import Any, NamedTuple

from sqlalchemy.engine import Connection

from polygrade.records import Note, Outcome, Status
from polygrade.store.gradebook import RESULTS, read_record, read_records, write_record

_OUTCOMES = {outcome.value: outcome for outcome in Outcome}  # several times quicker than calling the enum


class StoredScore(NamedTuple):
    """What one question earned. It is stored as a list, so the order of these fields must not change."""

    notebook: str
    cell: str
    outcome: Outcome
    points: float | None
    hint: str
    mistake: str

    @property
    def key(self) -> str:
        """The question, as "notebook/cell"."""
        return f"{self.notebook}/{self.cell}"


@dataclass(frozen=True)
class StoredResult:
    """What grading last found for one student. Questions are named "notebook/cell"."""

    fingerprint: str  # from `graded_against`; empty while the student's folder is being rewritten
    submission: str  # from `submission_digest`
    notes: list[Note]
    scores: list[StoredScore]
    answers: dict[str, str]  # a digest of each answer, to tell whether a manual mark still applies
    # Version 1 lacks the rest.
    isolated: bool | None = None
    solution_failures: dict[str, str] = field(default_factory=dict)  # why the solution fails each such test
    files: list[str] = field(default_factory=list)  # those written to the student's autograded folder
    held: list[str] = field(default_factory=list)  # questions whose score a person must accept
    lacked: list[str] = field(default_factory=list)  # as in `Correction`
    as_released: dict[str, float] = field(default_factory=dict)  # likewise

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "StoredResult":
        """Read a record of any version so far."""
        return cls(
            fingerprint=stored["plan"],
            submission=stored["submission"],
            notes=[
                Note(Status(status), *rest[:4], *map(tuple, rest[4:])) for status, *rest in stored["notes"]
            ],
            scores=[
                StoredScore(notebook, cell, _OUTCOMES[outcome], points, hint, mistake)
                for notebook, cell, outcome, points, hint, mistake in stored["scores"]
            ],
            answers=stored.get("answers", {}),
            isolated=stored.get("isolated"),
            solution_failures=stored.get("unproven", {}),
            files=stored.get("files", []),
            held=stored.get("held", []),
            lacked=stored.get("lacked", []),
            as_released=stored.get("as_released", {}),
        )

    def to_json(self) -> dict[str, Any]:
        """Return the record in the current version's form."""
        return {
            "plan": self.fingerprint,
            "isolated": self.isolated,
            "unproven": self.solution_failures,
            "files": self.files,
            "submission": self.submission,
            "notes": [astuple(note) for note in self.notes],
            "scores": self.scores,
            "held": self.held,
            "answers": self.answers,
            "lacked": self.lacked,
            "as_released": self.as_released,
        }


# Stands for the record of a student who has none.
NOT_HANDED_IN = StoredResult("", "", [Note(Status.MISSING, "nothing was handed in")], [], {})


def read_results(connection: Connection, assignment: str, **only: str) -> dict[str, StoredResult]:
    """Return an assignment's records, by student. Raises UserError if a later polygrade wrote one."""
    stored = read_records(connection, RESULTS, assignment, **only)
    return {student: StoredResult.from_json(record) for student, record in stored.items()}


def read_result(connection: Connection, assignment: str, student: str) -> StoredResult:
    """Return one student's record, or NOT_HANDED_IN. Raises UserError if a later polygrade wrote it."""
    return read_results(connection, assignment, student=student).get(student, NOT_HANDED_IN)


def write_result(connection: Connection, assignment: str, student: str, record: StoredResult) -> None:
    """Store a student's record in place of any earlier one."""
    write_record(connection, RESULTS, assignment, student, record.to_json())


def invalidate_result(connection: Connection, assignment: str, student: str) -> StoredResult:
    """Empty the record's fingerprint, so that the student counts as ungraded, and return the record as it was."""
    if not (stored := read_record(connection, RESULTS, assignment, student)):
        return NOT_HANDED_IN
    if stored["plan"]:
        write_record(connection, RESULTS, assignment, student, stored | {"plan": ""})
    return StoredResult.from_json(stored)
