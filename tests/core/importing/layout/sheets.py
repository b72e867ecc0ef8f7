"""Sheets of a few cells, each written on one line."""

from dataclasses import replace

from core.importing.files.sheets import Sheet
from core.importing.layout.frames import Frame
from tests.shorthand import rows_of


def sheet_of(text, name="Data", **fields):
    """As in Excel, an apostrophe keeps digits as text."""
    rows = {
        at: [cell.lstrip("'") if isinstance(cell, str) else cell for cell in row]
        for at, row in enumerate(rows_of(text))
        if any(cell is not None for cell in row)
    }
    sheet = Sheet(name, rows, **fields)
    return replace(sheet, rows=sheet.grid)


def whole(text, header=1, period_row=None):
    """The frame round all its cells."""
    rows = rows_of(text)
    return Frame(0, header, len(rows), 0, max(map(len, rows)), period_row)
