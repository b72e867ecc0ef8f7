"""Which lines of a budget the plan takes, and for which of its inputs."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import chain
from math import isclose

from core.importing.parsing.words import fold, listed
from core.importing.plan_sheets.fields import OTHER_INCOME, OVERHEADS, SCHOLARSHIPS
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import asked_field
from core.importing.plan_sheets.headings import InputHeading, read_heading
from core.importing.plan_sheets.loose.budget.sides import (
    PAY,
    among,
    is_aid,
    is_income,
    whole_side,
)
from core.importing.plan_sheets.loose.budget.worked_out import (
    SAME_COST,
    cost_lines,
    for_all_students,
    has_fees,
    has_grants,
    income_lines,
    is_worked_out,
    line_of_overhead_rate,
    lines_of_grants,
    lines_of_posts,
    may_hold_fees,
    may_hold_posts,
    nearest_line,
    teachers_on_costs,
)
from core.importing.plan_sheets.loose.items import Item
from core.project.meaning.inquiry import MATERIAL
from core.project.plan_forms import BUDGETS
from core.text import say

_CAPITAL, _BALANCE = listed("plan_capital"), listed("plan_balance")


def counted_lines(found: Gathered, sides: Mapping[Item, str]) -> dict[Item, str]:
    """Without balances, nor capital spending that the office's total of costs leaves out."""
    sides = {item: side for item, side in sides.items() if not _BALANCE.within(item.heading.text)}
    costs = sum(item.money for item, side in sides.items() if side == "costs")
    totals = [
        i.money
        for i, side in sides.items()
        if side == "total" and whole_side(i.heading.text) == "costs"
    ]
    capital = [
        item
        for item, side in sides.items()
        if side != "total" and _CAPITAL.within(item.heading.text)
        if totals and not (side == "costs" and among(costs, totals))
    ]
    found.unused += [item.heading.text for item in capital]
    return {item: side for item, side in sides.items() if item not in capital}


def _outdated(found: Gathered, lines: Collection[Item]) -> set[Item]:
    """An earlier year's lines, where a later budget or a sheet of norms has one of that name."""

    def name(heading: InputHeading) -> str:
        return fold(read_heading(heading.text, ()).rest)

    earlier = {item for item in lines if (item.year or found.planned) < found.planned - 1}
    given = (one for one in found.headings if one.field in BUDGETS.figures)
    later = set(map(name, chain(given, (item.heading for item in lines if item not in earlier))))
    return {item for item in earlier if name(item.heading) in later}


def budget_inputs(found: Gathered, sides: Mapping[Item, str]) -> dict[Item, InputHeading]:
    """Each line that the plan does not work out by itself, with the input that it is taken for."""
    outdated = _outdated(found, sides)
    sides = {item: side for item, side in sides.items() if side != "total" and item not in outdated}
    whole, grants = has_fees(found, sides), lines_of_grants(found, sides)
    told_apart = whole and (bool(grants) or not has_grants(found))
    posts = lines_of_posts(found, sides)
    unpaid = [
        i for i in cost_lines(sides) if whole and not (i in posts or PAY.within(i.heading.text))
    ]
    students = nearest_line(unpaid, of_students := for_all_students(found, "student_cost"))
    headings, counted = {}, posts | teachers_on_costs(found, [*sides], posts)
    counted |= line_of_overhead_rate(found, sides)
    for item, side in sides.items():
        heading, label = item.in_money, item.heading.text
        left = 1 - counted.get(item, 0) / item.money
        if item is students and not isclose(item.money, of_students, rel_tol=MATERIAL):
            # Any other cost may be about as much by chance.
            heading = asked_field(found.inquiry, heading, item.place, BUDGETS.figures, None, True)
            headings[item] = heading
            continue
        if item in (students, *grants) or left < SAME_COST or is_worked_out(found, item, side):
            continue
        if is_aid(label, side):
            likely, doubtful = SCHOLARSHIPS, False
            if side == "costs":
                netted = say(
                    "{heading!q} is taken off the revenue, as scholarships are, and not added to "
                    "the costs. The margin is the same.",
                    heading=label,
                )
                found.inquiry.note(netted, item.place)
        elif is_income(label, side):
            likely, doubtful = OTHER_INCOME, not told_apart and may_hold_fees(found, item)
        else:
            likely, doubtful = OVERHEADS, not posts and may_hold_posts(found, item)
            if label in (one.heading.text for one in income_lines(sides)):
                # Each has a question of its own.
                heading = replace(heading, text=f"{label} ({item.place.cell})")
        if heading.field is not likely or heading.rest:
            guess, heading = None if doubtful else likely, replace(heading, field=likely)
            heading = asked_field(found.inquiry, heading, item.place, BUDGETS.figures, guess)
        headings[_part_of(item, left) if left < 1 else item] = heading
    return headings


def _part_of(item: Item, share: float) -> Item:
    entries = (replace(one, times=(one.times or 1) * share) for one in item.entries)
    return replace(item, entries=tuple(entries))
