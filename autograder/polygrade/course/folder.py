"""Where things are in a course folder, according to its nbgrader_config.py."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from nbgrader.coursedir import CourseDirectory
from traitlets import TraitError
from traitlets.config import Config, Configurable, PyFileConfigLoader

from polygrade.course.settings import Limits, Polygrade
from polygrade.course.starter import CONFIG_FILE
from polygrade.errors import UserError

Section = TypeVar("Section", bound=Configurable)


class Course:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.layout = CourseDirectory(config=config)
        self.root = Path(self.layout.root)
        self.settings = self.section(Polygrade)
        self.limits = self.section(Limits)

    @classmethod
    def open(cls, folder: Path | None = None) -> "Course":
        """The course in `folder` (by default the working directory), configured as nbgrader would."""
        folder = (folder or Path.cwd()).resolve()
        config = Config()
        for place in [*map(Path, reversed(jupyter_config_path())), folder]:
            if (place / CONFIG_FILE).is_file():
                try:
                    config.merge(PyFileConfigLoader(CONFIG_FILE, path=str(place)).load_config())
                except Exception as error:
                    raise UserError(f"{place / CONFIG_FILE}: {type(error).__name__}: {error}") from error
        config.CourseDirectory.root = os.path.abspath(folder / config.CourseDirectory.get("root", ""))
        course = cls(config)
        if not course.assignments():
            raise UserError(
                f"{course.root} is not a course folder: it has no notebooks in "
                f"{course.layout.source_directory}/ASSIGNMENT/. Change to one, or run `polygrade init DIR`."
            )
        return course

    def section(self, kind: type[Section]) -> Section:
        """One section of the settings. A misspelt or ill-typed setting is an error, never a default."""
        known = kind.class_trait_names(config=True)
        for name in self.config[kind.__name__]:
            if name not in known:
                raise UserError(f"{CONFIG_FILE}: {kind.__name__} has no {name!r}, only {', '.join(known)}.")
        try:
            return kind(config=self.config)
        except TraitError as error:
            raise UserError(f"{CONFIG_FILE}: {error}") from error

    def source(self, assignment: str) -> Path:
        return self._path(self.layout.source_directory, ".", assignment)

    def release(self, assignment: str) -> Path:
        return self._path(self.layout.release_directory, ".", assignment)

    def solutions(self, assignment: str) -> Path:
        return self._path("solutions", ".", assignment)

    def submitted(self, student: str, assignment: str) -> Path:
        return self._path(self.layout.submitted_directory, student, assignment)

    def autograded(self, student: str, assignment: str) -> Path:
        return self._path(self.layout.autograded_directory, student, assignment)

    def feedback(self, student: str, assignment: str) -> Path:
        return self._path(self.layout.feedback_directory, student, assignment)

    def master_paths(self, assignment: str) -> list[Path]:
        return sorted(path for path in self.source(assignment).glob("[!.]*.ipynb"))

    def assignments(self) -> list[str]:
        return [name for name in self._names(self.source("\0")) if self.master_paths(name)]

    def submitters(self, assignment: str) -> list[str]:
        excluded = self.layout.student_id_exclude.split(",")
        return [name for name in self._names(self.submitted("\0", assignment)) if name not in excluded]

    def find_assignment(self, typed: str) -> str:
        """The assignment that the user means: its name, its folder, or the part before a hyphen (`ps5`)."""
        names, name = self.assignments(), Path(typed).name
        matches = [name] if name in names else [other for other in names if other.startswith(f"{name}-")]
        if len(matches) == 1:
            return matches[0]
        close = get_close_matches(name, names, n=1)
        advice = f"Did you mean {close[0]}?" if close and not matches else f"There are: {', '.join(names)}."
        raise UserError(f"no assignment {typed!r} in this course. {advice}")

    def find_assignments(self, typed: list[str]) -> list[str]:
        """Those named, or else all."""
        return list(dict.fromkeys(map(self.find_assignment, typed))) or self.assignments()

    @property
    def workspace(self) -> Path:
        """Holds locks, half-written files and the log of faults, on the course's own file system."""
        folder = self.root / ".polygrade"
        folder.mkdir(exist_ok=True)
        return folder

    @contextmanager
    def locked(self, assignment: str) -> Iterator[None]:
        """Keep other commands from changing this assignment. The lock goes when its process does."""
        try:
            lock = FileLock(self.workspace / f"{assignment}.lock", timeout=0).acquire()
        except Timeout:
            raise UserError(
                f"another polygrade is working on {assignment}; try again when it ends."
            ) from None
        with lock:
            yield

    def _path(self, step: str, student: str, assignment: str) -> Path:
        return Path(self.layout.format_path(step, student, assignment))

    @staticmethod
    def _names(template: Path) -> list[str]:
        """What stands in place of the NUL in the folders that match `template`."""
        before, _, after = str(template).partition("\0")
        name = re.compile(f"{re.escape(before)}(.+){re.escape(after)}", re.DOTALL)
        folders = filter(os.path.isdir, glob.glob(f"{glob.escape(before)}*{glob.escape(after)}"))
        return sorted(match[1] for folder in folders if (match := name.fullmatch(folder)))
