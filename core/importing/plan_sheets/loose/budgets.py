"""Which lines of a budget the plan takes, and the totals that it is tied to."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain, product
from math import isclose

import numpy as np

from core.data.scopes import ALL
from core.importing.parsing.words import fold, listed
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import asked_field
from core.importing.plan_sheets.headings import InputHeading, amount_in, read_heading
from core.importing.plan_sheets.loose.items import Item, names_aid
from core.importing.plan_sheets.loose.sides import (
    GRANT,
    PAY,
    among,
    is_aid,
    is_income,
    is_teachers_pay,
    whole_side,
)
from core.project.meaning.inquiry import MATERIAL
from core.project.plan_forms import BUDGETS, HOURS, PROGRAMMES, STAFF
from core.project.planning import LARGEST_AMOUNT, BudgetTotal, Figure, Norms
from core.text import say

# Pay under this share of what the posts cost is too little to hold theirs.
_LEAST_PAYROLL = 0.75
_SAME_COST = 0.1
# Income of more than so many times the students' charges is something else, such as a tax levy.
_MOST_CHARGED = 2
# Income under this share of all who pay at the largest fee is too little to be their fees.
_LEAST_FEES = 0.3
_SALARY, _ON_COSTS = listed("plan_salary"), listed("plan_on_costs")
_ON_COST_HINTS = listed("about_contributions")
_FEES, _PAID = listed("plan_tuition"), listed("paying", "income")
_NOT_TEACHING, _OTHER_STAFF = listed("plan_not_teaching"), listed("about_centre", "about_elsewhere")
_INSTRUCTION = listed("plan_instruction")
_CAPITAL, _BALANCE = listed("plan_capital"), listed("plan_balance")
_CHARGES = listed("plan_charges", "about_compulsory")
_OTHER = listed("plan_other_income", "plan_besides")
_SCHOLARSHIPS, _OVERHEADS, _OTHER_INCOME = BUDGETS.figures
_SIDES: dict[Figure, str] = {"revenue": "income", "cost": "costs"}


def counted_lines(found: Gathered, sides: Mapping[Item, str]) -> dict[Item, str]:
    """Without balances, nor capital spending that the office's total of costs leaves out."""
    sides = {item: side for item, side in sides.items() if not _BALANCE.within(item.heading.text)}
    costs = sum(item.money for item, side in sides.items() if side == "costs")
    totals = [i.money for i, side in sides.items() if side == "total" and _side(i) == "costs"]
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


def _side(total: Item) -> str:
    return whole_side(total.heading.text)


def _only_side(total: Item, lines: Mapping[Item, str]) -> str:
    """The side of a sheet that has only costs or only income, if this adds up all its lines."""
    own = {item: side for item, side in lines.items() if item.line.sheet is total.line.sheet}
    whole = len({*own.values()}) == 1 and among(total.money, [sum(item.money for item in own)])
    return next(iter(own.values())) if whole else ""


def budget_inputs(found: Gathered, sides: Mapping[Item, str]) -> dict[Item, InputHeading]:
    """Each line that the plan does not work out by itself, with the input that it is taken for."""
    outdated = _outdated(found, sides)
    sides = {item: side for item, side in sides.items() if side != "total" and item not in outdated}
    whole, grants = _has_fees(found, sides), _lines_of_grants(found, sides)
    told_apart = whole and (bool(grants) or not _has_grants(found))
    posts = _lines_of_posts(found, sides)
    unpaid = [i for i in _costs(sides) if whole and not (i in posts or PAY.within(i.heading.text))]
    students = _nearest(unpaid, of_students := _for_all(found, "student_cost"))
    headings, counted = {}, posts | _teachers_on_costs(found, [*sides], posts)
    counted |= _line_of_overhead_rate(found, sides)
    for item, side in sides.items():
        heading, label = item.in_money, item.heading.text
        left = 1 - counted.get(item, 0) / item.money
        if item is students and not isclose(item.money, of_students, rel_tol=MATERIAL):
            # Any other cost may be about as much by chance.
            heading = asked_field(found.inquiry, heading, item.place, BUDGETS.figures, None, True)
            headings[item] = heading
            continue
        if item in (students, *grants) or left < _SAME_COST or _is_worked_out(found, item, side):
            continue
        if is_aid(label, side):
            likely, doubtful = _SCHOLARSHIPS, False
            if side == "costs":
                netted = say(
                    "{heading!q} is taken off the revenue, as scholarships are, and not added to "
                    "the costs. The margin is the same.",
                    heading=label,
                )
                found.inquiry.note(netted, item.place)
        elif is_income(label, side):
            likely, doubtful = _OTHER_INCOME, not told_apart and _may_hold_fees(found, item)
        else:
            likely, doubtful = _OVERHEADS, not posts and _may_hold_posts(found, item)
            if label in (one.heading.text for one in _income(sides)):
                # Each has a question of its own.
                heading = replace(heading, text=f"{label} ({say('Cost')})")
        if heading.field is not likely or heading.rest:
            guess, heading = None if doubtful else likely, replace(heading, field=likely)
            heading = asked_field(found.inquiry, heading, item.place, BUDGETS.figures, guess)
        headings[_part_of(item, left) if left < 1 else item] = heading
    return headings


