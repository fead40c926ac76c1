"""Points lost to our surroundings wait for a person, and are tried again."""

import os
import socket
import subprocess

import pytest

import kit
from kit import FULL, RIGHT, notes, points, polygrade
from polygrade.grading.engine import start_engine
from polygrade.records import Outcome, Status


def held(result):
    return [score.cell for score in result.scores if score.held]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("import library_we_lack", "needs a library or module that is not here (ModuleNotFoundError"),
        ("%load_ext library_we_lack", "needs a library"),
        ("from numpy import removed_long_ago", "needs a library"),
        ("import urllib.request; urllib.request.urlopen('http://localhost:{port}')", "was refused access"),
        ("import sqlite3; sqlite3.connect('{outside}/shop.db')", "was refused access (OperationalError"),
        ("open('{outside}/out.txt', 'w')", "was refused access (PermissionError"),
        ("open('/Users/ada/out.txt', 'w')", "needs a file"),
        ("import numpy; numpy.loadtxt('mine.csv')", "needs a file"),
        (
            "import contextlib\nwith contextlib.suppress(ImportError): import we_lack\nwe_lack.x",
            "needs a library",
        ),
        ("out = !program-we-lack\nint(out[0])", "needs a file"),
        ("%run mine.py", "needs a file"),
        ("import subprocess; subprocess.run('program-we-lack', shell=True, check=True)", "needs a file"),
        ("import multiprocessing; multiprocessing.Manager()", "was refused access"),
        ("import multiprocessing; multiprocessing.get_context('spawn').Pool(1)", "was refused access"),
        ("try: rows = open('mine.csv')\nexcept OSError: print('Oh dear')\nrows", "needs a file"),
    ],
)
def test_points_lost_to_the_surroundings_are_held(plain, tmp_path, line, cause):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        line = line.format(outside=tmp_path, port=listener.getsockname()[1])
        result = plain.grade(plain.notebook(RIGHT | {"root": f"{line}\n{RIGHT['root']}"}))
    assert points(result) == {"double-test": 1, "root-test": 0, "data-test": 0}
    assert (held(result), result.status) == (["root-test", "data-test"], Status.NEEDS_A_LOOK)
    assert notes(result).startswith(f"cell root {cause}")


@pytest.mark.parametrize("line", ["import library_we_lack", "open('mine.csv')"])
def test_an_error_that_unittest_catches_is_held(open_lab, line):
    suite = "import unittest\nclass T(unittest.TestCase):\n    def test(self): assert f()\n"
    suite += "assert unittest.main(argv=[''], exit=False).result.wasSuccessful()"
    lab = open_lab(kit.make_course, [kit.answer("a", "def f():", "return 1"), kit.checks("a-test", 1, suite)])
    assert held(lab.grade(lab.notebook({"a": f"def f():\n    {line}\n    return 1"}))) == ["a-test"]


def test_an_error_that_only_a_hidden_check_meets_is_held(ps5):
    answers = kit.model_answers(ps5.master)
    lazy = "\n_mse = mse\ndef mse(k, train, test):\n    if len(train) > 9: import library_we_lack\n"
    answers["mse"] += lazy + "    return _mse(k, train, test)"
    assert "mse-values" in held(ps5.grade(ps5.notebook(answers)))


@pytest.mark.parametrize(
    ("answers", "extra"),
    [
        (RIGHT, "open('mine.csv')"),
        ({"double": RIGHT["double"]}, "open('mine.csv')"),
        (
            RIGHT | {"root": "def root(x): return 0"},
            "from google.colab import drive\ndrive.mount('/content')",
        ),
        (RIGHT | {"root": "def root(x): raise ValueError('Permission denied')"}, "pass"),
    ],
    ids=["nothing lost", "unanswered", "an import that nothing uses", "only the words"],
)
def test_nothing_is_held_where_the_surroundings_cost_nothing(plain, answers, extra):
    result = plain.grade(plain.notebook(answers, after={"double": extra}))
    assert (held(result), result.notes) == ([], [])


def test_an_error_that_the_solution_meets_too_is_part_of_the_exercise(open_lab):
    model = "def size(name):\n    try: return len(open(name).read())\n    except FileNotFoundError: return 0"
    cells = [kit.cell(model, "a", solution=True), kit.checks("a-test", 1, "assert size('absent') == 0")]
    lab = open_lab(kit.make_course, cells)
    result = lab.grade(lab.notebook({"a": "def size(name): return len(open(name).read())"}))
    assert (points(result), result.notes) == ({"a-test": 0}, [])


def test_there_is_no_total_until_a_person_accepts_it_or_the_cause_is_mended(tmp_path, monkeypatch):
    (library := tmp_path / "library").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(library))
    polygrade(root := kit.make_course(tmp_path / "course"), "release")
    for student, module in (("ada", "late_library"), ("bo", "never_installed")):
        answers = RIGHT | {"root": f"import {module}\n{RIGHT['root']}"}
        kit.submit(root, student, kit.filled(kit.released(root), answers))

    def totals():
        polygrade(root, "grade", "hw")
        return [row["total"] for row in kit.exported(root).values()]

    assert totals() == ["", ""]
    for test in ("root-test", "data-test"):
        kit.mark(root, "bo", test, None)  # as Resolve does
    assert totals() == ["", "1"]
    (library / "late_library.py").touch()
    assert totals() == ["7", "1"]
    assert "late_library'" not in (root / "autograded/ada/hw/hw.ipynb").read_text()


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
def test_a_full_disk_is_the_graders_fault(tmp_path, monkeypatch):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=6m", "tmpfs", disk]).returncode:
        pytest.skip("this machine mounts nothing")
    try:
        monkeypatch.setattr("tempfile.tempdir", str(disk))
        saves = RIGHT | {"root": f"import numpy; numpy.save('big', numpy.ones(300_000))\n{RIGHT['root']}"}
        with start_engine() as engine, kit.Lab.open(engine, kit.make_course(tmp_path / "c")) as lab:
            (disk / "filler").write_bytes(bytes(5_000_000))
            result = lab.grade(lab.notebook(saves))
            assert (result.status, result.scores[1].outcome) == (Status.GRADER_FAULT, Outcome.GRADER_FAULT)
            assert points(result) == {"double-test": 1, "root-test": None, "data-test": None}
            (disk / "filler").unlink()
            assert points(lab.grade(lab.notebook(saves))) == FULL
    finally:
        subprocess.run(["umount", "--lazy", disk])
