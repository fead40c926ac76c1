"""Who is who: pairs the people of a download, a roster and the course, and never guesses between two."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

Left = TypeVar("Left", bound=Hashable)
Right = TypeVar("Right", bound=Hashable)

# Kinds of id that last for a course, the most dependable first.
LASTING = ("canvas", "brightspace", "login", "sid", "email")
# Ids of no stated kind: a folder in a plain download, nbgrader's id and its lms_user_id.
UNTYPED = ("folder", "id", "lms")


def participant(assignment: str) -> str:
    """The kind of id that holds for one assignment only: Moodle's number, Canvas's anonymous token."""
    return f"participant in {assignment}"


@dataclass(frozen=True)
class Person:
    """A name, and the ids by which an LMS or the course knows someone."""

    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)  # by kind

    def updated(self, newer: "Person") -> "Person":
        return Person(newer.name or self.name, self.ids | newer.ids)

    def __str__(self) -> str:
        first_id = next(iter(self.ids.values()), "")
        return f"{self.name} ({first_id})" if self.name and first_id else self.name or first_id


def person(name: str = "", ids: Mapping[str, str] | None = None) -> Person:
    """Make a Person, leaving out empty ids. A login that is an email address counts as the email too."""
    given = {kind: value.strip() for kind, value in (ids or {}).items() if value.strip()}
    if "@" in given.get("login", ""):
        given.setdefault("email", given["login"])
    return Person(" ".join(name.split()), given)


def fold(text: str) -> str:
    """Return a form for comparing names and ids, in which case and the encoding of accents make no difference."""
    return unicodedata.normalize("NFKC", text).casefold()


def words(name: str) -> list[str]:
    return [word for word in re.split(r"[\s,._'’-]+", fold(name)) if word]


def name_variants(someone: Person) -> set[str]:
    """Return forms of the name in which the order of its words makes no difference.

    One form includes the login, which some Brightspace sites put in front of the name.
    """
    names = [someone.name, f"{someone.ids.get('login', '')} {someone.name}"] if someone.name else []
    return {" ".join(sorted(words(name))) for name in names}


def pair(
    left: Mapping[Left, Person], right: Mapping[Right, Person], assignment: str, *, by_name: bool = True
) -> dict[Left, Right]:
    """Who on the left is who on the right, by ids first and by name last.

    A value counts only if one person on each side has it, and no better id tells the two apart.
    """
    typed = (participant(assignment), *LASTING)
    open_to_all = ("canvas", "login", "sid", "email", *UNTYPED)

    def values(*kinds: str) -> Callable[[Person], set[str]]:
        return lambda someone: {fold(someone.ids[kind]) for kind in kinds if kind in someone.ids}

    def exact_folder(someone: Person) -> set[str]:
        return {someone.ids["folder"]} if "folder" in someone.ids else set()

    rounds: list[tuple[Callable[[Person], set[str]], Callable[[Person], set[str]], tuple[str, ...]]] = [
        *((values(kind), values(kind), typed[:rank]) for rank, kind in enumerate(typed)),
        (exact_folder, exact_folder, typed),
        (values(*UNTYPED), values(*open_to_all), typed),
        (values(*open_to_all), values(*UNTYPED), typed),
        *([(name_variants, name_variants, typed)] if by_name else []),
    ]
    pairs: dict[Left, Right] = {}
    taken: set[Right] = set()
    for left_values, right_values, must_agree in rounds:
        on_right = _sole_holders(right, right_values)
        for value, one in _sole_holders(left, left_values).items():
            if value not in on_right or one in pairs or (other := on_right[value]) in taken:
                continue
            if not _differ(left[one], right[other], must_agree):
                pairs[one] = other
                taken.add(other)
    return pairs


def _sole_holders(people: Mapping[Left, Person], values: Callable[[Person], set[str]]) -> dict[str, Left]:
    holders = defaultdict(list)
    for key, someone in people.items():
        for value in sorted(values(someone)):
            holders[value].append(key)
    return {value: keys[0] for value, keys in holders.items() if len(keys) == 1}


def _differ(one: Person, other: Person, kinds: Iterable[str]) -> bool:
    if not kinds and one.name and other.name:
        # Moodle numbers teams as it numbers participants, so only the name tells team 12 from participant 12.
        return not set(words(one.name)) & set(words(other.name))
    shared = [kind for kind in kinds if kind in one.ids and kind in other.ids]
    # A class list's ID passes for the login until a list gives the real one beside it.
    ours, theirs = ({fold(value) for value in someone.ids.values()} for someone in (one, other))
    if "login" in shared and (fold(one.ids["login"]) in theirs or fold(other.ids["login"]) in ours):
        shared.remove("login")
    return any(fold(one.ids[kind]) != fold(other.ids[kind]) for kind in shared)
