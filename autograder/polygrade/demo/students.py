"""Simulates students by drawing answers from an assignment's bank. No two notebooks are alike."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from polygrade.authoring.bank import Answer

_FIRST = [
    "Amara",
    "Björn",
    "Chen",
    "Dalia",
    "Emeka",
    "Farah",
    "Goran",
    "Hana",
    "Iker",
    "Jun",
    "Kavya",
    "Léa",
    "Mateo",
    "Nia",
    "Oğuz",
    "Priya",
    "Quinn",
]
_LAST = [
    "Abara",
    "Brandt",
    "Castillo",
    "Demir",
    "Eze",
    "Fontaine",
    "Gupta",
    "Haddad",
    "Ito",
    "Jansen",
    "Kowalski",
    "Lund",
    "Mbeki",
]


@dataclass(frozen=True)
class SimulatedStudent:
    """One simulated student: the answers drawn for them, and the notebook that holds these."""

    number: int
    first_name: str
    last_name: str
    answers: dict[str, Answer]  # by cell; a blank one is left out
    notebook: dict[str, Any]


def simulate_class(released: str, bank: list[Answer], size: int, seed: int = 0) -> Iterator[SimulatedStudent]:
    """Yield `size` students, who fill in the `released` notebook's JSON with answers from the bank.

    Most are able but slip now and then. One in ten gets everything right, and one in thirty does nothing. The same
    seed gives the same class.
    """
    chance = random.Random(seed)
    cells = list(dict.fromkeys(answer.cell for answer in bank))
    for number in range(size):
        skill = 1.0 if number % 10 == 0 else chance.betavariate(5, 2)
        answers = {}
        for cell in cells if number % 30 != 7 else []:
            right = chance.random() < skill
            options = [answer for answer in bank if answer.cell == cell and answer.right == right]
            if options and (right or chance.random() < 0.8):
                # Some mistakes are commoner than others.
                answers[cell] = chance.choices(options, [1 / (1 + rank) for rank in range(len(options))])[0]
        notebook = json.loads(released)
        for cell in notebook["cells"]:
            if answer := answers.get(cell["metadata"].get("nbgrader", {}).get("grade_id")):
                cell["source"] = answer.source + (f"\n# simulated student {number}" if answer.coded else "")
        names = _FIRST[number % len(_FIRST)], _LAST[number % len(_LAST)]
        yield SimulatedStudent(number, *names, answers, notebook)
