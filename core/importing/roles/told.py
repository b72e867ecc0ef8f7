"""The readings of a file that add up to a total which the user knows. No words are needed.

The candidates are structural: a sheet or table, a column or its siblings, and a part of the tree
of rows. None is a free choice of cells, since some such choice would always fit.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Bools, Floats
from core.data.periods import Calendar
from core.errors import InputError
from core.importing.files.sheets import Sheet
from core.importing.layout.drafts import UNNAMED
from core.importing.options import Roles
from core.importing.panel.assembly import periods_in, timeline_of
from core.importing.panel.kinds import kind_of_heading
from core.importing.panel.records import Origin, Records
from core.importing.panel.tables import Counted, read_tables
from core.importing.panel.targets import similarity
from core.importing.panel.totals import RowTree, rows_of
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.plan_sheets.headings import scale_of_count
from core.importing.problems import UnreadableError
from core.importing.roles.choice import find_tables
from core.project.kinds import NO_INTAKE
from core.project.sources import Source, Table

# One member of a label with more than this is a programme, and no reading of the table.
_MOST_MEMBERS = 12
# No table holds its students more often than this, in totals and repeats.
_MOST_TIMES = 20
# Of the error that rounding each figure leaves in their sum.
_DEVIATIONS = 2.5


@dataclass(frozen=True, eq=False)
class Reading:
    source: Source
    # The columns that are added up.
    columns: tuple[str, ...]
    total: float
    fits: bool


def spans(calendar: Calendar, year: int) -> list[list[int]]:
    """The periods that a year's total may be of: each term, the calendar year, the academic one."""
    if not calendar.months:
        return [[year]]
    terms = list(range(year * calendar.season, (year + 1) * calendar.season))
    years = [list(range(first, first + len(terms))) for first in terms]
    return [[term] for term in terms[::-1]] + years


def adds_up(column: Floats, own: Bools, scale: int, total: float) -> bool:
    """Whether those of its figures miss it by no more than rounding. Whole students have none."""
    figures, known = column[own], np.unique(column[np.isfinite(column)])
    step = _step(known, 100 if len(known) > 8 else 1)
    rounded = step * (step != 1 or scale > 1)
    slack = _DEVIATIONS * rounded * math.sqrt(len(figures) / 12) * scale
    return (
        abs(figures.sum() * scale - total) <= slack + _step(np.array([total]), 1) / 2 + 1e-9 * total
    )


def readings(
    source: Source, sheets: Sequence[Sheet], year: int, total: float, given: Roles
) -> Iterator[Reading]:
    """The likelier first: every layout with its rows as proposed, and then with other rows."""
    read = []
    for layout, tables in _layouts(source, sheets, given):
        counted, rows = tables.records, tables.rows
        try:
            timeline = timeline_of(rows.series.records if rows else counted)
        except InputError:
            continue
        for columns in _column_sets(counted, given):
            for span in spans(timeline.calendar, year):
                own = np.isin(periods_in(timeline, counted), span)
                yield from _sums(layout, columns, counted, own, total)
                read += [(layout, rows, timeline, columns, span)] if rows else []
    for layout, rows, timeline, columns, span in read:
        records = rows.series.records
        every = records.numbers[
            _within(records, columns) & np.isin(periods_in(timeline, records), span)
        ]
        if not total * 0.99 <= every.sum() <= _MOST_TIMES * total:
            continue
        # The arithmetic of these columns alone may show totals that the others hide.
        alone = rows_of(records.take(records.variables.where(columns.__contains__)))
        series, usual = alone.series, dict(zip(rows.series.keys, rows.roles, strict=True))
        own = np.isin(periods_in(timeline, series.records), span)
        for kept in _selections(alone, np.array([usual.get(k) == "counted" for k in series.keys])):
            for found in _sums(
                layout, columns, series.records, own & kept[series.of_record], total
            ):
                if found.fits:
                    found = replace(found, source=_with_rows(layout, alone, kept, usual))
                yield found


def _sums(
    source: Source, columns: tuple[str, ...], records: Records, own: Bools, total: float
) -> Iterator[Reading]:
    within = _within(records, columns)
    column, own = records.numbers[within], own[within]
    for scale in {1, scale_of_count(columns[0])} if own.any() else ():
        yield Reading(
            source, columns, column[own].sum() * scale, adds_up(column, own, scale, total)
        )


def _step(figures: Floats, largest: int) -> float:
    """What all of them are multiples of."""
    steps = (s for s in (100, 10, 5, 1, 0.1, 0.01, 0.001, 0.0001) if s <= largest)
    return next((s for s in steps if np.allclose(figures / s, np.round(figures / s), 0, 1e-6)), 0)


