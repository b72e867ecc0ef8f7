"""Reading the loose figures of the planning sheets: norms, prices, and the lines of budgets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from core.data.scopes import ALL
from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.plan_sheets.averages import averages, is_for_everyone
from core.importing.plan_sheets.fields import COEFFICIENTS, ITEMISED
from core.importing.plan_sheets.gathered import Gathered, built
from core.importing.plan_sheets.guessing import EACH
from core.importing.plan_sheets.header import SHEET_NAMES
from core.importing.plan_sheets.headings import InputHeading
from core.importing.plan_sheets.loose.budgets import budget_inputs, budget_totals, counted_lines
from core.importing.plan_sheets.loose.credits import take_credit_load
from core.importing.plan_sheets.loose.items import Entry, Item, items_of
from core.importing.plan_sheets.loose.lines import Line
from core.importing.plan_sheets.loose.meanings import (
    CHARGES,
    as_input,
    for_whom,
    is_clear,
    likely_input,
    retention_step,
)
from core.importing.plan_sheets.loose.sentences import read_sentences
from core.importing.plan_sheets.loose.sides import budget_lines, large_sum
from core.importing.plan_sheets.units import figures
from core.project.plan_forms import (
    BUDGETS,
    CENSUSES,
    FEES,
    HOURS,
    NORMS,
    PLACES,
    PROGRAMMES,
    STAFF,
    STUDENTS,
    Field,
)
from core.text import Message, say

_COUNTS = ("in_post", "cap", "on_books")
# These are for a category's programmes together.
_SHARED = (*_COUNTS, "overheads", "other_income")

# By input, scope and year: the sum of the items so far.
Sums = dict[tuple[str, str, int | None], float]


def read_loose(
    found: Gathered, sheets: Mapping[Sheet, Sequence[Line]], with_inputs: Container[Sheet]
) -> list[Line]:
    """Returns the lines that held inputs. Tables of the sheets `with_inputs` have given some."""
    items: dict[Item, Field | None] = {}
    budget: dict[Item, str] = {}
    noted = {one.place for one in found.inquiry.questions if one.key in ("weeks", "credits")}
    planning_sheets = []
    for sheet, lines in sheets.items():
        unread = [line for line in lines if line.place not in noted]
        own = {item: likely_input(found, item) for item in items_of(unread, found)}
        sides = budget_lines(own, found.largest_fee)
        planning = sheet in with_inputs or _is_planning(own)
        planning_sheets += [sheet] if planning or any(sides.values()) else []
        blocks = {(item.line.block, item.line.column) for item, field in own.items() if field}
        for item, field in own.items():
            beside_inputs = planning and (item.line.block, item.line.column) in blocks
            block = [one for one in own if one.line.block == item.line.block]
            listed = len(block) > 2 and all(one in sides for one in block)
            lump = item in sides and beside_inputs and (listed or _is_lump(found, item, field))
            if sides.get(item) or lump:
                budget[item] = sides[item]
            elif beside_inputs:
                items[item] = field
            elif planning and item.labelled:
                found.unused.append(item.heading.text)
    taken = {(items[i], entry.scope) for i in items if is_clear(found, i) for entry in i.entries}
    sums: Sums = defaultdict(float)
    for item, field in items.items():
        if placed := for_whom(found, item, field, taken):
            heading = as_input(found, placed, field, taken)
            taken |= {(heading.field, entry.scope) for entry in placed.entries}
            _give(found, placed, heading, sums)
    for field, scope, average in averages(found):
        _put(found, field, average, scope, None, found.place)
    _give_budgets(found, sums)
    for sheet in planning_sheets:
        read_sentences(found, sheet)
    take_credit_load(found, items)
    # A budget comes last: which of its lines count depends on what the plan works out itself.
    budget = counted_lines(found, budget)
    for item, heading in budget_inputs(found, budget).items():
        # Lines add up, so one that mentions some of the students is no share of the others.
        whole = {entry.cell: replace(entry, scope=ALL) for entry in item.entries}
        parted = len({entry.scope for entry in item.entries}) > 1
        _give(
            found, item if parted else replace(item, entries=tuple(whole.values())), heading, sums
        )
    found.budget_totals += budget_totals(found, budget)
    _give_budgets(found, sums)
    # What everyone is charged comes on top of what a programme charges.
    if common := sums["charges", ALL, None]:
        for row in [one for one in found.tables[PROGRAMMES.name].values() if one.programme]:
            if row.charges:
                _put(found, CHARGES, row.charges + common, row.programme, None, found.place)
    counted = (item for item, side in budget.items() if side != "total")
    return [entry.line for item in (*items, *counted) for entry in item.entries]


def _is_lump(found: Gathered, item: Item, field: Field | None) -> bool:
    """Whether a year's sum is a budget's line, though its words may suggest a rate."""
    if field is None or (field.name in ("grant", "discount") and found.largest_fee):
        return True
    return item.money >= large_sum(found.largest_fee) and field not in BUDGETS.figures


def _give_budgets(found: Gathered, sums: Sums) -> None:
    """Last year's sums hold for every year, unless the planned year has others."""
    for (name, scope, year), amount in sums.items():
        changed = year == found.planned and amount != sums.get((name, scope, year - 1), amount)
        if name in BUDGETS.row.model_fields and (changed or year != found.planned):
            # Costs may all be typed as negative, but a loss is no income.
            amount = max(amount, 0) if name == "other_income" else abs(amount)
            values = {"programme": scope, "period": year if changed else None, name: amount}
            found.give(BUDGETS, values, found.place)


