"""Planning inputs in tables that are laid out as something else."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from core.data.scopes import ALL
from core.importing.files.sheets import Sheet
from core.importing.parsing.measures import measure_of
from core.importing.parsing.numbers import read_number
from core.importing.parsing.words import SERIAL, TOTAL, is_total, listed
from core.importing.plan_sheets.currencies import Currencies
from core.importing.plan_sheets.finding import numbers_in
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.headings import InputHeading, question_key, read_heading
from core.importing.plan_sheets.prices import is_fee
from core.importing.plan_sheets.titles import titles_of
from core.project.plan_forms import BUDGETS, PROGRAMMES
from core.project.planning import Cohort
from core.project.questions import Question, figure_in
from core.project.sources import Table
from core.project.study import Study
from core.text import say

# No programme keeps more cohorts on its books than this.
_MOST_COHORTS = 8
# What is left of an intake, over that intake. All students are several intakes.
_LEAST_LEFT, _MOST_LEFT = 0.6, 1.1
_MOST_LINES = 60
# A total may differ by this share from the sum of its rounded lines.
_ROUNDING = 0.002
_AID, _COSTS = listed("plan_scholarships", "plan_discount"), listed("plan_costs")
_TEACHERS, _PAY = listed("plan_teachers", "plan_grades"), listed("plan_salary", "plan_on_costs")
_INCOME = listed("plan_revenue", "plan_grant")


def with_entry_cohorts(study: Study, origin: int) -> tuple[Study, list[Cohort]]:
    """The students by study year, from a count whose years are those in which they entered.

    Its few years then never pass their intakes, as a count of all students would.
    """
    panel, recipe = study.panel, study.project.recipe
    target = "".join(recipe.targets[-1:])
    names = [n for n in recipe.holding("students", "people") if measure_of(n) == "students"]
    for name in (n for n in names if target in recipe.holding("entrants") and n in panel.names):
        periods, values = panel.periods_with(name), panel.per_stream(name)
        few = 1 < len(periods) <= min(_MOST_COHORTS, len(panel.periods_with(target)) - 1)
        both = np.isfinite(values + panel.per_stream(target))
        if not few or periods[-1] != origin or not both.any() or recipe.factor(name).study_year:
            continue
        if _LEAST_LEFT < values[both].sum() / panel.per_stream(target)[both].sum() < _MOST_LEFT:
            cohorts = [
                Cohort(
                    programme=panel.streams[row],
                    study_year=origin + 1 - panel.periods[at],
                    students=round(values[row, at]),
                )
                for row, at in np.argwhere(values > 0).tolist()
            ]
            recipe = recipe.with_factor(recipe.factor(name).but(holds="people", used=False))
            return study.deciding(study.project.but(recipe=recipe)), cohorts
    return study, []


def read_listed_budget(found: Gathered, sheet: Sheet, table: Table) -> bool:
    """Whether it is a list of scholarships or of costs whose yearly total the plan takes."""
    title = read_heading(" ".join([*titles_of(sheet, table), sheet.name]), ())
    rows = sheet.between(table.body, table.bottom)
    if sheet.hidden or table.having("period") or len(rows) > _MOST_LINES:
        return False
    rows = _without_totals(sheet, table, rows)
    if _AID.within(title.text) and not table.has_periods:
        name = "scholarships"
        asked = say(
            "{sheet!q} lists scholarships or discounts. What do they cost?", sheet=sheet.title
        )
    elif _COSTS.within(title.text) and not _has_other_costs(found):
        name = "overheads"
        asked = say(
            "{sheet!q} lists costs. What do they come to, apart from teaching posts and "
            "scholarships?",
            sheet=sheet.title,
        )
        overheads = set(_overhead_rows(sheet, table))
        if not (found.gives(BUDGETS, "scholarships") or found.gives(PROGRAMMES, "discount")):
            found.unused += filter(_AID.within, (_label(sheet, row) for row in rows))
        rows = [row for row in rows if row in overheads]
    else:
        return False
    place = sheet.place(table.top, table.left)
    total = _yearly_total(found.money, sheet, table, rows, title)
    if not total and name == "overheads":
        return False
    choices = {"sum": say("{amount:,.0f} in a year", amount=total)} if total else {}
    choices["ignore"] = say("Leave them out")
    typed, key = say("The yearly total"), question_key(place, name)
    question = Question(asked, place, key, choices, next(iter(choices)), "plan", typed=typed)
    answer = found.inquiry.ask(question)
    if amount := total if answer == "sum" else figure_in(answer):
        earlier = getattr(found.tables[BUDGETS.name].get((ALL, None)), name, None) or 0
        found.give(BUDGETS, {"programme": ALL, name: earlier + amount}, place)
    return bool(amount)


def _without_totals(sheet: Sheet, table: Table, rows: Sequence[int]) -> list[int]:
    """The lines of a list, but for those that are called a total or add up the lines above them."""
    figures = np.column_stack([numbers_in(sheet, rows, one.index) for one in table.columns])
    kept: list[int] = []
    for at, row in enumerate(rows):
        own = figures[at] != 0
        sums = figures[kept[::-1]].cumsum(axis=0)[:, own]
        adds = own.any() and np.isclose(sums, figures[at, own], rtol=_ROUNDING).all(axis=1).any()
        # Round sums often agree by chance, so the line must have a word for a total too.
        if not (is_total(label := _label(sheet, row)) or (adds and TOTAL.within(label))):
            kept.append(at)
    return [rows[at] for at in kept]


def _label(sheet: Sheet, row: int) -> str:
    texts = (sheet.text(row, column) for column in sheet.filled(row))
    return " ".join(text for text in texts if not read_number(text))


def _has_other_costs(found: Gathered) -> bool:
    rates = any(map(found.norms.get, ("student_cost", "overhead_rate", "overhead_share")))
    return rates or found.gives(BUDGETS, "overheads") or found.gives(PROGRAMMES, "student_cost")


def _overhead_rows(sheet: Sheet, table: Table) -> Iterator[int]:
    """The lines that are neither income nor a cost that the plan works out by itself."""
    income = False
    for row in sheet.between(table.top, table.bottom):
        label = _label(sheet, row)
        if len(sheet.filled(row)) == 1:
            income = _INCOME.within(label) or (income and not _COSTS.within(label))
        teachers = _TEACHERS.within(label) and _PAY.within(label)
        if not (income or teachers or _AID.within(label) or _INCOME.within(label) or is_fee(label)):
            yield row


def _yearly_total(
    money: Currencies, sheet: Sheet, table: Table, rows: Sequence[int], title: InputHeading
) -> float:
    """That of the last year's column, or with no years, of the largest."""
    place, amounts, counts = sheet.place(table.top, table.left), [], []
    for column in (one for one in table.columns if not SERIAL.are(one.name)):
        unit = read_heading(column.name, ())
        unit = unit if unit.currency or unit.scale != 1 or not title.currency else title
        figures = numbers_in(sheet, rows, column.index)
        if figures.any() and (unit.currency or unit.scale != 1):
            amounts.append(figures * unit.scale * money.rate(unit.currency, place))
        elif figures.any():
            counts.append(figures)
    # One amount beside one count is the value of each award.
    if len(amounts) == len(counts) == 1 and _AID.within(title.text):
        return float(amounts[0] @ counts[0])
    return float(max(map(sum, amounts[-1:] if table.has_periods else amounts), default=0))
