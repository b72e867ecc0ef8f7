"""The workbook's first page: the plan's totals, and Excel's own charts of them."""

from __future__ import annotations

from typing import Any

import numpy as np

from core.evaluation.trust import verdict
from core.exporting.report import Report, figure_style, last_heading, last_year_told
from core.exporting.sheet import ACCENT, TOP, Formula, OutputBook, OutputSheet, sheet_name
from core.exporting.workbook.cells import PLACES, SUBTOTALS, TOTAL, figure_cell
from core.exporting.workbook.subtotal_sheets import FIRST_PERIOD_COLUMN, NAME_COLUMN
from core.planning.notes import notes_on
from core.planning.plan import TITLES, Plan
from core.planning.watch import watch_list
from core.planning.wording import against_baseline, assumptions, headline, title_of
from core.text import Message, Text, joined, say, say_count

# Not "History", a name that Excel keeps for itself.
_PAST = say("Past intake")
# As much as one page holds.
_MOST_PERIODS, _MOST_BARS, _MOST_NOTES, _MOST_ASSUMPTIONS = 5, 24, 4, 6
_WIDTH, _NAME_WIDTH, _CHART_ROWS = 100, 19, 14
_MOST_TICKS = 10
_GREY = "#5B6776"


def write_summary(book: OutputBook, report: Report) -> None:
    plan = report.plan
    sheet = OutputSheet(book, say("Summary"), report.subtitle, report.title)
    sheet.one_page = True
    labels = plan.labels[:_MOST_PERIODS]
    headings: list[Text] = [
        last_heading(plan),
        *(say("{period}\nplan", period=label) for label in labels),
        say("{period}\n80% from", period=labels[0]),
        say("{period}\n80% to", period=labels[0]),
    ]
    width = len(headings) + 1
    for column in range(width):
        sheet.widen(column, (_WIDTH - _NAME_WIDTH) / len(headings) if column else _NAME_WIDTH)
    sheet.header(TOP + 1, [(say("All programmes"), "text"), *((t, "whole") for t in headings)])
    for row, (figure, figures) in enumerate(plan.figures.items(), start=TOP + 2):
        style, total = figure_style(plan, figure), figures.total
        sheet.cell(row, 0, title_of(plan, figure), "text")
        sheet.cell(row, 1, figures.last.sum(), style, "muted")
        for step in range(len(labels)):
            link = Formula(f"={figure_cell(figure, TOTAL, step)}", total.point[step])
            sheet.cell(row, 2 + step, link, style)
        sheet.cell(row, width - 2, total.lo80[0], style, "muted")
        sheet.cell(row, width - 1, total.hi80[0], style, "muted")
    sheet.paragraph(TOP, width, headline(plan), "heading")
    row = TOP + 2 + len(plan.given)
    follows = say(
        "Four times in five, the outcome lies within the range. The planned figures and the charts "
        "follow changes in this workbook, and the sentences do not. To see the workings, "
        "right-click a sheet's tab and choose Unhide."
    )
    sheet.paragraph(row, width, joined([last_year_told(plan), follows]), "muted")
    for title, lines in _sections(report):
        if lines:
            sheet.put(row := row + 1, 0, title, "heading")
        for line in lines:
            sheet.paragraph(row := row + 1, width, line)
    charts = (say("Intake over time"), _intake_chart), (say("The first period"), _bar_chart)
    for place, (description, draw) in enumerate(charts):
        top = row + 2 + place * _CHART_ROWS
        sheet.page.insert_chart(top, 0, draw(book, report), {"description": str(description)})


def _sections(report: Report) -> list[tuple[Message, list[Text]]]:
    plan, main = report.plan, report.results.main
    told: list[Text] = []
    if plan.scenario.name:
        own = assumptions(plan)[:_MOST_ASSUMPTIONS]
        told = [joined([*own, against_baseline(plan, report.scenarios[0])])]
    notes = notes_on(plan)
    settled = [question.note for question in plan.basis.study.questions if question.answer]
    shown = [note for note in notes if note not in settled][:_MOST_NOTES]
    kept: list[Text] = [verdict(main.backtest, main.forecast), *shown]
    if plan.overrides:
        kept.append(say("Figures overridden by the office: {count}.", count=len(plan.overrides)))
    if (more := len(notes) - len(shown)) > 0:
        kept.append(
            say_count(
                "There is {count} more note on the sheet {sheet!q}.",
                "There are {count} more notes on the sheet {sheet!q}.",
                more,
                sheet=say("Notes"),
            )
        )
    return [
        (say("The scenario"), told),
        (say("What to watch"), [*watch_list(plan)]),
        (say("What to keep in mind"), kept),
    ]


