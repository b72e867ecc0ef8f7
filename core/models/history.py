"""The target's past on one scale for all streams, so that one model can be pooled over them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Floats, carry_forward, known_mean
from core.data.smoothing import changes
from core.data.snapshot import Snapshot
from core.factors.gaps import fill_gaps
from core.models.seasons import cycles, seasonal_pattern
from core.models.volatility import tame_wild_periods, volatility

# Older periods say little about the next ones, and would make hourly tables slow.
_PERIODS_KEPT = 120
_CYCLES_KEPT = 8
# In usual changes: where a change is clipped, so that it cannot steer a fit.
_LARGEST_STEP = 4
# e to this power is beyond any count, and far from overflow.
_LARGEST_LEVEL = 40


@dataclass(frozen=True, eq=False)
class History:
    """The target's past, as the models learn from it.

    Its columns are the snapshot's latest, so align other arrays with it from their end.
    """

    # Streams by periods up to the origin: logarithms of counts, or other targets over their typical
    # size. Seasons are taken out, wild periods tamed and gaps filled. NaN before a stream opened.
    levels: Floats
    # Where the level is a real outcome.
    observed: Bools
    # For each stream: its places hold its intake, so that it shows nothing of demand.
    held: Bools
    # Where a figure was too far out to be taken at its word.
    wild: Bools
    # Streams by periods, horizon included.
    seasons: Floats
    # For each stream: what its figures are divided by, and its level's usual one-period change.
    sizes: Floats
    volatility: Floats
    # For each stream, how far its last level lies from its last figure because that was wild.
    doubt: Floats
    count: bool

    @property
    def periods(self) -> int:
        return self.levels.shape[1]

    @property
    def horizon(self) -> int:
        return self.seasons.shape[1] - self.periods

    @property
    def span(self) -> slice:
        """These periods and the horizon, among a snapshot's."""
        return slice(-self.periods - self.horizon, None)

    @property
    def future(self) -> slice:
        return slice(-self.horizon, None)

    @property
    def learnable(self) -> Bools:
        """The levels that a pooled model may learn from."""
        return self.observed & ~self.held[:, None]

    @property
    def steps(self) -> Floats:
        """The observed changes of level, clipped so that no single one steers a fit."""
        limit = _LARGEST_STEP * self.volatility[:, None]
        return np.where(self.observed, changes(self.levels).clip(-limit, limit), np.nan)

    @cached_property
    def importance(self) -> Floats:
        """Each stream's weight in a pooled fit: errors are counted in students, so size matters."""
        size = np.exp(self.levels[:, -1]) if self.count else self.sizes
        return np.sqrt(size * self.volatility)

    def scaled(self, values: Floats) -> Floats:
        """From forecasts, streams by horizon, to levels."""
        return _scaled(values, self.sizes, self.count) - self.seasons[:, self.periods :]

    def restored(self, levels: Floats) -> Floats:
        """From levels, streams by horizon, to forecasts."""
        values = levels + self.seasons[:, self.periods :]
        return (
            np.expm1(values.clip(0, _LARGEST_LEVEL)) if self.count else values * self.sizes[:, None]
        )

    def grown(self, change: Floats) -> Floats:
        """The forecasts that follow from a change of level since the origin."""
        return self.restored(self.levels[:, -1:] + change)


def history_of(snapshot: Snapshot) -> History:
    lengths = cycles(snapshot.calendar)
    first = int(np.isfinite(snapshot.target).any(axis=0).argmax())
    kept = max(_PERIODS_KEPT, _CYCLES_KEPT * max(lengths, default=1), 4 * snapshot.horizon)
    first = max(first, snapshot.now + 1 - kept)
    sizes = np.sqrt(known_mean(snapshot.target**2, axis=1))
    sizes = np.where(snapshot.count | (sizes == 0), 1.0, sizes)
    scaled = _scaled(snapshot.target, sizes, snapshot.count)
    recent = scaled[:, first:].copy()
    observed = np.isfinite(recent)
    # A stream that has been silent for all the kept periods still has a last figure.
    recent[:, 0] = carry_forward(scaled[:, : first + 1])[:, -1]
    seasons = seasonal_pattern(np.where(observed, recent, np.nan), lengths, snapshot.horizon)
    plain = recent - seasons[:, : recent.shape[1]]
    usual = volatility(np.where(observed, plain, np.nan), snapshot.count)
    filled = carry_forward(fill_gaps(plain, "line"))
    tamed, wild = tame_wild_periods(filled, usual)
    return History(
        levels=tamed,
        observed=observed & ~wild,
        held=snapshot.held,
        wild=observed & wild,
        seasons=seasons,
        sizes=sizes,
        volatility=usual,
        doubt=np.abs(filled - tamed)[:, -1],
        count=snapshot.count,
    )


def _scaled(values: Floats, sizes: Floats, count: bool) -> Floats:
    return np.log1p(values) if count else values / sizes[:, None]
