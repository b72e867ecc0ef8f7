"""Lists of costs, income or scholarships, and the yearly total that the plan takes from each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, permutations

import numpy as np

from core.data.arrays import Floats
from core.data.scopes import ALL
from core.importing.files.sheets import Sheet
from core.importing.parsing.numbers import read_number
from core.importing.parsing.words import SERIAL, TOTAL, is_total, listed
from core.importing.plan_sheets.currencies import Currencies
from core.importing.plan_sheets.finding import numbers_in
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.headings import InputHeading, question_key, read_heading
from core.importing.plan_sheets.prices import is_fee, pays
from core.importing.plan_sheets.titles import titles_of
from core.project.plan_forms import BUDGETS, PROGRAMMES, STAFF, STUDENTS
from core.project.questions import Question, figure_in
from core.project.sources import Table
from core.text import say

_MOST_LINES = 60
# Pay under this share of what the posts cost is too little to hold theirs.
_LEAST_PAYROLL = 0.75
# A total may differ by this share from the sum of its rounded lines.
_ROUNDING = 0.002
_AID, _COSTS = listed("plan_scholarships", "plan_discount"), listed("plan_costs")
_TEACHERS, _PAY = listed("plan_teachers", "plan_grades"), listed("plan_salary", "plan_on_costs")
_INCOME = listed("plan_revenue", "plan_grant")
_REVENUE, _GRANT, _FEES = map(listed, ("plan_revenue", "plan_grant", "plan_tuition"))
_NOT_TEACHING = listed("plan_not_teaching")


@dataclass(frozen=True, eq=False)
class _Line:
    """A line of a budget."""

    table: Table
    label: str
    # "income" or "costs". Empty where no heading or total says.
    side: str
    # For each of the table's columns.
    figures: Floats


def read_listed_budget(found: Gathered, sheet: Sheet, table: Table) -> bool:
    """Whether it is a list of scholarships or of costs whose yearly total the plan takes."""
    title = read_heading(" ".join([*titles_of(sheet, table), sheet.name]), ())
    rows = sheet.between(table.body, table.bottom)
    if sheet.hidden or table.having("period") or len(rows) > _MOST_LINES:
        return False
    lines = [line for side in _sides(sheet, table) for line in _lines(sheet, side)]
    pay: list[_Line] = []
    if _AID.within(title.text) and not table.has_periods:
        name, kept = "scholarships", lines
        asked = say(
            "{sheet!q} lists scholarships or discounts. What do they cost?", sheet=sheet.title
        )
    elif _COSTS.within(title.text) or {"income", "costs"} <= {line.side for line in lines}:
        if _has_other_costs(found):
            return False
        name, kept = "overheads", [line for line in lines if _is_overhead(line)]
        asked = say(
            "{sheet!q} lists costs. What do they come to, apart from teaching posts and "
            "scholarships?",
            sheet=sheet.title,
        )
        if _prices_posts(found) and not any(_is_teachers_pay(line.label) for line in lines):
            pay = [line for line in kept if _PAY.within(line.label)]
    else:
        return False
    place = sheet.place(table.top, table.left)
    totals = {"sum": _yearly_total(found.money, sheet, kept, title)}
    if not totals["sum"] and name == "overheads":
        return False
    choices = {"sum": say("{amount:,.0f} in a year", amount=totals["sum"])} if totals["sum"] else {}
    payroll = _yearly_total(found.money, sheet, pay, title)
    if doubtful := payroll > _LEAST_PAYROLL * _cost_of_posts(found):
        totals["no-pay"] = totals["sum"] - payroll
        text = say(
            "{amount:,.0f} in a year, without {names}, which may hold the posts' cost",
            amount=totals["no-pay"],
            names=[line.label for line in pay],
        )
        choices = {"no-pay": text} | choices
    choices["ignore"] = say("Leave them out")
    typed, key = say("The yearly total"), question_key(place, name)
    assumed = "" if doubtful else next(iter(choices))
    answer = found.inquiry.ask(Question(asked, place, key, choices, assumed, "plan", typed=typed))
    if amount := totals.get(answer) or figure_in(answer):
        earlier = getattr(found.tables[BUDGETS.name].get((ALL, None)), name, None) or 0
        found.give(BUDGETS, {"programme": ALL, name: earlier + amount}, place)
        left = [one for one in lines if one not in kept and not _is_worked_out(found, one.label)]
        others = [line for line in left if _is_income(line)]
        if others and _read_other_income(found, sheet, lines, others, title):
            left = [line for line in left if line not in others]
        found.unused += (line.label for line in (*left, *pay * (answer == "no-pay")))
    return bool(amount) or answer == "no-pay"


def _read_other_income(
    found: Gathered,
    sheet: Sheet,
    lines: Sequence[_Line],
    others: Sequence[_Line],
    title: InputHeading,
) -> bool:
    """Whether the plan takes the income that does not come with each student.

    If no line is known for the fees, or for the plan's grants, one of the `others` may be.
    """
    place = sheet.place(others[0].table.top, others[0].table.left)
    amount: float | None = _yearly_total(found.money, sheet, others, title)
    labels = [line.label for line in lines if _is_income(line)]
    grants = any(map(_is_grants, labels)) or not _has_grants(found)
    plain = all(_NOT_TEACHING.within(line.label) for line in others)
    if not (plain or (grants and any(map(_is_fees, labels)))):
        asked = say(
            "{names} are income. How much of it is not the students' fees or grants?",
            names=[line.label for line in others],
        )
        choices = {
            "none": say("Leave them out"),
            "sum": say("{amount:,.0f} in a year", amount=amount),
        }
        key, typed = question_key(place, "other income"), say("The yearly total")
        answer = found.inquiry.ask(Question(asked, place, key, choices, "", "plan", typed=typed))
        amount = amount if answer == "sum" else figure_in(answer)
    if amount:
        found.give(BUDGETS, {"programme": ALL, "other_income": amount}, place)
    return bool(amount)


def _side_of(label: str) -> str:
    """Empty where it names neither income nor costs, or both."""
    income, costs = _REVENUE.within(label), _COSTS.within(label)
    return "" if income == costs else "income" if income else "costs"


def _sides(sheet: Sheet, table: Table) -> list[Table]:
    """The table, or its halves where income and costs stand side by side."""
    rows = sheet.between(table.body, table.bottom)
    named = (n for n, one in enumerate(table.columns) if _side_of(one.name))
    starts = [n for n in named if not numbers_in(sheet, rows, table.columns[n].index).any()]
    cuts = [0, *starts[1:], len(table.columns)]
    return [table.but(columns=table.columns[start:stop]) for start, stop in pairwise(cuts)]


def _lines(sheet: Sheet, table: Table) -> list[_Line]:
    """The lines of a list, without its headings, its totals and the balance of two totals.

    A heading gives its side to the lines under it, and a total to the lines that it adds up.
    """
    lines: list[_Line] = []
    totals: list[Floats] = []
    side, start, totals_lead = _side_of(table.columns[0].name), 0, False
    for row in sheet.between(table.top, table.bottom):
        texts = (sheet.text(row, one.index) for one in table.columns)
        label = " ".join(text for text in texts if text and not read_number(text))
        figures = np.concatenate([numbers_in(sheet, [row], one.index) for one in table.columns])
        above = np.cumsum([0 * figures, *(line.figures for line in lines[::-1])], axis=0)
        if row < table.body or not figures.any():
            if len(sheet.filled(row)) == 1 and _side_of(label):
                side, start = _side_of(label), len(lines)
        # Round sums often agree by chance, so the line must have a word for a total too.
        elif is_total(label) or (
            TOTAL.within(label) and (_side_of(label) or _among(figures, above))
        ):
            totals.append(figures)
            totals_lead |= not lines
            if own := _side_of(label):
                if not totals_lead:
                    lines[start:] = [replace(one, side=one.side or own) for one in lines[start:]]
                side, start = own if totals_lead else "", len(lines)
        elif side or not _among(figures, [a - b for a, b in permutations(totals, 2)]):
            lines.append(_Line(table, label, side, figures))
    return lines


def _among(figures: Floats, sums: Iterable[Floats]) -> bool:
    own = figures != 0
    return any(np.allclose(one[own], figures[own], rtol=_ROUNDING) for one in sums)


def _has_other_costs(found: Gathered) -> bool:
    rates = any(map(found.norms.get, ("student_cost", "overhead_rate", "overhead_share")))
    return rates or found.gives(BUDGETS, "overheads") or found.gives(PROGRAMMES, "student_cost")


def _prices_posts(found: Gathered) -> bool:
    return bool(found.norms.get("post_cost")) or found.gives(STAFF, "post_cost")


def _cost_of_posts(found: Gathered) -> float:
    """Roughly, from the staff in post or else the students. 0 where neither shows it."""
    staff, norms = found.tables[STAFF.name].values(), found.norms
    students = sum(row.students or 0 for row in found.tables[STUDENTS.name].values())
    posts = sum(row.in_post or 0 for row in staff) or students / (norms.get("ratio") or np.inf)
    cost = norms.get("post_cost") or min((r.post_cost for r in staff if r.post_cost), default=0)
    return float(posts * cost)


def _is_teachers_pay(label: str) -> bool:
    return _TEACHERS.within(label) and _PAY.within(label)


def _is_overhead(line: _Line) -> bool:
    """Whether it is neither income nor a cost that the plan works out by itself."""
    return not (_is_income(line) or _is_teachers_pay(line.label) or _AID.within(line.label))


def _is_income(line: _Line) -> bool:
    named = line.side != "costs" and (_INCOME.within(line.label) or is_fee(line.label))
    return (line.side == "income" or named) and not _AID.within(line.label)


def _has_grants(found: Gathered) -> bool:
    return bool(found.norms.get("grant")) or found.gives(PROGRAMMES, "grant")


def _is_worked_out(found: Gathered, label: str) -> bool:
    """Whether the plan has a figure of its own for a budget's line."""
    if _is_teachers_pay(label):
        return _prices_posts(found)
    if _AID.within(label):
        return found.gives(BUDGETS, "scholarships") or found.gives(PROGRAMMES, "discount")
    return _has_grants(found) if _is_grants(label) else _is_fees(label)


