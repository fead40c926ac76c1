"""The plain text of notebook cells. Unlike rendering them, this needs no slow library."""

import re
from typing import Any

LONGEST_TEXT = 50_000  # characters; longer text is shown unformatted, by its start and its end
_DOCSTRING = re.compile(r'\s*+(?:"""|\'\'\')\s*+(.{1,300}?)(?:"""|\'\'\'|\n)')


def joined(text: Any) -> str:
    """Return a notebook's text as one string, whether it was stored so or as a list of lines."""
    return "".join(text)


def shorten(text: str, longest: int = LONGEST_TEXT) -> str:
    """Return the text or, if it is over `longest` characters, its start and end with a note between them."""
    if len(text) <= longest:
        return text
    return (
        f"{text[: longest // 2]}\n[… {len(text) - longest:,} characters left out …]\n{text[-longest // 2 :]}"
    )


def purpose(cell: dict[str, Any]) -> str:
    """What a test cell says that it checks, in its opening docstring."""
    found = _DOCSTRING.match(joined(cell["source"])) if cell["cell_type"] == "code" else None
    return found[1].replace("`", "") if found else ""
