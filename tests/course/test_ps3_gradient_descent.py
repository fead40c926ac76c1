"""ps3's references and short cuts against independent methods, and what its prose says of the sweeps."""

import os
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error

from polylab.charts.reading import read_axes
from polylab.drawing import Drawing
from polylab.reference import fitting, ps3
from polylab.regression import descent, models, plots, rules, sweeps
from polylab.regression.sampling import sample_curve


def sample(n, variance=0.1, seed=0):
    return np.array(sample_curve(np.random.default_rng(seed), descent.cosine, n, variance**0.5))


def full_batch(degree, data, steps, lam=0.0):
    rows = np.tile(np.arange(data.shape[1]), (steps, 1))
    return ps3.fit(np.zeros(degree + 1), data, data, "gd", rows, 0.1, lam)[0]


def test_the_error_and_its_gradient_match_scikit_learn_and_scipy():
    x, y = sample(12)
    X, w = ps3.transform(4, x), np.linspace(-1, 2, 5)
    assert ps3.mse(w, X, y) == pytest.approx(mean_squared_error(y, np.polyval(w[::-1], x)))
    assert ps3.gradient(w, X, y) == pytest.approx(approx_fprime(w, ps3.mse, 1e-7, X, y), abs=1e-5)


def test_weight_decay_converges_to_ridge_with_a_free_bias():
    x, y = data = sample(30)
    ridge = Ridge(alpha=30 * 0.1).fit(fitting.features(x, 5)[:, 1:], y)
    assert full_batch(5, data, 1500, lam=0.1) == pytest.approx([ridge.intercept_, *ridge.coef_])


@pytest.mark.parametrize(("degree", "n"), [(0, 5), (3, 40), (10, 1), (10, 10)])
def test_fast_forward_ends_where_the_steps_do(degree, n):
    data = sample(n)
    short_cut = descent.fast_forward(*data, degree, descent.STEPS, descent.RATE)
    assert short_cut == pytest.approx(full_batch(degree, data, descent.STEPS), abs=1e-6)


def test_the_stand_in_model_agrees_with_the_references():
    x, y = sample(6)
    model, w = descent.ConstantModel(), np.array([0.7])
    model.w = w
    X = model.transform(x)
    assert model.forward(X) == pytest.approx(ps3.forward(w, ps3.transform(0, x)))
    assert model.mse(X, y) == pytest.approx(ps3.mse(w, X, y))
    model.update(model.gradient(X, y), 0.1, 0.5)
    assert model.w == pytest.approx(ps3.update(w, ps3.gradient(w, X, y), 0.1, 0.5))


def test_a_sweep_reports_the_errors_that_the_experiment_defines():
    (outcome,) = descent.sweep(degree=[5], n=10, variance=0.1, m=4).outcomes
    x, y = sample(descent.FRESH_POINTS)
    trials = zip(outcome.weights, outcome.x, outcome.y, strict=True)
    e_in = np.array([fitting.mse(y_own, fitting.predict(w, x_own)) for w, x_own, y_own in trials])
    e_out = np.array([fitting.mse(y, fitting.predict(w, x)) for w in outcome.weights])
    assert outcome[3:] == pytest.approx(ps3.experiment(outcome.weights, e_in, e_out, x, y))


def test_a_sweep_needs_exactly_one_list():
    with pytest.raises(ValueError, match="exactly one"):
        descent.sweep(degree=[1, 2], n=[10, 20], variance=0.1)


def rises(values):
    return (np.diff(values) > 0).all()


