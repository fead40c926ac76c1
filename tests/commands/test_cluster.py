"""Grading on a real Dask scheduler and workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import kit
import polygrade as package
from commands.test_resilience import everything, leftovers, simulate, wait_until
from kit import polygrade


@pytest.fixture
def cluster(tmp_path):
    """Yields the scheduler's address, and a function that starts a worker."""
    processes = []

    def start(*words, **environment):
        (folder := tmp_path / f"node-{len(processes)}").mkdir()
        (folder / "tmp").mkdir()
        with open(folder / "log", "w") as log:
            options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *words, *options]
            environment = os.environ | {"TMPDIR": str(folder / "tmp")} | environment
            processes.append(subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log))
        wait_until(
            lambda: any(line in (folder / "log").read_text() for line in ("Registered to", "dashboard at:  "))
        )
        return processes[-1], folder

    def worker(**environment):
        process, folder = start(
            "worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", ".", **environment
        )
        wait_until(lambda: "Registered to" in (folder / "log").read_text())
        return process, folder / "tmp"

    try:
        start("scheduler", "--port", "0", "--scheduler-file", str(tmp_path / "scheduler.json"))
        wait_until(
            lambda: (
                (tmp_path / "scheduler.json").exists()
                and (tmp_path / "scheduler.json").read_text().endswith("}")
            )
        )
        address = json.loads((tmp_path / "scheduler.json").read_text())["address"]
        yield address, worker
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_gradebook_even_when_a_worker_is_killed(course, cluster, tmp_path):
    address, worker = cluster
    simulate(course, 40)
    peek = f"open('{course}/source/hw/hw.ipynb')\n{kit.RIGHT['double']}"
    kit.submit(course, "peeks", kit.filled(kit.released(course), {"double": peek}))
    local = shutil.copytree(course, tmp_path / "local")
    polygrade(local, "grade", "hw")
    (doomed, its_folder), (_, other_folder) = worker(), worker()
    with ThreadPoolExecutor() as pool:
        grading = pool.submit(kit.command, course, "polygrade", "grade", "hw", "--scheduler", address)
        wait_until(
            lambda: (
                (len(list(course.glob("autograded/s*"))) > 5 and any(its_folder.glob("*/*/work")))
                or grading.done()
            )
        )
        assert len(list(course.glob("autograded/s*"))) < 40
        doomed.kill()
    assert grading.result().returncode == 0, grading.result().stderr
    assert everything(course) == everything(local)
    assert kit.stored_grades(course)["peeks", "hw", "double-test"][0] == 0
    wait_until(lambda: not leftovers(its_folder) and not leftovers(other_folder))


def test_an_unfit_worker_is_named(course, cluster, tmp_path):
    address, worker = cluster
    before = everything(course)
    other = shutil.copytree(package.__path__[0], tmp_path / "other" / "polygrade")
    (other / "__init__.py").write_text('__version__ = "0.0.1"')
    (tmp_path / "old-kernel").mkdir()
    (tmp_path / "old-kernel" / "pyseccomp.py").write_text("raise RuntimeError('Unable to find libseccomp')")
    for path, message in (
        ("other", "it has polygrade 0.0.1"),
        ("old-kernel", "it cannot isolate student code"),
    ):
        process, _ = worker(PYTHONPATH=str(tmp_path / path))
        with pytest.raises(SystemExit, match=f"the Dask worker tcp://127.0.0.1:.* cannot grade: {message}"):
            polygrade(course, "grade", "hw", "--force", "--scheduler", address)
        process.kill()
    assert everything(course) == before


def test_an_unreachable_scheduler(course, monkeypatch):
    monkeypatch.setattr("polygrade.grading.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unlistening.getsockname()[1]}"
        with pytest.raises(SystemExit, match=f"no Dask scheduler answers at {address}"):
            polygrade(course, "grade", "hw", "--force", "--scheduler", address)
