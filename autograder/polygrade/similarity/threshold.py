"""Says how much evidence it takes to stand out from a class, by looking at that class."""

from math import log

import numpy as np

from polygrade.similarity.rarity import Matrix

BY_CHANCE = 1 / 200  # the share of honest students that the threshold aims to list
_NEIGHBOURS = 8  # a student's nearest few may be copies; this one shows how near honest work comes
_USUAL_STEP, _USUAL_STEP_COUNTS_AS = 1.5, 10  # students: a small class says little about its own step
# Beyond these, it is taken that most of the class has one text. The level is in units of a neighbour's own rarity.
_LONGEST_STEP, _HIGHEST_LEVEL = 3.5, 3


def standing_out(total: Matrix) -> Matrix:
    """Return each pair's strength: how far it stands out, where 1 is a lead that chance seldom gives.

    `total` is the evidence, with a row for each of the class's documents and a column for each document, the class
    first. A pair's lead is measured from the evidence that its two documents have with their other neighbours.
    Among honest neighbours, each further `step` of evidence is e times as rare. That step is estimated by medians,
    so that copies do not set it.
    """
    rows, count = total.shape
    rank = min(_NEIGHBOURS, (count + 1) // 2)
    nearest = -np.sort(-total, axis=1)
    levels = nearest[:, rank - 1]
    usual = min(float(np.median(levels)), _HIGHEST_LEVEL * log(count / rank))
    seen = min(float(np.median(nearest[:, (rank - 1) // 2] - levels)) / log(2), _LONGEST_STEP)
    step = max(1.0, (rows * seen + _USUAL_STEP_COUNTS_AS * _USUAL_STEP) / (rows + _USUAL_STEP_COUNTS_AS))
    needed = step * log(rank / BY_CHANCE)
    levels = np.r_[levels, -np.sort(-total[:, rows:], axis=0)[min(rank, rows) - 1]]
    # Unusual work has a lower bar. None has a higher one, or many who copied one text would hide one another.
    levels = np.clip(levels, usual - needed, usual)
    return (total - (levels[:rows, None] + levels) / 2) / np.float32(needed)
