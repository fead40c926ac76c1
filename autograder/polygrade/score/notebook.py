"""Scores a notebook that has been run."""

import hashlib
from dataclasses import asdict
from itertools import takewhile

from polygrade.plan import MasterCell, Role
from polygrade.records import Outcome
from polygrade.repair.rebuild import Cell, Rebuilt
from polygrade.run.steps import CellRun, Obstacle
from polygrade.score.obstacles import obstacles_met
from polygrade.score.results import Runs, Score
from polygrade.score.tests import Verdict, score_test, visible_failure
from polylab.judge import Comparison


def score_notebook(
    notebook: Rebuilt, decided: Runs, shown: Runs, comparisons: dict[str, list[Comparison]]
) -> list[Score]:
    """A score for each cell that is worth points, in order."""
    scores = []
    for position, cell in enumerate(notebook.cells):
        master, held, visible = cell.master, False, None
        if master is None or master.points is None:
            continue
        if master.role is Role.TEST and position in decided:
            seen = shown.get(position, CellRun())
            verdict = score_test(master, decided[position], seen, comparisons.get(master.name, []))
            visible = visible_failure(master, seen)
            lost = verdict.points is not None and verdict.outcome is not Outcome.PASSED
            causes = (
                {one.obstacle for one in obstacles_met(notebook, decided, shown, position)} if lost else set()
            )
            held = bool(causes)
            if Obstacle.FULL_DISK in causes:
                verdict, held = (
                    Verdict(Outcome.GRADER_FAULT, None, detail="the grader's disk was full"),
                    False,
                )
        elif master.name in notebook.blank_answers:
            verdict = Verdict(Outcome.UNANSWERED, 0.0)
        else:
            verdict = Verdict(Outcome.FOR_MARKER, None)
        answer = _answer_digest(notebook.cells, position, master, anywhere=master.name in notebook.unsure)
        scores.append(
            Score(
                notebook.master.name,
                master.name,
                **asdict(verdict),
                held=held,
                visible_failure=visible,
                answer=answer,
            )
        )
    return scores


def _answer_digest(cells: list[Cell], position: int, master: MasterCell, *, anywhere: bool) -> str:
    """Identifies the work that a mark on this cell is about."""
    if master.role is Role.ANSWER and not anywhere:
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
    # A marker reads the cells that the student added below it too. Version 1 stored only the first part.
    below = takewhile(lambda cell: cell.master is None, cells[position + 1 :] if master.written else [])
    added = [(cell.source.strip(), cell.attachments) for cell in below if cell.source.strip()]
    return "".join(hashlib.sha256(repr(part).encode()).hexdigest()[:16] for part in (texts, added))
