"""The Deadlines section of nbgrader_config.py and the exceptions to it, as they bear on one assignment."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any, TypeVar

from sqlalchemy import select
from sqlalchemy.engine import Engine

from polygrade.course.folder import CONFIG_FILE, Course
from polygrade.course.settings import Deadlines
from polygrade.errors import UserError
from polygrade.lms.attempt_history import read_extensions
from polygrade.lms.times import time_zone
from polygrade.records import Standing
from polygrade.store.nbgrader_tables import ASSIGNMENTS, SUBMISSIONS
from polygrade.totals.dates import END_OF_DAY
from polygrade.totals.exceptions import Exceptions
from polygrade.totals.late_plugin import late_plugin
from polygrade.totals.sheets import Names

Value = TypeVar("Value")
DAY = timedelta(days=1)
_NONE = Exceptions()


@dataclass(frozen=True)
class Policy:
    """One assignment's deadline, late penalty, cut-off and extensions."""

    zone: tzinfo | None
    due: datetime | None  # the class's: ours, or else nbgrader's
    percent_per_day: float
    grace: timedelta
    cutoff: datetime | int | None
    last_on_time: bool
    missing_is_zero: bool
    exceptions: dict[str, Exceptions]
    granted: dict[str, timedelta]  # in nbgrader's gradebook
    granted_in_lms: dict[str, str]  # as `read_extensions` gives them
    plugin: Any  # nbgrader's late plugin, if the course has one and no penalty of ours

    @property
    def penalises(self) -> bool:
        return bool(self.percent_per_day) or self.plugin is not None

    def of(self, student: str) -> Exceptions:
        return self.exceptions.get(student, _NONE)

    def due_for(self, members: Sequence[str]) -> datetime | None:
        """The deadline of one student, or of a group: the latest of its members'."""
        return max(filter(None, map(self._due_for, members)), default=None)

    def extra_days(self, members: Sequence[str]) -> int | None:
        """Return by how many days, rounded up, the members' deadline is after the class's. None if unknown."""
        if any(self.granted_in_lms.get(one) == "" and self.of(one).extension is None for one in members):
            return None
        if self.due:
            return self._days_begun(self.due, _to_the_minute(self.due_for(members) or self.due))
        if self.due_for(members):  # a date, with nothing to count from
            return None
        lengths = [(self.granted.get(one), self.of(one).extension) for one in members]
        return max(math.ceil(sum(one / DAY for one in own if isinstance(one, timedelta))) for own in lengths)

    def days_between(self, due: datetime, submitted: datetime) -> int:
        """The days by which work is late. A deadline lasts to the end of its minute."""
        return self._days_begun(due, _to_the_minute(submitted - self.grace))

    def is_cut_off(self, days: int, due: datetime | None, submitted: datetime | None) -> bool:
        """Of work that is `days` late. An extension past a cut-off date moves that too."""
        if isinstance(self.cutoff, int):
            return days > self.cutoff
        if not (self.cutoff and due and days):
            return False
        if submitted:
            return self.days_between(self.cutoff, submitted) > 0
        return days > self._days_begun(due, _to_the_minute(self.cutoff))

    def penalty(self, standing: Standing, days: int, late: timedelta) -> float:
        if self.plugin and days:
            return sum(
                self._ask_plugin(standing.student, score, late) for score in standing.by_notebook.values()
            )
        earned = max(0.0, standing.automatic + standing.manual)
        return min(earned, days * self.percent_per_day * standing.max_score / 100)

    def _due_for(self, student: str) -> datetime | None:
        due = self.due + self.granted.get(student, timedelta()) if self.due else None
        extension = self.of(student).extension
        if isinstance(extension, datetime):
            due = extension
        elif extension and due:
            due = due.astimezone(self.zone or UTC) + extension
        # Without a zone, the LMS's times of submission are unknown too.
        in_lms = self.zone and self.granted_in_lms.get(student)
        theirs = datetime.fromisoformat(in_lms).replace(tzinfo=self.zone) if in_lms else None
        return max((one.astimezone(UTC) for one in (due, theirs) if one), default=None)

    def _days_begun(self, start: datetime, end: datetime) -> int:
        """By the local clock: the day on which the clocks change is one day too."""
        if end <= start:
            return 0
        zone = self.zone or UTC
        return max(1, math.ceil((end.astimezone(zone) - start.astimezone(zone)) / DAY))

    def _ask_plugin(self, student: str, score: float, late: timedelta) -> float:
        """It is asked once for each notebook, as nbgrader asks it."""
        try:
            return max(
                0.0,
                min(self.plugin.late_submission_penalty(student, score, late.total_seconds()) or 0.0, score),
            )
        except Exception as error:
            raise UserError(
                f"the late plugin {type(self.plugin).__name__} failed for {student}: {error!r}"
            ) from error


