"""The workbook's sheets in order: the summary, the figures, the evidence, and the workings."""

from __future__ import annotations

from pathlib import Path

from core.evaluation.trust import verdict
from core.exporting import listings
from core.exporting.listing import Listing
from core.exporting.report import Report
from core.exporting.sheet import TOP, OutputBook, OutputSheet, sheet_name, writing
from core.exporting.workbook.break_even_sheet import BREAK_EVEN, write_break_even
from core.exporting.workbook.cells import ASSUMPTIONS, FEES, PLACES, SUBTOTALS, CellMap
from core.exporting.workbook.figure_sheets import write_figures
from core.exporting.workbook.input_sheets import write_inputs
from core.exporting.workbook.money_sheets import STATEMENT, write_accounts, write_statement
from core.exporting.workbook.subtotal_sheets import write_shares, write_subtotals
from core.exporting.workbook.summary import write_history, write_summary
from core.planning.statement import statement_lines
from core.planning.wording import approval_told, assumptions, outcome_told
from core.progress import Progress
from core.text import Text, joined, say

MOST_SHOWN = 10
_MOST_WANTED = (
    *(say("Summary"), STATEMENT, SUBTOTALS),
    *(PLACES[figure][0] for figure in ("intake", "students", "groups", "posts")),
    *(ASSUMPTIONS, say("Notes"), say("Scenarios"), say("Overrides"), say("Plan against actual")),
    *(PLACES["hours"][0], BREAK_EVEN, FEES, say("Risks"), say("Accuracy")),
)


def write_workbook(path: Path, report: Report, progress: Progress) -> None:
    plan, main, cells = report.plan, report.results.main, CellMap(report.plan)
    with writing(path) as book:
        write_summary(book, report)
        progress.step(0.1, say("Writing the plan"))
        if money := bool(statement_lines(plan)):
            write_statement(book, cells)
        if report.subtotals:
            write_subtotals(book, report, cells)
        write_figures(book, cells)
        if plan.break_even and plan.break_even.telling:
            write_break_even(book, cells, plan.break_even)
        progress.step(0.4)
        _add(book, say("The chances for each programme's first year."), listings.risks(plan))
        if plan.overrides:
            hint = say("Figures that the office decided, beside the model's.")
            _add(book, hint, listings.overrides(report))
        if len(report.scenarios) > 1:
            _scenarios(book, report)
        if held := report.review:
            told = [approval_told(held.approval), outcome_told(held, plan.forecast.calendar)]
            table = listings.plan_against_actual(report, held)
            sheet = _add(book, joined(told), table)
            if (nearer := listings.nearer(held, report.study.project.planning.proposals)).rows:
                sheet.put(TOP + len(table.rows) + 2, 0, nearer.title, "heading")
                sheet.listing(TOP + len(table.rows) + 3, nearer)
        _add(book, say("What a reader of this plan should know."), listings.notes(report))
        hint = say("The baseline, before any yield, cap, scenario or override.")
        _add(book, hint, listings.forecasts(report))
        if (found := listings.lags(report)).rows:
            hint = say(
                "A lag is how long a factor takes to act. Past data show association, not cause."
            )
            _add(book, hint, found)
        _add(book, verdict(main.backtest, main.forecast), listings.accuracy(report))
        progress.step(0.6)
        write_inputs(book, cells)
        write_shares(book, cells)
        if money:
            write_accounts(book, cells)
        _add(book, say("What this plan was made from."), listings.settings(report))
        write_history(book, plan)
        _hide_workings(book)
        progress.step(0.75, say("Saving {name}", name=path.name))


def _hide_workings(book: OutputBook) -> None:
    """The most wanted sheets stay in sight. Excel neither shows nor prints the others."""
    names = {sheet.name for sheet in book.sheets}
    shown = [name for name in map(sheet_name, _MOST_WANTED) if name in names][:MOST_SHOWN]
    for sheet in (sheet for sheet in book.sheets if sheet.name not in shown):
        sheet.page.hide()


def _add(book: OutputBook, hint: Text, listing: Listing) -> OutputSheet:
    sheet = OutputSheet(book, listing.title, hint)
    sheet.listing(TOP, listing)
    sheet.freeze(TOP)
    return sheet


def _scenarios(book: OutputBook, report: Report) -> None:
    totals = listings.scenario_totals(report)
    sheet = _add(book, say("Totals as exported. They do not follow changes."), totals)
    for row, plan in enumerate(report.scenarios[1:], start=TOP + 2 + len(totals.rows)):
        told = joined(assumptions(plan) or [say("It changes nothing.")])
        text = say("{name!q}: {assumptions}", name=plan.title, assumptions=told)
        sheet.paragraph(row, len(totals.columns), text)