def _is_grants(label: str) -> bool:
    return _GRANT.within(label) and not _NOT_TEACHING.within(label)


def _is_fees(label: str) -> bool:
    return (_FEES.within(label) or bool(pays(label))) and not _NOT_TEACHING.within(label)


def _yearly_total(
    money: Currencies, sheet: Sheet, lines: Sequence[_Line], title: InputHeading
) -> float:
    """That of the last year's column, or with no years, of the largest."""
    if not lines:
        return 0
    table = lines[-1].table
    place, amounts, counts = sheet.place(table.top, table.left), [], []
    columns = np.transpose([line.figures for line in lines if line.table is table])
    for column, figures in zip(table.columns, columns, strict=True):
        if SERIAL.are(column.name):
            continue
        unit = read_heading(column.name, ())
        unit = unit if unit.currency or unit.scale != 1 or not title.currency else title
        if figures.any() and (unit.currency or unit.scale != 1):
            amounts.append(figures * unit.scale * money.rate(unit.currency, place))
        elif figures.any():
            counts.append(figures)
    # One amount beside one count is the value of each award.
    if len(amounts) == len(counts) == 1 and _AID.within(title.text):
        return float(amounts[0] @ counts[0])
    return float(max(map(sum, amounts[-1:] if table.has_periods else amounts), default=0))
