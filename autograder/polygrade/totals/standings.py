"""The one place where totals are worked out. The report, feedback, the desk and every export call it."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, cached_property
from pathlib import Path

from sqlalchemy.engine import Engine

from polygrade.course.folder import Course, matching
from polygrade.course.settings import Deadlines
from polygrade.errors import UserError
from polygrade.lms.collecting import place_attempts
from polygrade.records import LATENESS, Lateness, Note, Relief, Standing, Status, worst_status
from polygrade.store.gradebook import connect, has_gradebook
from polygrade.store.progress import current_records
from polygrade.store.results import StoredResult
from polygrade.store.standings import Staleness, decided_students, load_standings, require_current, staleness
from polygrade.totals.exceptions import ExceptionSheet, read_exceptions
from polygrade.totals.handins import Handins
from polygrade.totals.policy import DAY, Policy, read_policy
from polygrade.totals.questions import read_reliefs, with_reliefs
from polygrade.totals.sheets import Names
from polygrade.totals.slip_days import SlipDays, spend_slip_days

_DRAFT = "the LMS shows it as not submitted"
_COSTS_NOTHING = ". It costs nothing while Deadlines.percent_per_day is not set"
_NO_SLIP_DAYS = SlipDays()


def final_standings(course: Course, assignment: str, students: str = "*") -> list[Standing]:
    """Return the standings to publish or export, for the students whom the pattern matches.

    Raises UserError if any is out of date, collecting was interrupted, or a setting or spreadsheet is faulty.
    """
    with open_totals(course) as totals:
        return totals.final(assignment, students)


def place_counted_attempts(
    course: Course, assignment: str, just_collected: Container[str] = ()
) -> list[Path]:
    """Bring submitted/ in line with the policy on attempts. Returns where edited work was moved."""
    with open_totals(course) as totals:
        wanted = totals.handins(assignment).attempts
    return place_attempts(course, assignment, wanted, just_collected)


def work_holders(course: Course, assignment: str) -> dict[str, str]:
    """For each student who has work, whose folder in submitted/ holds it: their own, or a partner's."""
    if not has_gradebook(course):
        return {student: student for student in course.submitters(assignment)}
    with open_totals(course) as totals:
        return {student: work.holder for student, work in totals.handins(assignment).work.items()}


@contextmanager
def open_totals(course: Course) -> Iterator["Totals"]:
    """Give the course's Totals, with a connection to the gradebook that ends with the block."""
    with connect(course) as database:
        yield Totals(course, database)


class Totals:
    """Works out standings. It caches all that it reads, so make a new one after anything has changed.

    `policy(assignment)` gives the late policy, `handins(assignment)` whose work counts, and `stored(assignment)`
    the standings before any policy. Any method raises UserError if a setting or spreadsheet is faulty.
    """

    def __init__(self, course: Course, database: Engine) -> None:
        self._course, self._database, self._names = course, database, Names(course)
        self.policy, self.handins = cache(self._policy), cache(self._handins)
        self.stored, self.records = cache(self._read_stored), cache(self._read_records)

    def standings(self, assignment: str) -> list[Standing]:
        """Return the standing of everyone who is enrolled or has handed in, in order of id. Some may be stale."""
        reliefs, slip_days = self.reliefs(assignment), self.slip_days(until=assignment)
        return [
            self._completed(assignment, with_reliefs(one, reliefs), slip_days.get(one.student, _NO_SLIP_DAYS))
            for one in self.stored(assignment)
        ]

    def checked(self, assignment: str, students: str = "*") -> tuple[list[Standing], dict[str, Staleness]]:
        """Return the standings that the pattern matches, and why each stale one is so, by student."""
        standings, handins = self.standings(assignment), self.handins(assignment)
        everyone = sorted({*handins.work, *(one.student for one in standings)})
        holders = dict(zip(everyone, everyone, strict=True)) | handins.holders
        chosen = {student: holders[student] for student in matching(everyone, students)}
        causes = staleness(self._course, assignment, self.records(assignment), set(chosen.values()))
        for student, history in handins.histories.items():
            if history.placed != handins.attempts[student]:
                causes[holders.get(student, student)] = Staleness.OTHER_ATTEMPT
        stale = {student: causes[holder] for student, holder in chosen.items() if holder in causes}
        return [one for one in standings if one.student in chosen], stale

    def final(self, assignment: str, students: str = "*") -> list[Standing]:
        """As `final_standings`."""
        self.policy(assignment)  # a fault in the settings is told first
        if any(history.placed is None for history in self.handins(assignment).histories.values()):
            raise UserError(f"collecting {assignment} was interrupted; run `polygrade collect` again.")
        standings, stale = self.checked(assignment, students)
        require_current(assignment, standings, stale)
        return standings

    def slip_days(self, until: str = "") -> dict[str, SlipDays]:
        """Return each student's slip days after the assignment `until`, or after all. Empty if there are none."""
        usual, own = self._course.section(Deadlines).slip_days, self._exceptions.slip_days
        if not usual and not own:
            return {}
        last = datetime.max.replace(tzinfo=UTC)
        order = sorted(self._course.assignments(), key=lambda name: self.policy(name).due or last)
        balances = {student: SlipDays(left=own.get(student, usual)) for student in self._names.students}
        for assignment in order[: order.index(until) + 1] if until else order:
            handins = self.handins(assignment)
            with self._database.begin() as connection:
                decided = decided_students(connection, assignment, handins.holders)
            charged = handins.work.keys() - decided - self.excused(assignment)
            balances = {
                student: spend_slip_days(
                    before, handins.delay(student) if student in charged else None, assignment
                )
                for student, before in balances.items()
            }
        return balances

    def reliefs(self, assignment: str) -> dict[str, Relief | None]:
        """Return the relief that the settings give to graded questions, by "notebook/cell". None means enforced."""
        graded = {score.key for record in self.records(assignment).values() for score in record.scores}
        return read_reliefs(self._course, assignment, graded)

    def excused(self, assignment: str) -> set[str]:
        """Return the students whom the spreadsheet of exceptions excuses."""
        return {student for student, own in self._exceptions.of(assignment).items() if own.excused}

    @cached_property
    def _exceptions(self) -> ExceptionSheet:
        return read_exceptions(self._course, self._names)

    def _policy(self, assignment: str) -> Policy:
        listed = self._exceptions.of(assignment)
        return read_policy(self._course, assignment, self._database, listed, self._names)

    def _handins(self, assignment: str) -> Handins:
        return Handins(self._course, assignment, self._database, self._names, lambda: self.policy(assignment))

    def _read_records(self, assignment: str) -> dict[str, StoredResult]:
        with self._database.begin() as connection:
            return current_records(connection, self._course, assignment)

    def _read_stored(self, assignment: str) -> list[Standing]:
        records, holders = self.records(assignment), self.handins(assignment).holders
        with self._database.begin() as connection:
            return load_standings(connection, self._course, assignment, records, holders)

    def _completed(self, assignment: str, standing: Standing, slip_days: SlipDays) -> Standing:
        policy, handins, student = self.policy(assignment), self.handins(assignment), standing.student
        members = handins.members(student)
        due = policy.due_for(members)
        extended = bool(policy.due and due and due > policy.due)
        lateness = Lateness(policy.due if extended else None, slip_days_left=slip_days.known_left)
        partners = tuple(one for one in members if one != student)
        standing = replace(standing, due_at=due, lateness=lateness, partners=partners)
        if policy.of(student).excused:
            return replace(standing, excused=True, given_total=None)
        if standing.decided:
            return standing
        if not standing.marks:
            has_time = due and due != policy.due and due > datetime.now(UTC)
            is_zero = policy.missing_is_zero and standing.status is Status.MISSING and not has_time
            return replace(standing, zero_by_policy=is_zero)
        if student not in handins.work:  # it has left submitted/ since it was graded
            return standing
        return _with_penalty(_with_collection_notes(standing, handins), policy, handins, slip_days)


