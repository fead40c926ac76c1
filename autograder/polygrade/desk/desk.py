"""An assignment as the desk sees it: its questions, and a sheet of marks for each."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy.engine import Connection, Engine

from polygrade.course.folder import CONFIG_FILE, Course
from polygrade.course.settings import Term
from polygrade.desk.answers import Answers
from polygrade.desk.mark_sheet import MarkSheet
from polygrade.desk.questions import Question, read_questions
from polygrade.errors import UserError
from polygrade.lms.attempt_history import collected
from polygrade.store.gradebook import RESULTS, has_records
from polygrade.store.history import Action
from polygrade.store.marks import Marks
from polygrade.totals.groups import Groups, groups_file
from polygrade.totals.standings import Totals


class Desk:
    """The marking of one assignment, for the page and for the spreadsheet."""

    def __init__(self, course: Course, assignment: str, database: Engine) -> None:
        """Raises UserError if nothing is graded yet, or the masters or the settings cannot be read."""
        self.course, self.assignment, self.database = course, assignment, database
        self.answers, self.marks = Answers(course, assignment), Marks(assignment)
        with database.begin() as connection:
            if not has_records(connection, RESULTS, assignment):
                raise UserError(
                    f"nothing is graded for {assignment} yet: run `polygrade grade {assignment}`."
                )
        self._started_in = Path.cwd()
        self._settings = self._settings_times()
        self._masters = self._master_times()
        self._questions = self._to_mark()
        self._spreadsheet_times: object = None
        self._groups: Groups = {}
        self._excused: set[str] = set()
        self._reread_spreadsheets()

    @property
    def questions(self) -> list[Question]:
        """The questions to mark. While a master cannot be read, they stay as they last were."""
        if (now := self._master_times()) != self._masters:
            self._masters = now
            with suppress(UserError):
                self._questions = self._to_mark()
        return self._questions

    def reread_settings(self) -> None:
        """Load nbgrader_config.py again if it has changed. That changes directory, so call it on the main thread.

        Raises UserError, and keeps the earlier settings, if the new ones are faulty or move the course's data.
        """
        if (now := self._settings_times()) == self._settings:
            return
        course = Course.open(self._started_in)
        places = {
            (one.layout.db_url, one.autograded("STUDENT", self.assignment)) for one in (course, self.course)
        }
        if len(places) > 1:
            raise UserError(f"{CONFIG_FILE} now names another gradebook or folder. Start the desk again.")
        self.course, self._settings = course, now
        self._masters, self._spreadsheet_times = [], None  # what was read under the earlier settings

    def members(self, student: str) -> tuple[str, ...]:
        """Return the student's group, or the student alone."""
        return self._groups.get(student, (student,))

    def sheet(self, connection: Connection, question: Question) -> MarkSheet:
        """Return the question's marks within the caller's transaction, without excused students'."""
        decisions = {event.student: event.action for event in self.marks.events(connection, "")}
        excused = self._excused | {
            student for student, action in decisions.items() if action is Action.EXCUSED
        }
        # An excused student's answer is still marked for their partners.
        left_out = {student for student in excused if excused.issuperset(self.members(student))}
        return MarkSheet(connection, self.marks, self.answers, question, left_out)

    @contextmanager
    def open(self, key: str) -> Iterator[MarkSheet]:
        """Give the marks of the question "notebook/cell", in a transaction that shuts out other writers.

        The transaction is committed when the block ends. Raises UserError if there is no such question.
        """
        question = next((one for one in self.questions if one.key == key), None)
        if question is None:
            raise UserError(f"{key} is no longer a question of {self.assignment}.")
        with suppress(UserError):  # the instructor's own tabs tell of a mistake in them
            self._reread_spreadsheets()
        with self.database.begin() as connection:
            yield self.sheet(connection, question)

    def _to_mark(self) -> list[Question]:
        """Without those that are voided or credited to all."""
        questions = read_questions(self.course, self.assignment)
        reliefs = Totals(self.course, self.database).reliefs(self.assignment)
        return [question for question in questions if not reliefs.get(question.key)]

    def _reread_spreadsheets(self) -> None:
        """Read who is excused and who works with whom, if that may have changed."""
        course, assignment = self.course, self.assignment
        names = (course.section(Term).exceptions, groups_file(course, assignment))
        paths = [collected(course, assignment), *(course.root / name for name in names if name)]
        if (now := [path.exists() and path.stat().st_mtime_ns for path in paths]) != self._spreadsheet_times:
            self._spreadsheet_times, totals = now, Totals(course, self.database)
            self._groups, self._excused = totals.handins(assignment).groups, totals.excused(assignment)

    def _settings_times(self) -> list[int]:
        paths = (folder / CONFIG_FILE for folder in (self._started_in, self.course.root))
        return [path.exists() and path.stat().st_mtime_ns for path in paths]

    def _master_times(self) -> list[int]:
        return [path.stat().st_mtime_ns for path in self.course.master_paths(self.assignment)]
