"""Whole classes, real crashes and other writers."""

import contextlib
import csv
import glob
import json
import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

import kit
from kit import RIGHT, filled, polygrade, released, stored_grades, submit
from polygrade.course.folder import Course
from polygrade.demo import mishaps
from polygrade.grading.assignment import grade_assignment

KILLS = int(os.environ.get("KILLS", 6))
WRONG = {"double": "def double(x):\n    return 4", "root": "def root(x):\n    return x / 3"}


def simulate(root, size):
    """Hands in a class of distinct notebooks, and returns each with the automatic points that it deserves."""
    chance, students = random.Random(1), {}
    for number in range(size):
        right = {name: chance.random() < 0.7 for name in RIGHT}
        answers = {name: f"{(RIGHT if right[name] else WRONG)[name]}  # {number}" for name in RIGHT}
        notebook = filled(released(root), answers | {"why": f"Reason {number}."})
        submit(root, f"s{number:03}", notebook)
        students[f"s{number:03}"] = notebook, right["double"] * 1 + right["root"] * 6
    return students


def fork_grading(root, temporary):
    """`polygrade grade` in a process of its own, forked to spare it the imports."""

    def grade():
        os.setsid()
        tempfile.tempdir = str(temporary)
        polygrade(root, "grade", "hw")

    (process := multiprocessing.get_context("fork").Process(target=grade)).start()
    return process


def leftovers(temporary):
    """Every kernel process has its folder on its command line."""
    running = [
        one
        for one in psutil.process_iter(["cmdline"])
        if str(temporary) in " ".join(one.info["cmdline"] or [])
    ]
    return running + list(temporary.iterdir())


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def everything(root):
    with contextlib.closing(sqlite3.connect(root / "gradebook.db", timeout=30)) as database:
        records = sorted(database.execute("select * from polygrade_result"))
        comments = sorted(database.execute("select auto_comment, manual_comment from comment"), key=repr)
    notebooks = {path.relative_to(root): path.read_bytes() for path in root.glob("autograded/*/*/*")}
    return stored_grades(root), records, comments, notebooks


def test_a_killed_grader_resumes_to_the_same_gradebook(course, engine, tmp_path):
    """Each kill is followed by a full resumption, on a copy of the same half-marked course."""
    kit.mark(course, "ada", "why", 2.5, "Kept.")
    kit.mark(course, "bo", "why", 1)
    submit(course, "bo", filled(released(course), RIGHT | {"why": "Second thoughts."}))
    simulate(course, 8)
    busy = "import subprocess, time; subprocess.Popen(['sleep', '0.2']); time.sleep(0.1)"
    submit(course, "s005", filled(released(course), RIGHT, after={"double": busy}))
    kit.write_master(course, [*kit.homework(), kit.checks("new-test", 1, "assert double(1) == 2")])
    (temporary := tmp_path / "tmp").mkdir()

    undisturbed = shutil.copytree(course, tmp_path / "undisturbed")
    grade_assignment(Course.open(undisturbed), "hw", engine, jobs=1, force=False, isolated=True)
    expected = everything(undisturbed)
    assert expected[0]["ada", "hw", "why"] == (None, 2.5, False)

    chance, unfinished = random.Random(0), 0
    for attempt in range(KILLS):
        root = shutil.copytree(course, tmp_path / f"killed-{attempt}")
        grader = fork_grading(root, temporary)
        # A moment in start-up, or one shortly after some number of students have been written.
        written = chance.randrange(-2, 6)
        wait_until(lambda: any(temporary.glob("*/log")))
        wait_until(lambda: len(list(root.glob("autograded/s*"))) > written)  # noqa: B023
        time.sleep(chance.uniform(0, 1.5 if written < 0 else 0.03))
        (os.killpg if attempt % 2 else os.kill)(grader.pid, signal.SIGKILL)
        grader.join()
        unfinished += everything(root) != expected
        grade_assignment(Course.open(root), "hw", engine, jobs=2, force=False, isolated=True)
        assert everything(root) == expected
        wait_until(lambda: not leftovers(temporary))
    assert unfinished >= 0.6 * KILLS


def test_a_killed_grader_leaves_no_runaway_behind(course, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    spin = "import os\nos.fork()\nopen('spinning', 'w').close()\nwhile True: pass"
    submit(course, "cy", filled(released(course), RIGHT, after={"double": spin}))
    grader = fork_grading(course, temporary)
    # Path.glob would raise if the probe's folder went while it was being listed.
    wait_until(lambda: glob.glob("*/*/work/spinning", root_dir=temporary))
    grader.kill()
    grader.join()
    wait_until(lambda: not leftovers(temporary))


def test_a_class_of_300_with_a_tenth_damaged_or_runaway(tmp_path):
    polygrade(kit.make_course(tmp_path, settings=kit.TIGHT_LIMITS), "release")
    students = simulate(tmp_path, 300)
    runaways = [
        "while True: pass",
        "while True: print(1)",
        "import ctypes; ctypes.string_at(0)",
        "x = bytes(10**10)",
        "input()",
    ]
    kinds = [
        mishaps.renamed,
        mishaps.through_colab,
        mishaps.answer_duplicated,
        mishaps.without_a_test,
        mishaps.cut_short,
    ]
    kinds += map(mishaps.with_code, runaways)
    deserved = {student: str(points) for student, (_, points) in students.items()}
    for number, student in enumerate(list(students)[::10]):
        name, text = (kind := kinds[number % len(kinds)])(
            "hw.ipynb", json.loads(json.dumps(students[student][0]))
        )
        (tmp_path / "submitted" / student / "hw" / "hw.ipynb").unlink()
        (tmp_path / "submitted" / student / "hw" / name).write_text(text)
        deserved[student] = "" if kind is mishaps.cut_short else deserved[student]
    polygrade(tmp_path, "grade", "hw")
    polygrade(tmp_path, "export", "hw")
    with open(tmp_path / "exports" / "hw.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert {row["student"]: row["automatic"] for row in rows} == deserved
    statuses = [row["status"] for row in rows]
    assert [statuses.count(kind) for kind in ("graded", "repaired", "needs a look", "unreadable")] == [
        273,
        12,
        12,
        3,
    ]


def test_marks_saved_during_grading_are_kept_whatever_the_number_of_workers(course):
    students = list(simulate(course, 12))
    polygrade(course, "grade", "hw", "--jobs", "1")
    expected, saved = everything(course)[0], {}
    with ThreadPoolExecutor() as pool:
        grading = pool.submit(kit.command, course, "polygrade", "grade", "hw", "--force", "--jobs", "5")
        while not grading.done():
            student = students[len(saved) % len(students)]
            saved[len(saved)] = score = len(saved) % 3
            kit.mark(course, student, "why", score)
            expected[student, "hw", "why"] = (None, score, False)
            time.sleep(0.05)
    assert grading.result().returncode == 0 and len(saved) > 5
    assert stored_grades(course) == expected
