"""The pattern that returns with every year's terms, week's days or day's hours."""

from __future__ import annotations

import numpy as np

from core.data.arrays import Floats, known_mean
from core.data.periods import Calendar

_FADE = 0.85


def cycles(calendar: Calendar) -> tuple[int, ...]:
    if calendar.step == "hour":
        return (24, 7 * 24)
    return (calendar.season,) if calendar.season > 1 else ()


def seasonal_pattern(levels: Floats, lengths: tuple[int, ...], horizon: int) -> Floats:
    """Streams by periods, horizon included: what each period adds to the stream's level."""
    streams, periods = levels.shape
    pattern = np.zeros((streams, periods + horizon))
    for length in lengths:
        if periods >= length:
            slots = _slots(levels - pattern[:, :periods], length)
            pattern += slots[:, (np.arange(periods + horizon) - periods) % length]
    return pattern


def _slots(levels: Floats, length: int) -> Floats:
    """Each slot's departure from the level around it. Slot 0 follows the last period."""
    streams, periods = levels.shape
    padding = ((0, 0), (-periods % length, 0))
    departures = np.pad(levels - _around(levels, length), padding, constant_values=np.nan)
    by_cycle = departures.reshape(streams, -1, length)
    seen = np.isfinite(by_cycle)
    weights = seen * _FADE ** np.arange(by_cycle.shape[1])[::-1, None]
    slots = np.nansum(by_cycle * weights, axis=1) / np.maximum(weights.sum(axis=1), 1e-9)
    counts = np.maximum(seen.sum(axis=1), 1)
    # A pattern no larger than its own noise is shrunk away.
    scatter = np.nansum((by_cycle - slots[:, None]) ** 2, axis=(1, 2))
    noise = scatter / np.maximum((counts - 1).sum(axis=1), 1) / counts.mean(axis=1)
    trust = np.clip(1 - noise / np.maximum(slots.var(axis=1), 1e-12), 0, 1)
    return trust[:, None] * (slots - slots.mean(axis=1, keepdims=True))


def _around(levels: Floats, length: int) -> Floats:
    """The mean of the whole cycle centred on each period, continued to the ends by its trend."""
    periods = levels.shape[1]
    means = known_mean(np.lib.stride_tricks.sliding_window_view(levels, length, axis=1), axis=2)
    last = periods - length
    place = np.arange(periods) - (length - 1) / 2
    inner = place.clip(0, last)
    centred = (means[:, np.floor(inner).astype(int)] + means[:, np.ceil(inner).astype(int)]) / 2
    slope = np.nan_to_num(known_mean(np.diff(means, axis=1), axis=1))
    return centred + slope[:, None] * (place - inner)
