"""Prints text that may come from students."""

import sys
from collections.abc import Iterable


def printable(text: str) -> str:
    """Return the text with `?` for each control character, so that a student's text cannot steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def print_list(title: str, lines: Iterable[object]) -> None:
    """Print a title with a count, and the lines below it, made printable. Prints nothing if there are none."""
    shown = [printable(str(line)) for line in lines]
    if shown:
        text, encoding = "\n  ".join([f"{title} ({len(shown)}):", *shown]), sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, errors="backslashreplace").decode(encoding))
