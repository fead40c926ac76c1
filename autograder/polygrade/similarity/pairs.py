"""Adds up the evidence of all the questions, and picks the pairs that stand out from their class."""

from collections import Counter, defaultdict
from collections.abc import Set
from functools import partial
from itertools import chain

import numpy as np

from polygrade.similarity.features import features
from polygrade.similarity.rarity import FeatureGroups, Keys, Vector, evidence, group_features
from polygrade.similarity.records import Corpus, Kind, Match, Origin, Pair, Piece
from polygrade.similarity.threshold import standing_out
from polygrade.similarity.workers import Map

PARTNERS = 5  # the most pairs listed for one student, since 30 students with one text make 435 pairs
MOST_ARTEFACT_HOLDERS = 6  # an artefact that more have may be from a file that the staff handed round
_WORTH_SHOWING = 1.0  # the evidence from which a question is shown


class Comparison:
    """Compares each of the class's documents with every other document, as it is constructed.

    `strengths` has a row for each of the class's documents and a column for each document. A pair is worth a look
    from 1 up.
    """

    def __init__(self, corpus: Corpus, parallel_map: Map = map) -> None:
        self.documents, self._map = corpus.documents, parallel_map
        self._rows = corpus.count(Origin.CLASS)
        self._given = {key for piece in corpus.given for _, key, _, _ in features(piece)}
        questions = list(
            dict.fromkeys(question for document in self.documents for question in document.answers)
        )
        solutions = {
            number for number, document in enumerate(self.documents) if document.origin is Origin.SOLUTIONS
        }
        answers = [
            [document.answers.get(question, ()) for document in self.documents] for question in questions
        ]
        read = dict(
            zip(
                questions, parallel_map(partial(_read_question, self._given, solutions), answers), strict=True
            )
        )
        self._groups = {question: groups for question, (groups, _) in read.items()}
        self._holders = {question: holders for question, (_, holders) in read.items()}
        self._artefact_holders = defaultdict(list)
        for number, document in enumerate(self.documents):
            for artefact in document.artefacts:
                self._artefact_holders[artefact].append(number)
        self._share_artefact = np.zeros((len(self.documents), len(self.documents)), bool)
        for holders in self._artefact_holders.values():
            if 1 < len(holders) <= min(MOST_ARTEFACT_HOLDERS, 2 + len(self.documents) // 10):
                self._share_artefact[np.ix_(holders, holders)] = True
        labels = [str(document.group or number) for number, document in enumerate(self.documents)]
        _, teams = np.unique(labels, return_inverse=True)
        self._is_pair = teams[: self._rows, None] != teams
        votes = 1 / np.bincount(teams)[teams]
        self._weigh(votes)
        # Many students who copy one text make it look common. So weigh again, counting them as about one.
        listed = self.strengths >= 1
        partners = np.r_[listed.sum(axis=1), listed[:, self._rows :].sum(axis=0)]
        if partners.max() > 1:
            self._weigh(np.minimum(votes, 1 / np.maximum(partners, 1)))

    def _weigh(self, votes: Vector) -> None:
        self._evidence = {}
        totals = np.zeros((2, self._rows, len(self.documents)), np.float32)
        worth_showing = np.zeros(totals.shape[1:], bool)
        weighed = self._map(partial(evidence, votes=votes, rows=self._rows), list(self._groups.values()))
        for question, both in zip(self._groups, weighed, strict=True):
            totals += both
            self._evidence[question] = np.maximum(*both).astype(np.float16)
            worth_showing |= np.maximum(*both) >= _WORTH_SHOWING
        # Whoever disguises one answer disguises all, so the whole pair is judged in one way or the other.
        total = np.logaddexp(*totals)
        strengths = standing_out(np.where(self._is_pair, total, total.min()))
        strengths = np.where(
            worth_showing, strengths, np.minimum(strengths, 0)
        )  # there must be something to show
        strengths = np.where(self._share_artefact[: self._rows], np.maximum(strengths + 0.5, 1), strengths)
        self.strengths = np.where(self._is_pair, strengths, 0)

    def pairs(self) -> list[Pair]:
        """Return the pairs that are worth a look, with their evidence, the strongest first."""
        chosen = set()
        for one, row in enumerate(self.strengths):
            partners = sorted(map(int, np.flatnonzero(row >= 1)), key=lambda other: -row[other])
            solutions = [other for other in partners if self.documents[other].origin is Origin.SOLUTIONS]
            chosen |= {(min(one, other), max(one, other)) for other in partners[:PARTNERS] + solutions}
        order = sorted(chosen, key=lambda pair: (-self.strengths[pair], pair))
        return [self._pair(one, other) for one, other in order]

    def _pair(self, one: int, other: int) -> Pair:
        first, second = self.documents[one], self.documents[other]
        matches = []
        for question, odds in sorted(self._evidence.items(), key=lambda item: -item[1][one, other]):
            if odds[one, other] >= _WORTH_SHOWING:
                ours, theirs = (
                    _of_any_kind(_keys(one.answers[question], self._given)) for one in (first, second)
                )
                rivals = int((np.delete(odds[one], [one, other]) >= odds[one, other]).sum())
                matches.append(
                    Match(question, rivals, {key: self._holders[question][key] for key in ours & theirs})
                )
        artefacts = {
            artefact: len(self._artefact_holders[artefact])
            for artefact in sorted(first.artefacts & second.artefacts)
        }
        return Pair(first, second, float(self.strengths[one, other]), matches, artefacts)


def _read_question(
    given: Set[int], solutions: Set[int], texts: list[tuple[Piece, ...]]
) -> tuple[list[FeatureGroups], dict[int, int]]:
    """Its groups, and how many answers have each feature that is shared."""
    found = {pieces: _keys(pieces, given) for pieces in set(texts)}
    answers = [found[pieces] for pieces in texts]
    holders = Counter(chain.from_iterable(map(_of_any_kind, answers)))
    return group_features(answers, solutions), {key: count for key, count in holders.items() if count > 1}


def _of_any_kind(keys: Keys) -> set[int]:
    return set().union(*keys.values())


def _keys(pieces: tuple[Piece, ...], given: Set[int]) -> Keys:
    keys: dict[Kind, set[int]] = defaultdict(set)
    for piece in pieces:
        for kind, key, _, _ in features(piece):
            if key not in given:
                keys[kind].add(key)
    return keys
