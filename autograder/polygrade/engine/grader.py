"""Grades one submission: repair, run, score."""

from collections.abc import Mapping

from polygrade.engine.script import Scripter
from polygrade.errors import UserError
from polygrade.plan import Plan, Role
from polygrade.records import Note, Outcome, Status
from polygrade.repair.locate import RECEIPTS, Located, locate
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
            return self._grade(submission, locate(self.plan, submission))
        except UserError:
            raise
        except Exception as error:
            return self.fault(submission, f"{type(error).__name__}: {error}")

    def fault(self, submission: Submission, cause: str) -> Result:
        note = Note(Status.GRADER_FAULT, f"the grader failed ({cause[:300]}); the next run tries again")
        return self._grade(submission, Located({}, {}, [note], unreadable=True), Outcome.GRADER_FAULT)

    def run(self, rebuilt: Rebuilt, files: Mapping[str, bytes], *, figures: bool = True) -> Runs:
        script, positions = self._scripters[rebuilt.master.name].script(rebuilt, files, figures=figures)
        return dict(zip(positions, self._runner.run(script), strict=True))

    def score(self, rebuilt: Rebuilt, runs: Runs) -> list[Score]:
        return score_notebook(rebuilt, runs, self._owed[rebuilt.master.name])

    def _grade(self, submission: Submission, located: Located, unknown: Outcome = Outcome.NOT_RUN) -> Result:
        notes = list(located.notes)
        if not located.notebooks and not located.unreadable:
            return Result(submission.student, [], notes)
        scores, blank, notebooks = [], [], {}
        for master in self.plan.notebooks:
            rebuilt, runs, banner = located.notebooks.get(master.name), {}, ""
            if rebuilt:
                runs = self.run(rebuilt, located.files)
                found = self.score(rebuilt, runs)
                notes += run_notes(rebuilt, runs, found)
            else:
                # The blank notebook stands in, so that a marker can still give marks in Formgrader.
                rebuilt = with_answers(master, {})
                outcome, points = (unknown, None) if located.unreadable else (Outcome.UNANSWERED, 0.0)
                found = [
                    Score(master.name, cell.name, outcome, points)
                    for cell in master.cells
                    if cell.points is not None
                ]
                banner = "This notebook " + (
                    "could not be graded." if located.unreadable else "was not handed in."
                )
            if master.name in located.notebooks or not located.unreadable:
                answers = [cell for cell in rebuilt.cells if cell.master and cell.master.role is Role.ANSWER]
                blank += [
                    (master.name, cell.master.name) for cell in answers if cell.master and not cell.by_student
                ]
            scores += found
            notebooks[f"{master.name}.ipynb"] = executed_notebook(rebuilt, runs, found, banner)
        receipts = {name: submission.files[name] for name in RECEIPTS if name in submission.files}
        return Result(submission.student, scores, notes, blank, located.files | receipts | notebooks)
