"""The sheets of assumptions, fees and teaching hours, whose blue cells the figures follow."""

from __future__ import annotations

import numpy as np

from core.exporting.csv_file import Value
from core.exporting.sheet import TOP, Formula, OutputBook, OutputSheet, address
from core.exporting.workbook.cells import (
    ASSUMPTIONS,
    FEES,
    HOURS_COLUMN,
    PER_GROUP_COLUMN,
    PER_STUDENT_COLUMN,
    TEACHING,
    TERMS,
    TERMS_TOP,
    CellMap,
    figure_cell,
    norm_cell,
    term_cell,
)
from core.planning.basis.fees import PAST
from core.planning.plan import TITLES
from core.planning.wording import EVERYONE, UNUSED_NORM
from core.project.plan_forms import NORMS
from core.project.planning import Figure
from core.text import Text, say

_STYLES = {
    "text": "text",
    "whole": "whole",
    "amount": "plain",
    "money": "whole",
    "share": "fine percent",
    "yes/no": "plain",
}
# These shaped the intake and the rows in the app, and no formula reads them.
_FIXED = (
    *("years", "cap", "intake_yield", "smallest_group", "ratio", "on_costs"),
    *("fixed_at_entry", "shared_groups", "quotas_return", "grant_beside_fee", "keep_to_budget"),
)


def write_inputs(book: OutputBook, cells: CellMap) -> None:
    _assumptions(book, cells)
    if "revenue" in cells.plan.given:
        _fees(book, cells)
    if cells.resolved.lessons.departments:
        _teaching(book, cells)


def _assumptions(book: OutputBook, cells: CellMap) -> None:
    hint = say(
        "Blue figures may be changed, and the plan follows. Black ones take the norm. Grey ones "
        "can be changed only in the app."
    )
    sheet, resolved, basis = OutputSheet(book, ASSUMPTIONS, hint), cells.resolved, cells.plan.basis
    sheet.header(TOP, [(say("Norm"), "text"), (say("Value"), "plain")])
    idle = resolved.unused_norms
    for row, field in enumerate(NORMS.fields, start=TOP + 1):
        value: Value = getattr(resolved.inputs.norms, field.name)
        sheet.cell(row, 0, field.title, "text")
        if field.kind == "text":
            sheet.put(row, 1, value, "text", "muted")
        else:
            value = (say("Yes") if value else say("No")) if field.kind == "yes/no" else value
            look = "muted" if field.name in _FIXED else "input"
            sheet.cell(row, 1, value, _STYLES[field.kind], look)
        if field.name in idle:
            sheet.put(row, 2, UNUSED_NORM, "text", "indented", "muted")
    sheet.header(TERMS_TOP, [(field.title, _STYLES[field.kind]) for field in TERMS], wrapped=True)
    caps = np.where(
        np.isnan(resolved.given["cap"]), basis.admission.caps[:, 0], resolved.given["cap"]
    )
    used = {**resolved.terms, "cap": caps, "intake_yield": basis.yields}
    used["grant_places"] = resolved.income.grant_places
    for stream, name in enumerate(resolved.streams.names):
        row = TERMS_TOP + 1 + stream
        sheet.cell(row, 0, name or EVERYONE, "text")
        for column, field in enumerate(TERMS[1:], start=1):
            own, style = float(used[field.name][stream]), _STYLES[field.kind]
            if field.name in _FIXED:
                sheet.cell(row, column, own, style, "muted")
            elif field in NORMS.fields and np.isnan(resolved.given[field.name][stream]):
                sheet.cell(row, column, Formula(f"={norm_cell(field.name)}", own), style)
            else:
                sheet.cell(row, column, own, style, "input")
    sheet.page.freeze_panes(0, 1)
    sheet.repeat_on_later_pages(TERMS_TOP)


