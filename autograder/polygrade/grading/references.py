"""Makes the judge's comparisons for a plan, with the course's reference/ folder on whichever machine this is."""

import threading
from pathlib import Path
from tempfile import TemporaryDirectory

from polygrade.course.materials import digest
from polygrade.folders import write_files
from polygrade.plan import MasterNotebook, Plan
from polygrade.score.cases import require_whole_points
from polylab.judge import Comparison

_folders: dict[str, TemporaryDirectory[str]] = {}  # by their contents; they go when the process ends
_lock = threading.Lock()


def reference_folder(plan: Plan) -> Path | None:
    """A copy of reference/ that only this user can open, so that its modules find their data by `__file__`."""
    if not plan.references:
        return None
    with _lock:
        if (key := digest(plan.references)) not in _folders:
            copy = TemporaryDirectory(prefix="polygrade-reference-")
            write_files(Path(copy.name, "reference"), plan.references)
            _folders[key] = copy
    return Path(_folders[key].name, "reference")


def comparisons_for(plan: Plan, master: MasterNotebook) -> dict[str, list[Comparison]]:
    """The hidden cases of each test, by its id. Raises CriterionError if one is faulty."""
    public = "\n".join(cell.released for cell in master.cells)
    found = {}
    for cell in master.cells:
        if cell.model and cell.model.claims:
            folder = reference_folder(plan)
            found[cell.name] = [Comparison(claim, folder, public) for claim in cell.model.claims]
            if not cell.model.raised:
                require_whole_points(found[cell.name], cell.points or 0, cell.name)
    return found
