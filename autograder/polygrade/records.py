"""What grading finds out about a student, as the steps hand it on."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

# nbgrader's files in a submission, by which `nbgrader release_feedback` addresses a page.
RECEIPTS = ("timestamp.txt", "submission_secret.txt")
LATENESS = "lateness cannot be worked out"  # the cause of such a note


class Status(StrEnum):
    """How far a student's result can be trusted, from best to worst."""

    GRADED = "graded"
    REPAIRED = "repaired"
    NEEDS_A_LOOK = "needs a look"
    UNREADABLE = "unreadable"
    MISSING = "missing"
    GRADER_FAULT = "grader fault"


class Outcome(StrEnum):
    """What became of one question."""

    PASSED = "passed"
    PARTIAL = "partly right"
    FAILED = "failed"
    TIMED_OUT = "timed out"
    STOPPED = "stopped"  # crashed, or went past a limit other than time
    NOT_RUN = "not run"
    GRADER_FAULT = "grader fault"
    UNANSWERED = "unanswered"
    FOR_MARKER = "for a marker"


class Relief(StrEnum):
    """Why a question may count for more than the student earned on it."""

    CREDITED = "credited to all"
    VOIDED = "voided"
    NOT_RELEASED = "not in your version"
    AS_RELEASED = "as in your version"  # the test, before it was corrected, gave more


@dataclass(frozen=True)
class Note:
    """One line for the instructor, and the status that it calls for. It may quote a student's text."""

    status: Status
    text: str
    cause: str = ""  # the same for every student with this trouble, where the text is not
    notebook: str = ""
    cell: str = ""  # its grade id, or its number as "In [6]"
    waits_for: tuple[str, ...] = ()  # the keys of marks; the note is closed once all are given


def worst_status(notes: list[Note]) -> Status:
    """Return the worst status among the notes, or GRADED if there are none."""
    return max((note.status for note in notes), key=list(Status).index, default=Status.GRADED)


@dataclass(frozen=True)
class Mark:
    """One question of one student, as the gradebook holds it now."""

    notebook: str
    cell: str  # nbgrader's grade_id
    max_score: float
    written: bool  # marked by a person, not by a test
    outcome: Outcome
    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float = 0.0
    awaits_marking: bool = False
    never_passed: bool = False  # by the solution or any student, so it awaits the instructor
    hint: str = ""  # safe to show to the student
    mistake: str = ""  # the known mistake that the hint names, if any: the same text for every student
    relief: Relief | None = None
    at_least: float = 0.0  # the points that the relief guarantees

    @property
    def key(self) -> str:
        """The question, as "notebook/cell"."""
        return f"{self.notebook}/{self.cell}"

    @property
    def out_of_range(self) -> bool:
        """Whether the manual score is below 0 or above the maximum. Extra credit is kept apart from it."""
        return self.manual_score is not None and not 0 <= self.manual_score <= self.max_score

    @property
    def held(self) -> bool:
        """Whether it has an automatic score that a person has yet to accept."""
        return (
            self.awaits_marking
            and not self.never_passed
            and self.manual_score is None
            and self.auto_score is not None
        )

    @property
    def is_left_out(self) -> bool:
        """Whether it is left out, and so counts as the student's share of the other questions."""
        return self.relief in (Relief.VOIDED, Relief.NOT_RELEASED)

    @property
    def earned(self) -> float:
        """Before any relief or extra credit."""
        return (self.auto_score if self.manual_score is None else self.manual_score) or 0.0

    @property
    def score(self) -> float:
        """The points that count, with any relief and extra credit."""
        return (max(self.earned, self.at_least) if self.relief else self.earned) + self.extra_credit


@dataclass(frozen=True)
class Lateness:
    """How a student's penalty came about, so that their page can explain it."""

    extended_from: datetime | None = None  # the class's deadline, if theirs is later
    slip_days: int = 0  # spent on this assignment
    slip_days_left: int | None = None  # after it; None if there are no slip days, or that is unknown
    percent_per_day: float = 0.0  # 0 where nbgrader's late plugin decides
    past_cutoff: bool = False
    later_attempt: bool = False  # they handed in again, too late for that to count


