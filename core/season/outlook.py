"""Where the season will end, with its ranges and how well that was known in past seasons."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Floats
from core.errors import InputError
from core.forecasting.forecast import INTERVAL_QUANTILES, Band
from core.season.intake import (
    ceiling,
    final_figures,
    held_by_places,
    no_wider_than,
    past_finals,
    running_streams,
)
from core.season.pace import Estimate, estimate, share_in
from core.season.replay import PastMiss, calibrated, replayed
from core.season.snapshot import SeasonSnapshot
from core.season.study import WHAT_TO_BRING, SeasonStudy
from core.season.yields import SCALE, chance_above
from core.text import say

# A stage has begun once this share of it is usually in.
_BEGUN = 0.05


@dataclass(frozen=True, eq=False)
class SeasonOutlook:
    """Where the season will end. Each array has one figure for each of the season's subtotals."""

    season: SeasonStudy
    snapshot: SeasonSnapshot
    # For each stream. Those that are not running this season end at zero.
    streams: Estimate
    running: Bools
    # For each stream: the most that its places let in, and where it would end without them.
    ceiling: Floats
    demand: Estimate
    deviation: Floats
    past_misses: tuple[PastMiss, ...]

    @property
    def target(self) -> str:
        return self.season.stages[self.season.stage]

    @property
    def counted(self) -> int:
        """The last stage that has counts within the season, up to the target."""
        return min(self.season.stage, len(self.season.applications.stages) - 1)

    @cached_property
    def leading(self) -> int:
        """The last stage that has begun, up to the target."""
        stages = range(self.counted, 0, -1)
        return next((at for at in stages if share_in(self.snapshot, at) >= _BEGUN), 0)

    @cached_property
    def of_leading(self) -> SeasonOutlook:
        """The outlook of the last stage that has begun, which may be this one."""
        if self.leading == self.season.stage:
            return self
        aimed = replace(self.season, aim=self.season.stages[self.leading])
        return outlook_on(aimed, self.snapshot.day, self.snapshot.year)

    def of_stage(self, stage: int) -> Floats:
        """Each stream's final count of another stage."""
        return estimate(self.snapshot, stage).final.round() * self.running

    def so_far(self, stage: int) -> Floats:
        counts = self.snapshot.as_last_read(lambda known: known.now[stage])
        return self.season.subtotals.sums(np.nan_to_num(counts))

    def same_day(self, stage: int) -> Floats:
        """Last season's count by then. NaN where its log was cut short before that."""
        counts = self.snapshot.as_last_read(lambda known: known.then[-1, stage])
        offered = np.isfinite(self.snapshot.past[-1].counts[0]).any(axis=1)
        return self.season.subtotals.whole_sums(np.where(offered, counts, 0)).round()

    @cached_property
    def last_final(self) -> Floats:
        """The last season's final figure, from the yearly table where that has it."""
        season, final = self.season, past_finals(self.season, self.snapshot)[-1]
        offered = np.isfinite(self.snapshot.past[-1].counts[0]).any(axis=1)
        return season.subtotals.whole_sums(np.where(offered, final, np.nan_to_num(final)))

    @cached_property
    def band(self) -> Band:
        point, snapshot = self.season.subtotals.sums(self.streams.final), self.snapshot
        rises = (np.nan_to_num(snapshot.then - snapshot.final)[:, self.counted] <= 0).all()
        floor = self.so_far(self.counted) if rises and self.counted == self.season.stage else 0
        edges = (point + SCALE * np.log(q / (1 - q)) * self.deviation for q in INTERVAL_QUANTILES)
        most = self.season.subtotals.whole_sums(self.ceiling)
        return Band(point, *(edge.clip(np.fmin(floor, point), most).round() for edge in edges))

    @cached_property
    def wanted(self) -> Floats:
        """The wanted intake of each subtotal. NaN where any of its streams has none."""
        own = np.where(self.running, self.season.wanted(self.snapshot), 0)
        on_offer = self.season.subtotals.sums(self.running.astype(float)) > 0
        return np.where(on_offer, self.season.subtotals.whole_sums(own).round(), np.nan)

    @cached_property
    def chance(self) -> Floats:
        """The chance of reaching the wanted intake. A few past seasons cannot make it certain."""
        subtotals, demand, wanted = self.season.subtotals, self.demand, self.wanted - 0.5
        # At its places, what is in doubt is whether enough will come.
        most = subtotals.whole_sums(self.ceiling)
        full = self.band.point >= most
        point = np.where(full, subtotals.sums(demand.final), self.band.point)
        deviation = np.where(full, subtotals.deviations(demand.own, demand.common), self.deviation)
        return (chance_above(wanted, point, deviation) * ~(wanted > most)).clip(0.01, 0.99)

    @cached_property
    def change(self) -> Floats:
        """The change since the outlook of a week before."""
        earlier = self.season.snapshot(self.snapshot.day - 7, self.snapshot.year)
        if earlier is None or earlier.year != self.snapshot.year:
            return self.band.point * np.nan
        found = held_by_places(ceiling(self.season, earlier), final_figures(self.season, earlier))
        return self.band.point - self.season.subtotals.sums(found.final.round())


def outlook_on(
    season: SeasonStudy, day: int | None = None, year: int | None = None
) -> SeasonOutlook:
    """The outlook from what was known on that day, or with none given, today."""
    snapshot = season.snapshot(day, year)
    if snapshot is None:
        begins = season.applications.seasons[1:2]
        if not begins:
            raise InputError(WHAT_TO_BRING)
        first = season.applications.name_of(begins[0].year, int(begins[0].days[0]))
        raise InputError(
            say("An outlook needs a past season, so the first is of {day}.", day=first)
        )
    misses = replayed(season, snapshot)
    demand = calibrated(final_figures(season, snapshot), misses)
    limit = ceiling(season, snapshot).round()
    known = season.known_intake(snapshot) if snapshot.over else None
    if known is not None:
        # The season is over and its result is counted, so nothing is left to foresee.
        open_ = np.isnan(known)
        demand = replace(demand.times(open_), final=np.where(open_, demand.final, known))
        limit = np.fmax(limit, known)
    found = held_by_places(limit, demand)
    found, deviation = no_wider_than(season, snapshot, replace(found, final=found.final.round()))
    return SeasonOutlook(
        season, snapshot, found, running_streams(snapshot), limit, demand, deviation, misses
    )
