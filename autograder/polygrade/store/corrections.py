"""What a student's work is owed because the assignment was corrected after they got it."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC
from functools import cache

from nbgrader.utils import parse_utc

from polygrade.course.folder import Course
from polygrade.plan import MasterNotebook, Plan, Role
from polygrade.repair.locate import locate
from polygrade.repair.parse import parse_notebook
from polygrade.repair.releases import Release, added_since, closest, is_corrected
from polygrade.repair.submission import Submission
from polygrade.store.releases import read_releases


@dataclass(frozen=True)
class Correction:
    """For one student on an earlier release. Questions go by their keys."""

    number: int  # the release's position in `Corrections.kept`
    lacked: list[str]  # the questions that they could not have had
    corrected: list[str]  # the tests that have changed, or whose question has
    as_released: dict[str, float] = field(
        default_factory=dict
    )  # the points that their release's version gives


class Corrections:
    def __init__(self, course: Course, plan: Plan) -> None:
        self._course, self._plan = course, plan
        self.kept = read_releases(course, plan.assignment)
        self.releases = [_parsed(release.notebooks) for release in self.kept]
        self._now = _parsed({master.name: master.released for master in plan.notebooks})
        self._corrected = cache(self._find_corrected)

    @property
    def exist(self) -> bool:
        """Whether any release is not as the master would be released now."""
        return any(_text(release) != _text(self._now) for release in self.releases)

    def of(self, submission: Submission) -> Correction | None:
        """None for work on the master as it is."""
        originals = locate(self._plan, submission).originals
        handed_in = {name: parse_notebook(data) for name, data in originals.items()}
        likeliest = [at for at in closest([*self.releases, self._now], handed_in) if at < len(self.releases)]
        if not handed_in or not likeliest:
            return None
        number = self._latest_in_time(likeliest, submission)
        if _text(self.releases[number]) == _text(self._now):
            return None
        lacked = [
            f"{master.name}/{name}"
            for master in self._plan.notebooks
            for name in self._lacked(number, master, handed_in)
        ]
        return Correction(number, lacked, self._corrected(number))

    def _latest_in_time(self, numbers: list[int], submission: Submission) -> int:
        """Of releases that the work fits alike, such as one that only adds a notebook, the last before it came."""
        times = []
        with suppress(ValueError, OverflowError, KeyError, AttributeError):
            stated = parse_utc(submission.files["timestamp.txt"].decode("utf-8-sig").strip())
            times.append(stated.replace(tzinfo=UTC).timestamp())
        folder = self._course.submitted(submission.student, self._plan.assignment)
        times.append(max((path.lstat().st_mtime for path in folder.rglob("*")), default=0))
        earlier = ([at for at in numbers if self.kept[at].made <= time] for time in times)
        return next(filter(None, earlier), numbers)[-1]

    def _lacked(self, number: int, master: MasterNotebook, handed_in: Release) -> list[str]:
        """A new test that was never released is like a hidden one: if its question is old, it counts for all."""
        release = self.releases[number]
        new = added_since(release.get(master.name, []), master, handed_in.get(master.name, []))
        released = {cell.name for later in self.releases[number + 1 :] for cell in later.get(master.name, [])}
        lacked, question_is_new = [], master.name not in release
        for cell in master.cells:
            if cell.role is Role.ANSWER and cell.cell_type == "code":
                question_is_new = cell.name in new
            if cell.points is not None and cell.name in new:
                lacked += [cell.name] if cell.written or question_is_new or cell.name in released else []
        return lacked

    def _find_corrected(self, number: int) -> list[str]:
        """None if the release's master is unknown, since its tests cannot then be run."""
        return [
            f"{master.name}/{cell.name}"
            for master in self._plan.notebooks
            if master.name in self.kept[number].masters
            for cell in master.cells
            if cell.role is Role.TEST
            and is_corrected(cell.name, self.releases[number][master.name], self._now[master.name])
        ]


def _parsed(notebooks: dict[str, str]) -> Release:
    return {name: parse_notebook(text.encode()) for name, text in notebooks.items()}


def _text(release: Release) -> dict[str, list[tuple[str, str]]]:
    return {name: [(cell.name, cell.source) for cell in cells] for name, cells in release.items()}
