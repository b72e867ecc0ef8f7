"""Whether a table holds planning inputs: under a header, across its top, or as rows of norms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.numbers import read_number
from core.importing.parsing.study_years import study_year_of
from core.importing.parsing.words import fold
from core.importing.plan_sheets.fields import NORM_FIELDS
from core.importing.plan_sheets.header import SHEET_NAMES, Header, header_of, title_over
from core.importing.plan_sheets.headings import read_heading, words_for
from core.importing.plan_sheets.keys import are_years
from core.importing.plan_sheets.loose.budget.sides import whole_side
from core.project.plan_forms import CENSUSES, NORMS, PROGRAMMES, STAFF, STUDENTS
from core.project.sources import Table

MOST_NORMS = 40


@dataclass(frozen=True, eq=False)
class _Turned(Sheet):
    def place(self, row: int, column: int) -> Place:
        return Place(self.title, int(column), int(row))


def turned(sheet: Sheet, table: Table) -> Sheet:
    """The table's columns as rows. The sheet's name holds the title, which has no row."""
    rows = range(table.top, table.bottom)
    columns = {
        one.index: [*[None] * table.top, *sheet.column(one.index, rows)] for one in table.columns
    }
    filled = {index: cells for index, cells in columns.items() if any(cells)}
    return _Turned(title_over(sheet, table.top), filled, alias=sheet.title)


def inputs_in(
    sheet: Sheet, table: Table, by_entry: bool = False, across: bool = False
) -> tuple[Sheet, Header | None] | None:
    """The sheet to read it from, and its header. Norms have none.

    With `by_entry`, years with no study years are those in which the students entered. `across`
    says that the programmes head the columns.
    """
    rows = sheet.between(table.top, table.bottom)
    texts = {c.index: c.name for c in table.columns if c.role != "ignore"}
    if study_year_of(sheet.name):
        # The sheet's name stands for a column of study years. With years too, it is the intake's.
        named = {(row, table.right): sheet.name for row in rows if len(sheet.filled(row)) > 1}
        wider = replace(sheet, rows=sheet.grid.changed(named))
        keyed = texts | {table.right: str(STUDENTS.keys[1].title)}
        header = header_of(wider, table.body - 1, table.bottom, keyed)
        if header and header.form is not CENSUSES and not header.across:
            return wider, header
    if len(rows) > MOST_NORMS:
        header = header_of(sheet, table.body - 1, table.bottom, texts, by_entry)
        return (sheet, header) if header else None
    side = [sheet.text(row, table.left) for row in rows]
    if _is_statement(side) or has_lines_across(table):
        return sheet, None
    if across:
        sheet, side[0] = turned(sheet, table), str(PROGRAMMES.keys[0].title)
        header = header_of(
            sheet, table.left, table.right, dict(zip(rows, side, strict=True)), by_entry
        )
        return (sheet, header) if header else None
    listed = are_inputs(side) and not are_years(list(texts.values()))
    if table.having("variable") or listed:
        return sheet, None
    header = header_of(sheet, table.body - 1, table.bottom, texts, by_entry)
    return (sheet, header) if header else None


def has_lines_across(table: Table) -> bool:
    """Whether it is a budget with a column for each line, and a row for each year."""
    names = [column.name for column in table.columns]
    return _is_statement(names) and not any(map(words_for("students").within, names))


def _is_statement(labels: Sequence[str]) -> bool:
    """Whether they are the lines of the university's own budget, for however many years."""
    totals = {whole_side(label) for label in labels} - {""}
    return len(totals) > 1 and any(words_for("tuition").within(label) for label in labels)


def are_inputs(texts: Sequence[str]) -> bool:
    """Whether several of them plainly name one."""
    headings = (
        read_heading(text, (*NORM_FIELDS, *STAFF.figures))
        for text in texts
        if not ANY_MEMBER.are(text)
    )
    return sum(bool(h.field and not h.rest and h.field.kind != "text") for h in headings) > 1


def are_norms(sheet: Sheet) -> bool:
    """Whether it is a few rows, each of an input's name and its figure."""
    if len(sheet.rows) > MOST_NORMS:
        return False
    known = set()
    for row in sheet.rows:
        first, *others = (sheet.text(row, column) for column in sheet.filled(row))
        if sum(bool(read_number(text)) for text in others) > 1:
            return False
        heading = read_heading("" if ANY_MEMBER.are(first) else first, NORM_FIELDS)
        known |= (
            {heading.field}
            if heading.field and heading.is_clear and heading.field.kind != "text"
            else set()
        )
    named = fold(sheet.name) == fold(str(NORMS.title)) or SHEET_NAMES.end(sheet.name)
    return len(known) > 1 or bool(known and named)
