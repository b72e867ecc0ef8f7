"""Correcting a layout by selecting cells. Each function gives the source as it then is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from core.errors import InputError
from core.importing.files.sheets import Area, Sheet
from core.importing.layout.columns import describe
from core.importing.layout.drafts import UNNAMED
from core.importing.layout.frames import Frame, frame_of, last_row, period_columns
from core.importing.parsing import words
from core.importing.parsing.dates import split_period
from core.project.sources import Edges, Role, Source, Table, TableRole
from core.text import say


def table_at(source: Source, sheet: str, area: Area) -> Table | None:
    """The one that the selection touches, or else the sheet's only one."""
    own = [table for table in source.tables if table.sheet == sheet]
    touched = [
        table
        for table in own
        if table.top < area.bottom and area.top < table.bottom
        if table.left < area.right and area.left < table.right
    ]
    return touched[0] if touched else own[0] if len(own) == 1 else None


def draw_table(source: Source, sheet: Sheet, area: Area) -> Source:
    """The source with a table in this area. It takes the place of any that it overlaps."""
    frame = frame_of(sheet, area.top, area.left, area.bottom, area.right)
    if frame is None:
        raise InputError(say("Select the whole table, from its header to its last row of figures."))
    table = _pinned(sheet, describe(sheet, frame))
    replaced = [old for old in source.tables if old.overlaps(table)]
    table = table.but(name=replaced[0].name if replaced and replaced[0].name else UNNAMED)
    table = table.but(role="factors") if any(old.role == "factors" for old in replaced) else table
    return source.but(tables=[*(old for old in source.tables if old not in replaced), table])


def mark_columns(source: Source, table: Table, area: Area, role: Role) -> Source:
    indexes = range(max(area.left, table.left), min(area.right, table.right))
    if not indexes:
        raise InputError(say("Select cells in the table's own columns."))
    return with_column_role(source, table, role, indexes)


def with_column_role(source: Source, table: Table, role: Role, indexes: Sequence[int]) -> Source:
    """The source with these columns in this role.

    A table has one programme and one period: the column that was so makes way.
    """
    if table.role == "inputs":
        return source.with_table(table, table.with_role(role, *indexes))
    changed = table if table.used else table.but(role="counts")
    if role == "programme":
        changed = changed.with_role("breakdown", *(c.index for c in table.having("programme")))
    if role == "period":
        whole = [c.index for c in table.having("period") if not words.divides_year(c.name)]
        divides = all(words.divides_year(c.name) for c in table.columns if c.index in indexes)
        changed = changed if divides else changed.with_role("ignore", *whole)
    return source.with_table(table, changed.with_role(role, *indexes))


def with_table_role(source: Source, table: Table, role: TableRole) -> Source:
    """The source with this table in this role.

    Another view of the same students takes the place of the counts, and is never added.
    """
    counts = ("counts", "applicants")
    swap = table.role == "view" and role in counts
    tables = [t.but(role="view") if swap and t.role in counts else t for t in source.tables]
    name = table.name or UNNAMED
    return source.but(tables=tables).with_table(
        table, table.but(role=role, name=name, confirmed=True)
    )


def mark_header(source: Source, sheet: Sheet, table: Table, area: Area) -> Source:
    rows = sheet.between(area.top, area.bottom)
    if not rows or rows[-1] + 1 >= table.bottom:
        raise InputError(say("Select the rows of headings above the figures."))
    across = next((row for row in rows if period_columns(sheet, row)), None)
    frame = replace(frame_around(table), top=rows[0], body=rows[-1] + 1, period_row=across)
    return _described(source, sheet, table, frame)


def mark_period_row(source: Source, sheet: Sheet, table: Table, row: int) -> Source:
    if not _has_periods(sheet, row):
        raise InputError(
            say("This row holds no years. Double-click a cell to say what it should be.")
        )
    return _described(source, sheet, table, replace(_including(table, row), period_row=row))


def mark_programme_row(source: Source, sheet: Sheet, table: Table, row: int) -> Source:
    if row not in sheet.rows or row == table.period_row:
        raise InputError(say("Select a cell in the header row that names the programmes."))
    return _described(source, sheet, table, _including(table, row), row)


