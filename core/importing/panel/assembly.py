"""From the tables' records to the panel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from core.data.arrays import Bools, Floats, Ints, spanned
from core.data.panel import Panel, Variable
from core.data.periods import Calendar
from core.errors import InputError, Place
from core.importing.files.limits import MOST_CELLS
from core.importing.layout.labels import combined, firsts
from core.importing.panel.joining import NO_STREAM, by_members, join, streams_of
from core.importing.panel.records import Records, stack
from core.importing.panel.repeats import ask, rule_of, settle
from core.importing.panel.values import Values, VariableCells, read_values
from core.importing.parsing.calendars import PeriodError, Timeline, find_timeline
from core.importing.parsing.words import fold
from core.importing.problems import Problem, Remedy, UnreadableError
from core.project.questions import answer_options
from core.project.sources import Source
from core.text import Message, say


@dataclass(frozen=True, eq=False)
class _Grid:
    streams: tuple[str, ...]
    calendar: Calendar
    start: int
    length: int
    sheets: tuple[str, ...]

    def subject(self, stream: int, column: int) -> Message:
        period = self.calendar.label(self.start + column)
        if stream == NO_STREAM:
            return say("{period}", period=period)
        return say("{name!q} in {period}", name=self.streams[stream], period=period)


def assemble(
    counts: Records, factors: Sequence[Records] = (), earlier: Panel | None = None
) -> Panel:
    """The panel that the records make.

    Names keep the spelling that they had `earlier`, since the user's choices go by name.
    """
    counts = counts.take(np.not_equal(counts.cells, np.array(None)) | ~_across(counts))
    if not len(counts):
        raise _no_figures(counts)
    streams, rows = streams_of(counts, earlier.streams if earlier else ())
    tables, reached = [replace(counts, dimensions=())], [rows]
    for table in (by_members(one, streams) for one in factors):
        entries, own = join(table, streams)
        tables.append(replace(table, dimensions=()).take(entries))
        reached.append(own)
    calendar, pairs = _periods(tables)
    records = stack([table.take(at) for table, (at, _) in zip(tables, pairs, strict=True)])
    rows = np.concatenate([own[at] for own, (at, _) in zip(reached, pairs, strict=True)])
    periods = np.concatenate([own for _, own in pairs])
    names = combined(records.variables.codes)
    grid = _grid(streams.names, calendar, periods, records, int(names.max()) + 1)
    periods = periods - grid.start
    spellings = {fold(name): name for name in (earlier.names if earlier else ())}
    order = np.argsort(names, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(names[order])) + 1)
    columns = [
        VariableCells(spellings.get(fold(name), name), records.take(group))
        for name, group in zip(records.variables.take(firsts(names)).texts, groups, strict=True)
    ]
    variables: list[Variable] = []
    problems: list[Problem] = []
    for column, group in zip(columns, groups, strict=True):
        try:
            values = read_values(column, columns)
            if not np.isnan(values.numbers).all():
                variables += _variables(column, values, grid, rows[group], periods[group])
        except UnreadableError as error:
            # One question about repeated rows is enough: the answer holds for every variable.
            asked = any(problem.option for problem in problems)
            problems += [p for p in error.problems if not (asked and p.option)]
    if problems:
        raise UnreadableError(*problems)
    if all(variable.categories for variable in variables):
        raise _no_figures(counts)
    listed = np.zeros((len(grid.streams), grid.length), dtype=bool)
    present = np.flatnonzero((rows[: len(counts)] != NO_STREAM) | (grid.streams == ("",)))
    listed[rows[present], periods[present]] = True
    return Panel(
        streams=grid.streams,
        faculties=streams.members("faculty"),
        calendar=calendar,
        start=grid.start,
        variables=tuple(variables),
        listed=listed,
        sheets=grid.sheets,
        labels=streams.labels,
    )


def timeline_of(records: Records) -> Timeline:
    order = max(origin.source.dates for origin in records.origins)
    try:
        return find_timeline(records.periods.present, order)
    except PeriodError as error:
        entry = int(np.argmax(records.periods.codes == records.periods.members.index(error.label)))
        source, place = records.origin(entry).source, records.period_place(entry)
        raise period_problem(error, source, place) from error


def period_problem(error: PeriodError, source: Source, place: Place) -> UnreadableError:
    if not error.order_is_open:
        return UnreadableError(Problem(error.message, place))
    answers = (
        Remedy(say("The day comes first"), source.but(dates="day-first")),
        Remedy(say("The month comes first"), source.but(dates="month-first")),
    )
    option = answer_options("dates", {one.source.dates: one.label for one in answers})
    return UnreadableError(Problem(error.message, place, answers, option))


def periods_in(timeline: Timeline, records: Records) -> Ints:
    numbers = [timeline.periods.get(member, 0) for member in records.periods.members]
    return np.array(numbers, np.int64)[records.periods.codes]


def _periods(tables: Sequence[Records]) -> tuple[Calendar, list[tuple[Ints, Ints]]]:
    """For each table, pairs of a record and a period. A yearly factor reaches each of its terms."""
    terms = len(timeline_of(tables[0]).calendar.months)
    yearly = {
        table: own
        for table in tables[1:]
        if terms and len(table) and (own := timeline_of(table)).calendar.step == "year"
    }
    timeline = timeline_of(stack([table for table in tables if table not in yearly]))
    folded = {fold(text): period for text, period in timeline.periods.items()}
    terms, pairs = timeline.calendar.season, []
    for table in tables:
        if table in yearly:
            periods = terms * periods_in(yearly[table], table)[:, None] + np.arange(terms)
            pairs.append((np.repeat(np.arange(len(table)), terms), periods.ravel()))
        else:
            numbers = np.array([folded.get(fold(text), 0) for text in table.periods.members])
            pairs.append((np.arange(len(table)), numbers[table.periods.codes]))
    return timeline.calendar, pairs


def _across(records: Records) -> Bools:
    """The records of tables in which an empty cell is no row at all."""
    tables = [origin.table for origin in records.origins]
    across = [table.period_row is not None or table.programme_row is not None for table in tables]
    return np.array(across)[records.places[:, 0]]


def _no_figures(counts: Records) -> InputError:
    origin = counts.origins[0]
    source, table = origin.source, origin.table
    if (table.having("value") or not table.having("period")) and not any(counts.cells):
        return InputError(say("The table has a header but no rows of figures."))
    listed = source.with_table(table, table.but(role="applicants"))
    return UnreadableError(
        Problem(
            say("This table has no column of figures."),
            origin.sheet.place(table.top, table.left),
            (Remedy(say("Count the rows: each is one applicant"), listed),),
            say("If each row is one applicant, pass --repeats count."),
        )
    )


def _grid(
    streams: tuple[str, ...], calendar: Calendar, periods: Ints, records: Records, variables: int
) -> _Grid:
    start, length = int(periods.min()), int(periods.max() - periods.min()) + 1
    if len(streams) * length * variables > MOST_CELLS:
        raise InputError(
            say(
                "{streams:,} programmes by {periods:,} periods by {variables:,} variables is more "
                "than {most:,} values, which is the limit. Check the programme and period columns.",
                streams=len(streams),
                periods=length,
                variables=variables,
                most=MOST_CELLS,
            )
        )
    sheets = tuple(dict.fromkeys(origin.sheet.title for origin in records.origins))
    return _Grid(streams, calendar, start, length, sheets)


def _variables(
    column: VariableCells, values: Values, grid: _Grid, streams: Ints, periods: Ints
) -> Iterator[Variable]:
    """More than one where the user keeps both of the figures that a period has."""
    keys = (streams + 1) * grid.length + periods
    for version in count(1):
        at, numbers, clash = settle(column, values, keys)
        if clash:
            subject = grid.subject(streams[clash[1]], periods[clash[1]])
            raise UnreadableError(ask(column, clash, subject, keys[~np.isnan(values.numbers)]))
        variable = _variable(column, grid, at, numbers, streams[at], periods[at])
        name = column.name if version == 1 else f"{column.name} ({version})"
        yield replace(variable, name=name, categories=values.categories)
        values = replace(values, numbers=values.numbers.copy())
        values.numbers[at] = np.nan
        if rule_of(column) != "both" or np.isnan(values.numbers).all():
            return


def _variable(
    column: VariableCells, grid: _Grid, at: Ints, numbers: Floats, streams: Ints, periods: Ints
) -> Variable:
    """`at` are the positions, among the column's cells, that the `numbers` came from."""
    records = column.records
    places = records.places[at]
    places[:, 0] = np.array([grid.sheets.index(o.sheet.title) for o in records.origins])[
        places[:, 0]
    ]
    common = streams == NO_STREAM
    shape = (1 if common.all() else len(grid.streams), grid.length)
    table, cells = np.full(shape, np.nan), np.full((*shape, 3), -1, np.int64)
    table[streams[~common], periods[~common]] = numbers[~common]
    cells[streams[~common], periods[~common]] = places[~common]
    if common.any():
        # Rows with no programme may carry a factor's older history, if all programmes share it.
        differs = np.fmax.reduce(table) > np.fmin.reduce(table)
        taken = np.fmax.reduce(table)[periods[common]]
        if differs.any() or (np.isfinite(taken) & (taken != numbers[common])).any():
            text = say(
                "This figure of {name!q} has no programme. Name it in this row.", name=column.name
            )
            raise UnreadableError(Problem(text, records.place(int(at[common][0]))))
        table[:, periods[common]], cells[:, periods[common]] = numbers[common], places[common]
    if records.origin(0).table.role == "applicants":
        # No row for a year between a stream's first and last means that nobody applied.
        known = np.isfinite(table)
        table[spanned(known) & ~known & known.any(axis=0)] = 0
    return Variable(column.name, table, cells=cells)
