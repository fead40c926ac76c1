r"""The grammars from which simulated students draw their code and prose.

A rule is `name: a|b|c` on one line, or `name:` and then one alternative after each `- `, continued on indented
lines. An alternative after `! ` is a mistake. `name*:` is a habit: a student mostly makes the same choice.
Earlier alternatives are more popular. Inside an alternative:

    {a|b}         a choice                 %    the rule's argument
    @name         another rule             &    the argument, in brackets if it needs them
    @name<text>   one with an argument     \c   the character c itself
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
TOKEN = re.compile(r"\\.|@\w+<?|[{|}>%&]|[^\\@{|}>%&]+|@")
KEEPS_HABIT = 0.9


@dataclass(frozen=True)
class Rule:
    right: list[list]
    wrong: list[list]
    skew: float
    is_habit: bool = False


@dataclass(frozen=True)
class Call:
    name: str
    argument: list


@dataclass(frozen=True)
class Argument:
    as_operand: bool


@cache
def _weights(count: int, skew: float) -> list[float]:
    return list(accumulate(rank**-skew for rank in range(1, count + 1)))


def popular(rng: random.Random, options: Sequence[T], skew: float = 1.3) -> T:
    """One of the options, by Zipf's law."""
    return rng.choices(options, cum_weights=_weights(len(options), skew))[0]


def operand(expression: str) -> str:
    """The expression, in brackets if it has an operator outside any."""
    depth = 0
    for character in expression:
        depth += (character in "([") - (character in ")]")
        if not depth and character in " +-*@":
            return f"({expression})"
    return expression


def _parse(tokens: Iterator[str], skew: float, end: str = "") -> list[list]:
    alternatives: list[list] = [[]]
    for token in tokens:
        parts = alternatives[-1]
        if token == end:
            return alternatives
        if token == "|":
            alternatives.append([])
        elif token == "{":
            parts.append(Rule(_parse(tokens, skew, "}"), [], skew))
        elif token in "%&":
            parts.append(Argument(token == "&"))
        elif token.startswith("@") and token != "@":
            argument = _parse(tokens, skew, ">")[0] if token.endswith("<") else []
            parts.append(Call(token.strip("@<"), argument))
        else:
            parts.append(token.removeprefix("\\"))
    if end:
        raise ValueError(f"A rule lacks its closing {end}")
    return alternatives


def _read(file: str, skew: float) -> dict[str, Rule]:
    text = re.sub(r"(?m)^#.*\n", "", Path(__file__).with_name(file).read_text("utf-8"))
    rules = {}
    for name, star, line, rest in re.findall(r"(?m)^(\w+)(\*?): ?(.*)\n((?:[-! ] .*\n)*)", text):
        rule = rules[name] = Rule([], [], skew, is_habit=bool(star))
        listed = re.findall(r"(?m)^([-!]) (.*(?:\n  .*)*)", rest)
        for mark, body in [("-", line)] * bool(line) + listed:
            tokens = iter(TOKEN.findall(body.replace("\n  ", "\n")))
            (rule.right if mark == "-" else rule.wrong).extend(_parse(tokens, skew))
    return rules


# Code has a few favourite forms; wording is spread more evenly.
RULES = (
    _read("code.txt", 1.6) | _read("names.txt", 1.1) | _read("comments.txt", 0.85) | _read("prose.txt", 0.75)
)


@dataclass
class Voice:
    """One student's way through the grammars."""

    rng: random.Random
    mistakes: float
    habits: dict[str, list] = field(default_factory=dict)

    def say(self, name: str, argument: str = "") -> str:
        rule = RULES[name]
        if rule.is_habit and self.rng.random() < KEEPS_HABIT:
            return self.usual(name, argument)
        return self._join(self._choose(rule), argument)

    def usual(self, name: str, argument: str = "") -> str:
        """What the student says by habit."""
        if name not in self.habits:
            self.habits[name] = popular(self.rng, RULES[name].right, max(RULES[name].skew, 1.2))
        return self._join(self.habits[name], argument)

    def _choose(self, rule: Rule) -> list:
        errs = rule.wrong and self.rng.random() < self.mistakes
        return popular(self.rng, rule.wrong if errs else rule.right, rule.skew)

    def _join(self, parts: list, argument: str) -> str:
        text = ""
        for part in parts:
            if isinstance(part, str):
                text += part
            elif isinstance(part, Argument):
                text += operand(argument) if part.as_operand else argument
            elif isinstance(part, Rule):
                text += self._join(self._choose(part), argument)
            else:
                line = text.rpartition("\n")[2]
                indent = " " * (len(line) - len(line.lstrip()))
                text += self.say(part.name, self._join(part.argument, argument)).replace("\n", "\n" + indent)
        return text
