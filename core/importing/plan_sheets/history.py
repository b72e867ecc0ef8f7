"""Planning inputs that stand in the tables of the history: lengths, prices and budgets."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from core.data.panel import Variable
from core.data.scopes import ALL
from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.parsing.numbers import read_number
from core.importing.plan_sheets.columns import InputColumn
from core.importing.plan_sheets.finding import (
    Header,
)
from core.importing.plan_sheets.gathered import Gathered, built
from core.importing.plan_sheets.headings import InputHeading, read_heading
from core.importing.plan_sheets.prices import fee_heading, likely_price_list
from core.importing.plan_sheets.rows import lines_of
from core.importing.plan_sheets.titles import institution_in, others_than_named, unit_of
from core.importing.plan_sheets.units import times_a_year
from core.project.plan_forms import (
    BUDGETS,
    PROGRAMMES,
)
from core.project.sources import LABEL_ROLES, Table
from core.project.study import Study
from core.text import say

# Beside each year's intake these can only be inputs. Fees and places there are history.
_STEADY = ("years", "group_size", "smallest_group")
_DISCOUNT, _CHARGES = (one for one in PROGRAMMES.figures if one.name in ("discount", "charges"))


def is_list(table: Table) -> bool:
    """Whether it was taken for factors, and has a line for each as a budget has."""
    return table.role == "factors" and bool(table.having("variable"))


def read_beside_counts(found: Gathered, sheet: Sheet, table: Table) -> None:
    """A programme's length or cap may stand in the table of its intake."""
    counts = table.role == "counts"
    found.institution = found.institution or (institution_in(sheet, table) if counts else "")
    across = counts and table.period_row is not None
    headings = {c.index: read_heading(c.name, PROGRAMMES.figures) for c in table.columns}
    inputs = [
        InputColumn((column.index,), heading)
        for column in table.columns
        if not column.period and not column.programme and column.role not in ("period", "programme")
        if (heading := headings[column.index]).field and not heading.rest
        if heading.field.name in _STEADY or (across and heading.field.kind != "share")
        if read_number((sheet.text(table.bottom - 1, column.index) or "0").split()[0])
    ]
    taken = {one.columns[0] for one in inputs}
    labels = {c.index: c.name for c in table.having(*LABEL_ROLES) if c.index not in taken}
    if not inputs or not labels:
        return
    header = Header(PROGRAMMES, table.body - 1, table.bottom, {}, labels, {}, {})
    for line in lines_of(found.money, sheet, header, inputs, found.names):
        if len(found.names.streams.rows(line.values["programme"])):
            row = built(PROGRAMMES, line.values, sheet.place(line.row, line.column))
            found.tables[PROGRAMMES.name][PROGRAMMES.key(row)] = row


def read_prices(found: Gathered, study: Study, sheet: Sheet, table: Table) -> dict[str, float]:
    """The scale of each variable of fees in this table, where it is not 1."""
    panel, scales = study.panel, {}
    for variable in panel.variables:
        if variable.cells is None or variable.categories or sheet.title not in panel.sheets:
            continue
        if not _lies_in(variable.cells, panel.sheets.index(sheet.title), table):
            continue
        place, name = sheet.place(table.top, table.left), variable.name
        spent = read_heading(name, (*BUDGETS.figures, _DISCOUNT, _CHARGES))
        if spent.field and not spent.rest and panel.calendar.numbered:
            _read_budget(found, study, variable, unit_of(spent, sheet, table) or spent, place)
            continue
        chosen = name == (study.project.planning.price_list or likely_price_list(study))
        if not chosen and name in study.project.recipe.holding("amount", "price"):
            found.unused.append(sheet.title if is_list(table) else name)
        if (unit := unit_of(fee_heading(name), sheet, table)) is None:
            continue
        yearly = panel.calendar.numbered and (chosen or unit.span == "semester")
        scales[name] = unit.scale * (times_a_year(found.inquiry, unit, place) if yearly else 1)
        if chosen:
            scales[name] *= found.money.rate(unit.currency, place)
            for named, others in others_than_named(panel, unit).items():
                text = say(
                    "The price list is headed {named!q}, and is used for {others} too. If their "
                    "fees differ, give them under Plan, Inputs, Fees.",
                    named=named,
                    others=others,
                )
                found.inquiry.note(text, place)
    return {name: scale for name, scale in scales.items() if scale != 1}


def _read_budget(
    found: Gathered, study: Study, variable: Variable, unit: InputHeading, place: Place
) -> None:
    """From the latest intake's year on. A figure that several streams share counts once."""
    panel, streams = study.panel, found.names.streams
    amounts = panel.per_stream(variable.name) * unit.scale
    largest, rate = np.nanmax(amounts, initial=0), unit.field is _DISCOUNT
    each = rate or unit.field is _CHARGES
    if unit.field is None or (largest > 100) == rate or (unit.percent and not rate):
        return
    amounts *= (0.01 if largest > 1 else 1) if rate else found.money.rate(unit.currency, place)
    amounts *= times_a_year(found.inquiry, unit, place) if unit.field is _CHARGES else 1
    keys = [ALL, *(streams.key(one, member) for one in streams.labels for member in one.distinct)]
    scopes = {tuple(r for r in streams.rows(key) if r < len(amounts)): key for key in keys[::-1]}
    known = panel.periods_with(variable.name)
    coming = [p for p in known if p >= found.planned - 1] or known[-1:]
    # What holds for each student has no year, so the first planned year's is taken.
    for period in coming[:2][-1:] if each else coming:
        at, sharing = period - panel.start, defaultdict[object, list[int]](list)
        for row in np.flatnonzero(amounts[:, at] >= 0).tolist():
            cell = (
                variable.cells[row, at]
                if variable.cells is not None and not variable.shared
                else ()
            )
            sharing[tuple(cell)].append(row)
        for rows in sharing.values():
            own = (
                [scopes[key]]
                if (key := tuple(rows)) in scopes
                else [streams.names[r] for r in rows]
            )
            for scope in own:
                amount = amounts[rows[0], at] / (1 if each else len(own))
                values = {"programme": scope, unit.field.name: amount}
                if each:
                    found.give(PROGRAMMES, values, place)
                else:
                    found.give(BUDGETS, values | {"period": period}, place)


def _lies_in(cells: Any, sheet: int, table: Table) -> bool:
    rows = cells[..., 1][cells[..., 0] == sheet]
    return bool(((rows >= table.body) & (rows < table.bottom)).any())
