"""The probe's half inside a confined process: tries all that a notebook may not do."""

import os
import socket
import tempfile
from pathlib import Path
from typing import Any

from polygrade.kernel.channel import Message
from polygrade.kernel.isolation.calls import succeeds

REFUSED = (
    "read a planted secret",
    "change a file outside its folder",
    "write in a shared folder",
    "reach a listener",
    "signal another process",
)
_READ, CHANGE, _WRITE, _REACH, _SIGNAL = REFUSED


def attempt(planted: str, files: list[str], folders: list[str], listeners: list[Any]) -> Message:
    """In the confined process: what it was able to do."""
    done = {
        _READ: _opens(planted, os.O_RDONLY),
        CHANGE: any(_opens(planted, flags) for flags in (os.O_WRONLY, os.O_RDONLY | os.O_TRUNC))
        or succeeds(os.truncate, planted, 0),
        _WRITE: any(succeeds(_write_in, folder) for folder in folders),
        _REACH: any(succeeds(_connect, *listener) for listener in listeners),
        _SIGNAL: succeeds(os.kill, os.getppid(), 0),
    }
    succeeds(os.chmod, planted, 0o400)  # it may report success; the grader looks at the file
    return {
        "actions": [action for action in done if done[action]],
        "read": [file for file in files if _opens(file, os.O_RDONLY)],
        "own_files_error": _own_files_error(),
    }


def _connect(family: int, address: Any) -> None:
    with socket.socket(family) as connection:
        connection.settimeout(5)
        connection.connect(address if isinstance(address, str) else tuple(address))


def _opens(path: str, flags: int) -> bool:
    return succeeds(lambda: os.close(os.open(path, flags)))


def _write_in(folder: str) -> None:
    descriptor, path = tempfile.mkstemp(prefix="polygrade-", dir=folder)
    os.close(descriptor)
    os.unlink(path)


def _own_files_error() -> str:
    """Why this process cannot use its folder or its libraries, or "". If it cannot, the probe shows nothing."""
    import psutil

    try:
        _write_in(".")
        for library in (tempfile, psutil):
            Path(library.__file__ or "").read_bytes()
    except OSError as error:
        return str(error)
    return ""
