"""A simulated student's way of writing code."""

import keyword
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from . import rewrites
from .grammar import Voice
from .layout import Layout
from .writing import Speller

# What differs between the two lines of a pair.
SETS = [
    {"SET": "train", "COLUMN": "0", "COLOUR": '"black"', "LETTER": "k", "LABEL": '"Training set error"'},
    {"SET": "test", "COLUMN": "1", "COLOUR": '"red"', "LETTER": "r", "LABEL": '"Testing set error"'},
]
PAIRED = "|".join(SETS[0])
# The first pattern that a line matches names the rule for its comment.
TOPICS = {
    r"^diagnosis": "diagnosis",
    r"label ?= ?.T": "plot",
    r"[xy]label": "labels",
    r"polyfit|lstsq|\.fit\(": "fit",
    r"\bmse\(": "call",
    r"= ?(\[\]|list\(\)|np\.(zeros|empty|ones|full))": "empty",
    r"range\(.*max_order": "orders",
    r"^for ": "loop",
    r"var\(": "variance",
    r"(mean|average).*\*\*|\*\*.*mean|mean\(np\.(sq|pow)": "error",
    r"polyval": "predict",
    r"(mean|average)\(predictions|predictions\.mean": "centre",
    r"\*\*|square\(|power\(": "square",
    r"mean\(|average\(": "average",
    r"\w ?- ?[a-z]": "diff",
    r"(train|test|\w)\[.*:, ?[01]\]$": "columns",
    r"append": "store",
    r"np\.(as)?array\(|stack\(": "array",
    r"= ?(len\(|\w+\.shape)": "shape",
    r"^return": "return",
}
# The names of x and y come from one rule, as its first and second word.
MATCHING = {
    "paired_x": ("paired_xy", 0),
    "paired_y": ("paired_xy", 1),
    "name_xs": ("name_xys", 0),
    "name_ys": ("name_xys", 1),
}
# Names that a variable must not hide.
RESERVED = {
    *keyword.kwlist,
    "np",
    "plt",
    "mse",
    "data",
    "training_sets",
    "check",
    "plots",
    "ax",
    "fig",
    "rng",
}
MARKER = "# YOUR CODE HERE"


@dataclass(frozen=True)
class Code:
    """A cell's text less its docstring, and the role of each variable as the grammar names it."""

    text: str
    roles: dict[str, str] = field(default_factory=dict)
    has_docstring: bool = True


def _write_pairs(template: str, interleave: bool) -> str:
    def twice(lines: str) -> str:
        return "".join(re.sub(PAIRED, lambda m, words=words: words[m[0]], lines) for words in SETS)

    paired_line = rf".*(?:{PAIRED}).*\n"
    # A loop over one set is repeated whole, with the lines around it.
    if re.search(r"(?m)^for .*SET", template):
        interleave = False
    runs = paired_line if interleave else rf"(?:{paired_line})+"
    return re.sub(rf"(?m)^{runs}", lambda m: twice(m[0]), template + "\n").rstrip()


