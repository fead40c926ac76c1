"""Tells, from an error's type and number, whether our surroundings may have caused it."""

import ast
import errno
import shutil
import socket
import sqlite3
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from polygrade.kernel.terms import Obstacle

CAUGHT = "__polygrade_caught__"  # the builtin that each `except` of a notebook calls first
SUSPECTS = (ImportError, OSError, EOFError, sqlite3.Error, subprocess.CalledProcessError)
NEARLY_FULL_BYTES = 1 << 20
MAX_CHAIN = 20

BY_EXIT_CODE = {126: Obstacle.REFUSED, 127: Obstacle.FILE}
_BY_ERRNO = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT), Obstacle.FULL_DISK),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS, errno.EXDEV), Obstacle.REFUSED),
    **dict.fromkeys((errno.EMFILE, errno.EOPNOTSUPP, errno.ENETUNREACH), Obstacle.REFUSED),
}
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: Obstacle.FULL_DISK,
    **dict.fromkeys(
        (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM), Obstacle.REFUSED
    ),
}
# Refusals that come with no number: a manager whose own process got no socket, and a thread past the memory limit.
_REFUSED_WHEN_RAISED_IN: dict[type, tuple[str, str]] = {
    EOFError: ("multiprocessing.managers", "start"),
    RuntimeError: ("threading", "start"),
}


def find_obstacle(error: BaseException) -> tuple[Obstacle, BaseException] | None:
    """The obstacle behind an error, and the error in its chain that shows it."""
    return next(((obstacle, one) for one in _chain(error) if (obstacle := _obstacle(one))), None)


def disk_is_full(folder: str) -> bool:
    """Some libraries, numpy among them, report a full disk with no errno."""
    return shutil.disk_usage(folder).free < NEARLY_FULL_BYTES


def watch_hidden_errors(
    note: Callable[[BaseException], None], is_notebook_code: Callable[[FrameType], bool]
) -> None:
    """Have `note` called for errors that may never leave their cell.

    Those are the notebook's own failed imports, and any error that is put into words, as unittest and doctest do.
    """

    class LastFinder:
        @staticmethod
        def find_spec(name: str, path: object = None, target: object = None) -> None:
            frames = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
            importer = next(
                (one for one in frames if "importlib._bootstrap" not in one.f_code.co_filename), None
            )
            if path is None and importer and is_notebook_code(importer):
                note(ModuleNotFoundError(f"No module named {name!r}"))

    describe = traceback.TracebackException.__init__

    def noting(self: Any, exc_type: Any, exc_value: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(exc_value, SUSPECTS):
            note(exc_value)
        describe(self, exc_type, exc_value, *args, **kwargs)

    sys.meta_path.append(LastFinder)
    traceback.TracebackException.__init__ = noting  # type: ignore[method-assign]


def report_caught_errors(tree: ast.Module) -> ast.Module:
    """An answer that prints "file not found" and carries on loses its points all the same.

    This changes the student's code, so it is only for the showing pass.
    """
    for node in ast.walk(tree):
        if isinstance(node, ast.ExceptHandler):
            call = ast.copy_location(ast.Expr(ast.Call(ast.Name(CAUGHT, ast.Load()), [], [])), node)
            node.body.insert(0, ast.fix_missing_locations(call))
    return tree


def _chain(error: BaseException) -> Iterator[BaseException]:
    pending = [error]
    for one in pending:
        yield one
        if len(pending) < MAX_CHAIN:
            pending += filter(None, [one.__cause__ or one.__context__])
            pending += one.exceptions if isinstance(one, BaseExceptionGroup) else ()


def _obstacle(error: BaseException) -> Obstacle | None:
    if isinstance(error, ImportError):
        return Obstacle.IMPORT
    if isinstance(error, FileNotFoundError) or (type(error) is OSError and error.errno is None):
        return Obstacle.FILE
    if isinstance(error, socket.gaierror | socket.herror):
        return Obstacle.REFUSED
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno or 0)
    if isinstance(error, sqlite3.Error):
        return _BY_SQLITE_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(error, subprocess.CalledProcessError):
        return BY_EXIT_CODE.get(error.returncode)
    functions = {
        (frame.f_globals.get("__name__"), frame.f_code.co_name)
        for frame, _ in traceback.walk_tb(error.__traceback__)
    }
    return Obstacle.REFUSED if _REFUSED_WHEN_RAISED_IN.get(type(error)) in functions else None
