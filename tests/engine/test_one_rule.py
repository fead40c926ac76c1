"""Cases in which a shortcut would give another score than Jupyter does."""

import json
import os

import pytest

import kit
from kit import FULL, RIGHT, cell, checks, given, notes, points, seen_by_student
from polygrade.grading.engine import start_engine


def model(source, name="a"):
    return cell(source, name, solution=True)


def earned(lab, answer, **more):
    result = lab.grade(lab.notebook({"a": answer} if answer else {}, **more))
    return list(points(result).values())


# The master's cells, and the points of each answer.
CASES = {
    "a default that remembers": (
        [
            model("def wrap(x): return [x]"),
            checks("1-test", 1, "", "assert wrap(1) == [1]"),
            checks("2-test", 1, "", "assert wrap(2) == [2]"),
        ],
        {
            "def wrap(x, acc=[]): acc.append(x); return acc": [1, 0],
            "import numpy; big = numpy.ones(40_000_000)\ndef wrap(x, acc=[]): acc.append(x); return acc": [
                1,
                0,
            ],
        },
    ),
    "a hidden import": (
        [
            model("import math\nx = math.pi"),
            checks("1-test", 1, "", "import math\nassert x > 3"),
            checks("2-test", 1, "", "assert x == math.pi"),
        ],
        {"from math import pi as x": [1, 1]},
    ),
    "a hidden repair": (
        [
            model("xs = [1, 2]"),
            checks("1-test", 1, "", "got, xs = xs, [1, 2]\nassert got == xs"),
            checks("2-test", 1, "", "assert sum(xs) == 3"),
        ],
        {"xs = [5]": [0, 1]},
    ),
    "a file written later": (
        [
            model("open('out', 'w').write('1')"),
            checks("1-test", 1, "", "assert open('out').read() == '1'"),
            given("later", "open('out', 'w').write('1')"),
        ],
        {"": [0]},
    ),
    "a patched class": (
        [
            given("pile", "class Pile:\n    def size(self): return 0"),
            model("class Pile(Pile):\n    def size(self): return 1"),
            checks("1-test", 1, "assert Pile().size() == 1"),
        ],
        {"Pile.size = lambda self: 1": [1]},
    ),
    "a reloaded module": (
        [
            given("setup", "import helper\nfrom helper import read"),
            model("x = 25"),
            checks("1-test", 1, "assert x == helper.read() == read()"),
        ],
        {"import importlib; importlib.reload(helper); from helper import read; x = 25": [1]},
    ),
    "a builtin that the model replaces": (
        [model("from math import pow"), checks("1-test", 1, "assert isinstance(pow(2, 3), float)")],
        {"from math import pow": [1], "x = 1": [0]},
    ),
    "patches by tests": (
        [
            given(
                "setup",
                "import matplotlib.pyplot as plt\nfrom unittest.mock import patch\ndef sq(x): return x * x",
            ),
            model("def f(x):\n    plt.plot([x]); plt.show(); return sq(x)"),
            checks("1-test", 1, "plt.show = lambda: None\nf(1)"),
            checks("2-test", 1, "f(1); assert plt.gca().lines"),
            checks("3-test", 1, "with patch('__main__.sq'):\n    f(1)\n    sq.assert_called_once()"),
        ],
        {"def f(x):\n    plt.plot([x]); plt.show(); return sq(x)": [1, 1, 1], "def f(x): pass": [1, 0, 0]},
    ),
    "the chosen back end": (
        [
            given("setup", "%matplotlib agg\nimport matplotlib.pyplot as plt"),
            model("plt.plot([1])"),
            checks("1-test", 1, "assert plt.gca().lines"),
        ],
        {
            "plt.plot([2])": [1],
            "%matplotlib inline\nplt.plot([2])": [0],
            "%matplotlib notebook\nplt.plot([2])": [1],
        },
    ),
    "its own notebook": (
        [
            model("x = 1  # one"),
            checks(
                "1-test", 1, "import nbformat\nassert '#' in nbformat.read('hw.ipynb', 4).cells[0].source"
            ),
        ],
        {"x = 2  # two": [1], "x = 2": [0]},
    ),
    "a forbidden library": (
        [model("x = 1"), checks("1-test", 1, "import sys\nassert x and 'numpy' not in sys.modules")],
        {"x = 2": [1], "import numpy; x = 2": [0]},
    ),
    "syntax that the course adds": (
        [
            given(
                "setup",
                "get_ipython().input_transformers_post.append(lambda t: [l.replace('^', '**') for l in t])",
            ),
            model("x = 2 ^ 3"),
            checks("1-test", 1, "assert x == 2 ^ 3 == 8"),
        ],
        {"x = 8": [1], "x = 1": [0]},
    ),
    "a figure that has been shown": (
        [
            model(
                "import matplotlib.pyplot as plt\ndots = plt.scatter([1, 2], [1, 2], c=[1, 2])\ndef f(): pass"
            ),
            checks("1-test", 1, "assert len(dots.get_facecolors()) == 2"),
            checks("2-test", 1, "f()"),
        ],
        {
            "import matplotlib.pyplot as plt\ndots = plt.scatter([1, 2], [1, 2], c=[1, 2]); plt.show()\n"
            "def f(): plt.title(r'$\\degre$'); plt.show()": [1, 0]
        },
    ),
    "the student's code as written": (
        [
            model("def f(x: int): return x"),
            checks("1-test", 1, "assert set(f.__code__.co_names) <= {'TypeError'}"),
            checks(
                "2-test", 1, "from __future__ import annotations\ndef g(x: int) -> Later: pass\nassert f(1)"
            ),
            checks(
                "3-test",
                1,
                "assert g.__annotations__['x'] == 'int'\nimport fractions\nfractions.Fraction(f(1), 2)",
            ),
        ],
        {"def f(x):\n    try: return x\n    except TypeError: pass": [1, 1, 1]},
    ),
    "a failure in a child process": (
        [
            model("%%writefile sol.py\nx = 1"),
            checks(
                "1-test",
                1,
                "import subprocess\nsubprocess.run(['python', '-c', 'import sol; assert sol.x']);",
            ),
            checks("2-test", 1, "%%bash\ngrep -q 1 sol.py || echo wrong >&2"),
        ],
        {
            "%%writefile sol.py\nx = 0": [0, 0],
            "%%writefile sol.py\nimport warnings; warnings.warn('old'); x = 1": [1, 1],
        },
    ),
    "a failure that the test prints": (
        [
            model("def f(): return 1"),
            checks(
                "1-test", 1, "import traceback\ntry: assert f() == 1\nexcept Exception: traceback.print_exc()"
            ),
            checks("2-test", 1, "import sys\nif f() != 1: print('wrong', file=sys.stderr)"),
            checks(
                "3-test",
                1,
                "import unittest\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(f(), 1)\n"
                "unittest.main(argv=['x'], exit=False);",
            ),
        ],
        {
            "def f(): return 2": [0, 0, 0],
            "import logging, traceback, warnings\ndef f():\n    warnings.warn('old'); logging.error('hm')\n"
            "    try: 1 / 0\n    except ZeroDivisionError: traceback.print_exc()\n    return 1": [1, 1, 1],
        },
    ),
}


