"""Hands answers to markers, so that no two hold the same one and each gets similar answers in a row."""

import time
from collections import defaultdict
from dataclasses import dataclass, field

from polygrade.desk.answers import Signature
from polygrade.desk.mark_sheet import Group, MarkSheet

HOLD_SECONDS = 300  # an open page renews its hold well within this


@dataclass
class _MarkerState:
    question: str = ""
    held: Signature | None = None
    until: float = 0.0
    # Each is a question's key and a signature's key. The latest comes last.
    skipped: list[tuple[str, str]] = field(default_factory=list)


class AnswerQueue:
    """Remembers which answer each marker holds.

    Holds are kept only in memory. If one is lost, two markers may open one answer: the second save is then refused,
    so no mark is overwritten.
    """

    def __init__(self) -> None:
        self._markers: dict[str, _MarkerState] = defaultdict(_MarkerState)

    def next_for(self, sheet: MarkSheet, marker: str, *, instructor: bool, skip: str = "") -> Group | None:
        """Choose the marker's next answer and hold it for them. Returns None if none is free.

        `skip` is the signature key of an answer to put last. Only the instructor gets answers that were passed on.
        """
        state, key = self._markers[marker], sheet.question.key
        if skip:
            state.skipped = [*(one for one in state.skipped if one != (key, skip)), (key, skip)]
        last, taken = state.held if state.question == key else None, self.holders(key, but=marker)
        skipped = {
            one: place for place, (question, one) in enumerate(state.skipped, start=1) if question == key
        }
        free = [
            group
            for group in sheet.groups
            if group.pending
            and group.signature.key not in taken
            and (instructor or group.state.passed_on is None)
        ]

        def rank(group: Group) -> tuple[object, ...]:
            nearness = (group.signature.key == last.key, group.signature.overlap(last)) if last else ()
            return (
                -skipped.get(group.signature.key, 0),
                group.state.passed_on is not None,
                nearness,
                len(group.slots),
            )

        chosen = max(free, key=rank, default=None)
        self.hold(marker, key, chosen.signature if chosen else None)
        return chosen

    def hold(self, marker: str, question: str, signature: Signature | None) -> None:
        """Hold an answer for the marker for HOLD_SECONDS, in place of their last. None holds nothing."""
        state = self._markers[marker]
        state.question, state.held, state.until = question, signature, time.monotonic() + HOLD_SECONDS

    def holders(self, question: str, *, but: str) -> dict[str, str]:
        """Who else holds which answer, by its likeness key."""
        now = time.monotonic()
        return {
            state.held.key: marker
            for marker, state in self._markers.items()
            if marker != but and state.question == question and state.held and state.until > now
        }
