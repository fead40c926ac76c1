"""Remembers each release of an assignment, so that work on an earlier one can be told from damaged work."""

import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.folders import written_whole
from polygrade.plan import Plan
from polygrade.repair.parse import Unreadable, parse_notebook

FORMAT_VERSION = 1


@dataclass(frozen=True)
class KeptRelease:
    made: float  # in Unix time
    notebooks: dict[str, str]  # the text of the students' files, by name
    masters: dict[str, str]  # likewise; empty for a release that polygrade did not make


def remember_release(course: Course, plan: Plan) -> None:
    """Record the plan's notebooks as the latest release. Call it just before they are written to release/."""
    assignment, known = plan.assignment, read_releases(course, plan.assignment)
    new = KeptRelease(
        time.time(),
        {master.name: master.released for master in plan.notebooks},
        {path.stem: path.read_text("utf-8-sig") for path in course.master_paths(assignment)},
    )
    if known and _cells(known[-1]) == _cells(new):  # only hidden text has changed
        new = replace(new, made=known.pop().made)
    for number, release in enumerate([*known, new], start=1):
        path = _folder(course, assignment) / f"{number:04}.json"
        if release is new or not path.exists():
            with written_whole(path) as draft:
                draft.write_text(json.dumps({"version": FORMAT_VERSION} | asdict(release)))


def read_releases(course: Course, assignment: str) -> list[KeptRelease]:
    """Return the releases, oldest first. What is in release/ now counts too, whatever made it.

    Raises UserError if the record of one is damaged or of another version.
    """
    releases = [_read(path) for path in _paths(course, assignment)]
    found, made = {}, 0.0
    for path in sorted(course.release(assignment).glob("[!.]*.ipynb")):
        with suppress(Unreadable, UnicodeDecodeError):
            parse_notebook(data := path.read_bytes())
            found[path.stem], made = data.decode("utf-8-sig"), max(made, path.stat().st_mtime)
    names = {path.stem for path in course.master_paths(assignment)}.union(
        *(one.notebooks for one in releases)
    )
    present = KeptRelease(made, {name: text for name, text in found.items() if name in names}, {})
    is_new = present.notebooks and not (releases and _cells(present).items() <= _cells(releases[-1]).items())
    return [*releases, present] if is_new else releases


def times_replaced(course: Course, assignment: str) -> int:
    """How often a release has given way to another. Scores from before that are out of date."""
    return len(_paths(course, assignment)[1:])


def _folder(course: Course, assignment: str) -> Path:
    return course.workspace / "releases" / assignment


def _paths(course: Course, assignment: str) -> list[Path]:
    return sorted(_folder(course, assignment).glob("[0-9]*.json"))


def _read(path: Path) -> KeptRelease:
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored.pop("version")) != FORMAT_VERSION:
            raise UserError(f"{path} has format {version}, which needs another version of polygrade.")
        return KeptRelease(**stored)
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged ({error}); restore it from a backup.") from error


def _cells(release: KeptRelease) -> dict[str, list[tuple[str, str, object]]]:
    return {
        name: [(one.name, one.source, one.settings.get("points")) for one in parse_notebook(text.encode())]
        for name, text in release.notebooks.items()
    }