class Coder:
    def __init__(self, rng: random.Random, voice: Voice, speller: Speller) -> None:
        self.rng, self.voice, self.speller = rng, voice, speller
        self.layout = Layout.draw(rng)
        self.terseness = rng.choice([0, 0, 0.15, 0.4, 0.7, 0.95])
        self.interleaves = rng.random() < 0.6
        self.camel_case = rng.random() < 0.05
        self.comment_rate = rng.choice([0, 0, 0, 0, 0.05, 0.1, 0.2, 0.4, 0.7])
        self.comments_trail = rng.random() < 0.25
        self.comments_capital = rng.random() < 0.4
        self.hash = rng.choice(["# "] * 8 + ["#", "#", "## "])
        self.debug_rate = rng.choice([0, 0, 0, 0.1, 0.35])
        self.keeps_docstring = rng.random() < 0.93
        self.keeps_marker = rng.random() < 0.4
        self.keeps_raise = rng.random() < 0.08

    def answer(self, rule: str, signature: str) -> Code:
        """The student's own answer. `signature` is the function's first line, or empty if there is none."""
        template = _write_pairs(self.voice.say(rule), self.interleaves)
        template, roles = self._name_variables(template, set(re.findall(r"\w+", signature)))
        if not signature:
            text = self.comment(template, self.comment_rate)
            return Code(f"{MARKER}\n{text}" if self.keeps_marker else self.layout.apply(text, self.rng))
        above, _, body = template.rpartition("---\n")
        text = above + signature + "\n" + re.sub(r"(?m)^", "    ", body)
        text = self._shorten(text, roles)
        if self.rng.random() < 0.06:
            text = rewrites.reorder(text, self.rng)
        text = self.comment(self._debug(text), self.comment_rate)
        if self.keeps_marker and self.rng.random() < 0.9:
            text = text.replace(signature, f"{signature}\n    {MARKER}")
        if self.keeps_raise and self.rng.random() < 0.8:
            text += f"\n    {self.hash}raise NotImplementedError()"
        return Code(self.layout.apply(text, self.rng), roles, self.keeps_docstring)

    def scratch(self, rule: str) -> str:
        text, _ = self._name_variables(self.voice.say(rule), set())
        return self.layout.apply(text, self.rng)

    def name(self, role: str, is_taken: Callable[[str], bool]) -> str:
        """A free name for a variable of a role such as `coef` or `pred/train`."""
        kind, _, which = role.partition("/")
        rule = f"paired_{kind}" if which else f"name_{kind}"
        rule, place = MATCHING.get(rule, (rule, 0))
        words = dict(zip(("train", "test"), self.voice.usual("set_words").split(), strict=True))
        # Names that go together always match; others stray from habit now and then.
        say = self.voice.usual if which or rule == "name_xys" else self.voice.say
        name = say(rule, words.get(which, "")).split()[place]
        for attempt in range(2, 99):
            if self.camel_case:
                name = re.sub(r"(?<=[a-z])_([a-z])", lambda m: m[1].upper(), name)
            if name.isidentifier() and name not in RESERVED and not is_taken(name):
                return name
            other = Voice(self.rng, 0).say(rule, which).split()[place]
            name = other if attempt < 12 else f"{other}{attempt - 10}"
        raise ValueError(f"No name is free for {role}")

    def _name_variables(self, template: str, taken: set[str]) -> tuple[str, dict[str, str]]:
        names: dict[str, str] = {}

        def named(match: re.Match) -> str:
            if match[1] not in names:
                names[match[1]] = self.name(match[1], lambda name: name in taken or name in names.values())
            return names[match[1]]

        text = re.sub(r"~(\w+(?:/\w+)?)", named, template)
        return text, {name: role for role, name in names.items()}

    def _shorten(self, text: str, roles: dict[str, str]) -> str:
        """Fold steps together, treating train and test alike, and x and y."""
        steps = {name: re.sub(r"^y(s?)$", r"x\1", role.partition("/")[0]) for name, role in roles.items()}
        folded = {
            step for step in sorted(set(steps.values()) - {"mse"}) if self.rng.random() < self.terseness
        }
        for _ in range(3 if folded else 0):
            text = rewrites.inline(text, lambda name: steps.get(name) in folded, 115)
        return text

    def _debug(self, text: str) -> str:
        assignments = list(re.finditer(r"(?m)^( +)(\w+) = np\.(?!poly1d|polyn).*$", text))
        if not assignments or self.rng.random() >= self.debug_rate:
            return text
        line = self.rng.choice(assignments)
        prefix = self.hash if self.rng.random() < 0.75 else ""
        return (
            f"{text[: line.end()]}\n{line[1]}{prefix}{self.voice.say('debug', line[2])}{text[line.end() :]}"
        )

    def remark(self, line: str) -> str | None:
        """A comment on a line of code, if there is anything to say about it."""
        topic = next((topic for pattern, topic in TOPICS.items() if re.search(pattern, line.strip())), None)
        if topic is None:
            return None
        words = self.speller.misspell(
            self.voice.say(f"comment_{'aside' if self.rng.random() < 0.05 else topic}")
        )
        return self.hash + (words[0].upper() + words[1:] if self.comments_capital else words)

    def comment(self, text: str, rate: float) -> str:
        """Comment on about that share of the steps. The second line of a pair is no new step."""
        lines, previous = [], ""
        for line in text.split("\n"):
            calls = re.findall(r"\w+(?=\()|\[:", re.sub("set_[xy]", "", line.partition("=")[2] or line))[:1]
            is_step = "#" not in line + previous and not re.match(r"\s*(def |print)", line)
            repeats = calls and calls[0] in previous
            remark = is_step and not repeats and self.rng.random() < rate and self.remark(line)
            previous = line
            if remark and self.comments_trail:
                line = line + self.rng.choice([" ", "  "]) + remark
            elif remark:
                lines.append(line[: len(line) - len(line.lstrip())] + remark)
            lines.append(line)
        return "\n".join(lines)
