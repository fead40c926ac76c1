"""The files that an assignment depends on, their fingerprint, and the plan made from them."""

import hashlib
import inspect
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from nbgrader.converters import Autograde, GenerateAssignment
from sqlalchemy import make_url

import polygrade
import polylab
from polygrade import __version__
from polygrade.course.config import resolve
from polygrade.course.data_files import named_in
from polygrade.course.folder import Course
from polygrade.course.helper import IMPORTS_HELPER
from polygrade.course.master import read_master
from polygrade.plan import Isolation, LimitValues, Plan, python_sources

HELPER = Path(polylab.__file__).parent
# Settings that change what students got, and so what they are graded against.
_SECTIONS = "IncludeHeaderFooter InstantiateTests ClearSolutions ClearHiddenTests ClearMarkScheme LockCells"


@dataclass(frozen=True)
class Materials:
    """The files that an assignment depends on other than its masters, and a fingerprint that covers those too."""

    files: dict[str, bytes]  # from source/<assignment>/
    executable: frozenset[str]
    helper: dict[str, bytes]  # if the masters import it anywhere
    data: dict[str, bytes]  # from data/, if the masters name them anywhere
    references: dict[str, bytes]
    fingerprint: str


def read_materials(course: Course, assignment: str) -> Materials:
    """Read all that the assignment's scores depend on, without the cost of parsing its masters.

    Raises UserError if the settings of nbgrader's converters are faulty.
    """
    source = course.source(assignment)
    masters = _read(source, course.master_paths(assignment))
    files = _read(source, _files_in(source, [*course.layout.ignore, "*.ipynb"]))
    steps = [
        resolve("GenerateAssignment.preprocessors", one)
        for one in course.converter(GenerateAssignment).preprocessors
    ]
    own_steps = [step for step in steps if not step.__module__.startswith(("nbgrader.", "nbconvert."))]
    sections = {
        name: course.config[name] for name in [*_SECTIONS.split(), *(step.__name__ for step in own_steps)]
    }
    included = [*sections["IncludeHeaderFooter"].values(), "autotests.yml"]
    extras = {
        str(name): path.read_bytes() for name in included if (path := course.root / str(name)).is_file()
    }
    for step in own_steps:
        with suppress(OSError, TypeError):  # its source may be unknown, as for a class in the config itself
            extras[step.__name__] = Path(inspect.getfile(step)).read_bytes()
    text = "\n".join([*map(_text_of, [*masters.values(), *extras.values()]), *python_sources(files)])
    data = _read(course.root, (course.root / "data" / name for name in named_in(text, _data_names(course))))
    helper, references, judge = {}, {}, {}
    if IMPORTS_HELPER.search(text):
        package = _read(HELPER.parent, HELPER.rglob("*.py"))
        judge = {
            name: code for name, code in package.items() if name.rpartition("/")[0] == "polylab/reference"
        }
        helper = {name: code for name, code in package.items() if name not in judge}
        references = _read(
            course.root / "reference", _files_in(course.root / "reference", [".*", "__pycache__"])
        )
    executable = frozenset(name for name in files if (source / name).stat().st_mode & 0o100)
    settings = (
        __version__,
        course.settings.seed,
        course.settings.readable,
        _limit_values(course),
        sorted(executable),
        sorted(_editable(course, assignment)),
        [step.__name__ for step in steps],
        {
            name: {key: value for key, value in section.items() if _is_plain(value)}
            for name, section in sections.items()
        },
    )
    extras["settings"] = repr(settings).encode()
    fingerprint = digest(masters, files, helper, data, judge, references, extras)
    return Materials(files, executable, helper, data, references, fingerprint)


