"""The lines of a budget: which are costs, income or totals, and which of them the plan takes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain, groupby, permutations
from math import isclose

import numpy as np

from core.data.scopes import ALL
from core.importing.parsing.numbers import read_number
from core.importing.parsing.words import PART, PAYING, TOTAL, fold, is_total, listed
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import asked_field, is_sum
from core.importing.plan_sheets.headings import InputHeading, read_heading
from core.importing.plan_sheets.loose.items import Item
from core.importing.plan_sheets.prices import is_fee, pays
from core.project.plan_forms import BUDGETS, PROGRAMMES, STAFF, Field
from core.project.planning import LARGEST_AMOUNT, BudgetTotal, Figure

# Pay under this share of what the posts cost is too little to hold theirs.
_LEAST_PAYROLL = 0.75
# A figure that nothing calls a cost is taken for one from this size on.
_LEAST_UNNAMED = 100_000
_SAME_COST = 0.1
# One person's amount is under so many fees, and a year's sum for everyone is not.
_FEW_FEES, _PER_HEAD = 10, ("charges", "grant", "post_cost", "student_cost")
# Income under this share of all who pay at the largest fee is too little to be their fees.
_LEAST_FEES = 0.3
# A total may differ by this share from the sum of its rounded lines.
_ROUNDING = 0.002
# A line that equals so many above it is their total, whatever it is called.
_FEWEST_UNNAMED = 4
_DISCOUNTS = listed("plan_scholarships", "plan_discount")
_AID, _COSTS = listed("plan_scholarships", "plan_discount", "about_aid"), listed("plan_costs")
_TEACHERS, _PAY = listed("plan_teachers", "plan_grades"), listed("plan_salary", "plan_on_costs")
_SALARY, _ON_COSTS = listed("plan_salary"), listed("plan_on_costs")
_ON_COST_HINTS = listed("about_contributions")
_REVENUE, _GRANT, _FEES = map(listed, ("plan_revenue", "plan_grant", "plan_tuition"))
_NOT_TEACHING, _OTHER_STAFF = listed("plan_not_teaching"), listed("about_centre", "about_elsewhere")
_CAPITAL, _INCOME = listed("plan_capital"), listed("plan_revenue", "about_income")
_OTHER_NAMED, _CHARGES = listed("plan_other_income"), listed("plan_charges", "about_compulsory")
_OTHER = listed("plan_other_income", "plan_besides")
_SCHOLARSHIPS, _OVERHEADS, _OTHER_INCOME = BUDGETS.figures


def budget_lines(items: Mapping[Item, Field | None], fee: float) -> dict[Item, str]:
    """The items that may be a year's sums, each as "income", "costs", "aid", "total" or empty.

    Each comes with the input that its words suggest. `fee` is the largest, or 0.
    """
    ordered = sorted((i for i in items if i.labelled), key=lambda i: (i.line.column, i.line.row))
    sides, summed = dict[Item, str](), set[Item]()
    for _, band in groupby(ordered, lambda item: item.line.column):
        own, added = _sides({item: items[item] for item in band})
        sides, summed = sides | own, summed | added
    for item in (one for one in sides if not sides[one]):
        label, titled = item.heading.text, next(filter(None, map(_side_of, item.line.titles)), "")
        # Under "Prices and aid" stand prices too.
        if titled and (titled != "aid" or items[item] in (None, _SCHOLARSHIPS)):
            sides[item] = _side_of(label) or ("income" if _is_income(label, "") else titled)

    return {
        i: side
        for i, side in sides.items()
        if side == "total" or _is_line(i, side, items[i], i in summed, fee)
    }


def _is_line(item: Item, side: str, field: Field | None, summed: bool, fee: float) -> bool:
    """Whether it is a year's sum, and no norm that stands among them."""
    if 0 < item.entries[0].times < 1 or abs(item.amount) < 1:
        return False
    if not (side or field) and item.money < _LEAST_UNNAMED:
        return False
    plain = field in (None, *BUDGETS.figures) or _is_teachers_pay(item.heading)
    summed = summed or bool(item.entries[0].times and item.in_money.currency)
    if field and field.name in _PER_HEAD and item.money < _FEW_FEES * fee:
        return summed
    return summed or is_sum(item.in_money, item.cells, bool(side) and (plain or side == "income"))


