"""The Deadlines section of nbgrader_config.py, and what it means for one assignment."""

import math
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets import Dict, Float, Int, TraitError, Unicode
from traitlets.config import Configurable

from polygrade.course.config import QUIET
from polygrade.course.folder import CONFIG_FILE, Course
from polygrade.errors import UserError
from polygrade.records import Standing


class Deadlines(Configurable):
    timezone = Unicode("", help="Of deadlines and of the LMS's times, as in Europe/Oslo.").tag(config=True)
    due = Dict(Unicode(), help="By assignment: YYYY-MM-DD HH:MM.").tag(config=True)
    percent_per_day = Float(0, min=0, max=100, help="Of the maximum, for each day begun.").tag(config=True)
    grace_minutes = Float(0, min=0, help="Lateness that is forgiven.").tag(config=True)
    extensions = Dict(
        Dict(Unicode() | Int(min=0)), help="By assignment, then student: a new deadline, or more days."
    ).tag(config=True)
    days_late = Dict(Dict(Int(min=0)), help="By assignment, then student: overrides what the time says.").tag(
        config=True
    )


@dataclass(frozen=True)
class Policy:
    zone: tzinfo | None
    due: datetime | None
    percent_per_day: float
    grace: timedelta
    extensions: dict[str, datetime | timedelta]
    days_late: dict[str, int]
    plugin: Any  # nbgrader's late plugin, if the course has one and no penalty of ours

    @property
    def penalises(self) -> bool:
        return bool(self.percent_per_day) or self.plugin is not None

    def check_students(self, students: set[str]) -> None:
        """A misspelt id would cost a student their extension."""
        for setting, named in (("extensions", self.extensions), ("days_late", self.days_late)):
            if unknown := sorted(map(repr, set(named) - students)):
                raise UserError(
                    f"{CONFIG_FILE}: Deadlines.{setting} names {', '.join(unknown)}, unknown in this course. "
                    "Use the folder's name in submitted/, in quotes, or collect with --roster."
                )

    def due_for(self, standing: Standing, granted: timedelta) -> datetime | None:
        """`granted` is the student's extension in nbgrader's gradebook, which `due_at` includes already."""
        due = self.due.astimezone(UTC) + granted if self.due else standing.due_at
        extension = self.extensions.get(standing.student)
        if isinstance(extension, datetime):
            due = extension
        elif extension and due:
            due = due.astimezone(self.zone or UTC) + extension
        return due.astimezone(UTC) if due else None

    def days_between(self, due: datetime, submitted: datetime) -> int:
        """Days begun, by the local clock: the day on which the clocks change is one day too."""
        forgiven = submitted - self.grace
        if forgiven <= due:
            return 0
        zone = self.zone or UTC
        return max(1, math.ceil((forgiven.astimezone(zone) - due.astimezone(zone)) / timedelta(days=1)))

    def penalty(self, standing: Standing, days: int, late: timedelta) -> float:
        if self.plugin and days:
            return sum(
                self._ask_plugin(standing.student, score, late) for score in standing.by_notebook.values()
            )
        earned = max(0.0, standing.automatic + standing.manual)
        return min(earned, days * self.percent_per_day * standing.max_score / 100)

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


def read_policy(course: Course, assignment: str) -> Policy:
    settings = course.section(Deadlines)
    zone = time_zone(course)
    due = _entry(course, assignment, "due", settings.due)
    extensions = _entry(course, assignment, "extensions", settings.extensions) or {}
    return Policy(
        zone=zone,
        due=None if due is None else _deadline(due, zone),
        percent_per_day=settings.percent_per_day,
        grace=timedelta(minutes=settings.grace_minutes),
        extensions={
            student: _deadline(value, zone) if isinstance(value, str) else timedelta(days=value)
            for student, value in extensions.items()
        },
        days_late=_entry(course, assignment, "days_late", settings.days_late) or {},
        plugin=None if settings.percent_per_day else _late_plugin(course),
    )


def _late_plugin(course: Course) -> Any:
    try:
        step = AssignLatePenalties(config=course.config, log=QUIET)
        step.init_plugin()
    except (TraitError, ImportError) as error:
        raise UserError(f"{CONFIG_FILE}: AssignLatePenalties: {error}") from error
    plugin = step.plugin_inst
    idle = type(plugin) is LateSubmissionPlugin and plugin.penalty_method == "none"
    return None if idle or not step.enabled else plugin


def time_zone(course: Course) -> tzinfo | None:
    name = course.section(Deadlines).timezone
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UserError(
            f"{CONFIG_FILE}: Deadlines.timezone {name!r} is no time zone; use a name like America/New_York."
        ) from None


def _entry(course: Course, assignment: str, setting: str, table: dict[str, Any]) -> Any:
    try:
        return {course.find_assignment(str(name)): value for name, value in table.items()}.get(assignment)
    except UserError as error:
        raise UserError(f"{CONFIG_FILE}: Deadlines.{setting}: {error}") from None


def _deadline(text: str, zone: tzinfo | None) -> datetime:
    """A date alone means the end of that day."""
    try:
        if len(text) <= len("YYYY-MM-DD"):
            moment = datetime.combine(date.fromisoformat(text), time(23, 59, 59, 999_999))
        else:
            moment = datetime.fromisoformat(text)
    except ValueError:
        raise UserError(f"{CONFIG_FILE}: write the deadline {text!r} as YYYY-MM-DD HH:MM.") from None
    if not moment.tzinfo and not zone:
        raise UserError(f"{CONFIG_FILE}: the deadline {text!r} needs Deadlines.timezone.")
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
