"""What a simulated student does to a copied answer before handing it in."""

import re
from dataclasses import replace

from . import rewrites
from .coding import MARKER, RESERVED, Code, Coder
from .writing import Prose, Writer

# For each level of effort, the chance that a copier takes up each disguise. They are applied in this order.
EFFORTS: dict[str, dict[str, float]] = {
    "none": {},
    "light": {"rename": 0.8, "remove comments": 0.4, "add comments": 0.3, "reformat": 0.3, "swap words": 0.8},
    "medium": {
        "split or inline": 0.4,
        "reorder": 0.6,
        "rename": 1,
        "remove comments": 0.4,
        "reword comments": 0.7,
        "add comments": 0.4,
        "reformat": 0.7,
        "paraphrase": 1,
    },
    "heavy": {
        "swap loop": 0.85,
        "split or inline": 0.95,
        "reorder": 0.85,
        "rename": 1,
        "remove comments": 0.6,
        "reword comments": 1,
        "add comments": 0.6,
        "reformat": 1,
        "rewrite": 1,
    },
}
COMMENT = re.compile(r" *#+.*")


class Disguiser:
    """One copier, who treats most answers in the same way."""

    def __init__(self, coder: Coder, writer: Writer, effort: str) -> None:
        self.coder, self.writer, self.rng = coder, writer, coder.rng
        self.chosen = [name for name, chance in EFFORTS[effort].items() if self.rng.random() < chance]
        self.renames = self.rng.uniform(0.4, 0.9) if effort == "light" else self.rng.uniform(0.8, 1.2)
        self.own_names: set[str] = set()  # those that the copier has brought into the present answer
        self.alters_names = self.rng.random() < (0.5 if effort == "light" else 0.15)

    def disguise(self, answer: Code | Prose, function: str) -> tuple[Code | Prose, list[str]]:
        """The answer as handed in, and the disguises that changed it."""
        used = []
        self.own_names.clear()
        for name in self.chosen:
            if self.rng.random() < 0.92:
                changed = (
                    self._code(name, answer, function)
                    if isinstance(answer, Code)
                    else self._prose(name, answer)
                )
                used += [name] * (changed.text != answer.text)
                answer = changed
        return answer, used

    def _prose(self, disguise: str, prose: Prose) -> Prose:
        match disguise:
            case "swap words":
                points = [(rule, self.writer.swap_words(words, 0.25)) for rule, words in prose.points]
                return self.writer.arrange(points)
            case "paraphrase":
                return self.writer.paraphrase(prose, 0.55)
            case "rewrite":
                return self.writer.rewrite(prose)
        return prose

    def _code(self, disguise: str, code: Code, function: str) -> Code:
        text, roles, rng = code.text, dict(code.roles), self.rng
        taken = RESERVED | set(re.findall(r"\w+", COMMENT.sub("", text)))

        def new_name(role: str) -> str:
            name = self.coder.name(role, taken.__contains__)
            taken.add(name)
            self.own_names.add(name)
            roles[name] = role
            return name

        def other_name(old: str) -> str:
            if old in self.own_names or rng.random() >= self.renames:
                return old
            if old in roles and (len(old) < 3 or not self.alters_names):
                return new_name(roles[old])
            while (name := self._altered(old)) in taken:
                old = name
            taken.add(name)
            return name

        match disguise:
            case "swap loop":
                text = rewrites.swap_loop(text, new_name)
            case "split or inline":
                if rng.random() < 0.5:
                    text = rewrites.inline(text, lambda _: rng.random() < 0.7, 120)
                for _ in range(rng.randint(1, 3) if text == code.text else 0):
                    text = rewrites.split(text, rng, new_name)
            case "reorder":
                for _ in range(rng.choice([1, 1, 3])):
                    text = rewrites.reorder(text, rng)
            case "rename":
                text = rewrites.rename(text, function, other_name)
            case "remove comments":
                text = COMMENT.sub("", re.sub(r"(?m)^ *#.*\n", "", text)).rstrip()
            case "reword comments":
                text = self._reword_comments(text)
            case "add comments":
                text = self.coder.comment(text, max(self.coder.comment_rate, 0.35))
            case "reformat":
                text = self.coder.layout.apply(text, rng)
        return replace(code, text=text, roles=roles)

    def _altered(self, name: str) -> str:
        """A name that is barely changed."""
        joined = name.replace("_", "") if "_" in name.strip("_") else f"{name}_"
        return self.rng.choice([f"my_{name}", f"{name}_val", f"{name}1", f"{name}2", joined])

    def _reword_comments(self, text: str) -> str:
        lines = text.split("\n")
        for number, line in enumerate(lines):
            before, sign, words = line.partition("#")
            if sign and MARKER not in line and not re.match(r"#* ?(print|raise)", words):
                subject = before if before.strip() else "".join(lines[number + 1 : number + 2])
                lines[number] = before + (
                    self.coder.remark(subject) or sign + self.writer.swap_words(words, 1)
                )
        return "\n".join(lines)