def make_plan(course: Course, assignment: str, materials: Materials, *, isolated: bool) -> Plan:
    """Return the plan, still without what `Engine.complete` adds. Raises UserError if a master is broken.

    A data file or the helper goes to students only if text that they can see names it.
    """
    notebooks = [read_master(course, path) for path in course.master_paths(assignment)]
    text = "\n".join(
        [*(cell.released for one in notebooks for cell in one.cells), *python_sources(materials.files)]
    )
    public = {f"data/{name}" for name in named_in(text, _data_names(course), materials.files)}
    released = {name: data for name, data in materials.data.items() if name in public}
    hidden = {name: data for name, data in materials.data.items() if name not in public}
    # data/ goes to students with the helper, which finds it. Other courses keep their files in source/.
    with_helper = IMPORTS_HELPER.search(text)
    exchange = course.config.Exchange.get("root", "/usr/local/share/nbgrader/exchange")
    database = make_url(course.layout.db_url).database or ""
    readable = tuple(str(course.root / path) for path in course.settings.readable)
    private = (course.root, course.source(assignment).resolve().parent, exchange, database)
    return Plan(
        version=__version__,
        assignment=assignment,
        notebooks=notebooks,
        files=materials.files,
        shared_files=materials.helper | released if with_helper else {},
        hidden_files=hidden if with_helper else hidden | materials.helper,
        executable=materials.executable,
        editable=_editable(course, assignment),
        references=materials.references,
        seed=course.settings.seed,
        limits=_limit_values(course),
        isolation=Isolation(isolated, secret=tuple(map(str, private)), readable=readable),
    )


def own_code() -> dict[str, bytes]:
    """The source of both packages, without the course that a wheel carries inside one of them."""
    code: dict[str, bytes] = {}
    for package in (Path(polygrade.__file__).parent, HELPER):
        code |= _read(package.parent, package.rglob("*.py"))
    return {name: data for name, data in code.items() if not name.startswith("polygrade/starter/")}


def digest(*groups: Mapping[str, bytes]) -> str:
    """Return a SHA-256 in hex of named contents. The order of the groups matters, and that within one does not."""
    total = hashlib.sha256()
    for group in groups:
        for name, data in sorted(group.items()):
            total.update(f"{name!a} {len(data)}\n".encode())
            total.update(data)
        total.update(b"\0")
    return total.hexdigest()


def _read(root: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(paths)}


def _files_in(folder: Path, ignored: list[str]) -> Iterator[Path]:
    """As nbgrader finds them, but it would take brackets in the folder's own path for a pattern."""

    def wanted(names: list[str]) -> list[str]:
        return [name for name in names if not any(fnmatchcase(name, pattern) for pattern in ignored)]

    for parent, folders, names in os.walk(folder):
        folders[:] = wanted(folders)
        yield from filter(Path.is_file, (Path(parent, name) for name in wanted(names)))


def _data_names(course: Course) -> list[str]:
    return [
        path.relative_to(course.root / "data").as_posix() for path in _files_in(course.root / "data", [".*"])
    ]


def _text_of(data: bytes) -> str:
    """A notebook's cells without their outputs, or the whole of any other file."""
    with suppress(ValueError, LookupError, TypeError):
        return "\n".join("".join(cell["source"]) for cell in json.loads(data)["cells"])
    return data.decode(errors="replace")


def _limit_values(course: Course) -> LimitValues:
    values = course.limits.trait_values(config=True)
    if "cell_seconds" not in course.config.Limits:  # a course that already told nbgrader how long to wait
        for section in (course.config.ExecutePreprocessor, course.config.Execute):
            if "timeout" in section:
                unlimited = section.timeout is None or section.timeout < 0
                values["cell_seconds"] = values["notebook_seconds"] if unlimited else section.timeout
    values["notebook_seconds"] = max(values["notebook_seconds"], values["cell_seconds"])
    return LimitValues(**values)


def _editable(course: Course, assignment: str) -> frozenset[str]:
    return frozenset(course.converter(Autograde).exclude_overwriting.get(assignment, ()))


def _is_plain(value: object) -> bool:
    """A function's text holds its address, which changes from run to run."""
    return " at 0x" not in repr(value)
