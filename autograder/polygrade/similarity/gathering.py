"""Gathers all that is compared for one assignment: the class, earlier years and the solutions."""

from collections.abc import Sequence
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.course.materials import make_plan, read_materials
from polygrade.errors import UserError
from polygrade.repair.locate import locate
from polygrade.similarity.earlier import earlier_work
from polygrade.similarity.records import Collection, Origin, Work
from polygrade.similarity.works import Reader
from polygrade.store.progress import submission_of
from polygrade.store.releases import read_releases


def gather(course: Course, assignment: str, against: Sequence[Path]) -> Collection:
    """Reads submitted/ as it is now, graded or not, and the folders in `against`. Nothing is run."""
    students = course.submitters(assignment)
    if not students:
        raise UserError(f"nothing is submitted for {assignment}: run `polygrade collect` first.")
    for source in against:
        if not source.exists():
            raise UserError(f"--against {source}: there is no such folder.")
    plan = make_plan(course, assignment, read_materials(course, assignment), isolated=True)
    reader = Reader(
        plan, [text for one in read_releases(course, assignment) for text in one.notebooks.values()]
    )
    works, unread = [], []
    for student in students:
        located = locate(plan, submission_of(course, assignment, student))
        if located.notebooks:
            works.append(reader.work(student, Origin.CLASS, located))
        if located.unreadable or not located.notebooks:
            unread.append(f"{student}: {'; '.join(note.text for note in located.notes)}")
    if not works:
        raise UserError(f"no submission holds a readable notebook of {assignment}. For one, {unread[0]}")
    earlier: dict[object, Work] = {}
    for source in against:
        found = [
            reader.work(path, Origin.EARLIER, one) for path, one in earlier_work(course, plan, source, unread)
        ]
        if not found:
            raise UserError(f"--against {source}: it holds no other notebook of {assignment}.")
        for work in found:  # a second file with the same answers would only make them look commoner
            earlier.setdefault((tuple(work.answers.items()), work.traces), work)
    return Collection([*works, *earlier.values(), reader.solutions()], reader.given, unread)
