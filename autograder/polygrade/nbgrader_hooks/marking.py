"""Makes Formgrader's marking page safe beside other markers and a regrade. formgrade.js is its other half."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbgrader.api import MissingEntry

from polygrade.store.gradebook import HISTORY, RESULTS
from polygrade.store.history import Action, Event, add_events, read_events
from polygrade.store.marks import MarkState
from polygrade.store.results import read_result

_CHANGED = "someone has changed it since this page was opened. Reload the page."
_REGRADED = (
    "This student's answer has changed since this page was opened, so the mark is flagged. Reload the page."
)


def notebook_page(handler: Any, get: Callable[[str], None], submission_id: str) -> None:
    """The digests are read before the notebook is, so that they are never the newer of the two."""
    answers = {}
    with suppress(MissingEntry):
        answers = _answers(handler, handler.gradebook.find_submission_notebook_by_id(submission_id))
    write, script = handler.write, Path(__file__).with_name("formgrade.js").read_text("utf-8")
    added = Markup('<script data-answers="{}">{}</script>').format(json.dumps(answers), Markup(script))
    handler.write = lambda html: write(f"{added}</body>".join(html.rsplit("</body>", 1)))
    get(submission_id)


def save_grade(handler: Any, put: Callable[[str], None], grade_id: str) -> None:
    _save(handler, put, grade_id, handler.gradebook.find_grade_by_id, "manual_score")


def save_comment(handler: Any, put: Callable[[str], None], comment_id: str) -> None:
    _save(handler, put, comment_id, handler.gradebook.find_comment_by_id, "manual_comment")


def _save(
    handler: Any, put: Callable[[str], None], row_id: str, find: Callable[[str], Any], field: str
) -> None:
    body = handler.get_json_body() if handler.current_user else None
    if not body or "seen" not in body:  # not from our page: nbgrader checks it, and saves it or refuses
        return put(row_id)
    session, value = handler.gradebook.db, body.get(field)
    try:
        row = find(row_id)
        table, was = row.__table__, body["seen"]["value"]
        values = {field: value}
        if field == "manual_score":
            values = {
                name: None if body.get(name) is None else float(body[name])
                for name in (field, "extra_credit")
            }
        # One statement, which also takes the gradebook's lock until the commit.
        unchanged = table.c[field].is_(None) if was is None else table.c[field] == was
        if not session.execute(table.update().where(table.c.id == row_id, unchanged), values).rowcount:
            handler.set_status(409)
            return handler.write({"polygrade": _CHANGED})
        session.refresh(row)
        outdated = (
            field == "manual_score"
            and _answers(handler, row.notebook).get(row.name) != body["seen"]["answer"]
        )
        if field == "manual_score":
            row.needs_manual_grade = outdated or (row.manual_score is None and row.auto_score is None)
            _record(handler, row, was)
        session.commit()
        return handler.write(row.to_dict() | ({"polygrade": _REGRADED} if outdated else {}))
    finally:
        session.rollback()


def _record(handler: Any, grade: Any, was: float | None) -> None:
    connection = handler.gradebook.db.connection()
    if grade.manual_score != was and connection.dialect.has_table(connection, HISTORY.name):
        user = handler.current_user
        author = f"Formgrader ({getattr(user, 'display_name', user)})"
        question, student = f"{grade.notebook.name}/{grade.name}", grade.student.id
        earlier = read_events(connection, grade.assignment.name, student=student, question=question)
        last = MarkState.read(earlier[-1].details["after"]) if earlier else MarkState()
        # The remarks stay known as the rubric's, so that new ticks replace them.
        after = MarkState(grade.manual_score, False, last.comment, last.remarks, author=author)
        event = Event(
            Action.MARKED,
            author,
            student,
            question,
            {"before": asdict(replace(last, score=was)), "after": asdict(after)},
        )
        add_events(connection, grade.assignment.name, [event])


def _answers(handler: Any, notebook: Any) -> dict[str, str]:
    """A digest of each answer in a submitted notebook, by cell."""
    connection = handler.gradebook.db.connection()
    if not connection.dialect.has_table(connection, RESULTS.name):
        return {}
    record = read_result(connection, notebook.assignment.name, notebook.student.id)
    prefix = f"{notebook.name}/"
    return {key.removeprefix(prefix): one for key, one in record.answers.items() if key.startswith(prefix)}
