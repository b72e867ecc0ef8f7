"""Plain correlations over lags. They import without torch, so the window can draw them."""

from __future__ import annotations

import numpy as np

from core.data.arrays import Floats, known_mean
from core.lags.candidates import LagCandidate, Sample
from core.lags.views import CHANGES, view_of

# The normal distribution's 97.5% quantile.
_Z_95 = 1.96


def series_length(candidate: LagCandidate) -> int:
    return int(np.isfinite(candidate.history[..., 0]).any(axis=0).sum())


def chance_band(observations: float) -> float:
    """The half-width of the band of chance.

    An idle correlation stays within this 95 times in 100.
    """
    return min(_Z_95 / max(observations, 1) ** 0.5, 1.0)


def autocorrelation(candidate: LagCandidate) -> Floats:
    """From lag 0 to a quarter of the series' length, pooled over streams and inputs."""
    history = candidate.history
    centred = np.nan_to_num(history - known_mean(history, axis=1)[:, None])
    deepest = min(series_length(candidate) // 4, max(candidate.wanted[-1], 20))
    sums = np.array(
        [
            (centred[:, lag:] * centred[:, : history.shape[1] - lag]).sum()
            for lag in range(deepest + 1)
        ]
    )
    return sums / sums[0] if sums[0] > 1e-12 else np.full(len(sums), np.nan)


def first_depth(candidate: LagCandidate) -> int:
    """Where the autocorrelation dies out."""
    values = autocorrelation(candidate)
    dead = np.flatnonzero(np.abs(values) < chance_band(series_length(candidate)))
    return int(dead[0]) if len(dead) else len(values) - 1


def cross_correlation(sample: Sample, candidate: LagCandidate) -> Floats:
    """Of the target's changes with the factor's, at each lag tried; a category's strongest."""
    if not candidate.lags:
        return np.empty(0)
    view = view_of(sample, CHANGES)
    target = view.departures(sample.target) * view.weights
    factor = view.departures(sample.delayed(candidate, candidate.lags))
    if candidate.shared:
        target = known_mean(target, axis=0)[None]
    else:
        factor = factor * view.weights
    paired = np.isfinite(factor * target)
    sizes = [np.where(paired, part**2, 0).sum(axis=(2, 3)) for part in (factor, target)]
    found = np.nansum(factor * target, axis=(2, 3)) / np.sqrt(sizes[0] * sizes[1]).clip(1e-12)
    return found[np.arange(len(found)), np.abs(found).argmax(axis=1)]
