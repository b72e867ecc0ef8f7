"""Counting a list of applicants: all of them, and those who reached each stage."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Ints
from core.data.season_days import first_month
from core.importing.layout.body import Body, body_of
from core.importing.layout.labels import Labels, combined, constant, factorize, firsts, spelled
from core.importing.layout.lists import holds_dates
from core.importing.panel.melting import COUNT, row_labels, row_periods
from core.importing.panel.records import Dimension, Origin, Records
from core.importing.parsing import words
from core.importing.parsing.days import is_day, read_day, without_clock
from core.importing.parsing.measures import STAGES, Measure
from core.importing.parsing.stages import is_answer, is_yes, kind_of_stage, stage_of
from core.importing.problems import Problem, UnreadableError
from core.project.sources import Column
from core.text import say

# An unknown status is asked about if it could move the last stage by more than this share.
_MATTERS = 0.03


@dataclass(frozen=True, eq=False)
class Roster:
    """A list's rows, each with its person and its group: a stream in a year."""

    origin: Origin
    _dates: dict[int, Labels] = field(default_factory=dict)

    @cached_property
    def body(self) -> Body:
        return body_of(self.origin.sheet, self.origin.table)

    def dates(self, column: int) -> Labels:
        """A column's dates. Without their clock times, of which a long list has as many as rows."""
        if column not in self._dates:
            codes, cells = factorize(self.body.cells(column))
            days, texts = factorize(list(map(without_clock, cells)))
            self._dates[column] = spelled(texts, days[codes])
        return self._dates[column]

    def name_of(self, stage: Measure) -> str:
        return words.called(stage, (column.name for column in self.origin.table.columns))

    def is_dated(self, column: Column) -> bool:
        return holds_dates(self.body, column.index, column.name)

    @cached_property
    def periods(self) -> Labels:
        columns = self.origin.table.having("period")
        if len(columns) == 1 and self.is_dated(columns[0]):
            return _years(self.dates(columns[0].index))
        return _years(row_periods(self.origin, self.body))

    @cached_property
    def dimensions(self) -> list[Dimension]:
        return row_labels(self.origin, self.body)

    @cached_property
    def listed(self) -> Bools:
        """The rows that are no totals."""
        totals = [
            one.where(words.is_total)
            for one in (self.periods, *(d.labels for d in self.dimensions))
        ]
        listed = ~np.any(totals, axis=0)
        if (undated := listed & (self.periods.codes == 0)).any():
            column = self.origin.table.having("period")[0].index
            place = self.origin.sheet.place(self.body.rows[undated][0], column)
            raise UnreadableError(
                Problem(say("This applicant has no year or date. Add it."), place)
            )
        dated = any(map(self.is_dated, self.origin.table.having("period")))
        return listed & self.periods.where(is_day) if dated else listed

    @cached_property
    def groups(self) -> Ints:
        """A number for each row's group. Those of totals come last."""
        parts = [d.labels.codes for d in self.dimensions if d.role in ("programme", "breakdown")]
        groups = np.full(len(self.body), len(self.body))
        groups[self.listed] = combined(
            *(codes[self.listed] for codes in (self.periods.codes, *parts))
        )
        return groups

    @cached_property
    def people(self) -> Ints:
        """The rows that count.

        The same number in the same stream and year is one person, at their furthest stage.
        """
        rows = np.arange(len(self.body))
        for column in self.origin.table.having("person")[:1]:
            cells = self.body.cells(column.index)
            blank = [cell is None for cell in cells]
            return combined(self.groups, np.where(blank, rows, len(rows) + factorize(cells)[0]))
        return rows

    @cached_property
    def groups_as_records(self) -> Records:
        """One for each group, with no figure yet."""
        table, rows = self.origin.table, np.flatnonzero(self.listed)
        rows = rows[firsts(self.groups[rows])]
        nothing = np.zeros(len(rows), dtype=bool)
        column = (table.having("period") or table.columns)[0].index
        return Records(
            (self.origin,),
            tuple(dimension.take(rows) for dimension in self.dimensions),
            self.periods.take(rows),
            constant("", len(rows)),
            np.empty(len(rows), object),
            np.column_stack(
                [np.zeros_like(rows), self.body.rows[rows], np.full_like(rows, column)]
            ),
            nothing,
            nothing,
            nothing,
        )


