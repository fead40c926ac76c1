"""Finds Docker or Podman."""

import shutil
import subprocess
import sys
from functools import cache
from typing import NamedTuple

PATIENCE_SECONDS = 120
_TO_INSTALL = {
    "darwin": "Install Docker Desktop (`brew install --cask docker-desktop`), and start it",
    "win32": "Install Docker Desktop (`winget install Docker.DockerDesktop`), and start it",
}
_ON_LINUX = "Install Podman (`sudo apt install podman` or `sudo dnf install podman`)"
_TO_START = {"docker": "Start Docker", "podman": "Start Podman (`podman machine start`, on a Mac or Windows)"}


class Runtime(NamedTuple):
    program: str  # the path of docker or podman; empty if neither answers
    advice: str = ""  # what to do in that case


@cache
def find_runtime() -> Runtime:
    """Return Docker or Podman, whichever answers first, or advice if neither does. Looked up once."""
    advice = []
    for name, start in _TO_START.items():
        if program := shutil.which(name):
            if not (complaint := _complaint(program)):
                return Runtime(program)
            advice.append(f"`{name} info` fails ({complaint}). {start}.")
    install = f"{_TO_INSTALL.get(sys.platform, _ON_LINUX)}: polygrade then uses it by itself."
    return Runtime("", " ".join(advice) or install)


def last_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2].strip()[:300]


def _complaint(program: str) -> str:
    try:
        done = subprocess.run(
            [program, "info"], stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (last_line(done.stderr) or f"status {done.returncode}") if done.returncode else ""
