"""The lines of a budget, and which of them are income, costs, aid or totals."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby, permutations
from math import isclose

from core.importing.parsing.words import PART, TOTAL, is_total, listed
from core.importing.plan_sheets.fields import SCHOLARSHIPS
from core.importing.plan_sheets.guessing import EACH, MANY_FEES, is_sum, large_sum
from core.importing.plan_sheets.headings import InputHeading, read_heading
from core.importing.plan_sheets.loose.budget.sums import Sum, nested
from core.importing.plan_sheets.loose.items import Item, names_aid
from core.importing.plan_sheets.prices import is_fee
from core.project.plan_forms import BUDGETS, STAFF, Field

# A figure that nothing calls a cost is taken for one from this size on.
_LEAST_UNNAMED = 100_000
# One person's amount is under so many fees, and a year's sum for everyone is not.
_FEW_FEES, _PER_HEAD = 10, ("charges", "grant", "post_cost", "student_cost")
# A total may differ by this share from the sum of its rounded lines.
_ROUNDING = 0.002
# A line that equals so many beside it, or fewer in so many digits, is their total by any name.
_FEWEST_UNNAMED, _TELLING_DIGITS = 4, 4
_DISCOUNTS, _COSTS = listed("plan_scholarships", "plan_discount"), listed("plan_costs")
_TEACHERS, PAY = listed("plan_teachers", "plan_grades"), listed("plan_salary", "plan_on_costs")
_PAID = listed("plan_salary", "plan_on_costs", "about_pay", "about_including")
_REVENUE, GRANT_WORDS = listed("plan_revenue"), listed("plan_grant")
_INCOME = listed("plan_revenue", "about_income")
_FEES = listed("plan_tuition")
_NUMBERING = re.compile(r"^(?:[\d ]+|[IVX一二三四五六]+ )")


def budget_lines(items: Mapping[Item, Field | None], fee: float) -> dict[Item, str]:
    """The items that may be a year's sums, each as "income", "costs", "aid", "total" or empty.

    Each comes with the input that its words suggest. `fee` is the largest, or 0.
    """
    ordered = sorted((i for i in items if i.labelled), key=lambda i: (i.line.column, i.line.row))
    sides, summed = dict[Item, str](), set[Item]()
    for _, band in groupby(ordered, lambda item: item.line.column):
        own, added = _sides({item: items[item] for item in band}, fee)
        sides, summed = sides | own, summed | added
    for item in (one for one in sides if not sides[one]):
        label, titled = item.heading.text, next(filter(None, map(side_of, item.line.titles)), "")
        # Under "Prices and aid" stand prices too.
        if titled and (titled != "aid" or items[item] in (None, SCHOLARSHIPS)):
            sides[item] = side_of(label) or ("income" if is_income(label, "") else titled)
        elif item.money > MANY_FEES * fee > 0 or items[item] in BUDGETS.figures[1:]:
            sides[item] = side_of(label)

    return {
        i: side
        for i, side in sides.items()
        if side == "total" or _is_line(i, side, items[i], i in summed, fee)
    }


def _is_line(item: Item, side: str, field: Field | None, summed: bool, fee: float) -> bool:
    """Whether it is a year's sum, and no norm that stands among them."""
    for_some = item.entries[0].study_year or 0 < item.entries[0].times < 1
    if for_some or (abs(item.amount) < 1 and not summed) or not item.amount:
        return False
    if not (side or field) and item.money < _LEAST_UNNAMED:
        return False
    plain = field in (None, *BUDGETS.figures) or is_teachers_pay(item.heading)
    summed = summed or bool(item.entries[0].times and item.in_money.currency)
    if field and field.name in _PER_HEAD and item.money < _FEW_FEES * fee:
        return summed
    summed = summed or item.money >= large_sum(fee)
    return summed or is_sum(item.in_money, item.cells, bool(side) and (plain or side == "income"))


def _sides(band: Mapping[Item, Field | None], fee: float) -> tuple[dict[Item, str], set[Item]]:
    """The sides of the lines in one column, and the lines that a total of income or costs adds up.

    A total gives its side to the lines that it adds up. The others go by the words around them.
    """
    large = large_sum(fee)
    tops = nested([*band], partial(_may_total, band, large))
    sides, summed = dict[Item, str](), set[Item]()
    # Income and costs may each have a column of their own.
    headed = {"income", "costs"} <= {side_of(h) for one in band for h in one.line.heads.values()}

    def own_side(item: Item) -> str:
        above = item.line.heads.values() if headed else ()
        beside = (text for text in item.line.labels if item.heading.text not in text)
        around = map(side_of, (*above, *beside, *item.line.sections))
        side, own = led or next(filter(None, around), ""), side_of(item.heading.text)
        return own if side and own in ("income", "costs") else side

    def mark(one: Sum, side: str) -> None:
        if one.parts:
            side = side_of(one.item.heading.text) or side or _side_by_lines(one, large)
            for part in one.parts:
                mark(part, side)
        elif side:
            summed.add(one.item)
        sides[one.item] = "total" if one.parts else side or own_side(one.item)

    led, since, totals = "", list[Item](), list[float]()
    for at, top in enumerate(tops):
        item, label = top.item, top.item.heading.text
        mark(top, "")
        unproved = TOTAL.within(label) and (is_total(label) or side_of(label))
        if not top.parts and unproved and not _names_input(band, item):
            # A total that does not add up still parts the sides, and may head its lines.
            led = side_of(label) if not since or led else ""
            sides |= {one: sides[one] or side_of(label) for one in since if not led}
            sides[item], since = "total", []
        elif PART.begin(label) or among(item.amount, _results(totals, tops[:at])):
            sides[item] = "total"
        since += [one for one in top.lines if sides[one] != "total"]
        totals += [item.amount] * (sides[item] == "total")
    return sides, summed


