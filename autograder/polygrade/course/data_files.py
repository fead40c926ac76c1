"""Tells which files in the course's data/ folder a text names."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import PurePosixPath

# Not within a longer name, nor after a folder: `train/x.csv` and `train_x.csv` do not name `x.csv`.
_STARTS = r"(?<![\w.-])(?<!\w/)"
_ENDS = r"(?![\w-]|\.\w)"


def named_in(text: str, paths: Collection[str], beside: Collection[str] = ()) -> list[str]:
    """Those of `paths`, given from data/, that the text has in full, or by an ending that no other has.

    The files `beside` the notebook count as others: their names mean them.
    """
    counts = Counter(
        ending for path in {*paths, *(f"./{one}" for one in beside)} for ending in _endings(path)
    )

    def is_named(path: str) -> bool:
        plain = [one for one in _endings(path) if counts[one] == 1 or (one == path and one not in beside)]
        forms = [rf"\bdata/{re.escape(path)}", *(_STARTS + re.escape(ending) for ending in plain)]
        return PurePosixPath(path).name in text and any(re.search(form + _ENDS, text) for form in forms)

    return [path for path in paths if is_named(path)]


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
