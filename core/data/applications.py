"""Counts within admissions seasons, by stream, stage and day. A day is a date's ordinal."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, get_args

import numpy as np

from core.data.arrays import Bools, Floats, Ints
from core.data.streams import Label
from core.text import Message, say

# What a stage counts. Empty where its heading does not say.
StageKind = Literal["applications", "offers", "acceptances", "entrants", ""]

WEEKS = 52
# A season that ends this near the usual day has had its end moved. Further off, its readings
# just stopped early or went on late.
MOVED_DAYS = 21
# With this share of the count usually in, what is missing cannot move a plan.
_NEARLY_ALL = 0.98


@dataclass(frozen=True, eq=False)
class SeasonCounts:
    # The year of the intake.
    year: int
    days: Ints
    # Stages by streams by days: the count to date. NaN before a stream's first reading, and after
    # its last if its rows stop early.
    counts: Floats

    def at(self, day: float) -> Floats:
        """Stages by streams, on a straight line between two readings."""
        after = int(self.days.searchsorted(day).clip(max=len(self.days) - 1))
        if after == 0 or day >= self.days[-1]:
            # Before its first reading, a season is taken to have begun one reading earlier.
            gap = self.days[1] - self.days[0] if len(self.days) > 1 else 1
            return self.counts[..., after] * np.clip(1 - (self.days[0] - day) / gap, 0, 1)
        share = (day - self.days[after - 1]) / (self.days[after] - self.days[after - 1])
        before = np.nan_to_num(self.counts[..., after - 1])
        return before + share * (self.counts[..., after] - before)

    @property
    def read(self) -> Bools:
        """Streams by days: whether there is a count."""
        return np.asarray(np.isfinite(self.counts).any(axis=0))

    def until(self, day: int) -> SeasonCounts:
        kept = int(self.days.searchsorted(day, side="right"))
        return replace(self, days=self.days[:kept], counts=self.counts[..., :kept])


@dataclass(frozen=True, eq=False)
class Applications:
    streams: tuple[str, ...]
    labels: tuple[Label, ...]
    # In the order in which an applicant passes them.
    stages: tuple[str, ...]
    seasons: tuple[SeasonCounts, ...]
    # False where the source only numbers its weeks. Week 1 is then put at 1 January.
    dated: bool = True
    # One for each stage.
    kinds: tuple[StageKind, ...] = ()
    # Where the bulk of the latest season's readings end, if that is before the last of them.
    bulk_ends: int | None = None

    @property
    def today(self) -> int:
        """The day that the counts are proposed to stand at."""
        return self.bulk_ends or int(self.seasons[-1].days[-1])

    def until(self, day: int, year: int | None = None) -> Applications:
        """What was known on that day of the season `year`, or of the latest that had begun."""
        begun = [s for s in self.seasons if s.days[0] <= day and s.year <= (year or s.year)]
        return replace(self, seasons=tuple(season.until(day) for season in begun))

    def name_of(self, year: int, day: int) -> Message:
        if self.dated:
            return say("{day}", day=date.fromordinal(day))
        weeks, days = divmod(day - new_year(year), 7)
        return say("week {week}", week=weeks + 1 + (WEEKS + (days > 0) if weeks < 0 else 0))

    def as_table(self) -> list[list[str]]:
        """The counts up to today, a week apart, as an office would keep them."""
        parts = [label for label in self.labels if label.part]
        rows = [[*(label.name for label in parts), "Year", "Date", *self.stages]]
        for season in self.until(self.today).seasons:
            for at in range(len(season.days) - 1, -1, -7):
                when = [str(season.year), date.fromordinal(int(season.days[at])).isoformat()]
                for stream in np.flatnonzero(season.read[:, -1]):
                    counts = (
                        f"{count:.0f}" for count in np.nan_to_num(season.counts[:, stream, at])
                    )
                    rows.append([*(label.members[stream] for label in parts), *when, *counts])
        return rows

    @property
    def finished(self) -> tuple[SeasonCounts, ...]:
        """The seasons that have ended.

        Without the latest season, if the past ones still had some way to go at its last day.
        """
        *past, latest = self.seasons
        if not past:
            return self.seasons
        left = usual_end(past, latest.year, self.dated) - self.today
        final = np.array([s.counts[..., -1] for s in past])
        to_come = final - np.nan_to_num([s.at(end_of(s, past) - left) for s in past])
        to_come, final = (np.nansum(counts, axis=(0, 2)) for counts in (to_come, final))
        done = np.all(np.abs(to_come) <= (1 - _NEARLY_ALL) * final)
        return self.seasons if left <= 0 or done else tuple(past)


def in_funnel_order(
    sizes: Mapping[str, float], kind_of: Callable[[str], StageKind]
) -> tuple[tuple[str, ...], tuple[StageKind, ...]]:
    """The stages and their kinds: by kind where each has its own, or else from the largest down."""
    ranks = {name: get_args(StageKind).index(kind_of(name)) for name in sizes}
    named = all(map(kind_of, sizes)) and len(set(ranks.values())) == len(sizes)
    stages = sorted(sizes, key=lambda name: (0 if named else -sizes[name], ranks[name]))
    kinds = list(map(kind_of, stages))
    if kinds.count("offers") == 2 and "acceptances" not in kinds:
        # "Accepted" may be said of an applicant, but after the offers it is said of an offer.
        kinds[kinds.index("offers", kinds.index("offers") + 1)] = "acceptances"
    return tuple(stages), tuple(kinds)


def tabulated(
    year: int, shape: tuple[int, int], cells: tuple[Ints, Ints], days: Ints, figures: Floats
) -> SeasonCounts:
    """A season from its readings, each in a cell of that `shape`: a stage and a stream."""
    distinct, column = np.unique(days, return_inverse=True)
    counts = np.full((*shape, len(distinct)), np.nan)
    counts[(*cells, column)] = figures
    return SeasonCounts(year, distinct, counts)


def new_year(year: int) -> int:
    return date(year, 1, 1).toordinal()


def usual_end(past: Sequence[SeasonCounts], year: int, dated: bool = True) -> int:
    """The day on which the middle one of the past seasons ended, in the season `year`."""
    middle = sorted(past, key=lambda s: s.days[-1] - new_year(s.year))[len(past) // 2]
    return same_day(int(middle.days[-1]), middle.year, year, dated)


def same_day(day: int, of: int, year: int, dated: bool) -> int:
    """The day in the season `year` that has the date of this one in the season `of`."""
    if not dated:
        # A leap day does not move numbered weeks.
        return day - new_year(of) + new_year(year)
    own = date.fromordinal(day)
    return date(own.year + year - of, own.month, 1).toordinal() + own.day - 1


def end_of(season: SeasonCounts, past: Sequence[SeasonCounts]) -> int:
    usual, last = usual_end(past, season.year), int(season.days[-1])
    return last if abs(last - usual) <= MOVED_DAYS else usual
