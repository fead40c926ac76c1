import pytest

import kit
from kit import answer, checks, polygrade
from polygrade.authoring.mutants import mutants_of
from polygrade.course.folder import Course
from polygrade.course.master import read_master

WEAK = [
    answer("area", "def area(a, b):", "return a * b * 1"),
    checks("area-test", 1, "assert area(2, 2) == 4"),
]
STRONG = [WEAK[0], checks("area-test", 1, "assert area(2, 2) == 4", "assert area(3, 5) == 15")]
EQUIVALENT = """
[[mutant]]
cell = "area"
was = "return a * b * 1"
now = "return a * b / 1"
reason = "Dividing by 1."
"""


def write_bank(root, name, text):
    (root / "bank" / "hw").mkdir(parents=True, exist_ok=True)
    (root / "bank" / "hw" / name).write_text(text)


def test_weak_tests_show_their_survivors_and_their_mismarked_answers(tmp_path, capsys):
    write_bank(kit.make_course(tmp_path, WEAK), "area.py", "# %% wrong: adds\ndef area(a, b): return a + b\n")
    with pytest.raises(SystemExit, match="the audit found 4 faults"):
        polygrade(tmp_path, "audit")
    output = capsys.readouterr().out
    assert "area: 4 of 7 caught (57%)" in output
    assert "  ! survived\n      - return a * b * 1\n      + return b * b * 1\n" in output
    assert "! the wrong answer area, 'adds' earns full marks" in output


def test_strong_tests_leave_only_listed_equivalents(tmp_path, capsys):
    write_bank(kit.make_course(tmp_path, STRONG), "equivalent.toml", EQUIVALENT)
    write_bank(
        tmp_path,
        "area.py",
        "# %% right: swapped\narea = lambda a, b: b * a\n# %% wrong: 4\narea = lambda a, b: 4\n",
    )
    polygrade(tmp_path, "audit", "--seeds", "1", "--answer", "area")
    output = capsys.readouterr().out
    assert "all mutants: 6 of 7 caught (86%), 1 equivalent" in output and "Dividing by 1." in output
    assert "1 right and 1 wrong answers, the right ones on 1 more seeds; none marked wrongly" in output
    assert "by the visible checks alone: 0 of 1 caught" in output


def test_a_missing_hint_and_a_refused_right_answer_are_faults(tmp_path, capsys):
    bank = "# %% right: nearly\narea = lambda a, b: 4\n# %% wrong: zero\n# hint: multiply\narea = lambda a, b: 0\n"
    write_bank(kit.make_course(tmp_path, STRONG), "area.py", bank)
    with pytest.raises(SystemExit, match="found 2"):
        polygrade(tmp_path, "audit", "--only", "bank")
    output = capsys.readouterr().out
    assert "the right answer area, 'nearly' fails" in output and "is not told 'multiply'" in output
    assert "by the visible checks alone: 1 of 1 caught" in output


def test_the_kinds_of_mutant(tmp_path):
    body = 'é = x[0] - (y + 2)\n    axis.plot(x, y, color="red", label="Data")\n    return é.mean() < -x'
    kit.make_course(tmp_path, [answer("f", "def f(x, y):\n    given = 1", body)])
    (cell,) = read_master(Course.open(tmp_path), tmp_path / "source/hw/hw.ipynb").cells
    changed = {mutant.now for mutant in mutants_of(cell)}
    assert changed >= {
        "é = x[0] + (y + 2)",
        "é = x[1] - (y + 2)",
        "é = x[0] - (y + 3)",
        "é = y[0] - (y + 2)",
        "pass",
        "axis.plot(y, x, color='red', label='Data')",
        "axis.plot(x, y, label='Data')",
        "axis.plot(x, y, color='green', label=\"Data\")",
        "axis.plot(x, y, color=\"red\", label='')",
        "return é.sum() < -x",
        "return é.mean() <= -x",
        "return é.mean() < x",
    }
    assert not [line for line in changed if "given" in line]
