"""Planning inputs in tables that are laid out as something else."""

from __future__ import annotations

import numpy as np

from core.importing.files.sheets import Sheet
from core.importing.parsing.measures import measure_of
from core.importing.parsing.words import SERIAL, is_total
from core.importing.plan_sheets.currencies import Currencies
from core.importing.plan_sheets.finding import numbers_in
from core.importing.plan_sheets.headings import read_heading, words_for
from core.importing.plan_sheets.titles import titles_of
from core.project.planning import Cohort
from core.project.questions import Question, figure_in
from core.project.sources import Table
from core.project.study import Study
from core.text import say

# No programme keeps more cohorts on its books than this.
_MOST_COHORTS = 8
# What is left of an intake, over that intake. All students are several intakes.
_LEAST_LEFT, _MOST_LEFT = 0.6, 1.1
_MOST_SCHEMES = 60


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


def scholarships_in(money: Currencies, sheet: Sheet, table: Table) -> float:
    """The yearly total of a list of scholarships or discounts, as the user gives it. Else 0."""
    title = read_heading(" ".join([*titles_of(sheet, table), sheet.name]), ())
    rows = sheet.between(table.body, table.bottom)
    about = any(words_for(name).within(title.text) for name in ("scholarships", "discount"))
    if not about or sheet.hidden or table.has_periods or len(rows) > _MOST_SCHEMES:
        return 0
    rows = [row for row in rows if not any(is_total(sheet.text(row, c)) for c in sheet.filled(row))]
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
    each = len(amounts) == len(counts) == 1
    largest = float(amounts[0] @ counts[0] if each else max(map(sum, amounts), default=0))
    choices = {"sum": say("{amount:,.0f} in a year", amount=largest)} if largest else {}
    choices["ignore"] = say("Leave them out")
    asked = say("{sheet!q} lists scholarships or discounts. What do they cost?", sheet=sheet.title)
    typed, key = say("The yearly total"), f"{sheet.title} scholarships"
    question = Question(asked, place, key, choices, next(iter(choices)), "plan", typed=typed)
    answer = money.inquiry.ask(question)
    return largest if answer == "sum" else figure_in(answer) or 0
