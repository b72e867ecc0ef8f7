"""Each programme's break-even intake. The formulas repeat `core.planning.break_even`."""

from __future__ import annotations

import numpy as np

from core.exporting.sheet import TOP, Formula, OutputBook, OutputSheet, address, span
from core.exporting.workbook.cells import (
    ASSUMPTIONS,
    PER_GROUP_COLUMN,
    PER_STUDENT_COLUMN,
    Account,
    CellMap,
    added,
    norm_cell,
    runs,
    term_cell,
    times,
)
from core.planning.break_even import LARGEST_TRIED, BreakEven, entrant_of
from core.planning.wording import EVERYONE
from core.text import say

BREAK_EVEN, ENTRANTS = say("Break-even"), say("Entrants")
_INTAKE, NEEDED_COLUMN, _LEFT, _WORKINGS = 1, 2, 3, 4
_YEARLY: tuple[tuple[Account, ...], ...] = (
    ("grants", "other_income", "revenue_difference"),
    ("scholarship_budget",),
    ("cost_difference",),
)


def write_break_even(book: OutputBook, cells: CellMap, found: BreakEven) -> None:
    plan, years = cells.plan, found.reaching.shape[1]
    hint = say(
        "The smallest intake whose revenue covers its costs over all its study years, at the fees "
        "and costs of {period}. A dash means that no intake up to {most:,} does.",
        period=plan.labels[0],
        most=LARGEST_TRIED,
    )
    sheet = OutputSheet(book, BREAK_EVEN, hint)
    numbers = [
        say("Intake\n{period}", period=plan.labels[0]),
        say("Break-even\nintake"),
        say("Left by an entrant\nto pay for groups"),
        *(say("Reach\nyear {year}", year=year + 1) for year in range(years)),
        *(say("Cost of a group\nin year {year}", year=year + 1) for year in range(years)),
        *(say("Largest group\nin year {year}", year=year + 1) for year in range(years)),
    ]
    sheet.header(TOP, [(say("Programme"), "text"), *((title, "whole") for title in numbers)])
    sheet.freeze(TOP)
    sheet.print_columns(_WORKINGS)
    for row, course in enumerate(np.flatnonzero(found.intake > 0).tolist(), start=TOP + 1):
        sheet.cell(row, 0, cells.resolved.courses[course] or EVERYONE, "text")
        _write_course(sheet, cells, found, course, row)
    _write_entrants(book, cells)


def _write_entrants(book: OutputBook, cells: CellMap) -> None:
    """A row for each stream keeps a course's formulas short, however many streams it has."""
    plan, resolved, entrant = cells.plan, cells.resolved, entrant_of(cells.plan.planned)
    sheet = OutputSheet(
        book, ENTRANTS, say("Working: what one entrant leaves, over the whole course.")
    )
    years = range(entrant.there.shape[1])
    titles = [say("Left by an entrant\nto pay for groups")]
    titles += [say("Reach\nyear {year}", year=year + 1) for year in years]
    sheet.header(TOP, [(say("Programme"), "text"), *((title, "whole") for title in titles)])
    rise, kept = f"(1+{norm_cell('overhead_rate')})", f"(1-{norm_cell('overhead_share')})"
    for stream, name in enumerate(plan.streams.names):
        row, relief = TOP + 1 + stream, plan.rates.relief[stream, 0]
        sheet.cell(row, 0, name or EVERYONE, "text")
        income, scholarships, overheads = (
            added(cells.account(one, stream, stream, 0) for one in names) for names in _YEARLY
        )
        overheads += (
            f"-{cells.account('overhead_budget', stream, stream, 0)}{cells.risen('overheads', 0)}"
        )
        yearly = f"(({income}-{times(scholarships, relief)})*{kept}-{overheads})"
        rest = f"{yearly}/MAX({cells.full_years(stream, 0)},1)"
        rest += f"-{term_cell(stream, 'student_cost')}{cells.risen('student_cost', 0)}*{rise}"
        rest += f"+{term_cell(stream, 'charges')}*{kept}"
        fee = f"{cells.paid(stream, 0)}*(1-{times(term_cell(stream, 'discount'), relief)})*{kept}"
        there = [address(row, 2 + year) for year in range(cells.lengths[stream])]
        for year in range(len(there)):
            reach = f"{there[year - 1]}*{cells.retention(stream, year - 1, 0)}" if year else "1"
            sheet.cell(row, 2 + year, Formula(f"={reach}", entrant.there[stream, year]), "percent")
        parts, course = resolved.part_of_year[stream], int(resolved.course[stream])
        paid = added(map(times, there, parts * resolved.income.fee_scale[stream]))
        marking = added(
            f"{cell}*{_cost_of(cells, course, PER_STUDENT_COLUMN, year)}"
            for year, cell in enumerate(there)
        )
        left = f"={paid}*{fee}+{added(map(times, there, parts))}*({rest})-{marking}"
        sheet.cell(row, 1, Formula(left, entrant.left[stream]), "whole")


