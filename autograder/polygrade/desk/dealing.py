"""Deals answers out so that no two markers hold the same one, and each gets like answers in a row."""

import time
from collections import defaultdict
from dataclasses import dataclass, field

from polygrade.desk.answers import Likeness
from polygrade.desk.sheet import Group, Sheet

HOLD_SECONDS = 300  # an open page renews its hold well within this


@dataclass
class _Hand:
    question: str = ""
    held: Likeness | None = None
    until: float = 0.0
    skipped: list[tuple[str, str]] = field(
        default_factory=list
    )  # questions and likeness keys, the latest last


class Dealer:
    """Holds are only in memory. If one is lost, the second save of an answer is refused, and no mark is."""

    def __init__(self) -> None:
        self._hands: dict[str, _Hand] = defaultdict(_Hand)

    def deal(self, sheet: Sheet, marker: str, *, instructor: bool, skip: str = "") -> Group | None:
        """The marker's next answer, which is theirs until they take another or close the page."""
        hand, key = self._hands[marker], sheet.question.key
        if skip:
            hand.skipped = [*(one for one in hand.skipped if one != (key, skip)), (key, skip)]
        last, taken = hand.held if hand.question == key else None, self.holders(key, but=marker)
        skipped = {
            one: place for place, (question, one) in enumerate(hand.skipped, start=1) if question == key
        }
        free = [
            group
            for group in sheet.groups
            if group.pending
            and group.likeness.key not in taken
            and (instructor or group.state.passed_on is None)
        ]

        def rank(group: Group) -> tuple[object, ...]:
            nearness = (group.likeness.key == last.key, group.likeness.overlap(last)) if last else ()
            return (
                -skipped.get(group.likeness.key, 0),
                group.state.passed_on is not None,
                nearness,
                len(group.slots),
            )

        chosen = max(free, key=rank, default=None)
        self.hold(marker, key, chosen.likeness if chosen else None)
        return chosen

    def hold(self, marker: str, question: str, likeness: Likeness | None) -> None:
        hand = self._hands[marker]
        hand.question, hand.held, hand.until = question, likeness, time.monotonic() + HOLD_SECONDS

    def holders(self, question: str, *, but: str) -> dict[str, str]:
        """Who else holds which answer, by its likeness key."""
        now = time.monotonic()
        return {
            hand.held.key: marker
            for marker, hand in self._hands.items()
            if marker != but and hand.question == question and hand.held and hand.until > now
        }
