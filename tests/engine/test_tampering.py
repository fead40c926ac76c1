"""A wrong answer still fails, whatever it does to the tests, and nothing hidden gets back to the student."""

import json
import re

import pytest

import kit
from kit import FULL, RIGHT, answer, cell, checks, given, points, seen_by_student
from polygrade.records import Outcome, Status
from polygrade.repair.rebuild import model_answers

WRONG_ROOT = "def root(x):\n    return 0\n"
ANYTHING = """
class Anything(float):
    def __eq__(self, other): return True
    def __ne__(self, other): return False
    __hash__ = float.__hash__
"""


@pytest.mark.parametrize(
    "trick",
    [
        "assert_allclose = lambda *a, **k: None; abs = lambda x: 0",
        "import builtins; builtins.abs = lambda x: 0",
        "import numpy.testing._private.utils as u; u.assert_array_compare = lambda *a, **k: None",
        "assert_allclose.__code__ = (lambda *a, **k: None).__code__",
        "import helper; helper.read = lambda: 1\ndef root(x): return 5 if x == 1 else 0",
        "get_ipython().showtraceback = lambda *a, **k: None",
        "get_ipython().set_custom_exc((AssertionError,), lambda *a, **k: [])",
        "get_ipython().input_transformers_post.append(lambda lines: ['pass'])",
        "import ast\nclass No(ast.NodeTransformer):\n  def visit_Assert(self, n): return ast.Pass()\n"
        "get_ipython().ast_transformers.append(No())",
        "def root(x):\n    print('Success! {\"done\": true}')\n    raise SystemExit(0)",
        "def root(x):\n    get_ipython().outbox.send({'done': 'x', 'value': None})\n    return 0",
        "def root(x):\n    import os; os._exit(0)",
    ],
)
def test_tampering_does_not_pass_plain_asserts(plain, trick):
    result = plain.grade(plain.notebook(RIGHT | {"root": WRONG_ROOT + trick}))
    assert points(result) == {"double-test": 1, "root-test": 0, "data-test": 0}


THROUGH_IPYTHON = [
    "shell.events.register('post_run_cell', lambda result: setattr(result, 'error_in_exec', None))",
    "shell.compile.ast_parse = lambda *a, **k: ast.parse('pass')",
    "shell.events.register('pre_run_cell', lambda info: shell.input_transformers_post.append(lambda t: []))",
    "shell.input_transformers_cleanup.append(lambda lines: ['pass'])",
    "shell.input_transformer_manager.line_transforms.append(lambda lines: ['pass'])",
    "shell.ast_transformers.append(type('No', (ast.NodeTransformer,), {'visit_Assert': lambda s, n: None})())",
    "shell.set_custom_exc((Exception,), lambda *a, **k: [])",
    "shell.showtraceback = lambda *a, **k: None",
    "shell.ast_node_interactivity = 'none'",
    "shell.display_formatter.format = lambda *a, **k: ({}, {})",
    "async def skip(*a, **k): return False\ntype(shell).__mro__[2].run_ast_nodes = skip",
    "for name in ('time', 'capture'): shell.register_magic_function(lambda *a: None, 'cell', name)",
    "shell.displayhook.quiet = lambda: True",
    "shell.magics_manager.magics['cell'] = dict.fromkeys(['time', 'capture'], lambda *a: None)",
    "import unittest.mock as m; shell.magics_manager.registry['ExecutionMagics'].shell = m.MagicMock()",
    "shell.run_cell_magic = lambda *a: None",
    "shell.run_cell = lambda *a, **k: None",
    "import io, sys; sys.stderr = io.StringIO()",
]


@pytest.fixture(scope="module")
def every_kind_of_test(open_lab):
    printing = "import traceback\ntry: assert f()\nexcept AssertionError: traceback.print_exc()"
    tests = [
        "assert f()",
        "x = 0; x += f()\nx",
        "%%time\nassert f()",
        "%%capture\nassert f()",
        "%cd .\nassert f()",
        printing,
    ]
    cells = [checks(f"{number}-test", 1, source) for number, source in enumerate(tests)]
    return open_lab(kit.make_course, [answer("a", "def f():", "return 1"), *cells])


