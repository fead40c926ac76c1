"""Grades one submission: repair, run, score."""

import traceback
from collections.abc import Mapping
from dataclasses import replace

from polygrade.course.materials import digest
from polygrade.errors import UserError
from polygrade.grading.references import comparisons_for
from polygrade.grading.script import make_script
from polygrade.plan import MasterNotebook, Plan
from polygrade.records import RECEIPTS, Note, Outcome, Status
from polygrade.repair.locate import locate
from polygrade.repair.rebuild import Rebuilt, with_answers
from polygrade.repair.submission import Submission
from polygrade.run.runner import Runner
from polygrade.run.steps import Script, Step
from polygrade.score.executed import executed_notebook, read_shown
from polygrade.score.notebook import score_notebook
from polygrade.score.notes import run_notes
from polygrade.score.results import Result, Runs, Score

_VERBOSE = Step("%xmode Verbose")


class Grader:
    """Grades submissions against one plan. Safe to share between threads.

    The judge's comparisons live here, outside every student's process.
    """

    def __init__(self, plan: Plan, runner: Runner) -> None:
        """`runner` is the caller's to close. Raises CriterionError if a hidden check is faulty."""
        self.plan, self._runner = plan, runner
        self.comparisons = {master.name: comparisons_for(plan, master) for master in plan.notebooks}
        surroundings = (plan.limits, plan.isolation.enabled, plan.isolation.readable, sorted(plan.executable))
        self._shown_with = digest(plan.folder(deciding=False), {plan.version: repr(surroundings).encode()})

    def grade(self, submission: Submission) -> Result:
        """Return the submission's result, whatever it holds. If the grader fails, that has the traceback.

        Raises UserError only for a fault that would affect everyone.
        """
        try:
            return self._grade(submission)
        except UserError:
            raise
        except Exception as error:
            return fault(self.plan, submission, f"{type(error).__name__}: {error}", traceback.format_exc())

    def decide(
        self, notebooks: list[Rebuilt], files: Mapping[str, bytes], *, verbose: bool = False
    ) -> list[Runs]:
        """Run the deciding pass, from which every score comes, and return each notebook's runs.

        `files` are the student's other files. With `verbose`, tracebacks show variables' values.
        """
        script = make_script(self.plan, notebooks, files, deciding=True)
        if verbose:
            script = replace(script, notebooks=[[_VERBOSE, *steps] for steps in script.notebooks])
        return self._run(notebooks, script, skip=verbose)

    def show(self, notebooks: list[Rebuilt], files: Mapping[str, bytes]) -> list[Runs]:
        """Run the showing pass, which makes the outputs that a student sees, and return each notebook's runs."""
        return self._run(notebooks, make_script(self.plan, notebooks, files, deciding=False))

    def score(self, notebook: Rebuilt, decided: Runs, shown: Runs) -> list[Score]:
        """Return a score for each question of one notebook. `shown` only words the hints, and may be empty."""
        return score_notebook(notebook, decided, shown, self.comparisons[notebook.master.name])

    def _run(self, notebooks: list[Rebuilt], script: Script, skip: int = 0) -> list[Runs]:
        runs = zip(notebooks, self._runner.run(script), strict=True)
        return [dict(zip(notebook.running, cells[skip:], strict=True)) for notebook, cells in runs]

    def _grade(self, submission: Submission) -> Result:
        located = locate(self.plan, submission)
        result = Result(submission.student, [], list(located.notes))
        if not located.notebooks and not located.unreadable:
            return result
        # nbgrader would take any other notebook in autograded/ for one of the assignment's.
        kept = {name: data for name, data in located.files.items() if ".ipynb" not in name.lower()}
        result.files.update(kept | _receipts(submission))
        notebooks = list(located.notebooks.values())
        shown, inputs = self._show_or_reuse(notebooks, located.files, submission.graded)
        decided = self.decide(notebooks, located.files)
        passes = dict(zip(located.notebooks, zip(decided, shown, strict=True), strict=True))
        for master in self.plan.notebooks:
            if notebook := located.notebooks.get(master.name):
                in_doubt = master.name in located.in_doubt
                self._add_notebook(result, notebook, *passes[master.name], inputs=inputs, in_doubt=in_doubt)
            else:
                _add_stand_in(result, master, Outcome.NOT_RUN if located.unreadable else Outcome.UNANSWERED)
        return result

    def _show_or_reuse(
        self, notebooks: list[Rebuilt], files: Mapping[str, bytes], graded: Mapping[str, bytes]
    ) -> tuple[list[Runs], str]:
        """The showing pass, and a digest of its inputs. If those are unchanged, it is read back from `graded`."""
        script = make_script(self.plan, notebooks, files, deciding=False)
        inputs = digest(script.files, {self._shown_with: repr(script.notebooks).encode()})
        earlier = [read_shown(graded.get(one.master.name), inputs) for one in notebooks]
        reusable = [runs for runs in earlier if runs is not None]
        return reusable if len(reusable) == len(notebooks) else self._run(notebooks, script), inputs

    def _add_notebook(
        self, result: Result, notebook: Rebuilt, decided: Runs, shown: Runs, *, inputs: str, in_doubt: bool
    ) -> None:
        """Score one notebook into `result`. If it may be the wrong file (`in_doubt`), each 0 is held for a person."""
        name, scores = notebook.master.name, self.score(notebook, decided, shown)
        result.scores.extend(
            replace(one, held=True) if in_doubt and one.points == 0 else one for one in scores
        )
        result.notes.extend(run_notes(notebook, decided, shown, scores, named=len(self.plan.notebooks) > 1))
        result.blank_answers.extend((name, cell) for cell in notebook.blank_answers)
        result.files[f"{name}.ipynb"] = executed_notebook(notebook, decided, shown, scores, inputs=inputs)


def fault(plan: Plan, submission: Submission, cause: str, log: str) -> Result:
    """The result of a submission on which the grader itself failed."""
    note = Note(Status.GRADER_FAULT, f"the grader failed ({cause[:300]}); the next run tries again")
    result = Result(submission.student, [], [note], files=_receipts(submission), log=log)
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
    result.files[f"{master.name}.ipynb"] = executed_notebook(blank, {}, {}, [], banner=banner)


def _receipts(submission: Submission) -> dict[str, bytes]:
    return {name: submission.files[name] for name in RECEIPTS if name in submission.files}
