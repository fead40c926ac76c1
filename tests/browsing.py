"""Fixtures for Chromium and JupyterLab."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
from jupyter_server.serverapp import list_running_servers
from playwright.sync_api import sync_playwright

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def tab(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


@pytest.fixture
def jupyter(tmp_path):
    """Starts JupyterLab in a folder, on loopback, and gives the function that makes its addresses."""
    with ExitStack() as servers:
        yield lambda folder, settings=(): servers.enter_context(
            _server(folder, tmp_path / "jupyter", dict(settings))
        )


@contextmanager
def _server(folder, home, settings):
    home.mkdir()
    for plugin, values in settings.items():
        path = home / "CONFIG_DIR/lab/user-settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    own = ["CONFIG_DIR", "DATA_DIR", "RUNTIME_DIR"]
    environment = os.environ | {f"JUPYTER_{name}": str(home / name) for name in own}
    environment["IPYTHONDIR"] = str(home / "ipython")
    environment.pop("MPLBACKEND")  # the tests' own setting, which would hide every figure
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LanguageServerManager.autodetect=False",
    ]
    log = home / "log"
    with log.open("w") as output:
        command = [sys.executable, "-m", "jupyterlab", *options]
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=output, stderr=subprocess.STDOUT)
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        (server,) = list_running_servers(str(home / "RUNTIME_DIR"))
        yield lambda path: f"{server['url']}{path}?token={server['token']}"
    finally:
        with suppress(psutil.NoSuchProcess):
            for started in [*process.children(recursive=True), process]:
                started.kill()
        process.wait()
