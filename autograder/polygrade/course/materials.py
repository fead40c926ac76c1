"""The files that an assignment depends on, their fingerprint, and the plan made from them."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path

from nbgrader.utils import find_all_files
from sqlalchemy import make_url

import polygrade
import polylab
from polygrade import __version__
from polygrade.course.folder import Course
from polygrade.course.master import read_master
from polygrade.plan import Allowance, Isolation, Plan
from polylab.judge import course_references

HELPER = Path(polylab.__file__).parent
_IMPORTS_HELPER = re.compile(rb"(import|from) polylab\b")
# Settings that change what students got, and so what they are graded against.
_SECTIONS = "IncludeHeaderFooter InstantiateTests ClearSolutions ClearHiddenTests ClearMarkScheme LateSubmissionPlugin"


@dataclass(frozen=True)
class Materials:
    files: dict[str, bytes]
    shared_files: dict[str, bytes]
    hidden_files: dict[str, bytes]
    executable: frozenset[str]
    references: dict[str, str]
    fingerprint: str


def read_materials(course: Course, assignment: str) -> Materials:
    source = course.source(assignment)
    masters = _read(source, course.master_paths(assignment))
    files = _read(source, map(Path, find_all_files(str(source), [*course.layout.ignore, "*.ipynb"])))
    text = b"".join(masters.values())
    shared, references, judge = {}, {}, {}
    if _IMPORTS_HELPER.search(text):
        data = [
            path for path in course.root.glob("data/**/*") if path.is_file() and path.name.encode() in text
        ]
        shared = _read(HELPER.parent, HELPER.glob("*.py")) | _read(course.root, data)
        references = course_references(course.root)
        judge = _read(HELPER, HELPER.glob("reference/*.py")) | {
            name: code.encode() for name, code in references.items()
        }
    sections = {name: course.config[name] for name in _SECTIONS.split()}
    included = [*sections["IncludeHeaderFooter"].values(), "autotests.yml"]
    extras = {
        str(name): path.read_bytes() for name in included if (path := course.root / str(name)).is_file()
    }
    executable = frozenset(name for name in files if (source / name).stat().st_mode & 0o100)
    settings = (
        sorted(executable),
        __version__,
        course.settings.seed,
        course.settings.readable,
        _allowance(course),
        sorted(_editable(course, assignment)),
        {
            name: {key: value for key, value in section.items() if _is_plain(value)}
            for name, section in sections.items()
        },
    )
    fingerprint = digest(masters, files, shared, judge, extras, {"settings": repr(settings).encode()})
    return Materials(files, shared, {}, executable, references, fingerprint)


def make_plan(course: Course, assignment: str, materials: Materials, *, isolated: bool) -> Plan:
    """The plan, still without what the solution's run adds."""
    exchange = course.config.Exchange.get("root", "/usr/local/share/nbgrader/exchange")
    database = make_url(course.layout.db_url).database or ""
    readable = tuple(str(course.root / path) for path in course.settings.readable)
    private = (course.root, course.source(assignment).resolve().parent, exchange, database)
    return Plan(
        version=__version__,
        assignment=assignment,
        fingerprint=materials.fingerprint,
        notebooks=[read_master(course, path) for path in course.master_paths(assignment)],
        files=materials.files,
        shared_files=materials.shared_files,
        hidden_files=materials.hidden_files,
        executable=materials.executable,
        editable=_editable(course, assignment),
        references=materials.references,
        seed=course.settings.seed,
        limits=_allowance(course),
        isolation=Isolation(isolated, secret=tuple(map(str, private)), readable=readable),
    )


def own_code() -> dict[str, bytes]:
    """The source of both packages, without the course that a wheel carries inside one of them."""
    code: dict[str, bytes] = {}
    for package in (Path(polygrade.__file__).parent, HELPER):
        code |= _read(package.parent, package.rglob("*.py"))
    return {name: data for name, data in code.items() if not name.startswith("polygrade/starter/")}


def digest(*groups: Mapping[str, bytes]) -> str:
    total = hashlib.sha256()
    for group in groups:
        for name, data in sorted(group.items()):
            total.update(f"{name!a} {len(data)}\n".encode())
            total.update(data)
        total.update(b"\0")
    return total.hexdigest()


def _read(root: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(paths)}


def _allowance(course: Course) -> Allowance:
    values = {field.name: getattr(course.limits, field.name) for field in fields(Allowance)}
    if "cell_seconds" not in course.config.Limits:  # a course that already told nbgrader how long to wait
        for section in (course.config.ExecutePreprocessor, course.config.Execute):
            if "timeout" in section:
                unlimited = section.timeout is None or section.timeout < 0
                values["cell_seconds"] = values["notebook_seconds"] if unlimited else section.timeout
    values["notebook_seconds"] = max(values["notebook_seconds"], values["cell_seconds"])
    return Allowance(**values)


def _editable(course: Course, assignment: str) -> frozenset[str]:
    return frozenset(course.config.Autograde.get("exclude_overwriting", {}).get(assignment, ()))


def _is_plain(value: object) -> bool:
    """A function's text holds its address, which changes from run to run."""
    return " at 0x" not in repr(value)
