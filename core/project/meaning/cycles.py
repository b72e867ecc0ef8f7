"""Programmes that take students in autumn only, or every second or third year."""

from __future__ import annotations

import numpy as np

from core.data.arrays import Bools, Floats, known_mean

_LONGEST_YEARS = 3
# Two intakes two years apart may be a programme that skipped a year. Three are a habit.
_INTAKES = 3
# Smaller programmes have empty years by chance.
_LEAST_SIZE = 5


def pauses(values: Floats, season: int, width: int) -> Bools:
    """Streams by `width` periods: those between two intakes of a cycle that still holds.

    `values` ends at the last counted period, and `width` reaches past it.
    """
    held, end = values > 0, values.shape[1]
    # A period of which the table says nothing at all is no evidence.
    told = np.isfinite(values).sum(axis=0) > 0
    paused = np.zeros((len(values), width), dtype=bool)
    for years in range(1 if season > 1 else 2, _LONGEST_YEARS + 1):
        length, intakes = years * season, 2 if years == 1 else _INTAKES
        columns = np.arange(max(end - intakes * length, 0), end)
        columns = columns[told[columns]]
        in_slot = columns[:, None] % length == np.arange(length)
        seen, taken = in_slot.sum(axis=0), held[:, columns].astype(np.int64) @ in_slot
        on, off = (taken == seen) & (seen > 0), (taken == 0) & (seen > 1)
        size = known_mean(np.where(held, values, np.nan)[:, columns], axis=1)
        cyclic = (on | off | (seen == 0)).all(axis=1) & (taken.max(axis=1) >= intakes)
        cyclic &= (size >= _LEAST_SIZE) & ~paused.any(axis=1)
        paused[cyclic] = off[cyclic][:, np.arange(width) % length]
    return paused
