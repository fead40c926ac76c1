"""Adds up the evidence of all the questions, and picks the pairs that stand out from their class."""

from collections import Counter, defaultdict
from collections.abc import Set
from functools import partial
from itertools import chain

import numpy as np

from polygrade.similarity.clues import clues
from polygrade.similarity.rarity import Bundles, Keys, Vector, bundled, evidence
from polygrade.similarity.records import Collection, Kind, Match, Origin, Pair, Piece
from polygrade.similarity.threshold import standing_out
from polygrade.similarity.workers import Map

PARTNERS = 5  # the most that are listed for a student's own sake, since 30 with one text make 435 pairs
MOST_TRACE_HOLDERS = 6  # a trace that more have may be from a file that the staff handed round
_TELLING = 1.0  # the evidence from which a question is shown


class Comparison:
    """Compares each work of the class with every other work.

    `strengths` has a row for each work of the class and a column for each work. A pair is worth a look from 1 up.
    """

    def __init__(self, collection: Collection, spread: Map = map) -> None:
        self.works, self._spread = collection.works, spread
        self._rows = collection.count(Origin.CLASS)
        self._given = {key for piece in collection.given for _, key, _, _ in clues(piece)}
        questions = list(dict.fromkeys(question for work in self.works for question in work.answers))
        solutions = {number for number, work in enumerate(self.works) if work.origin is Origin.SOLUTIONS}
        answers = [[work.answers.get(question, ()) for work in self.works] for question in questions]
        read = dict(
            zip(questions, spread(partial(_read_question, self._given, solutions), answers), strict=True)
        )
        self._bundles = {question: bundles for question, (bundles, _) in read.items()}
        self._holders = {question: holders for question, (_, holders) in read.items()}
        self._trace_holders = defaultdict(list)
        for number, work in enumerate(self.works):
            for trace in work.traces:
                self._trace_holders[trace].append(number)
        self._traced = np.zeros((len(self.works), len(self.works)), bool)
        for holders in self._trace_holders.values():
            if 1 < len(holders) <= min(MOST_TRACE_HOLDERS, 2 + len(self.works) // 10):
                self._traced[np.ix_(holders, holders)] = True
        labels = [str(work.group or number) for number, work in enumerate(self.works)]
        _, teams = np.unique(labels, return_inverse=True)
        self._is_pair = teams[: self._rows, None] != teams
        votes = 1 / np.bincount(teams)[teams]
        self._weigh(votes)
        # A ring makes its own text look common. So weigh again, with each ring's members sharing a vote or so.
        listed = self.strengths >= 1
        partners = np.r_[listed.sum(axis=1), listed[:, self._rows :].sum(axis=0)]
        if partners.max() > 1:
            self._weigh(np.minimum(votes, 1 / np.maximum(partners, 1)))

    def _weigh(self, votes: Vector) -> None:
        self._evidence = {}
        totals = np.zeros((2, self._rows, len(self.works)), np.float32)
        telling = np.zeros(totals.shape[1:], bool)
        weighed = self._spread(partial(evidence, votes=votes, rows=self._rows), list(self._bundles.values()))
        for question, both in zip(self._bundles, weighed, strict=True):
            totals += both
            self._evidence[question] = np.maximum(*both).astype(np.float16)
            telling |= np.maximum(*both) >= _TELLING
        # Whoever disguises one answer disguises all, so the whole pair is judged in one way or the other.
        total = np.logaddexp(*totals)
        strengths = standing_out(np.where(self._is_pair, total, total.min()))
        strengths = np.where(telling, strengths, np.minimum(strengths, 0))  # there must be something to show
        strengths = np.where(self._traced[: self._rows], np.maximum(strengths + 0.5, 1), strengths)
        self.strengths = np.where(self._is_pair, strengths, 0)

    def pairs(self) -> list[Pair]:
        """Those worth a look, the strongest first."""
        chosen = set()
        for one, row in enumerate(self.strengths):
            partners = sorted(map(int, np.flatnonzero(row >= 1)), key=lambda other: -row[other])
            solutions = [other for other in partners if self.works[other].origin is Origin.SOLUTIONS]
            chosen |= {(min(one, other), max(one, other)) for other in partners[:PARTNERS] + solutions}
        order = sorted(chosen, key=lambda pair: (-self.strengths[pair], pair))
        return [self._pair(one, other) for one, other in order]

    def _pair(self, one: int, other: int) -> Pair:
        first, second = self.works[one], self.works[other]
        matches = []
        for question, odds in sorted(self._evidence.items(), key=lambda item: -item[1][one, other]):
            if odds[one, other] >= _TELLING:
                ours, theirs = (
                    _of_any_kind(_keys(one.answers[question], self._given)) for one in (first, second)
                )
                rivals = int((np.delete(odds[one], [one, other]) >= odds[one, other]).sum())
                matches.append(
                    Match(question, rivals, {key: self._holders[question][key] for key in ours & theirs})
                )
        traces = {trace: len(self._trace_holders[trace]) for trace in sorted(first.traces & second.traces)}
        return Pair(first, second, float(self.strengths[one, other]), matches, traces)


def _read_question(
    given: Set[int], solutions: Set[int], texts: list[tuple[Piece, ...]]
) -> tuple[list[Bundles], dict[int, int]]:
    """Its bundles, and how many answers have each clue that is shared."""
    found = {pieces: _keys(pieces, given) for pieces in set(texts)}
    answers = [found[pieces] for pieces in texts]
    holders = Counter(chain.from_iterable(map(_of_any_kind, answers)))
    return bundled(answers, solutions), {key: count for key, count in holders.items() if count > 1}


def _of_any_kind(keys: Keys) -> set[int]:
    return set().union(*keys.values())


def _keys(pieces: tuple[Piece, ...], given: Set[int]) -> Keys:
    keys: dict[Kind, set[int]] = defaultdict(set)
    for piece in pieces:
        for kind, key, _, _ in clues(piece):
            if key not in given:
                keys[kind].add(key)
    return keys
