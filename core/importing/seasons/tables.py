"""Tables of counts to date, by programme and week or day."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.applications import Applications, SeasonCounts
from core.data.arrays import Bools, Floats, Ints, carry_forward
from core.errors import InputError
from core.importing.files.limits import check_cells
from core.importing.layout.labels import Labels, combined, constant, firsts, spelled
from core.importing.panel.joining import streams_of
from core.importing.panel.melting import melt
from core.importing.panel.records import Origin, Records, stack
from core.importing.panel.totals import rows_of
from core.importing.panel.values import Cells, read_values
from core.importing.parsing import words
from core.importing.parsing.measures import STAGES, is_rate_or_price, measure_of
from core.importing.problems import Problem, UnreadableError
from core.importing.seasons.dating import (
    dates_of,
    number_in,
    numbered_days,
    years_by_date,
    years_of,
)
from core.text import say

# Withdrawals never take away this share of a count to date.
_MOST_WITHDRAWN = 0.5


@dataclass(frozen=True, eq=False)
class Readings:
    """Records whose variables are stages, with the season and the day of each."""

    records: Records
    # None where only the dates tell the seasons apart.
    years: Ints | None
    days: Ints
    dated: bool

    @property
    def seasons(self) -> Ints:
        return years_by_date(self.days, self.records.numbers) if self.years is None else self.years


def readings_of(origin: Origin) -> Readings:
    records, table = melt(origin), origin.table
    records = records.take(~records.variables.where(is_rate_or_price))
    if not len(records):
        raise InputError(say("The table has a header but no rows of figures."))
    seasons: Labels | None = records.periods
    heading, stages = "", records.variables
    if own := records.having("date"):
        when, heading = own[0].labels, own[0].name
    elif stages.where(_names_week).all():
        when = stages.mapped(lambda name: words.NUMBERED_WEEK.split(name)[0])
        stages = stages.mapped(
            lambda name: name and (words.NUMBERED_WEEK.split(name)[1] or table.name)
        )
    else:
        when, heading = records.periods, "".join(c.name for c in table.having("period"))
        seasons = constant(table.caption, len(records)) if table.caption else None
    if not when.codes.all():
        place = records.place(int(when.codes.argmin()))
        raise UnreadableError(Problem(say("This count has no date or week. Add it."), place))
    years = None if seasons is None else years_of(seasons, records.period_place)
    dated = years is None or number_in(when[0]) is None
    days = (
        dates_of(when, origin.source, records.place)
        if dated or years is None
        else numbered_days(when, heading, years)
    )
    labels = tuple(one for one in records.dimensions if one.role != "date")
    return Readings(replace(records, dimensions=labels, variables=stages), years, days, dated)


def read_seasons(origins: Sequence[Origin]) -> tuple[Applications, Records]:
    """Also the final figures of the finished seasons, as yearly records."""
    parts = list(map(readings_of, origins))
    records, days = stack([one.records for one in parts]), np.concatenate([p.days for p in parts])
    given = [one.years for one in parts if one.years is not None]
    years = (
        np.concatenate(given) if len(given) == len(parts) else years_by_date(days, records.numbers)
    )
    moments = combined(years, days)
    first = firsts(moments)
    named = spelled(list(map(str, range(len(first)))), moments)
    records = rows_of(replace(records, periods=named)).counted
    at = first[np.array([int(m or 0) for m in records.periods.members])[records.periods.codes]]
    years, days = years[at], days[at]
    streams, units = streams_of(records)
    numbers, stages = _numbers(records), _in_order(records, years == years.min())
    stage = np.array([stages.index(m) if m in stages else 0 for m in records.variables.members])
    stage, units = stage[records.variables.codes], units.clip(0)
    _check_repeats(records, combined(stage, units, at), numbers)
    seasons = []
    for year in np.unique(years[np.isfinite(numbers)]).tolist():
        own = (years == year) & np.isfinite(numbers)
        distinct, column = np.unique(days[own], return_inverse=True)
        check_cells(len(stages) * len(streams.names) * len(distinct), origins[0].sheet.name)
        counts = np.full((len(stages), len(streams.names), len(distinct)), np.nan)
        counts[stage[own], units[own], column] = numbers[own]
        seasons.append(SeasonCounts(year, distinct, counts))
    if not seasons:
        raise InputError(say("The table has a header but no rows of figures."))
    weekly = _are_new_each_time(seasons, origins[0])
    seasons = [replace(one, counts=_to_date(one.counts, weekly)) for one in seasons]
    dated = all(one.dated for one in parts)
    found = Applications(streams.names, streams.labels, tuple(stages), tuple(seasons), dated)
    return found, _finals(found, records, stage, units, years)


def _names_week(name: str) -> bool:
    return words.NUMBERED_WEEK.within(name)


def _numbers(records: Records) -> Floats:
    column = Cells(records.variables[0], records)
    values = read_values(column, [column])
    wrong = np.isfinite(values.numbers) if values.categories else values.numbers < 0
    if wrong.any():
        text = say("This is not a number of people. Correct it, or leave its column out.")
        raise UnreadableError(Problem(text, records.place(int(wrong.argmax()))))
    return values.numbers


def _in_order(records: Records, first: Bools) -> list[str]:
    """As the `first` season's funnel narrows. Where two are alike in size, their names decide."""
    names = records.variables
    sums = np.bincount(names.codes, np.nan_to_num(records.numbers) * first, len(names.members))
    ranks = {name: rank for rank, name in enumerate(STAGES)}
    sizes = dict(zip(names.members, sums.tolist(), strict=True))
    return sorted(names.present, key=lambda name: (-sizes[name], ranks.get(measure_of(name), 0)))


