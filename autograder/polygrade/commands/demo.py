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
from polygrade.errors import UserError
from polygrade.grading.engine import cannot_isolate, require_runnable
from polygrade.store.gradebook import open_gradebook

ASSIGNMENT = "ps5-bias-variance"
CLASS_SIZE = 36
UNMARKED = 4  # students whose written answers are left for the user to try the marking desk on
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
    with open_gradebook(course) as gradebook:
        for student in students:
            person = gradebook.db.query(Student).filter_by(lms_user_id=str(FIRST_ID + student.number)).one()
            for notebook in (
                notebook for submission in person.submissions for notebook in submission.notebooks
            ):
                if all(grade.auto_score is None for grade in notebook.grades):
                    continue  # unreadable
                comments = {comment.name: comment for comment in notebook.comments}
                for grade in filter(lambda grade: grade.needs_manual_grade, notebook.grades):
                    right = grade.name in student.answers and student.answers[grade.name].right
                    grade.manual_score, grade.needs_manual_grade = (
                        grade.max_score * (1 if right else 0.25),
                        False,
                    )
                    comments[grade.name].manual_comment = (
                        "Well argued." if right else "Look at the figure again."
                    )
        gradebook.db.commit()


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
