"""The lines of a budget that the plan works out itself: fees, grants, the teachers' pay."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain
from math import isclose

import numpy as np

from core.data.scopes import ALL
from core.importing.parsing.words import fold, listed
from core.importing.plan_sheets.fields import CHARGES, GRANT, OTHER_INCOME
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.loose.budget.sides import (
    GRANT_WORDS,
    PAY,
    among,
    is_aid,
    is_income,
    is_teachers_pay,
)
from core.importing.plan_sheets.loose.items import Item, names_aid
from core.project.plan_forms import BUDGETS, HOURS, PROGRAMMES, STAFF
from core.project.planning import Norms

# Pay under this share of what the posts cost is too little to hold theirs.
_LEAST_PAYROLL = 0.75
SAME_COST = 0.1
# Income of more than so many times the students' charges is something else, such as a tax levy.
_MOST_CHARGED = 2
# Income under this share of all who pay at the largest fee is too little to be their fees.
_LEAST_FEES = 0.3
_SALARY, _ON_COSTS = listed("plan_salary"), listed("plan_on_costs")
_ON_COST_HINTS = listed("about_contributions")
_FEES, _PAID = listed("plan_tuition"), listed("paying", "income")
_NOT_TEACHING, _OTHER_STAFF = listed("plan_not_teaching"), listed("about_centre", "about_elsewhere")
_INSTRUCTION = listed("plan_instruction")
_CHARGES = listed("plan_charges", "about_compulsory")
_OTHER = listed("plan_other_income", "plan_besides")


def line_of_overhead_rate(found: Gathered, sides: Mapping[Item, str]) -> dict[Item, float]:
    """The cost that is the norms' overhead rate of some income. It shows that rate's base too."""
    rate, income = (
        found.norms.get("overhead_share") or found.norms.get("overhead_rate"),
        income_lines(sides),
    )
    whole = sum(item.money for item in income)
    amounts = [rate * base for base in (whole, *(item.money for item in income))] if rate else []
    for item in (one for one in cost_lines(sides) if among(one.money, amounts)):
        found.norms |= {"overhead_rate": None, "overhead_share": round(item.money / whole, 6)}
        return {item: item.money}
    return {}


def lines_of_posts(found: Gathered, sides: Mapping[Item, str]) -> dict[Item, float]:
    """The lines that hold the teachers' pay, where the plan works that out, each with their part.

    A budget that has the fees has that pay somewhere, whatever it is called.
    """
    named = {item: item.money for item in sides if is_teachers_pay(item.heading)}
    if named or not (prices_posts(found) and has_fees(found, sides)):
        return named if prices_posts(found) else {}
    costs, cost = cost_lines(sides), _cost_of_posts(found)
    pay = [item for item in costs if may_hold_posts(found, item)]
    laden = cost * (1 + (found.norms.get("on_costs") or 0))
    for amount in (cost, laden):
        if alike := nearest_line(pay or costs, amount):
            return {alike: alike.money}
    largest = max(pay, key=lambda item: item.money, default=None)
    # A line for all teaching has the on-costs too.
    whole = largest and not PAY.within(largest.heading.text)
    return {largest: laden if whole else cost} if largest and cost else {}


def lines_of_grants(found: Gathered, sides: Mapping[Item, str]) -> list[Item]:
    """The lines that hold the grants, where the plan works those out.

    That is the one of their size, or else those with our words for a grant or the office's own.
    """
    income = [
        item for item in income_lines(sides) if has_grants(found) and not is_fees(found, item)
    ]
    rates = [fold(one.text) for one in found.headings if one.field is GRANT]
    named = [
        item
        for item in income
        if any(rate.startswith(fold(item.heading.text)) for rate in rates)
        or (GRANT_WORDS.within(item.heading.text) and not _NOT_TEACHING.within(item.heading.text))
    ]
    alike = nearest_line(named or income * has_fees(found, sides), for_all_students(found, "grant"))
    return [alike] if alike else named


def for_all_students(found: Gathered, rate: str) -> float:
    """Roughly what an amount for each student comes to. A grant is for those on funded places."""
    rows = found.tables[PROGRAMMES.name].values()
    rates = np.nan_to_num(found.by_stream([*rows], rate), nan=found.norms.get(rate) or 0)
    if rate == "grant" and found.names.has_funded_streams:
        rates *= found.names.funded
    return float(rates @ found.on_books())


def teachers_on_costs(
    found: Gathered, lines: Sequence[Item], teachers: Mapping[Item, float]
) -> dict[Item, float]:
    """The line of on-costs, with the teachers' part of it, which the cost of their posts has.

    Where its words only hint at that, it is the norms' rate of their pay, or of that and more pay.
    """
    rate = found.norms.get("on_costs") or 0
    if not (rate and teachers) or any(_ON_COSTS.within(one.heading.text) for one in teachers):
        return {}
    pay = [i for i in lines if PAY.within(i.heading.text) and not _is_on_costs(i)]
    own = rate * sum(teachers.values())
    payroll = [*teachers, *(one for one in pay if one not in teachers)]
    sums = [own, *accumulate(rate * one.money for one in payroll)]
    # Round sums agree by chance, so the amount alone is not enough.
    alike = (i for i in lines if _ON_COST_HINTS.within(i.heading.text) and among(i.money, sums))
    named = (i for i in lines if _is_on_costs(i) and not _OTHER_STAFF.within(i.heading.text))
    line = next(chain(named, alike), None)
    return {line: own} if line else {}


def _is_on_costs(item: Item) -> bool:
    """Whether it names on-costs, and no pay besides."""
    label = item.heading.text
    return _ON_COSTS.within(label) and not _SALARY.within(_ON_COSTS.split(label)[1])


def nearest_line(lines: Sequence[Item], amount: float) -> Item | None:
    """The line that is the same money as the norms give, since it is about as much."""
    alike = (one for one in lines if isclose(one.money, amount, rel_tol=SAME_COST))
    return min(alike, key=lambda one: abs(one.money - amount), default=None)


def has_fees(found: Gathered, sides: Mapping[Item, str]) -> bool:
    return any(is_fees(found, item) for item in income_lines(sides))


def income_lines(sides: Mapping[Item, str]) -> list[Item]:
    income = (item for item, side in sides.items() if is_income(item.heading.text, side))
    return [item for item in income if not names_aid(item.heading.text)]


def cost_lines(sides: Mapping[Item, str]) -> list[Item]:
    """In a list with no sides, what is neither income nor aid is a cost."""
    return [
        item
        for item, side in sides.items()
        if side == "costs"
        or not (side or is_income(item.heading.text, "") or names_aid(item.heading.text))
    ]


def may_hold_fees(found: Gathered, item: Item) -> bool:
    """Whether a line of income is large enough for the fees or the grants, and may mean them."""
    named = _NOT_TEACHING.within(item.heading.text) or item.heading.field is OTHER_INCOME
    named = named or any(map(_OTHER.within, item.line.sections[:1]))
    entrants = found.intakes[:, -1]
    paying = ~found.names.funded
    payers = (found.students(ALL) or entrants.sum()) * np.average(paying, weights=entrants + 1e-9)
    return not named and item.money > _LEAST_FEES * payers * found.largest_fee


def may_hold_posts(found: Gathered, item: Item) -> bool:
    """Whether it is pay that may include the teachers', which the plan works out."""
    others = any(map(_OTHER_STAFF.within, (item.heading.text, *item.line.sections[:1])))
    large = item.money > _LEAST_PAYROLL * _cost_of_posts(found)
    paid = PAY.within(item.heading.text) or _INSTRUCTION.within(item.heading.text)
    return prices_posts(found) and paid and large and not others


