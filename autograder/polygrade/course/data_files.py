"""Tells which files in the course's data/ folder a text names."""

import re
from collections import Counter
from collections.abc import Collection

_NOT_IN_A_WORD = r"(?<![\w.-])"
# Not in another folder than data/: `train/x.csv` does not name `x.csv`.
_AT_THE_TOP = rf"(?:(?<=\bdata/)|{_NOT_IN_A_WORD}(?<!\w/))"
_ENDS = r"(?![\w-]|\.\w)"


def named_in(text: str, paths: Collection[str]) -> list[str]:
    """Those of `paths`, given from data/, that the text has in full, or by a name that no other has."""
    names = Counter(_name(path) for path in paths)

    def is_named(path: str) -> bool:
        forms = [_AT_THE_TOP + re.escape(path)]
        forms += [_NOT_IN_A_WORD + re.escape(_name(path))] if names[_name(path)] == 1 else []
        return _name(path) in text and any(re.search(form + _ENDS, text) for form in forms)

    return [path for path in paths if is_named(path)]


def _name(path: str) -> str:
    return path.rpartition("/")[2]