def leave_out_rows(source: Source, sheet: Sheet, area: Area) -> Source:
    """The source with these rows left out, or taken back.

    `sheet` is as it was read. Rows that are all left out already are taken back.
    """
    rows = set(sheet.between(area.top, area.bottom))
    out = [e for e in source.edits if (e.sheet, e.column) == (sheet.name, None) and e.row in rows]
    edits = [edit for edit in source.edits if edit not in out]
    if len(out) < len(rows):
        edits += [sheet.edit(row, None, "") for row in sorted(rows)]
    return source.but(edits=edits)


def frame_around(table: Table) -> Frame:
    return Frame(table.top, table.body, table.bottom, table.left, table.right, table.period_row)


def redrawn(sheet: Sheet, old: Table) -> Table | None:
    """A selected table in a sheet that may have grown. Its edges are known by their text."""
    edges = old.drawn
    if edges is None or not sheet.rows:
        return None
    near = sorted(sheet.between(old.top - 200, old.top + 200), key=lambda row: abs(row - old.top))
    corners = (
        (row - old.top, column - edges.corner_column)
        for row in near
        for column in sorted(sheet.filled(row), key=lambda c: abs(c - edges.corner_column))
        if sheet.text(row, column) == edges.corner
    )
    down, across = next(corners, (0, 0))
    body, left = old.body + down, max(old.left + across, 0)
    period_row = None if old.period_row is None else old.period_row + down
    right = max(_right_edge(sheet, old, edges, down, across), left + 1)
    ends = [r for r in sheet.rows if r > body and edges.below and sheet.labels(r) == edges.below]
    end = min(ends, key=lambda row: abs(row - old.bottom - down), default=max(sheet.rows) + 1)
    frame = Frame(old.top + down, body, last_row(sheet, body, end), left, right, period_row)
    if frame.bottom <= body or not sheet.between(frame.top, body):
        return None
    if period_row is not None and not _has_periods(sheet, period_row):
        return None
    programme_row = None if old.programme_row is None else old.programme_row + down
    return _pinned(sheet, describe(sheet, frame, programme_row=programme_row))


def _right_edge(sheet: Sheet, old: Table, edges: Edges, down: int, across: int) -> int:
    """It takes in new periods. Any other column past it was left out on purpose."""
    row = _heading_row(old) + down
    headings = {column: sheet.text(row, column) for column in sheet.filled(row)}
    same = [column for column, text in headings.items() if text == edges.last_heading]
    last = min(same, key=lambda c: abs(c - edges.last_column), default=edges.last_column + across)
    for column, text in headings.items() if old.period_row is not None else ():
        if column > last and (not split_period(text)[0] or text in edges.beyond):
            break
        last = max(last, column)
    if not edges.beyond and old.period_row is None:
        last = max([last, *headings])
    return last + old.right - edges.last_column


def _has_periods(sheet: Sheet, row: int) -> bool:
    return any(split_period(sheet.text(row, column))[0] for column in sheet.filled(row))


def _heading_row(table: Table) -> int:
    return table.top if table.period_row is None else table.period_row


def _pinned(sheet: Sheet, table: Table) -> Table:
    def inside(row: int) -> list[int]:
        return [c for c in sheet.filled(row) if table.left <= c < table.right] or [table.left]

    row = _heading_row(table)
    corner, last = inside(table.top)[0], inside(row)[-1]
    edges = Edges(
        corner=sheet.text(table.top, corner),
        corner_column=corner,
        last_heading=sheet.text(row, last),
        last_column=last,
        beyond=tuple(sheet.text(row, c) for c in sheet.filled(row) if c >= table.right),
        below=next(
            (sheet.labels(r) for r in sheet.rows if r >= table.bottom and sheet.labels(r)), ""
        ),
    )
    return table.but(drawn=edges)


def _including(table: Table, row: int) -> Frame:
    if row + 1 >= table.bottom:
        raise InputError(say("Select a row above the figures."))
    frame = frame_around(table)
    if row >= table.body:
        return replace(frame, top=row, body=row + 1, period_row=None)
    return replace(frame, top=min(row, table.top))


def _described(
    source: Source, sheet: Sheet, old: Table, frame: Frame, programme_row: int | None = None
) -> Source:
    new = _pinned(sheet, describe(sheet, frame, programme_row=programme_row))
    name = old.name if words.tidy(old.name) else UNNAMED
    caption = (
        {}
        if new.has_periods and old.caption_is == "period"
        else old.model_dump(include={"caption", "caption_is"})
    )
    return source.with_table(
        old, new.but(name=name, role=old.role if old.used else new.role, **caption)
    )