def _by_programme(found: Gathered) -> bool:
    """Whether the programmes have scholarships of their own."""
    budgets, names = found.tables[BUDGETS.name].values(), found.names
    return any(
        row.scholarships and (row.period or names.is_programme(row.programme)) for row in budgets
    )


def prices_posts(found: Gathered) -> bool:
    """Whether the plan works out what the posts cost."""
    known = {
        name for name in ("post_cost", "ratio") if found.norms.get(name) or found.gives(STAFF, name)
    }
    hours = found.norms.get("hours_per_post") and found.tables[HOURS.name]
    return "post_cost" in known and bool("ratio" in known or hours)


def has_grants(found: Gathered) -> bool:
    return bool(found.norms.get("grant")) or found.gives(PROGRAMMES, "grant")


def _cost_of_posts(found: Gathered) -> float:
    """Roughly, from the staff in post or else the students. 0 where neither shows it."""
    staff, norms = found.tables[STAFF.name].values(), found.norms
    ratio = norms.get("ratio") or max((row.ratio for row in staff if row.ratio), default=np.inf)
    posts = sum(row.in_post or 0 for row in staff) or found.students(ALL) / ratio
    hours = Counter[object]()
    for row in found.tables[HOURS.name].values():
        hours[row.programme, row.study_year] += row.hours_per_group or 0
    if hours and not posts and norms.get("hours_per_post"):
        groups = found.students(ALL) / (norms.get("group_size") or Norms().group_size)
        posts = groups * hours.total() / len(hours) / norms["hours_per_post"]
    cost = norms.get("post_cost") or min((r.post_cost for r in staff if r.post_cost), default=0)
    return float(posts * cost)


def is_fees(found: Gathered, item: Item) -> bool:
    """A small income from a contract is not that from the students who have one."""
    label = item.heading.text
    theirs = found.names.named_in(label) or found.names.programmes_in(label)[0]
    paid = _PAID.within(label) and bool(theirs or may_hold_fees(found, item))
    return (_FEES.within(label) or paid) and not _NOT_TEACHING.within(label)


def is_worked_out(found: Gathered, item: Item, side: str) -> bool:
    """Whether the plan has a figure of its own for a budget's line."""
    label = item.heading.text
    if is_aid(label, side) and names_aid(label):
        return found.gives(PROGRAMMES, "discount") or _by_programme(found)
    if not is_income(label, side):
        return False
    charged = _CHARGES.within(label) or item.heading.field is CHARGES
    if charged and item.money < _MOST_CHARGED * for_all_students(found, "charges"):
        return True
    return is_fees(found, item) and bool(found.largest_fee)
