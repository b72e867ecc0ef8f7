"""A list of applicants with dates, counted by day. Nothing of any one person is kept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.data.applications import Applications, in_funnel_order, tallied
from core.data.arrays import Bools, Ints
from core.importing.layout.labels import firsts, stacked
from core.importing.panel.applicants import Roster, dated_stages
from core.importing.panel.joining import streams_of
from core.importing.panel.records import stack
from core.importing.parsing.stages import kind_of_stage
from core.importing.seasons.dating import dates_of, years_of
from core.project.meaning.logs.today import span_of, with_today, without_false_seasons
from core.text import say

# Past this many figures, the counts are kept by week and not by day.
_MOST_DAILY = 5_000_000


@dataclass(frozen=True, eq=False)
class _Events:
    """Each is an applicant who reaches a stage, or with a weight of -1, leaves it."""

    stage: str
    # The applicant's position among the records of all the lists.
    records: Ints
    days: Ints
    weight: int


def count_by_day(rosters: Sequence[Roster]) -> Applications | None:
    """None where the lists have no dates."""
    rosters = [roster for roster in rosters if dated_stages(roster)]
    if not rosters:
        return None
    heads = stack([roster.groups_as_records for roster in rosters])
    streams, units = streams_of(heads)
    years = years_of(stacked([r.groups_as_records.periods for r in rosters]), heads.place)
    starts = np.cumsum([0, *(len(roster.groups_as_records) for roster in rosters)]).tolist()
    events = [one for r, start in zip(rosters, starts, strict=False) for one in _events(r, start)]
    sizes = Counter[str]()
    for one in events:
        sizes[one.stage] += one.weight * len(one.records)
    stages, kinds = in_funnel_order(sizes, kind_of_stage)
    records, days = (np.concatenate([getattr(e, f) for e in events]) for f in ("records", "days"))
    stage = np.concatenate([np.full(len(e.days), stages.index(e.stage)) for e in events])
    weights = np.concatenate([np.full(len(e.days), e.weight) for e in events])
    units, years, shape = units.clip(0)[records], years[records], (len(stages), len(streams.names))
    # Those who defer belong to a later year than the season that is under way.
    current = np.median(years[days >= np.quantile(days, 0.99)])
    spans = {y: span_of(days[years == y], y >= current) for y in np.unique(years).tolist()}
    daily = np.prod(shape) * sum(last - first for first, last in spans.values()) <= _MOST_DAILY
    seasons = []
    for year, (first, last) in spans.items():
        own, read = years == year, np.arange(last, first - 1, -1 if daily else -7)[::-1]
        cells = stage[own], units[own]
        seasons.append(tallied(year, cells, days[own], weights[own], shape, read))
    origin = rosters[0].origin
    log = Applications(streams.names, streams.labels, stages, tuple(seasons), kinds=kinds)
    inquiry, place = origin.inquiry, origin.sheet.place(origin.table.top, origin.table.left)
    if unused := [
        c.name for r in rosters for c in r.origin.table.having("ignore") if r.is_dated(c)
    ]:
        text = say("These columns of dates were not used: {names}.", names=dict.fromkeys(unused))
        inquiry.note(text, place)
    return with_today(without_false_seasons(log, inquiry, place), inquiry, place, listed=True)


def _events(roster: Roster, start: int) -> list[_Events]:
    origin, body = roster.origin, roster.body

    def days(index: int) -> Ints:
        """For each person, the earliest."""
        own = dates_of(
            roster.dates(index),
            origin.source,
            lambda row: origin.sheet.place(body.rows[row], index),
        )
        never = np.iinfo(np.int64).max
        earliest = np.full(len(first), never)
        np.minimum.at(earliest, roster.people, np.where(own > 0, own, never))
        return np.where(earliest < never, earliest, 0)

    first = firsts(roster.people)
    listed: Bools = roster.listed[first]
    records = start + roster.groups[first]
    left = next((days(c.index) for c in origin.table.having("withdrawal")), np.zeros_like(first))
    events = []
    for stage, column, net in dated_stages(roster):
        reached = days(column.index)
        came = listed & (reached > 0)
        events.append(_Events(stage, records[came], reached[came], 1))
        if net:
            gone = came & (left > 0)
            events.append(_Events(stage, records[gone], np.maximum(left, reached)[gone], -1))
    return events