def _results(totals: Sequence[float], above: Sequence[Sum]) -> list[float]:
    """What one side leaves of the other. Beside one total, the lines in none are the other side."""
    lines = sum(one.item.amount for one in above if not one.parts)
    return [
        a - b for a, b in permutations([*totals, lines] if len(totals) == 1 else totals, 2) if b
    ]


def _may_total(
    band: Mapping[Item, Field | None], large: float, item: Item, lines: Sequence[Sum]
) -> bool:
    """Whether it is the total of these lines. Round sums often agree by chance."""
    if (field := band[item]) and field.kind == "share":
        return False
    amounts = [one.item.amount for one in lines]
    aid = [one.item.amount for one in lines[1:] if names_aid(one.item.heading.text)]
    net = sum(amounts) - sum(aid) - sum(map(abs, aid))
    if not item.amount or not among(item.amount, [sum(amounts), net]):
        return False
    spent = any(whole_side(one.item.heading.text) == "costs" for one in lines)
    if spent and side_of(item.heading.text) == "income":
        # Income is the costs and the surplus, and they are no parts of it.
        return False
    if TOTAL.within(item.heading.text) or (len(lines) > 1 and whole_side(item.heading.text)):
        return True
    # Each line may be rounded in its last digit.
    digit = 0.1 ** max(len(f"{one:.10g}".partition(".")[2]) for one in (item.amount, *amounts))
    exact = any(
        isclose(item.amount, one, abs_tol=digit * len(lines) * 0.51) for one in (sum(amounts), net)
    )
    telling = len(f"{abs(item.amount):.15g}".replace(".", "").strip("0")) >= _TELLING_DIGITS
    reduced = bool(aid) and item.amount == net
    norm = _names_input(band, item) and band[item] not in BUDGETS.figures
    alone = len(lines) == 1 or (norm and item.money < large)
    return exact and not alone and (telling or reduced or len(lines) >= _FEWEST_UNNAMED)


def _names_input(band: Mapping[Item, Field | None], item: Item) -> bool:
    return band[item] is not None and not whole_side(item.heading.text)


def _side_by_lines(total: Sum, large: float) -> str:
    """A large total is of costs if it has pay in it, and of income if it has the fees."""
    labels = [item.heading.text for item in total.lines] if total.item.money >= large else []
    fees = any(_FEES.within(text) and not names_aid(text) for text in labels)
    return "costs" if any(map(PAY.within, labels)) else "income" * fees


def among(amount: float, sums: Sequence[float]) -> bool:
    return any(isclose(amount, one, rel_tol=_ROUNDING) for one in sums)


def whole_side(label: str) -> str:
    """The side that it names with no word but "total", as "Total income" does. Else empty."""
    if EACH.within(label):
        return ""
    rest = _NUMBERING.sub("", TOTAL.split(read_heading(label, ()).rest)[1])
    return "income" if _REVENUE.are(rest) else "costs" * _COSTS.are(rest)


def side_of(label: str) -> str:
    """Empty where it names neither income nor costs, or both."""
    if label.endswith((".", "。")) and not read_heading(label, ()).currency:
        # A sentence is a note, and no title.
        return ""
    income, costs = _REVENUE.within(label), _COSTS.within(label)
    if income != costs:
        return "income" if income else "costs"
    return "aid" if names_aid(label) and not income else ""


def is_teachers_pay(heading: InputHeading) -> bool:
    """In a budget, a line that names only the teachers is their pay."""
    alone = heading.field is STAFF.figures[0] and not heading.rest
    paid = _PAID.within(heading.text) or _TEACHERS.are(heading.rest)
    return _TEACHERS.within(heading.text) and (alone or paid)


def is_aid(label: str, side: str) -> bool:
    """Among the income, an award is one that the university has won."""
    return side == "aid" or (names_aid(label) and (side != "income" or _DISCOUNTS.within(label)))


def is_income(label: str, side: str) -> bool:
    named = _INCOME.within(label) or GRANT_WORDS.within(label) or is_fee(label)
    return side == "income" or (side != "costs" and named)
