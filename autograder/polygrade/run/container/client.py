"""The grader's side of a container. Requests go in pickled; what comes out is only ever read as JSON."""

import csv
import io
import itertools
import json
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from polygrade.errors import UserError
from polygrade.plan import Isolation, Plan
from polygrade.run.container.image import ensure_image, libraries
from polygrade.run.container.runtime import PATIENCE_SECONDS, last_line
from polygrade.run.grants import around, secret_paths
from polygrade.run.steps import CellRun, Ending, Obstacle, Script, Stderr

# The log would keep all that students print. The capability lets the meter see what memory a pool shares.
_OPTIONS = "--rm --interactive --network none --pull never --log-driver none --cap-add SYS_PTRACE"


class Container:
    """One running container, for any number of threads. It ends when its input closes, however the grader ends."""

    def __init__(self, runtime: str, isolation: Isolation) -> None:
        """Start a container with the program `runtime`, building its image first if need be.

        `isolation` names the folders to mount. Raises UserError if the build or the start fails.
        """
        self._runtime, self._image = Path(runtime).stem, ensure_image(runtime)
        self.isolation = Isolation(True, readable=tuple(map(_path_inside, isolation.readable)))
        options = [*_OPTIONS.split(), *_mounts(isolation), *(["--env", "TZ"] if "TZ" in os.environ else [])]
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  (lasts as long as the container)
        self._process: Any = subprocess.Popen(
            [runtime, "run", *options, self._image],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,
        )
        self._numbers, self._sending, self._lock = itertools.count(), threading.Lock(), threading.Lock()
        self._waiting: dict[int, Future[Any]] = {}
        self._ended = ""
        self._reader = threading.Thread(target=self._read_replies, daemon=True)
        self._reader.start()
        self.differences = self._compare(self.ask("libraries"))
        for line in self.differences:
            print(f"polygrade: {line}", file=sys.stderr)

    @property
    def description(self) -> str:
        return f"Notebooks run in a {self._runtime.title()} container with no network, from {self._image}."

    def ask(self, action: str, *arguments: object) -> Any:
        """Call a method of the server inside, and return its result.

        Raises UserError for a fault that the user can mend or if the container has ended, and otherwise
        RuntimeError with the traceback from inside.
        """
        reply: Future[Any] = Future()
        with self._lock:
            if self._ended:
                raise UserError(self._ended)
            self._waiting[number := next(self._numbers)] = reply
        with self._sending, suppress(OSError, ValueError):  # the reader will say why it has gone
            self._process.stdin.write(pickle.dumps((number, action, arguments)))
            self._process.stdin.flush()
        return reply.result()

    def close(self) -> None:
        """End the container, killing it if it has not stopped within PATIENCE_SECONDS."""
        with self._sending, suppress(OSError):
            self._process.stdin.close()
        self._reader.join(PATIENCE_SECONDS)
        self._process.kill()

    def _read_replies(self) -> None:
        with self._process.stdout as lines, suppress(ValueError, LookupError, TypeError):
            for line in lines:
                reply = json.loads(line)
                with self._lock:
                    waiting = self._waiting.pop(reply["number"])
                if "result" in reply:
                    waiting.set_result(reply["result"])
                else:
                    waiting.set_exception((UserError if reply["mendable"] else RuntimeError)(reply["error"]))
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(10)
        with self._lock, self._log:
            self._log.seek(0)
            cause = last_line(self._log.read()) or f"status {self._process.returncode}"
            self._ended = f"the {self._runtime} container has ended ({cause}); finished work is kept."
            for waiting in self._waiting.values():
                waiting.set_exception(UserError(self._ended))

    @staticmethod
    def _compare(inside: dict[str, str]) -> list[str]:
        """A library that is missing holds a score for a person. One at another version could change it unseen."""
        return [
            f"the container has {name} {inside[name]}, since your {version} could not be installed there."
            for name, version in sorted(libraries().items())
            if inside.get(name, version) != version
        ]


class ContainerRunner:
    """A `ForkRunner` inside a container."""

    def __init__(self, container: Container, plan: Plan, mode: str) -> None:
        """Send the plan in, without its references. Raises what `Container.ask` does."""
        self._container = container
        self._key = container.ask("open", replace(plan, isolation=container.isolation, references={}), mode)

    def run(self, script: Script) -> list[list[CellRun]]:
        """Run a script, and return each notebook's cell runs. Raises what `Container.ask` does."""
        return [[*map(_cell_run, runs)] for runs in self._container.ask("run", self._key, script)]

    def examine(self) -> list[str]:
        """Return sentences on the container and the isolation inside it, for `polygrade doctor`."""
        absent = sorted(libraries().keys() - self._container.ask("libraries").keys())
        return [
            self._container.description,
            *([f"It lacks these libraries of yours: {', '.join(absent)}."] if absent else []),
            *self._container.ask("examine", self._key),
        ]

    def close(self) -> None:
        """End this runner's workers. The container goes on."""
        with suppress(UserError):  # if the container has ended, so have its workers
            self._container.ask("close", self._key)


def _cell_run(fields: dict[str, Any]) -> CellRun:
    run = CellRun(**fields)
    obstacles = [(Obstacle(kind), text) for kind, text in run.obstacles]
    return replace(run, ending=Ending(run.ending), stderr=Stderr(run.stderr), obstacles=obstacles)


def _path_inside(path: str) -> str:
    """Where a path of this machine's lies in the container: in the same place, but for a drive's letter."""
    return str(PurePosixPath("/", *Path(os.path.abspath(path)).parts[1:]))


def _mounts(isolation: Isolation) -> list[str]:
    """What the course has opened to students, read-only. Ownership may not hold there, so no secret is mounted."""
    options, secret = [], secret_paths(isolation)
    for path in filter(os.path.exists, isolation.readable):
        real = Path(path).resolve()
        for grant in (grant for grant in around(real, secret) if not grant.endswith("/")):
            target = PurePosixPath(_path_inside(path), *Path(grant).relative_to(real).parts)
            fields = io.StringIO()
            csv.writer(fields, lineterminator="").writerow(
                ["type=bind", f"src={grant}", f"dst={target}", "ro"]
            )
            options += ["--mount", fields.getvalue()]
    # SELinux would refuse the mounts, or have us relabel the user's files.
    return [*options, "--security-opt", "label=disable"] if options else []
