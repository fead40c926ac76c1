"""Breaks an answer into features: small things, such as a phrase or a step of code, that another may share."""

import re
import textwrap
import unicodedata
from bisect import bisect_left
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, pairwise
from keyword import iskeyword
from zlib import crc32

from polygrade.python_code import parse
from polygrade.similarity.records import Feature, Kind, Piece
from polygrade.similarity.steps import steps

LONGEST_PHRASE = 3  # words
# Chinese and Japanese have no spaces, so each of their characters is a word.
_WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:\.\d+)+|[^\W_\u3040-\u9fff]+(?:['’][a-z]+)?")
_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
    | (?P<string>"{3}(?s:.*?)(?:"{3}|\Z) | '{3}(?s:.*?)(?:'{3}|\Z) | "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'?)
    | (?P<name>[^\W\d]\w*) | \d+ | \S""",
    re.VERBOSE,
)
_CELL_MAGIC = re.compile(r"\A%%.*")


def features(piece: Piece) -> list[Feature]:
    return _of_code(piece.text) if piece.is_code else _phrases(piece.text, 0, len(piece.text))


@lru_cache(50_000)
def _key(kind: Kind, text: str) -> int:
    """Unlike the hash of a string, it is the same in every run."""
    data = text.encode(errors="replace")
    return hash((len(kind), crc32(data), crc32(data[::-1])))


def _runs(kind: Kind, texts: list[str], places: list[re.Match[str]], lengths: range) -> list[Feature]:
    keys = tuple(_key(kind, text) for text in texts)
    starts, ends = [place.start() for place in places], [place.end() for place in places]
    return [
        (kind, hash(keys[at : at + length]), starts[at], ends[at + length - 1])
        for length in lengths
        for at in range(len(keys) - length + 1)
    ]


def _phrases(text: str, start: int, end: int) -> list[Feature]:
    places = list(_WORD.finditer(text, start, end))
    words = [unicodedata.normalize("NFKC", word[0]).casefold().replace("’", "'") for word in places]
    return _runs(Kind.WORDS, words, places, range(1, LONGEST_PHRASE + 1))


def _of_code(source: str) -> list[Feature]:
    found, code = [], []
    for token in _TOKEN.finditer(source):
        if token.lastgroup == "comment" or (token.lastgroup == "string" and len(token[0].split()) > 1):
            found += _phrases(source, *token.span())
        else:
            code.append(token)
    lines = _lines(source, code)
    found += [
        (Kind.TYPING, _key(Kind.TYPING, f"line {source[start:end]}"), start, end)
        for start, end in lines.values()
    ]
    structure, names = _structure(source, code, lines)
    named = [(Kind.TYPING, _key(Kind.TYPING, token[0]), *token.span()) for token in code if token[0] in names]
    return found + structure + named


def _structure(
    source: str, code: list[re.Match[str]], lines: dict[int, tuple[int, int]]
) -> tuple[list[Feature], set[str]]:
    """The features that survive renaming, and the names that the author chose."""
    with suppress(RecursionError):  # as for a sum of a thousand terms
        if tree := parse(textwrap.dedent(_CELL_MAGIC.sub("pass", source))):
            return steps(tree, lines)
    # A mistake, or another language: all that is known is the order of its signs.
    names = {token[0] for token in code if _is_variable(token)}
    return _runs(
        Kind.STEPS, ["" if token[0] in names else token[0] for token in code], code, range(4, 6)
    ), names


def _is_variable(token: re.Match[str]) -> bool:
    is_member = token.string.endswith(".", 0, token.start())
    is_called = token.string.startswith("(", token.end())
    return token.lastgroup == "name" and not (iskeyword(token[0]) or is_member or is_called)


def _lines(source: str, code: list[re.Match[str]]) -> dict[int, tuple[int, int]]:
    """Where the code of each line starts and ends, by its number."""
    ends = list(accumulate(len(line) + 1 for line in source.split("\n")))
    starts = [token.start() for token in code]
    cuts = [0, *(bisect_left(starts, end) for end in ends)]
    return {
        number: (starts[first], code[last - 1].end())
        for number, (first, last) in enumerate(pairwise(cuts), start=1)
        if first < last
    }
