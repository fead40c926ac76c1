"""A small class through `polygrade grade`, on whatever this machine isolates with. For a run on another machine."""

import os

import pytest

import kit
from machines.kernels import TIME_LIMIT

pytestmark = pytest.mark.skipif("ISOLATED_BY" not in os.environ, reason="see tests/machines/vm.sh")

OLD_KERNELS_REFUSE = """
import multiprocessing, os, subprocess
os.mkdir('out'); open('a', 'w').write('12345'); os.rename('a', 'out/a'); os.truncate('out/a', 2)
os.chmod('out/a', 0o700)
child = subprocess.Popen(['sleep', '60']); child.kill(); child.wait()
with multiprocessing.Pool(2) as pool: two = pool.map(int, [os.path.getsize('out/a')])[0]
def double(x): return two * x
"""


def test_a_small_class_gets_the_same_scores_on_every_machine(tmp_path, capsys):
    root = kit.make_course(tmp_path, settings=f"c.Limits.memory_mb = 100; {TIME_LIMIT}")
    answers = {
        "right": (kit.RIGHT, (1, 2, 4)),
        "wrong": (kit.RIGHT | {"root": "def root(x): return x / 5"}, (1, 0, 4)),
        "busy": (kit.RIGHT | {"double": OLD_KERNELS_REFUSE}, (1, 2, 4)),
        "peeks": (
            kit.RIGHT | {"double": f"open('{root}/source/hw/hw.ipynb')\n{kit.RIGHT['double']}"},
            (0, 2, 4),
        ),
        "greedy": (kit.RIGHT | {"root": "def root(x): return len(b'x' * 10**9) and x ** 0.5"}, (1, 0, 0)),
    }
    for student, (given, _) in answers.items():
        kit.submit(root, student, kit.filled((root / "source/hw/hw.ipynb").read_text(), given))
    kit.polygrade(root, "grade", "hw")
    kit.polygrade(root, "doctor")
    with capsys.disabled():
        print(report := capsys.readouterr().out)
    assert os.environ["ISOLATED_BY"] in report
    grades = kit.stored_grades(root)
    assert {student: tuple(grades[student, "hw", test][0] for test in kit.FULL) for student in answers} == {
        student: points for student, (_, points) in answers.items()
    }
    assert {path.stat().st_uid for path in root.rglob("*")} == {os.getuid()}
