"""What the steps of a comparison hand on."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Origin(StrEnum):
    """Where a document comes from."""

    CLASS = "class"
    EARLIER = "earlier"  # from a folder given with --against
    SOLUTIONS = "solutions"


class Piece(NamedTuple):
    """The text of one cell or file."""

    is_code: bool
    text: str


@dataclass(frozen=True)
class Document:
    """All that one student, or the instructor, wrote for the assignment."""

    name: str
    origin: Origin
    answers: dict[str, tuple[Piece, ...]]  # by question; a blank one is left out
    artefacts: frozenset[str] = frozenset()  # random values that Jupyter left, each in words for the page
    group: tuple[str, ...] = ()  # all who worked on it together, if there are several


class Kind(StrEnum):
    """What a feature is about, from the hardest to disguise."""

    STEPS = "steps"  # what code does, whatever its names, layout and order
    FORM = "form"  # how it is put into statements, whatever its names and layout
    TYPING = "typing"  # the names that its author chose, and its lines as they were typed
    WORDS = "words"  # prose, comments and strings


# Something in an answer that another may share: its kind, a key that is equal wherever it is shared, and where it
# starts and ends in its piece. A class has millions, hence the bare tuple.
Feature = tuple[Kind, int, int, int]


@dataclass(frozen=True)
class Match:
    """One question on which a pair is unusually alike."""

    question: str
    rivals: int  # how many other documents come as close to the pair's first
    holders: dict[int, int]  # the keys of the features that both have, and how many documents have each


@dataclass(frozen=True)
class Pair:
    first: Document  # always of the class
    second: Document
    strength: float  # of the evidence, as a multiple of what it takes to be listed
    matches: list[Match]  # the strongest first
    artefacts: dict[str, int]  # those that both have, and how many documents have each

    @property
    def unmatched(self) -> list[str]:
        """The other questions that either answered."""
        matched = {match.question for match in self.matches}
        return [question for question in self.first.answers | self.second.answers if question not in matched]


@dataclass(frozen=True)
class Corpus:
    """Everything that is compared."""

    documents: list[Document]  # the class comes first
    given: list[Piece]  # what the instructor handed out
    unread: list[str]  # a line for each thing that had to be left out

    def count(self, origin: Origin) -> int:
        """Return how many documents have this origin."""
        return sum(document.origin is origin for document in self.documents)
