"""Looks for solutions, hidden tests and rubrics in what is about to be handed out."""

import re
from collections.abc import Iterator, Mapping

from polygrade.plan import MasterCell, MasterNotebook
from polygrade.repair.match import normalised

# Looser than nbgrader's own markers, to catch the misspelt one that it passes over.
_MARKER = re.compile(
    r"(?im)^[\W_]*(begin|end)[ _]+(solution|hidden[ _]*test|mark(?:ing)?[ _]*scheme)s?[\W_]*$"
)
_MARKER_IN_FILE = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
TELLING_CHARS = 60  # a shorter secret, such as `return x`, may recur by chance


def find_leaks(notebooks: list[MasterNotebook], files: Mapping[str, bytes]) -> Iterator[str]:
    """Yield a line for each solution, hidden test or rubric that the released cells or `files` would reveal."""
    places = {name: normalised(data.decode(errors="ignore")) for name, data in files.items()}
    places |= {
        f"{cell.label} of {notebook.name}.ipynb": normalised(cell.released)
        for notebook in notebooks
        for cell in notebook.cells
    }
    yield from (
        f"{name} is a copy of a master" for name, data in files.items() if _MARKER_IN_FILE.search(data)
    )
    for notebook in notebooks:
        for cell in notebook.cells:
            where = f"{cell.label} of {notebook.name}.ipynb"
            ends = [marker[1].lower() for marker in _MARKER.finditer(cell.solution)]
            if _MARKER.search(cell.released) or ends.count("begin") != ends.count("end"):
                yield f"{where} has a misspelt or unpaired BEGIN or END line"
            if ".judged_by(" in cell.released:
                yield f"{where} has a hidden check outside BEGIN HIDDEN TESTS and END HIDDEN TESTS"
            for secret in _secrets(cell):
                yield from (
                    f"{name} holds what is hidden in {where}"
                    for name, text in places.items()
                    if secret in text
                )


def without_markers(source: str) -> str:
    """Return the source without its BEGIN and END lines. What lies between them stays."""
    return "\n".join(line for line in source.split("\n") if not _MARKER.match(line))


def _secrets(cell: MasterCell) -> list[str]:
    """Each region between markers, or the whole of an answer that has none."""
    regions = _MARKER.split(cell.solution)[3::6] or (
        [cell.solution] if cell.solution != cell.released else []
    )
    return [text for text in map(normalised, regions) if len(text) >= TELLING_CHARS]
