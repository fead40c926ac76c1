"""Reads from the masters the questions that a person marks, each with its prompt, model answer and rubric."""

import re
from dataclasses import dataclass, replace

from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme

from polygrade.authoring.leaks import without_markers
from polygrade.course.folder import Course
from polygrade.course.master import read_master
from polygrade.desk.rubric import Item, read_scheme
from polygrade.plan import MasterCell, Role

_HEADING = re.compile(r"(?m)^#+ +(.*)")


@dataclass(frozen=True)
class Question:
    notebook: str
    cell: str  # nbgrader's grade_id
    title: str
    prompt: str  # markdown, as students got it
    model: str
    is_code: bool
    items: list[Item]  # as the master has them
    guidance: str  # the rest of its mark scheme

    @property
    def key(self) -> str:
        return f"{self.notebook}/{self.cell}"


def read_questions(course: Course, assignment: str) -> list[Question]:
    rubrics, tests = ClearMarkScheme(config=course.config), ClearHiddenTests(config=course.config)
    scheme = _region(rubrics.begin_mark_scheme_delimeter, rubrics.end_mark_scheme_delimeter)
    hidden = _region(tests.begin_test_delimeter, tests.end_test_delimeter)
    questions = []
    for master in (read_master(course, path) for path in course.master_paths(assignment)):
        above: list[MasterCell] = []  # the instructor's cells since the last that earns points
        for cell in master.cells:
            if cell.written:
                without_tests = replace(cell, solution=hidden.sub("", cell.solution))
                questions.append(_question(master.name, without_tests, above, scheme))
            above = [] if cell.points is not None or cell.role is Role.ANSWER else [*above, cell]
    return questions


def _region(begin: str, end: str) -> re.Pattern[str]:
    """The lines from one marker to the other, with those between them as its group."""
    return re.compile(rf"(?ms)^[^\n]*{re.escape(begin)}[^\n]*\n(.*?)^[^\n]*{re.escape(end)}[^\n]*$")


def _question(notebook: str, cell: MasterCell, above: list[MasterCell], scheme: re.Pattern[str]) -> Question:
    texts = [cell] if cell.is_task else [one for one in above if one.cell_type == "markdown"][-1:]
    prompt = texts[0].released if texts else ""
    headings = list(_HEADING.finditer(prompt))
    schemes = [(one, found) for one in [*above, cell] for found in scheme.findall(one.solution)]
    text = "\n".join(
        re.sub(r"(?m)^\s*# ?", "", found) if one.cell_type == "code" else found for one, found in schemes
    )
    items, guidance = read_scheme(text)
    return Question(
        notebook,
        cell.name,
        title=re.sub(r" *\([^)]*\) *$", "", headings[-1][1])[:60] if headings else cell.name,
        prompt=prompt[headings[-1].end() :].strip() or prompt if headings else prompt,
        model="" if cell.is_task else without_markers(scheme.sub("", cell.solution)).strip(),
        is_code=cell.cell_type == "code",
        items=items,
        guidance=guidance,
    )
