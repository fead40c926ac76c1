"""Scores a notebook that has been run, and notes what the instructor should know of the run."""

import hashlib
from dataclasses import asdict

from polygrade.plan import MasterCell, Role
from polygrade.records import Note, Outcome, Status
from polygrade.repair.rebuild import Cell, Rebuilt
from polygrade.run.steps import Ending, StepRun
from polygrade.score.results import Score
from polygrade.score.tests import Verdict, score_test
from polylab.judge import Comparison

Runs = dict[int, StepRun]  # by position in the rebuilt notebook


def score_notebook(rebuilt: Rebuilt, runs: Runs, owed: dict[str, list[Comparison]]) -> list[Score]:
    scores = []
    for position, cell in enumerate(rebuilt.cells):
        master = cell.master
        if master is None or master.points is None:
            continue
        if master.role is Role.TEST and position in runs:
            verdict = score_test(master, runs[position], owed.get(master.name, []))
        elif master.role is Role.ANSWER and not cell.by_student:
            verdict = Verdict(Outcome.UNANSWERED, 0.0)
        else:
            verdict = Verdict(Outcome.FOR_MARKER, None)
        answer, run = _answer_digest(rebuilt.cells, position, master), runs.get(position)
        hidden = bool(run and run.hidden and run.shown.ending is Ending.FINISHED)
        scores.append(
            Score(rebuilt.master.name, master.name, **asdict(verdict), hidden=hidden, answer=answer)
        )
    return scores


def run_notes(rebuilt: Rebuilt, runs: Runs, scores: list[Score]) -> list[Note]:
    notes = []
    lost_points = any(score.outcome in (Outcome.FAILED, Outcome.PARTIAL) for score in scores)
    for position, step in runs.items():
        name = f"cell {rebuilt.cells[position].name or f'number {position + 1}'}"
        for run in [step.shown] if step.shown.was_stopped else filter(None, [step.shown, step.hidden]):
            if run.was_stopped:
                notes.append(Note(Status.NEEDS_A_LOOK, f"{name} {run.reason}, and was stopped"))
            elif lost_points and "Permission denied" in run.message:
                notes.append(Note(Status.NEEDS_A_LOOK, f"{name} was refused access: {run.message[:200]}"))
    if any((step.hidden or step.shown).ending is Ending.NOT_RUN for step in runs.values()):
        notes.append(
            Note(Status.NEEDS_A_LOOK, "the notebook went past its limits, and its last cells were not run")
        )
    faults = [score for score in scores if score.outcome is Outcome.GRADER_FAULT]
    return [
        *dict.fromkeys(notes),
        *(Note(Status.GRADER_FAULT, f"{score.cell}: {score.detail}") for score in faults),
    ]


def _answer_digest(cells: list[Cell], position: int, master: MasterCell) -> str:
    """Identifies the work that a mark on this cell is about."""
    if master.role is Role.ANSWER:
        about = [cells[position]]
    elif master.role is Role.TEST:  # the nearest coded answer above, and the student's cells since
        answers = [
            i
            for i in range(position)
            if (m := cells[i].master) and m.role is Role.ANSWER and m.cell_type == "code"
        ]
        about = cells[max(answers, default=0) : position]
    else:  # a task may be done anywhere
        about = cells
    texts = [
        (cell.source.strip(), cell.attachments) for cell in about if cell.by_student and cell.source.strip()
    ]
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]