def _sides(band: Mapping[Item, Field | None]) -> tuple[dict[Item, str], set[Item]]:
    """The sides of the lines in one column, and the lines that a total of income or costs adds up.

    A heading gives its side to the lines under it, and a total to the lines that it adds up.
    """
    sides, summed = dict[Item, str](), set[Item]()
    totals: list[float] = []
    amounts, led, since = [item.amount for item in band], "", list[Item]()
    # Income and costs may each have a column of their own.
    headed = {"income", "costs"} <= {_side_of(h) for one in band for h in one.line.heads.values()}
    for at, item in enumerate(band):
        label, own = item.heading.text, _side_of(item.heading.text)
        lines = [one.amount for one in reversed(sides) if sides[one] != "total"]
        adds = _among(item.amount, [*accumulate(lines), *accumulate(amounts[at + 1 :])])
        # Round sums often agree by chance, so a total of few lines must say that it is one.
        named = band[item] is not None and not (
            _REVENUE.are(rest := TOTAL.split(label)[1]) or _COSTS.are(rest)
        )
        worded = TOTAL.within(label) and (adds or ((is_total(label) or own) and not named))
        if worded or (item.amount and item.amount in [*accumulate(lines)][_FEWEST_UNNAMED - 1 :]):
            led = own if not lines or led else ""
            sides |= {one: sides[one] or own for one in since if not led} | {item: "total"}
            tails = (since[start:] for start in reversed(range(len(since))) if own)
            summed |= set(
                next((t for t in tails if _among(item.amount, [sum(i.amount for i in t)])), ())
            )
            totals, since = [*totals, item.amount], []
            continue
        above = item.line.heads.values() if headed else ()
        side = led or next(
            filter(
                None,
                map(
                    _side_of,
                    (*above, *item.line.labels[:-1], *item.line.sections),
                ),
            ),
            "",
        )
        side = own if side and own in ("income", "costs") else side
        balance = _among(item.amount, [a - b for a, b in permutations(totals, 2)])
        sides[item] = "total" if balance or PART.begin(label) else side
        since.append(item)
    return sides, summed


def budget_inputs(found: Gathered, sides: Mapping[Item, str]) -> dict[Item, InputHeading]:
    """Each line that the plan does not work out by itself, with the input that it is taken for."""
    sides = {item: side for item, side in sides.items() if side != "total" and item.amount}
    income = [i for i, side in sides.items() if _is_income(i.heading.text, side)]
    income = [item for item in income if not _AID.within(item.heading.text)]
    whole = any(_is_fees(found, item) for item in income)
    granted = any(_is_grants(found, item.heading.text) for item in income)
    told_apart = whole and (granted or not _has_grants(found))
    teachers_apart = any(_is_teachers_pay(item.heading) for item in sides)
    costs = [item for item, side in sides.items() if side == "costs" and whole]
    posts = None if teachers_apart else _line_for_posts(found, costs)
    per_student = (found.norms.get("student_cost") or 0) * found.students(ALL)
    others = [i for i in costs if i is not posts and not _PAY.within(i.heading.text)]
    students = _nearest(others, per_student)
    headings = {}
    counted = _teachers_on_costs(found, [*sides], posts)
    for item, side in sides.items():
        heading, label = item.in_money, item.heading.text
        left = 1 - counted.get(item, 0) / item.money
        if item in (posts, students) or left < _SAME_COST or _is_worked_out(found, item, side):
            continue
        if _CAPITAL.within(label):
            found.unused.append(label)
            continue
        if _is_aid(label, side):
            likely, doubtful = _SCHOLARSHIPS, False
        elif _is_income(label, side):
            likely, doubtful = _OTHER_INCOME, not told_apart and _may_hold_fees(found, item)
        else:
            # A whole statement holds the costs that the norms give too.
            likely, doubtful = _OVERHEADS, whole and _has_other_costs(found) and not students
            doubtful |= not teachers_apart and _may_hold_posts(found, item)
        if heading.field is not likely or heading.rest or doubtful:
            guess, heading = None if doubtful else likely, replace(heading, field=likely)
            heading = asked_field(found.inquiry, heading, item.place, BUDGETS.figures, guess)
        headings[_part_of(item, left) if left < 1 else item] = heading
    return headings


