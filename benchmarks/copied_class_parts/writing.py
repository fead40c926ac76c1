"""A simulated student's way of writing prose, and of putting someone else's into other words."""

import random
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from .grammar import Voice

WORDINGS = [
    line.split("|")
    for line in Path(__file__).with_name("wordings.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
]
OTHER_WORDS = {words: [other for other in group if other != words] for group in WORDINGS for words in group}
KNOWN_WORDS = re.compile(rf"(?i)\b(?:{'|'.join(sorted(OTHER_WORDS, key=len, reverse=True))})\b(?![-'])")
MISSPELLINGS = {
    "because": "becuase",
    "variance": "varience",
    "polynomial": "polynominal",
    "coefficients": "coeficients",
    "separate": "seperate",
    "different": "diffrent",
    "completely": "completly",
    "flexible": "flexable",
    "oscillate": "oscilate",
    "overfitting": "over fitting",
    "basically": "basicly",
    "therefore": "therefor",
    "a lot": "alot",
    "it's": "its",
    "doesn't": "doesnt",
    "can't": "cant",
    "don't": "dont",
    "than": "then",
    "too": "to",
    "their": "there",
}


@dataclass(frozen=True)
class Prose:
    """An answer's text, and each point that it makes: the grammar's rule (if known) and the words."""

    text: str
    points: tuple[tuple[str | None, str], ...] = ()


class Speller:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.slips = rng.choice([0, 0, 0.003, 0.008, 0.02])
        self.misspelt = rng.sample(list(MISSPELLINGS), rng.choice([0, 0, 0, 1, 2, 4]))

    def misspell(self, text: str) -> str:
        for word in self.misspelt:
            text = re.sub(rf"\b{word}\b", MISSPELLINGS[word], text)
        return re.sub(r"[a-z]{4,}", self._slip, text) if self.slips else text

    def _slip(self, match: re.Match) -> str:
        word = match[0]
        if self.rng.random() >= self.slips * 2:
            return word
        at = self.rng.randrange(1, len(word) - 1)
        here, following = word[at : at + 2]
        return (
            word[:at] + self.rng.choice([following + here, following, here * 2 + following]) + word[at + 2 :]
        )


class Writer:
    def __init__(self, rng: random.Random, voice: Voice, speller: Speller) -> None:
        self.rng, self.voice, self.speller = rng, voice, speller
        self.capitals = rng.random() < 0.88
        self.form = rng.choices(
            ["paragraph", "paragraphs", "lines", "bullets", "wrapped"], [60, 18, 9, 6, 7]
        )[0]
        self.last_stop = rng.random() < 0.85
        self.bold = rng.random() < 0.1
        self.quotes_question = rng.random() < 0.03
        self.keeps_prompt = rng.random() < 0.03
        self.brevity = rng.choice([0, 0, 0, 0.1, 0.25])

    def answer(self, rule: str, question: str) -> Prose:
        first, *rest = self.voice.say(rule).split()
        plan = [first, *(point for point in rest if self.rng.random() >= self.brevity)]
        prose = self.arrange([(point, self.sentence(point)) for point in plan])
        above = f"> {question}\n\n" * self.quotes_question + "YOUR ANSWER HERE\n\n" * self.keeps_prompt
        return Prose(above + prose.text, prose.points)

    def sentence(self, rule: str) -> str:
        text = re.sub(r"\b(\w+) \1\b", r"\1", " ".join(self.voice.say(rule).split()))
        text = re.sub(r"\b(\w+ly|just) (are|is)\b", r"\2 \1", text)
        text = re.sub(r"\ba (?=[aeio]|un)", "an ", text)
        return self._capitalise(self.speller.misspell(text))

    def _capitalise(self, text: str) -> str:
        if not self.capitals:
            return text
        return re.sub(r"(^|(?<!\.[eg])\. )([a-z])(?![ =]*[=\d])", lambda m: m[1] + m[2].upper(), text)

    def arrange(self, points: list[tuple[str | None, str]]) -> Prose:
        sentences = [words for _, words in points]
        if self.form == "bullets":
            text = "\n".join(f"- {sentence}" for sentence in sentences)
        elif self.form == "paragraphs":
            text = "".join(sentence + self.rng.choice([" ", "\n\n"]) for sentence in sentences).strip()
        elif self.form == "wrapped":
            text = textwrap.fill(" ".join(sentences), self.rng.randint(80, 120))
        else:
            text = ("\n" if self.form == "lines" else " ").join(sentences)
        if self.bold:
            text = re.sub(
                r"\b([Oo]rder 2|[Bb]ias|[Vv]ariance|No|overfitting)\b(?!\^)", r"**\1**", text, count=2
            )
        return Prose(text if self.last_stop else text.removesuffix("."), tuple(points))

    def swap_words(self, text: str, rate: float) -> str:
        def swapped(match: re.Match) -> str:
            if self.rng.random() >= rate:
                return match[0]
            other = self.rng.choice(OTHER_WORDS[match[0].lower()])
            return other[0].upper() + other[1:] if match[0][0].isupper() else other

        return KNOWN_WORDS.sub(swapped, text)

    def paraphrase(self, prose: Prose, rate: float) -> Prose:
        """The same sentences with some words changed, some clauses turned round, and perhaps one left out."""
        points = [(rule, self._turn(self.swap_words(words, rate), rate)) for rule, words in prose.points]
        if len(points) > 3 and self.rng.random() < rate:
            del points[self.rng.randrange(1, len(points))]
        return self.arrange(points)

    def _turn(self, sentence: str, rate: float) -> str:
        clauses = re.fullmatch(r"([^,.:;]{15,}),? (because|since) ([^,.:;]+)\.", sentence)
        if not clauses or self.rng.random() >= rate:
            return sentence
        claim, link, cause = clauses.groups()
        claim = claim if claim.startswith(("I ", "I'")) else claim[0].lower() + claim[1:]
        return self._capitalise(self.rng.choice([f"{link} {cause}, {claim}.", f"{cause}, so {claim}."]))

    def rewrite(self, prose: Prose) -> Prose:
        """The same points in the same order, mostly in the student's own words."""
        return self.arrange(
            [
                (rule, self.sentence(rule) if rule and self.rng.random() < 0.65 else words)
                for rule, words in self.paraphrase(prose, 0.75).points
            ]
        )
