"""Weighs what each pair shares in one question, by how rarely other answers have it.

A weight is minus the natural logarithm of a probability, so weights add up. Features are not independent: whoever
solves by QR has `np.linalg.qr`, `Q.T` and a name `R`. So a feature weighs only what it adds to the commoner feature
of the same answer that best predicts it.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polygrade.similarity.records import Kind

Matrix = NDArray[np.float32]
Vector = NDArray[np.float64]
Keys = Mapping[Kind, Set[int]]  # the features of one answer

# For each kind: how much a shared weight counts, and how much of a weight that only one has is taken off that.
# People reuse their names and layout from question to question, and a paraphrase changes many phrases.
_WORTH = {Kind.STEPS: (0.9, 0.7), Kind.FORM: (1.0, 1.0), Kind.TYPING: (0.5, 1.0), Kind.WORDS: (1.0, 0.25)}
_UNSEEN = 0.1  # stands for the count of something that no other answer has
_FEATURES_IN_A_SENTENCE = 30


@dataclass(frozen=True)
class FeatureGroups:
    """A group is the features of one kind that exactly the same answers have.

    This holds all of a kind's groups that are in the same number of answers, so that they fit in one array.
    """

    kind: Kind
    holders: NDArray[np.intp]  # a row for each group
    sizes: NDArray[np.intp]
    private: NDArray[np.bool_]  # the solutions' own words, which count as rare however many have them


def group_features(answers: Sequence[Keys], solutions: Set[int]) -> list[FeatureGroups]:
    """The features of all the answers to one question, by kind and then from the commonest."""
    found = []
    for kind in Kind:
        holders = defaultdict(list)
        for number, answer in enumerate(answers):
            for key in answer.get(kind, ()):
                holders[key].append(number)
        sizes = Counter(map(tuple, holders.values()))
        for _, group in groupby(sorted(sizes, key=lambda those: (-len(those), those)), key=len):
            rows = list(group)
            private = [kind is Kind.WORDS and not solutions.isdisjoint(those) for those in rows]
            found.append(
                FeatureGroups(kind, np.array(rows), np.array([sizes[row] for row in rows]), np.array(private))
            )
    return found


def evidence(question: list[FeatureGroups], votes: Vector, rows: int) -> tuple[Matrix, Matrix]:
    """For each of the first `rows` answers and each answer, the log of the odds that one is from the other.

    It is given twice: by the kind of feature that is hardest to disguise, and by all kinds. Since a copier may have
    left this question alone, neither is ever much below 0. `votes` says how much each answer counts toward making
    its features common, from 0 to 1.
    """
    by_kind = []
    weighed = zip(question, _weights(question, votes), strict=True)
    for kind, group in groupby(weighed, key=lambda one: one[0].kind):
        shared, whole = _shared([(groups.holders, weights) for groups, weights in group], len(votes))
        worth, against = map(np.float32, _WORTH[kind])
        apart = (whole[:rows, None] + whole) / 2 - shared[:rows]
        by_kind.append(worth * (shared[:rows] - against * apart))
    hardest, *others = by_kind or [np.zeros((rows, len(votes)), np.float32)]
    blank = _counts(question, len(votes)) == 0
    hardest[blank[:rows]] = hardest[:, blank] = -np.inf  # two blanks are not alike
    return _discounted(hardest), _discounted(sum(map(_discounted, others), hardest))


def _discounted(odds: Matrix) -> Matrix:
    """The log odds, if there is an even chance that they do not apply."""
    return np.maximum(odds, 0) + np.log((1 + np.exp(-np.minimum(np.abs(odds), 30))) / 2)


def _counts(question: list[FeatureGroups], answers: int) -> NDArray[np.intp]:
    """How many groups each answer has."""
    each = (np.bincount(groups.holders.ravel(), minlength=answers) for groups in question)
    return sum(each, np.zeros(answers, np.intp))


def _weights(question: list[FeatureGroups], votes: Vector) -> list[Vector]:
    """Each group's weight in each answer that has it, laid out as the holders are."""
    # Each answer's groups so far, as a row of their numbers. Number 0 is one that every answer has.
    earlier = np.zeros((len(votes), _counts(question, len(votes)).max() + 1), np.intp)
    filled, number, found = np.ones(len(votes), np.intp), 0, []
    # For each group, one over the number of other answers that have it.
    share = np.zeros(1 + sum(len(groups.sizes) for groups in question))
    share[0] = 1 / _others(votes.sum())
    for groups in question:
        others = _others(votes[groups.holders].sum(axis=1))
        if groups.holders.shape[1] == 1:  # what nobody else has predicts nothing, so it gets no number
            chances = _UNSEEN * share[earlier[groups.holders]].max(axis=2)
        else:
            chances = np.empty(groups.holders.shape)
            for row, holders in enumerate(groups.holders):
                depths, own = filled[holders], votes[holders, None]
                before = earlier[holders, : depths.max()]
                with_both = np.bincount(before.ravel(), own.repeat(before.shape[1]))[before]
                with_both = np.where(with_both > own, _others(with_both), _UNSEEN)
                with_both[before == 0] = others[row]
                chances[row] = (with_both * share[before]).max(axis=1)
                number += 1
                share[number], earlier[holders, depths], filled[holders] = 1 / others[row], number, depths + 1
        found.append(_weight_of_size(groups, others)[:, None] - np.log(chances))
    return found


def _weight_of_size(groups: FeatureGroups, others: Vector) -> Vector:
    """A class of 20 cannot show that a whole paragraph is rarer than 1 in 20, so its size must.

    One line or sentence makes many features, and counts for little more than one. Beyond that, each feature adds.
    """
    others = np.where(groups.private, 1, others)
    beyond = np.maximum(groups.sizes - _FEATURES_IN_A_SENTENCE, 0)
    return 0.5 * (groups.sizes - 1) ** 0.55 / others + 0.25 * beyond / np.sqrt(others)


def _others(votes: NDArray[Any]) -> Vector:
    """How many other answers have something, as one of the two or more that do sees it."""
    return np.maximum(votes - 1, 1)


def _shared(weighed: list[tuple[NDArray[np.intp], Vector]], count: int) -> tuple[Matrix, Matrix]:
    """The weight that each pair shares, as the mean of what it is to each; and each answer's whole weight."""
    sums = np.zeros(count * count, np.float32)
    for holders, weights in weighed:
        pairs = holders[:, :, None] * count + holders[:, None, :]
        np.add.at(sums, pairs.ravel(), weights.astype(np.float32).repeat(holders.shape[1]))
    shared = sums.reshape(count, count)
    return (shared + shared.T) / 2, shared.diagonal()
