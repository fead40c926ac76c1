"""Keeps a student from losing points because the assignment was corrected after they got it."""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.utils import parse_utc
from tqdm import tqdm

from polygrade.course.folder import Course
from polygrade.course.master import read_master
from polygrade.folders import write_files
from polygrade.grading.engine import Engine
from polygrade.plan import MasterNotebook, Plan, Role
from polygrade.records import Correction, Outcome
from polygrade.repair.locate import locate
from polygrade.repair.parse import parse_notebook
from polygrade.repair.releases import Release, added_since, closest, is_corrected
from polygrade.repair.submission import Submission
from polygrade.score.results import Result
from polygrade.store.progress import submission_of
from polygrade.store.releases import read_releases

_LOG = logging.getLogger(__name__)
Run = Callable[[Plan, Iterator[Submission]], Generator[Result, None, None]]


class Corrections:
    """Finds the students who worked on an earlier release of the plan's assignment.

    `of(student)` gives such a student's Correction, and None for any other.
    """

    def __init__(self, course: Course, plan: Plan) -> None:
        """Read the assignment's releases. Raises UserError if the record of one is damaged."""
        self._course, self._plan = course, plan
        self._kept = read_releases(course, plan.assignment)
        self._releases = [_parsed(release.notebooks) for release in self._kept]
        self._now = _parsed({master.name: master.released for master in plan.notebooks})
        self._outdated = {
            at for at, release in enumerate(self._releases) if _text(release) != _text(self._now)
        }
        self.of = cache(self._of)

    def with_release(self, submission: Submission) -> Submission:
        """Return the submission with the student's release attached, if that is an earlier one."""
        found = self.of(submission.student)
        return replace(submission, release=self._releases[found.release]) if found else submission

    def run_earlier_tests(self, students: list[str], engine: Engine, run: Run) -> None:
        """Grade these students against their own release where its tests have since changed.

        The points go into each one's `Correction.as_released`. `run` grades submissions against a plan.
        """
        for number in sorted(self._outdated):
            theirs = {one: found for one in students if (found := self.of(one)) and found.release == number}
            if not theirs or not (corrected := self._corrected(number)):
                continue
            earlier, _ = engine.complete(self._earlier_plan(number))
            now, then = _points(self._plan), _points(earlier)
            with closing(run(earlier, map(self._read, theirs))) as results:
                for result in tqdm(results, "Earlier release", len(theirs), disable=None, leave=False):
                    if result.tracebacks:  # this result is not stored, so the writer will not log them
                        _LOG.error("%s, on an earlier release:\n%s", result.student, result.tracebacks)
                    correction = theirs[result.student]
                    for score in result.scores:
                        if (key := f"{score.notebook}/{score.cell}") not in corrected:
                            continue
                        if score.outcome is Outcome.GRADER_FAULT:  # which must not cost them the points
                            correction.lacked.append(key)
                        elif score.points:
                            correction.as_released[key] = score.points / then[key] * now[key]

    def _of(self, student: str) -> Correction | None:
        """None for work on the master as it is."""
        if not self._outdated:
            return None
        submission = self._read(student)
        try:
            originals = locate(self._plan, submission).originals
        except Exception:  # the engine meets it too, and reports a grader fault for this student alone
            return None
        handed_in = {name: parse_notebook(data) for name, data in originals.items()}
        likeliest = [
            at for at in closest([*self._releases, self._now], handed_in) if at < len(self._releases)
        ]
        if not (handed_in and likeliest):
            return None
        if (number := self._latest_in_time(likeliest, submission)) not in self._outdated:
            return None
        lacked = [
            f"{master.name}/{name}"
            for master in self._plan.notebooks
            for name in self._lacked(number, master, handed_in)
        ]
        return Correction(number, lacked)

    def _read(self, student: str) -> Submission:
        return submission_of(self._course, self._plan.assignment, student)

    def _earlier_plan(self, number: int) -> Plan:
        """With that release's masters, among the assignment's present files."""
        plan, masters = self._plan, self._kept[number].masters
        with TemporaryDirectory(dir=self._course.workspace) as parent:
            folder = Path(parent, plan.assignment)
            write_files(
                folder, plan.files | {f"{name}.ipynb": text.encode() for name, text in masters.items()}
            )
            return replace(
                plan, notebooks=[read_master(self._course, folder / f"{name}.ipynb") for name in masters]
            )

    def _latest_in_time(self, numbers: list[int], submission: Submission) -> int:
        """Of releases that fit the work equally, the last one made before it was handed in."""
        times = []
        with suppress(ValueError, OverflowError, KeyError, AttributeError):
            stated = parse_utc(submission.files["timestamp.txt"].decode("utf-8-sig").strip())
            times.append(stated.replace(tzinfo=UTC).timestamp())
        folder = self._course.submitted(submission.student, self._plan.assignment)
        times.append(max((path.lstat().st_mtime for path in folder.rglob("*")), default=0))
        earlier = ([at for at in numbers if self._kept[at].made <= time] for time in times)
        return next(filter(None, earlier), numbers)[-1]

    def _lacked(self, number: int, master: MasterNotebook, handed_in: Release) -> list[str]:
        """The ids of the questions that were added after this release, so that the student never had them.

        A new test of an old answer is not among them until it has been released: it is like a hidden test.
        """
        release = self._releases[number]
        new = added_since(release.get(master.name, []), master, handed_in.get(master.name, []))
        released = {
            cell.name for later in self._releases[number + 1 :] for cell in later.get(master.name, [])
        }
        lacked, question_is_new = [], master.name not in release
        for cell in master.cells:
            if cell.role is Role.ANSWER and cell.cell_type == "code":
                question_is_new = cell.name in new
            if cell.points is not None and cell.name in new:
                lacked += [cell.name] if cell.written or question_is_new or cell.name in released else []
        return lacked

    def _corrected(self, number: int) -> list[str]:
        """The tests that have changed since this release. None, if its master is unknown and so cannot be run."""
        return [
            f"{master.name}/{cell.name}"
            for master in self._plan.notebooks
            if master.name in self._kept[number].masters
            for cell in master.cells
            if cell.role is Role.TEST
            and is_corrected(cell.name, self._releases[number][master.name], self._now[master.name])
        ]


def _parsed(notebooks: dict[str, str]) -> Release:
    return {name: parse_notebook(text.encode()) for name, text in notebooks.items()}


def _text(release: Release) -> dict[str, list[tuple[str, str]]]:
    return {name: [(cell.name, cell.source) for cell in cells] for name, cells in release.items()}


def _points(plan: Plan) -> dict[str, float]:
    return {f"{one.name}/{cell.name}": cell.points or 0.0 for one in plan.notebooks for cell in one.cells}
