"""Marks a simulated class in Chromium: the keys an answer takes, and the wait for the next, against Formgrader."""

import argparse
import csv
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
from classes import BIN, compile_bytecode, copy_with_class, make_course, simulated_notebooks, timed
from playwright.sync_api import Page, sync_playwright
from written import POINTS, written_answer

PS5 = "ps5-bias-variance"
OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# From the press of Enter until the frame in which the next answer is drawn.
STOPWATCH = """() => {
    window.waits = [];
    let pressed;
    addEventListener("keydown", event => { if (event.key === "Enter") pressed = performance.now(); }, true);
    document.addEventListener("progressed", () => requestAnimationFrame(() => waits.push(performance.now() - pressed)));
}"""
SETTLED = "body:not([aria-busy])"


def make_class(folder: Path, size: int) -> Path:
    """A graded class, with the items that each written answer deserves in truth.json."""
    make_course(folder / "course", PS5)
    notebooks, truth, chance = simulated_notebooks(folder / "course", PS5, size, 1), {}, random.Random(1)
    for student, (name, text) in notebooks.items():
        notebook = json.loads(text)
        for cell in notebook["cells"]:
            if (question := cell["metadata"].get("nbgrader", {}).get("grade_id")) in POINTS:
                cell["source"], truth[f"{student}/{question}"] = written_answer(question, chance)
        notebooks[student] = name, json.dumps(notebook)
    root = copy_with_class(folder / "course", "class", PS5, notebooks)
    timed(root, "polygrade", "grade", PS5)
    (root / "truth.json").write_text(json.dumps(truth))
    return root


@contextmanager
def serving(root: Path, command: list[str], ready: str) -> Iterator[str]:
    """Yields what the server has printed once that matches `ready`. It is killed at the end, without warning."""
    log = root / "server.log"
    environment = os.environ | {"PATH": os.pathsep.join([str(BIN), os.environ["PATH"]])}
    with log.open("w") as output:
        process = psutil.Popen(command, cwd=root, env=environment, stdout=output, stderr=subprocess.STDOUT)
    try:
        while not re.search(ready, log.read_text()):
            if process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.05)
        yield log.read_text()
    finally:
        for one in [*process.children(recursive=True), process]:
            one.kill()
        process.wait()


@contextmanager
def desk(root: Path, port: int = 0, markers: int = 0) -> Iterator[list[str]]:
    """Yields the links, the instructor's first."""
    command = [
        "polygrade",
        "mark",
        PS5,
        "--no-browser",
        f"--port={port}",
        *(f"--marker=m{n}" for n in range(markers)),
    ]
    with serving(root, command, "Ctrl") as printed:
        yield re.findall(r"http\S+", printed)


@contextmanager
def chromium() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(180_000)
        yield page


def mark_one(page: Page, question: str, truth: dict[str, list[int]]) -> tuple[int, list[str]]:
    """Mark the open answer as it deserves. Returns the keys that took, and the students, if it was saved."""
    page.keyboard.press("w")  # stands in for reading the answer, and is not counted
    page.wait_for_selector(SETTLED)
    students = page.locator("dialog[open] li").all_inner_texts()
    page.keyboard.press("Escape")
    if not students:
        return 0, []
    items, every = truth[f"{students[0]}/{question}"], range(1, len(POINTS[question]) + 1)
    keys = min(
        [*map(str, items)] or ["0"], ["a", *(str(item) for item in every if item not in items)], key=len
    )
    if page.locator(".item input:checked").count():
        keys = ["0", *map(str, items)]
    page.evaluate("document.getElementById('status').textContent = ''")  # of the save before
    for key in [*keys, "Enter"]:
        page.keyboard.press(key)
    page.wait_for_selector(SETTLED)
    return len(keys) + 1, students if page.inner_text("#status").startswith("Saved") else []


def time_the_desk(root: Path, truth: dict[str, list[int]], answers: int) -> float:
    keys, students = [], 0
    with desk(root) as links, chromium() as page:
        page.goto(f"{links[0]}/{PS5}%2Ftrade-off")
        page.wait_for_selector("#answer")
        page.evaluate(STOPWATCH)
        for _ in range(answers):
            pressed, marked = mark_one(page, "trade-off", truth)
            keys, students = [*keys, pressed], students + len(marked)
        waits = page.evaluate("waits")
    print(
        f"desk: {answers} saves marked {students} students; keys: median {statistics.median(keys):g}, most {max(keys)}"
    )
    print(f"  wait: median {statistics.median(waits):.0f} ms, longest {max(waits):.0f} ms", flush=True)
    return statistics.median(waits)


