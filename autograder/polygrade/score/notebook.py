"""Scores a notebook that has been run."""

import hashlib
from dataclasses import asdict, replace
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
    """Return a score for each cell that is worth points, in order.

    `decided` and `shown` are the runs of the two passes, and `comparisons` the hidden cases by test id.
    A faulty check raises nothing: its test gets the outcome GRADER_FAULT.
    """
    scores = []
    for position, cell in enumerate(notebook.cells):
        master = cell.master
        if master is None or master.points is None:
            continue
        if master.role is Role.TEST and position in decided:
            score = _test_score(notebook, position, master, decided, shown, comparisons.get(master.name, []))
        elif master.name in notebook.blank_answers:
            score = Score(notebook.master.name, master.name, Outcome.UNANSWERED, 0.0)
        else:
            score = Score(notebook.master.name, master.name, Outcome.FOR_MARKER, None)
        answer = _answer_digest(notebook.cells, position, master, anywhere=master.name in notebook.unsure)
        scores.append(replace(score, answer=answer))
    return scores


def _test_score(
    notebook: Rebuilt, position: int, test: MasterCell, decided: Runs, shown: Runs, cases: list[Comparison]
) -> Score:
    """A test that may have lost points to an obstacle, such as a missing library, is held for a person."""
    seen = shown.get(position, CellRun())
    verdict = score_test(test, decided[position], seen, cases)
    lost = verdict.points is not None and verdict.outcome is not Outcome.PASSED
    obstacles = {one.obstacle for one in obstacles_met(notebook, decided, shown, position)} if lost else set()
    disk_was_full = Obstacle.FULL_DISK in obstacles
    if disk_was_full:
        verdict = Verdict(Outcome.GRADER_FAULT, None, detail="the grader's disk was full")
    return Score(
        notebook.master.name,
        test.name,
        **asdict(verdict),
        held=bool(obstacles) and not disk_was_full,
        visible_failure=visible_failure(test, seen),
    )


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
