"""Subtotals by every breakdown, and the shares of groups and posts that they rest on."""

from __future__ import annotations

from core.exporting.report import Report, Subtotals, figure_style, last_heading
from core.exporting.sheet import TOP, Formula, OutputBook, OutputSheet, address, span
from core.exporting.workbook.cells import SHARES, SUBTOTALS, CellMap, figure_cell, runs
from core.exporting.workbook.figure_sheets import RANGES, range_headings
from core.importing.understood import title_of as label_title
from core.planning.plan import TITLES
from core.planning.subtotals import UNSTATED
from core.planning.wording import EVERYONE, title_of
from core.project.planning import Figure
from core.text import Text, joined, say

NAME_COLUMN, FIRST_PERIOD_COLUMN = 2, 4
# Excel's SUM takes this many arguments. A member of more runs is summed by its name.
_MOST_RUNS = 200


def write_subtotals(book: OutputBook, report: Report, cells: CellMap) -> None:
    plan = report.plan
    hint = say("Shared groups are split by students, and a department's posts by the hours taught.")
    sheet = OutputSheet(book, SUBTOTALS, joined([hint, RANGES]))
    texts = (say("Figure"), say("Breakdown"), say("Name"))
    last = say("{period}\nlast year", period=last_heading(plan))
    numbers = (last if plan.forecast.calendar.numbered else last_heading(plan), *plan.labels)
    sheet.header(
        TOP,
        [
            *((title, "text") for title in texts),
            *((title, "whole") for title in (*numbers, *range_headings(plan))),
        ],
    )
    sheet.freeze(TOP, NAME_COLUMN + 1)
    # Without the ranges this long table stands upright, on half as many pages.
    sheet.print_columns(FIRST_PERIOD_COLUMN + cells.steps)
    row = TOP
    for own in report.subtotals:
        style = "decimal" if own.shared_out else figure_style(plan, own.figure)
        for place, name in enumerate(own.names):
            row += 1
            looks = () if place else ("parted",)
            names = title_of(plan, own.figure), label_title(own.label), name or UNSTATED
            for column, text in enumerate(names):
                sheet.cell(row, column, text, "text", *looks)
            sheet.cell(row, NAME_COLUMN + 1, own.last[place], style, "muted", *looks)
            for step in range(cells.steps):
                total = Formula(_sum(cells, own, place, step), own.band.point[place, step])
                sheet.cell(row, FIRST_PERIOD_COLUMN + step, total, style, *looks)
                for end, edge in enumerate((own.band.lo80, own.band.hi80)):
                    column = FIRST_PERIOD_COLUMN + cells.steps + 2 * step + end
                    sheet.cell(row, column, edge[place, step], style, "muted", *looks)


def _sum(cells: CellMap, own: Subtotals, place: int, step: int) -> str:
    rows = own.parts[place].tolist()
    stretches, last = runs(rows), len(cells.lengths) - 1
    if len(stretches) <= _MOST_RUNS or own.label not in cells.labels:
        return f"=SUM({','.join(cells.by_stream(own.figure, *run, step) for run in stretches)})"
    column = 1 + cells.labels.index(own.label)
    members, member = (
        span(TOP + 1, TOP + 1 + last, column, SHARES),
        address(TOP + 1 + rows[0], column, SHARES),
    )
    return f"=SUMPRODUCT(--EXACT({members},{member}),{cells.by_stream(own.figure, 0, last, step)})"


def write_shares(book: OutputBook, cells: CellMap) -> None:
    plan = cells.plan
    hint = say("Working: each row's students, and its share of the groups, hours and posts.")
    sheet = OutputSheet(book, SHARES, hint)
    texts: list[Text] = [say("Programme"), *map(label_title, cells.labels)]
    numbers = [
        say("{figure}\n{period}", figure=TITLES[figure], period=label)
        for figure in cells.shared
        for label in plan.labels
    ]
    sheet.header(TOP, [*((t, "text") for t in texts), *((t, "whole") for t in numbers)])
    sheet.freeze(TOP)
    for column, members in enumerate([plan.streams.names, *(one.members for one in cells.labels)]):
        for row, member in enumerate(members, start=TOP + 1):
            sheet.cell(row, column, member if column else member or EVERYONE, "text")
    for figure in cells.shared:
        style = "decimal" if figure == "groups" else figure_style(plan, figure)
        for stream, values in enumerate(plan.planned.by_stream(figure)[..., 0].tolist()):
            for step, value in enumerate(values):
                share = Formula(f"={_share(cells, figure, stream, step)}", value)
                sheet.cell(TOP + 1 + stream, cells.share_column(figure, step), share, style)


def _share(cells: CellMap, figure: Figure, stream: int, step: int) -> str:
    if figure == "students":
        return cells.all_years(stream, step)
    course = int(cells.resolved.course[stream])
    if figure == "groups":
        last = figure_cell("groups", cells.first_groups[course + 1] - 1, step, here=True)
        whole = f"SUM({figure_cell('groups', cells.first_groups[course], step)}:{last})"
    else:
        whole = cells.lessons_of(course, cells.lesson_column(figure, step))
    return whole + cells.share_of_course(stream, step)
