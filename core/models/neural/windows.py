"""Windows cut from the series, as tensors, and what a network is asked to make of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from core.data.arrays import Floats, Ints
from core.learning.training import Rows, tensor
from core.models.neural.series import FURTHEST, NetworkSeries

# Many programmes in the same years add little, so only a long series gets more than the fewer.
MOST_ROWS = (4000, 40_000)
RECENCY = 0.93
# In usual changes: below this the absolute error is rounded off.
SOFTNESS = 0.3


class Windows(NamedTuple):
    # Rows by steps, the origin last, by features.
    own: Tensor
    factors: Tensor
    # Rows by horizon by inputs: each delayed factor's known change since the origin.
    coming: Tensor
    # Rows by stages by horizon: the change over the same slots in the last season.
    seasonal: Tensor

    def take(self, rows: Rows) -> Windows:
        return Windows(*(part[rows] for part in self))


def cut_windows(series: NetworkSeries, streams: Ints, origins: Ints, length: int) -> Windows:
    """Before the first period a window shows no change, or for levels, the first one."""
    rows, steps = streams[:, None], origins[:, None] + np.arange(1 - length, 1)
    real = ((steps >= 0) | series.published)[..., None]
    ahead = np.arange(1, series.horizon + 1)
    factors = np.zeros((*steps.shape, len(series.inputs)))
    coming = np.zeros((len(streams), series.horizon, len(series.inputs)))
    for place, one in enumerate(series.inputs):
        own = rows * (len(one.shown) > 1)
        factors[..., place] = one.shown[own, steps.clip(0)]
        later = origins[:, None] + np.minimum(ahead, one.sight)
        coming[..., place] = one.delayed[own, later] - one.delayed[own, origins[:, None]]
    then = origins[:, None] - series.season
    slots = then + ahead % series.season
    seasonal = [
        (stage.levels[rows, slots.clip(0)] - stage.levels[rows, then.clip(0)]) / stage.step
        for stage in series.stages
    ]
    return Windows(
        tensor(series.own[rows, steps.clip(0)] * real),
        tensor(factors * real),
        tensor(np.nan_to_num(coming).clip(-FURTHEST * ahead[:, None], FURTHEST * ahead[:, None])),
        tensor(np.nan_to_num(np.stack(seasonal, axis=1)) * (then >= 0)[..., None]),
    )


def levels_from(series: NetworkSeries, outputs: Floats, streams: Ints, origins: Ints) -> Floats:
    """A network's outputs, rows by stages by horizon, as the stages' levels."""
    if series.published:
        return outputs
    steps = np.array([stage.step for stage in series.stages])
    return _levels(series, streams, origins[:, None]) + outputs * steps[:, None]


@dataclass(frozen=True, eq=False)
class Examples:
    """Past windows with what followed them. Outcomes are rows by stages by horizon."""

    series: NetworkSeries
    windows: Windows
    origins: Ints
    outcomes: Tensor
    # The outputs that would mean "no change".
    unchanged: Tensor
    # Zero where nothing was observed.
    weights: Tensor

    def losses(self, outputs: Tensor, rows: Rows) -> Tensor:
        """For each stage, the weighted mean over these rows."""
        misses, weights = outputs - self.outcomes[rows], self.weights[rows]
        if self.series.published:
            return (misses.square() * weights).sum((0, 2)) / weights.sum((0, 2)).clamp(min=1e-9)
        costs = []
        for place, stage in enumerate(self.series.stages):
            miss = misses[:, place]
            if stage.sparse:
                # Poisson's deviance, whose best forecast is the mean.
                ratio = (self.outcomes[rows][:, place] * stage.step).exp()
                logged = (miss * stage.step).clamp(max=10)
                costs.append(ratio * (logged.expm1() - logged))
            else:
                costs.append((miss.square() + SOFTNESS**2).sqrt())
        total = (torch.stack(costs, dim=1) * weights).sum((0, 2))
        return total / weights.sum((0, 2)).clamp(min=1e-9)

    def against_last_value(self, outputs: Tensor, rows: Rows) -> Tensor:
        """For each stage, the absolute error over that of "no change"."""
        ours, plain = (
            ((values - self.outcomes[rows]).abs() * self.weights[rows]).sum((0, 2))
            for values in (outputs, self.unchanged[rows])
        )
        return ours / plain.clamp(min=1e-9)


def draw_examples(series: NetworkSeries, length: int) -> Examples:
    streams, origins = _cases(series, length)
    later = origins[:, None] + np.arange(1, series.horizon + 1)
    reached = later.clip(max=series.now)
    last, outcomes = _levels(series, streams, origins[:, None]), _levels(series, streams, reached)
    seen = np.stack([stage.observed[streams[:, None], reached] for stage in series.stages], axis=1)
    weights = (seen & (later <= series.now)[:, None] & np.isfinite(last)).astype(float)
    if not series.published:
        steps, logged = np.array([(s.step, s.logged * (1 + s.sparse)) for s in series.stages]).T
        # Errors are counted in students, so large programmes matter more.
        weights *= np.exp(np.nan_to_num(last).clip(0, 40) * logged[:, None] / 2)
        weights *= RECENCY ** ((series.now - reached) / max(1, series.now / 10))[:, None]
        outcomes, last = (outcomes - last) / steps[:, None], 0 * last
    outcomes, last = np.nan_to_num(outcomes), np.nan_to_num(last)
    windows = cut_windows(series, streams, origins, length)
    return Examples(series, windows, origins, tensor(outcomes), tensor(last), tensor(weights))


def _cases(series: NetworkSeries, length: int) -> tuple[Ints, Ints]:
    """Origins with a figure, a period behind them, and a figure to follow."""
    seen = np.any([stage.observed[:, : series.now + 1] for stage in series.stages], axis=0)
    so_far = seen.cumsum(axis=1)
    ahead = np.minimum(np.arange(series.now + 1) + series.horizon, series.now)
    usable = seen & (so_far[:, ahead] > so_far) & (so_far > 1)
    whole = usable & (so_far >= length)
    # The papers use whole windows only, which a short table does not have.
    streams, origins = np.nonzero(whole if series.published and whole.any(0).sum() > 1 else usable)
    most = int(np.clip(series.now, *MOST_ROWS))
    kept = np.sort(np.random.default_rng(0).permutation(len(streams))[:most])
    return streams[kept], origins[kept]


def _levels(series: NetworkSeries, streams: Ints, columns: Ints) -> Floats:
    return np.stack([stage.levels[streams[:, None], columns] for stage in series.stages], axis=1)
