"""What grading one submission yields."""

from dataclasses import dataclass, field

from polygrade.records import Note, Outcome, Status, worst_status
from polygrade.run.steps import CellRun

Runs = dict[int, CellRun]  # of one pass, by position in the rebuilt notebook


@dataclass(frozen=True)
class Score:
    """What one question earned."""

    notebook: str
    cell: str
    outcome: Outcome
    points: float | None  # None when it is for a person to say
    hint: str = ""  # safe to show to the student
    mistake: str = ""
    detail: str = ""  # for markers only
    traceback: str = ""  # of the error in a faulty hidden check
    held: bool = False  # whether a person must accept it, since our surroundings may have cost its points
    visible_failure: str | None = None  # how the test failed in the showing pass, if it did
    answer: str = ""  # a digest of the answer, to tell later whether a manual mark still applies


@dataclass(frozen=True)
class Result:
    """All that grading one submission produced, for the writer to store."""

    student: str
    scores: list[Score]
    notes: list[Note]
    blank_answers: list[tuple[str, str]] = field(default_factory=list)  # (notebook, cell)
    files: dict[str, bytes] = field(default_factory=dict)  # the contents of its autograded folder
    log: str = ""  # the traceback, if the grader failed on the whole submission

    @property
    def tracebacks(self) -> str:
        """The tracebacks of all its grader faults, for the log. Empty if there were none."""
        return "\n".join(filter(None, dict.fromkeys([self.log, *(score.traceback for score in self.scores)])))

    @property
    def status(self) -> Status:
        """The worst status among its notes."""
        return worst_status(self.notes)

    @property
    def points(self) -> float:
        """The sum of its automatic scores."""
        return sum(score.points or 0.0 for score in self.scores)
