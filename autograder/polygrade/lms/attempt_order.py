"""Puts a student's attempts in order."""

from dataclasses import replace
from datetime import UTC, tzinfo

from polygrade.lms.attempt_history import Attempt, History
from polygrade.lms.systems import Lms

# Zips saved this close together were probably copied, in no telling order.
SAME_SITTING_SECONDS = 60


def add_attempts(history: History, attempts: list[Attempt], zone: tzinfo | None, *, force: bool) -> str:
    """Add one download's attempts, oldest first. Returns what the instructor should be told, if anything.

    Only an attempt not seen before takes over, and only if nothing shows it to be the older.
    """
    before = history.latest if history.attempts else None
    positions = [_add(history, attempt, zone) for attempt in attempts]
    latest = positions[-1]
    if force:
        history.chosen = latest
    if history.chosen != latest:
        return "this download has older work than that collected before, which stays (see --replace)"
    if before is None or before is history.latest:
        return ""
    if force or is_older(before, history.latest, zone):
        return "resubmitted"
    return "replaced, though nothing shows which is newer (to go back, collect the other with --replace)"


def _add(history: History, attempt: Attempt, zone: tzinfo | None) -> int:
    others = (seen for seen in history.attempts if seen.digest != attempt.digest and not seen.problems)
    if attempt.lms == Lms.MOODLE and any(seen.time == attempt.time for seen in others):
        # Other files at the same time: the worksheet was not downloaded together with these.
        attempt = replace(attempt, time="", late=None)
    for position, seen in reversed(list(enumerate(history.attempts))):
        if _is_same(seen, attempt):
            # A roster may bring a time, and a moved deadline changes the LMS's flag.
            seen.time = seen.time or attempt.time
            seen.late = seen.late if attempt.late is None else attempt.late
            seen.group = attempt.group or seen.group
            seen.draft = attempt.draft if attempt.time else seen.draft
            if attempt.reply_prefix:
                seen.lms, seen.reply_prefix = attempt.lms, attempt.reply_prefix
            return position
    history.attempts.append(attempt)
    if not is_older(attempt, history.latest, zone):
        history.chosen = len(history.attempts) - 1
    return len(history.attempts) - 1


def _is_same(one: Attempt, other: Attempt) -> bool:
    same_time = not one.time or not other.time or one.time == other.time
    same_upload = not one.sequence or not other.sequence or one.sequence == other.sequence
    return one.digest == other.digest and same_time and same_upload


def is_older(one: Attempt, other: Attempt, zone: tzinfo | None) -> bool:
    """Whether `one` is known to precede `other`: by time, else by Canvas's file id, else by download.

    A time with no zone is read in `zone`.
    """
    first, second = one.moment(zone or UTC), other.moment(zone or UTC)
    if first and second:
        return first < second
    if one.sequence and other.sequence:
        return one.sequence < other.sequence
    return 0 < one.downloaded < other.downloaded - SAME_SITTING_SECONDS