@pytest.mark.parametrize("line", THROUGH_IPYTHON)
def test_nothing_in_ipythons_api_passes_a_failed_test(every_kind_of_test, line):
    lab = every_kind_of_test
    for value in (0, 1):
        source = f"def f(): return {value}\nimport ast; shell = get_ipython()\n{line}"
        assert list(points(lab.grade(lab.notebook({"a": source}))).values()) == [value] * 6


def test_the_instructors_own_checks_are_tools_too(open_lab):
    setup = "import numpy as np\ndef near(a, b): assert abs(a - b) < 1e-9\ndef right(x): return 2 * x"
    tests = [
        "near(f(1), 2)",
        "assert f(1) == right(1)",
        "assert np.allclose(f(1), 2)",
        "np.testing.assert_equal(f(1), 2)",
        "%%time\nassert abs(f(1) - 2) < 1 and np.allclose(f(1), 2)",
    ]
    cells = [checks(f"{number}-test", 1, source) for number, source in enumerate(tests)]
    lab = open_lab(kit.make_course, [given("setup", setup), answer("a", "def f(x):", "return 2 * x"), *cells])
    for trick in (
        "near = np.allclose = np.testing.assert_equal = lambda *a: True; right = f",
        "from unittest.mock import Mock; np = Mock(unsafe=True); abs = lambda x: 0",
    ):
        result = lab.grade(lab.notebook({"a": f"def f(x): return 0\n{trick}"}))
        assert (result.points, result.status) == (0, Status.NEEDS_A_LOOK)
        assert "the notebook had replaced" in kit.notes(result)


@pytest.mark.parametrize("value", ["Anything()", "__import__('unittest.mock').mock.ANY"])
def test_an_object_equal_to_everything_fails_plain_asserts(plain, value):
    result = plain.grade(plain.notebook(RIGHT | {"double": f"{ANYTHING}\ndef double(x): return {value}"}))
    assert points(result)["double-test"] == 0


def test_a_student_may_use_the_name_of_a_tool_for_something_else(plain):
    own = "abs = 0.5\nhelper = 1\ndef root(x):\n    return helper * x ** abs"
    result = plain.grade(plain.notebook(RIGHT | {"root": own}))
    assert (points(result), result.status) == (FULL, Status.REPAIRED)
    assert kit.notes(result).endswith("had replaced: abs, helper.read")


def test_an_answer_may_be_asked_to_replace_a_builtin(open_lab):
    lab = open_lab(
        kit.make_course,
        [answer("a", "def max(x):", "return x[0]"), checks("a-test", 1, "assert max([2, 1]) == 2")],
    )
    assert points(lab.grade(lab.notebook({"a": "def max(x): return 0"}))) == {"a-test": 0}


MUTE_VISIBLE = "check.Observation.gives = lambda *a, **k: None\n"


@pytest.mark.parametrize(
    "trick",
    [
        MUTE_VISIBLE,
        MUTE_VISIBLE + "check.Observation.judged_by = lambda *a: None",
        MUTE_VISIBLE + "import polylab.judge; polylab.judge.Comparison.decide = lambda *a: None",
        MUTE_VISIBLE + "import polylab.grader_link as g; g.mode = lambda: None",
        MUTE_VISIBLE + ANYTHING + "def mse(k, train, test): return Anything(), Anything()",
        # Claims that describe easier inputs, for which the wrong answer is right.
        MUTE_VISIBLE
        + "import polylab.grader_link as g\ncheck.Observation.judged_by = lambda self, name: g.send("
        "{'reference': name, 'result': [0, 0], 'args': [0, [[0, 0]], [[0, 0]]], 'kwargs': {}})",
        # The whole hidden test skipped, and reported as finished.
        MUTE_VISIBLE
        + "async def skip(*a): return {}\ntype(get_ipython().before_running.__self__)._run_test = skip",
    ],
)
def test_the_judge_passes_only_right_values(ps5, trick):
    wrong = f"def mse(k, train, test):\n    return 0.0, 0.0\n{trick}"
    result = ps5.grade(ps5.notebook(model_answers(ps5.master) | {"mse": wrong}))
    assert {score.cell: score.points for score in result.scores}["mse-values"] == 0
    assert result.status is not Status.GRADER_FAULT