def claims_about_sweeps(seed):
    def errors(**setting):
        return sweeps.errors(descent.sweep(seed=seed, **setting))

    noisy, clean = (errors(degree=[1, 2, 3, 5, 10], n=1000, variance=variance) for variance in (0.1, 0))
    size = errors(degree=10, n=[1, 10, 100, 1000], variance=0.1)
    noise = errors(degree=10, n=100, variance=[0, 1])
    decay = errors(degree=10, n=10, variance=0.1, lam=[0, 0.01, 0.1], m=300)
    trends = {"e_in": noise[0], "e_out": noise[1], "gap": noise[1] - noise[0]}
    gd, minibatch, sgd = tables = np.array(
        [
            [
                *errors(degree=[1, 10], n=100, variance=0.1, steps=200, method=method)[1],
                *errors(degree=10, n=100, variance=[0, 1], steps=200, method=method)[1],
                *errors(degree=10, n=[2], variance=0.1, steps=200, method=method)[1],
            ]
            for method in descent.METHODS
        ]
    )
    line, flexible, noiseless, very_noisy, few = tables.T
    return {
        "the three errors nearly coincide": np.ptp(noisy, axis=0).max() < 0.03,
        "degree 3 trains worse than 2": noisy[0, 2] > noisy[0, 1] and clean[0, 2] > clean[0, 1],
        "noise adds its variance": np.allclose(noisy - clean, 0.1, atol=0.02),
        "one point is fitted perfectly": size[0, 0] < 1e-6 and size[1, 0] > 0.6,
        "the errors settle above the noise": np.allclose(size[:, -1], 0.11, atol=0.01),
        "averaging helps ten points": size[2, 1] < 0.7 * size[1, 1],
        "the answer on noise": {key: "rises" for key in trends if rises(trends[key])} == ps3.noise_effect(),
        "a small penalty helps ten points": decay[1, 1] < decay[1, 0] and rises(decay[0]),
        "a penalty draws the fits together": rises(decay[2] - decay[1]),
        "all methods tell one story": (flexible < np.minimum(line, few)).all()
        and (noiseless < very_noisy).all(),
        "mini-batches end near GD": np.allclose(minibatch[:4], gd[:4], rtol=0.15),
        "SGD ends higher": (sgd[:4] > gd[:4]).all(),
    }


def claims_about_single_runs(seed):
    rng = np.random.default_rng(seed)

    def draw(n):
        return np.array(sample_curve(rng, descent.cosine, n, 0.1**0.5))

    def run(w, train, test, steps, size, lam=0.0):
        n = train.shape[1]
        rows = rng.integers(n, size=(steps, size)) if size < n else np.tile(np.arange(n), (steps, 1))
        return ps3.fit(w, train, test, "", rows, 0.1, lam)

    def curve(size):
        fits = [(np.zeros(6),)]
        for _ in range(30):
            fits.append(run(fits[-1][0], race, race, 10, size))
        return np.array([fit[1] for fit in fits[1:]])

    race, train, test = draw(200), draw(500), draw(1000)
    sgd, minibatch, gd = map(curve, (1, 20, 200))
    free, decayed = (run(np.zeros(10), train, test, 500, 50, lam) for lam in (0, 0.1))
    trials = [run(np.zeros(6), draw(5), draw(200), 30, 5) for _ in range(20)]
    training, tested, averaged = ps3.experiment(*map(np.array, zip(*trials, strict=True)), *draw(10_000))
    return {
        "GD falls, with mini-batches close": rises(-gd) and np.allclose(minibatch, gd, rtol=0.25),
        "SGD comes near GD and jumps far above": (sgd / gd).min() < 1.1 and (sgd / gd).max() > 1.5,
        "the small experiment's order": training < averaged < tested,
        "500 points do not overfit": abs(free[1] - free[2]) < 0.06,
        "the penalty hurts 500 points": decayed[1] > free[1] and decayed[2] > free[2],
    }


@pytest.mark.parametrize("claims", [claims_about_sweeps, claims_about_single_runs])
def test_each_claim_holds_on_nine_tenths_of_other_seeds(claims):
    """A hundred seeds take half a minute: set POLYGRADE_LESSON_SEEDS=100 after changing a lesson."""
    count = int(os.environ.get("POLYGRADE_LESSON_SEEDS", 10))
    failures = Counter(
        name for seed in range(count) for name, holds in claims(10 + seed).items() if not holds
    )
    assert max(failures.values(), default=0) <= count / 10, failures


def test_the_first_edition_gets_the_numbers_that_it_quotes():
    training, _, _ = sweeps.errors(descent.sweep(degree=[2, 3], n=1000, variance=0.1))
    assert training == pytest.approx([0.138, 0.145], abs=5e-4)