def _fees(book: OutputBook, cells: CellMap) -> None:
    plan, fees = cells.plan, cells.plan.basis.fees
    hint = say("A black fee is the one before it, indexed. What is paid allows for who pays.")
    sheet, label = OutputSheet(book, FEES, hint), plan.forecast.calendar.label
    years = [label(plan.periods.start + step) for step in cells.fee_steps]
    changes = plan.labels if cells.fees_change else []
    headings = [
        *(say("{period}\nfee", period=year) for year in years),
        *(say("{period}\nscenario", period=year) for year in changes),
        *(say("{period}\npaid", period=year) for year in years),
    ]
    sheet.header(TOP, [(say("Programme"), "text"), *((title, "whole") for title in headings)])
    sheet.freeze(TOP)
    paid = plan.rates.fees * cells.resolved.terms["paying"][:, None]
    for stream, name in enumerate(plan.streams.names):
        row = TOP + 1 + stream
        sheet.cell(row, 0, name or EVERYONE, "text")
        for step in cells.fee_steps:
            column, amount = cells.fee_column(step), fees.amounts[stream, PAST + step]
            fee = address(row, column)
            if fees.indexed[stream, PAST + step]:
                indexed = f"={address(row, column - 1)}*(1+{term_cell(stream, 'indexation')})"
                sheet.cell(row, column, Formula(indexed, amount), "whole")
            else:
                sheet.cell(row, column, amount, "whole", "input")
            if changes and step >= 0:
                change = plan.levers.fee_ratio[stream, step] - 1
                sheet.cell(row, cells.change_column(step), change, "signed percent", "input")
                fee = f"{fee}*(1+{address(row, cells.change_column(step))})"
            result = Formula(f"={term_cell(stream, 'paying')}*{fee}", paid[stream, PAST + step])
            sheet.cell(row, cells.paid_column(step), result, "whole")


def _teaching(book: OutputBook, cells: CellMap) -> None:
    plan, lessons, steps = cells.plan, cells.resolved.lessons, range(cells.steps)
    hint = say(
        "Hours per group times groups, plus hours per student times students. Under a ratio, each "
        "student brings a share of one post's hours, which count as 1 where no norm is given."
    )
    sheet, number = OutputSheet(book, TEACHING, hint), HOURS_COLUMN + cells.steps
    wanted: dict[Figure, bool] = {"posts": "posts" in plan.given, "hours": cells.hours_overridden}
    shares = {
        figure: plan.planned.lesson_shares(plan.planned.rows(figure))[..., 0]
        for figure in wanted
        if wanted[figure]
    }
    numbers: list[Text] = [
        say("Study year"),
        say("Hours per\ngroup"),
        say("Hours per\nstudent"),
        *plan.labels,
        say("Department's\nnumber"),
        *(
            say("{figure}\n{period}", figure=TITLES[figure], period=label)
            for figure in shares
            for label in plan.labels
        ),
        *[say("Cost of a post")] * ("posts" in plan.given),
    ]
    texts = [(say("Programme"), "text"), (say("Department"), "text")]
    sheet.header(TOP, [*texts, *((title, "whole") for title in numbers)])
    sheet.freeze(TOP, 3)
    hours, counts = plan.planned.lesson_hours[..., 0], np.bincount(lessons.department)
    costs = np.nan_to_num(lessons.post_cost)
    keys = zip(
        *(a.tolist() for a in (lessons.course, lessons.year, lessons.department)), strict=True
    )
    for line, (course, year, department) in enumerate(keys):
        row = TOP + 1 + line
        sheet.cell(row, 0, cells.resolved.courses[course] or EVERYONE, "text")
        sheet.cell(row, 1, lessons.departments[department] or EVERYONE, "text")
        sheet.cell(row, 2, year + 1, "whole")
        sheet.cell(row, PER_GROUP_COLUMN, lessons.per_group[line], "plain", "input")
        sheet.cell(row, PER_STUDENT_COLUMN, lessons.per_student[line], "plain", "input")
        sheet.cell(row, number, department + 1, "whole", "muted")
        if "posts" in plan.given:
            cost = Formula(f"={cells.post_cost(department)}", costs[department])
            sheet.cell(row, cells.post_cost_column, cost, "whole", "muted")
        per_group, per_student = (
            address(row, column, fixed=True) for column in (PER_GROUP_COLUMN, PER_STUDENT_COLUMN)
        )
        for step in steps:
            groups = figure_cell("groups", cells.first_groups[course] + year, step)
            text = (
                f"={per_group}*{groups}+{per_student}*{cells.course_students(course, year, step)}"
            )
            sheet.cell(row, HOURS_COLUMN + step, Formula(text, hours[line, step]), "whole")
            taught = cells.of_department(department, step)
            if "hours" in plan.given and not cells.hours_overridden:
                taught = figure_cell("hours", department, step)
            own = address(row, HOURS_COLUMN + step)
            part = f"IF({taught}=0,1/{counts[department]},{own}/{taught})"
            for figure, values in shares.items():
                share = Formula(
                    f"={figure_cell(figure, department, step)}*{part}", values[line, step]
                )
                sheet.cell(row, cells.lesson_column(figure, step), share, "decimal", "muted")
