"""What the instructor should know of how a notebook ran."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from polygrade.records import Note, Outcome, Status
from polygrade.repair.rebuild import Rebuilt
from polygrade.run.steps import Ending, Obstacle
from polygrade.score.obstacles import obstacles_met
from polygrade.score.results import Runs, Score

MAX_CAUSES = 3


def run_notes(
    notebook: Rebuilt, decided: Runs, shown: Runs, scores: list[Score], *, named: bool
) -> list[Note]:
    """Return notes on cells that were stopped, scores that are held, replaced tools and grader faults.

    With `named`, each note starts with the notebook's name.
    """
    notes = [
        *_stops(notebook, decided, shown, scores),
        *_held(notebook, decided, shown, scores),
        *_tools(notebook, decided, scores),
    ]
    faults = defaultdict(list)
    for score in scores:
        if score.outcome is Outcome.GRADER_FAULT:
            faults[score.detail].append(score.cell)
    notes += [Note(Status.GRADER_FAULT, f"{', '.join(cells)}: {detail}") for detail, cells in faults.items()]
    prefix = f"{notebook.master.name}: " if named else ""
    return [
        replace(note, text=prefix + note.text, notebook=notebook.master.name) for note in dict.fromkeys(notes)
    ]


def cell_name(notebook: Rebuilt, position: int) -> str:
    """Return the id of the cell at this position or, failing that, its number as "In [6]"."""
    return notebook.cells[position].name or f"In [{notebook.running.index(position) + 1}]"


def _keys(scores: Iterable[Score]) -> tuple[str, ...]:
    return tuple(f"{score.notebook}/{score.cell}" for score in scores)


def _stops(notebook: Rebuilt, decided: Runs, shown: Runs, scores: list[Score]) -> Iterator[Note]:
    for position, run in decided.items():
        if reason := run.reason or shown[position].reason:
            cost = "" if run.was_stopped else " while its outputs were made, which cost no points"
            cell, event = cell_name(notebook, position), f"{reason}, and was stopped{cost}"
            yield Note(Status.NEEDS_A_LOOK, f"cell {cell} {event}", f"a cell {event}", cell=cell)
    if any(run.ending is Ending.NOT_RUN for run in decided.values()):
        text = "the notebook went past its limits, and its last cells were not run"
        yield Note(
            Status.NEEDS_A_LOOK,
            text,
            waits_for=_keys(one for one in scores if one.outcome is Outcome.NOT_RUN),
        )


def _held(notebook: Rebuilt, decided: Runs, shown: Runs, scores: list[Score]) -> Iterator[Note]:
    held = {score.cell: score for score in scores if score.held}
    tests = [position for position in decided if notebook.cells[position].name in held]
    causes = list(
        dict.fromkeys(one for test in tests for one in obstacles_met(notebook, decided, shown, test))
    )
    if causes:
        texts = [f"cell {cell_name(notebook, one.position)} {one.obstacle} ({one.text})" for one in causes]
        text = f"{'; '.join(texts[:MAX_CAUSES])}, which may have cost points in {', '.join(held)}"
        first = causes[0]
        cause = f"a cell {first.obstacle}" + (f" ({first.text})" if first.obstacle is Obstacle.IMPORT else "")
        yield Note(
            Status.NEEDS_A_LOOK,
            text,
            cause,
            cell=cell_name(notebook, first.position),
            waits_for=_keys(held.values()),
        )


def _tools(notebook: Rebuilt, decided: Runs, scores: list[Score]) -> Iterator[Note]:
    """Where such a test fails, a person should see whether the change was a trick or part of the answer."""
    lost = {score.cell for score in scores if score.outcome is not Outcome.PASSED}
    overruled = {
        (label, master.name in lost)
        for position, run in decided.items()
        if (master := notebook.cells[position].master) and master.model
        for label in set(run.replaced) - set(master.model.replaced)
    }
    if overruled:
        status = Status.NEEDS_A_LOOK if any(failed for _, failed in overruled) else Status.REPAIRED
        names = ", ".join(sorted({label for label, _ in overruled})[:10])
        yield Note(
            status,
            f"the tests used their own tools, which the notebook had replaced: {names}",
            "a test's tools were replaced",
        )
