"""Gives Formgrader's lists and `nbgrader export` polygrade's totals. A total that is not final is left out."""

import csv
from collections import defaultdict
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin, ExportPlugin

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.folders import written_whole
from polygrade.records import Standing
from polygrade.store.gradebook import open_gradebook
from polygrade.tables import as_text
from polygrade.totals.penalties import store_penalties
from polygrade.totals.standings import final_standings, open_totals

Row = dict[str, Any]
COLUMNS = (
    "assignment duedate timestamp student_id last_name first_name email "
    "raw_score late_submission_penalty score max_score"
)
# Formgrader would round a missing total to 0.
_SHOW_DASH = """<script>
if (window.roundToPrecision) {
    const round = roundToPrecision;
    roundToPrecision = (number, digits) => number === null ? "\\u2013" : round(number, digits);
}
</script></body>"""
_inside_nbgrader = ContextVar("in_a_list", default=False)  # set while nbgrader's methods call one another


def submissions(api: Any, theirs: Callable[..., list[Row]], assignment_id: str) -> list[Row]:
    rows = _without_totals(theirs, assignment_id)
    totals = _totals(api, assignment_id, "*")
    return [_with_total(row, totals) for row in rows]


def submission(
    api: Any, theirs: Callable[..., Row], assignment_id: str, student_id: str, **known: Any
) -> Row:
    if _inside_nbgrader.get():
        return theirs(assignment_id, student_id, **known)
    row = _without_totals(theirs, assignment_id, student_id, **known)
    return row and _with_total(row, _totals(api, assignment_id, student_id))


def students(api: Any, theirs: Callable[[], list[Row]]) -> list[Row]:
    if _inside_nbgrader.get():
        return theirs()
    totals: dict[str, list[float | None]] = defaultdict(list)
    for assignment in Course.of(api).assignments():
        for student, standing in _totals(api, assignment, "*").items():
            totals[student].append(standing.total if standing and standing.is_final else None)
    sums = {name: None if None in own else sum(filter(None, own)) for name, own in totals.items()}
    return [row | {"score": sums.get(row["id"], row["score"])} for row in theirs()]


def page(handler: Any, render: Callable[..., str], name: str, **values: Any) -> str:
    return render(name, **values).replace("</body>", _SHOW_DASH, 1)


def choose_exporter(app: Any, theirs: Callable[[], None]) -> None:
    """Ours writes nbgrader's columns. A course's own plugin reads the gradebook, so every total must be final."""
    theirs()
    course, plugin = Course.of(app), app.plugin_inst
    with open_gradebook(course) as gradebook:
        graded = {one.name: bool(one.num_submissions) for one in gradebook.assignments}
    found = {}
    for name in (name for name in graded if name in map(str, plugin.assignment or [name])):
        if graded[name] and name not in course.assignments():
            raise UserError(
                f"{name} has scores, but no master to check them by. Put it back, or use --assignment."
            )
        found[name] = final_standings(course, name) if graded[name] or course.submitters(name) else []
    if type(plugin) is CsvExportPlugin:
        app.plugin_inst = _Exporter(parent=app)
        app.plugin_inst.standings = found
        return
    for assignment, standings in found.items():
        for one in standings:
            if reason := _not_in_gradebook(one):
                raise UserError(
                    f"{type(plugin).__name__} would export {one.student}'s marks as final ({reason}). "
                    f"Settle it, or use `polygrade export {assignment}`."
                )
        store_penalties(course, assignment, standings)


def _not_in_gradebook(standing: Standing) -> str:
    """Why nbgrader's own rows do not add up to the student's total, if they do not."""
    if standing.decided or (standing.marks and not standing.is_final):
        return standing.why_not_final or standing.decision
    if standing.graded_as:
        return f"their work is graded as {standing.graded_as}'s"
    return next((f"{mark.cell} is {mark.relief}" for mark in standing.marks if mark.relief), "")


class _Exporter(ExportPlugin):
    standings: dict[str, list[Standing]]

    def export(self, gradebook: Any) -> None:
        path = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", path)
        people = [one for one in gradebook.students if one.id in map(str, self.student or [one.id])]
        with written_whole(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(COLUMNS.split())
            for assignment in (one for one in gradebook.assignments if one.name in self.standings):
                by_student = {one.student: one for one in self.standings[assignment.name]}
                writer.writerows(
                    _exported(assignment, person, by_student.get(person.id)) for person in people
                )


def _exported(assignment: Any, person: Any, standing: Standing | None) -> list[Any]:
    times = [standing.due_at, standing.submitted_at] if standing else [None, None]
    final = standing if standing and standing.is_final else None
    return [
        as_text(assignment.name),
        *(time and time.replace(tzinfo=None) for time in times),
        *(as_text(text or "") for text in (person.id, person.last_name, person.first_name, person.email)),
        *([final.total + final.penalty, final.penalty, final.total] if final else [None] * 3),
        assignment.max_score,
    ]


def _without_totals(theirs: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    token = _inside_nbgrader.set(True)
    try:
        return theirs(*args, **kwargs)
    finally:
        _inside_nbgrader.reset(token)


def _totals(api: Any, assignment: str, students: str) -> dict[str, Standing | None]:
    """By student who has handed in. None where the work must be graded again, or the settings are at fault."""
    course = Course.of(api)
    if assignment not in course.assignments() or not (submitters := course.submitters(assignment)):
        return {}
    try:
        with open_totals(course) as totals:
            standings, stale = totals.checked(assignment, students)
    except UserError as error:
        api.log.error("polygrade: %s", error)
        return dict.fromkeys(submitters)
    return {one.student: one for one in standings if one.has_work} | dict.fromkeys(stale)


def _with_total(row: Row, totals: dict[str, Standing | None]) -> Row:
    standing = totals.get(row["student"])
    if standing is None:
        return row | {"autograded": False, "score": None}
    not_final = {"score": None, "needs_manual_grade": True}
    not_final |= {f"{kind}_score": None for kind in ("code", "written", "task")}
    return row | ({"score": standing.total} if standing.is_final else not_final)
