"""Which of a workbook's tables hold planning inputs, and not history."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from core.importing.files.sheets import Sheet
from core.importing.layout.drafts import Draft
from core.importing.layout.frames import is_note
from core.importing.layout.headers import read_headings
from core.importing.parsing.measures import counts_students, is_measure
from core.importing.parsing.words import fold
from core.importing.plan_sheets.finding import MOST_NORMS, are_norms, inputs_in
from core.importing.plan_sheets.header import Header
from core.project.plan_forms import CENSUSES, PROGRAMMES
from core.project.sources import Column, Table

# A longer sheet is a list of something, and has no norms under it.
_MOST_ROWS = 2000
_DATE = re.compile(r"(?=.*\d{4})[\d\W年月日]+")


def norm_tables(sheet: Sheet) -> list[Table]:
    """The sheet's tables of norms. Norms may have no header, so they are known by their labels."""
    rows = list(sheet.rows) if len(sheet.rows) <= _MOST_ROWS and not sheet.hidden else []
    runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda r: r[1] - r[0])]

    def hold_norms(run: Sequence[int]) -> bool:
        own = {row: sheet.rows[row] for row in run[: MOST_NORMS + 1]}
        # A line alone is a title, though it may name an input.
        alone = len(run) == len(sheet.filled(run[0])) == 1 if run else True
        return not alone and are_norms(replace(sheet, rows=own))

    return [
        Table(
            sheet=sheet.name,
            top=run[0],
            body=run[0],
            bottom=run[-1] + 1,
            columns=tuple(
                Column(index=index, role="value" if index > left else "variable")
                for index in range(left, max(len(sheet.rows[row]) for row in run))
            ),
            role="inputs",
        )
        for run in ([rows] if hold_norms(rows) else filter(hold_norms, runs))
        for left in [min(sheet.filled(row)[0] for row in run)]
    ]


def input_tables(drafts: Sequence[Draft], has_history: bool) -> dict[Draft, Table]:
    """The drafts that hold planning inputs.

    A table for each year is history. So are counts by study year, where there is no other.
    """
    tables = {draft: as_inputs(draft, drafts) for draft in drafts if not draft.sheet.hidden}
    found = {d: parts for d, table in tables.items() if (parts := inputs_in(d.sheet, table))}
    headers = {draft: header for draft, (_, header) in found.items() if header}
    dated = {d: _layout(d) for d in headers if _is_dated(d)}
    alike = Counter(dated.values())
    has_history |= any(_is_history(draft) for draft in tables if draft not in found)

    def is_input(draft: Draft) -> bool:
        if (header := headers.get(draft)) is None:
            return True
        yearly = draft in dated and alike[dated[draft]] > 1
        if header.form is not PROGRAMMES:
            return has_history or not (yearly or header.form is CENSUSES or header.members)
        counts = any(counts_students(h.text) for h in header.figures.values() if not h.field)
        return not yearly and (has_history or not (counts or draft.table.has_periods))

    return {
        draft: _with_roles(tables[draft], headers.get(draft)) for draft in found if is_input(draft)
    }


def as_inputs(draft: Draft, drafts: Sequence[Draft]) -> Table:
    """Its headings are whole here: a unit may stand under one, and a year is part of one."""
    frame = replace(draft.frame, period_row=None)
    first = [draft.sheet.text(frame.top, column) for column in draft.sheet.filled(frame.top)]
    if frame.body - frame.top > 1 and len(first) == 2 and _DATE.fullmatch(first[1]):
        # Who made the table and when is no heading.
        frame = replace(frame, top=frame.top + 1)
    columns = [
        Column(index=heading.index, role="value", name=heading.name)
        for heading in read_headings(draft.sheet, frame, whole=True)
    ]
    # A last row with a word for its figure is a fault to show, and no note.
    sheet, bottom = draft.sheet, frame.bottom
    tops = {other.frame.top for other in drafts if other.sheet is sheet}
    while bottom not in tops and len(sheet.filled(bottom)) > 1:
        if is_note(sheet.text(bottom, sheet.filled(bottom)[0])):
            break
        bottom += 1
    return Table(
        sheet=sheet.name,
        top=frame.top,
        body=frame.body,
        bottom=bottom,
        columns=tuple(columns),
        role="inputs",
    )


def _with_roles(table: Table, header: Header | None) -> Table:
    if header is None or header.stop != table.bottom:
        return table
    return table.with_role("programme", *header.labels).with_role(
        "breakdown", *header.keys.values()
    )


def _is_dated(draft: Draft) -> bool:
    return bool(re.search(r"\d\d", " ".join([draft.sheet.name, *draft.captions])))


def _layout(draft: Draft) -> frozenset[str]:
    return frozenset(fold(column.name) for column in draft.table.columns)


def _is_history(draft: Draft) -> bool:
    """Whether it may be the intake by year."""
    table = draft.table
    names = [*draft.captions, *(column.name for column in table.columns)]
    counts = any(map(counts_students, names)) or (
        draft.programmes and not any(map(is_measure, names))
    )
    dated = table.has_periods or _is_dated(draft)
    return table.role == "applicants" or bool(dated and counts)
