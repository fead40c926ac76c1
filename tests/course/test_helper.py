"""The parts of the public helper that every assignment uses."""

import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.mathtext import MathTextParser
from polylab.equations import legend_equation
from sklearn.linear_model import Ridge

from polylab import check, format_equation, load_data, plots, print_equation, sampling
from polylab.reference import fitting


@pytest.mark.parametrize(
    ("p", "latex"),
    [
        ([2, 0, -1], "2x^{2} - 1"),
        ([-1, 1, 1], "-x^{2} + x + 1"),
        ([0, 0, -0.5, 0], "-0.5x"),
        ([0.0, -0.0], "0"),
        ([], "0"),
        (3, "3"),
        ([0.99999, 0.12345], "x + 0.123"),
        ([1] + [0] * 12, "x^{12}"),
        ([-12345, 2e-7], r"-1.23 \times 10^{4}x + 2 \times 10^{-7}"),
    ],
)
def test_equations_are_tidy_latex(p, latex):
    assert format_equation(p) == f"$y = {latex}$"
    assert MathTextParser("path").parse(format_equation(p)).width > 0


def test_a_column_of_coefficients_is_refused():
    with pytest.raises(ValueError, match=r"shape \(n,\)"):
        format_equation([[1], [2]])


def test_print_equation_displays_mathematics(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    print_equation([2, -1])
    assert [item._repr_latex_() for item in shown] == [r"$\displaystyle y = 2x - 1$"]


def test_legend_equations_are_unicode_on_short_lines():
    assert legend_equation([-1, 2e-5, 0, 3], terms_per_line=2) == "y = −x³ + 2×10⁻⁵x²\n    + 3"


def test_load_data_takes_the_nearest_data_folder(tmp_path, monkeypatch):
    for folder, value in [(tmp_path, 1), (tmp_path / "a", 2)]:
        (folder / "data").mkdir(parents=True)
        np.save(folder / "data" / "points.npy", [value])
    (tmp_path / "a" / "b").mkdir()
    monkeypatch.chdir(tmp_path / "a" / "b")
    assert load_data("points.npy") == [2]
    with pytest.raises(FileNotFoundError, match="data/other.npy is missing.*upload"):
        load_data("other.npy")


def test_samples_have_the_stated_range_and_noise():
    x, y = sampling.sample_curve(np.random.default_rng(0), np.square, 20_000, 0.3, (-1, 2))
    np.testing.assert_allclose([x.min(), x.max(), np.std(y - x**2)], [-1, 2, 0.3], atol=0.01)


def test_fits_made_all_at_once_are_those_made_one_by_one():
    inputs, x = np.linspace(0, 1, 10), np.array([0.7, 0.2])
    targets = sampling.parabola(inputs) + np.random.default_rng(3).normal(0, 0.019, (5, 10))
    fits = [fitting.predict(fitting.fit(inputs, y, 4), x) for y in targets]
    np.testing.assert_allclose(sampling.parabola_fits(np.random.default_rng(3), 4, x, 5), fits)


def test_residuals_join_each_point_to_its_prediction():
    axis = plots.figure()
    plots.fit_with_residuals(axis, [0, 1], [2, 0], [1, 2], lambda x: x + 1)
    segments = axis.collections[0].get_segments()
    plt.close(axis.figure)
    np.testing.assert_array_equal(segments, [[[0, 2], [0, 1]], [[1, 0], [1, 2]]])


@pytest.mark.parametrize("penalise_bias", [True, False])
def test_ridge_agrees_with_scikit_learn(penalise_bias):
    x, y = sampling.sample_sine(np.random.default_rng(0))
    X = fitting.features(x, 5)
    model = Ridge(0.7, fit_intercept=not penalise_bias).fit(X, y)
    theirs = model.coef_ + model.intercept_ * np.eye(6)[0]
    np.testing.assert_allclose(fitting.ridge(X, y, 0.7, penalise_bias=penalise_bias), theirs, atol=1e-10)


def test_importing_the_package_leaves_matplotlib_alone():
    code = "import sys, polylab; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_failed_probe_names_the_students_function():
    @check.probe_of("best_degree")
    def _search(top):
        return top

    with pytest.raises(check.CheckFailed, match=r"Checked:  your `best_degree`, .* _search\(4\)"):
        check.call(_search, 4).gives(3)


def test_a_check_of_form_does_not_claim_a_pass(capsys):
    check.passed(form_only=True)
    said = capsys.readouterr().out
    assert "Only the form" in said and "pass" not in said