def read_policy(
    course: Course, assignment: str, database: Engine, listed: dict[str, Exceptions], names: Names
) -> Policy:
    """Read an assignment's policy from the settings and the gradebook. Raises UserError for a bad setting.

    `listed` are the spreadsheet's exceptions, to which those in the settings are added.
    """
    settings, zone = course.section(Deadlines), time_zone(course)
    ours = by_assignment(course, "Deadlines.due", settings.due).get(assignment)
    theirs, granted = _in_gradebook(database, assignment)
    due = _deadline(ours, zone) if ours else theirs
    cutoff = settings.cutoff
    if isinstance(cutoff, dict):
        cutoff = by_assignment(course, "Deadlines.cutoff", cutoff).get(assignment)
    if isinstance(cutoff, str) and not due:
        raise UserError(
            f"{CONFIG_FILE}: Deadlines.cutoff has a date for {assignment}, which needs Deadlines.due."
        )
    zero = settings.missing_is_zero
    if isinstance(zero, list):
        zero = assignment in by_assignment(course, "Deadlines.missing_is_zero", dict.fromkeys(zero))
    return Policy(
        zone=zone,
        due=due,
        percent_per_day=settings.percent_per_day,
        grace=timedelta(minutes=settings.grace_minutes),
        cutoff=_deadline(cutoff, zone) if isinstance(cutoff, str) else cutoff,
        last_on_time=settings.attempt != "latest",
        missing_is_zero=zero,
        exceptions=_with_settings(course, assignment, listed, names),
        granted=granted,
        granted_in_lms=read_extensions(course, assignment),
        plugin=None if settings.percent_per_day else late_plugin(course),
    )


def by_assignment(course: Course, setting: str, table: dict[str, Value]) -> dict[str, Value]:
    """A setting's entries, under the assignments' full names."""
    try:
        found = {course.find_assignment(str(name)): value for name, value in table.items()}
    except UserError as error:
        raise UserError(f"{CONFIG_FILE}: {setting}: {error}") from None
    if len(found) < len(table):
        raise UserError(f"{CONFIG_FILE}: {setting} names an assignment twice.")
    return found


def _in_gradebook(database: Engine, assignment: str) -> tuple[datetime | None, dict[str, timedelta]]:
    """nbgrader's due date, and the extensions that it has granted."""
    query = select(SUBMISSIONS.c.student_id, SUBMISSIONS.c.extension).join(ASSIGNMENTS)
    query = query.where(ASSIGNMENTS.c.name == assignment, SUBMISSIONS.c.extension.is_not(None))
    with database.begin() as connection:
        due = connection.scalar(select(ASSIGNMENTS.c.duedate).filter_by(name=assignment))
        granted = {row.student_id: row.extension for row in connection.execute(query)}
    return due and due.replace(tzinfo=UTC), granted


def _with_settings(
    course: Course, assignment: str, listed: dict[str, Exceptions], names: Names
) -> dict[str, Exceptions]:
    settings, zone, merged = course.section(Deadlines), time_zone(course), dict(listed)
    for setting, name in (("extensions", "extension"), ("days_late", "days_late")):
        entries = by_assignment(course, f"Deadlines.{setting}", getattr(settings, setting)).get(
            assignment, {}
        )
        # A misspelt id would cost a student their extension.
        if unknown := sorted(repr(student) for student in entries if student not in names.students):
            raise UserError(
                f"{CONFIG_FILE}: Deadlines.{setting} names {', '.join(unknown)}, unknown in this course. "
                "Use the folder's name in submitted/, in quotes, or collect with --roster."
            )
        for student, value in entries.items():
            if name == "extension":
                value = _deadline(value, zone) if isinstance(value, str) else timedelta(days=value)
            before = merged.get(student, _NONE)
            if getattr(before, name) not in (None, value):
                raise UserError(
                    f"{CONFIG_FILE}: Deadlines.{setting} and the spreadsheet of exceptions differ on "
                    f"{student} in {assignment}. Keep one."
                )
            merged[student] = replace(before, **{name: value})
    return merged


def _to_the_minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)


def _deadline(text: str, zone: tzinfo | None) -> datetime:
    """A date alone means the end of that day."""
    try:
        if len(text) <= len("YYYY-MM-DD"):
            moment = datetime.combine(date.fromisoformat(text), END_OF_DAY)
        else:
            moment = datetime.fromisoformat(text)
    except ValueError:
        raise UserError(f"{CONFIG_FILE}: write the deadline {text!r} as YYYY-MM-DD HH:MM.") from None
    if not moment.tzinfo and not zone:
        raise UserError(f"{CONFIG_FILE}: the deadline {text!r} needs Deadlines.timezone.")
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
