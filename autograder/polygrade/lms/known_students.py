"""The course's students: the id that each has in folders and the gradebook, and their ids in the LMS."""

import itertools
import unicodedata
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import TypeVar

from nbgrader.api import Student
from sqlalchemy import select
from sqlalchemy.orm import Session

from polygrade.course.folder import Course
from polygrade.lms.attempt_history import collected, read_record, write_record
from polygrade.lms.people import Person, fold, pair, person
from polygrade.lms.roster import Row
from polygrade.store.gradebook import connect

Key = TypeVar("Key", bound=Hashable)
MAX_ID_CHARACTERS = 48  # four bytes each still fit a file name


def read_known_students(course: Course) -> dict[str, Person]:
    """Return, by id, everyone whom collect has met, the gradebook lists, or submitted/ has a folder for.

    Raises UserError if collected/students.json is damaged.
    """
    stored = {student: Person(**fields) for student, fields in read_record(_path(course)).items()}
    folders = itertools.chain.from_iterable(map(course.submitters, course.assignments()))
    known = {student: person("", {"id": student}) for student in folders}
    with connect(course) as engine, Session(engine) as session:
        columns = Student.id, Student.first_name, Student.last_name, Student.email, Student.lms_user_id
        for row in session.execute(select(*columns)):
            student, first, last, email, lms_user_id = (value or "" for value in row)
            is_ours = lms_user_id in stored.get(student, Person()).ids.values()
            ids = {"id": student, "email": email, "lms": "" if is_ours else lms_user_id}
            known[student] = person(f"{first} {last}", ids)
    return _updated(known, stored)


def give_ids(
    people: Mapping[Key, Person], submitters: dict[str, Person], known: dict[str, Person], assignment: str
) -> dict[Key, str]:
    """An id for each of `people`: the one they handed this assignment in under, had before, or a new one."""
    ids = pair(people, submitters, assignment)
    claimed = set(ids.values())
    for key, student in pair(people, known, assignment).items():
        if student not in claimed:
            ids.setdefault(key, student)
    taken = {fold(student) for student in known}
    for key, someone in people.items():
        if key not in ids:
            ids[key] = _new_id(someone, taken)
            taken.add(fold(ids[key]))
    return ids


def remember(course: Course, known: dict[str, Person], met: dict[str, Person]) -> None:
    """Save the known students, updated with those `met` in a download."""
    write_record(_path(course), _updated(known, met))


def _updated(known: dict[str, Person], newer: dict[str, Person]) -> dict[str, Person]:
    """An LMS id belongs to the student who had it last."""
    in_use = {(kind, fold(value)) for someone in newer.values() for kind, value in someone.ids.items()}
    directory = {}
    for student in known | newer:
        before = known.get(student, Person())
        ids = {kind: value for kind, value in before.ids.items() if (kind, fold(value)) not in in_use}
        directory[student] = Person(before.name, ids | {"id": student}).updated(newer.get(student, Person()))
    return directory


def enrol(course: Course, people: dict[str, Person], rows: dict[str, Row]) -> None:
    """Add students to nbgrader's gradebook, so that those who hand in nothing count as missing."""
    with connect(course) as engine, Session(engine) as session, session.begin():
        enrolled = {student.id: student for student in session.scalars(select(Student))}
        for student_id, someone in people.items():
            student = enrolled.get(student_id) or Student(id=student_id)
            if row := rows.get(student_id):
                if row.person.name:
                    student.first_name, student.last_name = row.first_name, row.last_name
            elif someone.name and not (student.first_name or student.last_name):
                student.first_name, _, student.last_name = someone.name.rpartition(" ")
            student.email = someone.ids.get("email") or student.email
            student.lms_user_id = student.lms_user_id or someone.ids.get("canvas") or someone.ids.get("sid")
            session.add(student)


def _path(course: Course) -> Path:
    return collected(course) / "students.json"


def _new_id(someone: Person, taken: set[str]) -> str:
    """Readable, safe as a folder name and in nbgrader's globs, and distinct where case is ignored."""
    ids = someone.ids
    number = next(iter(ids.values()), "")
    lasting = next((ids[kind] for kind in ("login", "sid", "email", "folder") if kind in ids), "")
    if lasting:
        wanted = [lasting]
    elif "canvas" in ids or not someone.name:
        wanted = [f"{someone.name or 'student'} {number}"]
    else:
        wanted = [someone.name.lower(), f"{someone.name.lower()} {number}"]
    names = [_safe(name) for name in wanted]
    numbered = (f"{names[-1]}-{count}" for count in itertools.count(2))
    return next(name for name in itertools.chain(names, numbered) if fold(name) not in taken)


def _safe(name: str) -> str:
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in "._@" else " " for c in name)
    joined = unicodedata.normalize("NFC", "-".join("".join(kept).split()))
    return joined[:MAX_ID_CHARACTERS].strip(".@-") or "student"
