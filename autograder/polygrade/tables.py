"""Reads a table as an LMS wrote it, or as a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import EncodingDetector

from polygrade.errors import UserError
from polygrade.plan import MB

MAX_MB = 50
TITLE_LINES = 50
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


@dataclass(frozen=True)
class Table:
    """A table's cells, with what is needed to write it back in the same form."""

    rows: list[list[str]]  # from the headings down, without empty rows
    numbers: list[int]  # of each row, as a spreadsheet shows it: a cell may span lines of the file
    # How the file was saved
    encoding: str
    delimiter: str
    newline: str


def read_table(path: Path, are_headings: Callable[[list[str]], object], otherwise: str) -> Table:
    """Return the table that starts at the first line whose cells `are_headings` accepts.

    Raises UserError if the file is too large, not Unicode or malformed. If it has no such line, the error says
    "PATH is `otherwise`".
    """
    if path.stat().st_size > MAX_MB * MB:
        raise UserError(f"{path} is over {MAX_MB} MB, too large for a table.")
    body, marked_as = EncodingDetector.strip_byte_order_mark(path.read_bytes())
    try:
        text = body.decode(marked_as or "utf-8")
    except UnicodeDecodeError:
        raise UserError(
            f'{path} is not in UTF-8, so its text cannot be read. Open it in a spreadsheet, save it as "CSV UTF-8", '
            "and name that file."
        ) from None
    lines = io.StringIO(text, newline="").readlines()
    start = next(
        (at for at, line in enumerate(lines[:TITLE_LINES]) if are_headings(line.split(_delimiter(line)))),
        None,
    )
    if start is None:
        raise UserError(f"{path} is {otherwise}")
    headings, delimiter = lines[start], _delimiter(lines[start])
    is_spaced = headings.count(f"{delimiter} ") == headings.count(delimiter)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    found, at = {}, 0
    try:
        at = len(list(csv.reader(lines[:start], delimiter=delimiter)))
        for cells in reader:
            at += 1
            if any(cell.strip() for cell in cells):
                found[at] = cells
    except csv.Error as error:
        raise UserError(f"{path}, row {at + 1}: {error}.") from None
    encoding = {None: "utf-8", "utf-8": "utf-8-sig"}.get(marked_as, "utf-16")
    newline = "\r\n" if "\r\n" in text else "\n"
    return Table(list(found.values()), list(found), encoding, delimiter, newline)


def as_text(value: str) -> str:
    """Return the value with an apostrophe in front, if a spreadsheet would otherwise run it as a formula."""
    return f"'{value}" if value.lstrip(" ").startswith(FORMULA_STARTS) else value


def number(value: float, decimals: int = 4) -> str:
    """Return the value as text, rounded, with no trailing zeros."""
    return f"{round(value, decimals) + 0.0:.{decimals}f}".rstrip("0").rstrip(".")


def from_text(cell: str) -> str:
    """Undo `as_text`, where the spreadsheet has not."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def _delimiter(line: str) -> str:
    return max(",;\t", key=re.sub(r'"[^"]*"', "", line).count)
