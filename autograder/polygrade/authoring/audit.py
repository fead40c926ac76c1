"""Measures an assignment's tests, by grading mutants of its solutions and the answers in its bank."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tqdm import tqdm

from polygrade.authoring.bank import Answer
from polygrade.authoring.mutants import Mutant, mutants_of
from polygrade.errors import UserError
from polygrade.grading.engine import Engine
from polygrade.grading.grader import Grader
from polygrade.grading.solution import SolutionRun, require_passing
from polygrade.plan import MasterNotebook, Plan, Role
from polygrade.records import Outcome
from polygrade.repair.rebuild import model_answers, solved, with_answers
from polygrade.score.results import Score

SLOWER = 10  # an answer that takes this many times the solution's slowest cell counts as hanging
MIN_SECONDS = 2.0


@dataclass(frozen=True)
class Trial:
    """The solution with some answers replaced, and the tests that it then failed."""

    master: MasterNotebook
    answers: dict[str, str]
    subject: Mutant | Answer | None = None
    failed: tuple[Score, ...] = ()

    @property
    def warned(self) -> bool:
        """Whether a student would see a check fail. Known only for the bank's wrong answers."""
        return any(score.visible_failure is not None for score in self.failed)


class Auditor:
    """Grades altered solutions of one assignment, to see which its tests catch."""

    def __init__(self, engine: Engine, plan: Plan, jobs: int) -> None:
        """Run the solution, to grade `jobs` trials at a time later. Raises UserError if it fails a test."""
        self._engine, self._draft, self._jobs = engine, plan, jobs
        self._plan, self._solutions = engine.complete(plan)
        require_passing(self._plan)

    def try_mutants(self, only: str | None = None) -> list[Trial]:
        """Grade each mutant of every coded answer, or of the answer whose id is `only`.

        Returns a trial for each. Raises UserError if no answer has that id.
        """
        if only and not any(only in model_answers(master) for master in self._plan.notebooks):
            raise UserError(f"{self._plan.assignment} has no answer cell {only!r}.")
        trials = [
            Trial(master, {cell.name: mutant.source}, mutant)
            for master in self._plan.notebooks
            for cell in master.cells
            if cell.role is Role.ANSWER and cell.cell_type == "code" and not cell.written
            if only in (None, cell.name)
            for mutant in mutants_of(cell)
        ]
        limits = replace(
            self._plan.limits, cell_seconds=min(self._plan.limits.cell_seconds, _patience(self._solutions))
        )
        return self._run(replace(self._plan, limits=limits), trials, "mutants")

    def try_bank(self, bank: list[Answer]) -> list[Trial]:
        """Grade each coded answer of the bank, with the solution's answers in the other cells.

        Returns a trial for each. Raises UserError if an answer's cell is not in the assignment.
        """
        trials = [Trial(self._master_of(one), {one.cell: one.source}, one) for one in bank if one.coded]
        return self._run(self._plan, trials, "bank")

    def try_seeds(self, bank: list[Answer], seeds: int) -> Iterator[str]:
        """Grade the bank's right answers with `seeds` other seeds, and yield a line for each failure.

        Raises UserError if the solution itself fails with one of the seeds.
        """
        for seed in tqdm(range(1, seeds + 1), "seeds", leave=False, disable=None):
            plan, _ = self._engine.complete(replace(self._draft, seed=seed))
            require_passing(plan)
            trials = [trial for master in plan.notebooks for trial in _mixtures(master, bank)]
            for trial in self._run(plan, trials, None):
                yield from (
                    f"with seed {seed}, a right answer fails {one.cell}: {one.detail or one.hint}"
                    for one in trial.failed
                )

    def _master_of(self, answer: Answer) -> MasterNotebook:
        for master in self._plan.notebooks:
            if answer.cell in model_answers(master):
                return master
        raise UserError(f"bank/{self._plan.assignment}/{answer.cell}.py is not named after an answer cell.")

    def _run(self, plan: Plan, trials: list[Trial], label: str | None) -> list[Trial]:
        with self._engine.grader(plan) as grader:
            done = self._engine.map(
                lambda job: (job[0], _graded(grader, job[1])), enumerate(trials), self._jobs
            )
            numbered = dict(tqdm(done, label, len(trials), leave=False, disable=None if label else True))
        return [numbered[number] for number in range(len(trials))]


def bank_faults(trials: list[Trial]) -> Iterator[str]:
    """Yield a line for each bank answer among the trials that got the wrong verdict or the wrong hint."""
    for trial in trials:
        answer, hints = trial.subject, " | ".join(" ".join(score.hint.split()) for score in trial.failed)
        if not isinstance(answer, Answer):
            continue
        name = f"{answer.cell}, {answer.title!r}"
        if answer.right and trial.failed:
            yield f"the right answer {name} fails {trial.failed[0].cell}: {trial.failed[0].detail or hints}"
        elif not answer.right and not trial.failed:
            yield f"the wrong answer {name} earns full marks"
        elif answer.hint.casefold() not in hints.casefold():
            yield f"the wrong answer {name} is not told {answer.hint!r}, but: {hints}"


def _graded(grader: Grader, trial: Trial) -> Trial:
    masters = grader.plan.notebooks
    earlier = masters[
        : [master.name for master in masters].index(trial.master.name)
    ]  # may write what it reads
    notebooks = [
        *map(solved, earlier),
        with_answers(trial.master, model_answers(trial.master) | trial.answers),
    ]
    is_wrong = isinstance(trial.subject, Answer) and not trial.subject.right
    shown = grader.show(notebooks, {})[-1] if is_wrong else {}
    scores = grader.score(notebooks[-1], grader.decide(notebooks, {})[-1], shown)
    return replace(
        trial, failed=tuple(one for one in scores if one.outcome not in (Outcome.PASSED, Outcome.FOR_MARKER))
    )


def _mixtures(master: MasterNotebook, bank: list[Answer]) -> Iterator[Trial]:
    """As few notebooks as hold every right answer."""
    styles = [
        [one for one in bank if one.right and one.coded and one.cell == cell]
        for cell in model_answers(master)
    ]
    for answers in itertools.zip_longest(*styles):
        yield Trial(master, {answer.cell: answer.source for answer in answers if answer})


def _patience(solutions: list[SolutionRun]) -> float:
    """The time limit for a mutant's cell, in seconds."""
    runs = [
        run for solution in solutions for one in (solution.decided, solution.shown) for run in one.values()
    ]
    return max(MIN_SECONDS, SLOWER * max((run.seconds for run in runs), default=0))