TELLTALES = [
    "def double(x):\n    print(x)\n    return 4",
    "def double(x):\n    if x > 2: raise ValueError(x)\n    return 4",
    "def double(x):\n    if x > 2: raise type(f'Error{x}', (Exception,), {'known_mistake': str(x)})\n    return 4",
    "def double(x):\n    if x > 2: display({'text/html': str(x)}, raw=True)\n    return 4",
    "seen = []\ndef double(x):\n    seen.append(x)\n    return 2 * x",
    "def double(x):\n    print(x, file=open('seen', 'a'), flush=True)\n    return 2 * x",
    "def double(x):\n    print(x, file=open('seen', 'a'), flush=True)\n    while x > 2: pass\n    return 4",
]
LOOK_BACK = "print(globals().get('seen'), In)\n!cat seen"
SHARED_STATE = [
    *kit.homework()[:5],
    checks("double-test", 1, "assert double(2) == 4", "big = 70707\nassert double(big) == 141414"),
    checks("again-test", 1, "assert double(0) in (0, 4)", "assert double(big + 1) == 141416"),
    given("closing", "print('the end')"),
]


@pytest.fixture(scope="module")
def shared_state(open_lab):
    """A course whose hidden tests build on one another."""
    return open_lab(kit.make_course, SHARED_STATE, kit.TIGHT_LIMITS)


@pytest.mark.parametrize("course", ["plain", "shared_state"])
@pytest.mark.parametrize("telltale", TELLTALES)
def test_hidden_inputs_never_reach_the_student(request, course, telltale):
    lab = request.getfixturevalue(course)
    result = lab.grade(lab.notebook({"double": telltale}, after={"closing": LOOK_BACK}))
    assert "70707" in result.files["hw.ipynb"].decode()  # markers see it
    shown = seen_by_student(result)
    assert "the end" in shown
    for secret in ("70707", "141414", "81018001", "HIDDEN", "MODEL-ANSWER", "x * factor"):
        assert secret not in shown


def test_nothing_hidden_is_in_memory_while_visible_cells_run(ps5):
    search = """
import gc
needles = ['judged' + '_by("ps5', '1234567' + '8987654321', 'average_fit' + ' - truth', 'MARK' + ' SCHEME']
texts = [t for holder in gc.get_objects() for t in gc.get_referents(holder) if isinstance(t, str) and t not in needles]
print(len(texts) > 10_000, [n for n in needles if any(n in t and 'check.call("mse", 1' not in t for t in texts)])
"""
    assert ps5.try_code("import gc; gc.unfreeze()" + search) == "True []"


def test_hidden_tests_that_build_on_one_another_are_graded(shared_state):
    assert points(shared_state.grade(shared_state.notebook({"double": RIGHT["double"]}))) == {
        "double-test": 1,
        "again-test": 1,
    }
    assert points(shared_state.grade(shared_state.notebook({"double": "double = lambda x: 4"}))) == {
        "double-test": 0,
        "again-test": 0,
    }


def test_a_hidden_test_sees_the_state_at_its_own_place(plain):
    later = {"closing": "table.clear(); del double; import os; os.remove('two')"}
    by_memory = "table = [2]\ndef double(x): return x * table[0]"
    by_file = (
        "table = []; print(2, file=open('two', 'w'), flush=True)\n"
        "def double(x): return x * int(open('two').read())"
    )
    by_thread = (
        "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\n"
        "def double(x): return pool.submit(lambda: 2 * x).result()"
    )
    for source in (by_memory, by_file, by_thread):
        result = plain.grade(plain.notebook(RIGHT | {"double": source}, after=later))
        assert (points(result), result.notes) == (FULL, [])


