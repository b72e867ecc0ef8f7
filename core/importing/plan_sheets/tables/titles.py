"""What the titles above the history say for the plan: the fees' unit, and the institution."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from core.data.panel import Panel
from core.importing.files.sheets import Sheet
from core.importing.parsing import words
from core.importing.parsing.words import fold, listed, tidy
from core.importing.plan_sheets.headings import InputHeading, read_heading
from core.project.sources import Table

_INSTITUTION = listed("institution")
_CLAUSES = re.compile(
    r"[:：,，;|]|(?<=\w\w[\w»”])\.\s|(?<!\S)[-–—]\s|(?<=大[学學])(?![^各]{1,5}[学學]院)|(?<=[学學]院)"
)
# A title stands within so many rows above its table.
_TITLE_ROWS = 4


def titles_of(sheet: Sheet, table: Table) -> Iterator[str]:
    for row in sheet.between(max(table.top - _TITLE_ROWS, 0), table.top):
        yield from (tidy(sheet.text(row, column)) for column in sheet.filled(row)[:_TITLE_ROWS])


def unit_of(own: InputHeading | None, sheet: Sheet, table: Table) -> InputHeading | None:
    """From the column's heading, or where the table holds nothing else, from its title."""
    names = {column.name for column in table.having("value")}
    if own is None or len(names) > 1:
        return own
    title = read_heading(" ".join([*titles_of(sheet, table), sheet.name]), ())
    return replace(
        own,
        scale=own.scale if own.scale != 1 else title.scale,
        span=own.span if own.span != "year" else title.span,
        currency=own.currency or title.currency,
        rest=f"{own.rest} {title.rest}",
    )


def others_than_named(panel: Panel, unit: InputHeading) -> Mapping[str, list[str]]:
    """Where a price list is headed "full-time": that member, and the others that it reaches."""
    found = {}
    for label in panel.breakdowns:
        named = [m for m in label.distinct if f" {fold(m)} " in f" {fold(unit.rest)} "]
        if label.kind != "funding" and len(named) == 1 < len(label.distinct):
            found[named[0]] = [member for member in label.distinct if member not in named]
    return found


def institution_in(titles: Iterable[str]) -> str:
    """The first of their clauses that names one. Else empty."""
    for title in titles:
        for clause in map(str.strip, _CLAUSES.split(re.sub(r" ?\([^()]*\d[^()]*\)", "", title))):
            word, rest = _INSTITUTION.split(clause)
            if word and rest and not re.search(r"\d", rest) and not words.COUNTED.within(rest):
                return clause
    return ""
