"""An answer that builds on a wrong earlier one keeps its own points. The masters' cells run in this process."""

import json

import matplotlib
import pytest

from kit import REPOSITORY
from polygrade.authoring.bank import read_bank


def failed_tests(assignment, titles, monkeypatch):
    """Which of the tests straight after these answer cells fail, given the bank's answers of these titles.

    Each comes with its answer cell.
    """
    monkeypatch.chdir(REPOSITORY)
    answers = {
        one.cell: one.source for one in read_bank(REPOSITORY, assignment) if titles.get(one.cell) == one.title
    }
    assert answers.keys() == titles.keys()
    master = json.loads((REPOSITORY / "source" / assignment / f"{assignment}.ipynb").read_text())
    notebook, failed, answer = {}, {}, None
    for cell in (cell for cell in master["cells"] if cell["cell_type"] == "code"):
        kind, source = cell["metadata"].get("nbgrader", {}), "".join(cell["source"])
        if kind.get("solution") or cell["id"] in ("setup", "base-class"):
            answer = cell["id"]
            exec(answers.get(answer, source), notebook)
        elif kind.get("grade") and answer in answers:
            try:
                exec(source, notebook)
            except AssertionError:
                failed[cell["id"]] = answer
    return failed


@pytest.mark.parametrize(
    ("assignment", "wrong", "right"),
    [
        ("ps1-features", {"line-features": "ones last"}, {"parabola-features": "extends line_features"}),
        (
            "ps1-features",
            {"fit-weights": "reversed", "training-mse": "sums the squares"},
            {"poly-regr": "builds on the earlier functions"},
        ),
        (
            "ps1-features",
            {"poly-regr": "degree one too low"},
            {"best-degree": "min with a key", "refit": "zip"},
        ),
        (
            "ps2-online-learning",
            {"backward": "no half"},
            {"train": "reports its progress through evaluate", "evaluate": "through backward"},
        ),
        (
            "ps4-overfitting",
            {"errors-by-degree": "swaps the columns"},
            {"select-and-test": "calls errors_by_degree", "cross-validate": "calls errors_by_degree"},
        ),
        (
            "ps5-bias-variance",
            {"squared-bias": "the total error", "fit-variance": "wrong axis"},
            {"total-error": "the sum of the two terms"},
        ),
    ],
)
def test_one_slip_costs_once(assignment, wrong, right, monkeypatch):
    with matplotlib.rc_context():  # the first cell sets the course's style
        assert set(failed_tests(assignment, wrong | right, monkeypatch).values()) == wrong.keys()


def test_a_wrong_loss_costs_nothing_in_the_method_that_calls_it(monkeypatch):
    with matplotlib.rc_context():
        assert failed_tests("ps4-overfitting", {"model": "sums the squares"}, monkeypatch) == {
            "model-loss": "model"
        }
