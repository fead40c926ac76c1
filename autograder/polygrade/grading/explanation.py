"""Replays one submission, and puts into words why each test lost its points. For staff: it shows what is hidden."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from textwrap import indent
from typing import Any

from polygrade.grading.grader import Grader
from polygrade.plan import Role
from polygrade.records import Note, Outcome
from polygrade.repair.locate import locate
from polygrade.repair.rebuild import Rebuilt
from polygrade.repair.submission import Submission
from polygrade.run.steps import CellRun, Ending
from polygrade.score.cases import decide_cases, judged_claims
from polygrade.score.notes import cell_name, run_notes
from polygrade.score.results import Runs, Score
from polylab.judge import Comparison, Finding
from polylab.values.kinds import is_table
from polylab.values.text import show

_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
MAX_LINES = 60  # of one traceback


@dataclass(frozen=True)
class Explained:
    """One test's score in a replay, with the reasons for any points lost."""

    score: Score
    worth: float
    answer: str  # the id of the answer cell above the test, or ""
    text: str  # safe to print on a terminal


def explain(grader: Grader, submission: Submission, most: int) -> tuple[list[Explained], list[Note]]:
    """Replay a submission. Return each test of the notebooks that were handed in, and the notes on them.

    At most `most` rows of a table are shown. Nothing is stored.
    """
    located = locate(grader.plan, submission)
    notebooks, notes, tests = list(located.notebooks.values()), list(located.notes), []
    passes = grader.decide(notebooks, located.files, verbose=True), grader.show(notebooks, located.files)
    for notebook, decided, shown in zip(notebooks, *passes, strict=True):
        scores = grader.score(notebook, decided, shown)
        notes += run_notes(notebook, decided, shown, scores, named=len(notebooks) > 1)
        by_cell, answer = {score.cell: score for score in scores}, ""
        for position, cell in enumerate(notebook.cells):
            if cell.master and cell.master.role is Role.ANSWER:
                answer = cell.master.name
            elif cell.master and cell.master.role is Role.TEST and position in decided:
                score = by_cell[cell.master.name]
                comparisons = grader.comparisons[notebook.master.name].get(score.cell, [])
                lines = _why(notebook, decided, position, score, comparisons, most)
                tests.append(Explained(score, cell.master.points or 0, answer, printable("\n".join(lines))))
    return tests, notes


def printable(text: str) -> str:
    """The text without anything that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", _COLOURS.sub("", text))


def _why(
    notebook: Rebuilt, runs: Runs, position: int, score: Score, comparisons: list[Comparison], most: int
) -> Iterator[str]:
    if score.outcome is Outcome.PASSED:
        return
    run = runs[position]
    if score.hint and score.hint != run.message:
        yield _field("Told", score.hint)
    tests_above = [at for at in runs if at < position and (one := notebook.cells[at].master) and one.points]
    for at in (at for at in runs if max(tests_above, default=-1) < at < position):
        if runs[at].ending is not Ending.FINISHED:
            yield _field("Earlier", f"cell {cell_name(notebook, at)} failed:\n{_traceback(runs[at])}")
    if run.ending is not Ending.FINISHED:
        yield _field("Test", _traceback(run))
    elif score.outcome is Outcome.GRADER_FAULT:
        yield _field("Fault", f"{score.detail}\n{score.traceback}".strip())
    elif comparisons:
        claims = judged_claims(run.claims)
        for number, (case, finding) in enumerate(decide_cases(comparisons, claims) or (), start=1):
            if finding.mismatch:
                label = f" ({case.label})" if case.label else ""
                yield f"\nHidden case {number} of {len(claims)}{label} earns {finding.share:.0%}"
                yield from _case(case, finding, claims[number - 1], most)
    if run.ending is Ending.FINISHED and (printed := "".join(one.get("text", "") for one in run.outputs)):
        yield from [] if comparisons else [_field("Printed", printed.strip())]


def _case(case: Comparison, finding: Finding, claim: Mapping[str, Any], most: int) -> Iterator[str]:
    yield _field("Call", case.inputs.text(case.subject, most))
    inputs = [*enumerate(case.inputs.args, start=1), *case.inputs.kwargs.items()]
    yield from (_field(f"Input {name}", show(value, most)) for name, value in inputs if is_table(value))
    shown = partial(_chart if case.is_chart else show, most=most)
    is_verdict = case.criterion and case.criterion.is_verdict
    yield _field("Expected", f"whatever {case.name} accepts" if is_verdict else shown(case.right))
    if finding.has_result:
        yield _field("Result", shown(finding.result))
    elif isinstance(lines := claim.get("traceback"), list):
        yield _field("Raised", "\n".join(map(str, lines[-MAX_LINES:]))[:10_000])
    yield _field("Why", str(finding.mismatch))


def _chart(plain: Any, most: int) -> str:
    try:
        lines = [
            f"{'line' if one['line'] else 'points'} {show((one['x'], one['y']), most)}"
            for one in plain["series"]
        ]
        lines += [f"bars {show([(bar['label'], bar['value']) for bar in plain['bars']], most)}"] * bool(
            plain["bars"]
        )
        lines += [f"heatmap {show(plain['heatmap'], most)}"] * bool(plain["heatmap"])
    except (TypeError, LookupError):  # a forged claim
        return show(plain)
    return "\n".join(lines) or "nothing is drawn"


def _traceback(run: CellRun) -> str:
    text = "\n".join(line for output in run.outputs for line in output.get("traceback", ()))
    lines = [line for line in _COLOURS.sub("", text).splitlines() if line.strip("- ")]
    return "\n".join(lines[-MAX_LINES:]) or (f"it {run.reason}" if run.reason else "it was not run")


def _field(name: str, text: str) -> str:
    return (
        f"{name}:".ljust(10) + indent(text, " " * 10).lstrip(" ")
        if "\n" not in text
        else f"{name}:\n{indent(text, '    ')}"
    )