def write_history(book: OutputBook, plan: Plan) -> None:
    sheet = OutputSheet(book, _PAST, say("Total intake, as drawn on the summary."))
    (periods, history, estimated), total = plan.history(), plan.figures["intake"].total
    style, calendar = figure_style(plan, "intake"), plan.forecast.calendar
    titles = [say("Actual"), say("Plan"), say("80% from"), say("80% to"), say("Estimated")]
    titles = titles[: 4 + bool(estimated.any())]
    sheet.header(TOP, [(calendar.words.title, "text"), *((title, style) for title in titles)])
    sheet.freeze(TOP)
    counted, guessed = np.where(estimated, np.nan, history), np.where(estimated, history, np.nan)
    for place, period in enumerate(periods):
        # The planned lines start from the last figure, so that the chart has no gap.
        last = history[place] if period == periods[-1] else None
        sheet.cell(TOP + 1 + place, 0, calendar.label(period), "text")
        values = (counted[place], last, last, last, guessed[place])
        for column, shown in enumerate(values[: len(titles)], start=1):
            sheet.cell(TOP + 1 + place, column, shown, style)
    for step, label in enumerate(plan.labels):
        link = Formula(f"={figure_cell('intake', TOTAL, step)}", total.point[step])
        sheet.cell(TOP + 1 + len(periods) + step, 0, label, "text")
        for column, planned in enumerate((None, link, total.lo80[step], total.hi80[step]), start=1):
            sheet.cell(TOP + 1 + len(periods) + step, column, planned, style)


def _intake_chart(book: OutputBook, report: Report) -> Any:
    chart, name = book.workbook.add_chart({"type": "line"}), sheet_name(_PAST)
    periods, _, estimated = report.plan.history()
    last = TOP + len(periods) + len(report.plan.periods)
    edge = {"line": {"color": ACCENT, "width": 1, "dash_type": "dash"}}
    ring = {"type": "circle", "border": {"color": _GREY}, "fill": {"color": "white"}}
    looks: list[dict[str, Any]] = [
        {"line": {"color": "#1B2430", "width": 2}},
        {"line": {"color": ACCENT, "width": 2.5}},
        edge,
        edge,
        {"line": {"none": True}, "marker": ring},
    ]
    for column, look in enumerate(looks[: 4 + bool(estimated.any())], start=1):
        names, values = [name, TOP + 1, 0, last, 0], [name, TOP + 1, column, last, column]
        series = {"name": [name, TOP, column], "categories": names, "values": values}
        chart.add_series({**series, **look})
    chart.set_legend({"position": "bottom", "font": {"size": 9}})
    _styled(chart, say("Total intake"), say("People"))
    every = -(-(last - TOP) // _MOST_TICKS)
    chart.set_x_axis({"num_font": {"size": 9, "color": _GREY}, "interval_unit": every})
    return chart


def _bar_chart(book: OutputBook, report: Report) -> Any:
    """Intake by the first breakdown whose members are few enough to read, else groups by period."""
    plan, chart = report.plan, book.workbook.add_chart({"type": "column"})
    sheet, first = PLACES["intake"]
    places = [(sheet, TOP + 2, len(plan.streams.names), 0, first)]
    top = TOP + 1
    for own in (own for own in report.subtotals if own.figure == "intake"):
        places.insert(-1, (SUBTOTALS, top, len(own.names), NAME_COLUMN, FIRST_PERIOD_COLUMN))
        top += len(own.names)
    few = [place for place in places if 1 < place[2] <= _MOST_BARS]
    measure = TITLES["intake" if few else "groups"]
    title: Text = measure
    if few:
        sheet, top, count, left, first = few[0]
        name, last = sheet_name(sheet), top + count - 1
        title = say("{figure}, {period}", figure=measure, period=plan.labels[0])
        names, values = [name, top, left, last, left], [name, top, first, last, first]
    else:
        name, first = sheet_name(PLACES["groups"][0]), PLACES["groups"][1]
        last = first + len(plan.periods) - 1
        names, values = [name, TOP, first, TOP, last], [name, TOP + 1, first, TOP + 1, last]
    labels = {"value": True, "font": {"size": 9}}
    series = {"categories": names, "values": values, "fill": {"color": ACCENT}, "gap": 60}
    chart.add_series({**series, "name": str(title), "data_labels": labels})
    chart.set_legend({"none": True})
    return _styled(chart, title, measure, least=0)


def _styled(chart: Any, title: Text, measure: Text, least: float | None = None) -> Any:
    font = {"size": 9, "color": _GREY, "bold": False}
    grid = {"visible": True, "line": {"color": "#E1E5EB"}}
    chart.set_title({"name": str(title), "name_font": {"size": 12}})
    chart.set_x_axis({"num_font": font})
    axis = {"name": str(measure), "name_font": font, "num_font": font, "num_format": "#,##0"}
    chart.set_y_axis({**axis, "major_gridlines": grid, "line": {"none": True}, "min": least})
    chart.set_chartarea({"border": {"none": True}})
    chart.set_size({"width": 720, "height": 275})
    return chart
