"""Finds the random values that Jupyter leaves in a notebook. Two files share one only if they have a common past."""

import json
import re
from collections.abc import Iterator, Set
from typing import Any

from polygrade.repair.parse import parse_notebook

# As JupyterLab, VS Code, nbformat and Colab draw them. Converters also write ids such as `cell-12` and `00000007`.
_RANDOM_ID = re.compile(r"(?!0000)[0-9a-f]{8}(-[0-9a-f-]{27})?|(?=.*[a-z])(?=.*[A-Z])[\w-]{12}")
_ADDRESS = re.compile(r" at (0x0*[1-9a-fA-F][0-9a-fA-F]{10,15})\b")  # shorter ones recur by chance
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3,9}|\b1\d{12}\b")
_TIMINGS = ("execution", "ExecuteTime", "executionInfo")  # JupyterLab's, the classic notebook's, Colab's


def artefacts(notebook: bytes, added: Set[str]) -> Iterator[str]:
    """Yield a description of each random value in a readable notebook.

    `added` holds the texts of the cells that its student added.
    """
    cells = json.loads(notebook).get("cells", [])
    if added:
        for cell in parse_notebook(notebook):
            if cell.source in added and not cell.name and _RANDOM_ID.fullmatch(cell.cell_id):
                yield f"an added cell with the random id {cell.cell_id}"
    for raw in cells:
        metadata = raw.get("metadata")
        timings = (
            [metadata[name] for name in _TIMINGS if name in metadata] if isinstance(metadata, dict) else []
        )
        if timings and (times := sorted(set(_TIME.findall(str(timings))))):
            # One time alone recurs in a large class, so it counts only for the same text.
            start = "".join(map(str, raw.get("source") or "")).strip().partition("\n")[0][:30]
            yield f"a run of the cell “{start}” timed at {' to '.join(dict.fromkeys([times[0], times[-1]]))}"
        for output in raw["outputs"] if isinstance(raw.get("outputs"), list) else ():
            texts = [_field(output, "text"), _field(_field(output, "data"), "text/plain")]
            for address in _ADDRESS.findall(str(texts))[:5]:
                yield f"an output with the memory address {address}"


def _field(record: Any, name: str) -> Any:
    return record.get(name) if isinstance(record, dict) else None
