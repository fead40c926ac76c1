"""What only the instructor's link may ask: who needs attention, the totals, and the team."""

from polygrade.desk import attention
from polygrade.desk.desk import Desk
from polygrade.desk.marking_page import Data, MarkingPage
from polygrade.desk.rubric import as_number
from polygrade.desk.team import Team
from polygrade.records import Standing
from polygrade.store.history import Action
from polygrade.totals.standings import Totals

_DECISIONS = {
    "accept": Action.ACCEPTED,
    "total": Action.TOTAL,
    "excuse": Action.EXCUSED,
    "reopen": Action.REOPENED,
}


class InstructorPage:
    def __init__(self, desk: Desk, marking: MarkingPage, team: Team) -> None:
        self._desk, self._marking, self._team = desk, marking, team

    def attention(self, marker: str) -> Data:
        desk = self._desk
        standings = Totals(desk.course, desk.database).standings(desk.assignment)
        causes = [
            {"cause": cause, "cases": [_student(case.standing) | _note(case) for case in cases]}
            for cause, cases in attention.by_cause(standings).items()
        ]
        return {
            "causes": causes,
            "decided": [_student(one) for one in standings if one.decided or one.accepted],
        }

    def decide(
        self,
        marker: str,
        action: str,
        seen: Data,
        cause: str = "",
        total: str = "",
        scores: Data | None = None,
    ) -> Data:
        attention.decide(
            self._desk.course,
            self._desk.assignment,
            _DECISIONS[action],
            seen,
            marker,
            cause=cause,
            total=as_number(total) if action == "total" else None,
            scores={
                question: as_number(typed) for question, typed in (scores or {}).items() if typed.strip()
            },
        )
        return self.attention(marker)

    def totals(self, marker: str) -> Data:
        """The same as `export` would write, and where it would refuse, none."""
        course, assignment = self._desk.course, self._desk.assignment
        standings, stale = Totals(course, self._desk.database).checked(assignment)
        outdated = {"total": None, "why": f"out of date: run polygrade grade {assignment}"}
        return {
            "students": [
                _student(one) | {"penalty": one.penalty} | (outdated if one.student in stale else {})
                for one in standings
            ]
        }

    def cells(self, marker: str, student: str, notebook: str, names: list[str]) -> Data:
        """The named cells of a graded notebook, or all of it, with the hidden tests."""
        known = notebook in [path.stem for path in self._desk.course.master_paths(self._desk.assignment)]
        known = known and student in self._desk.course.submitters(self._desk.assignment)
        cells = self._desk.answers.cells(student, notebook, with_hidden=True) if known else []
        chosen = [
            cell
            for cell in cells
            if {cell["metadata"].get("nbgrader", {}).get("grade_id"), f"In [{cell.get('execution_count')}]"}
            & set(names)
        ]
        return {"cells": self._marking.show(student, chosen if names else cells)}

    def team(self, marker: str, add: str | None = None, remove: str | None = None) -> Data:
        if add is not None:
            self._team.add(add)
        if remove is not None:
            self._team.remove(remove)
        return {"tokens": self._team.tokens}


def _student(standing: Standing) -> Data:
    return {
        "student": standing.student,
        "name": standing.name,
        "holder": standing.holder,
        "partners": standing.partners,
        "version": attention.version(standing),
        "maximum": standing.max_score,
        "total": standing.total if standing.is_final else None,
        "why": standing.why_not_final,
        "decision": standing.decision or ("accepted" if standing.accepted else ""),
        "notebooks": list(standing.by_notebook),
    }


def _note(case: attention.Case) -> Data:
    note, marks = case.note, case.standing.marks
    about = [
        mark
        for mark in marks
        if mark.key in note.waits_for or (mark.notebook, mark.cell) == (note.notebook, note.cell)
    ]
    return {
        "text": note.text,
        "acceptable": not attention.why_not_acceptable(case.standing, [note], {}),
        "notebook": note.notebook,
        "cells": list(dict.fromkeys(filter(None, [note.cell, *(mark.cell for mark in about)]))),
        "marks": [
            {"key": mark.key, "cell": mark.cell, "maximum": mark.max_score}
            | {"score": mark.auto_score if mark.manual_score is None else mark.manual_score}
            for mark in about or [one for one in marks if not one.written]
        ],
    }