def _cost_of(cells: CellMap, course: int, column: int, year: int) -> str:
    """Of a column of hours, with its overheads."""
    if "posts" not in cells.plan.given:
        return "0"
    hours = cells.lessons_of(course, column, year, costed=True)
    overheads = f"(1+{norm_cell('overhead_rate')})"
    return f"{hours}/{cells.per_post()}*{overheads}{cells.risen('post_cost', 0)}"


def _write_course(
    sheet: OutputSheet, cells: CellMap, found: BreakEven, course: int, row: int
) -> None:
    resolved, years = cells.resolved, found.reaching.shape[1]
    streams = resolved.course_streams[course]
    stretches = runs(streams)
    intakes = [cells.by_stream("intake", *run, 0) for run in stretches]
    intake = Formula(f"=SUM({','.join(intakes)})", found.intake[course])
    sheet.cell(row, _INTAKE, intake, "whole")

    def average(column: int) -> str:
        spans = (span(TOP + 1 + a, TOP + 1 + b, column, ENTRANTS) for a, b in stretches)
        products = (f"SUMPRODUCT({n},{own})" for n, own in zip(intakes, spans, strict=True))
        return f"={added(products)}/MAX({address(row, _INTAKE)},1E-9)"

    # Every whole number up to the largest, from the rows of another sheet.
    tried, groups = f"ROW({span(0, LARGEST_TRIED - 1, 0, ASSUMPTIONS)})", []
    for year in range(years):
        reach, cost = address(row, _WORKINGS + year), address(row, _WORKINGS + years + year)
        result = Formula(average(2 + year), found.reaching[course, year])
        sheet.cell(row, _WORKINGS + year, result, "percent", "muted")
        hours = _cost_of(cells, course, PER_GROUP_COLUMN, year)
        result = Formula(f"={hours}", found.group_costs[course, year])
        sheet.cell(row, _WORKINGS + years + year, result, "whole", "muted")
        size, largest = address(row, _WORKINGS + 2 * years + year), cells.plan.rates.group_sizes
        result = Formula(f"={cells.group_size(course, year, 0)}", largest[course, year, 0])
        sheet.cell(row, _WORKINGS + 2 * years + year, result, "whole", "muted")
        groups.append(f"{cost}*ROUNDUP(ROUND({tried}*{reach}/{size},9),0)")
    sheet.cell(row, _LEFT, Formula(average(1), found.left[course]), "whole")
    covered = f"ROUND({address(row, _LEFT)}*{tried}-{added(groups)},2)>=0"
    needed = found.needed[course]
    result = Formula(
        f'=IFERROR(MATCH(1,--({covered}),0),"–")',
        needed if np.isfinite(needed) else "–",
        array=True,
    )
    short = not needed <= found.intake[course]
    sheet.cell(row, NEEDED_COLUMN, result, "whole", *["marked"] * short)
