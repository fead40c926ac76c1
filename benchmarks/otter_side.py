"""Grades a plain-assert assignment with `otter run`, each test cell becoming one Otter test."""

import json
import textwrap
from pathlib import Path

from classes import timed


def grade_with_otter(otter: Path, root: Path, assignment: str) -> tuple[float, dict[tuple[str, str], float]]:
    """The seconds taken, and the score for each student and test."""
    (master,) = (root / "source" / assignment).glob("*.ipynb")
    (root / "tests").mkdir()
    names = set()
    for cell in json.loads(master.read_text())["cells"]:
        meta = cell["metadata"].get("nbgrader", {})
        if meta.get("grade") and not meta["solution"]:
            names.add(meta["grade_id"])
            test = f"""
                from otter.test_files import test_case
                OK_FORMAT = False
                name = {meta["grade_id"]!r}
                @test_case(points={meta["points"]})
                def test(env):
                    exec({"".join(cell["source"])!r}, dict(env))
            """
            (root / "tests" / f"{meta['grade_id']}.py").write_text(textwrap.dedent(test))
    timed(root, otter, "generate", "--output-path", "autograder.zip")
    seconds, scores = 0.0, {}
    for path in sorted(root.glob(f"submitted/*/{assignment}/*.ipynb")):
        # Otter keeps its tests outside the notebook.
        notebook = json.loads(path.read_text())
        notebook["cells"] = [
            c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("grade_id") not in names
        ]
        path.write_text(json.dumps(notebook))
        seconds += timed(
            root, otter, "run", "--autograder", "autograder.zip", "--output-dir", ".", path
        ).seconds
        for test in json.loads((root / "results.json").read_text())["tests"]:
            if test["name"] in names:
                scores[path.parts[-3], test["name"]] = test["score"]
    return seconds, scores
