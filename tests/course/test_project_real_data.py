"""project-real-data: its files, what its prose says of them, and the fairness of its tiers."""

import json
from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from kit import REPOSITORY, find, model_answers, our_course
from polygrade.authoring.bank import read_bank
from polylab.judge import find_criterion

NAME = "project-real-data"
MASTER = json.loads((REPOSITORY / "source" / NAME / f"{NAME}.ipynb").read_text("utf-8"))
RECORD = pd.read_csv(REPOSITORY / "data" / "mauna_loa_clean.csv", parse_dates=["date"])
HELD_OUT = pd.read_csv(REPOSITORY / "reference" / "mauna_loa_held_out.csv", parse_dates=["date"])
YEARS, CO2 = RECORD["year"].to_numpy(), RECORD["co2"].to_numpy()
FORECAST = find_criterion("project.forecast", REPOSITORY / "reference")


@pytest.fixture(scope="module")
def ours():
    """The master's own answers."""
    names = {}
    exec("".join(MASTER["cells"][find(MASTER, "setup")]["source"]).partition("try:")[0], names)
    for cell in MASTER["cells"]:
        if cell["cell_type"] == "code" and cell["metadata"]["nbgrader"]["solution"]:
            exec("".join(cell["source"]), names)
    with threadpool_limits(1):  # the matrices are small, and idle threads spin
        yield SimpleNamespace(**names)


def design(ours, years, degree, harmonics=2):
    return np.column_stack([np.ones(len(years)), ours.features(years, degree, harmonics)])


def weighted_fits(X, y, weights):
    """The least-squares weights for each row of `weights`, which says how much each point counts."""
    grams = (weights @ (X[:, :, None] * X[:, None, :]).reshape(len(X), -1)).reshape(
        len(weights), *X.shape[1:] * 2
    )
    return np.linalg.solve(grams, (weights @ (X * y[:, None]))[..., None])[..., 0]


def test_the_ready_cleaned_copy_is_what_part_1_makes(ours):
    columns = ["station", "date", "days", "flag", "co2"]
    raw = pd.read_csv(REPOSITORY / "data" / "mauna_loa_weekly.txt", sep=r"\s+", skiprows=27, names=columns)
    dates = ours.parse_dates(raw["date"])
    cleaned = ours.clean(raw.assign(date=dates, year=ours.decimal_year(dates)), 3)
    pd.testing.assert_frame_equal(cleaned, RECORD, check_dtype=False, rtol=0, atol=1e-6)
    assert dates.max() < HELD_OUT["date"].min()
    assert set(range(1958, 2000)) - set(ours.annual_means(cleaned, 40).index) == {1958, 1964}


def test_the_held_out_rows_are_every_week_of_two_years():
    """The hidden test counts these weeks off, and the reference matches them by position."""
    assert list(HELD_OUT["date"]) == list(pd.date_range("2000-01-01", "2001-12-31", freq="7D"))


def test_shuffled_folds_choose_the_highest_degree_on_other_seeds(ours):
    folds = np.array([np.random.default_rng(seed).permutation(len(CO2)) % 4 for seed in range(100)])
    held = (folds[:, None, :] == np.arange(4)[:, None]).reshape(400, -1)
    errors = []
    for degree in range(1, 7):
        X = design(ours, YEARS, degree)
        squares = (weighted_fits(X, CO2, 1.0 - held) @ X.T - CO2) ** 2
        errors.append(squares.mean(axis=1, where=held).reshape(100, 4).mean(axis=1))
    assert np.sum((np.argmin(errors, axis=0) == 5) & (np.min(errors, axis=0) < 0.4)) >= 90


def test_forward_folds_choose_the_cubic_which_no_penalty_on_degree_6_matches(ours):
    folds = ours.forward_folds(YEARS, [1980, 1985, 1990, 1995], 5)
    plain = [ours.cv_error(ours.make_model(degree, 2, 0.001), YEARS, CO2, folds) for degree in range(1, 7)]
    ridge = [ours.cv_error(ours.make_model(6, 2, alpha), YEARS, CO2, folds) for alpha in (1, 10, 100)]
    assert (np.argmin(plain), np.argmax(plain), np.argmin(ridge)) == (2, 5, 1)
    assert 3 * 0.4 < plain[2] < min(ridge) < plain[5] / 3
    past, later = folds[-1]
    cubic = ours.make_model(3, 2, 0.001).fit(YEARS[past], CO2[past])
    assert np.mean((CO2[later] - cubic.predict(YEARS[later]))[-52:]) > 1


def test_whole_years_give_a_far_wider_interval_on_other_seeds(ours):
    years, y = YEARS[YEARS >= 1990], CO2[YEARS >= 1990]
    X, holds = design(ours, years, 1), 0
    for rng in map(np.random.default_rng, range(100)):
        widths = []
        for blocks in (np.arange(len(y)), years.astype(int) - 1990):
            count = blocks.max() + 1
            times = rng.multinomial(count, np.full(count, 1 / count), 100)[:, blocks]
            widths.append(np.ptp(ours.interval(weighted_fits(X, y, times.astype(float))[:, 1], 0.95)))
        holds += widths[1] > 4 * widths[0]
    assert holds >= 90


def test_the_methods_that_backtest_best_earn_full_marks(ours):
    """Of 63 methods (a degree, weights for the past, a shift by the latest residuals), the best ten."""
    future = ours.decimal_year(HELD_OUT["date"]).to_numpy()
    memories = [lambda age, span=span: 1.0 * (age < span) for span in (99, 20, 10, 5, 3)]
    memories += [lambda age, half=half: 0.5 ** (age / half) for half in (2, 5)]
    folds = ours.forward_folds(YEARS, [1990, 1992, 1994, 1996, 1998], 2)

    def predict(method, past, later):
        degree, memory, latest = method
        X, root = design(ours, YEARS[past], degree), np.sqrt(memory(YEARS[past][-1] - YEARS[past]))
        w = np.linalg.lstsq(X * root[:, None], CO2[past] * root)[0]
        return design(ours, later, degree) @ w + (np.mean((CO2[past] - X @ w)[-latest:]) if latest else 0)

    def backtest(method):
        return np.mean(
            [np.mean((predict(method, past, YEARS[later]) - CO2[later]) ** 2) for past, later in folds]
        )

    for method in sorted(product((1, 2, 3), memories, (0, 13, 52)), key=backtest)[:10]:
        predicted = predict(method, slice(None), future)
        assert FORECAST([(predicted, predicted + 4)], 4) == (1, "")


def test_pasted_values_earn_nothing():
    pasted = HELD_OUT["co2"].to_numpy()
    share, reason = FORECAST([(pasted, pasted)], 4)
    assert share == 0 and "does not rise" in reason


def test_a_middle_tier_earns_its_share_and_earlier_slips_do_not_lower_it(open_lab):
    lab = open_lab(our_course, NAME)
    slips = {("features", "no 2 pi"), ("make-model", "no intercept"), ("forecast", "the plain quadratic")}
    answers = {one.cell: one.source for one in read_bank(REPOSITORY, NAME) if (one.cell, one.title) in slips}
    result = lab.grade(lab.notebook(model_answers(lab.master) | answers))
    kept = {one.cell: one.points for one in result.scores if one.points is not None and one.hint}
    assert kept == {"features-values": 0, "make-model-values": 0, "forecast-tiers": pytest.approx(2)}
