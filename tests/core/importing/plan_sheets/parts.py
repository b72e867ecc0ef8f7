"""Sheets in memory, and a reading that knows only the intake: 100 in each programme in 2026."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from core.importing.files.sheets import Sheet
from core.importing.plan_sheets.currencies import Currencies
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.loose.items import items_of
from core.importing.plan_sheets.loose.lines import loose_lines
from core.importing.plan_sheets.naming import Names
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import PROGRAMMES, ROW_FORMS, STUDENTS
from core.project.scopes import all_streams
from core.project.sources import Column, Table
from tests.offices import opened, write_xlsx

NAMES = ("Law", "History", "Music")
ORIGIN, FUNDING = ("Fee status", "Home", "Overseas"), ("Funding", "Funded", "Paying")


def sheet_of(rows, name="Sheet1"):
    def cell(value):
        return float(value) if isinstance(value, int) else value

    return Sheet(name, {at: [*map(cell, row)] for at, row in enumerate(rows) if row})


def table_of(rows):
    columns = tuple(Column(index=at, role="value", name=str(t)) for at, t in enumerate(rows[0]))
    return Table(sheet="Sheet1", top=0, body=1, bottom=len(rows), columns=columns, role="inputs")


def lines_of(rows, name="Sheet1"):
    return loose_lines(sheet_of(rows, name), [])


def items_in(rows, found, name="Sheet1"):
    return items_of(lines_of(rows, name), found)


@cache
def study_by(breakdown=()):
    keys = [[name, member] for name in NAMES for member in breakdown[1:]] or [[n] for n in NAMES]
    rows = [["Programme", *breakdown[:1], *range(2021, 2027)], *([*k, *[100] * 6] for k in keys)]
    with TemporaryDirectory() as folder:
        return opened(write_xlsx(Path(folder, "intake.xlsx"), rows)).study


def gathered(by=(), students=600, fee=10_000, rows=(), **norms):
    """`rows` are further inputs, each a form and its values."""
    streams, place = all_streams(study_by(by)), sheet_of([]).place(0, 0)
    intakes = np.full((len(streams.names), 1), 100 * len(NAMES) / len(streams.names))
    tables = {form.name: {} for form in ROW_FORMS}
    found = Gathered(
        Names(streams), Currencies(Inquiry()), intakes, 2027, 2027, place, tables, False, norms
    )
    for year in (1, 2) if students else ():
        found.give(
            STUDENTS, {"programme": "", "study_year": year, "students": students // 2}, place
        )
    for form, values in [*[(PROGRAMMES, {"tuition": fee})] * bool(fee), *rows]:
        found.give(form, {"programme": ""} | values, place)
    return found


def roll(scope, *counts, form=STUDENTS, **keys):
    """Rows for `gathered`: the scope's students in each study year."""
    return [
        (form, {"programme": scope, "study_year": year, "students": count} | keys)
        for year, count in enumerate(counts, 1)
    ]


def named(cases):
    """The arguments of `parametrize` for cases by their names."""
    return {"argvalues": cases.values(), "ids": cases.keys()}
