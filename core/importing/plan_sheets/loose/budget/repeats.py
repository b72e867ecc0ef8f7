"""Amounts that stand both among the norms and in the budget, and count once."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import accumulate
from math import isclose

from core.data.scopes import ALL
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.loose.budget.sides import is_aid, is_income
from core.importing.plan_sheets.loose.budget.totals import by_year
from core.importing.plan_sheets.loose.giving import Sums
from core.importing.plan_sheets.loose.items import Item

# An amount for the planned year is this near to the line of last year that it takes the place of.
_A_YEAR_ON = 0.1


def repeats(
    found: Gathered, amounts: Collection[Item], sides: Mapping[Item, str]
) -> dict[Item, float]:
    """Those that a budget on another sheet has too, each with the budget's figure for it.

    That is one line, or the sum of several in a row.
    """
    summed = {item.line.sheet for item, side in sides.items() if side == "total"}
    lines = [item for item, side in sides.items() if item.line.sheet in summed and side != "total"]
    repeated: dict[Item, float] = {}
    for item in (one for one in amounts if one.line.sheet not in summed):
        money = [line.money for line in lines if _input(line, sides) == _input(item, sides)]
        runs = (total for first in range(len(money)) for total in accumulate(money[first:]))
        same = [total for total in runs if isclose(item.money, total)]
        if not same and found.planned - 1 not in by_year(found, item):
            same = [one for one in money if isclose(item.money, one, rel_tol=_A_YEAR_ON)]
        repeated |= {item: min(same, key=lambda one: abs(one - item.money))} if same else {}
    return repeated


def revise(
    found: Gathered, repeated: Mapping[Item, float], sides: Mapping[Item, str], sums: Sums
) -> None:
    """Takes the planned year's figure of each repeated amount, unless the budget has that year."""
    if not any(found.planned in by_year(found, line) for line in sides):
        for item, last in repeated.items():
            key = _input(item, sides), ALL, found.planned
            if key in sums and (coming := by_year(found, item).get(found.planned)):
                sums[key] += abs(coming) - last


def _input(item: Item, sides: Mapping[Item, str]) -> str:
    label, side = item.heading.text, sides.get(item, "")
    if is_aid(label, side):
        return "scholarships"
    return "other_income" if is_income(label, side) else "overheads"
