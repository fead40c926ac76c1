"""What the marking page asks of the server. Each method takes the marker's name and gives plain data.

Every piece of HTML in that data has been through the sanitiser. All else is text.
"""

import hashlib
import json
import statistics
from collections import defaultdict
from dataclasses import asdict
from typing import Any

from polygrade.desk.answer_queue import AnswerQueue
from polygrade.desk.answers import Cell, find_answer
from polygrade.desk.desk import Desk
from polygrade.desk.mark_sheet import Conflict, Decision, Group, MarkSheet
from polygrade.desk.rubric import Item, as_number, as_words, own_words
from polygrade.desk.team import INSTRUCTOR
from polygrade.errors import UserError
from polygrade.publish.cells import PageCells
from polygrade.publish.markup import as_code, as_comment, as_markdown
from polygrade.store.gradebook import names_of
from polygrade.store.marks import MarkState

Data = dict[str, Any]
COMMENTS_OFFERED = 200


class MarkingPage:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._queue = desk, AnswerQueue()

    def overview(self, marker: str, question: str = "", holding: str = "") -> Data:
        """Progress and each marker's mean. An open page asks now and then, which renews its hold."""
        questions = []
        for one in self._desk.questions:
            with self._desk.open(one.key) as sheet:
                questions.append(
                    {"key": one.key, "title": one.title, "maximum": sheet.maximum} | _progress(sheet)
                )
                if one.key == question and (group := sheet.group_of(holding)):
                    self._queue.hold(marker, question, group.signature)
        return {
            "assignment": self._desk.assignment,
            "marker": marker,
            "instructor": marker == INSTRUCTOR,
            "questions": questions,
        }

    def next(self, marker: str, question: str, skip: str = "") -> Data:
        with self._desk.open(question) as sheet:
            skipped = sheet.group_of(skip)
            instructor = marker == INSTRUCTOR
            group = self._queue.next_for(
                sheet, marker, instructor=instructor, skip=skipped.signature.key if skipped else ""
            )
            return self._view(sheet, group, marker)

    def leave(self, marker: str) -> Data:
        """Give up the answer that the marker holds."""
        self._queue.hold(marker, "", None)
        return {}

    def open(self, marker: str, question: str, slot: str) -> Data:
        """One answer, marked or not."""
        with self._desk.open(question) as sheet:
            if group := sheet.group_of(slot):
                self._queue.hold(marker, question, group.signature)
                return self._view(sheet, group, marker)
        return self.next(marker, question)

    def save(
        self, marker: str, question: str, slots: list[str], version: str, rubric: str, batch: str, mark: Data
    ) -> Data:
        """`mark` has `ticked`, `score` and `comment`, or `pass_on`. Sent twice in one `batch`, it is saved once."""
        batch = hashlib.sha256(json.dumps([marker, batch, mark]).encode()).hexdigest()[:16]
        with self._desk.open(question) as sheet:
            if not any(event.batch == batch for event in sheet.events):
                group = sheet.as_seen(slots, version)
                if "pass_on" in mark:
                    sheet.pass_on(group, as_words(mark["pass_on"]), marker, batch)
                elif rubric != sheet.rubric_version:
                    raise Conflict("The rubric has changed since you opened this answer. Check your ticks.")
                else:
                    score = as_number(mark["score"]) if str(mark["score"]).strip() else None
                    sheet.mark(
                        group,
                        sheet.decide(Decision(mark["ticked"], score, as_words(mark["comment"])), marker),
                        batch,
                    )
        return self.next(marker, question)

    def undo(self, marker: str, question: str) -> Data:
        with self._desk.open(question) as sheet:
            slot, entered = sheet.undo(marker)
        return self.open(marker, question, slot) | {"draft": _entered(entered)}

    def rubric(self, marker: str, question: str, rubric: str, items: list[Data]) -> Data:
        with self._desk.open(question) as sheet:
            if rubric != sheet.rubric_version:
                raise Conflict("Someone else has just changed the rubric. Close this, and look at it again.")
            texts = ("text", "remark", "if_missed")
            typed = [
                Item(
                    int(one["id"]),
                    as_number(one["points"]),
                    *(" ".join(as_words(one[name]).split()) for name in texts),
                )
                for one in items
            ]
            return {"rescored": sheet.change_rubric(typed, marker)}

    def answers(self, marker: str, question: str) -> Data:
        """Every answer, to find one again: those that wait, and then the rest by score."""
        with self._desk.open(question) as sheet:
            groups = sorted(sheet.groups, key=lambda one: (not one.pending, -(one.state.score or 0)))
        return {
            "answers": [
                {
                    "slot": one.slots[0].id,
                    "count": len(one.slots),
                    "start": one.signature.start,
                    "pending": one.pending,
                }
                | {"score": one.state.score, "author": one.state.author, "ticked": one.state.ticked}
                for one in groups
            ]
        }

    def notebook(self, marker: str, question: str, slot: str) -> Data:
        """As its student sees it: a marker is shown no hidden test."""
        sheet, group = self._find(question, slot)
        student = group.slots[0].student
        return {"cells": self.show(student, self._desk.answers.cells(student, sheet.question.notebook))}

    def who(self, marker: str, question: str, slot: str) -> Data:
        slots = self._find(question, slot)[1].slots
        students = [name for one in slots for name in self._desk.members(one.student)]
        return {"names": names_of(self._desk.database, students)}

    def history(self, marker: str, question: str, slot: str) -> Data:
        sheet, group = self._find(question, slot)
        events = [event for event in sheet.events if event.student == group.slots[0].student]
        return {
            "events": [
                {"time": one.time, "author": one.author, "action": one.action}
                | {name: one.details["after"][name] for name in ("score", "comment")}
                for one in events
            ]
        }

    def show(self, student: str, cells: list[Cell]) -> list[Data]:
        desk = self._desk
        page = PageCells(
            [desk.course.release(desk.assignment), desk.course.autograded(student, desk.assignment)]
        )
        return [asdict(page.render(cell)) for cell in cells]

    def _find(self, question: str, slot: str) -> tuple[MarkSheet, Group]:
        with self._desk.open(question) as sheet:
            if group := sheet.group_of(slot):
                return sheet, group
        raise UserError("This answer has been withdrawn.")

    def _view(self, sheet: MarkSheet, group: Group | None, marker: str) -> Data:
        question, holders = sheet.question, self._queue.holders(sheet.question.key, but=marker)
        pictures = PageCells([self._desk.course.source(self._desk.assignment)]).picture
        view = {
            "key": question.key,
            "title": question.title,
            "maximum": sheet.maximum,
            "prompt": as_markdown(question.prompt, pictures),
            "model": question.model
            and (as_code(question.model) if question.is_code else as_markdown(question.model, pictures)),
            "guidance": as_comment(question.guidance),
            "rubric": sheet.rubric_version,
            "items": [asdict(item) | {"html": as_comment(item.text)} for item in sheet.items],
            "comments": sheet.comments()[:COMMENTS_OFFERED],
            "holders": sorted(set(holders.values())),
        }
        answer = group and self._answer(sheet, group) | {"held_by": holders.get(group.signature.key)}
        return view | _progress(sheet) | {"answer": answer}

    def _answer(self, sheet: MarkSheet, group: Group) -> Data:
        student, state = group.slots[0].student, group.state
        answer = find_answer(self._desk.answers.cells(student, sheet.question.notebook), sheet.question.cell)
        pictures = [one for one in (answer.figure or {}).get("outputs", ()) if "data" in one]
        figure = (
            self.show(student, [answer.figure | {"source": "", "outputs": pictures}]) if answer.figure else []
        )
        identical_marks = (
            one.state for one in sheet.groups if one.signature.key == group.signature.key and not one.pending
        )
        identical = (
            next((one for one in identical_marks if one.score is not None), None)
            if state.score is None
            else None
        )
        return {
            "slots": [slot.id for slot in group.slots],
            "version": group.version,
            "cells": self.show(student, answer.cells),
            "figure": figure[0]["outputs"] if figure else [],
            "gathered": answer.gathered,
            "pending": group.pending,
            "score": state.score,
            "author": state.author,
            "passed_on": state.passed_on,
            "like_one_by": identical and identical.author,
            "draft": _entered(identical or state),
        }


def _entered(state: MarkState) -> Data:
    """A mark as the page's controls would hold it."""
    used = bool(state.ticked or state.missed)
    typed = state.score is not None and (state.adjustment or not used)
    comment = own_words(state.comment, state.remarks)
    return {
        "ticked": state.ticked if used else None,
        "score": f"{state.score:g}" if typed else "",
        "comment": comment,
    }


def _progress(sheet: MarkSheet) -> Data:
    """Blank answers, which need nobody, are not counted."""
    scores: dict[str, list[float]] = defaultdict(list)
    for group in sheet.groups:
        if not group.pending and group.state.score is not None:
            scores[group.state.author] += [group.state.score] * len(group.slots)
    pending = [group for group in sheet.groups if group.pending]
    return {
        "done": sum(map(len, scores.values())),
        "left": sum(len(group.slots) for group in pending),
        "passed": sum(len(group.slots) for group in pending if group.state.passed_on is not None),
        "markers": [
            {"name": name, "count": len(own), "mean": statistics.fmean(own)}
            for name, own in sorted(scores.items())
        ],
    }
