"""Tables of counts to date, by programme and week or day."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.applications import Applications, in_funnel_order, tabulated
from core.data.arrays import Bools, Floats, Ints
from core.data.season_days import new_years, seasons_of, strays
from core.errors import InputError
from core.importing.files.limits import check_cells
from core.importing.layout.labels import Labels, combined, constant, firsts, spelled
from core.importing.panel.joining import streams_of
from core.importing.panel.melting import melt
from core.importing.panel.records import Origin, Records, stack
from core.importing.panel.totals import rows_of
from core.importing.panel.values import VariableCells, read_values
from core.importing.parsing import words
from core.importing.parsing.days import read_day
from core.importing.parsing.stages import kind_of_stage
from core.importing.problems import Problem, UnreadableError
from core.importing.seasons.dating import (
    dates_of,
    is_day_of_year,
    number_in,
    numbered_days,
    shared_dates,
    years_of,
)
from core.importing.seasons.stages import (
    LAST_YEAR,
    idle_stages,
    only_stages,
    repeated,
    says_new,
    with_members_apart,
)
from core.project.meaning.logs.readings import counts_to_date
from core.text import say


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
        return seasons_of(self.years, self.days, self.records.numbers, self.dated)

    def take(self, chosen: Bools) -> Readings:
        years = None if self.years is None else self.years[chosen]
        return Readings(self.records.take(chosen), years, self.days[chosen], self.dated)


def readings_of(origin: Origin) -> Readings:
    records, table = only_stages(melt(origin)), origin.table
    if not len(records):
        raise InputError(say("The table has a header but no rows of figures."))
    seasons: Labels | None = records.periods
    heading, stages = "", records.variables
    across = stages.where(is_day_of_year).all()
    if own := records.having("date"):
        when, heading = own[0].labels, own[0].name
    elif across:
        when, stages = stages, constant(table.name, len(records))
    elif stages.where(words.NUMBERED_WEEK.within).all():
        when = stages.mapped(lambda name: words.NUMBERED_WEEK.split(name)[0])
        stages = stages.mapped(
            lambda name: name and (words.NUMBERED_WEEK.split(name)[1] or table.name)
        )
    else:
        when, heading = records.periods, "".join(c.name for c in table.having("period"))
        seasons = constant(table.caption, len(records)) if table.caption else None
    if len(stages.present) == 1 and kind_of_stage(table.name) and not kind_of_stage(stages[0]):
        # Headings such as "2026 entry" name the season, and the title names what is counted.
        stages = constant(table.name, len(records))
    if not when.codes.all():
        place = records.place(int(when.codes.argmin()))
        raise UnreadableError(Problem(say("This count has no date or week. Add it."), place))
    years = None if seasons is None else years_of(seasons, records.period_place)
    side_by_side = own and table.period_row is not None
    shared = is_day_of_year(when[0]) or bool(side_by_side and read_day(when[0]))
    dated = years is None or shared or number_in(when[0]) is None
    if shared and years is not None:
        days = shared_dates(when, years, origin.source, records.place)
    elif dated or years is None:
        days = dates_of(when, origin.source, records.place)
    else:
        years, days = numbered_days(when, heading, years, records.numbers)
    labels = tuple(one for one in records.dimensions if one.role != "date")
    records = replace(records, dimensions=labels, variables=stages)
    readings = _with_last_year(Readings(records, years, days, dated).take(days > 0))
    readings = readings.take(~repeated(readings.records))
    return replace(readings, records=with_members_apart(readings.records))


def _with_last_year(readings: Readings) -> Readings:
    """A column of last year's counts is the past season, if it alone shows how that one ended."""
    records, days, seasons = readings.records, readings.days, readings.seasons
    past, read = records.variables.where(LAST_YEAR.within), np.isfinite(records.numbers)
    if past.all() or not past.any():
        return readings
    ahead = days[past & read].max(initial=0) > days[~past & read].max(initial=0)
    if np.ptp(seasons) or not ahead:
        return readings.take(~past)
    # Each is of the stage in the nearest column to its left.
    own = np.maximum.accumulate(np.where(past, 0, np.arange(len(past))))
    earlier = np.where(past, new_years(seasons) - new_years(seasons - 1), 0)
    records = replace(records, variables=records.variables.take(own))
    return Readings(records, seasons - past, days - earlier, readings.dated)


