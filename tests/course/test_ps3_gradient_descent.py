"""ps3's references and short cuts against independent methods, and what its prose says of the sweeps."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from polylab.sampling import sample_curve
from scipy.optimize import approx_fprime
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error

from polylab import descent
from polylab.drawing import Drawing, read_axes
from polylab.reference import fitting, ps3


def sample(n, variance=0.1, seed=0):
    return np.array(sample_curve(np.random.default_rng(seed), descent.cosine, n, variance**0.5))


def errors(sweep):
    return np.array([(outcome.e_in, outcome.e_out, outcome.e_bias) for outcome in sweep.outcomes]).T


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


def test_the_degree_sweep_is_far_from_converged():
    e_in, e_out, e_bias = errors(descent.sweep(degree=[1, 2, 3, 5, 10], n=1000, variance=0.1))
    assert np.ptp([e_in, e_out, e_bias], axis=0).max() < 0.003
    assert e_in[1:3] == pytest.approx([0.138, 0.145], abs=5e-4)
    assert e_out.argmin() == 4
    _, noiseless, _ = errors(descent.sweep(degree=[3, 5, 10], n=1000, variance=0))
    assert noiseless == pytest.approx([0.045, 0.033, 0.010], abs=0.002)


def test_more_points_bring_the_errors_together():
    e_in, e_out, e_bias = errors(descent.sweep(degree=10, n=[1, 10, 100, 1000], variance=0.1))
    assert e_in[0] == pytest.approx(0, abs=1e-9)
    assert (np.diff(e_in) > 0).all()
    assert (np.diff(e_out) < 0).all()
    assert e_bias[1] < e_out[1] / 2
    assert all(0.1 < error[-1] < 0.115 for error in (e_in, e_out, e_bias))


def test_noise_raises_both_errors_and_their_gap():
    e_in, e_out, _ = errors(descent.sweep(degree=10, n=100, variance=[0, 0.1, 0.2, 0.5, 1]))
    trends = {"e_in": e_in, "e_out": e_out, "gap": e_out - e_in}
    assert {
        name: "rises" for name, trend in trends.items() if (np.diff(trend) > 0).all()
    } == ps3.noise_effect()
    assert (e_in[0], e_out[0]) == pytest.approx((0.01, 0.01), abs=0.002)


def test_one_single_point_in_a_hundred_diverges_and_is_drawn_again():
    x = np.linspace(0, 1, 10_001)
    overshoots = descent.RATE * np.sum(fitting.features(x, 10) ** 2, axis=1) > 1
    assert overshoots.mean() == pytest.approx(0.01, abs=0.002)
    (outcome,) = descent.sweep(degree=10, n=[1], variance=0.1, m=1000).outcomes
    assert outcome.x.max() < x[overshoots].min()
    assert outcome.e_out < 2


def test_the_penalty_underfits_five_hundred_points():
    train, test = sample(500), sample(1000, seed=1)
    rows = np.random.default_rng(2).integers(500, size=(2000, 50))
    free, decayed = (ps3.fit(np.zeros(10), train, test, "minibatch", rows, 0.1, lam) for lam in (0, 0.1))
    assert free[1] == pytest.approx(free[2], abs=0.03)
    assert min(decayed[1:]) > 2 * max(free[1:])
    assert np.abs(decayed[0]).max() < np.abs(free[0]).max() / 5


def test_a_small_penalty_helps_ten_points_on_average():
    (free,) = descent.sweep(degree=10, n=[10], variance=0.1, m=500).outcomes
    x, y = sample(2000)
    sets = zip(free.x, free.y, strict=True)
    decayed = [fitting.ridge(fitting.features(a, 10), b, 10 * 0.01, penalise_bias=False) for a, b in sets]
    assert np.mean([fitting.mse(y, fitting.predict(w, x)) for w in decayed]) < 0.8 * free.e_out


def test_the_summary_plot_shows_each_error_in_its_colour():
    sweep = descent.sweep(degree=10, n=[1, 10, 100], variance=0.1)
    descent.plot_sweep(sweep)
    fits, summary = plt.gcf().axes
    plt.close()
    drawing = Drawing(read_axes(summary)).has_axis_labels().has_legend("E_in", "E_out", "E_bias")
    colours = {"E_in": "blue", "E_out": "red", "E_bias": "orange"}
    for (label, colour), values in zip(colours.items(), errors(sweep), strict=True):
        drawing.has_line(label, color=colour, x=[1, 10, 100], y=values)
    assert summary.get_xscale() == "log"
    assert [label.get_text() for label in fits.get_xticklabels()] == ["N = 1", "N = 10", "N = 100"]


def test_sound_samples_and_batches_never_fail_by_chance():
    for seed in range(200):
        ps3.make_data(sample(3000, 0.1, seed), 3000, 0.1, seed)
        ps3.make_data(sample(200, 0, seed), 200, 0, seed)
        batches = np.random.default_rng(seed).integers(15, size=(400, 1)).tolist()
        ps3.choose_batch(batches, 15, "sgd", None, 400, seed)
