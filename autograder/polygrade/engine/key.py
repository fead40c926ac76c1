"""Runs the solution, to prove that the tests can be passed and to learn what each owes the judge."""

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from polygrade.engine.grader import Grader
from polygrade.errors import UserError
from polygrade.plan import MasterNotebook, Plan, Role
from polygrade.records import Outcome
from polygrade.repair.rebuild import Rebuilt, model_answers, with_answers
from polygrade.run.runner import Runner
from polygrade.run.steps import Ending
from polygrade.score.notebook import Runs
from polygrade.score.results import Score
from polylab import grader_link
from polylab.judge import Comparison, CriterionError, References

MakeRunner = Callable[[Plan, str], Runner]
HINTS_VERSION = 1


@dataclass(frozen=True)
class SolutionRun:
    rebuilt: Rebuilt
    runs: Runs
    scores: list[Score]


def complete_plan(
    plan: Plan, make_runner: MakeRunner, *, must_pass: bool = True, figures: bool = False
) -> tuple[Plan, list[SolutionRun]]:
    """The plan with the judge's key and the visible checks' hints, and how the solution ran."""
    try:
        with closing(make_runner(plan, grader_link.RECORDING)) as runner:
            solutions = [_run_solution(plan, master, runner, figures) for master in plan.notebooks]
        hints = _hints(plan, solutions)
    except CriterionError as error:
        raise UserError(f"the master of {plan.assignment} is broken: {error}") from error
    for solution in solutions:
        master = solution.rebuilt.master
        if (must_pass or any(master.owed.values())) and (failure := _failure(solution)):
            raise UserError(f"the master {plan.assignment}/{master.name} is broken: {failure}")
    shared = plan.shared_files | ({f"polylab/{grader_link.HINTS_FILE}": hints} if plan.shared_files else {})
    return replace(plan, notebooks=[one.rebuilt.master for one in solutions], shared_files=shared), solutions


def _run_solution(plan: Plan, master: MasterNotebook, runner: Runner, figures: bool) -> SolutionRun:
    """Hidden tests wait until the end, unless the solution shows that later cells depend on them."""
    for sealed in (True, False):
        master = replace(master, sealed=sealed, owed={})
        rebuilt = with_answers(master, model_answers(master))
        runs, _ = Grader(replace(plan, notebooks=[master]), runner).run(rebuilt, {}, figures=figures)
        master = replace(master, owed=_owed(rebuilt, runs))
        rebuilt = replace(rebuilt, master=master)
        solution = SolutionRun(
            rebuilt, runs, Grader(replace(plan, notebooks=[master]), runner).score(rebuilt, runs)
        )
        if not _failure(solution) and not (sealed and _needs_hidden_state(solution)):
            break
    return solution


def _needs_hidden_state(solution: SolutionRun) -> bool:
    return any(score.outcome is Outcome.PARTIAL for score in solution.scores) or any(
        run.shown.error == "NameError" for run in solution.runs.values()
    )


def _owed(rebuilt: Rebuilt, runs: Runs) -> dict[str, list[dict[str, Any]]]:
    owed = {}
    for position, run in runs.items():
        master = rebuilt.cells[position].master
        if master and master.role is Role.TEST:
            claims = [claim for claim in (run.hidden or run.shown).claims if "right" not in claim]
            owed[master.name] = [
                {key: claim[key] for key in ("reference", "args", "kwargs")} for claim in claims
            ]
    return owed


def _failure(solution: SolutionRun) -> str:
    """Why the solution does not pass, in one line, or ""."""
    tests = {solution.rebuilt.cells[position].name for position in solution.runs}
    for score in solution.scores:
        if score.cell in tests and score.outcome not in (Outcome.PASSED, Outcome.PARTIAL, Outcome.FOR_MARKER):
            # The first error is the likely cause of those after it.
            errors = (one for run in solution.runs.values() for one in (run.shown, run.hidden) if one)
            first = next((one for one in errors if one.ending is not Ending.FINISHED), None)
            cause = (
                score.detail
                or (first and (first.reason or f"{first.error}: {first.message}"))
                or score.outcome
            )
            return f"its own solution fails the test {score.cell} ({' '.join(cause.split())[:400]})"
    return ""


def _hints(plan: Plan, solutions: list[SolutionRun]) -> bytes:
    """What each known mistake returns in each visible check: results, not code, so it gives nothing away."""
    references = References(plan.references)
    claims = [
        claim
        for one in solutions
        for run in one.runs.values()
        for claim in run.shown.claims
        if "right" in claim
    ]
    checks: dict[str, list[tuple[str, Any]]] = {}
    for claim in claims:
        key = grader_link.hint_key(claim["reference"], claim["right"])
        checks.setdefault(key, []).extend(Comparison(references, claim).wrong_results)
    return json.dumps({"version": HINTS_VERSION, "checks": checks}).encode()
