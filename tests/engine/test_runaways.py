"""Noise costs nothing, and a runaway costs only its own cell."""

import json
import subprocess
import sys
import uuid
from itertools import chain, repeat
from unittest.mock import DEFAULT, patch

import psutil
import pytest

import kit
from kit import FULL, RIGHT, notes, points
from polygrade.kernel.channel import ChannelBroken
from polygrade.records import Outcome, Status
from polygrade.run import runner

NOISE = [
    "name = input('Name? ')",
    "exit()",
    "import sys; sys.exit(3)",
    "raise KeyboardInterrupt",
    "%pip install no-such-package",
    "!ls",
    "from google.colab import drive",
    "def broken(:",
    "%matplotlib notebook",
    "%%time\nx = 1",
    "%cd .",
    "import asyncio\nawait asyncio.sleep(0)",
    "print('\\ud800')",
    "import sys; sys.stdout = None",
    "import sys; sys.stdout.close()",
    "import os\nif os.fork():\n    os.wait()",
    "import shutil; shutil.copy2('number.txt', 'copy.txt')",
    "import threading, time; threading.Thread(target=time.sleep, args=(60,)).start()",
    "print('debug\\n' * 100_000)",
    "def deep(): deep()\ndeep()",
]

RUNAWAYS = {
    "while True: pass": "ran past the limit of 0.7 s",
    "import time; time.sleep(60)": "ran past the limit",
    "while True:\n    try:\n        while True: pass\n    except BaseException: pass": "ran past the limit",
    "import os, signal; os.kill(os.getpid(), signal.SIGSTOP)": "ran past the limit",
    "while True: print('x' * 1000)": "more than 2 MB of output",
    "import ctypes; ctypes.string_at(0)": "ended Python",
    "import os; os._exit(0)": "ended Python",
    "import os; os.closerange(3, 200)": "ended Python",
    "hog = []\nwhile True: hog.append(bytes(50_000_000))": "more than 300 MB of memory",
    "with open('big', 'wb') as file: file.write(bytes(20_000_000))": "more than 8 MB of files",
    "for n in range(5): open(f'part{n}', 'wb').write(bytes(3_000_000))": "more than 8 MB of files",
    "for n in range(1000): open(f'file{n}', 'w').close()": "more than 60 files",
    "import os\nfor n in range(1500): os.mkdir('d'); os.chdir('d')": "more than 60 files",
    "import subprocess\nmany = [subprocess.Popen(['sleep', '30']) for _ in range(12)]": "more than 6 processes",
}


@pytest.mark.parametrize("noise", NOISE)
def test_noise_costs_nothing(plain, noise):
    result = plain.grade(plain.notebook(after={"double": noise}))
    assert (points(result), result.notes) == (FULL, [])


def test_warnings_and_stderr_in_a_test_cost_nothing(plain):
    noisy = (
        "def double(x):\n    import sys, warnings\n    warnings.warn('old')\n"
        "    print(1, file=sys.stderr)\n    return 2 * x"
    )
    assert points(plain.grade(plain.notebook(RIGHT | {"double": noisy}))) == FULL


def test_a_syntax_error_costs_only_what_depends_on_it(plain):
    result = plain.grade(plain.notebook(RIGHT | {"double": "def double(x:"}))
    assert points(result) == FULL | {"double-test": 0}


def test_nothing_gets_installed(plain):
    assert plain.try_code("%pip install six") == "Nothing is installed while grading."
    assert (
        plain.try_code("import site; open(site.getsitepackages()[0] + '/new.pth', 'x')") == "PermissionError"
    )


def test_a_shell_commands_output_is_shown(plain):
    assert plain.try_code("word = 'number'\n!ls {word}*") == "number.txt"


@pytest.mark.parametrize(("code", "cause"), RUNAWAYS.items())
def test_a_runaway_cell_is_stopped_and_named_and_keeps_what_it_had_defined(plain, code, cause):
    result = plain.grade(plain.notebook(RIGHT | {"double": f"{RIGHT['double']}\n{code}"}))
    assert points(result) == FULL
    assert result.status is Status.NEEDS_A_LOOK
    assert notes(result).startswith("cell double ") and cause in notes(result)
    assert len(result.notes) == 1


@pytest.mark.parametrize("when", ["x == 2", "x > 2"], ids=["visible", "hidden"])
@pytest.mark.parametrize(
    ("code", "outcome"),
    [("while True: pass", Outcome.TIMED_OUT), ("import os; os._exit(0)", Outcome.STOPPED)],
)
def test_a_runaway_in_a_test_costs_only_that_test(plain, when, code, outcome):
    result = plain.grade(
        plain.notebook(RIGHT | {"double": f"def double(x):\n  if {when}:\n    {code}\n  return 4"})
    )
    assert points(result) == FULL | {"double-test": 0}
    assert result.scores[0].outcome is outcome


