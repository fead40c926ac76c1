"""How late one piece of work is, from what is known of its time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from enum import IntEnum

from polygrade.lms.attempt_history import Attempt
from polygrade.totals.policy import Policy

_ADVICE = "give its time or its days late in Term.exceptions, or set Deadlines.days_late"


@dataclass(frozen=True)
class Arrival:
    """When work was handed in."""

    time: datetime | None = None  # in UTC
    flagged: bool | None = None  # whether the LMS calls it late, if it says
    lacks_zone: bool = False  # the LMS gave a time that cannot be placed

    @classmethod
    def of(cls, attempt: Attempt, zone: tzinfo | None) -> "Arrival":
        moment = attempt.moment(zone)
        known = moment.astimezone(UTC) if moment and moment.tzinfo else None
        return cls(known, attempt.late, lacks_zone=bool(moment and not known))


@dataclass(frozen=True)
class Delay:
    """How late a piece of work is, or why that is unknown."""

    submitted_at: datetime | None = None
    days: int = 0  # begun, after any extension and before any slip days
    length: timedelta = timedelta()
    past_cutoff: bool = False
    unknown: str = ""  # why it cannot be worked out


class Rank(IntEnum):
    """How an attempt stands under the policy. The latest attempt of the lowest rank is the one that counts."""

    ACCEPTABLE = 0
    LATE = 1  # only where the policy prefers the last attempt that was on time
    CUT_OFF = 2


def earliest(arrivals: Sequence[Arrival]) -> Arrival:
    """Combine the arrivals of work that was handed in more than once. The graded copy's comes first."""
    if len(arrivals) == 1:
        return arrivals[0]
    flags = [one.flagged for one in arrivals if one.flagged is not None]
    time = min((one.time for one in arrivals if one.time), default=None)
    return Arrival(time, min(flags, default=None), arrivals[0].lacks_zone and not time)


def delay(policy: Policy, members: Sequence[str], arrival: Arrival, *, is_latest: bool = True) -> Delay:
    """Return how late a student's or a group's work is.

    A time or a number of days that the instructor has stated applies only if the attempt `is_latest`.
    """
    own = [policy.of(student) for student in members if is_latest]
    stated = min((one.days_late for one in own if one.days_late is not None), default=None)
    time = min((one.submitted for one in own if one.submitted), default=arrival.time)
    due, extra = policy.due_for(members), policy.extra_days(members)
    if stated is not None:
        if stated and extra is None:
            return Delay(time, unknown="the length of the extension is unknown; see Deadlines.due")
        days = max(0, stated - (extra or 0))
        return Delay(time, days, timedelta(days=days), policy.is_cut_off(days, due, None))
    if time and due:
        days = policy.days_between(due, time)
        if days and extra is None and policy.due:
            return Delay(time, unknown="the LMS shows an extension that cannot be read; see Term.exceptions")
        return Delay(time, days, time - due - policy.grace, policy.is_cut_off(days, due, time))
    if due and arrival.lacks_zone:
        return Delay(unknown="the LMS's time names no zone; set Deadlines.timezone")
    if arrival.flagged:
        lacking = "no due date is set; see Deadlines.due" if time else f"the time is unknown; {_ADVICE}"
        return Delay(time, unknown=f"the LMS flags it late, but {lacking}")
    if arrival.flagged is None and due and (policy.penalises or policy.cutoff is not None):
        return Delay(unknown=f"the time of submission is unknown; {_ADVICE}")
    return Delay(time)


def rank(policy: Policy, members: Sequence[str], arrival: Arrival, *, is_latest: bool) -> Rank:
    """Return an attempt's rank. One whose time is unknown is not counted late unless the LMS flags it."""
    found = delay(policy, members, arrival, is_latest=is_latest)
    flagged = bool(found.unknown and arrival.flagged and policy.extra_days(members) == 0)
    if found.past_cutoff:
        return Rank.CUT_OFF
    return Rank.LATE if policy.last_on_time and (found.days > 0 or flagged) else Rank.ACCEPTABLE
