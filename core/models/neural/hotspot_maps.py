"""The maps that the hotspot network reads. Arrays are days by segments by rows by columns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from core.data.arrays import Floats
from core.data.maps import WEEK
from core.data.smoothing import fading_mean
from core.learning.training import tensor

# How much less each earlier week counts.
_RECENT, _SLOW = 0.3, 0.05
_MEDIAN_WEEKS = 5
# A cell's week must have about this many events before its rise is believed.
_BELIEVED = 30.0
HINTS = 6


class Sample(NamedTuple):
    """One segment on consecutive days. Each part has the samples as its first axis."""

    segment: Tensor
    # The days read and then the days to forecast.
    weekdays: Tensor
    # Days by rows by columns: the counts read, and what earlier weeks made usual for all the days.
    counts: Tensor
    usual: Tensor
    # Days to forecast by hints by rows by columns: ways in which the usual map may be off.
    hints: Tensor


@dataclass(frozen=True, eq=False)
class Maps:
    counts: Tensor
    observed: Tensor
    # These two run a week past the counts. Each day's draws only on days a week or more before.
    usual: Tensor
    other_views: Tensor
    # By origin: by what share the last week ran over the usual, in each cell and in the whole city.
    rises: Tensor
    first_weekday: int

    def sample(self, origins: Tensor, segments: Tensor, window: int, horizon: int) -> Sample:
        """Before the first day, a window repeats that day."""
        steps, own = torch.arange(1 - window, horizon + 1), segments[:, None]
        # Beyond a week ahead, nothing newer is known than for the first week.
        slots = torch.where(steps > WEEK, (steps - 1) % WEEK + 1, steps)
        days = (origins[:, None] + slots).clamp(min=0)
        usual = self.usual[days, own]
        ahead = usual[:, window:, None]
        views = self.other_views[days[:, window:], own] - ahead
        hints = torch.cat([views, ahead * self.rises[origins, None], ahead / 10], dim=2)
        weekdays = (self.first_weekday + origins[:, None] + steps) % WEEK
        return Sample(segments, weekdays, self.counts[days[:, :window], own], usual, hints)


def maps_of(counts: Floats, first_weekday: int) -> Maps:
    recent = _a_week_later(_by_weekday(counts, _RECENT))
    filled = np.where(np.isfinite(counts), counts, recent[: len(counts)])
    slow = _a_week_later(_by_weekday(filled, _SLOW))
    views = [slow, _a_week_later(_median(filled)), _like_days(recent)]
    surprises, expected = (_last_week(x.sum(axis=1)) for x in (filled, recent[: len(counts)]))
    surprises = surprises - expected
    city = surprises.sum((1, 2), keepdims=True) / (expected.sum((1, 2), keepdims=True) + _BELIEVED)
    rises = np.stack(np.broadcast_arrays(surprises / (expected + _BELIEVED) - city, city), axis=1)
    return Maps(
        counts=tensor(filled),
        observed=tensor(np.isfinite(counts)),
        usual=tensor(recent),
        other_views=tensor(np.stack(views, axis=2)),
        rises=tensor(rises.clip(-1, 1)),
        first_weekday=first_weekday,
    )


def _by_weekday(counts: Floats, rate: float) -> Floats:
    means = np.empty(counts.shape)
    for weekday in range(WEEK):
        days = counts[weekday::WEEK]
        means[weekday::WEEK] = fading_mean(days.reshape(len(days), -1).T, rate).T.reshape(
            days.shape
        )
    return means


def _a_week_later(means: Floats) -> Floats:
    """The first week, which has none before it, stands for itself."""
    return np.concatenate([means[:WEEK], means])


def _median(counts: Floats) -> Floats:
    """It ignores the one week with a holiday or a storm."""
    return np.stack(
        [np.median(counts[day::-WEEK][:_MEDIAN_WEEKS], axis=0) for day in range(len(counts))]
    )


def _like_days(usual: Floats) -> Floats:
    """The shape of the weekdays on either side, at this day's total: more past for a quiet cell."""
    days = np.arange(len(usual))
    beside = usual[(days - 1).clip(0)] + usual[np.where(days < WEEK, days + 1, days + 1 - WEEK)]
    totals = [maps.sum(axis=(2, 3), keepdims=True) for maps in (usual, beside)]
    return np.where(totals[1] > 0, beside * totals[0] / np.maximum(totals[1], 1e-9), usual)


def _last_week(days: Floats) -> Floats:
    sums = np.cumsum(np.pad(days, ((WEEK, 0), (0, 0), (0, 0))), axis=0)
    return sums[WEEK:] - sums[:-WEEK]
