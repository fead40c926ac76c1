"""Weighs what each pair shares in one question, by how rarely other answers have it.

A weight is minus the natural logarithm of a chance, so weights add up. Clues come in crowds: whoever solves by QR has
`np.linalg.qr`, `Q.T` and a name `R`. So a clue weighs only what it adds to the commoner clue of the same answer
that best foretells it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polygrade.similarity.records import Kind

Matrix = NDArray[np.float32]
Vector = NDArray[np.float64]
Keys = Mapping[Kind, Set[int]]  # the clues of one answer

# For each kind: how much a shared weight counts, and how much of a weight that only one has is taken off that.
# People reuse their names and layout from question to question, and a paraphrase changes many phrases.
_WORTH = {Kind.STEPS: (0.9, 0.7), Kind.FORM: (1.0, 1.0), Kind.TYPING: (0.5, 1.0), Kind.WORDS: (1.0, 0.25)}
_UNSEEN = 0.1  # stands for the count of something that no other answer has
_BULK = 0.5  # what a second clue adds to a bundle that only two answers have
_AT_ONCE = 2048  # bundles in one matrix


@dataclass(frozen=True)
class Bundle:
    """The clues of one kind that just the same answers have."""

    kind: Kind
    holders: NDArray[np.intp]
    size: int
    is_private: bool  # they are the solutions' words, which are no more innocent for being in many answers


def bundled(answers: Sequence[Keys], solutions: Set[int]) -> list[Bundle]:
    """The clues of all the answers to one question, by kind and then from the commonest."""
    bundles = []
    for kind in Kind:
        holders = defaultdict(list)
        for number, answer in enumerate(answers):
            for key in answer.get(kind, ()):
                holders[key].append(number)
        sizes = Counter(map(tuple, holders.values()))
        order = sorted(sizes, key=lambda those: (-len(those), those))
        for those in order:
            is_private = kind is Kind.WORDS and not solutions.isdisjoint(those)
            bundles.append(Bundle(kind, np.array(those), sizes[those], is_private))
    return bundles


def evidence(bundles: list[Bundle], votes: Vector, rows: int) -> Matrix:
    """For each of the first `rows` answers and each answer, the log of the odds that one is from the other.

    `votes` says how much each answer counts toward making its clues common, from 0 to 1. Since a copier may have
    left this question alone, the result is never much below 0.
    """
    weighed = list(zip(bundles, _weights(bundles, votes), strict=True))
    total = np.zeros((rows, len(votes)), np.float32)
    kinds = [kind for kind in Kind if any(bundle.kind is kind for bundle in bundles)]
    for kind in kinds:
        shared, whole = _shared([one for one in weighed if one[0].kind is kind], rows, len(votes))
        worth, against = _WORTH[kind]
        apart = (whole[:rows, None] + whole) / 2 - shared
        odds = np.float32(worth) * (shared - np.float32(against) * apart)
        total += odds if kind is kinds[0] else _perhaps(odds)  # a disguise may have wiped out the later kinds
    blank = np.bincount(_all_holders(bundles), minlength=len(votes)) == 0
    total[blank[:rows]] = total[:, blank] = -np.inf  # two blanks are not alike
    return _perhaps(total)


def _all_holders(bundles: list[Bundle]) -> NDArray[np.intp]:
    return np.concatenate([np.zeros(0, np.intp), *(bundle.holders for bundle in bundles)])


def _perhaps(odds: Matrix) -> Matrix:
    """The log odds, if there is an even chance that they do not apply."""
    return np.maximum(odds, 0) + np.log((1 + np.exp(-np.minimum(np.abs(odds), 30))) / 2)


def _weights(bundles: list[Bundle], votes: Vector) -> Iterator[Vector]:
    """Each bundle's weight in each answer that has it."""
    # Each answer's bundles so far, as a row of their numbers. Number 0 is one that every answer has.
    depth = np.bincount(_all_holders(bundles)).max(initial=0)
    earlier, filled = np.zeros((len(votes), depth + 1), np.intp), np.ones(len(votes), np.intp)
    others = np.full(len(bundles) + 1, np.inf)  # what nobody else has foretells nothing
    others[0] = _others(votes.sum())
    for number, bundle in enumerate(bundles, start=1):
        holders = bundle.holders
        before = earlier[holders, : filled[holders].max()]
        if len(holders) == 1:
            with_both, spread = np.array(_UNSEEN), np.array(1.0)
        else:
            spread = others[number] = _others(votes[holders].sum())
            heads = np.bincount(before.ravel())
            voted = np.bincount(before.ravel(), np.repeat(votes[holders], before.shape[1]))
            with_both = np.where(heads[before] > 1, _others(voted[before]), _UNSEEN)
            with_both[before == 0] = spread
        # A class of 20 cannot show that a whole paragraph is rarer than 1 in 20, so its size must.
        bulk = _BULK * (bundle.size - 1) ** 0.55 / (1 if bundle.is_private else spread)
        yield bulk - np.log((with_both / others[before]).max(axis=1))
        earlier[holders, filled[holders]] = number
        filled[holders] += 1


def _others(votes: NDArray[Any]) -> Vector:
    """How many other answers have something, as one of the two or more that do sees it."""
    return np.maximum(votes - 1, 1)


def _shared(weighed: list[tuple[Bundle, Vector]], rows: int, count: int) -> tuple[Matrix, Matrix]:
    """The weight that each pair shares, as the mean of what it is to each; and each answer's whole weight."""
    shared, whole = np.zeros((rows, count), np.float32), np.zeros(count, np.float32)
    for bundle, weights in weighed:
        whole[bundle.holders] += weights
    weighed = [one for one in weighed if len(one[0].holders) > 1 and one[0].holders[0] < rows]
    for start in range(0, len(weighed), _AT_ONCE):
        some = weighed[start : start + _AT_ONCE]
        has, half = np.zeros((2, len(some), count), np.float32)
        for row, (bundle, weights) in enumerate(some):
            has[row, bundle.holders], half[row, bundle.holders] = 1, weights / 2
        shared += half[:, :rows].T @ has + has[:, :rows].T @ half
    return shared, whole
