"""What the reader noticed and left, where it is too slight to stop for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from core.data.panel import Panel
from core.data.scopes import Scopes
from core.importing.files.sheets import Sheet
from core.importing.panel.joining import join
from core.importing.panel.records import Records
from core.importing.parsing.dates import read_period
from core.project.kinds import HEADCOUNTS
from core.project.questions import Question
from core.project.sources import Source, Table
from core.project.study import Study
from core.text import say

_MOST_OF_A_KIND = 10


def sheet_notes(source: Source, sheets: Sequence[Sheet]) -> Iterator[Question]:
    """Notes on figures that were not read.

    Other sheets may hold anything, but what continues a table must not vanish unnoticed.
    """
    named, read = {sheet.name: sheet for sheet in sheets}, set()
    for table in source.tables:
        sheet = named[table.sheet]
        if table.used:
            read.add(table.sheet)
            yield from _out_of_step(sheet, table)
        elif table.sheet in read and not (table.has_periods or table.role == "inputs"):
            text = say("These rows have no periods, so they were left out.")
            yield Question(text, sheet.place(table.top, table.left))


def unmatched_rows(factors: Sequence[Records], panel: Panel) -> Iterator[Question]:
    """A price for a misspelt programme would reach no one."""
    for table in factors:
        missed = np.ones(len(table), dtype=bool)
        missed[join(table, Scopes(panel.streams, panel.labels))[0]] = False
        if (missed := missed & np.isfinite(table.numbers)).any():
            text = say(
                "No intake is given for {names}, so these rows were not used.",
                names=table.streams.take(missed).present,
            )
            yield Question(text, table.label_place(int(missed.argmax())))


def figure_notes(study: Study) -> Iterator[Question]:
    """Notes on figures that may have been misread.

    Excel takes 1.234 for a fraction when it is pasted from a page that means thousands.
    """
    panel = study.as_read
    for name in study.project.recipe.holding(*HEADCOUNTS):
        values = panel.variable(name).values
        broken = (np.round(values * 100, 6) % 1 > 0) & (np.round(values * 1000, 6) % 1 == 0)
        if 4 * (values % 1 > 0).sum() < np.isfinite(values).sum():
            for stream, column in np.argwhere(broken)[:_MOST_OF_A_KIND].tolist():
                text = say(
                    "{value:g} is not whole, unlike the rest of {name!q}.",
                    value=values[stream, column],
                    name=name,
                )
                yield Question(text, panel.place(name, stream, panel.start + column))


def _out_of_step(sheet: Sheet, table: Table) -> Iterator[Question]:
    """2002 between 2019 and 2021 is a slip, though it is a year."""
    dated = [(c, stamp.year) for c in table.having("value") if (stamp := read_period(c.period))]
    years = [year for _, year in dated]
    for ((_, before), (column, year)), after in zip(pairwise(dated), years[2:], strict=False):
        between = (before + after) // 2
        if abs(after - before) == 2 and between not in years:
            text = say(
                "{year} stands between {before} and {after}. Should it be {between}?",
                year=str(year),
                before=str(before),
                after=str(after),
                between=str(between),
            )
            yield Question(text, sheet.place(table.period_row or 0, column.index))
