"""Runs the solution, to learn whether each test can be passed, what it sends the judge, and what it replaces."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from polygrade.engine.grader import Grader
from polygrade.errors import UserError
from polygrade.plan import MasterCell, MasterNotebook, ModelRun, Plan, Role
from polygrade.records import Outcome
from polygrade.repair.rebuild import Rebuilt, solved
from polygrade.run.runner import Runner
from polygrade.run.steps import CellRun, Ending
from polygrade.score.results import Runs, Score
from polylab import grader_link
from polylab.judge import Comparison, CriterionError, References

MakeRunner = Callable[[Plan, str], Runner]
HINTS_VERSION = 1


@dataclass(frozen=True)
class SolutionRun:
    rebuilt: Rebuilt
    decided: Runs
    shown: Runs
    scores: list[Score]


def complete_plan(plan: Plan, make_runner: MakeRunner) -> tuple[Plan, list[SolutionRun]]:
    """The plan with each cell's `ModelRun` and the visible checks' hints, and how the solution ran."""
    try:
        with closing(make_runner(plan, grader_link.RECORDING)) as runner, ThreadPoolExecutor() as pool:
            grader, notebooks = Grader(plan, runner), [*map(solved, plan.notebooks)]
            passes = [pool.submit(run, notebooks, {}) for run in (grader.decide, grader.show)]
            runs = list(zip(*(one.result() for one in passes), strict=True))
            plan = replace(
                plan, notebooks=[_with_runs(one, *ran) for one, ran in zip(plan.notebooks, runs, strict=True)]
            )
            grader = Grader(plan, runner)
        solutions = [
            SolutionRun(notebook, decided, shown, grader.score(notebook, decided, shown))
            for notebook, (decided, shown) in zip(map(solved, plan.notebooks), runs, strict=True)
        ]
        hints = _hints(plan, solutions)
    except CriterionError as error:
        raise UserError(f"the master of {plan.assignment} is broken: {error}") from error
    shared = plan.shared_files | ({f"polylab/{grader_link.HINTS_FILE}": hints} if plan.shared_files else {})
    return replace(plan, notebooks=[*map(_with_failures, solutions)], shared_files=shared), solutions


def require_passing(plan: Plan) -> None:
    """Refuse a completed plan whose solution fails a test."""
    for master in plan.notebooks:
        for cell in master.cells:
            if cell.model and cell.model.failure:
                raise UserError(
                    f"{plan.assignment}/{master.name}.ipynb: its own solution fails the test {cell.name} "
                    f"({cell.model.failure}). Mend the solution or the test."
                )


def _with_runs(master: MasterNotebook, decided: Runs, shown: Runs) -> MasterNotebook:
    def model(cell: MasterCell, run: CellRun, seen: CellRun) -> ModelRun:
        claims = [claim for claim in run.claims if "right" not in claim and cell.role is Role.TEST]
        return ModelRun(
            claims=[{key: claim[key] for key in ("reference", "args", "kwargs")} for claim in claims],
            replaced=tuple(run.replaced),
            replaced_when_shown=tuple(seen.replaced),
            writes_to_stderr=bool(run.stderr),
            obstacles=tuple(text for _, text in run.obstacles + seen.obstacles),
        )

    cells = [
        replace(cell, model=model(cell, decided.get(place, CellRun()), shown.get(place, CellRun())))
        for place, cell in enumerate(master.cells)
    ]
    return replace(master, cells=cells)


def _with_failures(solution: SolutionRun) -> MasterNotebook:
    master, scores = solution.rebuilt.master, {score.cell: score for score in solution.scores}
    cells = list(master.cells)
    for place, cell in enumerate(master.cells):
        score = scores[cell.name] if cell.role is Role.TEST and place in solution.decided else None
        if score and cell.model and score.outcome not in (Outcome.PASSED, Outcome.PARTIAL):
            cells[place] = replace(cell, model=replace(cell.model, failure=_cause(solution, place, score)))
    return replace(master, cells=cells)


def _cause(solution: SolutionRun, place: int, score: Score) -> str:
    """In one line. A missing name is most likely the result of an earlier error."""
    failed = [at for at, run in solution.decided.items() if at <= place and run.ending is not Ending.FINISHED]
    if score.detail or place not in failed:
        return " ".join((score.detail or score.hint or score.outcome).split())[:400]
    first = failed[0] if solution.decided[place].error == "NameError" else place
    run, where = solution.decided[first], f", in {solution.rebuilt.master.cells[first].label}"
    text = run.reason or f"{run.error}: {run.message}".strip(": ") or score.outcome
    return " ".join(text.split())[:400] + (where if first != place else "")


def _hints(plan: Plan, solutions: list[SolutionRun]) -> bytes:
    """What each known mistake returns in each visible check: results, not code, so it gives nothing away."""
    references = References(plan.references)
    claims = [
        claim for one in solutions for run in one.shown.values() for claim in run.claims if "right" in claim
    ]
    checks: dict[str, list[tuple[str, Any]]] = {}
    for claim in claims:
        key = grader_link.hint_key(claim["reference"], claim["right"])
        checks.setdefault(key, []).extend(Comparison(references, claim).wrong_results)
    return json.dumps({"version": HINTS_VERSION, "checks": checks}).encode()
