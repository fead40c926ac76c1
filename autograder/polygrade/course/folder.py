"""Where things are in a course folder, according to its nbgrader_config.py."""

import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from difflib import get_close_matches
from fnmatch import fnmatchcase
from itertools import permutations
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from nbgrader.converters import BaseConverter
from nbgrader.coursedir import CourseDirectory
from traitlets import TraitError
from traitlets.config import Config, Configurable

from polygrade.course.config import QUIET, load_config
from polygrade.course.sections import refuse_stray_sections
from polygrade.course.settings import Limits, Polygrade
from polygrade.course.starter import CONFIG_FILE
from polygrade.errors import UserError

Section = TypeVar("Section", bound=Configurable)
Converter = TypeVar("Converter", bound=BaseConverter)
_STEPS = ("source", "release", "submitted", "autograded", "feedback")


def matching(names: Iterable[str], pattern: str) -> list[str]:
    """Return the names that match an nbgrader id, which is a glob pattern. An exact name matches only itself."""
    names = list(names)
    return [pattern] if pattern in names else [name for name in names if fnmatchcase(name, pattern)]


class Course:
    """One course's settings and paths. A method that returns a path does not check that it exists."""

    def __init__(self, config: Config) -> None:
        """Raises UserError if a setting is misspelt or has the wrong type."""
        self.config = config
        try:
            self.layout = CourseDirectory(config=config, log=QUIET)
        except TraitError as error:
            raise UserError(f"{CONFIG_FILE}: {error}") from error
        self.root = Path(self.layout.root)
        refuse_stray_sections(config, self.root)
        self.settings = self.section(Polygrade)
        self.limits = self.section(Limits)
        if self.layout.groupshared:
            os.umask(0o002)  # so that the group can use our own files too

    @classmethod
    def open(cls, folder: Path | None = None) -> "Course":
        """Return the course in `folder` (by default the working directory), configured as nbgrader would.

        Raises UserError if its config is faulty or it has no assignment.
        """
        course = cls(load_config((folder or Path.cwd()).resolve()))
        if not course.assignments():
            raise UserError(
                f"{course.root} is not a course folder: it has no notebooks in "
                f"{course.layout.source_directory}/ASSIGNMENT/. Change to one, or run `polygrade init DIR`."
            )
        return course

    @classmethod
    def of(cls, app: Any, **layout: str) -> "Course":
        """Return the course of one of nbgrader's own objects. `layout` overrides settings of CourseDirectory."""
        config = Config(app.config)
        names = app.coursedir.trait_names(config=True)
        config.CourseDirectory = Config({name: getattr(app.coursedir, name) for name in names} | layout)
        return cls(config)

    def converter(self, kind: type[Converter]) -> Converter:
        """Return one of nbgrader's converters, to read its settings. Raises UserError if they are faulty."""
        try:
            return kind(coursedir=self.layout, config=self.config, log=QUIET)
        except (TraitError, ImportError, AttributeError) as error:
            raise UserError(f"{CONFIG_FILE}: {kind.__name__}: {error}") from error

    def before_converting(
        self, converter: BaseConverter, assignment: str, student: str, inputs: Path
    ) -> None:
        """Call the course's `pre_convert_hook` for the notebooks in `inputs`. A failure is only printed."""
        self._call_hook(converter, "pre_convert_hook", assignment, student, inputs)

    def after_converting(self, converter: BaseConverter, assignment: str, student: str, inputs: Path) -> None:
        """Set permissions if the course asks for some, and call its `post_convert_hook` likewise."""
        sections = (self.config.BaseConverter, self.config[type(converter).__name__])
        if self.layout.groupshared or any("permissions" in section for section in sections):
            converter.set_permissions(assignment, student)
        self._call_hook(converter, "post_convert_hook", assignment, student, inputs)

    def _call_hook(
        self, converter: BaseConverter, name: str, assignment: str, student: str, inputs: Path
    ) -> None:
        if hook := getattr(converter, name):
            try:
                with chdir(self.root):
                    hook(
                        assignment=assignment,
                        student=student,
                        notebooks=sorted(map(str, inputs.glob("*.ipynb"))),
                    )
            except Exception as error:  # nbgrader goes on too
                print(f"polygrade: {type(converter).__name__}.{name} failed: {error!r}", file=sys.stderr)

    def section(self, kind: type[Section]) -> Section:
        """Return one section of the settings. Raises UserError for a misspelt or ill-typed setting."""
        known = kind.class_trait_names(config=True)
        for name in self.config[kind.__name__]:
            if name not in known:
                raise UserError(f"{CONFIG_FILE}: {kind.__name__} has no {name!r}, only {', '.join(known)}.")
        try:
            return kind(config=self.config)
        except TraitError as error:
            raise UserError(f"{CONFIG_FILE}: {error}") from error

    def source(self, assignment: str) -> Path:
        """Return the folder of the assignment's masters."""
        return self._path(self.layout.source_directory, ".", assignment)

    def release(self, assignment: str) -> Path:
        """Return the folder of the students' version."""
        return self._path(self.layout.release_directory, ".", assignment)

    def solutions(self, assignment: str) -> Path:
        """Where the executed solutions go: not solutions/, if the course keeps something of nbgrader's there."""
        usual = self._path("solutions", ".", assignment)
        taken = any(_overlap(usual, folder) for folder in self._folders(assignment).values())
        return self._path("executed-solutions", ".", assignment) if taken else usual

    def require_apart(self, assignment: str) -> None:
        """Refuse a layout in which one step's output would land among another's files."""
        for (one, folder), (other, its_folder) in permutations(self._folders(assignment).items(), 2):
            if _overlap(folder, its_folder):
                raise UserError(
                    f"{CONFIG_FILE}: CourseDirectory.{one}_directory and {other}_directory put {assignment} "
                    "in the same place. Give each a folder of its own."
                )

    def _folders(self, assignment: str) -> dict[str, Path]:
        return {
            step: self._path(
                getattr(self.layout, f"{step}_directory"),
                "." if step in _STEPS[:2] else "STUDENT",
                assignment,
            )
            for step in _STEPS
        }

    def submitted(self, student: str, assignment: str) -> Path:
        """Return the folder of what the student handed in."""
        return self._path(self.layout.submitted_directory, student, assignment)

    def autograded(self, student: str, assignment: str) -> Path:
        """Return the folder of the student's executed notebooks."""
        return self._path(self.layout.autograded_directory, student, assignment)

    def feedback(self, student: str, assignment: str) -> Path:
        """Return the folder of the student's feedback pages."""
        return self._path(self.layout.feedback_directory, student, assignment)

    def master_paths(self, assignment: str) -> list[Path]:
        """Return the assignment's master notebooks, in the order in which they run."""
        return sorted(path for path in self.source(assignment).glob("[!.]*.ipynb"))

    def assignments(self) -> list[str]:
        """Return the sorted names of the assignments that have a master."""
        return [name for name in self._names(self.source("\0")) if self.master_paths(name)]

    def submitters(self, assignment: str) -> list[str]:
        """Return the sorted ids that have a folder in submitted/, apart from those that the course excludes."""
        excluded = self.layout.student_id_exclude.split(",")
        return [name for name in self._names(self.submitted("\0", assignment)) if name not in excluded]

    def find_assignment(self, typed: str) -> str:
        """Return the assignment that the user means by its name, its folder, or the part before a hyphen.

        Raises UserError unless exactly one fits.
        """
        names, name = self.assignments(), Path(typed).name
        matches = [name] if name in names else [other for other in names if other.startswith(f"{name}-")]
        if len(matches) == 1:
            return matches[0]
        close = get_close_matches(name, names, n=1)
        advice = f"Did you mean {close[0]}?" if close and not matches else f"There are: {', '.join(names)}."
        raise UserError(f"no assignment {typed!r} in this course. {advice}")

    def find_assignments(self, typed: list[str]) -> list[str]:
        """Return the assignments named, or all if none is. Raises UserError as `find_assignment` does."""
        return list(dict.fromkeys(map(self.find_assignment, typed))) or self.assignments()

    @property
    def workspace(self) -> Path:
        """Holds locks, half-written files, the log of faults, and notes of what we wrote."""
        folder = self.root / ".polygrade"
        folder.mkdir(exist_ok=True)
        return folder

    @contextmanager
    def locked(self, assignment: str) -> Iterator[None]:
        """Keep other commands from changing this assignment. The lock goes when its process does.

        Raises UserError if another command has the lock, or two of the assignment's folders overlap.
        """
        self.require_apart(assignment)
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
        names = sorted(match[1] for folder in folders if (match := name.fullmatch(folder)))
        if unreadable := [one for one in names if one != one.encode(errors="replace").decode()]:
            raise UserError(
                f"the name of the folder {before}{unreadable[0]!a}{after} is not UTF-8. Rename it."
            )
        return names


def _overlap(one: Path, other: Path) -> bool:
    """Whether one lies in the other, through links too, and on a disk that ignores case."""
    one, other = (Path(str(path.resolve()).casefold()) for path in (one, other))
    return one.is_relative_to(other) or other.is_relative_to(one)
