"""Opens nbgrader's gradebook, with the tables that polygrade keeps beside nbgrader's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbgrader import api, dbutil
from sqlalchemy import (
    JSON,
    Column,
    Integer,
    MetaData,
    String,
    Table,
    bindparam,
    create_engine,
    event,
    inspect,
    select,
)
from sqlalchemy.engine import URL, Connection, Engine, Row, make_url
from sqlalchemy.exc import DatabaseError

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.store.nbgrader_tables import STUDENTS

FORMAT_VERSION = 2
BUSY_TIMEOUT_MS = 60_000

_ours = MetaData()


def _record_table(name: str) -> Table:
    return Table(
        name,
        _ours,
        Column("assignment", String(128), primary_key=True),
        Column("student", String(128), primary_key=True),
        Column("version", Integer, nullable=False),
        Column("record", JSON, nullable=False),
    )


# Status, notes and hints. They share a transaction with the scores, so the two always agree. See results.py.
RESULTS = _record_table("polygrade_result")
# Marks and comments on cells that have left the master. They come back if the cell does.
RETIRED = _record_table("polygrade_retired")
# What people have done: marks, rubrics and decisions. See history.py.
HISTORY = Table(
    "polygrade_history",
    _ours,
    Column("number", Integer, primary_key=True),
    Column("assignment", String(128), nullable=False),
    Column("student", String(128), nullable=False),
    Column("question", String(257), nullable=False),
    Column("version", Integer, nullable=False),
    Column("record", JSON, nullable=False),
)
_REVISION = Table("alembic_version", MetaData(), Column("version_num", String(32), nullable=False))


@contextmanager
def connect(course: Course) -> Iterator[Engine]:
    """Give the course's database, created if need be.

    Raises UserError if it is of an older nbgrader, or for a database error inside the block.
    """
    engine = create_engine(_url(course))
    if engine.name == "sqlite":
        event.listen(engine, "begin", _begin_as_writer)
    try:
        with engine.begin() as connection:
            _create_tables(connection)
        yield engine
    except DatabaseError as error:
        raise UserError(f"cannot use the gradebook {engine.url}: {error.orig}") from error
    finally:
        engine.dispose()


@contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    """The same database through nbgrader's own API."""
    with connect(course), api.Gradebook(course.layout.db_url, course.layout.course_id) as gradebook:
        yield gradebook


def has_gradebook(course: Course) -> bool:
    """Whether the database exists. Commands that change nothing ask first, since `connect` would create it."""
    url = make_url(_url(course))
    return url.get_backend_name() != "sqlite" or Path(url.database or "").exists()


def enrolled(database: Engine) -> set[str]:
    """Return the id of every student in the gradebook."""
    with database.begin() as connection:
        return set(connection.scalars(select(STUDENTS.c.id)))


def names_of(database: Engine, students: list[str]) -> list[str]:
    """Return each student as "First Last (id)", or by their id alone, sorted."""
    query = select(STUDENTS.c.id, STUDENTS.c.first_name, STUDENTS.c.last_name)
    with database.begin() as connection:
        names = {row[0]: " ".join(filter(None, row[1:])) for row in connection.execute(query)}
    return sorted(f"{names[student]} ({student})" if names.get(student) else student for student in students)


def read_records(connection: Connection, table: Table, assignment: str, **only: str) -> dict[str, Any]:
    """Return an assignment's JSON records, by student. Raises UserError if a later polygrade wrote one."""
    rows = connection.execute(table.select().filter_by(assignment=assignment, **only)).all()
    require_known_versions(rows)
    return {row.student: row.record for row in rows}


def has_records(connection: Connection, table: Table, assignment: str) -> bool:
    """Whether the table has a record for the assignment."""
    return connection.scalar(select(table.c.student).filter_by(assignment=assignment).limit(1)) is not None


def require_known_versions(rows: Sequence[Row]) -> None:
    if any(row.version > FORMAT_VERSION for row in rows):
        raise UserError("this gradebook was written by a later polygrade; upgrade to open it.")


def read_record(connection: Connection, table: Table, assignment: str, student: str) -> Any:
    """Return one student's JSON record, or None."""
    return read_records(connection, table, assignment, student=student).get(student)


def write_record(connection: Connection, table: Table, assignment: str, student: str, record: Any) -> None:
    key = {"assignment": assignment, "student": student}
    connection.execute(table.delete().filter_by(**key))
    connection.execute(table.insert(), {**key, "version": FORMAT_VERSION, "record": record})


def update_rows(connection: Connection, table: Table, changes: list[dict[str, Any]]) -> None:
    """Apply each change, which gives a row's id as "row" and the new values of its columns."""
    if changes:
        connection.execute(table.update().where(table.c.id == bindparam("row")), changes)


def _url(course: Course) -> str | URL:
    """nbgrader's default is the course's path as it stands, in which `?` or `%` would be read as part of a URL."""
    path = str(course.root / "gradebook.db")
    return (
        URL.create("sqlite", database=path)
        if course.layout.db_url == f"sqlite:///{path}"
        else course.layout.db_url
    )


def _begin_as_writer(connection: Connection) -> None:
    """Lock before reading, so that a mark saved in Formgrader cannot fall between a read and a write."""
    connection.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_MS}")
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def _create_tables(connection: Connection) -> None:
    """Gradebook() would do this too, but in many transactions and only with `alembic` on PATH."""
    found = {
        name: {one["name"] for one in columns}
        for (_, name), columns in inspect(connection).get_multi_columns().items()
    }
    if any(
        set(table.c.keys()) - found.get(table.name, set())
        for table in api.Base.metadata.tables.values()
        if found
    ):
        raise UserError(
            f"the gradebook {connection.engine.url.database} is of an older nbgrader. "
            "Run `nbgrader db upgrade`, which keeps a copy of it, and try again."
        )
    if not found:
        from alembic.script import ScriptDirectory  # slow to import

        api.Base.metadata.create_all(connection)
        _REVISION.create(connection)
        head = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
        connection.execute(_REVISION.insert().values(version_num=head))
    _ours.create_all(connection)
