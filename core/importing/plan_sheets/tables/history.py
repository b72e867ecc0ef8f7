"""Planning inputs that stand in the tables of the history: lengths, prices and budgets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from core.data.panel import Variable
from core.data.scopes import ALL
from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.parsing.numbers import read_number
from core.importing.parsing.study_years import COHORT, split_study_year, study_year_of
from core.importing.plan_sheets.fields import AVERAGED, HOURS_PER_POST, fields_of
from core.importing.plan_sheets.finding import are_inputs
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import EACH, is_elsewhere, likely_field
from core.importing.plan_sheets.header import Header
from core.importing.plan_sheets.headings import InputHeading, read_heading
from core.importing.plan_sheets.keys import mostly
from core.importing.plan_sheets.naming import Names
from core.importing.plan_sheets.prices import fee_heading, likely_price_list
from core.importing.plan_sheets.tables.columns import inputs_of
from core.importing.plan_sheets.tables.reading import note_places
from core.importing.plan_sheets.tables.rolls import across_columns
from core.importing.plan_sheets.tables.rows import lines_of
from core.importing.plan_sheets.tables.titles import (
    institution_in,
    others_than_named,
    titles_of,
    unit_of,
)
from core.importing.plan_sheets.units import times_a_year
from core.project.plan_forms import BUDGETS, FEES, NORMS, PROGRAMMES, STAFF, STUDENTS
from core.project.sources import LABEL_ROLES, Table
from core.project.study import Study
from core.text import say

FEW_YEARS = 3
# Beside each year's intake these can only be inputs. Fees and places there are history.
_STEADY = ("years", "group_size", "smallest_group")
_SAMPLE = 30
_DISCOUNT, _CHARGES, _GRANT, _ = AVERAGED


def is_brief(study: Study, sheet: Sheet, table: Table) -> bool:
    """Whether it was taken for factors, and holds norms, or has too few years to be a history."""
    if table.role != "factors" or table.confirmed:
        return False
    variables = [*_variables_in(study, sheet, table)]
    brief = all(len(study.panel.periods_with(one.name)) <= FEW_YEARS for one in variables)
    shared = all(one.shared for one in variables)
    names = [one.name for one in variables]
    # Fees, rates and budgets are read from the history itself, and the norms for staff are not.
    staffed = any(read_heading(name, (*STAFF.figures, HOURS_PER_POST)).is_clear for name in names)
    return shared and (brief or (staffed and are_inputs(names)))


def _price_list(study: Study) -> str:
    return study.project.planning.price_list or likely_price_list(study)


def _variables_in(study: Study, sheet: Sheet, table: Table) -> Iterator[Variable]:
    panel = study.panel
    for variable in panel.variables if sheet.title in panel.sheets else ():
        if variable.cells is not None and not variable.categories:
            rows = variable.cells[..., 1][variable.cells[..., 0] == panel.sheets.index(sheet.title)]
            if ((rows >= table.body) & (rows < table.bottom)).any():
                yield variable


def read_beside_counts(found: Gathered, sheet: Sheet, table: Table) -> None:
    """A programme's length, cap or students may stand in the table of its intake."""
    counts = table.role == "counts"
    found.institution = found.institution or (
        institution_in(titles_of(sheet, table)) if counts else ""
    )
    across = counts and table.period_row is not None
    aside = [column for column in table.having("ignore") if across]
    years = {
        c.index: {"study_year": n}
        for c in aside
        if (n := split_study_year(c.name)[0] or study_year_of(c.name))
    }
    years, fields = years if len(years) > 1 else {}, fields_of(PROGRAMMES)
    figures, last_rows = {}, sheet.between(table.body, table.bottom)[-_SAMPLE:]
    for column in (c for c in table.columns if not (c.period or c.programme or c.index in years)):
        heading = read_heading(column.name, fields)
        cells = [text for row in last_rows if (text := sheet.text(row, column.index))]
        field = heading.field or likely_field(heading, cells, fields)
        steady = heading.field and heading.field.name in _STEADY and not heading.rest
        beside = (
            field and across and field.kind != "share" and (column in aside or not heading.rest)
        )
        figured = column.role not in ("period", "programme") and mostly(cells, _begins_with_figure)
        if figured and (steady or beside):
            figures[column.index] = heading
        elif (
            figured
            and column.role == "ignore"
            and (heading.currency or is_elsewhere(heading, cells, fields))
        ):
            found.unused.append(heading.text)
    labels = {c.index: c.name for c in table.having(*LABEL_ROLES) if c.index not in figures}
    if not (figures or years) or not labels:
        return
    form = STUDENTS if years else PROGRAMMES
    header = Header(form, table.body - 1, table.bottom, figures, labels, {}, years)
    inputs = [*inputs_of(found, sheet, header), *across_columns(found, sheet, header)]
    note_places(found, sheet, header, inputs)
    for line in lines_of(found.money, sheet, header, inputs, found.names):
        if len(found.names.streams.rows(line.values["programme"])):
            found.give(line.form, line.values, sheet.place(line.row, line.column))


def _begins_with_figure(text: str) -> bool:
    return bool(read_number(text.split()[0]))