def time_formgrader(root: Path, answers: int) -> float:
    """Stock, without polygrade's additions: from Ctrl+. until the next student's scores have loaded."""
    with open(root / "nbgrader_config.py", "a") as settings:
        settings.write("c.Polygrade.serves_nbgrader = False\n")
    command = [
        "jupyter",
        "lab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--IdentityProvider.token=t",
    ]
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    loaded, waits = "window.formgrader?.grades?.loaded && formgrader.comments?.loaded", []
    with serving(root, command, r"is running at[\s\S]*127.0.0.1:\d+") as printed, chromium() as page:
        # Its keys start only once MathJax has, from another host. Without that it is quicker than in use.
        page.add_init_script("window.MathJax = new Proxy(() => {}, {get: () => MathJax})")
        address = re.findall(r"http://127.0.0.1:\d+", printed)[-1]
        page.goto(f"{address}/api/me?token=t")
        page.goto(f"{address}/formgrader/manage_students/s0000/{PS5}?token=t")
        page.locator("td.name a").click()
        for _ in range(answers + 1):
            page.wait_for_function(loaded)
            page.locator("#trade-off").fill("1")
            start, before = time.perf_counter(), page.url
            page.keyboard.press("Control+Period")
            page.wait_for_url(lambda url, before=before: url != before, wait_until="commit")
            page.wait_for_function(loaded)
            waits.append(1000 * (time.perf_counter() - start))
    print(
        f"Formgrader: wait: median {statistics.median(waits[1:]):.0f} ms over {answers} students", flush=True
    )
    return statistics.median(waits[1:])


def mark_as_a_team(root: Path, truth: dict[str, list[int]], seconds: float) -> int:
    """Eight markers during a regrade and a killed server. Returns how many saved marks were lost or doubled."""
    question, until = "training-error", time.monotonic() + seconds

    def marker(link: str) -> list[str]:
        saved = []
        with chromium() as page:
            page.goto(f"{link}/{PS5}%2F{question}")
            page.wait_for_selector("#answer")
            while time.monotonic() < until and page.locator("#answer").count():
                saved += mark_one(page, question, truth)[1]
        return saved

    with ThreadPoolExecutor(9) as pool:
        with desk(root, markers=8) as links:
            master = root / "source" / PS5 / f"{PS5}.ipynb"
            master.write_text(
                master.read_text().replace("### BEGIN HIDDEN TESTS", "### BEGIN HIDDEN TESTS\\n# new", 1)
            )
            regrade = pool.submit(timed, root, "polygrade", "grade", PS5)
            work = [pool.submit(marker, link) for link in links[1:]]
            time.sleep(seconds / 2)
        with desk(root, port=int(re.findall(r":(\d+)", links[0])[0])):
            saved = [student for one in work for student in one.result()]
        regrade.result()
    timed(root, "polygrade", "export", PS5)
    with open(root / "exports" / f"{PS5}.csv", encoding="utf-8-sig") as file:
        stored = {row["student"]: row[question] for row in csv.DictReader(file)}
    lost = [one for one in saved if stored[one] != f"{len(truth[f'{one}/{question}']) / 2:g}"]
    print(
        f"team: {len(saved)} marks shown as saved, {len(saved) - len(set(saved))} twice, {len(lost)} lost or wrong"
    )
    return len(lost) + len(saved) - len(set(saved))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=800)
    parser.add_argument(
        "--answers", type=int, default=100, help="how many to time at the desk; Formgrader gets a tenth"
    )
    parser.add_argument("--team-seconds", type=float, default=120, help="0 leaves the team out")
    parser.add_argument(
        "--keep", type=Path, help="a folder in which to keep the graded class for the next run"
    )
    options = parser.parse_args()
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        graded = (
            folder / "class"
            if (folder / "class/truth.json").exists()
            else make_class(folder, options.students)
        )
        truth = json.loads((graded / "truth.json").read_text())

        def copy(name: str) -> Path:
            return Path(shutil.copytree(graded, Path(scratch) / name))

        if options.answers:
            ours = time_the_desk(copy("desk"), truth, options.answers)
            print(
                f"  {time_formgrader(copy('formgrader'), options.answers // 10) / ours:.0f} times the desk's"
            )
        if options.team_seconds and mark_as_a_team(copy("team"), truth, options.team_seconds):
            sys.exit("marks were lost, or given twice")


if __name__ == "__main__":
    main()
