"""Leaves out the parts of a grade that lower it most: the worst assignments of a term, or voided questions."""

from collections.abc import Collection, Mapping
from typing import TypeVar

Key = TypeVar("Key")
ROUNDING = 1e-12


def best_share(
    parts: Mapping[Key, tuple[float, float]], optional: Collection[Key], most: int
) -> tuple[float, list[Key]]:
    """The highest share that leaving out at `most` of the `optional` parts can give, and those left out.

    Each part is what was earned and what it weighs, which is above 0. One part always stays.
    """
    share = sum(earned for earned, _ in parts.values()) / sum(weight for _, weight in parts.values())
    while True:  # Dinkelbach's iteration: what lies furthest below the present share goes
        surplus = {key: earned - share * weight for key, (earned, weight) in parts.items() if key in optional}
        below = [key for key in sorted(surplus, key=surplus.__getitem__) if surplus[key] <= ROUNDING]
        left_out = below[: min(most, len(parts) - 1)]
        kept = [part for key, part in parts.items() if key not in left_out]
        better = sum(earned for earned, _ in kept) / sum(weight for _, weight in kept)
        if better <= share + ROUNDING:
            return better, left_out
        share = better
