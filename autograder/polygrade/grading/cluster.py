"""Runs the same `Grader.grade` on a Dask cluster. Plans and submissions travel as data: no shared files."""

import queue
import threading
import traceback
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from dataclasses import replace
from importlib.metadata import version
from typing import Any

import polygrade
from polygrade.course.materials import digest, own_code
from polygrade.errors import UserError
from polygrade.grading.engine import start_engine
from polygrade.grading.grader import Grader, fault
from polygrade.kernel import isolation
from polygrade.plan import Plan
from polygrade.repair.submission import Submission
from polygrade.score.results import Result

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 30

_lock = threading.Lock()
_graders: dict[str, tuple[Grader, ExitStack]] = {}  # on a worker, by run


class Cluster:
    """A connection to a Dask scheduler, for grading against one plan. Use it in a `with` block."""

    def __init__(self, address: str, plan: Plan, *, isolated: bool) -> None:
        try:
            import distributed
        except ModuleNotFoundError:
            raise UserError("--scheduler needs Dask: install polygrade with its `dask` extra.") from None
        self._dask, self._run = distributed, uuid.uuid4().hex
        self._plan = replace(plan, isolation=replace(plan.isolation, enabled=isolated))
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UserError(f"no Dask scheduler answers at {address}: {error}") from error

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(Exception):  # a lost scheduler has been reported already
            self._client.run(_finish, self._run, on_error="ignore")
        self._client.close()

    def grade(self, submissions: Iterable[Submission]) -> Iterator[Result]:
        """Yield results as they finish. Raises UserError if the cluster is gone, or a worker cannot grade."""
        self._require_workers()
        identity = _identity()
        for address, answer in self._client.run(
            _require_compatible, identity, self._plan.isolation.enabled, on_error="return"
        ).items():
            if isinstance(answer, Exception):
                raise UserError(f"the Dask worker {address} cannot grade: {answer}")
        return self._results(iter(submissions), identity)

    def _results(self, submissions: Iterator[Submission], identity: str) -> Iterator[Result]:
        # A task, not scattered data: Dask can make it again if the worker that held it is lost.
        plan = self._client.submit(_unwrap, lambda plan=self._plan: plan, pure=False)
        running: dict[Any, Submission] = {}
        finished: queue.Queue[Any] = queue.Queue()
        while True:
            room = 2 * self._require_workers() - len(running)
            for _, submission in zip(range(room), submissions, strict=False):
                job = self._client.submit(
                    _grade, self._run, identity, plan, lambda it=submission: it, pure=False
                )
                running[job] = submission
                job.add_done_callback(finished.put)
            if not running:
                return
            with suppress(queue.Empty):
                job = finished.get(timeout=1)
                yield self._result(job, running.pop(job))

    def _result(self, job: Any, submission: Submission) -> Result:
        try:
            return job.result()
        except self._dask.KilledWorker:
            return fault(
                self._plan, submission, "every Dask worker that tried it was lost", traceback.format_exc()
            )
        except CancelledError as error:
            raise UserError(
                "the Dask scheduler dropped the work, or is gone; finished work is kept."
            ) from error

    def _require_workers(self) -> int:
        """How many threads the cluster has."""
        try:
            self._client.wait_for_workers(1, timeout=NO_WORKER_SECONDS)
            return max(1, sum(self._client.nthreads().values()))
        except Exception as error:
            raise UserError(
                f"the Dask cluster has no workers, or is gone ({error}); finished work is kept."
            ) from error


def _identity() -> str:
    """Two machines with the same identity give the same scores."""
    return f"polygrade {polygrade.__version__} ({digest(own_code())[:8]}) with numpy {version('numpy')}"


def _require_compatible(identity: str, isolated: bool) -> None:
    if _identity() != identity:
        raise UserError(f"it has {_identity()}, but this machine has {identity}.")
    if isolated and (cause := isolation.unavailable()):
        raise UserError(f"it cannot isolate student code: {cause}.")


def _unwrap(wrapped: Any) -> Any:
    """Dask looks inside dataclasses and containers for its own keys; it leaves a function alone."""
    return wrapped()


def _grade(run: str, identity: str, plan: Plan, submission: Any) -> Result:
    with _lock:
        if run not in _graders:
            try:
                _require_compatible(identity, plan.isolation.enabled)
            except UserError as error:
                raise UserError(f"a Dask worker that joined late cannot grade: {error}") from None
            cleanup = ExitStack()
            _graders[run] = cleanup.enter_context(cleanup.enter_context(start_engine()).grader(plan)), cleanup
    return _graders[run][0].grade(_unwrap(submission))


def _finish(run: str) -> None:
    if run in _graders:
        _graders.pop(run)[1].close()
