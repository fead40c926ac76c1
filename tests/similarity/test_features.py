"""What survives a disguise, and what counts as an artefact."""

import json

import pytest

import kit
from polygrade.similarity.artefacts import artefacts
from polygrade.similarity.features import features
from polygrade.similarity.records import Kind, Piece

ORIGINAL = """
def spread(values, centre):
    gaps = [abs(value - centre) for value in values]
    low = np.min(gaps)
    high = np.max(gaps)
    return np.dot(gaps, gaps) if high > low else 0
"""


def keys(source, kind, is_code=True):
    return {key for found, key, _, _ in features(Piece(is_code, source)) if found is kind}


def test_names_comments_layout_and_magics_change_neither_steps_nor_form():
    copy = """%%time
def spread(xs,c):
  '''Mine, all mine.'''
  d=[abs((x-c))
       for x in xs]  # distances
  a=np.min(d); b=np.max(d)
  return (np.dot(d,d) if b>a else 0)"""
    assert keys(copy, Kind.STEPS) == keys(ORIGINAL, Kind.STEPS)
    assert len(keys(ORIGINAL, Kind.FORM) - keys(copy, Kind.FORM)) == 1  # what comes before the `def`
    assert keys(copy, Kind.TYPING) & keys(ORIGINAL, Kind.TYPING) == keys("spread = 1", Kind.TYPING) & keys(
        "def spread(): pass", Kind.TYPING
    )


def test_order_temporaries_loops_and_idioms_change_the_form_but_lose_no_step():
    copy = """
def spread(values, centre):
    gaps = []
    for value in values:
        step = value - centre
        gaps.append(abs(step))
    high = gaps.max()
    return gaps @ gaps if gaps.min() < high else 0
"""
    assert keys(copy, Kind.STEPS) == keys(ORIGINAL, Kind.STEPS)
    assert keys(copy, Kind.FORM) != keys(ORIGINAL, Kind.FORM)


@pytest.mark.parametrize(
    "change", [("value - centre", "centre - value"), ("else 0", "else 1"), ("np.min", "np.mean")]
)
def test_another_calculation_has_other_steps(change):
    assert keys(ORIGINAL, Kind.STEPS) - keys(ORIGINAL.replace(*change), Kind.STEPS)


@pytest.mark.parametrize(
    "code", ["def f(NAME)\n  return sum(NAME) / len(NAME", "f <- function(NAME) { sum(NAME) }"]
)
def test_what_is_not_python_is_still_compared_through_renaming(code):
    assert (
        keys(code.replace("NAME", "x"), Kind.STEPS) == keys(code.replace("NAME", "data"), Kind.STEPS) != set()
    )


def test_words_are_the_same_in_any_case_markup_or_place():
    plain = keys("it doesn't fit the noise", Kind.WORDS, is_code=False)
    assert keys("It **doesn’t**\nﬁt the _noise_!", Kind.WORDS, is_code=False) == plain
    assert keys("x = '#' # It doesn't fit the noise", Kind.WORDS) == plain
    assert keys("模型过于简单", Kind.WORDS, is_code=False) & keys("这个模型太复杂", Kind.WORDS, is_code=False)


@pytest.mark.parametrize(
    "source",
    [
        "x = " + "+".join(["1"] * 2500),
        "x = 0x" + "f" * 5000,
        "(" * 500,
        "'''never closed",
        "x = 1\0\n\fy = 2\rz = 3",
        "!pip install x\n%time y = 2\nnp.sum?",
        "class A(B, metaclass=C):\n    x: int\n    async def f(self, /, *a, k=1, **b):\n        del self.x\n"
        "try:\n    with a as (b, *c): (n := f'{b!r:>{c}}')\nexcept* E as e:\n    pass\n"
        "match x:\n    case {'a': [1, *r]} if r: {k: lambda v=1: v for k in {**x}}",
    ],
    ids=range(7),
)
def test_any_code_gives_features_that_lie_within_it(source):
    found = features(Piece(True, source))
    assert found and all(0 <= start <= end <= len(source) for _, _, start, end in found)


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        ({"id": "3f2b8c1e-77aa-4d0e-9b1c-5e6f7a8b9c0d"}, "3f2b8c1e-77aa"),
        ({"id": "a91c03fe"}, "a91c03fe"),
        ({"metadata": {"id": "xQ3_kP9mZt-a"}}, "xQ3_kP9mZt-a"),
        ({"id": "cell-12"}, None),
        ({"id": "00000012"}, None),
        ({"id": "a91c03fe", "source": "given"}, None),
        (
            {"metadata": {"execution": {"iopub.status.busy": "2026-03-01T10:02:11.482913Z"}}},
            "10:02:11.482913",
        ),
        ({"metadata": {"executionInfo": {"timestamp": 1772359331482}}}, "1772359331482"),
        ({"outputs": [{"data": {"text/plain": ["<Line2D at 0x7f3a9c2d41d0>"]}}]}, "0x7f3a9c2d41d0"),
        ({"outputs": [{"data": {"text/plain": "<Line2D at 0x10c2d41d0>"}}]}, None),
        ({"outputs": [7, {"data": None}], "metadata": [], "source": 5}, None),
    ],
)
def test_only_random_values_are_artefacts(cell, found):
    notebook = kit.as_bytes({"cells": [{"cell_type": "code", "source": ""} | cell]})
    assert [found in artefact for artefact in artefacts(notebook, {""})] == [True] * bool(found)


def test_a_notebook_of_format_3_has_no_artefacts():
    notebook = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": []}]}
    assert list(artefacts(json.dumps(notebook).encode(), {""})) == []
