"""Grades one submission: repair, run, score."""

from collections.abc import Mapping
from dataclasses import replace

from polygrade.engine.script import Scripter
from polygrade.errors import UserError
from polygrade.plan import MasterNotebook, Plan
from polygrade.records import RECEIPTS, Note, Outcome, Status
from polygrade.repair.locate import locate
from polygrade.repair.rebuild import Rebuilt, with_answers
from polygrade.repair.submission import Submission
from polygrade.run.runner import Runner
from polygrade.score.executed import executed_notebook
from polygrade.score.notebook import Runs, run_notes, score_notebook
from polygrade.score.results import Result, Score
from polylab.judge import Comparison, References


class Grader:
    """Safe to share between threads. The judge's comparisons live here, outside every student's process."""

    def __init__(self, plan: Plan, runner: Runner) -> None:
        self.plan, self._runner = plan, runner
        self._scripters = {master.name: Scripter(plan, master) for master in plan.notebooks}
        references = References(plan.references)
        self._owed = {
            master.name: {
                cell: [Comparison(references, claim) for claim in claims]
                for cell, claims in master.owed.items()
            }
            for master in plan.notebooks
        }

    def grade(self, submission: Submission) -> Result:
        """Whatever the submission holds, it gets a result. Only a fault that would hit everyone is raised."""
        try:
            return self._grade(submission)
        except UserError:
            raise
        except Exception as error:
            return fault(self.plan, submission, f"{type(error).__name__}: {error}")

    def run(
        self, rebuilt: Rebuilt, files: Mapping[str, bytes], *, figures: bool = True
    ) -> tuple[Runs, list[Score]]:
        """No point is lost on a provisional run: such a test is run again, in its own place."""
        script, positions = self._scripters[rebuilt.master.name].script(rebuilt, files, figures=figures)
        steps = self._runner.run(script)
        scores = self.score(rebuilt, dict(zip(positions, steps, strict=True)))
        short = {score.cell for score in scores if score.outcome is not Outcome.PASSED}
        doubtful = [
            index
            for index, (step, position) in enumerate(zip(steps, positions, strict=True))
            if step.hidden and step.hidden.provisional and rebuilt.cells[position].name in short
        ]
        if doubtful:
            steps = self._runner.run(replace(script, steps=script.steps[: doubtful[-1] + 1]), steps)
        runs = dict(zip(positions, steps, strict=True))
        return runs, self.score(rebuilt, runs) if doubtful else scores

    def score(self, rebuilt: Rebuilt, runs: Runs) -> list[Score]:
        return score_notebook(rebuilt, runs, self._owed[rebuilt.master.name])

    def _grade(self, submission: Submission) -> Result:
        located = locate(self.plan, submission)
        result = Result(submission.student, [], list(located.notes))
        if not located.notebooks and not located.unreadable:
            return result
        result.files.update(located.files | _receipts(submission))
        for master in self.plan.notebooks:
            if rebuilt := located.notebooks.get(master.name):
                runs, scores = self.run(rebuilt, located.files)
                result.scores.extend(scores)
                result.notes.extend(run_notes(rebuilt, runs, scores))
                result.blank_answers.extend((master.name, cell) for cell in rebuilt.blank_answers)
                result.files[f"{master.name}.ipynb"] = executed_notebook(rebuilt, runs, scores)
            else:
                _add_stand_in(result, master, Outcome.NOT_RUN if located.unreadable else Outcome.UNANSWERED)
        return result


def fault(plan: Plan, submission: Submission, cause: str) -> Result:
    note = Note(Status.GRADER_FAULT, f"the grader failed ({cause[:300]}); the next run tries again")
    result = Result(submission.student, [], [note], files=_receipts(submission))
    for master in plan.notebooks:
        _add_stand_in(result, master, Outcome.GRADER_FAULT)
    return result


def _add_stand_in(result: Result, master: MasterNotebook, outcome: Outcome) -> None:
    """The blank notebook takes an absent one's place, so that a marker can still give marks in Formgrader."""
    blank, absent = with_answers(master, {}), outcome is Outcome.UNANSWERED
    graded = [cell for cell in master.cells if cell.points is not None]
    result.scores.extend(Score(master.name, cell.name, outcome, 0.0 if absent else None) for cell in graded)
    result.blank_answers.extend((master.name, cell) for cell in blank.blank_answers if absent)
    banner = f"This is the blank notebook: the student's {'was not handed in' if absent else 'could not be graded'}."
    result.files[f"{master.name}.ipynb"] = executed_notebook(blank, {}, [], banner)


def _receipts(submission: Submission) -> dict[str, bytes]:
    return {name: submission.files[name] for name in RECEIPTS if name in submission.files}
