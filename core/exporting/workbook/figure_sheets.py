"""A sheet for each figure, as formulas on the intake and the assumptions.

Each formula repeats a step of `PlanCalculation`; a test has LibreOffice compare them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np

from core.exporting.csv_file import Value
from core.exporting.report import figure_style, last_heading
from core.exporting.sheet import TOP, Formula, OutputBook, OutputSheet, address, span
from core.exporting.workbook.cells import (
    PLACES,
    CellMap,
    figure_cell,
    norm_cell,
)
from core.forecasting.forecast import TOTAL
from core.planning.basis.resolved import Key
from core.planning.plan import Plan
from core.planning.statement import PARTS, staff_gap
from core.planning.wording import EVERYONE, noted, staff_names, title_of
from core.project.planning import Figure
from core.project.questions import RENUMBERED
from core.text import Message, Text, joined, say

RANGES = say("Grey ranges are the app's and do not follow changes.")
_PROGRAMME, _DEPARTMENT = say("Programme"), say("Department")

# A column beside the figures: its heading, its looks, and its value in each row.
Side = tuple[Text, tuple[str, ...], Sequence[Value | Formula]]


def write_figures(book: OutputBook, cells: CellMap) -> None:
    writers = {
        "intake": _intake,
        "students": _students,
        "graduates": _graduates,
        "groups": _groups,
        "hours": _load,
        "posts": _staffing,
        "revenue": _revenue,
        "cost": _cost,
        "margin": _margin,
    }
    for figure in cells.plan.given:
        writers[figure](book, cells)


def range_headings(plan: Plan) -> list[Message]:
    return [
        heading
        for label in plan.labels
        for heading in (
            say("{period}\n80% from", period=label),
            say("{period}\n80% to", period=label),
        )
    ]


def _last_year(plan: Plan, counted: np.ndarray) -> Message:
    period = last_heading(plan)
    if counted.all():
        return say("{period}\nactual", period=period)
    if counted.any():
        return say("{period}, partly\nestimated", period=period)
    return say("{period}\nestimated", period=period)


def _intake(book: OutputBook, cells: CellMap) -> None:
    plan, estimated = cells.plan, cells.plan.basis.estimated[:, 0]
    sides: list[Side] = [
        _names(plan, "intake"),
        (say("Faculty"), ("text",), plan.streams.members("faculty")),
        (_last_year(plan, ~estimated), ("whole",), plan.basis.past[:, 0].tolist()),
    ]
    hint = say("First-year students. Change a blue figure, and the other sheets follow.")
    sheet = _figure(book, plan, "intake", hint, sides, None)
    for row, step in np.argwhere(plan.flagged[plan.resolved.course]).tolist():
        place = TOP + 2 + row, PLACES["intake"][1] + step
        sheet.page.write_comment(*place, str(say("Under the smallest viable group.")))
    for row in np.flatnonzero(estimated).tolist() if not estimated.all() else ():
        sheet.page.write_comment(TOP + 2 + row, 2, str(say("An estimate.")))


def _students(book: OutputBook, cells: CellMap) -> None:
    plan, resolved, held = cells.plan, cells.resolved, cells.resolved.part_of_year > 0
    cohorts, rates = np.argwhere(held).tolist(), resolved.retention.rates
    retention: list[Value | Formula] = [
        None
        if year + 1 == cells.lengths[stream]
        else Formula(f"={norm_cell('retention')}", rates[stream, year])
        if resolved.retention.usual[stream, year]
        else rates[stream, year]
        for stream, year in cohorts
    ]
    sides: list[Side] = [
        *_cohort_names(plan, "students"),
        (say("Go on to the\nnext year"), ("percent", "input"), retention),
        (
            _last_year(plan, resolved.counted[held]),
            ("whole", "input"),
            resolved.students[held].tolist(),
        ),
    ]

    def formula(row: int, step: int) -> str:
        stream, year = cohorts[row]
        if not year:
            return f"MAX({figure_cell('intake', stream, step)},0)"
        before = cells.students(stream, year - 1, step - 1, here=True)
        return f"ROUND({before}*{cells.retention(stream, year - 1, step)},0)"

    hint = say("Each study year is the one below it a year earlier, less those who leave.")
    hint = joined([hint, *noted(plan, RENUMBERED)])
    sizes = np.where(cells.sized_by_year, resolved.group_sizes, np.nan)[held]
    after: list[Side] = [(say("Largest group"), ("plain", "input"), sizes.tolist())]
    _figure(book, plan, "students", hint, sides, formula, after * int(np.isfinite(sizes).any()))


def _graduates(book: OutputBook, cells: CellMap) -> None:
    """Hidden, since the sheet of students shows the same rows."""

    def formula(row: int, step: int) -> str:
        return cells.students(row, cells.lengths[row] - 1, step)

    hint, sides = say("Those in their last study year."), [_names(cells.plan, "graduates")]
    _figure(book, cells.plan, "graduates", hint, sides, formula).page.hide()


def _groups(book: OutputBook, cells: CellMap) -> None:
    cohorts = np.argwhere(cells.resolved.course_years).tolist()

    def formula(row: int, step: int) -> str:
        course, year = cohorts[row]
        students = cells.course_students(course, year, step)
        return f"ROUNDUP({students}/{cells.group_size(course, year, step)},0)"

    hint = say("Students who are taught together, over the largest group, rounded up.")
    _figure(book, cells.plan, "groups", hint, _cohort_names(cells.plan, "groups"), formula)


def _load(book: OutputBook, cells: CellMap) -> None:
    hint = say("Each department's teaching hours, over all programmes and study years.")
    sides = [_names(cells.plan, "hours", _DEPARTMENT)]
    _figure(book, cells.plan, "hours", hint, sides, cells.of_department)


def _staffing(book: OutputBook, cells: CellMap) -> None:
    plan, lessons, size = cells.plan, cells.resolved.lessons, norm_cell("post_step")

    def formula(row: int, step: int) -> str:
        by_hours = "hours" in plan.given
        hours = figure_cell("hours", row, step) if by_hours else cells.of_department(row, step)
        return f"ROUNDUP(ROUND({hours}/{cells.per_post()}/{size},9),0)*{size}"

    gap, usual = staff_gap(plan), cells.resolved.inputs.norms.post_cost
    costs: list[Value | Formula] = [
        Formula(f"={norm_cell('post_cost')}", usual or 0) if cost == (usual or 0) else cost
        for cost in np.nan_to_num(lessons.post_cost).tolist()
    ]
    after: list[Side] = [(say("Cost of a post"), ("whole", "input"), costs)]
    if gap:
        after.append((say("Staff in post"), ("decimal", "input"), lessons.in_post.tolist()))
    for step, label in enumerate(plan.labels if gap else ()):
        gaps: list[Value | Formula] = [
            Formula(
                f"={figure_cell('posts', row, step)}-{address(TOP + 2 + row, 2 + 3 * cells.steps)}",
                posts - lessons.in_post[row],
            )
            if np.isfinite(lessons.in_post[row])
            else None
            for row, posts in enumerate(plan.figures["posts"].planned[:, step].tolist())
        ]
        after.append((say("{period}\nto hire", period=label), ("signed decimal",), gaps))
    hint = say("Posts: hours over the yearly norm, or students over the ratio, rounded up.")
    whose, names = staff_names(plan)
    _figure(book, plan, "posts", hint, [(whose, ("text",), names)], formula, after)


def _summed(book: OutputBook, cells: CellMap, figure: Figure, hint: Message) -> None:
    *parts, difference = PARTS[figure].items()
    if figure in dict(cells.resolved.inputs.differences):
        parts, hint = [*parts, difference], joined([hint, say("It keeps to the budget.")])

    def formula(row: int, step: int) -> str:
        return "".join(f"{'+-'[n < 0]}{cells.account(i, row, row, step)}" for i, n in parts)[1:]

    _figure(book, cells.plan, figure, hint, [_names(cells.plan, figure)], formula)


def _revenue(book: OutputBook, cells: CellMap) -> None:
    hint = say(
        "Gross fees, less discounts and scholarships, plus charges, grants and other income."
    )
    _summed(book, cells, "revenue", hint)


def _cost(book: OutputBook, cells: CellMap) -> None:
    _summed(book, cells, "cost", say("The cost of staff and of students, and the overheads."))


def _margin(book: OutputBook, cells: CellMap) -> None:
    def formula(row: int, step: int) -> str:
        return f"{figure_cell('revenue', row, step)}-{figure_cell('cost', row, step)}"

    hint = say("Revenue less cost.")
    _figure(book, cells.plan, "margin", hint, [_names(cells.plan, "margin")], formula)


def _names(plan: Plan, figure: Figure, title: Message = _PROGRAMME) -> Side:
    return title, ("text",), [key.name or EVERYONE for key in plan.figures[figure].keys]


def _cohort_names(plan: Plan, figure: Figure) -> list[Side]:
    years = [key.study_year for key in plan.figures[figure].keys]
    return [_names(plan, figure), (say("Study year"), ("plain",), years)]


def _figure(
    book: OutputBook,
    plan: Plan,
    figure: Figure,
    hint: Message,
    sides: Sequence[Side],
    formula: Callable[[int, int], str] | None,
    after: Sequence[Side] = (),
) -> OutputSheet:
    (name, first), figures, steps = PLACES[figure], plan.figures[figure], len(plan.periods)
    sheet = OutputSheet(book, name, joined([hint, RANGES]), title_of(plan, figure))
    style = figure_style(plan, figure)
    decided = {
        (figures.keys.index(Key(o.name, o.study_year)), plan.periods.index(o.period))
        for o in plan.overrides
        if o.figure == figure
    }
    headings = [(title, looks[0]) for title, looks, _ in sides]
    numbers: list[Text] = [*plan.labels, *range_headings(plan)]
    headings += [(title, style) for title in numbers]
    placed = [*enumerate(sides), *enumerate(after, start=len(headings))]
    headings += [(title, looks[0]) for title, looks, _ in after]
    sheet.header(TOP, headings + [(say("Overridden;\nthe model had"), "text")] * bool(decided))
    sheet.freeze(TOP, below=1)
    # On paper, the first period's range is enough, and leaves the type large.
    sheet.print_columns(len(headings) if len(after) > 1 else first + steps + 2)

    def summed(column: int, result: float) -> Formula:
        return Formula(f"=SUM({span(TOP + 2, TOP + 1 + len(figures.keys), column)})", result)

    for column, (_, looks, values) in placed:
        counts = [v.result if isinstance(v, Formula) else v for v in values]
        counted = float(np.nansum([v for v in counts if isinstance(v, int | float)]))
        adds = looks[0].endswith("decimal") or (looks[0] == "whole" and column < first)
        total = summed(column, counted) if adds else "" if column else TOTAL
        sheet.cell(TOP + 1, column, total, looks[0], "total")
        for row, value in enumerate(values, start=TOP + 2):
            sheet.cell(row, column, value, *looks[: 1 if isinstance(value, Formula) else None])
    for step in range(steps):
        total = summed(first + step, figures.total.point[step])
        sheet.cell(TOP + 1, first + step, total, style, "total")
        for row, result in enumerate(figures.planned[:, step].tolist()):
            place = TOP + 2 + row, first + step
            if (row, step) in decided:
                sheet.cell(*place, result, style, "input", "marked")
            elif formula:
                sheet.cell(*place, Formula(f"={formula(row, step)}", result), style)
            else:
                sheet.cell(*place, result, style, "input")
        for end, edge in enumerate(("lo80", "hi80")):
            column = first + steps + 2 * step + end
            sheet.cell(TOP + 1, column, getattr(figures.total, edge)[step], style, "total", "muted")
            for row, value in enumerate(getattr(figures.band, edge)[:, step].tolist(), TOP + 2):
                sheet.cell(row, column, value, style, "muted")
    for row, own in groupby(sorted(decided), lambda cell: cell[0]):
        told = (
            f"{plan.labels[step]}: {round(figures.modelled[row, step], 2):,.15g}" for _, step in own
        )
        sheet.cell(TOP + 2 + row, len(headings), "; ".join(told), "text")
    return sheet
