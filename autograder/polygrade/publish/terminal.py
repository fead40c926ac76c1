"""Prints the lists with which collect and export end."""

import sys
from collections.abc import Iterable


def print_list(title: str, lines: Iterable[object]) -> None:
    """Nothing for an empty list. Control characters in students' text never reach the terminal."""
    shown = ["".join(c if c.isprintable() else "?" for c in str(line)) for line in lines]
    if shown:
        text, encoding = "\n  ".join([f"{title} ({len(shown)}):", *shown]), sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, errors="backslashreplace").decode(encoding))