def _check_repeats(records: Records, keys: Ints, numbers: Floats) -> None:
    known = np.flatnonzero(np.isfinite(numbers))
    first = known[firsts(codes := combined(keys[known]))][codes]
    if len(clashes := np.flatnonzero(numbers[known] != numbers[first])):
        other = records.place(int(first[clashes[0]])).cell
        text = say("This day has another count in {cell}. Remove one of them.", cell=other)
        raise UnreadableError(Problem(text, records.place(int(known[clashes[0]]))))


def _are_new_each_time(seasons: Sequence[SeasonCounts], origin: Origin) -> bool:
    totals = [np.nansum(carry_forward(one.counts[0]), axis=0) for one in seasons[:-1] or seasons]
    if sum(t[-1] for t in totals) >= (1 - _MOST_WITHDRAWN) * sum(t.max() for t in totals):
        return False
    asked = say("These counts fall towards each season's end. What does each figure count?")
    choices = {"new": say("Those who came in that week or day"), "to-date": say("All so far")}
    place = origin.sheet.place(origin.table.body, origin.table.left)
    return origin.inquiry.choose("season counts", asked, place, choices, "all") == "new"


def _to_date(counts: Floats, weekly: bool) -> Floats:
    """A count stands until the next reading. A stage with none yet stands at nobody."""
    flat = counts.reshape(-1, counts.shape[-1])
    counts = (np.nancumsum(flat, axis=1) if weekly else carry_forward(flat)).reshape(counts.shape)
    begun = np.isfinite(flat).reshape(counts.shape).any(axis=0).cumsum(axis=1) > 0
    return np.where(begun, np.nan_to_num(counts), np.nan)


def _finals(
    found: Applications, records: Records, stage: Ints, units: Ints, years: Ints
) -> Records:
    finished = {season.year: season.counts[..., -1] for season in found.finished}
    heads = firsts(combined(stage, units, years))
    heads = heads[np.isin(years[heads], list(finished))]
    figures = [float(finished[int(years[at])][stage[at], units[at]]) for at in heads.tolist()]
    cells = np.array([None if np.isnan(figure) else figure for figure in figures], dtype=object)
    distinct, codes = np.unique(years[heads], return_inverse=True)
    return replace(
        records.take(heads), periods=spelled(list(map(str, distinct)), codes), cells=cells
    )
