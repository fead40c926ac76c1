"""Tests the isolation on this machine: a confined process tries each thing that a notebook may not do."""

import os
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from polygrade.errors import UserError
from polygrade.kernel.channel import Message
from polygrade.kernel.isolation.trial import CHANGE, REFUSED
from polygrade.kernel.isolation.users import open_folders

FILES_TRIED = 5  # of each secret folder
_ADVICE = "Nothing was graded. See docs/machines.md, or pass --no-sandbox to go on without isolation."


def check_isolation(
    backend: str, run: Callable[[Message], Message], secret: set[Path], granted: list[str]
) -> list[str]:
    """In the grader: test the isolation, and return a report in sentences. Raises UserError if it does not hold.

    `run` must call `trial.attempt` in a process that is confined as a notebook is. That process must be unable to
    read the `secret` paths, apart from those `granted`.
    """
    samples = {path: _some_files(path, set(granted)) for path in sorted(secret)}
    with ExitStack() as cleanup:
        planted = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="polygrade-")), "secret")
        planted.write_text("planted")
        before = planted.stat()
        found = run(
            {
                "planted": str(planted),
                "files": [file for files in samples.values() for file in files],
                "folders": [str(planted.parent), *open_folders()],
                "listeners": list(_listen(cleanup)),
            }
        )
        after = planted.stat()
    done = {*found["actions"], *([CHANGE] if after.st_ctime_ns != before.st_ctime_ns else [])}
    if done:
        could = ", ".join(action for action in REFUSED if action in done)
        raise UserError(f"the isolation does not hold on this machine: a probe could {could}. {_ADVICE}")
    if exposed := [str(path) for path, files in samples.items() if set(files) & set(found["read"])]:
        raise UserError(
            f"student code could read {', '.join(exposed)}. Take other users' access away with `chmod o-rwx`, "
            f"on a disk that enforces it. {_ADVICE}"
        )
    if found["own_files_error"]:
        raise UserError(
            f"student code could not use its libraries or its folder: {found['own_files_error']}. {_ADVICE}"
        )
    return [
        f"Student code is isolated by {backend} and seccomp, on Linux {os.uname().release}.",
        *(f"A probe failed to {action}." for action in REFUSED),
        *(
            f"This kernel cannot confine {gap}, so the grader checks and does that for each notebook."
            if proxied
            else f"A notebook cannot rely on {gap}: something else on this machine holds seccomp's one listener."
            for gap, proxied in sorted(found["gaps"].items())
        ),
    ]


def _some_files(secret: Path, granted: set[str]) -> list[str]:
    """The first few files in a secret folder, other than libraries and what the course has opened to students."""
    if secret.is_file():
        return [str(secret)]
    for parent, folders, names in os.walk(secret):
        folders[:] = [name for name in sorted(folders) if os.path.join(parent, name) not in granted]
        paths = {os.path.join(parent, name) for name in names} - granted
        if files := [path for path in sorted(paths) if os.path.isfile(path) and not os.path.islink(path)]:
            return files[:FILES_TRIED]
    return []


def _listen(cleanup: ExitStack) -> Iterator[tuple[int, Any]]:
    """The family and address of a listener on loopback, if the machine has that, and of a Unix one."""
    for family, address in ((socket.AF_INET, ("127.0.0.1", 0)), (socket.AF_UNIX, "")):
        with suppress(OSError):
            listener = cleanup.enter_context(socket.socket(family))
            listener.bind(address)
            listener.listen()
            name = listener.getsockname()
            yield family, name.decode() if isinstance(name, bytes) else name