def _within(records: Records, columns: Sequence[str]) -> Bools:
    return records.variables.where(columns.__contains__) & np.isfinite(records.numbers)


def _layouts(
    source: Source, sheets: Sequence[Sheet], given: Roles
) -> Iterator[tuple[Source, Counted]]:
    """As proposed; with each table as the counts, or all; by sheet."""
    dated = [t for t in source.tables if t.has_periods and t.role not in ("inputs", "season")]
    dated = [table for table in dated if table.having("value", "stage", "person")]
    names = list(dict.fromkeys(table.sheet for table in dated))
    if given.sheets:
        names = [name for name in names if any(words.same_name(name, s) for s in given.sheets)]

    named, seen = {sheet.name: sheet.edited(source.edits) for sheet in sheets}, list[object]()

    def only(counts: Sequence[Table]) -> Source:
        def cast(table: Table) -> Table:
            if table not in counts:
                return table.but(role="view") if table.role in ("counts", "applicants") else table
            meaning = "nothing" if table.caption_is == "variable" else table.caption_is
            role = "applicants" if table.having("stage", "person") else "counts"
            return table.but(role=role, name=table.name or UNNAMED, caption_is=meaning)

        return source.but(tables=list(map(cast, source.tables)))

    def each() -> Iterator[Source]:
        yield source
        own = [table for table in dated if table.sheet in names]
        yield from (only([table]) for table in own)
        yield only([table for table in own if table.role != "factors"])
        for name in names if len(sheets) > 1 else ():
            yield source.but(tables=find_tables(source, sheets, replace(given, sheets=(name,))))

    def read(layout: Source) -> Iterator[tuple[Source, Counted]]:
        """Where a doubt about the layout stands in the way, with each answer to that."""
        counts = [
            t.but(confirmed=False) for t in layout.tables if t.role in ("counts", "applicants")
        ]
        if not counts or counts in seen:
            return
        seen.append(counts)
        try:
            yield layout, read_tables([Origin(layout, named[t.sheet], t) for t in counts])
        except InputError as error:
            for answer in error.problems[0].answers if isinstance(error, UnreadableError) else ():
                yield from read(answer.source)

    return (found for layout in each() for found in read(layout) if len(found[1].records))


def _column_sets(records: Records, given: Roles) -> list[tuple[str, ...]]:
    """Each column, the most like an intake first; then those that differ only in a member."""
    names = [n for n in records.variables.present if kind_of_heading(n) not in NO_INTAKE]
    names = [n for n in names if not given.targets or words.same_name(n, given.targets[-1])]
    families: dict[object, list[str]] = {}
    for name in names:
        for key in (ANY_MEMBER.split(name)[1], similarity(name)):
            families.setdefault(key, []).append(name)
    siblings = dict.fromkeys(tuple(own) for own in families.values() if len(own) > 1)
    return [*((name,) for name in sorted(names, key=similarity, reverse=True)), *siblings]


def _selections(rows: RowTree, proposed: Bools) -> Iterator[Bools]:
    """Other rows to count: all, those under one total or member, or a level of totals."""
    series, counted = rows.series, rows.roles == "counted"
    yield from (counted, counted | (rows.roles == "part"), ~series.stated)
    for one in sorted(rows.sums, key=lambda one: -len(one.parts))[:_MOST_MEMBERS]:
        yield np.isin(np.arange(len(series)), one.parts)
    for part in series.dimensions:
        said, codes = series.said[part], part.labels.codes
        others = [series.said[other] for other in series.parts if other is not part]
        plain = ~np.any([np.zeros_like(said), *others], axis=0)
        yield from ((proposed | counted) & ~said & plain, ~said & plain, said & plain)
        members = np.unique(codes).tolist()
        for member in members if 1 < len(members) <= _MOST_MEMBERS else ():
            yield from (counted & (codes == member), plain & (codes == member))
    for row in np.flatnonzero(rows.roles == "total")[: _MOST_MEMBERS * _MOST_MEMBERS]:
        yield np.arange(len(series)) == row


def _with_rows(source: Source, rows: RowTree, kept: Bools, usual: dict[str, str]) -> Source:
    series, under = rows.series, rows.roles == "counted"
    stated, parts = series.figures.added[kept].sum(), series.figures.added[under].sum()
    if kept.sum() == len(series.parts) == 1 and stated / 2 < parts < stated:
        # The programmes stay, where they are most of a total that was told.
        return source.with_rows({series.keys[kept.argmax()]: "rest"})
    roles = np.where(kept, "counted", np.where(rows.roles == "counted", "unused", rows.roles))
    own = zip(rows.series.keys, roles.tolist(), strict=True)
    return source.with_rows(
        {key: role for key, role in own if (role == "counted") != (usual.get(key) == "counted")}
    )