def _is_planning(items: Mapping[Item, Field | None]) -> bool:
    """Whether a sheet with these items is for the plan. One figure alone may be anything."""
    known = {item: field for item, field in items.items() if field and field.kind != "text"}
    told = (len(item.entries) > 1 or SHEET_NAMES.end(item.line.sheet.name) for item in known)
    return len(known) > 1 or any(told)


def _give(found: Gathered, item: Item, heading: InputHeading, sums: Sums) -> None:
    if (field := heading.field) is None:
        return
    line, name = item.line, field.name
    found.headings.append(heading)
    cells = [entry.cell for entry in item.entries]
    values = dict(
        zip(
            item.entries,
            figures(found.inquiry, line.sheet, heading, item.place, cells),
            strict=True,
        )
    )
    places = {entry: (entry.scope, entry.year, entry.study_year) for entry in values}
    if len({(places[entry], values[entry]) for entry in values}) > len(set(places.values())):
        # The lines differ in something that was not understood, so none stands for the others.
        found.unused.append(heading.text)
        return
    held = [
        (scope, year, entry)
        for study_year in dict.fromkeys(one.study_year for one in item.entries)
        for own in [[one for one in item.entries if one.study_year == study_year]]
        for (scope, year), entry in _held(found, own, field, item.year).items()
    ]
    for scope, year, entry in held:
        value, place = values[entry], line.sheet.place(*entry.cell)
        if value and field.kind == "money":
            value *= found.money.rate(heading.currency, place)
        by_year = entry.study_year and name not in (*_COUNTS, *ITEMISED)
        if value is not None and (by_year or (scope and is_for_everyone(field))):
            found.years_of[name].add(entry.year or item.year)
            if field in HOURS.figures:
                _put(found, field, value, scope, year, place, entry.study_year)
            elif year in (None, found.year_to_read(own for _, own, _ in held)):
                found.uneven[field][scope, entry.study_year] = value
            continue
        if value and entry.times and name not in _COUNTS:
            value *= entry.times
        if value and name == "scholarships":
            each = not entry.times and EACH.within(heading.text)
            each = each and abs(value) < large_sum(found.largest_fee)
            value = abs(value) * ((found.students(scope) or 1) if each else entry.share)
        alike = {values[one] for _, own, one in held if own == year}
        if value and len(alike) == 1 and field.kind != "text" and (year or 0) < found.planned:
            shown = _shown(field, value)
            if 0 < entry.times < 1 and field in BUDGETS.figures:
                whole = _shown(field, value / entry.times)
                shown = say(
                    "{part}, which the teachers' part leaves of {whole}", part=shown, whole=whole
                )
            found.shown[heading.text] = shown
        if value and name in _SHARED:
            value = round(value * entry.share, 0 if field.kind == "whole" else 6)
        if value is not None and (name in ITEMISED or entry.times):
            value = sums[name, scope, year] = sums[name, scope, year] + value
        if not year:
            found.years_of[name].add(entry.year or item.year)
        if not len(found.names.streams.rows(scope)):
            found.strangers[scope] = entry.line.place
        if name == "retention" and not scope and (step := retention_step(item)):
            found.retentions[step] = built(NORMS, {name: value}, place).retention
        elif field not in BUDGETS.figures:
            text, earlier = found.given_by.get((name, scope, year), ("", value))
            if earlier != value and name not in ITEMISED and not entry.times:
                found.unused.append(text)
            found.given_by[name, scope, year] = heading.text, value
            _put(found, field, value, scope, year, place)


