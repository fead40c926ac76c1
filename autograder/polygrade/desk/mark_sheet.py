"""One question's marks within one transaction, and the changes that can be made to them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace

from sqlalchemy.engine import Connection

from polygrade.desk.answers import Answers, Signature
from polygrade.desk.questions import Question
from polygrade.desk.rubric import MAX_ITEMS, Item, own_words, points_of, with_remarks
from polygrade.errors import UserError
from polygrade.store.history import Action, Event, add_events
from polygrade.store.marks import MARKING, Marks, MarkState, Slot


class Conflict(UserError):
    """What the marker saw has changed since."""


@dataclass(frozen=True)
class Group:
    """Identical answers with the same mark so far, which are marked as one."""

    signature: Signature
    slots: list[Slot]
    pending: bool

    @property
    def state(self) -> MarkState:
        return self.slots[0].state

    @property
    def version(self) -> str:
        """Changes when the answer or its mark does."""
        return hashlib.sha256(repr((self.signature.key, self.state)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Decision:
    """What a marker entered. `ticked` is None if they did not use the rubric, and `score` if they typed none."""

    ticked: Collection[int] | None
    score: float | None
    comment: str


class MarkSheet:
    """The class's marks for one question. After any method has written, it is out of date: open another."""

    def __init__(
        self, connection: Connection, marks: Marks, answers: Answers, question: Question, left_out: set[str]
    ) -> None:
        self._connection, self._marks, self.question = connection, marks, question
        self.maximum, self._slots = marks.slots(connection, question.key)
        self.events = marks.events(connection, question.key)
        self._rubrics = [event.details["items"] for event in self.events if event.action is Action.RUBRIC]
        self.items = [Item(**item) for item in self._rubrics[-1]] if self._rubrics else question.items
        alike: dict[tuple[str, MarkState], list[Slot]] = defaultdict(list)
        signatures = {}
        for slot in self._slots:
            signature = answers.signatures(slot.student, question.notebook).get(question.cell)
            if signature and slot.student not in left_out:
                signatures[signature.key] = signature
                alike[signature.key, slot.state].append(slot)
        self.groups = [
            Group(
                signatures[key],
                slots,
                state.waiting or not self._fits(state.score or 0),
            )
            for (key, state), slots in alike.items()
        ]

    @property
    def rubric_version(self) -> str:
        return hashlib.sha256(repr((self.maximum, self.items)).encode()).hexdigest()[:8]

    def group_of(self, slot_id: str) -> Group | None:
        return next((group for group in self.groups for slot in group.slots if slot.id == slot_id), None)

    def as_seen(self, slot_ids: list[str], version: str) -> Group:
        """The answers that a marker was shown, if none of them has changed since."""
        wanted = set(slot_ids)
        for group in self.groups:
            slots = [slot for slot in group.slots if slot.id in wanted]
            if slots and group.version != version:
                by = f", by {group.state.author}" if group.state.author else ""
                raise Conflict(f"This answer or its mark has changed since you opened it{by}.")
            if slots and len(slots) == len(wanted):
                return replace(group, slots=slots)
        raise Conflict("This answer has been graded again or withdrawn since you opened it.")

    def comments(self) -> list[str]:
        """The markers' own, commonest first."""
        counts = Counter(
            own_words(one.state.comment, one.state.remarks) for one in self.groups if one.state.comment
        )
        return [text for text, _ in counts.most_common() if text]

    def decide(self, decision: Decision, author: str) -> MarkState:
        """Return the mark that a marker's entry amounts to, unsaved. Raises UserError if the entry is not valid."""
        if decision.ticked is None and decision.score is None:
            raise UserError("Tick an item, choose no credit, or type a score.")
        if decision.score is not None and not self._fits(decision.score):
            raise UserError(f"The score must be from 0 to {self.maximum:g}.")
        ids = [item.id for item in self.items if decision.ticked is not None]
        ticked = tuple(one for one in ids if one in (decision.ticked or ()))
        missed = tuple(one for one in ids if one not in ticked)
        adjustment = 0.0 if decision.score is None else decision.score - points_of(self.items, ticked)
        state = MarkState(
            score=None,
            waiting=False,
            comment=decision.comment,
            remarks="",
            ticked=ticked,
            missed=missed,
            adjustment=adjustment,
            passed_on=None,
            author=author,
        )
        return self._scored(state, self.items)

    def mark(self, group: Group, state: MarkState, batch: str) -> None:
        if not self._rubrics:  # from now on, ticks mean these items whatever becomes of the master
            self._keep_rubric(self.items, "the master")
        self._write(Action.MARKED, state.author, batch, [(slot, state) for slot in group.slots])

    def pass_on(self, group: Group, note: str, author: str, batch: str) -> None:
        state = replace(group.state, waiting=True, passed_on=f"{author}: {note}" if note else author)
        self._write(Action.PASSED_ON, author, batch, [(slot, state) for slot in group.slots])

    def undo(self, author: str) -> tuple[str, MarkState]:
        """Take back the author's last save. Returns one of its slots, and what they had entered."""
        undone = {event.batch for event in self.events if event.action is Action.UNDONE}
        own = [
            one
            for one in self.events
            if one.author == author and one.action in MARKING and one.batch not in undone
        ]
        if not own:
            raise UserError("You have nothing to undo in this question.")
        batch = {event.student: event for event in own if event.batch == own[-1].batch}
        changes = []
        for slot in (slot for slot in self._slots if slot.student in batch):
            before, after = (
                MarkState.read(batch[slot.student].details[name]) for name in ("before", "after")
            )
            if self._scored(slot.state, self.items) != self._scored(after, self.items):
                raise Conflict(
                    "Your last mark has been changed or flagged since, so it stays. Find it in the list."
                )
            changes.append(
                (slot, self._scored(before, self.items) if before.ticked or before.missed else before)
            )
        if not changes:
            raise Conflict("The answer that you last marked has gone.")
        self._write(Action.UNDONE, author, own[-1].batch, changes)
        return changes[0][0].id, changes[0][0].state

    def change_rubric(self, items: list[Item], author: str) -> int:
        """An item with the id 0 is new. Returns how many students' scores moved."""
        if len(items) > MAX_ITEMS or not all(item.text for item in items):
            raise UserError(f"A rubric has at most {MAX_ITEMS} items, and each needs its wording.")
        used = [item["id"] for rubric in self._rubrics for item in rubric] + [item.id for item in self.items]
        items = [
            replace(item, id=item.id or max([0, *used]) + place) for place, item in enumerate(items, start=1)
        ]
        if len({item.id for item in items}) < len(items):
            raise UserError("The rubric has an item twice.")
        with_items = [slot for slot in self._slots if slot.state.ticked or slot.state.missed]
        changes = [
            (slot, new) for slot in with_items if (new := self._scored(slot.state, items)) != slot.state
        ]
        self._keep_rubric(items, author)
        self._write(Action.RESCORED, author, "", changes)
        return sum(slot.state.score != new.score for slot, new in changes)

    def _scored(self, state: MarkState, items: list[Item]) -> MarkState:
        """With the score and the remarks that these items give it."""
        score = round(min(max(points_of(items, state.ticked) + state.adjustment, 0.0), self.maximum), 6)
        comment = with_remarks(items, state.ticked, state.missed, own_words(state.comment, state.remarks))
        return replace(
            state, score=score, comment=comment, remarks=with_remarks(items, state.ticked, state.missed, "")
        )

    def _fits(self, score: float) -> bool:
        return 0 <= score <= self.maximum

    def _keep_rubric(self, items: list[Item], author: str) -> None:
        event = Event(
            Action.RUBRIC, author, question=self.question.key, details={"items": [*map(asdict, items)]}
        )
        add_events(self._connection, self._marks.assignment, [event])
        self._rubrics.append(event.details["items"])

    def _write(self, action: Action, author: str, batch: str, changes: list[tuple[Slot, MarkState]]) -> None:
        self._marks.write(
            self._connection, Event(action, author, question=self.question.key, batch=batch), changes
        )
