"""Puts an assignment's late policy into words, so that a mistake in the settings is seen."""

from datetime import UTC, datetime

from polygrade.publish.wording import moment, plural
from polygrade.totals.policy import Policy


def policy_words(policy: Policy) -> str:
    """Return the class's deadline, the penalty, and any grace or cut-off, as one phrase."""
    zone = policy.zone or UTC
    parts = [f"due {moment(policy.due.astimezone(zone))}" if policy.due else "no deadline"]
    if policy.percent_per_day:
        parts.append(f"{policy.percent_per_day:g}% of the maximum a day")
    else:
        parts.append(f"penalty by {type(policy.plugin).__name__}" if policy.plugin else "no penalty")
    if policy.grace:
        parts.append(f"{plural(policy.grace.total_seconds() / 60, 'minute')} of grace")
    if isinstance(policy.cutoff, datetime):
        parts.append(f"cut-off {moment(policy.cutoff.astimezone(zone))}")
    elif policy.cutoff is not None:
        parts.append(f"cut-off after {plural(policy.cutoff, 'day')}")
    return "; ".join(parts)
