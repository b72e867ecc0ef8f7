"""A budget's revenue and cost in each year, which the plan is tied to."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import product

from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.headings import amount_in
from core.importing.plan_sheets.loose.budget.sides import (
    PAY,
    among,
    is_aid,
    is_income,
    is_teachers_pay,
    whole_side,
)
from core.importing.plan_sheets.loose.budget.worked_out import (
    for_all_students,
    has_fees,
    is_fees,
    lines_of_grants,
    lines_of_posts,
    prices_posts,
)
from core.importing.plan_sheets.loose.items import Item
from core.project.planning import LARGEST_AMOUNT, BudgetTotal, Figure

_SIDES: dict[Figure, str] = {"revenue": "income", "cost": "costs"}


def _only_side(total: Item, lines: Mapping[Item, str]) -> str:
    """The side of a sheet that has only costs or only income, if this adds up all its lines."""
    own = {item: side for item, side in lines.items() if item.line.sheet is total.line.sheet}
    whole = len({*own.values()}) == 1 and among(total.money, [sum(item.money for item in own)])
    return next(iter(own.values())) if whole else ""


def budget_totals(found: Gathered, sides: Mapping[Item, str]) -> Iterator[BudgetTotal]:
    """Each year's revenue and cost, where the budget has what the plan works out for them.

    As in the plan, aid lowers the revenue.
    """
    lines = {item: side for item, side in sides.items() if side != "total"}
    income = [item for item, side in lines.items() if is_income(item.heading.text, side)]
    others = sum(item.money for item in income if not is_fees(found, item))
    granted = bool(lines_of_grants(found, lines)) or others >= for_all_students(found, "grant")
    paid = any(PAY.within(item.heading.text) or is_teachers_pay(item.heading) for item in lines)
    fees = has_fees(found, lines)
    whole: dict[Figure, bool] = {
        "revenue": fees and granted,
        "cost": bool(lines_of_posts(found, lines)) if prices_posts(found) else fees and paid,
    }
    sums, spent_on_aid = defaultdict[tuple[Figure, int], float](float), Counter[int]()
    for item, side in lines.items():
        aid = is_aid(item.heading.text, side)
        for year, amount in by_year(found, item).items():
            sums["revenue" if aid or item in income else "cost", year] += (
                -abs(amount) if aid else amount
            )
            spent_on_aid[year] += round(abs(amount)) * (aid and side == "costs")
    # In a year still to be filled in, the largest lines are often those that are left blank.
    largest = max(lines, key=lambda item: item.money, default=None)
    years = {year for year, amount in by_year(found, largest).items() if amount} if largest else ()
    sheets = ", ".join(dict.fromkeys(item.line.sheet.title for item in lines))
    summing = {
        item: whole_side(item.heading.text) or _only_side(item, lines)
        for item in sides
        if item not in lines
    }
    for (figure, year), amount in sums.items():
        totals = {
            abs(by_year(found, item).get(year, 0)) - spent_on_aid[year]: side
            for item, side in summing.items()
            if fees or side
        }
        named = [one for one, side in totals.items() if side == _SIDES[figure] and one > 0]
        value = min(named, key=lambda one: abs(one - abs(amount)), default=abs(amount))
        if whole[figure] and year in years and 0 < value <= LARGEST_AMOUNT and (fees or named):
            total = BudgetTotal(figure=figure, period=year, value=value, sheets=sheets)
            yield total.but(written=among(value, [*totals]), less_aid=bool(spent_on_aid[year]))
    for (item, side), figure in product(summing.items(), _SIDES):
        # A total with no lines under it is the whole of its side.
        bare = side == _SIDES[figure] and all(own != figure for own, _ in sums)
        for year, amount in by_year(found, item).items() if bare else ():
            if 0 < (value := abs(amount)) <= LARGEST_AMOUNT:
                title = item.line.sheet.title
                yield BudgetTotal(
                    figure=figure, period=year, value=value, sheets=title, written=True
                )


def by_year(found: Gathered, item: Item) -> dict[int, float]:
    """Its amounts in whole money. One with no year is last year's."""
    amounts = defaultdict[int, float](float)
    for entry in {entry.cell: entry for entry in item.entries}.values():
        amount = amount_in(entry.text, item.in_money.scale)
        year = entry.year or item.year or found.planned - 1
        amounts[year] += amount * item.in_money.scale * (entry.times or 1)
    return amounts