@dataclass(frozen=True)
class Standing:
    """One student's position in one assignment. A missing student has no marks."""

    student: str
    status: Status
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    notes: list[Note] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)  # in the order of the master notebooks
    comments: dict[tuple[str, str], str] = field(default_factory=dict)  # the marker's, by (notebook, cell)
    submitted_at: datetime | None = None  # in UTC, with its zone
    due_at: datetime | None = None  # likewise, the student's extension included
    days_late: int = 0
    penalty: float = 0.0  # points taken off for lateness
    penalty_unknown: bool = False  # lateness costs points, and cannot be worked out for this student
    worth: float = 0.0  # the assignment's points, which a missing student has no marks to show
    submission: str = ""  # a digest of the work that all this is about
    lateness: Lateness = Lateness()
    holds: tuple[str, ...] = ()  # the texts of notes that withhold the total until they are accepted
    zero_by_policy: bool = False  # the work is missing, or came after the cut-off
    partners: tuple[str, ...] = ()  # the other members of their group
    graded_as: str = ""  # the partner under whose id the group's work and marks are kept, if not their own
    marks_alone: bool = False  # for a page that a group shares, whose members' own totals differ
    # What the instructor has decided
    accepted: frozenset[str] = frozenset()  # the texts of notes
    given_total: float | None = None  # stands in place of the marks and any penalty
    excused: bool = False

    @property
    def name(self) -> str:
        """The student's full name, or else their id."""
        return f"{self.first_name} {self.last_name}".strip() or self.student

    @property
    def holder(self) -> str:
        """Whose folders and rows in the gradebook hold this work."""
        return self.graded_as or self.student

    @property
    def max_score(self) -> float:
        """The points that the assignment is out of."""
        return sum(mark.max_score for mark in self.marks) or self.worth

    @property
    def automatic(self) -> float:
        """The points from tests, including any manual scores given in their place."""
        return sum(mark.score for mark in self.marks if not mark.written)

    @property
    def manual(self) -> float:
        """The points from written answers so far."""
        return sum(mark.score for mark in self.marks if mark.written)

    @property
    def by_notebook(self) -> dict[str, float]:
        """The points before any penalty."""
        names = dict.fromkeys(mark.notebook for mark in self.marks)
        return {name: sum(mark.score for mark in self.marks if mark.notebook == name) for name in names}

    @property
    def total(self) -> float:
        """The points after penalties and decisions. Give it out only if `is_final`."""
        if self.given_total is not None:
            return self.given_total
        return 0.0 if self.zero_by_policy else max(0.0, self.automatic + self.manual - self.penalty)

    @property
    def awaiting(self) -> list[Mark]:
        """Unmarked written answers, marks to confirm, and every question of work that could not be graded."""
        return [mark for mark in self.marks if mark.awaits_marking and not self.closed]

    def is_score_final(self, mark: Mark) -> bool:
        """Whether the mark's score may be given out."""
        return not any(one.awaits_marking for one in (self.marks if mark.is_left_out else [mark]))

    @property
    def open_holds(self) -> list[str]:
        """The texts of the notes that still withhold the total."""
        return [text for text in self.holds if text not in self.accepted and not self.closed]

    @property
    def decided(self) -> bool:
        """Whether the instructor has excused the student or given a total."""
        return self.excused or self.given_total is not None

    @property
    def closed(self) -> bool:
        """Whether the marks no longer matter to the total."""
        return self.decided or self.zero_by_policy

    @property
    def decision(self) -> str:
        """Why the marks do not make the total, in words; empty if they do."""
        if self.given_total is not None:
            return f"the instructor gave a total of {self.given_total:g}"
        if self.excused:
            return "excused by the instructor"
        if self.zero_by_policy:
            return f"counts as 0: {'past the cut-off' if self.lateness.past_cutoff else 'missing'}"
        return ""

    @property
    def has_work(self) -> bool:
        """Whether there is anything to tell the student."""
        return bool(self.marks) or self.closed

    @property
    def is_final(self) -> bool:
        """Whether `total` may be given out. An excused student has none."""
        if self.closed:
            return not self.excused
        return bool(self.marks) and not (self.awaiting or self.penalty_unknown or self.open_holds)

    @property
    def why_not_final(self) -> str:
        """For the instructor; empty if it is final."""
        if self.is_final:
            return ""
        if self.excused:
            return "excused"
        if not self.marks or self.status in (Status.UNREADABLE, Status.GRADER_FAULT):
            return self.status
        if impossible := [mark for mark in self.awaiting if mark.out_of_range]:
            return "; ".join(
                f"{one.cell} is marked {one.manual_score:g} out of {one.max_score:g}" for one in impossible
            )
        if never_passed := [mark.cell for mark in self.marks if mark.never_passed]:
            return f"neither the solution nor any student passes {', '.join(never_passed)}"
        if self.awaiting:
            return f"awaits marking ({', '.join(mark.cell for mark in self.awaiting)})"
        return "; ".join(self.open_holds or [note.text for note in self.notes if note.cause == LATENESS])

    @property
    def open_notes(self) -> list[Note]:
        """Those that a person has yet to deal with."""
        awaited = {mark.key for mark in self.awaiting}
        return [
            note
            for note in self.notes
            if note.status not in (Status.GRADED, Status.REPAIRED) and not self.closed
            if (awaited & set(note.waits_for) if note.waits_for else not self._is_accepted(note))
        ]

    def _is_accepted(self, note: Note) -> bool:
        """Unknown lateness stays accepted, whatever its note says, for as long as it costs nothing."""
        if note.cause == LATENESS:
            return LATENESS in self.accepted and not self.penalty_unknown
        return note.text in self.accepted

    @property
    def needs_attention(self) -> bool:
        """Whether any note is still open."""
        return bool(self.open_notes)


@dataclass(frozen=True)
class Correction:
    """How grading allows for one student's having worked on an earlier release. Questions are "notebook/cell"."""

    release: int  # its position among the assignment's releases
    lacked: list[str]  # the questions that they could not have had
    as_released: dict[str, float] = field(default_factory=dict)  # their points on tests as those were then