def _with_collection_notes(standing: Standing, handins: Handins) -> Standing:
    """With what collecting left for a person to look at."""
    work = handins.work[standing.student]
    if history := handins.histories.get(work.holder):
        for problem in history.current.problems:
            standing = _with_note(standing, problem)
        if len(history.attempts) > 1 and standing.status == Status.UNREADABLE:
            standing = _with_note(standing, "other attempts are kept in collected/")
        if history.current.draft:
            standing = _with_note(standing, f"{_DRAFT}: accept it, or give a total", _DRAFT, holds=True)
    if work.others:
        text = (
            f"{work.holder}'s work is graded, but {' and '.join(work.others)} handed in something else: "
            "accept it, or take the wrong folder out of submitted/"
        )
        standing = _with_note(standing, text, "members of a group handed in different work", holds=True)
    return standing


def _with_penalty(standing: Standing, policy: Policy, handins: Handins, slip_days: SlipDays) -> Standing:
    delay = handins.delay(standing.student)
    lateness = replace(
        standing.lateness,
        slip_days=slip_days.spent,
        percent_per_day=policy.percent_per_day,
        past_cutoff=delay.past_cutoff,
        later_attempt=not handins.is_latest(standing.holder),
    )
    standing = replace(standing, submitted_at=delay.submitted_at, days_late=delay.days, lateness=lateness)
    if delay.past_cutoff:
        return replace(standing, penalty=max(0.0, standing.automatic + standing.manual), zero_by_policy=True)
    if delay.unknown:
        history = handins.histories.get(standing.holder)
        chooses = policy.last_on_time and bool(
            history and len(history.attempts) > 1 and not lateness.later_attempt
        )
        matters = policy.penalises or policy.cutoff is not None or chooses
        text = f"{LATENESS}: {delay.unknown}{'' if matters else _COSTS_NOTHING}"
        return _with_note(replace(standing, penalty_unknown=matters), text, LATENESS)
    if delay.days and slip_days.in_doubt and policy.penalises:
        text = f"{LATENESS}: the slip days left depend on how late {slip_days.in_doubt} was"
        return _with_note(replace(standing, penalty_unknown=True), text, LATENESS)
    days, length = delay.days - slip_days.spent, delay.length - slip_days.spent * DAY
    return replace(standing, penalty=policy.penalty(standing, days, length))


def _with_note(standing: Standing, text: str, cause: str = "", *, holds: bool = False) -> Standing:
    note = Note(Status.NEEDS_A_LOOK, text, cause)
    status = worst_status([Note(standing.status, ""), note])
    return replace(
        standing, status=status, notes=[*standing.notes, note], holds=standing.holds + (text,) * holds
    )
