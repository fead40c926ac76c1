"""Loads nbgrader_config.py as nbgrader does, and refuses the settings that polygrade cannot honour."""

import logging
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

from nbgrader.apps.baseapp import NbGrader
from nbgrader.converters import BaseConverter
from traitlets.config import Application, Config
from traitlets.utils.importstring import import_item

from polygrade.course.starter import CONFIG_FILE
from polygrade.errors import UserError

QUIET = logging.getLogger("polygrade.nbgrader")
QUIET.disabled = True

_OWN_PREPROCESSORS = ("nbgrader.", "nbconvert.", "polygrade.")
_RUNS_ITS_OWN_WAY = (
    "timeout_func kernel_manager_class skip_cells_with_tag on_notebook_start on_notebook_complete "
    "on_notebook_error on_cell_start on_cell_execute on_cell_complete on_cell_executed on_cell_error"
)


def load_config(folder: Path) -> Config:
    """Jupyter's own config folders, then `folder`, then the course's root if those name another."""
    app = NbGrader(log=QUIET, raise_config_file_errors=True)
    try:
        with chdir(folder):
            _allow_imports_from(folder)
            app.load_config_file()
            if (root := _root(app.config)) != folder:
                _allow_imports_from(root)
                Application.load_config_file(app, CONFIG_FILE, path=str(root))
            app.config.CourseDirectory.root = str(_root(app.config))
    except Exception as error:
        files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
        where = next((name for name in files if name.endswith("_config.py")), CONFIG_FILE)
        raise UserError(f"{where}: {type(error).__name__}: {error}. Mend that file.") from error
    return app.config


def resolve(setting: str, kind: Any) -> Any:
    """A class that a setting gives, itself or by its dotted name."""
    try:
        return import_item(kind) if isinstance(kind, str) else kind
    except Exception as error:
        raise UserError(f"{CONFIG_FILE}: {setting}: cannot import {kind} ({error}).") from error


def refuse_unhonoured(converter: BaseConverter, command: str) -> None:
    """Raise UserError if a setting would change what `nbgrader COMMAND` gives, and polygrade ignores it."""
    if setting := next(_unhonoured(converter, command), None):
        raise UserError(
            f"{CONFIG_FILE}: polygrade cannot honour {setting}. Remove it, or use `nbgrader {command}`."
        )


def _unhonoured(converter: BaseConverter, command: str) -> Iterator[str]:
    config, section = converter.config, type(converter).__name__
    if converter.coursedir.notebook_id != "*":
        yield "CourseDirectory.notebook_id, since it takes an assignment's notebooks together"
    if "exporter_class" in config[section]:
        yield f"{section}.exporter_class"
    lists = {
        "autograde": ["sanitize_preprocessors", "autograde_preprocessors"],
        "generate_feedback": ["preprocessors"],
    }
    for name in lists.get(command, ()):
        for kind in getattr(converter, name):
            if not (kind if isinstance(kind, str) else kind.__module__).startswith(_OWN_PREPROCESSORS):
                yield f"{resolve(f'{section}.{name}', kind).__name__} in {section}.{name}"
    if command != "autograde":
        return
    for section in ("ExecutePreprocessor", "Execute"):
        settings = config[section]
        yield from (f"{section}.{name}" for name in _RUNS_ITS_OWN_WAY.split() if name in settings)
        if not str(settings.get("kernel_name") or "python").startswith("python"):
            yield f"{section}.kernel_name, since it runs notebooks in its own Python"
        arguments = settings.get("extra_arguments", [])
        if not isinstance(arguments, list) or any("HistoryManager" not in one for one in arguments):
            yield f"{section}.extra_arguments"
    for section in ("Execute", "OverwriteCells", "SaveAutoGrades"):
        if config[section].get("enabled", True) is False:
            yield f"{section}.enabled"


def _root(config: Config) -> Path:
    return Path(os.path.abspath(config.CourseDirectory.get("root", "")))


def _allow_imports_from(folder: Path) -> None:
    """For plugins, preprocessors and whatever else lies beside the file."""
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