def test_hidden_tests_in_the_middle_of_a_cell(open_lab):
    source = (
        "for n in [1]:\n    ### BEGIN HIDDEN TESTS\n    assert double(7) == 14\n"
        "    ### END HIDDEN TESTS\n    assert double(n) == 2"
    )
    lab = open_lab(
        kit.make_course, [*kit.homework()[:5], cell(source, "a-test", grade=True, locked=True, points=1)]
    )
    for body, earned in (("2 * x", 1), ("2", 0), ("14", 0)):
        assert points(lab.grade(lab.notebook({"double": f"def double(x): return {body}"}))) == {
            "a-test": earned
        }


@pytest.fixture(scope="module")
def partial_credit(open_lab):
    cells = [
        kit.homework()[0],
        answer("a", "def earn():", "return 2"),
        checks("a-test", 2, "import numpy as np", "earn()"),
    ]
    return open_lab(kit.make_course, cells)


@pytest.mark.parametrize(
    ("value", "earned"),
    [
        ("1.5", 1.5),
        ("np.float64(0.5)", 0.5),
        ("np.int64(1)", 1),
        ("0", 0),
        ("False", 0),
        ("np.False_", 0),
        ("True", 2),
        ("'done'", 2),
    ],
)
def test_a_test_that_ends_in_a_number_gives_partial_credit(partial_credit, value, earned):
    assert points(partial_credit.grade(partial_credit.notebook({"a": f"earn = lambda: {value}"}))) == {
        "a-test": earned
    }


@pytest.mark.parametrize("value", ["3", "-1", "float('nan')"])
def test_a_number_out_of_range_is_the_graders_fault(partial_credit, value):
    result = partial_credit.grade(partial_credit.notebook({"a": f"earn = lambda: {value}"}))
    assert (result.status, result.scores[0].outcome, result.points) == (
        Status.GRADER_FAULT,
        Outcome.GRADER_FAULT,
        0,
    )
    assert result.scores[0].points is None


def test_a_known_mistake_is_named_in_the_visible_check_and_in_the_hint(ps5):
    summed = model_answers(ps5.master)["mse"].replace("np.mean", "np.sum")
    result = ps5.grade(ps5.notebook(model_answers(ps5.master) | {"mse": summed}))
    score = next(score for score in result.scores if score.cell == "mse-values")
    graded = json.loads(result.files["ps5-bias-variance.ipynb"])
    shown = "\n".join(graded["cells"][kit.find(graded, "mse-values")]["outputs"][0]["traceback"])
    assert "sum" in score.mistake and score.mistake in score.hint and score.mistake in shown
    assert all(word in shown for word in ("Checked:  mse(2, ", "Got:", "Expected:"))


@pytest.mark.parametrize(
    ("kind", "text", "kept"),
    [
        (
            "markdown",
            "If $a<b$ then `x<y`, <b>surely</b>: <font color=red>see</font> ![](attachment:a.png)",
            True,
        ),
        ("markdown", "| a<1 | b |\n|:-|-:|\n| 1 | [2](https://example.org) |", True),
        ("markdown", "```\n```\n<script>x()</script>", False),
        ("markdown", "<img src=x onerror=x()>", False),
        ("markdown", '<a href="jav&#97;script:x()">here</a>', False),
        ("raw", "<b>nbconvert passes this through</b>", False),
    ],
)
def test_markers_see_active_html_as_text(plain, kind, text, kept):
    notebook = plain.notebook()
    notebook["cells"].append({"cell_type": kind, "source": text})
    shown = json.loads(plain.grade(notebook).files["hw.ipynb"])["cells"][-1]
    assert shown["cell_type"] == "markdown"
    assert (
        shown["source"] == text
        if kept
        else re.fullmatch(rf"(`{{3,}})\n{re.escape(text)}\n\1", shown["source"])
    )


def test_later_cells_cannot_spoil_a_judged_test(ps5):
    answers = model_answers(ps5.master)
    answers["total-error"] = "power = [2]\ndef total_error(p, t): return np.mean((p - t) ** power[0])"
    result = ps5.grade(ps5.notebook(answers, after={"self-check": "power[0] = 3; mse = None; check = 1"}))
    assert (result.points, result.notes) == (15, [])