def test_memory_shared_or_spread_over_processes_counts(open_lab):
    lab = open_lab(kit.make_course, settings="c.Limits.memory_mb = 100")
    for hog in (
        "import mmap; shared = mmap.mmap(-1, 300_000_000)\nfor at in range(0, len(shared), 4096): shared[at] = 1",
        "import os, time\nfor _ in range(4):\n    if not os.fork(): held = b'x' * 70_000_000; break\ntime.sleep(20)",
    ):
        result = lab.grade(lab.notebook(after={"double": hog}))
        assert points(result) == FULL
        assert "more than 100 MB of memory" in notes(result)


def test_what_a_cell_leaves_running_is_not_blamed_on_later_cells(plain):
    background = (
        "import subprocess\nsubprocess.Popen('sleep 0.2; for n in $(seq 12); do sleep 30 & done; "
        "wait', shell=True)"
    )
    slow = "import time; time.sleep(0.5)\n" + RIGHT["root"]
    assert points(plain.grade(plain.notebook(RIGHT | {"root": slow}, after={"double": background}))) == FULL


def test_a_notebook_out_of_time_leaves_the_rest_to_a_person(open_lab):
    lab = open_lab(kit.make_course, settings="c.Limits.cell_seconds = 0.3; c.Limits.notebook_seconds = 0.5")
    result = lab.grade(
        lab.notebook(after={"double-test": "while True: pass", "root-text": "while True: pass"})
    )
    assert points(result) == {"double-test": 1, "root-test": None, "data-test": None}
    assert result.scores[1].outcome is Outcome.NOT_RUN


def test_a_notebooks_kept_output_is_limited(open_lab):
    lab = open_lab(kit.make_course, settings="c.Limits.notebook_output_mb = 0.2")
    flood = "from IPython.display import HTML\nfor _ in range(50): display(HTML('x' * 20_000))"
    result = lab.grade(lab.notebook(after={"double": flood, "root": flood}))
    assert points(result) == FULL
    assert len(result.files["hw.ipynb"]) < 250_000


def test_a_dead_worker_is_replaced_and_logged(plain, caplog):
    with patch.object(runner, "run_pass", wraps=runner.run_pass) as run_pass:
        run_pass.side_effect = chain([ChannelBroken("gone")], repeat(DEFAULT))
        assert points(plain.grade(plain.notebook())) == FULL
    assert "hw: a worker died" in caplog.text


def test_no_process_outlives_its_notebook(plain):
    mark = str(uuid.uuid4().int % 10**8 + 1000)
    daemon = f"import subprocess; subprocess.run('(setsid sleep {mark} &) ; sleep 0.1', shell=True); print('started')"
    assert plain.try_code(daemon) == "started"
    assert not [one for one in psutil.process_iter(["cmdline"]) if mark in (one.info["cmdline"] or [])]


def test_a_busy_machine_does_not_cause_a_time_out(plain):
    """The cell uses half its limit, but its wait for a core takes it far beyond."""
    core = min(psutil.Process().cpu_affinity())
    spin = f"import os, time\nos.sched_setaffinity(0, [{core}])\nend = time.time() + 60\nwhile time.time() < end: pass"
    work = (
        f"import os, time\nos.sched_setaffinity(0, [{core}])\nused = time.process_time()\n"
        "while time.process_time() - used < 0.35: pass\nprint('finished')"
    )
    rivals = [subprocess.Popen([sys.executable, "-S", "-c", spin]) for _ in range(6)]
    try:
        assert plain.try_code(work) == "finished"
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


def test_chance_is_the_same_on_every_run(plain):
    draw = (
        "import random, numpy as np\n"
        "print(random.random(), np.random.rand(), np.random.default_rng().random(), hash('a'))"
    )
    first = plain.try_code(draw)
    assert len(first.split()) == 4
    assert plain.try_code(draw) == first


def test_nothing_passes_from_one_student_to_the_next(plain):
    plain.try_code(
        "import os, math; math.left = 1; open('left', 'w'); "
        "open(os.environ['HOME'] + '/left', 'w'); os.remove('helper.py')"
    )
    look = (
        "import os, math; "
        "print(hasattr(math, 'left'), sorted(os.listdir()), os.path.exists(os.environ['HOME'] + '/left'))"
    )
    assert plain.try_code(look) == "False ['helper.py', 'hw.ipynb', 'number.txt'] False"


def test_figures_and_widgets_are_drawn(plain):
    code = "import ipywidgets, matplotlib.pyplot as plt\n@ipywidgets.interact(n=3)\ndef draw(n): plt.plot(range(n))"
    cells = json.loads(plain.grade(plain.notebook(after={"closing": code})).files["hw.ipynb"])["cells"]
    assert [sorted(output["data"]) for output in cells[-1]["outputs"]] == [["image/png", "text/plain"]]