def _held(
    found: Gathered, entries: Sequence[Entry], field: Field, stated: int | None
) -> dict[tuple[str, int | None], Entry]:
    """By scope and year, the figure that holds.

    Fees and places are kept for each year, and a budget for last year and the planned one. Of
    other figures, one year's holds.
    """
    planned = found.planned

    def nearest_last(year: int) -> list[Entry]:
        return sorted(entries, key=lambda entry: -abs((entry.year or 0) - year + 0.1))

    if field in BUDGETS.figures:
        return {(e.scope, year): e for year in (planned - 1, planned) for e in nearest_last(year)}
    if field.name in ("tuition", "cap"):
        return {(e.scope, e.year or (stated if field.name == "cap" else None)): e for e in entries}
    year = found.year_to_read(entry.year for entry in entries)
    return {(entry.scope, None): entry for entry in nearest_last(year or 0)}


def _shown(field: Field, value: float) -> Message:
    if field.kind == "share":
        return say("{share:g}%", share=round(100 * value, 4))
    return say("{count:,.0f}", count=value) if abs(value) >= 1000 else say("{count:g}", count=value)


def _put(
    found: Gathered,
    field: Field,
    value: Any,
    scope: str,
    year: int | None,
    place: Place,
    study_year: int | None = None,
) -> None:
    forms = [form for form in (PROGRAMMES, BUDGETS, STAFF, HOURS) if field in form.figures]
    values = {"programme": scope, field.name: value}
    if field in COEFFICIENTS:
        found.coefficients.setdefault(field.name, {})[scope] = value or 0
    elif field in NORMS.fields and not (scope and forms):
        built(NORMS, found.norms | {field.name: value}, place)
        found.norms[field.name] = value
    elif year and field.name == "cap":
        found.give(PLACES, {"programme": scope, "period": year, "places": value}, place)
    elif year:
        found.give(FEES, values | {"period": year}, place)
    elif forms[0] is HOURS:
        found.give(
            HOURS,
            values | {"department": str(say("All departments")), "study_year": study_year},
            place,
        )
    else:
        found.give(forms[0], values, place)


def apply_coefficients(found: Gathered) -> None:
    """Gives each scope that has a coefficient its own grant, ratio or pay."""
    weights, terms = found.coefficients.get("grant_weight", {}), found.tables[PROGRAMMES.name]
    own = (getattr(terms.get((scope,)), "grant", None) for scope in weights)
    # Grants that differ already have been multiplied by the office.
    grant, *others = {one or found.norms.get("grant") or 0 for one in own} or [0]
    for scope, weight in weights.items() if grant and not others else ():
        found.give(PROGRAMMES, {"programme": scope, "grant": grant * weight}, found.place)
    ratio = found.norms.get("ratio") or 0
    if months := found.coefficients.get("pay_months", {}).get(ALL):
        monthly = any(
            one.span == "month" and one.field is STAFF.figures[2] for one in found.headings
        )
        found.norms["post_cost"] = (found.norms.get("post_cost") or 0) * (
            months / 12 if monthly else 1
        ) or None
    for scope, weight in found.coefficients.get("student_weight", {}).items() if ratio else ():
        found.give(STAFF, {"programme": scope, "ratio": ratio / (weight or 1)}, found.place)


def place_retentions(found: Gathered) -> None:
    """The last study year's retention stands for the later years, unless something gives them."""
    steps = found.retentions
    if not steps:
        return
    counts = [row for form in (STUDENTS, CENSUSES) for row in found.tables[form.name].values()]
    scopes = dict.fromkeys(row.programme for row in counts if row.students and row.study_year > 2)
    if not scopes and not found.norms.get("retention"):
        found.norms["retention"] = steps.pop(max(steps))
    if not found.gives(STUDENTS, "retention") and not found.gives(PROGRAMMES, "retention"):
        for scope, (study_year, share) in product(scopes or [ALL], steps.items()):
            values = {"programme": scope, "study_year": study_year, "retention": share}
            found.give(STUDENTS, values, found.place)
