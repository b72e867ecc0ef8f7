"""The income statement, and the accounts of each stream that it adds up."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from core.data.arrays import Floats, Ints
from core.exporting.report import last_heading
from core.exporting.sheet import TOP, Formula, OutputBook, OutputSheet, address
from core.exporting.workbook.cells import (
    ACCOUNT_NAMES,
    ACCOUNTS,
    Account,
    CellMap,
    added,
    norm_cell,
    runs,
    term_cell,
    times,
)
from core.planning.statement import ITEMS, PARTS, StatementLine, amounts, statement_lines
from core.planning.subtotals import parts_of
from core.planning.wording import EVERYONE
from core.text import Message, Text, say

STATEMENT = say("Income statement")
_TITLES: Mapping[Account, Message] = {
    **{item: ITEMS[item] for item in ITEMS},
    "scholarship_budget": say("Scholarship budget"),
    "overhead_budget": say("Overhead budget"),
}
# Amounts for a year, which no formula gives.
_GIVEN = ("other_income", "revenue_difference", "cost_difference")


def write_statement(book: OutputBook, cells: CellMap) -> None:
    plan, lines = cells.plan, statement_lines(cells.plan)
    currency = plan.resolved.inputs.norms.currency
    title = say("{figure}, {currency}", figure=STATEMENT, currency=currency) if currency else ""
    hint = say("Last year's figures follow by the plan's rules. Each sum stands under its parts.")
    sheet = OutputSheet(book, STATEMENT, hint, title)
    years: list[Text] = [last_heading(plan), *plan.labels]
    sheet.header(TOP, [("", "text"), *((year, "whole") for year in years)])
    sheet.freeze(TOP)
    row = TOP
    for name, streams in _parts(cells):
        sheet.put(row := row + 1 + (row > TOP), 0, name, "heading")
        rows = {line: at for at, line in enumerate(lines, start=row + 1)}
        for line, row in rows.items():
            looks, (last, *planned) = ["total"] * line.is_sum, amounts(plan, line, [streams])[0]
            sheet.cell(row, 0, line.title, "text", *looks)
            sheet.cell(row, 1, last, "whole", *looks, "muted")
            for step, amount in enumerate(planned):
                formula = _line(cells, line, streams, step, rows)
                sheet.cell(row, 2 + step, Formula(f"={formula}", amount), "whole", *looks)


def _parts(cells: CellMap) -> Iterator[tuple[Text, Ints]]:
    yield EVERYONE, np.arange(len(cells.lengths))
    for label in (one for one in cells.labels if one.kind == "faculty" and len(one.distinct) > 1):
        yield from ((name, rows) for name, rows in parts_of(label).items() if name)


def _line(
    cells: CellMap, line: StatementLine, streams: Ints, step: int, rows: Mapping[StatementLine, int]
) -> str:
    stretches = runs(streams.tolist())
    if line.item:
        ranges = ",".join(cells.account(line.item, *run, step) for run in stretches)
        return f"{'-' * (PARTS[line.figure][line.item] < 0)}SUM({ranges})"
    whole = f"SUM({','.join(cells.by_stream(line.figure, *run, step) for run in stretches)})"
    parts = (at for one, at in rows.items() if one.figure == line.figure and one.item)
    return whole if line.is_sum else f"{whole}-{added(address(at, 2 + step) for at in parts)}"


def write_accounts(book: OutputBook, cells: CellMap) -> None:
    plan, planned = cells.plan, cells.plan.planned
    hint = say("Working: each row's income and costs. A budget is split among the rows in the app.")
    sheet = OutputSheet(book, ACCOUNTS, hint)
    titles = [
        say("{figure}\n{period}", figure=_TITLES[name], period=label)
        for name in ACCOUNT_NAMES
        for label in plan.labels
    ]
    sheet.header(TOP, [(say("Programme"), "text"), *((title, "whole") for title in titles)])
    sheet.freeze(TOP)
    for row, stream_name in enumerate(plan.streams.names, start=TOP + 1):
        sheet.cell(row, 0, stream_name or EVERYONE, "text")
    values: list[Floats] = [*(getattr(planned, i)[..., 0] for i in ITEMS), *planned.budgets[:2]]
    for name, table in zip(ACCOUNT_NAMES, values, strict=True):
        for stream, own in enumerate(table.tolist()):
            for step, amount in enumerate(own):
                place = TOP + 1 + stream, cells.account_column(name, step)
                if name in ITEMS and name not in _GIVEN:
                    formula = _account(cells, name, stream, step)
                    sheet.cell(*place, Formula(f"={formula}", amount), "whole")
                elif amount:
                    sheet.cell(*place, amount, "whole", "input")


def _account(cells: CellMap, name: Account, stream: int, step: int) -> str:
    """Each formula repeats a step of `core.planning.load.PlanCalculation`."""
    resolved = cells.resolved

    def own(other: Account) -> str:
        return address(TOP + 1 + stream, cells.account_column(other, step))

    if name == "gross_fees":
        return _gross_fees(cells, stream, step) if "revenue" in cells.plan.given else "0"
    if name == "scholarships":
        given = f"({own('gross_fees')}*{term_cell(stream, 'discount')}+{own('scholarship_budget')})"
        return times(given, cells.plan.rates.relief[stream, step])
    if name == "grants":
        return _grants(cells, stream, step) + cells.risen("grant", step)
    if name in ("charges", "student_cost"):
        risen = cells.risen(name, step) if name == "student_cost" else ""
        return f"{cells.full_years(stream, step)}*{term_cell(stream, name)}{risen}"
    if name == "overheads":
        direct = f"({own('staff_cost')}+{own('student_cost')})"
        budget = own("overhead_budget") + cells.risen(name, step)
        overheads = f"{budget}+{norm_cell('overhead_rate')}*{direct}"
        if "revenue" not in cells.plan.given:
            return overheads
        revenue = cells.by_stream("revenue", stream, stream, step)
        return f"{overheads}+{norm_cell('overhead_share')}*{revenue}"
    if "posts" not in cells.plan.given:
        return "0"
    column = cells.lesson_column("posts", step)
    whole = cells.lessons_of(int(resolved.course[stream]), column, costed=True)
    return f"{whole}{cells.risen('post_cost', step)}{cells.share_of_course(stream, step)}"


def _gross_fees(cells: CellMap, stream: int, step: int) -> str:
    resolved, years = cells.resolved, slice(cells.lengths[stream])
    scale, fixed = resolved.income.fee_scale[stream, years], resolved.inputs.norms.fixed_at_entry
    if not fixed and (scale == 1).all():
        return f"{cells.full_years(stream, step)}*{cells.paid(stream, step)}"
    return added(
        times(f"{cells.students(stream, y, step)}*{cells.paid(stream, step - y * fixed)}", part)
        for y, part in enumerate(resolved.part_of_year[stream, years] * scale)
    )


def _grants(cells: CellMap, stream: int, step: int) -> str:
    resolved, grant = cells.resolved, term_cell(stream, "grant")
    beside = resolved.income.granted[stream] + resolved.terms["paying"][stream] > 1
    share = "" if beside else f"*(1-{term_cell(stream, 'paying')})"
    if np.isinf(resolved.income.grant_places[stream]):
        return f"{cells.full_years(stream, step)}{share}*{grant}"
    places = term_cell(stream, "grant_places")
    granted = added(
        times(f"MIN({cells.students(stream, year, step)}{share},{places})", part)
        for year, part in enumerate(resolved.part_of_year[stream, : cells.lengths[stream]])
    )
    return f"{granted}*{grant}"