@pytest.mark.parametrize("method", ["sgd", "minibatch"])
def test_a_sweep_on_batches_takes_the_steps_that_fit_does(method):
    (outcome,) = descent.sweep(degree=[3], n=30, variance=0.1, lam=0.2, method=method, steps=40, m=1).outcomes
    rng = np.random.default_rng(0)
    test, train = (
        np.array(sample_curve(rng, descent.cosine, n, 0.1**0.5)) for n in (descent.FRESH_POINTS, 30)
    )
    rows = rng.integers(30, size=(40, 1 if method == "sgd" else 3))
    w, *both = ps3.fit(np.zeros(4), train, test, method, rows, descent.RATE, 0.2)
    assert [*outcome.weights[0], outcome.e_in, outcome.e_out] == pytest.approx([*w, *both])


def test_a_penalised_sweep_ends_where_the_steps_do():
    (outcome,) = descent.sweep(degree=4, n=10, variance=0.1, lam=[0.05], steps=200, m=1).outcomes
    assert outcome.weights[0] == pytest.approx(full_batch(4, np.r_[outcome.x, outcome.y], 200, lam=0.05))


def test_a_sweep_that_can_only_diverge_is_refused():
    with pytest.raises(ValueError, match="diverges"):
        descent.sweep(degree=3, n=10, variance=0.1, lam=[50])


def test_the_working_model_agrees_with_the_references_and_keeps_what_a_student_added():
    class Own:
        def forward(self, X):
            return 0 * X

        def update(self, gradient, lr, lam=0.0):
            gradient *= 0
            self.w += 1
            return self.w

        def score(self, x, y):
            return self.mse(self.transform(x), y)

    (x, y), w = sample(6), np.array([0.7, -1.0, 2.0])
    model, X = models.Regression.within(Own)(2), ps3.transform(2, x)
    model.w = w.copy()
    assert model.score(x, y) == pytest.approx(ps3.mse(w, X, y))
    stepped = model.update(model.gradient(X, y), 0.1, 0.5)
    assert stepped == pytest.approx(ps3.update(w, ps3.gradient(w, X, y), 0.1, 0.5))
    with pytest.raises(ValueError, match="degree 10"):
        models.Regression.within(None)(10).forward(ps3.transform(10, x))


def test_one_single_point_in_a_hundred_diverges_and_is_drawn_again():
    x = np.linspace(0, 1, 10_001)
    overshoots = descent.RATE * np.sum(fitting.features(x, 10) ** 2, axis=1) > 1
    assert overshoots.mean() == pytest.approx(0.01, abs=0.002)
    (outcome,) = descent.sweep(degree=10, n=[1], variance=0.1, m=1000).outcomes
    assert outcome.x.max() < x[overshoots].min()
    assert outcome.e_out < 2


@pytest.mark.parametrize(
    ("plot", "colours"),
    [
        (sweeps.plot, {"Training error": plots.TRAIN, "Test error": "red", "Averaged fit's error": "orange"}),
        (descent.plot_sweep, {"E_in": "blue", "E_out": "red", "E_bias": "orange"}),
    ],
)
def test_the_summary_plot_shows_each_error_in_its_colour(plot, colours):
    sweep = descent.sweep(degree=10, n=[1, 10, 100], variance=0.1)
    plot(sweep)
    fits, summary = plt.gcf().axes
    plt.close()
    drawing = Drawing(read_axes(summary)).has_axis_labels().has_legend(*colours)
    for (label, colour), values in zip(colours.items(), sweeps.errors(sweep), strict=True):
        drawing.has_line(label, color=colour, x=[1, 10, 100], y=values)
    assert summary.get_xscale() == "log"
    assert [label.get_text() for label in fits.get_xticklabels()] == ["N = 1", "N = 10", "N = 100"]


def test_sound_samples_and_batches_never_fail_by_chance():
    for seed in range(200):
        ps3.make_data(sample(3000, 0.1, seed), 3000, 0.1, seed)
        ps3.make_data(sample(200, 0, seed), 200, 0, seed)
        batches = np.random.default_rng(seed).integers(15, size=(400, 1)).tolist()
        rules.batches(batches, 15, "sgd", None, 400, seed)
