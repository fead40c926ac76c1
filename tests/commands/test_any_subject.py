"""An assignment on tables, objects and models: judged by its own answers, with partial credit and `explain`."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

import kit
from kit import answer, cell, checks, given, polygrade, refusal
from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.store.gradebook import open_gradebook

ACCOUNT = """class Account:
    def __init__(self, balance):
        self.balance = balance

    def withdraw(self, amount):
        if amount > self.balance:
            raise ValueError("too much")
        self.balance -= amount"""
REFERENCE = """from pathlib import Path

import numpy as np

from polylab.judge import expected, verdict

LABELS = np.loadtxt(Path(__file__).with_name("labels.csv"))


@verdict
def accuracy(guesses, x):
    share = np.mean(guesses == LABELS)
    return 1 if share == 1 else (0.5, "Three in four are right.") if share >= 0.75 else share > 0.5


@expected(mistakes={"One too high.": lambda n: n + 1, "Always three.": lambda n: 3})
def same(n):
    return n


def typed(*values):
    return [type(value).__name__ for value in values] + [len(values[0].dropna())]
"""
MESSY = """_frame = pd.DataFrame({"day": pd.date_range("2026-01-01", periods=3), "n": [1, np.nan, 70707]})
check.call("clean", _frame).judged_by("solution", label="a missing count", points=2)
check.call("clean", _frame[:0]).judged_by("solution", label="no rows", points=1)"""


def solved(name, source):
    return cell(f"### BEGIN SOLUTION\n{source}\n### END SOLUTION", name, solution=True)


def master():
    return [
        given("setup", "import numpy as np\nimport pandas as pd\nfrom polylab import check"),
        answer("clean", "def clean(frame):", "return frame.dropna()"),
        checks("clean-test", 3, "check.passed()", MESSY),
        solved("account", ACCOUNT),
        checks(
            "account-test",
            1,
            'check.instance("Account", 5).do("withdraw", 9).raises(ValueError, "too much")',
            '_steps = check.instance("Account", 8).do("withdraw", 9).do("withdraw", 8).read("balance")\n'
            '_steps.judged_by("solution", may_raise=ValueError)',
        ),
        solved("choice", "choice = 'b'"),
        checks(
            "choice-test",
            1,
            'check.variable("choice").is_one_of("a", "b")',
            'check.variable("choice").judged_by("solution")',
        ),
        solved("mean", "mean = 31415.926"),
        checks("mean-test", 1, 'check.variable("mean").matches_solution(digits=4)'),
        answer("predict", "def predict(x):", "return x > 0"),
        checks(
            "predict-test", 4, "", 'check.call("predict", np.array([-2, -1, 1, 2])).judged_by("hw.accuracy")'
        ),
        answer("same", "def same(n):", "return n"),
        checks(
            "same-test",
            1,
            'for _n in 2, 3:\n    check.call("same", _n).gives(_n, like="hw.same")',
            'for _n in 7, 9:\n    check.call("same", _n).judged_by("hw.same")',
        ),
        answer(
            "typed", "def typed(*values):", "return [type(v).__name__ for v in values] + [values[0].count()]"
        ),
        checks(
            "typed-test",
            1,
            "",
            'check.call("typed", pd.Series([1, None]), [1], (1,), {1}).judged_by("hw.typed")',
        ),
        answer("plain", "def plain(n):", "return -n"),
        checks("plain-test", 1, "", "for _n in (4, 80808):\n    assert plain(_n) == -_n"),
    ]


def make(root, cells=None):
    kit.make_course(root, cells or master())
    (root / "source/hw/helper.py").write_text("def later():\n    import yaml\n")
    (root / "reference").mkdir()
    (root / "reference/hw.py").write_text(REFERENCE + "\n\ndef unused():\n    import sklearn\n")
    (root / "reference/labels.csv").write_text("0\n0\n1\n1\n")
    return root


@pytest.fixture(scope="module")
def lab(open_lab):
    return open_lab(make)


def scores(lab, **answers):
    result = lab.grade(lab.notebook(kit.model_answers(lab.master) | answers))
    assert not any(secret in kit.seen_by_student(result) for secret in ("70707", "80808"))
    return {score.cell.removesuffix("-test"): score for score in result.scores}


def test_other_right_answers_earn_everything(lab):
    found = scores(
        lab,
        clean="def clean(frame): return frame[frame.n.notna()].astype({'n': int})",
        account="class Overdrawn(ValueError): pass\n"
        + ACCOUNT.replace("ValueError", "Overdrawn")
        + "\n        return self",
        choice="choice = 'B '",
        mean="mean = 31420.1",
        predict="def predict(x): return [int(one > 0) for one in x]",
    )
    assert {name: one.hint for name, one in found.items() if one.outcome != "passed"} == {}


WRONG = {
    "clean": "def clean(frame): return frame",
    "account": ACCOUNT.replace("amount > self", "amount >= self"),
    "choice": "choice = 'a'",
    "mean": "mean = 31430.1",
    "predict": "def predict(x): return x > 1",
    "same": "def same(n): return n if n < 5 else n + 1",
    "typed": "def typed(*values): return 1 / 0",
    "plain": "def plain(n): return -(n % 100)",
}


def test_wrong_answers_earn_their_share_and_are_told_why(lab):
    found = scores(lab, **WRONG)
    assert {name: one.points for name, one in found.items() if one.points} == {"clean": 1, "predict": 2}
    assert found["clean"].hint.endswith("Case: a missing count. The result has too many rows.")
    assert "The result of `withdraw` is an error, where none is due" in found["account"].hint
    assert found["predict"].hint.endswith("Three in four are right.")
    assert found["same"].mistake == "One too high."
    assert "not the right result" in found["mean"].hint and "3141" not in found["mean"].hint


@pytest.mark.parametrize(
    ("body", "mistake"),
    [("3", "Always three."), ("n + 1", "One too high."), ("3 if n == 2 else 0", ""), ("n + (n == 7)", "")],
)
def test_a_mistake_is_named_only_if_it_explains_every_case(lab, body, mistake):
    found = scores(lab, same=f"def same(n): return {body}", predict="def predict(x): return x < 0")
    assert (found["same"].points, found["same"].mistake, found["predict"].points) == (0, mistake, 0)


def test_student_code_cannot_read_the_judges_data(lab):
    from polygrade.grading.references import reference_folder

    labels = reference_folder(lab.grader.plan) / "labels.csv"
    assert labels.exists() and lab.try_code(f"open({str(labels)!r})") == "PermissionError"


def test_release_regrade_explain_and_bundle(lab, tmp_path, capsys):
    root = shutil.copytree(lab.course.root, tmp_path / "course")
    polygrade(root, "release")
    with zipfile.ZipFile(root / "release/hw.zip") as release:
        names, text = release.namelist(), b"".join(map(release.read, release.namelist()))
        wanted = release.read("hw/requirements.txt").decode().split()
    assert wanted == ["jupyterlab>=4", "numpy>=2.0", "pandas", "pyyaml"]
    assert not [name for name in names for part in ("regression", "judge", "chart", "labels") if part in name]
    assert b"31415" not in text
    code = (
        "from polylab import check; mean = 31415.9; check.variable('mean').matches_solution(4); print(check)"
    )
    alone = subprocess.run(
        [sys.executable, "-c", code], cwd=root / "release/hw", capture_output=True, text=True
    )
    assert "release/hw/polylab" in alone.stdout, alone.stderr

    kit.submit(root, "ada", kit.filled(kit.released(root), WRONG))
    polygrade(root, "grade", "hw")
    with open_gradebook(Course.open(root)) as gradebook:
        gradebook.update_or_create_student("ada", first_name="Ada", last_name="Quill")
    (root / "reference/labels.csv").write_text("0\n0\n0\n1\n")
    before = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    capsys.readouterr()
    polygrade(root, "explain", "hw", "Ada Quill")
    told = " ".join(capsys.readouterr().out.split())
    assert before == {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    for words in (
        "clean-test: 1 of 3",
        "Hidden case 1 of 2 (a missing count)",
        "Input 1: day n 0 2026-01-01 1.0 1 2026-01-02 NaN 2 2026-01-03 70707.0 Expected: day n 0",
        "Account(8), then withdraw(9), then withdraw(8), then balance Expected: [raises ValueError, None, 0]",
        "in typed, line 1: def typed(*values): return 1 / 0 ZeroDivisionError",
        "_n = 80808",
        "predict-test: 4 of 4, passed. The gradebook has 2",
    ):
        assert words in told
    assert "Did you mean ada?" in refusal(root, "explain", "hw", "adda")
    polygrade(root, "grade", "hw")
    assert kit.stored_grades(root)["ada", "hw", "predict-test"][0] == 4

    (root / "reference/labels.csv").write_text("0\n0\n1\n1\n")
    polygrade(root, "gradescope", "hw")
    with zipfile.ZipFile(root / "gradescope/hw.zip") as bundle:
        assert b"0\n0\n1\n1\n" in bundle.read("plan.pickle")
        wanted = {
            line.partition("<=")[0].lower() for line in bundle.read("requirements.txt").decode().split()
        }
    assert {"pandas", "pyyaml", "scikit-learn"} <= wanted


def test_a_builds_tag_is_left_out_of_a_requirement(monkeypatch):
    from polygrade.gradescope import bundle

    monkeypatch.setattr(bundle, "version", lambda name: "2.11.0+cpu")
    assert bundle._pinned("torch", "torch") == "torch<=2.11.0"


@pytest.mark.parametrize(
    ("body", "hidden", "message"),
    [
        ("return __import__('os').urandom(9)", '"solution"', "differs from one run to the next"),
        ("return x.nothing", '"solution"', "in a hidden case, AttributeError"),
        ("return x", '"solution", points=1', "has 2 points, but its cases have 1"),
        ("return x", '"own.percent"', "returned 80, not a share from 0 to 1"),
        ("return x", '"solutions"', 'neither "solution" nor FILE.FUNCTION'),
    ],
)
def test_a_faulty_check_is_refused(engine, tmp_path, body, hidden, message):
    from polygrade.authoring.release import checked_plan
    from polygrade.course.folder import Course

    test = checks("f-test", 2, "from polylab import check", f'check.call("f", 1).judged_by({hidden})')
    make(tmp_path, [answer("f", "def f(x):", body), test])
    (tmp_path / "reference/own.py").write_text(
        "from polylab.judge import verdict\npercent = verdict(lambda *_: 80)"
    )
    with pytest.raises(UserError, match=message):
        checked_plan(Course.open(tmp_path), "hw", engine)


def test_a_blank_course_is_graded_alike_by_stock_nbgrader(tmp_path):
    root = tmp_path / "Biology 101"
    polygrade(tmp_path, "init", root, "--blank")
    polygrade(root, "release")
    texts = [path.read_text() for path in root.rglob("*") if path.suffix in (".py", ".ipynb", ".txt")]
    assert not [text for text in texts if "polynomial" in text.lower()]
    assert "plotchecker" not in (root / "release/hw1/requirements.txt").read_text()
    head = "from collections import Counter\ndef count_words(text):\n    return "
    for student, body in {"ada": "Counter(text.lower().split())", "bob": "Counter(text.split(' '))"}.items():
        notebook = kit.filled(kit.released(root, "hw1"), {"count-words": head + body})
        kit.submit(root, student, json.dumps(notebook), "hw1")
    (root / "nbgrader_config.py").write_text("c = get_config()\nc.ClearMarkScheme.enforce_metadata = False\n")
    kit.nbgrader(root, "autograde", "hw1", "--force")
    grades = kit.stored_grades(root)
    assert [grades[student, "hw1", "count-words-test"][0] for student in ("ada", "bob")] == [3, 0]
