"""From the dates of single applicants to counts to date."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.applications import Applications, SeasonCounts, StageKind, in_funnel_order
from core.data.arrays import Ints
from core.errors import Place
from core.project.meaning.inquiry import Inquiry
from core.project.meaning.logs.today import (
    LATEST_DAYS,
    STRAGGLERS,
    with_today,
    without_false_seasons,
)

_LONGEST_SEASON = 730
# Past this many figures, the counts are kept by week and not by day.
_MOST_DAILY = 5_000_000


@dataclass(frozen=True, eq=False)
class StageEvents:
    """Applicants who reach a stage, or with a step of -1, leave it."""

    stage: str
    streams: Ints
    years: Ints
    days: Ints
    step: int


def counts_by_day(
    log: Applications,
    events: Sequence[StageEvents],
    kind_of: Callable[[str], StageKind],
    inquiry: Inquiry,
    place: Place,
) -> Applications | None:
    """The empty `log`, filled. None if no applicant has a date."""
    sizes = Counter[str]()
    for one in events:
        sizes[one.stage] += one.step * len(one.days)
    stages, kinds = in_funnel_order(sizes, kind_of)
    columns = [
        np.broadcast_arrays(stages.index(one.stage), one.streams, one.years, one.days, one.step)
        for one in events
    ]
    stage, streams, years, days, steps = np.hstack(columns)
    if not len(days):
        return None
    # Those who defer belong to a later year than the season that is under way.
    current = np.median(years[days >= np.quantile(days, 0.99)])
    spans = {y: _span(days[years == y], y >= current) for y in np.unique(years).tolist()}
    cells = len(stages) * len(log.streams) * sum(last - first for first, last in spans.values())
    seasons = []
    for year, (first, last) in spans.items():
        own, read = (
            years == year,
            np.arange(last, first - 1, -7 if cells > _MOST_DAILY else -1)[::-1],
        )
        moved = np.zeros((len(stages), len(log.streams), len(read)))
        column = read.searchsorted(days[own]).clip(max=len(read) - 1)
        np.add.at(moved, (stage[own], streams[own], column), steps[own])
        begun = (moved > 0).any(axis=0).cumsum(axis=1) > 0
        seasons.append(SeasonCounts(year, read, np.where(begun, moved.cumsum(axis=2), np.nan)))
    log = replace(log, stages=stages, kinds=kinds, seasons=tuple(seasons))
    return with_today(without_false_seasons(log, inquiry, place), inquiry, place, listed=True)


def _span(days: Ints, latest: bool) -> tuple[int, int]:
    """A season's first and last day. The latest runs to the morning of the export."""
    first, last = np.quantile(days, (STRAGGLERS, 1 - STRAGGLERS), method="nearest")
    last = days[days <= last + LATEST_DAYS].max() if latest else last
    return int(max(first, min(last - _LONGEST_SEASON, np.median(days)))), int(last)
