"""Reading the loose figures of the planning sheets: norms, prices, and the lines of budgets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.data.scopes import ALL
from core.importing.files.sheets import Sheet
from core.importing.plan_sheets.averages import averages
from core.importing.plan_sheets.fields import CHARGES, POST_COST, RETENTION
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import large_sum
from core.importing.plan_sheets.header import SHEET_NAMES
from core.importing.plan_sheets.loose.budget.inputs import (
    budget_inputs,
    counted_lines,
)
from core.importing.plan_sheets.loose.budget.repeats import repeats, revise
from core.importing.plan_sheets.loose.budget.sides import budget_lines
from core.importing.plan_sheets.loose.budget.totals import budget_totals
from core.importing.plan_sheets.loose.budget.yearly import one_column_a_year
from core.importing.plan_sheets.loose.credits import credit_load, take_credit_load
from core.importing.plan_sheets.loose.giving import Sums, give, give_budgets, put
from core.importing.plan_sheets.loose.items import Item, items_of
from core.importing.plan_sheets.loose.lines import Line
from core.importing.plan_sheets.loose.meanings import (
    as_input,
    for_whom,
    is_clear,
    likely_input,
)
from core.importing.plan_sheets.loose.sentences import read_sentences
from core.importing.plan_sheets.tables.rolls import counts_classes
from core.project.plan_forms import (
    BUDGETS,
    PROGRAMMES,
    STAFF,
    STUDENTS,
    Field,
)

# The students of an average group lie between these.
_GROUP = (5, 100)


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
        unread = one_column_a_year(unread, found.names, found.planned)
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
    for item in [one for one in items if _counts_groups(found, one)]:
        found.count_groups(item.amount, item.line.sheet.title)
        del items[item]
    twice = repeats(found, [*budget, *(i for i in items if items[i] in BUDGETS.figures)], budget)
    items = {item: field for item, field in items.items() if item not in twice}
    budget = {item: side for item, side in budget.items() if item not in twice}
    taken = {(items[i], entry.scope) for i in items if is_clear(found, i) for entry in i.entries}
    sums: Sums = defaultdict(float)
    load = credit_load(items)
    for item, field in items.items():
        if item is not load and (placed := for_whom(found, item, field, taken)):
            heading = as_input(found, placed, field, taken)
            taken |= {(heading.field, entry.scope) for entry in placed.entries}
            give(found, placed, heading, sums)
    for field, scope, average in averages(found):
        put(found, field, average, scope, None, found.place)
    give_budgets(found, sums)
    for sheet in planning_sheets:
        read_sentences(found, sheet)
    if load:
        take_credit_load(found, load)
    # A budget comes last: which of its lines count depends on what the plan works out itself.
    budget = counted_lines(found, budget)
    for item, heading in budget_inputs(found, budget).items():
        # Lines add up, so one that mentions some of the students is no share of the others.
        whole = {entry.cell: replace(entry, scope=ALL) for entry in item.entries}
        parted = len({entry.scope for entry in item.entries}) > 1
        give(found, item if parted else replace(item, entries=tuple(whole.values())), heading, sums)
    revise(found, twice, budget, sums)
    found.budget_totals += budget_totals(found, budget)
    give_budgets(found, sums)
    # What everyone is charged comes on top of what a programme charges.
    if common := sums["charges", ALL, None]:
        for row in [one for one in found.tables[PROGRAMMES.name].values() if one.programme]:
            if row.charges:
                put(found, CHARGES, row.charges + common, row.programme, None, found.place)
    counted = (item for item, side in budget.items() if side != "total")
    return [entry.line for item in (*items, *counted) for entry in item.entries]


def _counts_groups(found: Gathered, item: Item) -> bool:
    """Whether it is last year's number of groups, each of a likely size."""
    one = len(item.entries) == 1 and not item.entries[0].scope and item.year in (None, item.now)
    if not (one and counts_classes(item.heading)):
        return False
    return _GROUP[0] * item.amount <= found.students(ALL) <= _GROUP[1] * item.amount


def _is_lump(found: Gathered, item: Item, field: Field | None) -> bool:
    """Whether a year's sum is a budget's line, though its words may suggest a rate."""
    if field is None or (field.name in ("grant", "discount") and found.largest_fee):
        return True
    return item.money >= large_sum(found.largest_fee) and field not in BUDGETS.figures


def _is_planning(items: Mapping[Item, Field | None]) -> bool:
    """Whether a sheet with these items is for the plan. One figure alone may be anything."""
    known = {item: field for item, field in items.items() if field and field.kind != "text"}
    told = (len(item.entries) > 1 or SHEET_NAMES.end(item.line.sheet.name) for item in known)
    return len(known) > 1 or any(told)


def apply_coefficients(found: Gathered) -> None:
    """Gives each scope that has a coefficient its own grant, ratio or pay."""
    weights, terms = found.coefficients.get("grant_weight", {}), found.tables[PROGRAMMES.name]
    own = (getattr(terms.get((scope,)), "grant", None) for scope in weights)
    # Grants that differ already have been multiplied by the office.
    grant, *others = {one or found.norms.get("grant") or 0 for one in own} or [0]
    for scope, weight in weights.items() if grant and not others else ():
        found.give(PROGRAMMES, {"programme": scope, "grant": grant * weight}, found.place)
    ratio, months = found.norms.get("ratio"), found.coefficients.get("pay_months", {}).get(ALL)
    monthly = any(one.span == "month" and one.field is POST_COST for one in found.headings)
    if months and monthly and found.norms.get("post_cost"):
        found.norms["post_cost"] *= months / 12
    for scope, weight in found.coefficients.get("student_weight", {}).items():
        if ratio and weight:
            found.give(STAFF, {"programme": scope, "ratio": ratio / weight}, found.place)


def carry_retentions(found: Gathered) -> None:
    """A scope's last step stands for its later study years, unless something else gives them."""
    streams, counted = found.names.streams, found.on_books(3) > 0
    steps = (row for row in found.tables[STUDENTS.name].values() if row.retention is not None)
    last = {row.programme: row for row in sorted(steps, key=lambda row: row.study_year)}
    given = np.isfinite(found.by_stream([*found.tables[PROGRAMMES.name].values()], "retention"))
    for scope, row in last.items() if not found.norms.get("retention") else ():
        if not (counted | given)[streams.rows(scope)].any():
            put(found, RETENTION, row.retention, scope, None, found.place)
