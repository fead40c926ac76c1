"""Problem sets 3 and 4: what is required of results that have many right forms, in visible and hidden checks."""

from collections.abc import Callable
from typing import Any

import numpy as np

from polylab.cases import WRONG_FORM, apply_to_result
from polylab.check import Observation, require
from polylab.compare import Mismatch
from polylab.regression.descent import cosine
from polylab.values.kinds import as_lists

# Statistical rules allow this many standard errors: a right answer fails about once in 10^9 tries.
_LEEWAY = 6.5
_WITHIN_ONE_SD = 0.6827
_MANY_BATCHES = 400  # enough to reach each of up to 15 points


def meets(seen: Observation, rule: Callable[..., None], *inputs: Any) -> None:
    """A visible check that what was seen meets `rule(result, *inputs)`."""
    result, hint = seen.result, ""
    try:
        apply_to_result(lambda value: rule(value, *inputs), result)
    except Mismatch as mismatch:
        hint = mismatch.hint
    except WRONG_FORM:
        hint = "The result does not have the form that the task describes."
    seen.satisfies(lambda _: not hint, hint)


def noisy_cosine(sample: Any, n: int, variance: float, seed: int) -> None:
    x, y = (np.array(part, dtype=float) for part in sample)
    require(x.shape == y.shape == (n,), "x and y should each have shape (n,).")
    distance = np.abs(np.sort(x) - (np.arange(n) + 0.5) / n).max()
    is_uniform = x.min() >= 0 and x.max() <= 1 and distance < 0.55 * _LEEWAY / n**0.5
    require(is_uniform and len(set(x)) == n, "The inputs should be uniform between 0 and 1, and not rounded.")
    noise = y - cosine(x)
    if not variance:
        require(np.allclose(noise, 0), "Without noise, each y should be the cosine of 2π times its own x.")
        return
    require(noise.var() > 1e-9 * variance, "Each point needs its own noise.")
    require(
        abs(noise.var() / variance - 1) < _LEEWAY * (2 / n) ** 0.5,
        "The noise should have the given variance, so its SD is the square root of the variance.",
    )
    require(abs(noise.mean()) < _LEEWAY * (variance / n) ** 0.5, "The noise should have mean zero.")
    share = np.mean(np.abs(noise) < variance**0.5)
    spread = (_WITHIN_ONE_SD * (1 - _WITHIN_ONE_SD) / n) ** 0.5
    require(abs(share - _WITHIN_ONE_SD) < _LEEWAY * spread, "The noise should be Gaussian.")


def seeded_samples(samples: Any, seed: int) -> None:
    """`samples` come from one seed twice, and then from another."""
    first, again, other = (np.array(sample, dtype=float) for sample in samples)
    noises = [y - cosine(x) for x, y in (first, other)]
    require(
        np.array_equal(first, again) and not np.allclose(first[0], other[0]) and not np.allclose(*noises),
        "The data should be random, and decided by `rng` alone: draw both x and the noise from it.",
    )


def stacked(batches: list[Any]) -> Any:
    """As one array if they have one shape, since that is far quicker to check."""
    arrays = [np.array(batch) for batch in batches]
    return np.array(arrays) if len({one.shape for one in arrays}) == 1 else arrays


def batches(drawn: Any, n: int, method: str, batch_size: int | None, count: int, seed: int) -> None:
    drawn = as_lists(drawn)
    require(len(drawn) == count, "Each call should return one batch.")
    is_indices = all(isinstance(batch, list) and all(type(i) is int for i in batch) for batch in drawn)
    require(is_indices, "A batch should be a one-dimensional array of integers, even for a single point.")
    sizes, indices = {len(batch) for batch in drawn}, [index for batch in drawn for index in batch]
    require(set(indices) <= set(range(n)), "An index lies outside 0 to n - 1.")
    if method == "gd":
        require(all(sorted(batch) == list(range(n)) for batch in drawn), '"gd" takes every point once.')
        return
    if method == "sgd":
        require(sizes == {1}, '"sgd" takes one point, whatever `batch_size` is.')
    elif batch_size is None:
        require(0 not in sizes, "The batch is empty: the default size is at least 1.")
        require(sizes == {n // 10 or 1}, "The default size is a tenth of n, rounded down, or else 1.")
    else:
        require(sizes == {batch_size}, "The batch should have `batch_size` points when that is given.")
    if count >= _MANY_BATCHES:
        require(any(batch != drawn[0] for batch in drawn), "Every call returns the same batch.")
        require(len(set(indices)) == n, "Some points are never drawn.")
        is_varied = sizes == {1} or any(len(set(batch)) > 1 for batch in drawn)
        require(is_varied, "Each batch repeats a single point.")
        usual = len(indices) / n
        excess = np.abs(np.bincount(indices) - usual).max()
        require(excess < _LEEWAY * (usual * (1 - 1 / n)) ** 0.5, "Every point should have the same chance.")


def seeded_batches(runs: Any, method: str, seed: int) -> None:
    """`runs` of batches come from one seed twice, and then from another."""
    first, again, other = as_lists(runs)
    require(first == again != other, "The batches should be decided by `rng` alone: draw them from it.")


def batch_requests(requests: Any, n: int, method: str, batch_size: int | None, steps: int) -> None:
    """Each request is (n, method, whether the generator was the one given, batch_size)."""
    requests = as_lists(requests)
    require(len(requests) == steps, "`choose_batch` should be called once in every step.")
    sizes = [batch_size] if batch_size else [None, n // 10 or 1]
    require(
        all(one[:3] == [n, method, True] and (method != "minibatch" or one[3] in sizes) for one in requests),
        "`choose_batch` should be given the number of training points, `method`, `rng` and `batch_size`.",
    )


def folds(dealt: Any, n: int, k: int) -> None:
    dealt = as_lists(dealt)
    indices, sizes = [index for fold in dealt for index in fold], [len(fold) for fold in dealt]
    require(len(dealt) == k, "There should be k folds.")
    require(sorted(indices) == list(range(n)), "Every index from 0 to n - 1 should be in exactly one fold.")
    require(all(isinstance(index, int) for index in indices), "Indices should be integers.")
    require(max(sizes) - min(sizes) <= 1, "The folds' sizes should differ by at most one.")


def reported_error(result: Any, X: np.ndarray, y: np.ndarray, lam: float) -> None:
    """The error is judged by the weights that come with it, so that wrong weights cost only once."""
    w, error = np.ravel(result[0]), result[1]
    require(len(result) == 2 and np.ndim(error) == 0, "Return the weights, and then a single number.")
    total = np.linalg.norm(np.inner(X, w) - y) ** 2
    if np.isclose(error * len(y), total, rtol=1e-6, atol=0):
        return
    slips = {
        "The penalty is counted in the reported error.": total / len(y) + lam * w[1:] @ w[1:],
        "The penalty is counted in the reported error, intercept and all.": total / len(y) + lam * w @ w,
        "This is the sum of the squared errors.": total,
    }
    cause = next((hint for hint, value in slips.items() if np.isclose(error, value, rtol=1e-9, atol=0)), "")
    require(False, f"{cause} Report the plain MSE of the weights that you return.".strip())


def one_look(looks: int, *_inputs: Any) -> None:
    require(
        looks <= 1, "The test set is used more than once. Only the chosen model may see it, and only once."
    )
