"""The values to expect of a factor after its last one, where the user has given none.

Fees that rose every year will go on rising, and a one-off discount will end. Forecasts and
scenarios share this expectation, so that a scenario counts only what departs from it.
"""

from __future__ import annotations

import numpy as np

from core.data.arrays import Bools, Floats, carry_forward, known_mean, last_known, later
from core.data.smoothing import changes, fading_mean

_MEMORY = 0.1
_PERIODS_KEPT = 60
_RIDGE = 0.02
# "It stays as it is" counts as up to this many periods of evidence.
_CAUTION = 2.0
# Habits that explain less of the factor's changes than this are taken for chance.
_LEAST_EXPLAINED = 0.2


def project(values: Floats, now: int) -> Floats:
    """Rows by periods, with each row carried on to the end. `now` is the origin's column."""
    first = max(now - _PERIODS_KEPT, 0)
    recent, rows = values[:, first:], np.arange(len(values))
    moves = changes(recent)
    means = fading_mean(np.vstack([moves, known_mean(moves, axis=0), recent]), _MEMORY)
    drift, common, level = np.split(means, [len(rows), len(rows) + 1])
    habits = np.stack(np.broadcast_arrays(drift, common, np.nan_to_num(level - recent)), axis=2)
    last = last_known(np.isfinite(recent))[:, -1]
    past, change = slice(now + 1 - first), np.zeros(recent.shape)
    known = np.isfinite(moves[:, past])
    for step in range(1, min(recent.shape[1] - last.min(), past.stop)):
        if (weights := _carried(habits[:, past], recent[:, past], known, step)) is not None:
            ahead = np.arange(recent.shape[1]) >= (last + step)[:, None]
            change = np.where(ahead, (habits[rows, last] @ weights)[:, None], change)
    return carry_forward(values) + later(change, first, 0.0)


def _carried(habits: Floats, levels: Floats, known: Bools, step: int) -> Floats | None:
    """How much of each habit showed in the change over `step` periods, in all rows together.

    The habits are `known` where the factor has a value, and one before it.
    """
    outcomes = levels[:, step:] - levels[:, :-step]
    usable = np.isfinite(outcomes) & known[:, :-step]
    inputs, outcomes = habits[:, :-step][usable], outcomes[usable]
    periods, moved = usable.any(axis=0).sum(), np.sum(outcomes**2)
    if periods <= 2 * _CAUTION or not moved:
        return None
    gram = inputs.T @ inputs
    weights = np.linalg.lstsq(gram + _RIDGE * np.diag(np.diag(gram)), inputs.T @ outcomes)[0]
    left = np.sum((outcomes - inputs @ weights) ** 2) / moved
    if left > 1 - _LEAST_EXPLAINED:
        return None
    return weights * periods / (periods + _CAUTION * left)
