"""The engine on this machine."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TypeVar

from polygrade.errors import UserError
from polygrade.kernel import isolation
from polygrade.plan import Isolation, Plan
from polygrade.run.container.client import Container, ContainerRunner
from polygrade.run.container.runtime import find_runtime
from polygrade.run.host import CAN_FORK, Host, start_host
from polygrade.run.jupyter import JupyterRunner
from polygrade.run.runner import ForkRunner, Runner
from polylab.grader_link import GRADING

if TYPE_CHECKING:  # they bring numpy and the judge, which `grade` does not need when nothing has changed
    from polygrade.grading.grader import Grader
    from polygrade.grading.solution import SolutionRun

Job = TypeVar("Job")
Answer = TypeVar("Answer")


def cannot_isolate() -> str:
    """Why student code cannot be isolated, by this machine or in a container, and what to do; or ""."""
    if not (cause := isolation.unavailable()):
        return ""
    runtime, advice = find_runtime()
    return "" if runtime else f"{cause}, so it takes a container. {advice}"


def require_runnable(*, isolated: bool) -> None:
    """Raise UserError unless an engine can run students' code, `isolated` or not."""
    if not isolated and not CAN_FORK:
        raise UserError(
            "students' code cannot run on Windows itself: use WSL or a Linux container. With Docker or Podman "
            "running, and isolation left on, polygrade starts one by itself; `polygrade doctor` says more."
        )
    if isolated and (cause := cannot_isolate()):
        otherwise = " Or pass --no-sandbox to run it with all your own access." if CAN_FORK else ""
        raise UserError(f"student code cannot be isolated here: {cause}{otherwise}")


@contextmanager
def start_engine() -> Iterator["Engine"]:
    """Give an engine whose processes end with the block. It warms up in the background, so start it early."""
    with start_host() as host, closing(Engine(host)) as engine:
        yield engine


class Engine:
    """Runs an isolated plan in a container if this machine cannot isolate it. Its callers need not know."""

    def __init__(self, host: Host | None) -> None:
        """`host` comes from `start_host`, and is the caller's to close."""
        self._host = host
        self._containers: dict[Isolation, Container] = {}
        self._lock = threading.Lock()

    def close(self) -> None:
        """End any containers that it started."""
        while self._containers:
            self._containers.popitem()[1].close()

    def examine(self, plan: Plan) -> list[str]:
        """Test an isolated plan's isolation, and return a report in sentences. Raises UserError if it fails."""
        with closing(self._runner(plan, GRADING)) as runner:
            assert isinstance(runner, ForkRunner | ContainerRunner)
            return runner.examine()

    def complete(self, plan: Plan) -> tuple[Plan, list["SolutionRun"]]:
        """Run the solution. Return the plan with each cell's `ModelRun`, and how each notebook ran.

        Raises UserError if a hidden check is faulty. A test that the solution fails is only noted: see
        `require_passing`.
        """
        from polygrade.grading.solution import complete_plan

        return complete_plan(plan, self._runner)

    @contextmanager
    def grader(self, plan: Plan) -> Iterator["Grader"]:
        """A grader for a completed plan. Its workers end with the block."""
        from polygrade.grading.grader import Grader

        with closing(self._runner(plan, GRADING)) as runner:
            yield Grader(plan, runner)

    def map(self, work: Callable[[Job], Answer], jobs: Iterable[Job], threads: int) -> Iterator[Answer]:
        """Yield `work(job)` for each job, in the order in which they finish, and raise what `work` raises.

        Jobs are drawn as threads fall free, so few are in memory at once.
        """
        pool = ThreadPoolExecutor(threads)
        running: set[Future[Answer]] = set()
        try:
            for job in jobs:
                running.add(pool.submit(work, job))
                if len(running) >= 2 * threads:
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    yield from (future.result() for future in done)
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _runner(self, plan: Plan, mode: str) -> Runner:
        if plan.isolation.enabled and isolation.unavailable():
            return ContainerRunner(self._container(plan.isolation), plan, mode)
        return ForkRunner(self._host, plan, mode) if self._host else JupyterRunner(plan, mode)

    def _container(self, wanted: Isolation) -> Container:
        with self._lock:
            if wanted not in self._containers:
                require_runnable(isolated=True)
                self._containers[wanted] = Container(find_runtime()[0], wanted)
            return self._containers[wanted]
