"""A median regression of the intake's growth on that of its places, pooled over streams."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats, carry_forward

# The periods that show how full a stream gets, and by how much it is overbooked.
RECENT = 3
# Before any history, the slopes on: places added to a full stream, places taken from one, any
# change where there was room, and a full stream's distance from its usual fill.
_PRIOR, _PRIOR_ROWS = np.array([1.0, 1.0, 0.2, -0.3]), 5
# A stream has room below the first of these shares of the best fill, and is full from the second.
_OPEN, _FULL = 0.8, 0.95
# Some of the admitted never come, so the best fill may be this low.
_LEAST_BEST = 0.95
# The share of its weight that a period keeps for each later one: in the fit, and in the usual fill.
_RECENCY, _FILL_RECENCY = 0.8, 0.6
# Least absolute deviations by reweighting: the rounds, and the least error that sets a weight.
_ROUNDS, _LEAST_ERROR = 30, 0.01
# A full stream's error before any is seen, and how many of its own errors its peers' count as.
_FIRST_ERROR, _PEER_ERRORS = 0.05, 1.0


@dataclass(frozen=True, eq=False)
class FillRegression:
    """But for the slopes, one figure for each stream, as of its latest intake."""

    slopes: Floats
    # NaN where it has had no places.
    places: Floats
    fill: Floats
    usual_fill: Floats
    # From 0 if it had room to spare to 1 if it was full.
    full: Floats
    # Its highest recent intake over its places, and at least 1.
    overbooking: Floats
    # The mean absolute error when it is full, in logarithms.
    error: Floats

    def change(self, more: Floats) -> Floats:
        """The intake's growth for this growth of the places: streams by periods, in logarithms."""
        away = np.log(self.fill / self.usual_fill)
        return _inputs(more, self.full[:, None], away[:, None]) @ self.slopes


def fill_regression(intake: Floats, places: Floats) -> FillRegression:
    """A regression of intake on places. Both are streams by the same past periods."""
    fill = np.log1p(intake) - np.log1p(places)
    usual, recent = _faded(fill, _FILL_RECENCY), fill[:, -RECENT:]
    recent = recent[np.isfinite(recent)]
    best = np.clip(np.quantile(recent, 0.9), np.log(_LEAST_BEST), 0) if recent.size else 0
    full = ((np.exp(fill - best) - _OPEN) / (_FULL - _OPEN)).clip(0, 1)
    inputs = _inputs(np.diff(np.log1p(places)), full[:, :-1], (fill - usual)[:, :-1])
    growth = np.diff(np.log1p(intake))
    # Where a stream with room was cut below its intake, the ceiling acted and no slope did.
    cut = (full[:, :-1] < 1) & (places[:, 1:] < intake[:, :-1])
    rows = np.isfinite(inputs.sum(axis=2) + growth) & ~cut
    recency = _RECENCY ** np.arange(growth.shape[1])[::-1]
    slopes = _median_fit(inputs[rows], growth[rows], ((intake[:, :-1] + 1) * recency)[rows])
    misses = np.where(rows, np.abs(growth - inputs @ slopes), 0)
    shares = intake / places.clip(1)
    return FillRegression(
        slopes=slopes,
        places=_latest(np.where(np.isfinite(intake), places, np.nan)),
        fill=np.exp(_latest(fill)),
        usual_fill=np.exp(_latest(usual)),
        full=_latest(full),
        overbooking=np.fmax.reduce(shares[:, -RECENT:], axis=1, initial=1),
        # With places left empty it is at the edge of its demand, and may move as far again.
        error=np.fmax(
            _errors(misses, np.where(rows, full[:, :-1] * recency, 0)), best - _latest(fill)
        ),
    )


def _inputs(more: Floats, full: Floats, away: Floats) -> Floats:
    parts = full * more.clip(0), full * more.clip(max=0), (1 - full) * more, full * away
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def _median_fit(inputs: Floats, growth: Floats, weights: Floats) -> Floats:
    """The slopes, shrunk towards the prior ones, and never more than one for one."""
    slopes, weights = _PRIOR, weights * len(weights) / (weights.sum() or 1)
    for _ in range(_ROUNDS):
        weighted = inputs.T * weights / np.maximum(np.abs(growth - inputs @ slopes), _LEAST_ERROR)
        slopes = np.linalg.solve(
            weighted @ inputs + _PRIOR_ROWS * np.eye(len(_PRIOR)),
            weighted @ growth + _PRIOR_ROWS * _PRIOR,
        )
    return slopes.clip((0, 0, 0, -1), (1, 1, 1, 0))


def _errors(misses: Floats, weights: Floats) -> Floats:
    """Each stream's weighted mean, shrunk towards the middle stream's."""
    total, weight = (misses * weights).sum(axis=1), weights.sum(axis=1)
    seen, rows = weight > 0, np.count_nonzero(weights)
    middle = np.median(total[seen] / weight[seen]) if rows else 0
    peers = (rows * middle + _FIRST_ERROR) / (rows + 1)
    return (total + _PEER_ERRORS * peers) / (weight + _PEER_ERRORS)


def _faded(values: Floats, kept: float) -> Floats:
    """In each period, the mean of the known values up to it, the older ones fading."""
    total, weight, means = np.zeros(len(values)), np.zeros(len(values)), []
    for column in values.T:
        total, weight = kept * total + np.nan_to_num(column), kept * weight + np.isfinite(column)
        means.append(total / np.where(weight > 0, weight, np.nan))
    return np.column_stack(means)


def _latest(values: Floats) -> Floats:
    return carry_forward(values)[:, -1]
