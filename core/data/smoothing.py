"""Fading averages of each stream's past, as they stood in every period."""

from __future__ import annotations

import numpy as np

from core.data.arrays import Floats


def fading_mean(values: Floats, rate: float) -> Floats:
    """Rows by periods. Each period counts `rate` less than the next; zero before any value."""
    known = np.isfinite(values)
    totals, weights = np.where(known, values, 0.0), known.astype(float)
    for period in range(1, values.shape[1]):
        totals[:, period] += (1 - rate) * totals[:, period - 1]
        weights[:, period] += (1 - rate) * weights[:, period - 1]
    return totals / np.maximum(weights, 1e-300)


def changes(values: Floats) -> Floats:
    """From each period to the next along axis 1, keeping the shape: the first is NaN."""
    return np.concatenate([values[:, :1] * np.nan, values[:, 1:] - values[:, :-1]], axis=1)