def _line_of_overhead_rate(found: Gathered, sides: Mapping[Item, str]) -> dict[Item, float]:
    """The cost that is the norms' overhead rate of some income. It shows that rate's base too."""
    rate, income = (
        found.norms.get("overhead_share") or found.norms.get("overhead_rate"),
        _income(sides),
    )
    whole = sum(item.money for item in income)
    amounts = [rate * base for base in (whole, *(item.money for item in income))] if rate else []
    for item in (one for one in _costs(sides) if among(one.money, amounts)):
        found.norms |= {"overhead_rate": None, "overhead_share": round(item.money / whole, 6)}
        return {item: item.money}
    return {}


def _lines_of_posts(found: Gathered, sides: Mapping[Item, str]) -> dict[Item, float]:
    """The lines that hold the teachers' pay, where the plan works that out, each with their part.

    A budget that has the fees has that pay somewhere, whatever it is called.
    """
    named = {item: item.money for item in sides if is_teachers_pay(item.heading)}
    if named or not (_prices_posts(found) and _has_fees(found, sides)):
        return named if _prices_posts(found) else {}
    costs, cost = _costs(sides), _cost_of_posts(found)
    pay = [item for item in costs if _may_hold_posts(found, item)]
    laden = cost * (1 + (found.norms.get("on_costs") or 0))
    for amount in (cost, laden):
        if alike := _nearest(pay or costs, amount):
            return {alike: alike.money}
    largest = max(pay, key=lambda item: item.money, default=None)
    # A line for all teaching has the on-costs too.
    whole = largest and not PAY.within(largest.heading.text)
    return {largest: laden if whole else cost} if largest and cost else {}


def _lines_of_grants(found: Gathered, sides: Mapping[Item, str]) -> list[Item]:
    """The lines that hold the grants, where the plan works those out.

    That is the one of their size, or else those with our words for a grant or the office's own.
    """
    income = [item for item in _income(sides) if _has_grants(found) and not _is_fees(found, item)]
    rates = [fold(one.text) for one in found.headings if one.field is PROGRAMMES.field("grant")]
    named = [
        item
        for item in income
        if any(rate.startswith(fold(item.heading.text)) for rate in rates)
        or (GRANT.within(item.heading.text) and not _NOT_TEACHING.within(item.heading.text))
    ]
    alike = _nearest(named or income * _has_fees(found, sides), _for_all(found, "grant"))
    return [alike] if alike else named


def _for_all(found: Gathered, rate: str) -> float:
    """Roughly what an amount for each student comes to. A grant is for those on funded places."""
    rows = found.tables[PROGRAMMES.name].values()
    rates = np.nan_to_num(found.by_stream([*rows], rate), nan=found.norms.get(rate) or 0)
    if rate == "grant" and found.names.has_funded_streams:
        rates *= found.names.funded
    return float(rates @ found.on_books())


def _part_of(item: Item, share: float) -> Item:
    entries = (replace(one, times=(one.times or 1) * share) for one in item.entries)
    return replace(item, entries=tuple(entries))


