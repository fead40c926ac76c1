"""The engine on this machine."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from typing import TypeVar

from polygrade.engine.grader import Grader
from polygrade.engine.solution import SolutionRun, complete_plan
from polygrade.errors import UserError
from polygrade.plan import Plan
from polygrade.run.host import CAN_FORK, Host, start_host
from polygrade.run.jupyter import JupyterRunner
from polygrade.run.runner import ForkRunner, Runner
from polylab.grader_link import GRADING

Job = TypeVar("Job")
Answer = TypeVar("Answer")


def cannot_isolate() -> str:
    """Why student code cannot be isolated here, or ""."""
    if not CAN_FORK:
        return "it needs Linux"
    from polygrade.run.kernel.isolation import unavailable

    return unavailable()


def require_runnable(*, isolated: bool) -> None:
    if not CAN_FORK:
        raise UserError("grading needs Linux: use WSL or a Linux container.")
    if isolated and (cause := cannot_isolate()):
        raise UserError(
            f"student code cannot be isolated here: {cause}. Grade in a Linux container or WSL, "
            "or pass --no-sandbox to run it with all your own access."
        )


@contextmanager
def start_engine() -> Iterator["Engine"]:
    """It warms up in the background, so start it before reading the masters."""
    with start_host() as host:
        yield Engine(host)


class Engine:
    def __init__(self, host: Host | None) -> None:
        self._host = host

    def complete(self, plan: Plan) -> tuple[Plan, list[SolutionRun]]:
        """Run the solution, and give the plan what grading must know of that."""
        return complete_plan(plan, self._runner)

    @contextmanager
    def grader(self, plan: Plan) -> Iterator[Grader]:
        with closing(self._runner(plan, GRADING)) as runner:
            yield Grader(plan, runner)

    def map(self, work: Callable[[Job], Answer], jobs: Iterable[Job], threads: int) -> Iterator[Answer]:
        """Answers as they come. Jobs are drawn as threads fall free, so few are in memory at once."""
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
        return ForkRunner(self._host, plan, mode) if self._host else JupyterRunner(plan, mode)
