"""The data with each stream's own level, trend and seasons taken out: as levels or as changes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.arrays import Bools, Floats, known_mean
from core.lags.candidates import Sample

# Quasi-differencing: each entry is one pass that subtracts that share of the previous value.
Memory = tuple[float, ...]
CHANGES: Memory = (1.0,)
LEVELS: Memory = ()
PART_CHANGES: tuple[Memory, ...] = ((0.4,), (0.7,))
# For long series, whose changes may have a momentum of their own.
WITH_MOMENTUM: tuple[Memory, ...] = ((1.0, 0.4), (0.7, 0.4))

MOST_BLOCKS = 40
# In standard deviations. One wild year must not decide a lag.
WILD_TARGET = 3.0
WILD_FACTOR = 5.0
# 80% of normal errors lie within 1.28 standard deviations, which gives a robust scale.
_BULK, _BULK_Z = 0.8, 1.28


@dataclass(frozen=True, eq=False)
class View:
    memory: Memory
    season: int
    # Streams by periods: steadier streams weigh more, and a cell with no target weighs nothing.
    weights: Floats

    def departures(self, values: Floats, wild: float = WILD_FACTOR) -> Floats:
        """Of series in the last two axes, streams by periods. What is missing stays NaN."""
        weights = self.weights if values.shape[-2] > 1 else self.weights.max(axis=0, keepdims=True)
        values = _filtered(values, self.memory)
        values = _centred(np.where(weights > 0, values, np.nan), self.season)
        if wild == np.inf:
            return values
        scale = weights if values.shape[-2] > 1 else 1.0
        reach = wild * np.sqrt(known_mean((values * scale) ** 2, axis=(-2, -1)))[..., None, None]
        reach = reach / np.maximum(scale, 1e-12)
        return np.clip(values, -reach, reach)

    def scores(self, values: Floats) -> Floats:
        """The departures as standard scores, inputs by cells. What is missing is at its mean."""
        present = self.weights > 0
        cells = np.broadcast_to(self.departures(values), (*values.shape[:-2], *present.shape))
        scores = np.nan_to_num(cells[..., present]).reshape(-1, present.sum())
        return scores / np.maximum(scores.std(axis=1, keepdims=True), 1e-6)

    def rows(self, departures: Floats) -> Floats:
        """For each period, one row for all streams together, then each stream's difference from it.

        A factor shared by all streams lives in the first kind of row alone, so it is judged on as
        many observations as there are periods. What is missing is zero, and costs no row.
        """
        squares = self.weights**2
        known = np.isfinite(departures)
        values = np.where(known, departures, 0.0)
        if values.shape[-2] == 1:
            common = values
            own = np.zeros((*values.shape[:-2], self.stride - 1, values.shape[-1]))
        else:
            total = (values * squares).sum(axis=-2, keepdims=True)
            common = total / np.maximum(squares.sum(axis=0), 1e-12)
            own = values - total / np.maximum((known * squares).sum(axis=-2, keepdims=True), 1e-12)
            own *= known * self.weights
        return self._in_blocks(np.concatenate([common, own], axis=-2))

    def reached(self, known: Bools) -> Bools:
        """The rows that these cells, streams by periods, have a part in."""
        own = known & (known.shape[-2] > 1) & (self.weights > 0)
        cells = [known.any(axis=-2, keepdims=True), own[..., : self.stride - 1, :]]
        return self._in_blocks(np.concatenate(cells, axis=-2).astype(float)) > 0

    @property
    def drifts(self) -> bool:
        """Whether the view allows a trend.

        The levels are gone, so a trend in the target needs no factor to explain it.
        """
        return 1.0 in self.memory

    @property
    def stride(self) -> int:
        """Rows in a period."""
        return len(self.weights) + (len(self.weights) > 1)

    @property
    def blocks(self) -> int:
        """How many parts are held out in turn: single periods, or runs of them in a long table."""
        periods = self.weights.shape[1]
        return -(-periods // -(-periods // MOST_BLOCKS))

    @property
    def kinds(self) -> Floats:
        """Two rows of ones and zeros: where the common rows are, and where the streams' own."""
        present = self.weights > 0
        marks = np.zeros((2, self.stride, present.shape[1]))
        marks[0, 0] = present.any(axis=0)
        marks[1, 1:] = present[: self.stride - 1]
        return self._in_blocks(marks)

    @property
    def freedom(self) -> Floats:
        """The independent observations among each kind of row."""
        present = self.weights > 0
        periods, streams = present.any(axis=0).sum(), present.any(axis=1).sum()
        slots = _slots(present.shape[1], self.season)
        return np.array([periods - slots, present.sum() - periods - (streams - 1) * slots]).clip(
            0.0
        )

    def _in_blocks(self, table: Floats) -> Floats:
        spare = -table.shape[-1] % self.blocks
        if spare:
            table = np.concatenate([table, np.zeros((*table.shape[:-1], spare))], axis=-1)
        return np.swapaxes(table, -1, -2).reshape(*table.shape[:-2], -1)


def view_of(sample: Sample, memory: Memory) -> View:
    steps = np.diff(sample.target, axis=1, prepend=np.nan)
    sizes = np.abs(_centred(steps, sample.season))
    usual = np.nan_to_num(known_mean(sizes)) or 1.0
    # A few steps say little about a stream's noise, so it is pulled towards that of the others.
    noise = (np.nansum(sizes, axis=1) + 4 * usual) / (np.isfinite(sizes).sum(axis=1) + 4)
    present = np.isfinite(_filtered(sample.target, memory))
    present &= present.sum(axis=1, keepdims=True) > 1
    return View(memory, sample.season, present * (usual / noise)[:, None])


def tamed(values: Floats) -> Floats:
    """Clip outliers, on a robust scale that they cannot inflate."""
    place = int(_BULK * len(values))
    reach = WILD_TARGET * np.partition(np.abs(values), place)[place] / _BULK_Z
    return values.clip(-reach, reach) if reach > 1e-9 else values


def _filtered(values: Floats, memory: Memory) -> Floats:
    for share in memory:
        earlier, values = values, np.full(values.shape, np.nan)
        values[..., 1:] = earlier[..., 1:] - share * earlier[..., :-1]
    return values


def _slots(periods: int, season: int) -> int:
    return season if periods >= 3 * season else 1


def _centred(values: Floats, season: int) -> Floats:
    slots = _slots(values.shape[-1], season)
    centred = np.empty(values.shape)
    for slot in range(slots):
        part = values[..., slot::slots]
        centred[..., slot::slots] = part - known_mean(part, axis=-1)[..., None]
    return centred