def count_applicants(roster: Roster) -> Records:
    groups, people, stages = roster.groups_as_records, roster.people, dict(_stages(roster))
    group_of = roster.groups[firsts(people)]
    counts = [np.bincount(group_of, np.bincount(people, got) > 0) for got in stages.values()]
    return replace(
        groups.take(np.repeat(np.arange(len(groups)), len(stages))),
        variables=spelled(list(stages), np.tile(np.arange(len(stages)), len(groups))),
        cells=np.column_stack(counts)[: len(groups)].ravel().astype(object),
    )


def dated_stages(roster: Roster) -> list[tuple[str, Column, bool]]:
    """Each one's name and column, and whether those who withdraw leave its count.

    An application stays made, and so does an offer, unless the list has no later stage.
    """
    table = roster.origin.table
    applied = [c for c in table.having("date", "period") if roster.is_dated(c)][:1]
    later = [column for column in table.having("stage") if roster.is_dated(column)]
    later.sort(key=lambda column: -np.count_nonzero(roster.dates(column.index).codes))
    offers = [column for column in later[:-1] if kind_of_stage(column.name) == "offers"][:1]
    stages = [(column.name, column, column not in offers) for column in later]
    return [(roster.name_of("applicants"), column, False) for column in applied] + stages


def _stages(roster: Roster) -> Iterator[tuple[str, Bools]]:
    """Each variable's name, and the rows that count towards it."""
    origin, body = roster.origin, roster.body
    counting, stayed = origin.source.repeats == "count", np.ones(len(body), dtype=bool)
    yield COUNT if counting else roster.name_of("applicants"), stayed
    for column in origin.table.having("withdrawal"):
        stayed = ~_has_date(roster, column)
    dated = {column: net for _, column, net in dated_stages(roster)}
    for column in origin.table.having("stage"):
        cells = [] if column in dated else body.sample.labels(column.index).present
        if column in dated:
            yield column.name, _has_date(roster, column) & (stayed | (not dated[column]))
        elif all(map(is_answer, cells)):
            yield column.name, body.labels(column.index).where(is_yes)
        elif not counting or any(map(stage_of, cells)):
            reached = _reached(origin, body, column)
            for rank, stage in enumerate(STAGES):
                if rank and (reached == rank).any():
                    yield roster.name_of(stage), reached >= rank


def _has_date(roster: Roster, column: Column) -> Bools:
    return roster.dates(column.index).where(is_day)


def _reached(origin: Origin, body: Body, column: Column) -> Ints:
    """For each row, its stage's position in STAGES."""
    labels = body.labels(column.index)
    sizes = np.bincount(labels.codes, minlength=len(labels.members))
    known = list(map(stage_of, labels.members))
    ranks = np.array([STAGES.index(stage or "applicants") for stage in known])
    furthest = sizes[ranks == ranks.max()].sum() if ranks.any() else 0
    choices = {
        "applied": say("They only applied"),
        "admitted": say("They were admitted, but did not enrol"),
        "enrolled": say("They enrolled"),
    }
    for code, status in enumerate(labels.members):
        if status and not known[code] and sizes[code] > _MATTERS * furthest:
            place = origin.sheet.place(body.rows[labels.codes == code][0], column.index)
            asked = say("How far did applicants with the status {status!q} get?", status=status)
            choice = origin.inquiry.choose(status, asked, place, choices, "all")
            ranks[code] = (0, STAGES.index("admits"), STAGES.index("enrolled"))[
                list(choices).index(choice)
            ]
    return ranks[labels.codes]


def _years(periods: Labels) -> Labels:
    """Dates are gathered into years. A season across New Year is named by the year of its end."""
    stamps = [read_day(text) for text in periods.members]
    months = np.array([s.moment.month if s else 0 for s in stamps])
    if not months.any():
        return periods
    begins = first_month(np.bincount(months[periods.codes], minlength=13)[1:])
    years = [
        str(stamp.year + (month >= begins)) if stamp else text
        for text, stamp, month in zip(periods.members, stamps, months.tolist(), strict=True)
    ]
    return spelled(years, periods.codes)
