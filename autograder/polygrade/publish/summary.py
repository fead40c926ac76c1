"""What `grade` prints when it is done."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator

from polygrade.publish.terminal import printable
from polygrade.publish.wording import plural
from polygrade.records import Standing, Status
from polygrade.store.writer import Change


def grading_summary(standings: list[Standing], changes: list[Change], warnings: list[str]) -> Iterator[str]:
    """Yield the lines that sum up a grading run: statuses, points, changes, repairs and who needs attention."""
    counts = Counter(standing.status for standing in standings)
    yield "Status: " + ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    yield from _range_of_points(standings)
    yield from map(printable, warnings)
    if waiting := sum(any(mark.written for mark in standing.awaiting) for standing in standings):
        yield f"To mark, with `polygrade mark`: written answers of {plural(waiting, 'student')}"
    held = [one for one in standings if any(mark.held for mark in one.awaiting)]
    if held:
        yield (
            f"No total yet for {plural(len(held), 'student')} whose lost points may not be their fault: mend the "
            "cause and grade again, or accept the scores in `polygrade mark`"
        )
    if changes:
        yield "\nAutomatic points changed:"
        yield from (f"  {printable(one.student)}: {one.before:g} -> {one.after:g}" for one in changes)
    repairs = defaultdict(list)  # a change to the master may call for the same repair in every notebook
    for standing in standings:
        for note in standing.notes if standing.status is Status.REPAIRED else []:
            repairs[note.text].append(standing.student)
    if repairs:
        yield "\nRepaired:"
        yield from (printable(f"  {', '.join(students)}: {text}") for text, students in repairs.items())
    if troubled := [standing for standing in standings if standing.needs_attention]:
        yield "\nNeed attention:"
        yield from (
            printable(f"  {one.student} [{one.status}]: {note.text}")
            for one in troubled
            for note in one.notes
        )


def _range_of_points(standings: list[Standing]) -> Iterator[str]:
    tested = [[mark for mark in standing.marks if not mark.written] for standing in standings]
    known = [marks for marks in tested if marks and all(mark.auto_score is not None for mark in marks)]
    if known:
        points = [sum(mark.earned + mark.extra_credit for mark in marks) for marks in known]
        yield (
            f"Automatic points, of {sum(mark.max_score for mark in known[0]):g}: lowest {min(points):g}, "
            f"median {statistics.median(points):g}, mean {statistics.fmean(points):.1f}, highest {max(points):g}"
        )
