"""Five assignments and 200 simulated students, against an independent calculation.

Collecting, the gradebook, marking and the export are real. The notebooks have three cells, and the engine runs each
different one only once (see lms/quick.py).
"""

import itertools
import os
import random
from dataclasses import replace
from pathlib import Path

import pytest

from polygrade.cli import main
from polygrade.totals.shares import best_share
from totals import simulated

SIZE = int(os.environ.get("TERM_STUDENTS", 200))


def test_a_term_gives_the_totals_worked_out_by_hand(tmp_path, monkeypatch, grade):
    monkeypatch.chdir(tmp_path)
    term = simulated.simulate(SIZE)
    simulated.run(term, grade)
    main(["export"])
    assert simulated.differences(term, "exports/term-totals.csv") == {}

    # The term has what it is meant to test.
    totals, left, percents = zip(*(simulated.by_hand(term, one) for one in term.students), strict=True)
    assert set(left) >= {0, 1, 2, 3} and 0 < percents.count(None) < SIZE / 5 and len(set(percents)) > SIZE / 2
    with_days_to_spare = replace(term, slip_days=dict.fromkeys(term.students, 99))
    unpenalised = [simulated.by_hand(with_days_to_spare, one)[0] for one in term.students]
    assert sum(ours != theirs for ours, theirs in zip(totals, unpenalised, strict=True)) > SIZE / 10
    assert len(list(Path("autograded").glob("*/ps3-c/*.ipynb"))) <= SIZE - len(term.partner) // 2


def test_what_is_dropped_gives_the_best_total_of_any_choice():
    rng = random.Random(1)
    for _ in range(300):
        weights = [rng.choice([1, 2, 5, 50]) for _ in range(rng.randint(1, 6))]
        parts = {
            key: (weight * rng.choice([0, 0.3, 0.5, 1, rng.random()]), weight)
            for key, weight in enumerate(weights)
        }
        most = rng.randint(0, 4)
        choices = itertools.combinations(parts.values(), max(1, len(parts) - most))
        best = max(sum(earned for earned, _ in kept) / sum(weight for _, weight in kept) for kept in choices)
        share, dropped = best_share(parts, parts, most)
        assert share == pytest.approx(best) and len(dropped) <= most