def _part_of(item: Item, share: float) -> Item:
    entries = (replace(one, times=(one.times or 1) * share) for one in item.entries)
    return replace(item, entries=tuple(entries))


def _teachers_on_costs(
    found: Gathered, lines: Sequence[Item], posts: Item | None
) -> dict[Item, float]:
    """The line of on-costs, with the teachers' part of it, which the cost of their posts has.

    Where its words only hint at that, it is the norms' rate of their pay, or of that and more pay.
    """
    rate = found.norms.get("on_costs") or 0
    teachers = [item for item in lines if _is_teachers_pay(item.heading) or item is posts]
    if not (rate and teachers and _prices_posts(found)) or any(map(_is_on_costs, teachers)):
        return {}
    pay = [i for i in lines if _PAY.within(i.heading.text) and not _is_on_costs(i)]
    own = rate * sum(item.money for item in teachers)
    sums = [*accumulate((rate * one.money for one in pay if one not in teachers), initial=own)]
    # Round sums agree by chance, so the amount alone is not enough.
    alike = (i for i in lines if _ON_COST_HINTS.within(i.heading.text) and _among(i.money, sums))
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


def _line_for_posts(found: Gathered, costs: Sequence[Item]) -> Item | None:
    """A whole statement has the teachers' pay somewhere, whatever it is called."""
    pay = [item for item in costs if _may_hold_posts(found, item)]
    return _nearest(pay or costs, _cost_of_posts(found))


def budget_totals(found: Gathered, sides: Mapping[Item, str]) -> list[BudgetTotal]:
    """What a budget with the fees comes to. As in the plan, aid lowers the revenue."""
    lines = {i: side for i, side in sides.items() if side != "total"}
    if not any(
        _is_income(i.heading.text, side) and _is_fees(found, i) for i, side in lines.items()
    ):
        return []
    sums = defaultdict[tuple[Figure, int], float](float)
    for item, side in lines.items():
        label, undated = item.heading.text, item.year or found.planned - 1
        aid, income = _is_aid(label, side), _is_income(label, side)
        cells = {entry.column: entry for entry in item.entries if not _CAPITAL.within(label)}
        for entry in cells.values():
            figure = read_number(entry.text)
            amount = (figure.value if figure else 0) * item.in_money.scale * (entry.times or 1)
            sums["revenue" if aid or income else "cost", entry.year or undated] += (
                -abs(amount) if aid else amount
            )
    # A list of costs with no pay among them is only some of the costs.
    paid = any(_PAY.within(i.heading.text) or _is_teachers_pay(i.heading) for i in lines)
    sheets = ", ".join(dict.fromkeys(item.line.sheet.title for item in lines))
    return [
        BudgetTotal(figure=figure, period=year, value=abs(amount), sheets=sheets)
        for (figure, year), amount in sums.items()
        if 0 < abs(amount) <= LARGEST_AMOUNT and (paid or figure == "revenue")
    ]


def _may_hold_fees(found: Gathered, item: Item) -> bool:
    """Whether a line of income is large enough for the fees or the grants, and may mean them."""
    named = _NOT_TEACHING.within(item.heading.text) or item.heading.field is _OTHER_INCOME
    named = named or any(map(_OTHER.within, item.line.sections[:1]))
    entrants = found.intakes[:, -1]
    paying = [pays(funding) is not False for funding in found.names.streams.members("funding")]
    payers = (found.students(ALL) or entrants.sum()) * np.average(paying, weights=entrants + 1e-9)
    return not named and item.money > _LEAST_FEES * payers * found.largest_fee


def _may_hold_posts(found: Gathered, item: Item) -> bool:
    """Whether it is pay that may include the teachers', which the plan works out."""
    others = any(map(_OTHER_STAFF.within, (item.heading.text, *item.line.sections[:1])))
    others = others or any(map(_OTHER.within, item.line.sections[:1]))
    large = item.money > _LEAST_PAYROLL * _cost_of_posts(found)
    return _prices_posts(found) and _PAY.within(item.heading.text) and large and not others