def _teachers_on_costs(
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


def _nearest(lines: Sequence[Item], amount: float) -> Item | None:
    """The line that is the same money as the norms give, since it is about as much."""
    alike = (one for one in lines if isclose(one.money, amount, rel_tol=_SAME_COST))
    return min(alike, key=lambda one: abs(one.money - amount), default=None)


def budget_totals(found: Gathered, sides: Mapping[Item, str]) -> Iterator[BudgetTotal]:
    """Each year's revenue and cost, where the budget has what the plan works out for them.

    As in the plan, aid lowers the revenue.
    """
    lines = {item: side for item, side in sides.items() if side != "total"}
    income = [item for item, side in lines.items() if is_income(item.heading.text, side)]
    others = sum(item.money for item in income if not _is_fees(found, item))
    granted = bool(_lines_of_grants(found, lines)) or others >= _for_all(found, "grant")
    paid = any(PAY.within(item.heading.text) or is_teachers_pay(item.heading) for item in lines)
    fees = _has_fees(found, lines)
    whole: dict[Figure, bool] = {
        "revenue": fees and granted,
        "cost": bool(_lines_of_posts(found, lines)) if _prices_posts(found) else fees and paid,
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
    summing = {item: _side(item) or _only_side(item, lines) for item in sides if item not in lines}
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


def _has_fees(found: Gathered, sides: Mapping[Item, str]) -> bool:
    return any(_is_fees(found, item) for item in _income(sides))


def _income(sides: Mapping[Item, str]) -> list[Item]:
    income = (item for item, side in sides.items() if is_income(item.heading.text, side))
    return [item for item in income if not names_aid(item.heading.text)]


def _costs(sides: Mapping[Item, str]) -> list[Item]:
    """In a list with no sides, what is neither income nor aid is a cost."""
    return [
        item
        for item, side in sides.items()
        if side == "costs"
        or not (side or is_income(item.heading.text, "") or names_aid(item.heading.text))
    ]


def _may_hold_fees(found: Gathered, item: Item) -> bool:
    """Whether a line of income is large enough for the fees or the grants, and may mean them."""
    named = _NOT_TEACHING.within(item.heading.text) or item.heading.field is _OTHER_INCOME
    named = named or any(map(_OTHER.within, item.line.sections[:1]))
    entrants = found.intakes[:, -1]
    paying = ~found.names.funded
    payers = (found.students(ALL) or entrants.sum()) * np.average(paying, weights=entrants + 1e-9)
    return not named and item.money > _LEAST_FEES * payers * found.largest_fee


def _may_hold_posts(found: Gathered, item: Item) -> bool:
    """Whether it is pay that may include the teachers', which the plan works out."""
    others = any(map(_OTHER_STAFF.within, (item.heading.text, *item.line.sections[:1])))
    large = item.money > _LEAST_PAYROLL * _cost_of_posts(found)
    paid = PAY.within(item.heading.text) or _INSTRUCTION.within(item.heading.text)
    return _prices_posts(found) and paid and large and not others


def _by_programme(found: Gathered) -> bool:
    """Whether the programmes have scholarships of their own."""
    budgets, names = found.tables[BUDGETS.name].values(), found.names
    return any(
        row.scholarships and (row.period or names.is_programme(row.programme)) for row in budgets
    )


def _prices_posts(found: Gathered) -> bool:
    """Whether the plan works out what the posts cost."""
    known = {
        name for name in ("post_cost", "ratio") if found.norms.get(name) or found.gives(STAFF, name)
    }
    hours = found.norms.get("hours_per_post") and found.tables[HOURS.name]
    return "post_cost" in known and bool("ratio" in known or hours)


def _has_grants(found: Gathered) -> bool:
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


def _is_fees(found: Gathered, item: Item) -> bool:
    """A small income from a contract is not that from the students who have one."""
    label = item.heading.text
    theirs = found.names.named_in(label) or found.names.programmes_in(label)[0]
    paid = _PAID.within(label) and bool(theirs or _may_hold_fees(found, item))
    return (_FEES.within(label) or paid) and not _NOT_TEACHING.within(label)


def _is_worked_out(found: Gathered, item: Item, side: str) -> bool:
    """Whether the plan has a figure of its own for a budget's line."""
    label = item.heading.text
    if is_aid(label, side) and names_aid(label):
        return found.gives(PROGRAMMES, "discount") or _by_programme(found)
    if not is_income(label, side):
        return False
    charged = _CHARGES.within(label) or item.heading.field is PROGRAMMES.field("charges")
    if charged and item.money < _MOST_CHARGED * _for_all(found, "charges"):
        return True
    return _is_fees(found, item) and bool(found.largest_fee)
