"""A student's slip days, which go to late work in the order of the deadlines."""

from dataclasses import dataclass

from polygrade.totals.lateness import Delay


@dataclass(frozen=True)
class SlipDays:
    """The balance after one assignment."""

    left: int | None = None  # None in a course that has none
    spent: int = 0  # on that assignment
    in_doubt: str = ""  # an assignment up to it that may have used some of those `left`

    @property
    def known_left(self) -> int | None:
        return None if self.in_doubt else self.left


def spend_slip_days(before: SlipDays, delay: Delay | None, assignment: str) -> SlipDays:
    """`delay` is None where lateness does not count. Nor is any day wasted on work that is past the cut-off."""
    if not before.left or delay is None or delay.past_cutoff:
        return SlipDays(before.left, in_doubt=before.in_doubt if before.left else "")
    spent = min(before.left, delay.days)
    return SlipDays(before.left - spent, spent, before.in_doubt or (assignment if delay.unknown else ""))