def read_seasons(origins: Sequence[Origin]) -> tuple[Applications, Records]:
    """The counts to date, and the final figures of the finished seasons as yearly records."""
    parts, origin = list(map(readings_of, origins)), origins[0]
    records, days = stack([one.records for one in parts]), np.concatenate([p.days for p in parts])
    given, dated = [p.years for p in parts if p.years is not None], all(p.dated for p in parts)
    told = np.concatenate(given) if len(given) == len(parts) else None
    years = seasons_of(told, days, records.numbers, dated)
    if dated and (far := strays(years, days)).any():
        text = say("This date lies far from the rest of its season, so its row was left out.")
        origin.inquiry.note(text, records.place(int(far.argmax())))
        records, years, days = records.take(~far), years[~far], days[~far]
    moments = combined(years, days)
    first = firsts(moments)
    named = spelled(list(map(str, range(len(first)))), moments)
    records = rows_of(replace(records, periods=named)).counted
    at = first[np.array([int(m or 0) for m in records.periods.members])[records.periods.codes]]
    years, days = years[at], days[at]
    log, stage, rows = _log_of(records, years, days, dated)
    place = origin.sheet.place(origin.table.body, origin.table.left)
    if not (kept := ~idle_stages(log)[stage]).all():
        names = records.variables.take(~kept).present
        origin.inquiry.note(
            say("Not counts to date, and so left out: {names}.", names=names), place
        )
        records, years = records.take(kept), years[kept]
        log, stage, rows = _log_of(records, years, days[kept], dated)
    found = counts_to_date(log, list(map(says_new, log.stages)), origin.inquiry, place)
    return found, _finals(found, records, stage, rows, years)


def _log_of(
    records: Records, years: Ints, days: Ints, dated: bool
) -> tuple[Applications, Ints, Ints]:
    """The figures as they were typed, with each record's stage and stream."""
    streams, rows = streams_of(records)
    numbers, names = _numbers(records), records.variables
    sums = np.bincount(names.codes, np.nan_to_num(numbers) * (years == years.min()))
    sizes = {name: sums[names.members.index(name)] for name in names.present}
    stages, kinds = in_funnel_order(sizes, kind_of_stage)
    stage = np.array([stages.index(m) if m in stages else 0 for m in names.members])
    stage, rows = stage[names.codes], rows.clip(0)
    _check_repeats(records, combined(stage, rows, years, days), numbers)
    shape, known = (len(stages), len(streams.names)), np.isfinite(numbers)
    longest = int(np.unique(years[firsts(combined(years, days))], return_counts=True)[1].max())
    check_cells(shape[0] * shape[1] * longest, records.origins[0].sheet.name)
    seasons = tuple(
        tabulated(year, shape, (stage[own], rows[own]), days[own], numbers[own])
        for year in np.unique(years[known]).tolist()
        for own in [known & (years == year)]
    )
    if not seasons:
        raise InputError(say("The table has a header but no rows of figures."))
    return Applications(streams.names, streams.labels, stages, seasons, dated, kinds), stage, rows


def _numbers(records: Records) -> Floats:
    column = VariableCells(records.variables[0], records)
    values = read_values(column, [column])
    wrong = np.isfinite(values.numbers) if values.categories else values.numbers < 0
    if wrong.any():
        text = say("This is not a number of people. Correct it, or leave its column out.")
        raise UnreadableError(Problem(text, records.place(int(wrong.argmax()))))
    return values.numbers


def _check_repeats(records: Records, keys: Ints, numbers: Floats) -> None:
    known = np.flatnonzero(np.isfinite(numbers))
    first = known[firsts(codes := combined(keys[known]))][codes]
    if len(clashes := np.flatnonzero(numbers[known] != numbers[first])):
        other = records.place(int(first[clashes[0]])).cell
        text = say("This day has another count in {cell}. Remove one of them.", cell=other)
        raise UnreadableError(Problem(text, records.place(int(known[clashes[0]]))))


def _finals(found: Applications, records: Records, stage: Ints, rows: Ints, years: Ints) -> Records:
    finished = {season.year: season.counts[..., -1] for season in found.finished}
    heads = firsts(combined(stage, rows, years))
    heads = heads[np.isin(years[heads], list(finished))]
    figures = [float(finished[int(years[at])][stage[at], rows[at]]) for at in heads.tolist()]
    cells = np.array([None if np.isnan(figure) else figure for figure in figures], dtype=object)
    distinct, codes = np.unique(years[heads], return_inverse=True)
    return replace(
        records.take(heads), periods=spelled(list(map(str, distinct)), codes), cells=cells
    )
