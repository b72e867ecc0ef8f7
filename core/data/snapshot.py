"""What was known at one origin. Whatever learns gets this, never the panel."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Floats, Ints, carry_forward
from core.data.panel import Variable
from core.data.periods import Calendar

# A stream is tiny under this many students a year: chance alone then moves it by over half.
TINY = 3
# With fewer tiny streams, what rounding each one loses comes to a student or two.
MANY_TINY = 10
# A stream is held by its places if its intake was within these shares of them in three periods of
# four. Some of the admitted never come, and offices admit a few more for that. Set by judgement.
FILLED, _MOSTLY = (0.9, 1.05), 0.75
# The default horizon. Yearly weights and ranges are learned from errors this far ahead, whatever
# the horizon is, so that asking for more years or fewer changes no year's figure.
JUDGED_YEARS = 3


@dataclass(frozen=True, eq=False)
class Snapshot:
    # Only streams with at least one figure by the origin.
    streams: tuple[str, ...]
    calendar: Calendar
    # The period of column 0, in the target and the factors alike.
    start: int
    origin: int
    horizon: int
    target_name: str
    # Streams by periods up to the origin. NaN before opening, in gaps and in excluded periods.
    target: Floats
    # Whether the target is whole and never negative.
    count: bool
    # Streams by periods up to the origin: whether it was on offer then, and so wanted a forecast.
    offered: Bools
    # The factors in use. They run `horizon` columns past the origin, NaN unless already decided.
    factors: tuple[Variable, ...]
    # Every target of the project in the user's order, this one included, up to the origin.
    stages: tuple[Variable, ...]
    # Streams by periods, horizon included, as places are decided ahead. NaN where none are given.
    places: Floats

    @property
    def now(self) -> int:
        """The origin's column."""
        return self.origin - self.start

    @property
    def judged(self) -> int:
        """How many periods ahead the errors count towards weights and ranges."""
        return JUDGED_YEARS if self.calendar.step == "year" else self.horizon

    @property
    def on_offer(self) -> Bools:
        """For each stream, at the origin."""
        return self.offered[:, -1]

    @cached_property
    def held(self) -> Bools:
        """The streams whose intake shows their places, and so says nothing of any factor.

        Where that is true of all, none is set apart.
        """
        places, (low, high) = self.places[:, : self.now + 1], FILLED
        filled = (self.target >= low * places) & (self.target <= high * places)
        held = filled.sum(axis=1) >= _MOSTLY * np.isfinite(self.target).sum(axis=1)
        return held & ~held.all()

    def rows_of(self, earlier: Snapshot) -> Ints:
        """Where an earlier snapshot's streams are in this one."""
        row_of = {stream: row for row, stream in enumerate(self.streams)}
        return np.array([row_of[stream] for stream in earlier.streams], dtype=np.int64)

    def on_offer_at(self, origins: Sequence[int]) -> Bools:
        """Earlier origins by streams by 1."""
        return self.offered[:, self._columns(origins)].swapaxes(0, 1)

    def last_figures(self, origins: Sequence[int]) -> Floats:
        """Earlier origins by streams by 1."""
        return carry_forward(self.target)[:, self._columns(origins)].swapaxes(0, 1)

    def outcomes(self, origins: Sequence[int]) -> Floats:
        """Earlier origins by streams by horizon: what followed, for the streams then on offer."""
        columns = self._columns(origins) + np.arange(1, self.horizon + 1)
        followed = np.where(columns <= self.now, self.target[:, columns.clip(max=self.now)], np.nan)
        return np.where(self.on_offer_at(origins), followed.swapaxes(0, 1), np.nan)

    def _columns(self, origins: Sequence[int]) -> Ints:
        return np.array(origins, dtype=np.int64)[:, None] - self.start
