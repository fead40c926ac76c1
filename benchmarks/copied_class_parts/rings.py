"""Simulates two years' classes, and plants the copies in this year's."""

import random
import re
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from .coding import Code
from .disguises import Disguiser
from .notebooks import ANSWERS, Handout, Student, Submission, rule_for
from .writing import Prose

COPIERS = 0.05
EARLIER_YEAR = 0.3  # its size beside this year's
# Each is dealt out in turn from a shuffled pack, so that a class of any size has nearly these shares.
ORIGINS = ["classmate"] * 5 + ["earlier-year", "solution"]
COPIERS_IN_RING = [1, 1, 1, 1, 1, 2, 2, 3, 4]
EFFORTS = ["none", "light", "light", "light", "medium", "medium", "medium", "heavy", "heavy"]
# The roles of the solution's variables, and the points that its sentences make. Any not listed is
# disguised without that knowledge.
SOLUTION_ROLES = {
    "coefficients": "coef",
    "train_mse": "mse/train",
    "test_mse": "mse/test",
    "orders": "orders",
    "errors": "errors",
    "k": "k",
    "fitted": "fits",
    "train": "set",
    "average_fit": "centre",
    "deviations": "diff",
}
SOLUTION_POINTS = {
    "Order 2": "choice",
    "The points fall": "q1_low",
    "Much higher": "q1_high",
    "The training error": "q2_train_why",
    "The test error": "q2_test",
    "Then it climbs": "q2_overfit",
    "So training error": "q2_verdict",
    "A model should": "q2_instead",
    "At $k = 0$": "q3_low",
    "The grey curves": "q3_low_greys",
    "At high orders": "q3_high_full",
    "Apart from": "q3_shape",
    "The total": "q3_minimum",
    "That is the first": "q3_beyond",
}


@dataclass(frozen=True)
class Holder:
    """Someone who has a ring's work, and the answers in it that descend from the origin's."""

    kind: str
    name: str | None
    work: Submission
    shared: list[str]

    def record(self) -> dict:
        return {"kind": self.kind, "student": self.name}


class Pack:
    def __init__(self, rng: random.Random, cards: list) -> None:
        self.rng, self.cards, self.left = rng, cards, []

    def deal(self) -> Any:
        self.left = self.left or self.rng.sample(self.cards, len(self.cards))
        return self.left.pop()


def simulate(
    handout: Handout, size: int, seed: int
) -> tuple[dict[str, Submission], dict[str, Submission], dict]:
    """This year's submissions and the earlier year's, by student, and the `copies` and `rings` planted."""
    rng = random.Random(seed)
    students = {name: Student(f"{seed} {name}") for name in _names("s", size)}
    work = {name: student.work(handout) for name, student in students.items()}
    earlier_names = _names("e", max(1, round(size * EARLIER_YEAR)))
    earlier = {name: Student(f"{seed} {name}").work(handout) for name in earlier_names}

    copiers = rng.sample(list(students), max(1, round(size * COPIERS)))
    lenders = {
        "classmate": _lenders(rng, {name: own for name, own in work.items() if name not in copiers}),
        "earlier-year": _lenders(rng, earlier),
    }
    origins, sizes, efforts = (Pack(rng, cards) for cards in (ORIGINS, COPIERS_IN_RING, EFFORTS))
    copies, rings = [], {}
    while copiers:
        kind = origins.deal()
        if kind == "solution":
            holders = [Holder(kind, None, _solution(handout), ANSWERS)]
        else:
            name, lent = lenders[kind].pop()
            holders = [Holder(kind, name, lent, list(lent.answers))]
        for _ in range(min(sizes.deal(), len(copiers))):
            name = copiers.pop()
            source = rng.choice([holders[0], *holders])
            work[name], copy = _copy(handout, students[name], work[name], source, efforts.deal())
            copies.append({"student": name, "source": source.record()} | copy)
            holders.append(Holder("classmate", name, work[name], list(copy["answers"])))
        # All who go back to the solution form one ring.
        rings.setdefault(holders[0].name, holders[:1]).extend(holders[1:])
    copies.sort(key=lambda copy: copy["student"])
    return work, earlier, {"copies": copies, "rings": [_ring(holders) for holders in rings.values()]}


def _names(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number:04}" for number in range(1, count + 1)]


def _lenders(rng: random.Random, work: dict[str, Submission]) -> list[tuple[str, Submission]]:
    """Everyone in a random order, but with the finished notebooks last."""
    return sorted(rng.sample(list(work.items()), len(work)), key=lambda item: len(item[1].answers))


def _solution(handout: Handout) -> Submission:
    answers: dict[str, Code | Prose] = {}
    for key in ANSWERS:
        text = handout.solution(key)
        sentences = re.split(r"(?<=\.) (?=[A-Z])", " ".join(text.split()))
        points = tuple(
            (next((rule for start, rule in SOLUTION_POINTS.items() if words.startswith(start)), None), words)
            for words in sentences
        )
        answers[key] = Code(text, SOLUTION_ROLES) if handout.is_code(key) else Prose(text, points)
    return Submission(answers, {}, [], None)


def _copy(
    handout: Handout, student: Student, own: Submission, source: Holder, effort: str
) -> tuple[Submission, dict]:
    rng, wanted = student.rng, source.shared
    takes_file = source.kind != "solution" and rng.random() < 0.4
    if len(wanted) > 7 and rng.random() < (0.25 if takes_file else 0.55):
        code = [key for key in wanted if handout.is_code(key)]
        scattered = sorted(rng.sample(wanted, rng.randint(4, 6)), key=ANSWERS.index)
        wanted = rng.choice([scattered, scattered, code, wanted[-rng.randint(5, 6) :]])

    disguiser = Disguiser(student.coder, student.writer, effort)
    answers, disguises = dict(own.answers), {}
    for key in wanted:
        answer = source.work.answers[key]
        if isinstance(answer, Code) and not takes_file:  # pasted under the student's own docstring
            answer = replace(answer, has_docstring=student.coder.keeps_docstring)
        answers[key], disguises[key] = disguiser.disguise(answer, rule_for(key))

    base = own
    if takes_file:
        tidies = rng.random() < {"none": 0, "light": 0.2, "medium": 0.5, "heavy": 0.75}[effort]
        runs_it = effort != "none" or rng.random() < 0.5
        base = replace(source.work, session=own.session if runs_it else source.work.session)
        if tidies:
            base = replace(
                base, ungraded=own.ungraded, added=[c for c in base.added if not c.text] + own.added
            )
    taken = "whole file" if takes_file else "pasted answers"
    return replace(base, answers=answers), {"taken": taken, "effort": effort, "answers": disguises}


def _ring(holders: list[Holder]) -> dict:
    members = sorted(
        (holder for holder in holders if holder.kind == "classmate"), key=lambda holder: holder.name
    )
    pairs = [
        {"students": [first.name, second.name], "answers": shared}
        for first, second in combinations(members, 2)
        if (shared := [key for key in first.shared if key in second.shared])
    ]
    return {"origin": holders[0].record(), "members": [holder.name for holder in members], "pairs": pairs}