@pytest.mark.parametrize(("cells", "answers"), CASES.values(), ids=CASES)
def test_the_points_are_jupyters(open_lab, cells, answers):
    lab = open_lab(kit.make_course, cells)
    for answer, expected in answers.items():
        result = lab.grade(lab.notebook({"a": answer} if answer else {}))
        assert (list(points(result).values()), result.notes) == (expected, []), answer


def test_no_student_meets_anothers_rows_or_folder(open_lab):
    opening = "import os, sqlite3\ndb = sqlite3.connect('shop.db'); db.execute('create table sold (x)')"
    opening += "\nos.chdir('data')"
    buy = "def buy(x):\n    db.execute('insert into sold values (?)', [x]); db.commit(); open('mine', 'x')\n"
    buy += "    os.remove('mine'); open(f'saved{x}', 'x'); return db.execute('select * from sold').fetchall()"
    cells = [given("setup", opening), model(buy), checks("1-test", 1, "assert len(buy(1)) == 1")]
    cells += [
        checks("2-test", 1, "", "assert len(buy(70707)) == 2"),
        given("end", "print(buy(3), os.listdir())"),
    ]
    lab = open_lab(with_files({"data/rows": ""}), cells)
    for _ in range(4):
        result = lab.grade(lab.notebook({"a": buy}))
        assert (result.points, result.notes) == (2, [])
        assert "[(1,), (3,)]" in seen_by_student(result) and "70707" not in seen_by_student(result)


def with_files(files):
    def make(root, *args):
        for name, text in files.items():
            (root / "source" / "hw" / name).parent.mkdir(parents=True, exist_ok=True)
            (root / "source" / "hw" / name).write_text(text)
            os.chmod(root / "source" / "hw" / name, 0o755 if name == "count" else 0o644)
        return kit.make_course(root, *args)

    return make


def test_a_judged_value_is_the_one_at_its_test(open_lab):
    def make(root, cells):
        (root / "reference").mkdir()
        (root / "reference" / "mine.py").write_text("def w(): return [1.0, 2.0]")
        return kit.make_course(root, cells)

    cells = [
        given("setup", "import numpy as np\nfrom polylab import check"),
        model("w = np.array([1.0, 2.0])"),
    ]
    cells += [
        checks("1-test", 1, "pass", "check.variable('w').judged_by('mine.w')"),
        given("later", "w /= 2"),
    ]
    lab = open_lab(make, cells)
    assert [earned(lab, f"w = np.array([1.0, 2.0]) * {factor}") for factor in (2, 1)] == [[0], [1]]


