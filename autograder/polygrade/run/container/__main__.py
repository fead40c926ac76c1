"""What runs inside the container: it answers the grader's requests, each in a thread, until its input closes."""

import itertools
import json
import os
import pickle
import sys
import threading
import traceback
from contextlib import closing, suppress
from dataclasses import asdict
from typing import Any, TextIO

from polygrade.errors import UserError
from polygrade.kernel import isolation
from polygrade.plan import Plan
from polygrade.run.container.image import libraries
from polygrade.run.host import Host
from polygrade.run.runner import ForkRunner
from polygrade.run.steps import Script


class Server:
    def __init__(self, host: Host, replies: TextIO) -> None:
        self._host, self._replies, self._lock = host, replies, threading.Lock()
        self._runners: dict[int, ForkRunner] = {}
        self._keys = itertools.count()

    def answer(self, number: int, action: str, arguments: tuple[Any, ...]) -> None:
        try:
            line = json.dumps({"number": number, "result": getattr(self, f"_{action}")(*arguments)})
        except Exception as error:
            mendable = isinstance(error, UserError)
            text = f"in the container, {error}" if mendable else f"{error!r}\n{traceback.format_exc()}"
            line = json.dumps({"number": number, "error": text, "mendable": mendable})
        with self._lock:
            print(line, file=self._replies, flush=True)

    def _libraries(self) -> dict[str, str]:
        return libraries()

    def _open(self, plan: Plan, mode: str) -> int:
        self._runners[key := next(self._keys)] = ForkRunner(self._host, plan, mode)
        return key

    def _run(self, key: int, script: Script) -> list[list[dict[str, Any]]]:
        return [[*map(asdict, runs)] for runs in self._runners[key].run(script)]

    def _examine(self, key: int) -> list[str]:
        return self._runners[key].examine()

    def _close(self, key: int) -> None:
        self._runners.pop(key).close()


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that no library's print is taken for a reply
    isolation.take_over_machine()
    with closing(Host()) as host, suppress(EOFError):
        server = Server(host, replies)
        while True:
            threading.Thread(target=server.answer, args=pickle.load(sys.stdin.buffer), daemon=True).start()
    os._exit(0)  # a notebook that was running has been killed, and nobody waits for its answer


if __name__ == "__main__":
    main()
