"""Decides checks on the instructor's side when polygrade is not the one running: in a master, or in stock nbgrader."""

import json
import os
import shutil
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from polylab import grader_link
from polylab.cases import Inputs
from polylab.compare import Mismatch
from polylab.diagnosis import Evidence, known_mistake
from polylab.judge import Claim, Comparison, find_criterion, mistaken_results

_seen: Counter[str] = Counter()


def decide(claim: Claim) -> None:
    """Raise Mismatch unless a hidden case earns all of its points."""
    is_marking = claim["reference"] == grader_link.SOLUTION and _is_marking()
    comparison = Comparison(_in_the_solution(claim) if is_marking else claim, _root() / "reference")
    finding = comparison.decide(claim)
    if finding.mismatch:
        hint = known_mistake([Evidence(finding.result, True, comparison.mistakes, comparison.tolerance)])
        raise Mismatch(hint, finding.mismatch.detail, named=True) if hint else finding.mismatch


def examples(reference: str, inputs: Inputs) -> list[dict[str, Any]]:
    """What a release would hold for a visible case, but without the other cases."""
    criterion = find_criterion(reference, _root() / "reference")
    return [{"inputs": inputs.encoded(), "mistakes": mistaken_results(criterion, inputs)}]


def is_solutions(digest: str) -> bool:
    return not _is_marking() or {"digest": digest} in _solutions_claims()


def _is_marking() -> bool:
    """Otherwise an author is running the master, whose answers are the solution."""
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def _root() -> Path:
    folders = [Path.cwd(), *Path.cwd().parents]
    return next((folder for folder in folders if (folder / "nbgrader_config.py").exists()), Path.cwd())


def _in_the_solution(claim: Claim) -> Claim:
    key = json.dumps(claim["case"])
    alike = [one for one in _solutions_claims() if json.dumps(one.get("case")) == key]
    _seen[key] += 1
    if len(alike) < _seen[key]:
        raise Mismatch("The check's inputs are not those that it has in the master.")
    return alike[_seen[key] - 1]


@cache
def _solutions_claims() -> list[Claim]:
    """From a run of the masters of the assignment that nbgrader is marking, in a copy of their folder."""
    import nbformat
    from nbclient import NotebookClient

    with tempfile.TemporaryDirectory(dir=_root(), prefix=".solution-") as parent:
        folder = shutil.copytree(_root() / "source" / Path.cwd().name, Path(parent, "work"))
        notebooks = [nbformat.read(path, 4) for path in sorted(Path(folder).glob("*.ipynb"))]
        environment = os.environ | {grader_link.MODE_VARIABLE: grader_link.RECORDING}
        for notebook in notebooks:
            NotebookClient(notebook, allow_errors=True).execute(cwd=str(folder), env=environment)
    outputs = [one for notebook in notebooks for cell in notebook.cells for one in cell.get("outputs", ())]
    sent = [output.get("data", {}).get(grader_link.CLAIM_MIME) for output in outputs]
    return [json.loads(text) for text in sent if text]