def read_prices(found: Gathered, study: Study, sheet: Sheet, table: Table) -> dict[str, float]:
    """Reads the table's fees and budgets by year. Returns the scale of each variable of fees."""
    panel, scales = study.panel, dict[str, float]()
    brief = is_brief(study, sheet, table)
    for variable in _variables_in(study, sheet, table):
        if brief and variable.name != _price_list(study):
            continue
        place, name = sheet.place(table.top, table.left), variable.name
        spent = read_heading(name, (*BUDGETS.figures, *AVERAGED))
        whose = _whose_input(spent, found.names)
        if whose is not None and panel.calendar.numbered:
            spent = unit_of(spent, sheet, table) or spent
            _read_budget(found, study, variable, whose, spent, place)
            scales[name] = 1
            continue
        chosen, unit = name == _price_list(study), unit_of(own := fee_heading(name), sheet, table)
        if own and unit and not chosen and (member := found.names.qualifier(own.rest)):
            _read_fees(found, study, variable, member, unit, place)
        elif not chosen and (
            spent.field or name in study.project.recipe.holding("amount", "price")
        ):
            found.unused.append(sheet.title if table.having("variable") else name)
        if unit is None:
            continue
        yearly = panel.calendar.numbered and (chosen or unit.span == "semester")
        scales[name] = unit.scale * (times_a_year(found.inquiry, unit, place) if yearly else 1)
        if chosen and table.period_row is not None:
            heads = (sheet.text(table.period_row, one.index) for one in table.having("value"))
            found.norms |= {"fixed_at_entry": True} if all(map(COHORT.within, heads)) else {}
        if chosen:
            found.listed_fee = float(np.nanmax(variable.values)) * scales[name]
            scales[name] *= found.money.rate(unit.currency, place)
            for named, others in others_than_named(panel, unit).items():
                text = say(
                    "The price list is headed {named!q}, and is used for {others} too. If their "
                    "fees differ, give them under Plan, Inputs, Fees.",
                    named=named,
                    others=others,
                )
                found.inquiry.note(text, place)
    return scales


def _whose_input(heading: InputHeading, names: Names) -> str | None:
    """The scope whose input it names. None for any other heading, and for a grant in all."""
    if not heading.field or (heading.field is _GRANT and not EACH.within(heading.text)):
        return None
    rest = EACH.split(heading.rest)[1] if heading.field in AVERAGED else heading.rest
    return names.qualifier(rest) if rest else ALL


def _read_fees(
    found: Gathered, study: Study, variable: Variable, member: str, unit: InputHeading, place: Place
) -> None:
    """A column of fees by year for one member of a breakdown, such as "Overseas fee"."""
    panel, streams = study.panel, found.names.streams
    scale = (
        unit.scale
        * times_a_year(found.inquiry, unit, place)
        * found.money.rate(unit.currency, place)
    )
    rows = [row for row in streams.rows(member).tolist() if row < len(panel.streams)]
    for scope, row in (
        {member: 0}.items() if variable.shared else ((panel.streams[r], r) for r in rows)
    ):
        for at in np.flatnonzero(variable.values[row] >= 0).tolist():
            fee = {"period": panel.start + at, "tuition": variable.values[row, at] * scale}
            found.give(FEES, {"programme": scope} | fee, place)


def _read_budget(
    found: Gathered, study: Study, variable: Variable, whose: str, unit: InputHeading, place: Place
) -> None:
    """From the latest intake's year on. A figure that several streams share counts once."""
    panel, streams = study.panel, found.names.streams
    amounts = panel.per_stream(variable.name) * unit.scale
    largest, rate = np.nanmax(amounts, initial=0), unit.field is _DISCOUNT
    each = unit.field in AVERAGED
    if unit.field is None or (largest > 100) == rate or (unit.percent and not rate):
        return
    amounts *= (0.01 if largest > 1 else 1) if rate else found.money.rate(unit.currency, place)
    amounts *= times_a_year(found.inquiry, unit, place) if unit.field is _CHARGES else 1
    keys = [ALL, *(streams.key(one, member) for one in streams.labels for member in one.distinct)]
    scopes = {tuple(r for r in streams.rows(key) if r < len(amounts)): key for key in keys[::-1]}
    known = panel.periods_with(variable.name)
    coming = [p for p in known if p >= found.planned - 1] or known[-1:]
    for period in [one for one in coming if one == found.year_to_read(coming)] if each else coming:
        at, sharing = period - panel.start, defaultdict[object, list[int]](list)
        for row in np.intersect1d(
            np.flatnonzero(amounts[:, at] >= 0), streams.rows(whose)
        ).tolist():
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
                if each:
                    found.yearly_rates.append((scope, unit.field.name, amount, place))
                else:
                    values = {"programme": scope, "period": period, unit.field.name: amount}
                    found.give(BUDGETS, values, place)


def take_yearly_rates(found: Gathered) -> None:
    """Gives the history's rates to the scopes that no other table has given one."""
    for scope, name, rate, place in found.yearly_rates:
        if scope == ALL and name in NORMS.row.model_fields:
            found.norms[name] = rate
        elif getattr(found.tables[PROGRAMMES.name].get((scope,)), name, None) is None:
            found.give(PROGRAMMES, {"programme": scope, name: rate}, place)
