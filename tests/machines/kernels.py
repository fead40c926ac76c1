"""Other machines, simulated on this one."""

import os
import shutil
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from polygrade.grading.engine import Engine
from polygrade.kernel import isolation
from polygrade.kernel.isolation import users
from polygrade.run.container import runtime
from polygrade.run.host import Host

# The oldest Landlock needs all that is done for any other. KERNELS="this 1 2 3 4 5 6 rhel none" tries each.
KERNELS = os.environ.get("KERNELS", "this 1 none").split()
# An emulated processor is slow, and counts its wait for a real one as time used.
TIME_LIMIT = f"c.Limits.cell_seconds = {os.environ.get('CELL_SECONDS', 30)}"


def simulation(folder, kernel):
    """A PYTHONPATH under which Landlock is that of `kernel`."""
    (folder / kernel).mkdir()
    (folder / kernel / "sitecustomize.py").symlink_to(Path(__file__).with_name("older_landlock.py"))
    return str(folder / kernel)


@contextmanager
def engine_on(folder, kernel):
    if kernel == "none" and (cause := users.unavailable()):
        pytest.skip(cause)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", simulation(folder, kernel))
        host = Host()
    if kernel == "none":
        host.backend = users
    with closing(host):
        yield Engine(host)


def cannot_isolate_itself(monkeypatch, programs):
    """As on a Mac that has no container runtime but those in the folder `programs`."""
    monkeypatch.setattr(isolation, "choose", lambda: (None, "this system is not Linux"))
    monkeypatch.setattr(runtime, "shutil", SimpleNamespace(which=partial(shutil.which, path=programs)))
    monkeypatch.setattr("polygrade.grading.engine.find_runtime", runtime.find_runtime.__wrapped__)
