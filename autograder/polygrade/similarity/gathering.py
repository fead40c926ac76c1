"""Gathers all that is compared for one assignment: the class, earlier years and the solutions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.course.materials import make_plan, read_materials
from polygrade.errors import UserError
from polygrade.lms.attempt_history import read_histories
from polygrade.repair.locate import locate
from polygrade.repair.submission import read_submission
from polygrade.similarity.documents import Reader
from polygrade.similarity.earlier import earlier_files, read_earlier
from polygrade.similarity.records import Corpus, Document, Origin
from polygrade.similarity.workers import Map
from polygrade.store.releases import read_releases
from polygrade.totals.groups import Groups, read_groups
from polygrade.totals.sheets import Names


def gather(course: Course, assignment: str, against: Sequence[Path], parallel_map: Map = map) -> Corpus:
    """Read the class's work in submitted/, earlier work in `against`, and the solutions. Nothing is run.

    Raises UserError if the class, or one of `against`, has no readable notebook of the assignment.
    """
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
    folders = [(student, course.submitted(student, assignment)) for student in students]
    documents, unread = _joined(parallel_map(partial(_read_student, reader), folders))
    if not documents:
        raise UserError(f"no submission holds a readable notebook of {assignment}. For one, {unread[0]}")
    documents = _by_group(
        documents, read_groups(course, assignment, read_histories(course, assignment), Names(course))
    )
    earlier: dict[object, Document] = {}
    for source in against:
        found, faults = _joined(
            parallel_map(partial(read_earlier, reader), list(earlier_files(course, assignment, source)))
        )
        if not found:
            cause = faults[0] if faults else f"it holds no other notebook of {assignment}"
            raise UserError(f"--against {source}: {cause}.")
        unread += faults
        for document in found:  # a second file with the same answers would only make them look commoner
            earlier.setdefault((tuple(document.answers.items()), document.artefacts), document)
    return Corpus([*documents, *earlier.values(), reader.solutions()], reader.given, unread)


def _by_group(documents: list[Document], groups: Groups) -> list[Document]:
    """With each group's work once, however many of its members handed it in."""
    kept: dict[object, Document] = {}
    for document in documents:
        group = groups.get(document.name, ())
        partners = ", ".join(member for member in group if member != document.name)
        named = (
            replace(document, name=f"{document.name} (with {partners})", group=group) if group else document
        )
        kept.setdefault((group or document.name, tuple(document.answers.items())), named)
    return list(kept.values())


def _read_student(reader: Reader, job: tuple[str, Path]) -> tuple[list[Document], list[str]]:
    (student, folder), limits = job, reader.plan.limits
    located = locate(reader.plan, read_submission(student, folder, limits.submission_mb, limits.files))
    documents = [reader.document(student, Origin.CLASS, located)] if located.notebooks else []
    notes = "; ".join(note.text for note in located.notes)
    return documents, [f"{student}: {notes}"] if located.unreadable or not documents else []


def _joined(results: Iterable[tuple[list[Document], list[str]]]) -> tuple[list[Document], list[str]]:
    results = list(results)
    return [document for documents, _ in results for document in documents], [
        line for _, lines in results for line in lines
    ]
