"""Says what two answers have in common, and marks it in their texts."""

from dataclasses import dataclass
from itertools import groupby

from polygrade.similarity.features import features
from polygrade.similarity.records import Feature, Kind, Match, Pair, Piece

MOST_QUOTES = 4


@dataclass(frozen=True)
class Quote:
    what: str
    text: str
    holders: int  # how many documents have the rarest part of it


@dataclass(frozen=True)
class Marked:
    is_code: bool
    runs: list[tuple[str, int]]  # text, and 2 if it is rare, 1 if it is uncommon, or else 0


@dataclass(frozen=True)
class Explanation:
    question: str
    likeness: str
    rivals: int
    quotes: list[Quote]  # from the first answer
    sides: list[list[Marked]]


def rare_and_uncommon(documents: int) -> tuple[int, int]:
    """The most documents that can have something for it to be called so."""
    return max(2, documents // 50), max(3, documents // 4)


def explain(pair: Pair, match: Match, documents: int) -> Explanation:
    answers = [document.answers[match.question] for document in (pair.first, pair.second)]
    first, second = found = [[(piece, features(piece)) for piece in answer] for answer in answers]
    limits = rare_and_uncommon(documents)
    return Explanation(
        match.question,
        _likeness(first, second),
        match.rivals,
        _quotes(first, match.holders, limits[1]),
        [[_marked(piece, inside, match.holders, limits) for piece, inside in side] for side in found],
    )


def _likeness(*sides: list[tuple[Piece, list[Feature]]]) -> str:
    first, second = ([piece.text.split() for piece, _ in side] for side in sides)
    if first == second:
        return "The same text"
    first_forms, second_forms = (
        {key for _, found in side for kind, key, _, _ in found if kind is Kind.FORM} for side in sides
    )
    if first_forms and first_forms == second_forms:
        return "The same code, but for names, comments or layout"
    return "Partly alike"


def _marked(piece: Piece, found: list[Feature], holders: dict[int, int], limits: tuple[int, int]) -> Marked:
    levels = bytearray(len(piece.text))
    spans = {
        (sum(holders[key] <= limit for limit in limits), start, end)
        for _, key, start, end in found
        if key in holders
    }
    for level, start, end in sorted(spans):
        levels[start:end] = bytes([level]) * (end - start)
    runs, start = [], 0
    for level, run in groupby(levels):
        end = start + len(list(run))
        runs.append((piece.text[start:end], level))
        start = end
    return Marked(piece.is_code, runs)


def _quotes(side: list[tuple[Piece, list[Feature]]], holders: dict[int, int], limit: int) -> list[Quote]:
    """The rarest things that both have, each at its full length and none twice."""
    quotes = []
    for piece, found in side:
        shared = sorted(
            (start, end, kind, holders[key])
            for kind, key, start, end in found
            if holders.get(key, limit + 1) <= limit
        )
        spans: dict[tuple[Kind, int], list[list[int]]] = {}
        for start, end, kind, count in shared:
            those = spans.setdefault((kind, count), [])
            if those and start < those[-1][1] and kind is Kind.WORDS:
                those[-1][1] = max(end, those[-1][1])
            else:
                those.append([start, end])
        for (kind, count), those in spans.items():
            quotes += [(count, kind, " ".join(piece.text[start:end].split())) for start, end in those]
    chosen: list[Quote] = []
    order = [Kind.WORDS, Kind.TYPING, Kind.FORM, Kind.STEPS]
    for count, kind, text in sorted(quotes, key=lambda one: (one[0], -len(one[2]), order.index(one[1]))):
        if (
            text
            and len(chosen) < MOST_QUOTES
            and not any(text in one.text or one.text in text for one in chosen)
        ):
            chosen.append(Quote(_what(kind, text), text, count))
    return chosen


def _what(kind: Kind, text: str) -> str:
    if kind is Kind.TYPING:
        return "the name" if text.isidentifier() else "the very line"
    return "the words" if kind is Kind.WORDS else "a step in"
