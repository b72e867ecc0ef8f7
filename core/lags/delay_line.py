"""The delay line: the only place where a model's inputs are shifted in time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from core.data.arrays import Floats, Ints, known_mean, last_known, later
from core.data.snapshot import Snapshot
from core.factors.encoding import Encoded
from core.factors.gaps import estimate

_BACKCAST_PERIODS = 5
_BACKCAST_DAMPING = 0.8


class Provenance(IntEnum):
    """Where a delayed value came from, from the surest to the least sure."""

    KNOWN = 0
    # Entered for a period after the origin.
    PLANNED = 1
    # Supplied by a gap rule or a backcast.
    FILLED = 2
    # So far outside the factor's history that a nearer value stands in for it.
    BOUNDED = 3
    # Past the factor's last value.
    PROJECTED = 4
    MISSING = 5


@dataclass(frozen=True, eq=False)
class Delayed:
    """One factor at one lag. Column t holds what the factor was in t - lag."""

    source: Encoded
    lag: int
    # Streams (or one row) by the snapshot's periods, horizon included, by inputs.
    values: Floats
    # Streams (or one row) by periods.
    provenance: Ints

    @property
    def name(self) -> str:
        return self.source.name


def delay(factor: Encoded, lag: int) -> Delayed:
    periods = factor.values.shape[1]
    padded, observed = later(factor.values, lag, np.nan), later(factor.observed, lag, False)
    values = np.stack([_reach_back(series, factor) for series in np.moveaxis(padded, 2, 0)], axis=2)
    values[:, lag:] = np.where(np.isnan(factor.projected), values[:, lag:], factor.projected)
    column = np.arange(periods + lag)
    # What the target has already answered stays as it was. Only what is still to act is bounded.
    cut = later(np.nan_to_num(factor.bounded - factor.projected), lag, 0.0)
    cut = (cut - cut[:, [factor.now]]) * (column > factor.now)[:, None]
    values += cut
    provenance = np.select(
        [
            np.isnan(values[..., 0]),
            np.abs(cut[..., 0]) > 1e-9,
            observed & (column - lag > factor.now),
            observed,
            column > last_known(observed)[:, -1:],
        ],
        [
            Provenance.MISSING,
            Provenance.BOUNDED,
            Provenance.PLANNED,
            Provenance.KNOWN,
            Provenance.PROJECTED,
        ],
        Provenance.FILLED,
    )
    return Delayed(factor, lag, values[:, :periods], provenance[:, :periods])


def delay_line(factors: Sequence[Encoded], lags: Mapping[str, int]) -> list[Delayed]:
    """Every factor named in `lags`, at its lag or its window of lags."""
    return [
        delay(factor, lags[factor.name] + step)
        for factor in factors
        if factor.name in lags
        for step in range(factor.factor.window)
    ]


def wanted_values(snapshot: Snapshot, factor: Encoded, lag: int) -> list[tuple[str | None, int]]:
    """The older values, as stream (None if shared) and period, that would bring back lost rows."""
    missing = delay(factor, lag).provenance == Provenance.MISSING
    lost = np.isfinite(snapshot.target) & missing[:, : snapshot.now + 1]
    lost &= ~snapshot.held[:, None] & factor.observed.any(axis=1, keepdims=True)
    rows, columns = np.nonzero(lost.any(axis=0, keepdims=True) if factor.shared else lost)
    return [
        (None if factor.shared else snapshot.streams[row], snapshot.start + int(column) - lag)
        for row, column in zip(rows, columns, strict=True)
    ]


def _reach_back(series: Floats, factor: Encoded) -> Floats:
    """Apply the factor's tactic to the periods before its first value."""
    tactic = factor.factor.tactic
    if tactic in ("reduce", "observe"):
        return series
    known = np.isfinite(series)
    older = last_known(known) < 0
    if tactic == "compute":
        return np.where(older, estimate(series, factor.factor.gaps), series)
    first = known.argmax(axis=1)[:, None]
    columns = np.minimum(first + np.arange(_BACKCAST_PERIODS + 1), series.shape[1] - 1)
    earliest = np.take_along_axis(series, columns, axis=1)
    slope = np.nan_to_num(known_mean(np.diff(earliest, axis=1), axis=1))[:, None]
    steps = np.maximum(first - np.arange(series.shape[1]), 0)
    damped = _BACKCAST_DAMPING * (1 - _BACKCAST_DAMPING**steps) / (1 - _BACKCAST_DAMPING)
    trend = 0.0 if factor.factor.kind != "number" else slope * damped
    return np.where(older, earliest[:, :1] - trend, series)
