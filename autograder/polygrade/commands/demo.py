"""`polygrade demo`"""

import shlex
import shutil
import sys
from argparse import ArgumentParser, Namespace
from contextlib import chdir
from pathlib import Path

from nbgrader.api import Student
from nbgrader.utils import rmtree

from polygrade import cli
from polygrade.authoring.bank import read_bank
from polygrade.course.folder import Course
from polygrade.course.materials import digest
from polygrade.course.starter import CONFIG_FILE, copy_course
from polygrade.demo.download import FIRST_ID, write_download
from polygrade.demo.students import SimulatedStudent, simulate_class
from polygrade.desk.questions import read_questions
from polygrade.errors import UserError
from polygrade.grading.engine import cannot_isolate, require_runnable
from polygrade.records import Status
from polygrade.store.gradebook import connect
from polygrade.store.history import Action, Event
from polygrade.store.marks import Marks, MarkState
from polygrade.store.standings import read_standings

ASSIGNMENT = "ps5-bias-variance"
CLASS_SIZE = 36
UNMARKED = 4  # students whose written answers are left for the user to try the marking desk on
MARKER = "a simulated marker"
DIGEST_FILE = ".polygrade-demo"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path("demo"), metavar="DIR", help="default: demo"
    )


def run(arguments: Namespace) -> None:
    require_runnable(isolated=not cannot_isolate())
    folder = arguments.folder.resolve()
    _clear_earlier_demo(folder)
    copy_course(folder)
    (folder / ".gitignore").write_text("*\n")
    with (folder / CONFIG_FILE).open("a") as settings:
        settings.write(
            "\n# One simulated student loops for ever; a demo need not wait long.\nc.Limits.cell_seconds = 3\n"
        )
    try:
        with chdir(folder):
            _run_the_week()
    finally:
        (folder / DIGEST_FILE).write_text(_folder_digest(folder))
    print(f"\nEveryone in this class is simulated. The class report:\n{folder / 'reports' / ASSIGNMENT}.html")
    program = shutil.which("polygrade", path=Path(sys.executable).parent) or "polygrade"
    program = "polygrade" if shutil.which("polygrade") == program else program
    print(
        f"\nTo mark the answers that are left:\ncd {shlex.quote(str(folder))} && {shlex.quote(program)} mark ps5"
    )


def _run_the_week() -> None:
    course = Course.open()
    _command("release", ASSIGNMENT)
    released = (course.release(ASSIGNMENT) / f"{ASSIGNMENT}.ipynb").read_text("utf-8")
    students = list(simulate_class(released, read_bank(course.root, ASSIGNMENT), CLASS_SIZE))
    write_download(students, ASSIGNMENT, Path("submissions.zip"), Path("roster.csv"))
    _command("collect", ASSIGNMENT, "submissions.zip", "--roster", "roster.csv")
    # The demo runs only our own code, so it can go on where the system cannot isolate.
    _command("grade", ASSIGNMENT, *(["--no-sandbox"] if cannot_isolate() else []))
    _mark_written_answers(course, students[:-UNMARKED])
    for command in ("feedback", "export", "report"):
        _command(command, ASSIGNMENT)


def _command(*words: str) -> None:
    print(f"\n$ polygrade {shlex.join(words)}", flush=True)
    cli.main(list(words))


def _mark_written_answers(course: Course, students: list[SimulatedStudent]) -> None:
    print(f"\n(A simulated marker marks the written answers of all but {UNMARKED} students.)")
    readable = {
        one.student for one in read_standings(course, ASSIGNMENT) if one.status is not Status.UNREADABLE
    }
    marks, people = Marks(ASSIGNMENT), Student.__table__
    with connect(course) as database, database.begin() as connection:
        ids = {row.lms_user_id: row.id for row in connection.execute(people.select())}
        answers = {ids[str(FIRST_ID + student.number)]: student.answers for student in students}
        for question in read_questions(course, ASSIGNMENT):
            maximum, slots = marks.slots(connection, question.key)
            changes = []
            for slot in slots:
                if slot.state.waiting and slot.student in readable and slot.student in answers:
                    answer = answers[slot.student].get(question.cell)
                    changes.append((slot, _simulated_mark(maximum, right=bool(answer and answer.right))))
            marks.write(connection, Event(Action.MARKED, MARKER, question=question.key), changes)


def _simulated_mark(maximum: float, *, right: bool) -> MarkState:
    score, comment = (maximum, "Well argued.") if right else (maximum / 4, "Look at the figure again.")
    return MarkState(score, waiting=False, comment=comment, adjustment=score, author=MARKER)


def _folder_digest(folder: Path) -> str:
    """Tells a demo as it was left from one that has since been put to use as a course."""
    patterns = ("source/**/*", "submitted/**/*", "reference/*", "bank/**/*", "data/**/*", CONFIG_FILE)
    paths = [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
    files = {
        str(path.relative_to(folder)): path.read_bytes()
        for path in paths
        if ".ipynb_checkpoints" not in path.parts
    }
    entries = {path.name: b"" for path in folder.glob("[!.]*")}
    return f"1 {digest(files, entries)}\n"


def _clear_earlier_demo(folder: Path) -> None:
    if not (folder / DIGEST_FILE).is_file():
        return
    if (folder / DIGEST_FILE).read_text() != _folder_digest(folder):
        raise UserError(
            f"{folder} has been changed since it was made as a demo; remove it or name another folder."
        )
    if Path.cwd().is_relative_to(folder):
        raise UserError(f"this is the last demo's folder; leave {folder} to run a new one.")
    rmtree(str(folder))