def _among(amount: float, sums: Sequence[float]) -> bool:
    return any(isclose(amount, one, rel_tol=_ROUNDING) for one in sums)


def _side_of(label: str) -> str:
    """Empty where it names neither income nor costs, or both."""
    if label.endswith((".", "。")) and not read_heading(label, ()).currency:
        # A sentence is a note, and no title.
        return ""
    income, costs = _REVENUE.within(label) or _OTHER_NAMED.within(label), _COSTS.within(label)
    if income != costs:
        return "income" if income else "costs"
    return "aid" if _AID.within(label) and not income else ""


def _by_programme(found: Gathered) -> bool:
    """Whether the programmes have scholarships of their own."""
    budgets, names = found.tables[BUDGETS.name].values(), found.names
    return any(
        row.scholarships and (row.period or names.is_programme(row.programme)) for row in budgets
    )


def _has_other_costs(found: Gathered) -> bool:
    rates = any(map(found.norms.get, ("student_cost", "overhead_rate", "overhead_share")))
    return rates or found.gives(BUDGETS, "overheads") or found.gives(PROGRAMMES, "student_cost")


def _prices_posts(found: Gathered) -> bool:
    return bool(found.norms.get("post_cost")) or found.gives(STAFF, "post_cost")


def _has_grants(found: Gathered) -> bool:
    return bool(found.norms.get("grant")) or found.gives(PROGRAMMES, "grant")


def _cost_of_posts(found: Gathered) -> float:
    """Roughly, from the staff in post or else the students. 0 where neither shows it."""
    staff, norms = found.tables[STAFF.name].values(), found.norms
    ratio = norms.get("ratio") or max((row.ratio for row in staff if row.ratio), default=np.inf)
    posts = sum(row.in_post or 0 for row in staff) or found.students(ALL) / ratio
    cost = norms.get("post_cost") or min((r.post_cost for r in staff if r.post_cost), default=0)
    return float(posts * cost)


def _is_teachers_pay(heading: InputHeading) -> bool:
    """In a budget, a line that names only the teachers is their pay."""
    alone = heading.field is STAFF.figures[0] and not heading.rest
    return _TEACHERS.within(heading.text) and (alone or _PAY.within(heading.text))


def _is_aid(label: str, side: str) -> bool:
    """Among the income, an award is one that the university has won."""
    return side == "aid" or (_DISCOUNTS if side == "income" else _AID).within(label)


def _is_income(label: str, side: str) -> bool:
    named = _INCOME.within(label) or _GRANT.within(label) or is_fee(label)
    return side == "income" or (side != "costs" and named)


def _is_grants(found: Gathered, label: str) -> bool:
    """The line may have our words for a grant, or those of the office's own rate for a student."""
    rates = (one.text for one in found.headings if one.field and one.field.name == "grant")
    own = any(fold(rate).startswith(fold(label)) for rate in rates)
    return own or (_GRANT.within(label) and not _NOT_TEACHING.within(label))


def _is_fees(found: Gathered, item: Item) -> bool:
    """A small income from a contract is not that from the students who have one."""
    label = item.heading.text
    paid = PAYING.within(label) and _may_hold_fees(found, item)
    return (_FEES.within(label) or paid) and not _NOT_TEACHING.within(label)


def _is_worked_out(found: Gathered, item: Item, side: str) -> bool:
    """Whether the plan has a figure of its own for a budget's line."""
    label = item.heading.text
    if _is_teachers_pay(item.heading):
        return _prices_posts(found)
    if _is_aid(label, side) and _AID.within(label):
        return found.gives(PROGRAMMES, "discount") or _by_programme(found)
    if not _is_income(label, side):
        return False
    if _CHARGES.within(label) and found.gives(PROGRAMMES, "charges"):
        return True
    return (
        _has_grants(found)
        if _is_grants(found, label)
        else _is_fees(found, item) and bool(found.largest_fee)
    )
