"""A finished forecast, as plain values: the window holds it and the project file stores it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.arrays import Floats, Ints
from core.data.periods import Calendar
from core.text import Text, joined, say, say_count

TOTAL = say("Total")
UNPROVEN = say("Unproven factors")
PLACES = say("Places")
# As many programmes as fit in front of a note on one line.
_MOST_NAMED = 3
# The ends of the 80% and of the 95% prediction interval.
INTERVAL_QUANTILES = (0.1, 0.9, 0.025, 0.975)


@dataclass(frozen=True, eq=False)
class Band:
    """A figure with its 80% and 95% ranges. All five have one shape."""

    point: Floats
    lo80: Floats
    hi80: Floats
    lo95: Floats
    hi95: Floats

    @staticmethod
    def around(point: Floats, paths: Floats) -> Band:
        """The ranges of these paths around the point.

        `paths` has one more axis than `point`, in front.
        """
        lo80, hi80, lo95, hi95 = np.quantile(paths, INTERVAL_QUANTILES, 0, method="nearest")
        low, high = np.minimum((lo80, lo95), point), np.maximum((hi80, hi95), point)
        return Band(point, low[0], high[0], low[1], high[1])

    @property
    def figures(self) -> tuple[Floats, ...]:
        return self.point, self.lo80, self.hi80, self.lo95, self.hi95


@dataclass(frozen=True, eq=False)
class Contribution:
    # A factor that acts, with the lag that the search gave it; or `UNPROVEN` or `PLACES`.
    factor: Text
    lag: int | None
    # Streams by horizon, in the target's own terms.
    amount: Floats
    # Streams by horizon: the delay line's provenance of the factor's values.
    provenance: Ints


@dataclass(frozen=True, eq=False)
class Group:
    """A programme, a faculty or the total."""

    name: Text
    rows: tuple[int, ...]
    # The total of the streams that were on offer in each period, closed ones included.
    history: Floats


@dataclass(frozen=True)
class Note:
    text: Text
    # The programmes that it concerns; empty where it concerns all.
    streams: tuple[str, ...] = ()

    @property
    def message(self) -> Text:
        # "And 1 more" would be no shorter than its name.
        named = _MOST_NAMED + (len(self.streams) == _MOST_NAMED + 1)
        names, others = joined(self.streams[:named], ", "), len(self.streams) - named
        if others > 0:
            return say_count(
                "{names} and {count} more: {note}",
                "{names} and {count} more: {note}",
                others,
                names=names,
                note=self.text,
            )
        return (
            say("{names}: {note}", names=names, note=self.text) if any(self.streams) else self.text
        )

    def __str__(self) -> str:
        return str(self.message)


@dataclass(frozen=True)
class Weight:
    model: str
    share: float


@dataclass(frozen=True, eq=False)
class Limits:
    """What places do to a forecast: each path's intake is the lesser of demand and capacity."""

    # Streams by horizon. NaN where none limit the stream.
    places: Floats
    # Paths by streams by horizon: who would come if there were room for all.
    demand: Floats
    # And how many the places let in, after overbooking and those who never come. May be infinite.
    capacity: Floats


@dataclass(frozen=True, eq=False)
class Forecast:
    target: str
    model: str
    calendar: Calendar
    origin: int
    count: bool
    # The programmes on offer after the origin.
    streams: tuple[str, ...]
    faculties: tuple[str, ...]
    # Streams by periods, ending at the origin.
    history: Floats
    # Each stream's latest figure; zero for a new programme.
    last: Floats
    # Streams by horizon.
    point: Floats
    # Paths by streams by horizon. One path is one future of all programmes together.
    paths: Floats
    # The total first, then each faculty.
    totals: tuple[Group, ...]
    contributions: tuple[Contribution, ...]
    weights: tuple[Weight, ...]
    notes: tuple[Note, ...]
    # None where the forecast knows no places.
    limits: Limits | None = None

    @property
    def periods(self) -> range:
        return range(self.origin + 1, self.origin + 1 + self.point.shape[1])

    @property
    def past_periods(self) -> range:
        return range(self.origin + 1 - self.history.shape[1], self.origin + 1)

    @cached_property
    def band(self) -> Band:
        return Band.around(self.point, self.paths)

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        """The totals, then each programme. A single series is its own total."""
        own = [Group(stream, (row,), self.history[row]) for row, stream in enumerate(self.streams)]
        return self.totals if self.streams == ("",) else (*self.totals, *own)

    @cached_property
    def group_band(self) -> Band:
        """Groups by horizon."""
        totals = zip(*(self.summed(group.rows).figures for group in self.totals), strict=True)
        stacked = (
            np.vstack([*sums, own]) for sums, own in zip(totals, self.band.figures, strict=True)
        )
        return Band(*(figure[: len(self.groups)] for figure in stacked))

    def summed(self, rows: Sequence[int]) -> Band:
        """The sum over these streams, with a range that allows for their moving together."""
        picked = list(rows)
        return Band.around(self.point[picked].sum(axis=0), self.paths[:, picked].sum(axis=1))
