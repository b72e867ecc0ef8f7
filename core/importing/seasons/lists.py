"""A list of applicants with dates, counted by day. Nothing of any one person is kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from core.data.applications import Applications
from core.data.arrays import Ints
from core.importing.layout.labels import firsts, stacked
from core.importing.panel.applicants import Roster, dated_stages
from core.importing.panel.joining import streams_of
from core.importing.panel.records import stack
from core.importing.parsing.stages import kind_of_stage
from core.importing.seasons.dating import dates_of, years_of
from core.project.meaning.logs.events import StageEvents, counts_by_day
from core.text import say


def count_by_day(rosters: Sequence[Roster]) -> Applications | None:
    """The lists' applicants as counts to date. None where the lists have no dates."""
    if not (rosters := [roster for roster in rosters if dated_stages(roster)]):
        return None
    heads, origin = stack([roster.groups_as_records for roster in rosters]), rosters[0].origin
    streams, rows = streams_of(heads)
    years = years_of(stacked([r.groups_as_records.periods for r in rosters]), heads.place)
    starts = np.cumsum([0, *(len(roster.groups_as_records) for roster in rosters)])
    events = [
        StageEvents(stage, rows[start + groups].clip(0), years[start + groups], days, step)
        for roster, start in zip(rosters, starts, strict=False)
        for stage, groups, days, step in _events(roster)
    ]
    place = origin.sheet.place(origin.table.top, origin.table.left)
    unused = {c.name: 0 for r in rosters for c in r.origin.table.having("ignore") if r.is_dated(c)}
    if unused:
        text = say("These columns of dates were not used: {names}.", names=unused)
        origin.inquiry.note(text, place)
    empty = Applications(streams.names, streams.labels, (), ())
    return counts_by_day(empty, events, kind_of_stage, origin.inquiry, place)


def _events(roster: Roster) -> Iterator[tuple[str, Ints, Ints, int]]:
    """Each stage, with the groups and days of those who reach it (1) or leave it (-1)."""
    origin, first, never = roster.origin, firsts(roster.people), np.iinfo(np.int64).max

    def days(index: int) -> Ints:
        """For each person, the earliest."""
        rows, earliest = roster.body.rows, np.full(len(first), never)
        own = dates_of(
            roster.dates(index), origin.source, lambda at: origin.sheet.place(rows[at], index)
        )
        np.minimum.at(earliest, roster.people, np.where(own > 0, own, never))
        return np.where((earliest < never) & roster.listed[first], earliest, 0)

    groups = roster.groups[first]
    left = next((days(c.index) for c in origin.table.having("withdrawal")), np.zeros_like(first))
    for stage, column, net in dated_stages(roster):
        came = (reached := days(column.index)) > 0
        gone = came & (left > 0) & net
        yield stage, groups[came], reached[came], 1
        yield stage, groups[gone], np.maximum(left, reached)[gone], -1
