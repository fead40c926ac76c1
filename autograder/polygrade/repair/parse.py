"""Reads a student's notebook, asking for no more than a list of cells with text."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import nbformat
from nbgrader.utils import compute_checksum

MAX_CELLS = 2000
MAX_SOURCE_CHARS = 2_000_000
_CONFLICT = re.compile(rb"^(<{7}|>{7}) ", re.MULTILINE)
_PASTED = re.compile(r"(data:image/[\w.+-]+;base64,)[A-Za-z0-9+/=]+")
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"pk\x03": "an archive",
}


class Unreadable(Exception):
    """A file is not a usable notebook. The message completes the sentence "The file ..."."""


@dataclass(frozen=True)
class StudentCell:
    """A cell as it was handed in, with every field made to have its proper type."""

    cell_type: str
    source: str
    name: str  # nbgrader's grade_id, or ""
    cell_id: str
    attachments: dict[str, dict[str, str]]
    settings: dict[str, Any]  # nbgrader's metadata
    skipped: bool

    @cached_property
    def untouched(self) -> bool:
        """Whether its checksum shows it as released, even if the master has changed since."""
        cell = {"source": self.source, "cell_type": self.cell_type, "metadata": {"nbgrader": self.settings}}
        try:
            return bool(compute_checksum(nbformat.from_dict(cell)) == self.settings["checksum"])
        except (TypeError, LookupError, AttributeError, ValueError):
            return False

    @property
    def was_locked(self) -> bool:
        return bool(self.settings.get("locked") or self.settings.get("grade")) and not self.settings.get(
            "solution"
        )


def parse_notebook(data: bytes) -> list[StudentCell]:
    """Return the cells of a notebook file, of format 3 or 4. Raises Unreadable if it is none, or too large."""
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError):
        raise Unreadable(_cause(data)) from None
    try:
        if "worksheets" in notebook:
            notebook = nbformat.convert(nbformat.v3.to_notebook_json(notebook), 4)
        if len(notebook["cells"]) > MAX_CELLS:
            raise Unreadable(f"has more than {MAX_CELLS} cells")
        cells = [_cell(cell) for cell in notebook["cells"]]
    except (TypeError, LookupError, AttributeError, ValueError, nbformat.ValidationError):
        raise Unreadable("is not a notebook") from None
    if sum(len(without_pictures(cell.source)) for cell in cells) > MAX_SOURCE_CHARS:
        raise Unreadable(f"has more than {MAX_SOURCE_CHARS:,} characters of text and code")
    return cells


def without_pictures(source: str) -> str:
    """The text with each pasted picture cut down to a token, since a photo is megabytes of base 64."""
    return _PASTED.sub(r"\1AA", source) if "base64," in source else source


def _cause(data: bytes) -> str:
    start = data[:200].removeprefix(b"\xef\xbb\xbf").lstrip()
    if not start:
        return "is empty"
    for signature, kind in _OTHER_FORMATS.items():
        if start.lower().startswith(signature.lower()):
            return f"is {kind}, not a notebook"
    if _CONFLICT.search(data):
        return "has merge conflict markers"
    return "is cut short or corrupt" if start.startswith(b"{") else "is not a notebook"


def _cell(cell: dict[str, Any]) -> StudentCell:
    metadata = _mapping(cell.get("metadata"))
    settings = _mapping(metadata.get("nbgrader"))
    source, cell_type = _text(cell.get("source")), _text(cell.get("cell_type"))
    return StudentCell(
        cell_type=cell_type if cell_type in ("code", "raw") else "markdown",
        source=source.replace("\r\n", "\n"),
        name=_text(settings.get("grade_id")),
        cell_id=_text(cell.get("id") or metadata.get("id")),  # Colab keeps it in the metadata
        attachments={
            _text(name): {_text(mime): _text(data) for mime, data in _mapping(forms).items()}
            for name, forms in _mapping(cell.get("attachments")).items()
        },
        settings=settings,
        skipped=isinstance(metadata.get("tags"), list) and "skip-execution" in metadata["tags"],
    )


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    """nbformat stores text as a string or as a list of lines."""
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return text.encode(errors="replace").decode()
