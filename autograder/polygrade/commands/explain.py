"""`polygrade explain`: why a student lost points. It changes nothing."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from difflib import get_close_matches
from textwrap import indent

from polygrade.commands.options import add_no_sandbox
from polygrade.course.folder import Course
from polygrade.course.materials import read_materials
from polygrade.errors import UserError
from polygrade.grading.assignment import prepare
from polygrade.grading.corrections import Corrections
from polygrade.grading.engine import require_runnable, start_engine
from polygrade.grading.explanation import Explained, explain, printable
from polygrade.records import Mark, Outcome
from polygrade.store.gradebook import has_gradebook
from polygrade.store.progress import submission_of
from polygrade.store.standings import read_standings
from polygrade.totals.sheets import Names, UnknownStudent
from polygrade.totals.standings import work_holders

ROWS, ROWS_OF_ONE = 20, 1000  # of a table or a list, for all questions and for one


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument("student", metavar="STUDENT", help="an id, email or name")
    parser.add_argument("question", nargs="?", metavar="QUESTION", help="the id of a test or of an answer")
    add_no_sandbox(parser)


def run(arguments: Namespace) -> None:
    course = Course.open()
    assignment = course.find_assignment(arguments.assignment)
    holders = work_holders(course, assignment)
    named = _find(_student_id(course, arguments.student), list(holders), f"submission for {assignment} from")
    student = holders[named]  # a group's work is in one member's folder
    isolated = course.settings.sandbox and not arguments.no_sandbox
    require_runnable(isolated=isolated)
    with start_engine() as engine:
        plan = prepare(course, assignment, read_materials(course, assignment), engine, isolated=isolated)
        with engine.grader(plan) as grader:
            submission = Corrections(course, plan).with_release(submission_of(course, assignment, student))
            tests, notes = explain(grader, submission, ROWS_OF_ONE if arguments.question else ROWS)
    earned, worth = sum(one.score.points or 0 for one in tests), sum(one.worth for one in tests)
    if arguments.question and tests:
        names = [name for one in tests for name in (one.score.cell, one.answer) if name]
        name = _find(arguments.question, names, "test or coded answer")
        tests = [one for one in tests if name in (one.score.cell, one.answer)]
    print(printable(f"{named}, {assignment}: {earned:g} of {worth:g} automatic points in this replay."))
    for note in notes:
        print(printable(f"Note: {note.text}"))
    stored = _stored_marks(course, assignment, student)
    for test in tests:
        remark = _against(stored.get((test.score.notebook, test.score.cell)), test)
        if arguments.question or remark or test.score.outcome is not Outcome.PASSED:
            name = test.score.cell if len(plan.notebooks) == 1 else f"{test.score.notebook}/{test.score.cell}"
            print(f"\n{name}: {test.score.points or 0:g} of {test.worth:g}, {test.score.outcome}.{remark}")
            print(indent(test.text, "  "), end="\n" if test.text else "")


def _student_id(course: Course, typed: str) -> str:
    """The id of the student meant, or what was typed if that is nobody's. Raises UserError if several fit."""
    if has_gradebook(course):
        with suppress(UnknownStudent):
            return Names(course).student({"student": typed})
    return typed


def _find(typed: str, names: list[str], kind: str) -> str:
    matches = [typed] if typed in names else [name for name in names if name.casefold() == typed.casefold()]
    if len(set(matches)) == 1:
        return matches[0]
    close = get_close_matches(typed, dict.fromkeys(names), n=3, cutoff=0.4)
    raise UserError(f"no {kind} {typed!r}." + (f" Did you mean {' or '.join(close)}?" if close else ""))


def _stored_marks(course: Course, assignment: str, student: str) -> dict[tuple[str, str], Mark]:
    standings = read_standings(course, assignment) if has_gradebook(course) else []
    standings = [one for one in standings if one.student == student]
    return {(mark.notebook, mark.cell): mark for one in standings for mark in one.marks}


def _against(mark: Mark | None, test: Explained) -> str:
    """How the gradebook differs from the replay, if it does."""
    if mark and mark.manual_score is not None:
        return f" A marker gave it {mark.manual_score:g}."
    if mark and mark.relief:
        return " It is new or corrected since their release, which their total allows for."
    if mark and abs((mark.auto_score or 0) - (test.score.points or 0)) > 1e-6:
        return f" The gradebook has {mark.auto_score or 0:g}: the work or the master has changed, or chance has a part."
    return ""
