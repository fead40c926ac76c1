"""How a simulated student lays code out: spaces, quotes and blank lines."""

import keyword
import random
import re
from dataclasses import dataclass

TOKEN = re.compile(r"""( *)(#.*|f?"[^"]*"|f?'[^']*'|[\w.]+|\*\*|[-+]=|\S)""")


@dataclass(frozen=True)
class Layout:
    tight: frozenset[str]  # the signs that get no space
    spaced_keywords: bool
    quote: str
    blank_lines: float
    sloppiness: float

    @classmethod
    def draw(cls, rng: random.Random) -> "Layout":
        chances = {"**": 0.6, ":,": 0.35, "/ *": 0.25, "- +": 0.15, ",": 0.12, "= +=": 0.05}
        care = rng.choice([0.3, 1, 1, 1.7])
        tight = [sign for signs, p in chances.items() if rng.random() < p * care for sign in signs.split()]
        return cls(
            frozenset(tight),
            spaced_keywords=rng.random() < 0.14,
            quote=rng.choice('""\''),
            blank_lines=rng.choice([0, 0, 0.1, 0.25, 0.5]),
            sloppiness=rng.choice([0, 0, 0.02, 0.05, 0.12]),
        )

    def apply(self, code: str, rng: random.Random) -> str:
        lines: list[str] = []
        for line in filter(str.strip, code.split("\n")):
            last = lines[-1].strip() if lines else "#"
            starts_step = re.match(r"\s*(#|for |return |def )", line)
            chance = self.blank_lines * (1.8 if starts_step else 0.35)
            if not (last.startswith("#") or last.endswith(":")) and rng.random() < chance:
                lines.append(rng.choice(["", "    "]))
            lines.append(line if line.startswith("def ") else self._line(line, rng))
        return "\n".join(lines)

    def _line(self, line: str, rng: random.Random) -> str:
        text, previous, depth, pending = "", "", 0, None
        for space, token in TOKEN.findall(line):
            if pending is not None and not token.startswith("#"):
                space = pending
            pending = None
            follows_value = re.search(r"[\w)\]]$", previous) and not keyword.iskeyword(previous)
            slips = rng.random() < self.sloppiness
            if token == ",":
                tight = "," in self.tight or (previous == ":" and ":," in self.tight)
                pending = " " * (tight == slips)
            elif token == "=" and depth:
                space = pending = " " * (self.spaced_keywords != slips)
            elif token in ("**", "*", "/", "-", "+", "=", "+=") and follows_value:
                space = pending = " " * ((token in self.tight) == slips)
            elif token[0] in "\"'":
                token = self.quote + token[1:-1] + self.quote
            depth += (token in ("(", "[")) - (token in (")", "]"))
            text, previous = text + space + token, token
        return text + " " * (rng.random() < self.sloppiness)