def test_a_plot_is_checked_in_the_students_style(open_lab):
    test = "with check.plot('draw').drawing() as drawing:\n    drawing.has_line(color='red')"
    cells = [given("setup", "import matplotlib.pyplot as plt\nfrom polylab import check")]
    lab = open_lab(
        kit.make_course, [*cells, model("def draw(a): a.plot([1, 2], 'r')"), checks("1-test", 1, test)]
    )
    plain = "def draw(a): a.plot([1, 2])"
    assert (earned(lab, f"plt.style.use('ggplot')\n{plain}"), earned(lab, plain)) == ([1], [0])


@pytest.mark.parametrize(
    ("files", "test"),
    [
        ({"plotchecker.py": "MINE = 1"}, "import plotchecker; assert plotchecker.MINE"),
        ({"ipywidgets/__init__.py": "MINE = 1"}, "import ipywidgets; assert ipywidgets.MINE"),
        (
            {"lib/cycler.py": "MINE = 1"},
            "import sys; sys.path.insert(0, 'lib'); import cycler; assert cycler.MINE",
        ),
        ({"json.py": "MINE = 1", "wave.py": "1 / 0"}, "import json, wave; assert not hasattr(json, 'MINE')"),
        (
            {"matplotlibrc": "lines.linewidth: 7"},
            "import pylab; assert pylab.rcParams['lines.linewidth'] == 7",
        ),
        ({"count": "echo 7"}, "out = !./count\nassert out == ['7']"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_the_assignments_own_files_count_as_in_jupyter(open_lab, files, test):
    lab = open_lab(with_files(files), [model("x = 1"), checks("1-test", 1, f"{test}\nassert x")])
    assert earned(lab, "x = 2") == [1]


def test_a_library_that_opens_a_file_as_it_loads_is_not_shared(tmp_path, monkeypatch):
    (library := tmp_path / "library").mkdir()
    (library / "reader.py").write_text("source = open(__file__, 'rb', buffering=0)")
    monkeypatch.setenv("PYTHONPATH", str(library))
    cells = [
        given("setup", "import reader"),
        model("x = 1"),
        checks("1-test", 1, "assert reader.source.read(x) == b's'"),
    ]
    with start_engine() as engine, kit.Lab.open(engine, kit.make_course(tmp_path / "c", cells)) as lab:
        assert [earned(lab, "x = 1") for _ in range(3)] == [[1]] * 3


def test_a_slow_library_is_loaded_ahead_only_for_those_who_import_it(engine, tmp_path):
    cells = [model("x = 1"), checks("1-test", 1, "assert x")]
    loaded = "import sys; print('scipy.linalg' in sys.modules)"
    with kit.Lab.open(engine, kit.make_course(tmp_path, cells)) as lab:
        assert lab.try_code(f"{loaded}\nfrom scipy import linalg") == "True"
        assert lab.try_code(loaded) == "False"
        assert lab.try_code(f"import os; os.environ['A'] = '1'\n{loaded}\nimport scipy.linalg") == "False"


def test_the_helper_spares_only_figures_that_nobody_sees_or_tests(engine, tmp_path):
    draw = "axis = plots.chart(); axis.plot([1, 2])"
    real = "isinstance(axis, plt.Axes)"
    cells = [
        given("setup", "import matplotlib.pyplot as plt\nfrom polylab.regression import plots"),
        given("figure", f"{draw}\nlocked = {real}"),
        model(f"{draw}\nown = {real}"),
        checks("1-test", 1, f"{draw}\nassert own and {real}", "assert not locked"),
    ]
    with kit.Lab.open(engine, kit.make_course(tmp_path, cells)) as lab:
        result = lab.grade(lab.notebook({"a": cells[2].source}))
    assert points(result) == {"1-test": 1}
    notebook = json.loads(result.files["hw.ipynb"])
    assert "image/png" in json.dumps(notebook["cells"][kit.find(notebook, "figure")])


def test_parts_share_a_folder_and_may_run_one_another(open_lab):
    def make(root):
        intro = given("intro", "The tools, which the second part runs.", "markdown")
        tools = [intro, model("def f(): return 1\nopen('part1', 'a').write('x')")]
        kit.write_master(root, [*tools, checks("0-test", 1, "assert f()", "assert f() == 1")], name="a_tools")
        tests = [
            checks("1-test", 1, "assert open('part1').read() == 'x'"),
            given("run", "%run a_tools.ipynb"),
        ]
        return kit.make_course(
            root, [model("y = 1", "b"), *tests, checks("2-test", 1, "", "assert f() + y == 2")]
        )

    lab = open_lab(make)
    first, second = (master.released for master in lab.grader.plan.notebooks)
    own = {"cells": [cell("y = 1")], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    for value, ending, expected in (
        (1, "", [1, 1, 1]),
        (2, "", [0, 1, 0]),
        (1, "\nimport os; os._exit(0)", [1, 1, 1]),
    ):
        files = {
            "a_tools.ipynb": kit.filled(
                first, {"a": f"def f(): return {value}\n(log := open('part1', 'a')).write('x')"}
            ),
            "hw.ipynb": kit.filled(second, {"b": f"%run mine.ipynb{ending}"}),
            "mine.ipynb": own,
        }
        result = lab.grade_files(files)
        assert list(points(result).values()) == expected, notes(result)
        assert "mine.ipynb" not in result.files


@pytest.mark.parametrize(
    "line",
    [
        "%autosave 60",
        "kept = 1\n%store kept\n%store -r kept",
        "import asyncio; asyncio.create_task(asyncio.sleep(9))",
        "from multiprocessing.pool import ThreadPool; assert ThreadPool(2).map(abs, [-1]) == [1]",
        "import multiprocessing\nwith multiprocessing.Pool() as pool: assert pool.map(abs, [-1]) == [1]",
        "import multiprocessing as mp; n = mp.Value('i', 0)\ndef up(): n.value += 1\n"
        "p = mp.Process(target=up); p.start(); p.join(); assert n.value == 1",
        "import subprocess; child = subprocess.Popen(['sleep', '9']); child.kill(); assert child.wait() == -9",
        "import os; open('s', 'w').write('#!/bin/sh\\nexit 0'); os.chmod('s', 0o755); assert not os.system('./s')",
        "import os; os.utime('number.txt', (5, 5)); assert os.stat('number.txt').st_mtime == 5",
        "assert type(get_ipython()).__name__ == 'ZMQInteractiveShell' and 'IPKernelApp' in get_ipython().config",
    ],
)
@pytest.mark.parametrize("landlock", ["this kernel's", "ABI 4"])
def test_what_works_in_jupyter_works_above_an_answer(request, landlock, line):
    lab = request.getfixturevalue("plain" if landlock == "this kernel's" else "old_kernel")
    result = lab.grade(lab.notebook(RIGHT | {"double": f"{line}\n{RIGHT['double']}"}))
    assert (points(result), result.notes) == (FULL, []), json.loads(result.files["hw.ipynb"])["cells"][4]


def test_a_change_to_hidden_tests_repeats_only_the_deciding_pass(tmp_path, capsys):
    clock = "import time; print('at', time.time_ns())\nwhile True: pass"
    kit.polygrade(kit.make_course(tmp_path, settings=kit.TIGHT_LIMITS), "release")
    kit.submit(
        tmp_path,
        "ada",
        kit.filled(
            kit.released(tmp_path), RIGHT | {"double": "double = lambda x: 2 * abs(x)"}, {"closing": clock}
        ),
    )
    kit.submit(tmp_path, "bo", kit.filled(kit.released(tmp_path), {"root": "root = 1"}))

    def regrade(old="", new="", *options):
        cells = kit.homework()
        cells[5].source = cells[5].source.replace(old, new)
        kit.write_master(tmp_path, cells)
        kit.polygrade(tmp_path, "grade", "hw", *options)
        return [(tmp_path / f"autograded/{student}/hw/hw.ipynb").read_text() for student in ("ada", "bo")]

    first = regrade()
    second = regrade("== 141414", "== 141414 and double(-1) == -2")
    assert "ada: 7 -> 6" in capsys.readouterr().out
    assert [json.loads(text)["cells"][-1] for text in second] == [
        json.loads(text)["cells"][-1] for text in first
    ]
    assert regrade() == first
    assert regrade("", "", "--force")[0] != first[0]
    assert (
        json.loads(regrade("double(2) == 4", "double(3) == 6")[0])["cells"][-1]
        != json.loads(first[0])["cells"][-1]
    )


def test_a_notebook_that_starts_without_preloads_still_draws(plain):
    notebook = plain.notebook(after={"closing": "import matplotlib.pyplot as plt\nplt.plot([1]);"})
    result = plain.grade_files({"hw.ipynb": notebook, "ipywidgets.py": ""})
    (output,) = json.loads(result.files["hw.ipynb"])["cells"][-1]["outputs"]
    assert points(result) == FULL and len(output["data"]["image/png"]) > 1000


def test_the_helper_is_the_folders_copy_when_polygrade_is_on_pythonpath(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(kit.REPOSITORY / "autograder"))
    cells = [
        given("setup", "import polylab"),
        model("x = 1"),
        checks("1-test", 1, "assert polylab.load_data and x"),
    ]
    with start_engine() as engine, kit.Lab.open(engine, kit.make_course(tmp_path, cells)) as lab:
        assert earned(lab, "x = 2") == [1]
