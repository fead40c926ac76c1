"""The standings that feedback, report and export show: marks, with deadlines applied to the total."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from nbgrader.api import Assignment, Notebook, SubmittedAssignment, SubmittedNotebook
from nbgrader.utils import parse_utc
from sqlalchemy import select, update

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.lms.late_policy import Policy, read_policy
from polygrade.lms.ledger import History, read_ledger
from polygrade.records import Note, Standing, Status, worst_status
from polygrade.store.gradebook import connect, enrolled
from polygrade.store.standings import read_standings

LATENESS = "lateness cannot be worked out"


def final_standings(course: Course, assignment: str, students: str = "*") -> list[Standing]:
    """The totals that may leave the course, for the students that the pattern matches. Refuses stale ones."""
    read_policy(course, assignment)  # a fault in the settings is told first
    if any(history.placed != history.chosen for history in read_ledger(course, assignment).values()):
        raise UserError(f"collecting {assignment} was interrupted; run `polygrade collect` again.")
    return with_deadlines(course, assignment, read_standings(course, assignment, students))


def with_deadlines(course: Course, assignment: str, standings: list[Standing]) -> list[Standing]:
    """The standings with each one's due date, days late and penalty."""
    policy, ledger = read_policy(course, assignment), read_ledger(course, assignment)
    with connect(course) as database:
        policy.check_students(enrolled(database) | set(course.submitters(assignment)))
    granted = _nbgrader_extensions(course, assignment)
    dated = (replace(s, due_at=policy.due_for(s, granted.get(s.student, timedelta()))) for s in standings)
    return [_with_lateness(standing, policy, ledger.get(standing.student)) for standing in dated]


def store_penalties(course: Course, assignment: str, standings: list[Standing]) -> None:
    """Put the penalties where nbgrader keeps its own, shared among the notebooks in proportion to their scores."""
    shares = {
        (one.student, notebook): one.penalty * score / sum(one.by_notebook.values())
        for one in standings
        if one.penalty
        for notebook, score in one.by_notebook.items()
    }
    penalty = SubmittedNotebook.late_submission_penalty
    query = select(SubmittedNotebook.id, SubmittedAssignment.student_id, Notebook.name, penalty)
    query = query.join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
    query = query.join(Notebook, Notebook.id == SubmittedNotebook.notebook_id)
    query = query.join(Assignment, Assignment.id == Notebook.assignment_id).where(
        Assignment.name == assignment
    )
    with connect(course) as database, database.begin() as connection:
        for row, student, notebook, stored in connection.execute(query).all():
            if stored != (share := shares.get((student, notebook))):
                connection.execute(update(SubmittedNotebook).filter_by(id=row).values({penalty: share}))


def _nbgrader_extensions(course: Course, assignment: str) -> dict[str, timedelta]:
    query = (
        select(SubmittedAssignment.student_id, SubmittedAssignment.extension)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .where(Assignment.name == assignment, SubmittedAssignment.extension.is_not(None))
    )
    with connect(course) as engine, engine.begin() as connection:
        return {row.student_id: row.extension for row in connection.execute(query)}


def _with_lateness(standing: Standing, policy: Policy, history: History | None) -> Standing:
    if not standing.marks or standing.decided:
        return standing
    for problem in history.current.problems if history else []:
        standing = _noted(standing, problem)
    if history and len(history.attempts) > 1 and standing.status == Status.UNREADABLE:
        standing = _noted(standing, "other attempts are kept in collected/")

    flag, stale = history.current.late if history else None, False
    if history and (moment := history.current.moment(policy.zone)) and _as_collected(standing, history):
        # The zone may have been set, or put right, since timestamp.txt was written.
        known = moment.astimezone(UTC) if moment.tzinfo else None
        stale = known != standing.submitted_at
        standing = replace(standing, submitted_at=known)

    if standing.student in policy.days_late:
        days = policy.days_late[standing.student]
        late = timedelta(days=days)
    elif stale and standing.due_at and not standing.submitted_at:
        return _unsure(standing, policy, "the LMS's time names no zone; set Deadlines.timezone")
    elif standing.submitted_at and standing.due_at:
        days = policy.days_between(standing.due_at, standing.submitted_at)
        late = standing.submitted_at - standing.due_at - policy.grace
    elif flag:
        lacking = "no due date is set" if standing.submitted_at else "the time is unknown"
        return _unsure(standing, policy, f"the LMS flags it late, but {lacking}; see Deadlines.days_late")
    elif flag is None and standing.due_at and policy.penalises:
        return _unsure(standing, policy, "the time of submission is unknown; see Deadlines.days_late")
    else:
        return standing
    return replace(standing, days_late=days, penalty=policy.penalty(standing, days, late))


def _as_collected(standing: Standing, history: History) -> bool:
    """False once the instructor has edited timestamp.txt."""
    written: datetime = parse_utc(history.timestamp)
    return standing.submitted_at == written.replace(tzinfo=UTC)


def _unsure(standing: Standing, policy: Policy, reason: str) -> Standing:
    standing = replace(standing, penalty=0.0, penalty_unknown=policy.penalises)
    return _noted(standing, f"{LATENESS}: {reason}", LATENESS)


def _noted(standing: Standing, text: str, cause: str = "") -> Standing:
    note = Note(Status.NEEDS_A_LOOK, text, cause)
    status = worst_status([Note(standing.status, ""), note])
    return replace(standing, status=status, notes=[*standing.notes, note])
