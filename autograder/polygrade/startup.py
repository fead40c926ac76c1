"""Keeps a command's start short. Most of it would go on importing what nbgrader loads and never uses here."""

import gc
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

# jsonschema spends over a second on these optional formats, which no notebook schema uses.
_UNUSED = ("isoduration", "rfc3986_validator", "rfc3987_syntax")
# nbgrader takes only functions from these, for Jupyter's server, JupyterHub and its own unzipping.
_POSTPONED = (
    "nbgrader.server_extensions.assignment_list",
    "nbgrader.server_extensions.course_list",
    "nbgrader.server_extensions.formgrader",
    "nbgrader.server_extensions.validate_assignment",
    "requests",
    "setuptools.archive_util",
)


def prepare_process() -> None:
    """For a process that is polygrade's alone, before it imports anything large."""
    gc.set_threshold(100_000)  # or the collector spends a fifth of the imports looking for garbage in modules
    for name in _UNUSED:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]


def import_nbgrader() -> None:
    """Import nbgrader, but each module of `_POSTPONED` only when one of its functions is first called."""
    stand_ins = {name: _Postponed(name) for name in _POSTPONED if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        import_module("nbgrader.api")
    finally:
        for name in stand_ins:
            del sys.modules[name]


class _Postponed(ModuleType):
    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *args, **kwargs: getattr(import_module(self.__name__), name)(*args, **kwargs)
