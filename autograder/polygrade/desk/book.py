"""An assignment as the desk sees it: its questions, and a sheet of marks for each."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy.engine import Connection, Engine

from polygrade.course.folder import Course
from polygrade.desk.answers import Answers
from polygrade.desk.questions import Question, read_questions
from polygrade.desk.sheet import Sheet
from polygrade.errors import UserError
from polygrade.store.gradebook import RESULTS, has_records
from polygrade.store.history import Action
from polygrade.store.marks import Marks


class Book:
    def __init__(self, course: Course, assignment: str, database: Engine) -> None:
        self.course, self.assignment, self.database = course, assignment, database
        self.answers, self.marks = Answers(course, assignment), Marks(assignment)
        with database.begin() as connection:
            if not has_records(connection, RESULTS, assignment):
                raise UserError(
                    f"nothing is graded for {assignment} yet: run `polygrade grade {assignment}`."
                )
        self._masters = self._master_times()
        self._questions = read_questions(course, assignment)

    @property
    def questions(self) -> list[Question]:
        """As the masters are now, or were when they could last be read."""
        if (now := self._master_times()) != self._masters:
            self._masters = now
            with suppress(UserError):
                self._questions = read_questions(self.course, self.assignment)
        return self._questions

    def sheet(self, connection: Connection, question: Question) -> Sheet:
        decisions = {event.student: event.action for event in self.marks.events(connection, "")}
        excused = {student for student, action in decisions.items() if action is Action.EXCUSED}
        return Sheet(connection, self.marks, self.answers, question, excused)

    @contextmanager
    def open(self, key: str) -> Iterator[Sheet]:
        """A question's sheet, in a transaction that shuts out every other writer and is committed at the end."""
        question = next((one for one in self.questions if one.key == key), None)
        if question is None:
            raise UserError(f"{key} is no longer a question of {self.assignment}.")
        with self.database.begin() as connection:
            yield self.sheet(connection, question)

    def _master_times(self) -> list[int]:
        return [path.stat().st_mtime_ns for path in self.course.master_paths(self.assignment)]
