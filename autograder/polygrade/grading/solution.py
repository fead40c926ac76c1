"""Runs the solution, to learn whether each test can be passed, what it sends the judge, and what it replaces."""

import json
import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from polygrade.errors import UserError
from polygrade.grading.grader import Grader
from polygrade.grading.references import reference_folder
from polygrade.plan import MasterCell, MasterNotebook, ModelRun, Plan, Role
from polygrade.records import Outcome
from polygrade.repair.rebuild import Rebuilt, solved
from polygrade.run.runner import Runner
from polygrade.run.steps import CellRun, Ending
from polygrade.score.cases import judged_claims
from polygrade.score.results import Runs, Score
from polylab import grader_link
from polylab.cases import Inputs
from polylab.judge import CriterionError, find_criterion, mistaken_results

_LOG = logging.getLogger(__name__)
MakeRunner = Callable[[Plan, str], Runner]
HINTS_VERSION = 2
_NOT_REPEATABLE = "its result differs from one run to the next: seed all that is random in it and in the test"
_DIGEST_IS_HIDDEN = (
    "`matches_solution` is a visible check, and needs the same result without the hidden tests"
)


@dataclass(frozen=True)
class SolutionRun:
    """How one solved notebook ran in both passes, and what it scored."""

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
            decided, shown = (one.result() for one in passes)
            # If students are compared with the solution's results, run it again to see that those are repeatable.
            again = grader.decide(notebooks, {}) if _compares_with_solution(decided) else decided
            plan = replace(plan, notebooks=[*map(_with_runs, plan.notebooks, decided, shown)])
            grader = Grader(plan, runner)
        # Scoring reads each cell's ModelRun, which the masters behind `notebooks` did not have yet.
        solutions = [
            SolutionRun(notebook, runs, seen, grader.score(notebook, runs, seen))
            for notebook, runs, seen in zip(map(solved, plan.notebooks), again, shown, strict=True)
        ]
        hints = _hints(plan, solutions)
    except CriterionError as error:
        raise UserError(f"the master of {plan.assignment} is broken: {error}") from error
    for fault in dict.fromkeys(
        score.traceback for one in solutions for score in one.scores if score.traceback
    ):
        _LOG.error("%s, in the solution's run:\n%s", plan.assignment, fault)
    masters = [*map(_with_failures, solutions, decided)]
    shared = plan.shared_files | ({f"polylab/{grader_link.HINTS_FILE}": hints} if plan.shared_files else {})
    return replace(plan, notebooks=masters, shared_files=shared), solutions


def require_passing(plan: Plan) -> None:
    """Raise UserError if the solution of a completed plan fails a test."""
    for master in plan.notebooks:
        for cell in master.cells:
            if cell.model and cell.model.failure:
                raise UserError(
                    f"{plan.assignment}/{master.name}.ipynb: its own solution fails the test {cell.name} "
                    f"({cell.model.failure}). Mend the solution or the test."
                )


def _with_runs(master: MasterNotebook, decided: Runs, shown: Runs) -> MasterNotebook:
    def model(cell: MasterCell, run: CellRun, seen: CellRun) -> ModelRun:
        return ModelRun(
            claims=judged_claims(run.claims) if cell.role is Role.TEST else [],
            raised=run.ending is not Ending.FINISHED,
            replaced=tuple(run.replaced),
            replaced_when_shown=tuple(seen.replaced),
            writes_to_stderr=bool(run.stderr),
            obstacles=tuple(text for _, text in run.obstacles + seen.obstacles),
        )

    cells = [
        replace(cell, model=model(cell, decided.get(position, CellRun()), shown.get(position, CellRun())))
        for position, cell in enumerate(master.cells)
    ]
    return replace(master, cells=cells)


def _with_failures(solution: SolutionRun, first: Runs) -> MasterNotebook:
    """`first` is the deciding pass that the master's cases come from."""
    master, scores = solution.rebuilt.master, {score.cell: score for score in solution.scores}
    cells = list(master.cells)
    for position, cell in enumerate(master.cells):
        if cell.role is Role.TEST and position in solution.decided and cell.model:
            failure = _failure(solution, position, scores[cell.name], first[position])
            cells[position] = replace(cell, model=replace(cell.model, failure=failure))
    return replace(master, cells=cells)


def _failure(solution: SolutionRun, position: int, score: Score, first: CellRun) -> str:
    """Why the solution does not pass this test, or ""."""
    run = solution.decided[position]
    if _digests(run) != _digests(first):
        return _NOT_REPEATABLE
    if not set(_digests(run)) <= set(_digests(solution.shown[position])):
        return _DIGEST_IS_HIDDEN
    if run.ending is Ending.FINISHED and score.detail:
        if errors := [claim["traceback"][-1] for claim in judged_claims(run.claims) if "traceback" in claim]:
            return " ".join(f"in a hidden case, {errors[0]}".split())[:400]
        if _own_results(run) != _own_results(first):
            return _NOT_REPEATABLE
    return "" if score.outcome in (Outcome.PASSED, Outcome.PARTIAL) else _cause(solution, position, score)


def _own_results(run: CellRun) -> str:
    return json.dumps([claim for claim in run.claims if claim.get("reference") == grader_link.SOLUTION])


def _cause(solution: SolutionRun, position: int, score: Score) -> str:
    """In one line. A missing name is most likely the result of an earlier error."""
    failed = [
        at for at, run in solution.decided.items() if at <= position and run.ending is not Ending.FINISHED
    ]
    if score.detail or position not in failed:
        return " ".join((score.detail or score.hint or score.outcome).split())[:400]
    first = failed[0] if solution.decided[position].error == "NameError" else position
    run, where = solution.decided[first], f", in {solution.rebuilt.master.cells[first].label}"
    text = run.reason or f"{run.error}: {run.message}".strip(": ") or score.outcome
    return " ".join(text.split())[:400] + (where if first != position else "")


def _claims(runs: Iterable[Runs]) -> list[dict[str, Any]]:
    return [claim for notebook in runs for run in notebook.values() for claim in run.claims]


def _compares_with_solution(decided: list[Runs]) -> bool:
    return any(one.get("reference") == grader_link.SOLUTION or "digest" in one for one in _claims(decided))


def _digests(run: CellRun) -> list[str]:
    return [claim["digest"] for claim in run.claims if "digest" in claim]


def _hints(plan: Plan, solutions: list[SolutionRun]) -> bytes:
    """For the visible checks: what each known mistake returns, and digests of the solution's results. No code."""
    examples: dict[str, list[dict[str, Any]]] = {}
    for claim in _claims(one.shown for one in solutions):
        if "example" in claim:
            criterion = find_criterion(claim["example"], reference_folder(plan))
            mistakes = mistaken_results(criterion, Inputs.decoded(claim["inputs"]))
            key = grader_link.example_key(claim["example"], claim["subject"])
            examples.setdefault(key, []).append({"inputs": claim["inputs"], "mistakes": mistakes})
    digests = sorted({digest for one in solutions for run in one.shown.values() for digest in _digests(run)})
    return json.dumps({"version": HINTS_VERSION, "examples": examples, "digests": digests}).encode()
