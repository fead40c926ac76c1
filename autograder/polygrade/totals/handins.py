"""Which work counts for each student in one assignment, and when it came. None of this needs it to be graded."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from nbgrader.utils import parse_utc
from sqlalchemy.engine import Engine

from polygrade.course.folder import Course
from polygrade.course.settings import Deadlines
from polygrade.lms.attempt_history import History, read_histories
from polygrade.lms.attempt_order import is_older
from polygrade.lms.attempt_store import AttemptStore, file_hashes, timestamp_in
from polygrade.lms.times import time_zone
from polygrade.store.marks import marks_given
from polygrade.totals.groups import Groups, read_groups
from polygrade.totals.lateness import Arrival, Delay, Rank, delay, earliest, rank
from polygrade.totals.policy import Policy
from polygrade.totals.sheets import Names

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Work:
    """Which folder in submitted/ counts for a student or a group."""

    holder: str  # in whose folder it is
    copies: tuple[str, ...]  # the members who handed in this same work
    others: tuple[str, ...] = ()  # and those who handed in something else


class Handins:
    """Answers these questions for one assignment, reading each source once. Faulty settings raise UserError."""

    def __init__(
        self, course: Course, assignment: str, database: Engine, names: Names, policy: Callable[[], Policy]
    ) -> None:
        """`policy` is asked for only where it matters, so that a mistake in a deadline need not stop grading."""
        self._course, self._assignment, self._database = course, assignment, database
        self._names, self._policy, self._store = names, policy, AttemptStore(course, assignment)
        self.histories = read_histories(course, assignment)
        self._delays: dict[Work, Delay] = {}
        settings, self._zone = course.section(Deadlines), time_zone(course)
        self._goes_by_deadline = settings.attempt != "latest" or settings.cutoff != {}

    @cached_property
    def groups(self) -> Groups:
        return read_groups(self._course, self._assignment, self.histories, self._names)

    def members(self, student: str) -> tuple[str, ...]:
        return self.groups.get(student, (student,))

    @cached_property
    def attempts(self) -> dict[str, int]:
        """Which of each student's collected attempts belongs in submitted/."""
        return {student: self._attempt(student, history) for student, history in self.histories.items()}

    @cached_property
    def work(self) -> dict[str, Work]:
        """The work that counts for each student who has handed in, or whose partner has."""
        submitters = set(self._course.submitters(self._assignment))
        found: dict[str, Work] = {}
        for members in {self.members(student) for student in submitters}:
            found |= dict.fromkeys(
                members, self._work(members, [one for one in members if one in submitters])
            )
        return found

    @property
    def holders(self) -> dict[str, str]:
        """For each student whose work is in a partner's folder, that partner."""
        return {student: work.holder for student, work in self.work.items() if work.holder != student}

    def delay(self, student: str) -> Delay:
        """Return how late the work is, for a student who is in `work`."""
        work = self.work[student]
        if work not in self._delays:
            members = self.members(student)
            arrival = earliest(
                [*map(self._arrival, work.copies), *self._partners_flags(work.holder, members)]
            )
            self._delays[work] = delay(
                self._policy(), members, arrival, is_latest=self.is_latest(work.holder)
            )
        return self._delays[work]

    def is_latest(self, student: str) -> bool:
        history = self.histories.get(student)
        return history is None or history.current is history.latest

    @cached_property
    def _marks_given(self) -> dict[str, int]:
        with self._database.begin() as connection:
            return marks_given(connection, self._assignment)

    def _attempt(self, student: str, history: History) -> int:
        if len(history.attempts) == 1 or not self._goes_by_deadline:
            return history.chosen
        policy, members, best = self._policy(), self.members(student), history.chosen

        def rank_of(position: int) -> Rank:
            arrival = self._first_arrival(student, history, position)
            return rank(policy, members, arrival, is_latest=position == history.chosen)

        for position, attempt in enumerate(history.attempts):
            if not attempt.draft and is_older(attempt, history.latest, self._zone):
                ours, theirs = rank_of(position), rank_of(best)
                if ours < theirs or (
                    ours == theirs and is_older(history.attempts[best], attempt, self._zone)
                ):
                    best = position
        return best

    def _work(self, members: tuple[str, ...], submitters: list[str]) -> Work:
        """The latest of what the members handed in. Of equal copies, the one that is marked already."""
        if len(submitters) == 1:
            return Work(submitters[0], (submitters[0],))
        files = {one: file_hashes(self._course.submitted(one, self._assignment)) for one in submitters}
        submitters = [one for one in submitters if files[one]] or submitters  # not a receipt alone

        def order(student: str) -> tuple[int, datetime, int, int]:
            arrival, history = self._arrival(student), self.histories.get(student)
            worse = rank(self._policy(), members, arrival, is_latest=False) if self._goes_by_deadline else 0
            sequence = history.current.sequence if history else 0
            return -worse, arrival.time or _LONG_AGO, sequence, self._marks_given.get(student, -1)

        latest = files[max(submitters, key=order)]
        copies = tuple(student for student in submitters if files[student] == latest)
        holder = max(copies, key=lambda student: self._marks_given.get(student, -1))
        return Work(holder, copies, tuple(student for student in submitters if student not in copies))

    def _arrival(self, student: str) -> Arrival:
        """From timestamp.txt, unless that is as `collect` wrote it: the zone may have been put right since."""
        history = self.histories.get(student)
        written = timestamp_in(self._course.submitted(student, self._assignment))
        if history and written == history.timestamp:
            return self._first_arrival(student, history, history.attempts.index(history.current))
        time = None
        with suppress(ValueError, OverflowError):  # grading notes it
            time = parse_utc(written).replace(tzinfo=UTC) if written else None
        return Arrival(time, history.current.late if history else None)

    def _partners_flags(self, holder: str, members: tuple[str, ...]) -> list[Arrival]:
        """Canvas flags one file late or not for each member, by their own deadline."""
        attempts = {one: self.histories[one].current for one in members if one in self.histories}
        ours = attempts.pop(holder, None)
        return [Arrival(flagged=one.late) for one in attempts.values() if ours and one.digest == ours.digest]

    def _first_arrival(self, student: str, history: History, position: int) -> Arrival:
        """Work that is handed in again unchanged is no later for that."""
        attempt = history.attempts[position]
        others = [one for one in history.attempts if one is not attempt and not one.draft]
        files = self._store.file_hashes(student, attempt) if others else None
        same = [one for one in others if files and self._store.file_hashes(student, one) == files]
        return earliest([Arrival.of(one, self._zone) for one in [attempt, *same]])
