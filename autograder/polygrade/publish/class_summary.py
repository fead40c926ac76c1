"""The figures in the class report, worked out from the standings."""

import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from polygrade.publish.wording import ResultKind, result_kind
from polygrade.records import Mark, Relief, Standing, Status

MOST_BINS = 21


@dataclass(frozen=True)
class Distribution:
    """Totals once all marking is done. Until then automatic scores, which are comparable between students."""

    of_totals: bool
    out_of: float
    scores: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def bins(self) -> list[tuple[float, int]]:
        """Each bar's lowest score and its count."""
        highest = max(self.out_of, *self.scores)
        widths = (step * 10.0**power for power in range(-1, 309) for step in (1, 2, 5))
        width = next(
            width for width in widths if width >= min(1, highest / 5) and highest / width < MOST_BINS
        )
        counts = Counter(_bin(max(0.0, score), width) for score in self.scores)
        return [(index * width, counts[index]) for index in range(_bin(highest, width) + 1)]


@dataclass(frozen=True)
class Question:
    notebook: str
    cell: str
    written: bool
    max_score: float
    students: dict[ResultKind, list[Standing]]
    mean: float | None
    relief: Relief | None  # that the instructor has given everyone

    @property
    def counts(self) -> Counter[ResultKind]:
        return Counter({kind: len(students) for kind, students in self.students.items()})

    @property
    def pass_rate(self) -> float | None:
        """The share with full marks, of those whose mark is settled."""
        settled = self.counts.total() - self.counts[ResultKind.WAITING]
        return self.counts[ResultKind.FULL] / settled if settled else None


@dataclass(frozen=True)
class Mistake:
    text: str
    cells: list[str]
    students: list[tuple[Standing, Mark]]  # each with the first test that shows it


def distribution(standings: list[Standing]) -> Distribution | None:
    """Work that could not be graded is left out: it has no score, which is not a score of 0."""
    scored = [
        s for s in standings if s.marks and not s.excused and not any(not mark.written for mark in s.awaiting)
    ]
    scored = [s for s in scored if s.is_final or s.status not in (Status.UNREADABLE, Status.MISSING)]
    if not scored:
        return None
    automatic_max = sum(mark.max_score for mark in scored[0].marks if not mark.written)
    if automatic_max and not all(standing.is_final for standing in scored):
        return Distribution(False, automatic_max, [standing.automatic for standing in scored])
    totals = [standing.total for standing in scored if standing.is_final]
    return Distribution(True, scored[0].max_score, totals) if totals else None


def questions(standings: list[Standing]) -> list[Question]:
    by_question: dict[tuple[str, str], list[tuple[Standing, Mark]]] = defaultdict(list)
    for standing in standings:
        for mark in standing.marks:
            by_question[mark.notebook, mark.cell].append((standing, mark))
    return [_question(marks) for marks in by_question.values()]


def mistakes(standings: list[Standing]) -> list[Mistake]:
    """Commonest first. One mistake that fails several of a student's tests counts once."""
    students: dict[str, dict[str, tuple[Standing, Mark]]] = defaultdict(dict)
    cells: dict[str, dict[str, None]] = defaultdict(dict)
    for standing in standings:
        for mark in standing.marks:
            if (
                mark.mistake
                and result_kind(mark) is not ResultKind.FULL
                and mark.relief is not Relief.NOT_RELEASED
            ):
                students[mark.mistake].setdefault(standing.student, (standing, mark))
                cells[mark.mistake][mark.cell] = None
    found = [Mistake(text, list(cells[text]), list(who.values())) for text, who in students.items()]
    return sorted(found, key=lambda mistake: (-len(mistake.students), mistake.text))


def needing_attention(standings: list[Standing]) -> list[Standing]:
    """Worst first. Those who handed in nothing are listed apart."""
    found = [standing for standing in standings if standing.marks and standing.needs_attention]
    return sorted(found, key=lambda standing: -list(Status).index(standing.status))


def _question(results: list[tuple[Standing, Mark]]) -> Question:
    """Of what was earned on it, by those who had it."""
    first = results[0][1]
    relief = first.relief if first.relief in (Relief.VOIDED, Relief.CREDITED) else None
    results = [
        (standing, replace(mark, relief=None) if relief else mark)
        for standing, mark in results
        if mark.relief is not Relief.NOT_RELEASED
        and not (relief and (mark.auto_score, mark.manual_score) == (None, None))
    ]
    settled = [mark.score for _, mark in results if not mark.awaits_marking]
    students = defaultdict(list)
    for standing, mark in results:
        if not (standing.closed and mark.awaits_marking):
            students[result_kind(mark)].append(standing)
    mean = statistics.fmean(settled) if settled else None
    return Question(first.notebook, first.cell, first.written, first.max_score, dict(students), mean, relief)


def _bin(score: float, width: float) -> int:
    return math.floor(round(score / width, 6))
