"""How much each stream usually moves, and the periods in which it moved far more."""

from __future__ import annotations

import numpy as np

from core.data.arrays import Bools, Floats, carry_forward, known_mean

_FADE = 0.9
# What is assumed before any change has been seen: a tenth a year, and counting noise.
_FIRST_GUESS = 0.1
# A stream's own changes outweigh those of streams of its size once it has more than this many.
_PEER_CHANGES = 3.0
_WILD = 5.0


def volatility(levels: Floats, count: bool) -> Floats:
    """Each stream's mean absolute one-period change, shrunk towards that of streams of its size."""
    changes = np.abs(levels[:, 1:] - carry_forward(levels)[:, :-1])
    seen = np.isfinite(changes)
    level = np.nan_to_num(known_mean(levels[:, -5:], axis=1))
    noise = np.exp(-level.clip(0) / 2) if count else np.zeros(len(levels))
    guess = np.hypot(_FIRST_GUESS, noise)
    if not seen.any():
        return guess
    # An outlier must not inflate the scale that it is tested against.
    middle = np.ma.median(np.ma.masked_invalid(changes), axis=1).filled(np.inf)
    ceiling = np.where(middle > 0, _WILD * middle, np.inf)
    fade = _FADE ** (1 / max(1, changes.shape[1] / 60))
    weights = seen * fade ** np.arange(changes.shape[1])[::-1]
    total, weight = np.nansum(np.minimum(changes, ceiling[:, None]) * weights, 1), weights.sum(1)
    own = total / np.maximum(weight, 1e-9)
    peers = guess * np.median((own / guess)[weight > 0])
    # With only a change or two in the whole table, the first guess still counts.
    doubt = 1 / (1 + seen.sum()) ** 2
    peers = (1 - doubt) * peers + doubt * guess
    return np.maximum((total + _PEER_CHANGES * peers) / (weight + _PEER_CHANGES), 1e-4)


def tame_wild_periods(levels: Floats, usual: Floats) -> tuple[Floats, Bools]:
    """Replace a spike that came straight back. One in the last period is halved."""
    tamed, wild = levels.copy(), np.zeros(levels.shape, dtype=bool)
    if levels.shape[1] < 4:
        return tamed, wild
    limit = _WILD * usual[:, None]
    up, down = levels[:, 1:-1] - levels[:, :-2], levels[:, 1:-1] - levels[:, 2:]
    smaller = np.minimum(np.abs(up), np.abs(down))
    wild[:, 1:-1] = (up * down > 0) & (smaller > limit) & (np.abs(up - down) < smaller / 2)
    tamed[:, 1:-1] = np.where(wild[:, 1:-1], (levels[:, :-2] + levels[:, 2:]) / 2, levels[:, 1:-1])
    jump = tamed[:, -1] - tamed[:, -2]
    wild[:, -1] = np.abs(jump) > limit[:, 0]
    tamed[:, -1] -= np.where(wild[:, -1], jump / 2, 0)
    return tamed, wild
