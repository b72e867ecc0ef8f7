"""Workbooks of a few cells, each written on one line."""

import re

from tests.offices import opened, values_of, write_xlsx


def rows_of(text):
    """Rows are parted by slashes, and cells by commas."""

    def cell(text):
        return float(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else text or None

    return [list(map(cell, row.split(","))) for row in text.split("/")]


def book_of(text, folder, merges=()):
    """Sheets are parted by bars, and one may begin with its name and "=". "Hidden" is hidden."""
    parts = (part.rpartition("=") for part in text.split("|"))
    sheets = {name or f"Sheet{n}": rows_of(rows) for n, (name, _, rows) in enumerate(parts, 1)}
    return write_xlsx(folder / "book.xlsx", sheets, merges, hidden=["Hidden"])


def latest(panel):
    """Each column's figures in its last period."""
    values, told = values_of(panel), []
    for name in panel.names:
        last = panel.calendar.label(panel.periods_with(name)[-1])
        own = [f"{s} {v}".strip() for (s, p, n), v in values.items() if (p, n) == (last, name)]
        told.append(f"{name} {last}: {', '.join(one.removesuffix('.0') for one in own)}")
    return "; ".join(told)


def study_of(text, folder, merges=(), **roles):
    return opened(book_of(text, folder, merges), **roles).study
