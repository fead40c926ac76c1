"""Judges the two tasks of project-real-data that have many right answers.

The held-out rows are the weeks of 2000 and 2001 in the record of Keeling and Whorf (2004). See data/README.md.
"""

from pathlib import Path
from typing import Any

import numpy as np

from polylab.check import require
from polylab.judge import verdict

HELD_OUT = np.loadtxt(
    Path(__file__).with_name("mauna_loa_held_out.csv"), delimiter=",", skiprows=1, usecols=1
)
# A third of the points for each test error that a forecast stays below. The notebook quotes them.
TIERS = (7, 2, 1.2)


@verdict
def resample_blocks(runs: Any, blocks: np.ndarray, seed: int) -> None:
    """`runs` holds two runs from one seed. Each says, for every resample, how often every row occurs in it."""
    counts, again = np.asarray(runs)
    _, first_rows, block_of_row = np.unique(blocks, return_index=True, return_inverse=True)
    draws = counts[:, first_rows]
    require(np.array_equal(counts, draws[:, block_of_row]), "A block's rows are not always drawn together.")
    require(np.all(draws.sum(axis=1) == len(first_rows)), "A resample holds too many blocks, or too few.")
    require(np.array_equal(counts, again), "The same seed gives other resamples: draw only from `rng`.")
    require(len(np.unique(draws, axis=0)) > 1, "Every resample holds the same rows.")
    # With 400 resamples, 0.3 is over six standard errors of either figure.
    require(np.all(abs(draws.mean(axis=0) - 1) < 0.3), "Some blocks are drawn more often than others.")
    absent = (1 - 1 / len(first_rows)) ** len(first_rows)
    require(abs(np.mean(draws == 0) / absent - 1) < 0.3, "The draws are not independent of one another.")


@verdict
def forecast(attempts: Any, *inputs: Any) -> tuple[float, str]:
    """The better of the attempts: with the student's own `features` and `make_model`, and with right ones."""
    *_, shift = inputs
    return max((_tier(plain, raised, shift) for plain, raised in attempts), key=lambda tier: tier[0])


def _tier(predicted: Any, shifted: Any, shift: float) -> tuple[float, str]:
    """The share earned, and why. `shifted` is the forecast from measurements that were all raised by `shift`."""
    predicted, shifted = np.asarray(predicted, dtype=float), np.asarray(shifted, dtype=float)
    if not (predicted.shape == shifted.shape == HELD_OUT.shape and np.isfinite([predicted, shifted]).all()):
        return 0, "There should be one finite number for each future week."
    if abs(np.mean(shifted - predicted) - shift) > shift / 2:
        return 0, "When every past measurement is raised by a few ppm, the forecast does not rise with them."
    error = np.mean((predicted - HELD_OUT) ** 2)
    missed = [limit for limit in TIERS if error >= limit]
    return 1 - len(missed) / len(TIERS), f"The test error is not below {max(missed)}." if missed else ""
