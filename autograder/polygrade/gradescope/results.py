"""Turns a result into Gradescope's results.json."""

from typing import Any

from polygrade.plan import Plan
from polygrade.records import Outcome, Status
from polygrade.score.results import Result, Score


def results_json(plan: Plan, result: Result, visibility: str) -> dict[str, Any]:
    """Students may resubmit, so scores and hidden checks show only as `visibility` says; visible checks, at once."""
    tests = {
        (master.name, cell.name): cell.points
        for master in plan.notebooks
        for cell in master.cells
        if cell.points is not None and not cell.written
    }
    scores = [score for score in result.scores if (score.notebook, score.cell) in tests]
    unknown = not scores or any(score.points is None or score.held for score in scores)
    entries: list[dict[str, Any]] = []
    for number, score in enumerate(scores, start=1):
        name = score.cell if len(plan.notebooks) == 1 else f"{score.notebook}: {score.cell}"
        entry = {"name": name, "number": str(number), "output_format": "text"}
        if score.points is not None and visibility != "visible":
            entries.append(
                entry | _visible_part(score) | {"name": f"{name} (visible checks)", "visibility": "visible"}
            )
        passed = "passed" if score.outcome is Outcome.PASSED else "failed"
        points = {
            "score": score.points or 0,
            "max_score": tests[score.notebook, score.cell],
            "status": passed,
        }
        entries.append(entry | points | {"output": score.hint, "visibility": visibility})
    return {
        "score": sum(score.points or 0 for score in scores),
        "output": _message(result, unknown),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": result.status, "notes": [note.text for note in result.notes]},
        "tests": entries,
    }


def _visible_part(score: Score) -> dict[str, str]:
    if score.visible_failure is None:
        return {"status": "passed", "output": ""}
    return {"status": "failed", "output": score.visible_failure}


def _message(result: Result, unknown: bool) -> str:
    """Notes about files are the student's own business; others may tell of hidden tests."""
    causes = [note.text for note in result.notes if note.status in (Status.UNREADABLE, Status.MISSING)]
    if causes:
        return f"Your work could not be graded, so this score is not your grade: {'; '.join(causes)}. Please resubmit."
    if unknown:
        return "Some tests could not be run, so this score is not your grade. Please tell your instructor."
    return "Written answers are marked separately."
