"""A saved layout, fitted to a workbook that has since gained rows, columns or sheets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.data.panel import Panel
from core.importing.files.sheets import Sheet
from core.importing.layout.columns import describe
from core.importing.layout.drawing import frame_around, redrawn
from core.importing.parsing import words
from core.importing.roles.choice import find_tables
from core.project.sources import Column, Edit, Source, Table

_Key = tuple[str, str, str, int]


def relayout(source: Source, sheets: Sequence[Sheet], earlier: Panel | None = None) -> Source:
    """Whatever was there before keeps its role. What is new is guessed."""
    source = _following_sheets(source, sheets)
    named = {sheet.name: sheet for sheet in sheets}
    edits = [moved for e in source.edits if e.sheet in named for moved in _moved(e, named[e.sheet])]
    named = {name: sheet.edited(edits) for name, sheet in named.items()}
    drawn = [
        _with_choices(table, old, named[old.sheet])
        for old in source.tables
        if old.drawn and old.sheet in named and (table := redrawn(named[old.sheet], old))
    ]
    # A file that brought only factors is guessed as one that is being added.
    added = all(table.role not in ("counts", "applicants") for table in source.tables)
    found = find_tables(source, list(named.values()), earlier=earlier if added else None)
    found = tuple(table for table in found if not any(map(table.overlaps, drawn)))
    saved = [table for table in source.tables if not table.drawn]
    pairs = _paired(found, saved)
    # An older project knew its planning inputs only by their sheet.
    whole = {table.sheet: table for table in saved if not table.bottom}
    pairs |= {n: whole[t.sheet] for n, t in enumerate(found) if t.sheet in whole and not t.used}
    tables = [
        _with_choices(table, pairs[index], named[table.sheet])
        if index in pairs
        else _like_its_siblings(table, saved, named[table.sheet])
        for index, table in enumerate(found)
    ]
    order = list(named)
    tables = sorted(tables + drawn, key=lambda table: (order.index(table.sheet), table.top))
    if not any(table.used for table in tables):
        # The table that was in use has gone, or has changed past recognition.
        tables = list(found)
    return source.but(tables=tables, edits=edits)


def _following_sheets(source: Source, sheets: Sequence[Sheet]) -> Source:
    """A text file's sheet has the file's name, and "Intake 2024" may now be "Intake 2025"."""
    before = {table.sheet for table in source.tables}
    now = {sheet.name for sheet in sheets if sheet.rows}
    gone, new = before - now, now - before
    if len(gone) != 1 or len(new) != 1:
        return source
    if any(table.sheet in gone and table.caption == table.sheet for table in source.tables):
        return source
    name = min(new)
    tables, edits = (
        [item.but(sheet=name) if item.sheet in gone else item for item in items]
        for items in (source.tables, source.edits)
    )
    return source.but(tables=tables, edits=edits)


def _moved(edit: Edit, sheet: Sheet) -> Iterator[Edit]:
    """To where its cell is now. Nowhere, if the cell has been changed in the workbook."""
    rows = [edit.row] if sheet.labels(edit.row) == edit.labels else sheet.labelled(edit.labels)
    for row in sorted(rows, key=lambda row: abs(row - edit.row))[:1]:
        if edit.column is None or sheet.text(row, edit.column) == edit.was:
            yield edit.but(row=row)
        elif len(alike := [i for i in sheet.filled(row) if sheet.text(row, i) == edit.was]) == 1:
            yield edit.but(row=row, column=alike[0])


def _paired(found: Sequence[Table], saved: Sequence[Table]) -> dict[int, Table]:
    """On each sheet, the most alike first; among equals, in the order in which they stand."""
    scored = [
        (-similarity, old.caption != new.caption, index, position)
        for index, new in enumerate(found)
        for position, old in enumerate(saved)
        if new.sheet == old.sheet and (similarity := _likeness(new, old))
    ]
    pairs: dict[int, int] = {}
    for *_, index, position in sorted(scored):
        if index not in pairs and position not in pairs.values():
            pairs[index] = position
    return {index: saved[position] for index, position in pairs.items()}


def _likeness(new: Table, old: Table) -> float:
    """The share of the saved headings that are still there, if it is a half or more."""
    if old.top == old.body and new.role == "inputs":
        # It has no header to know it by.
        return 0.5 + 0.5 * (new.top == new.body)
    if (new.period_row is None) != (old.period_row is None):
        return 0
    now, before = ({words.fold(c.programme or c.name) for c in t.columns} for t in (new, old))
    share = len(now & before) / len(before)
    return share if share >= 0.5 else 0


def _like_its_siblings(new: Table, saved: Sequence[Table], sheet: Sheet) -> Table:
    """A new year's or campus's sheet is read as the others are."""
    for old in reversed(saved):
        if (
            old.used
            and old.caption_is != "nothing"
            and _likeness(new, old) == 1
            and not sheet.hidden
        ):
            caption = new.caption or (new.sheet if old.caption == old.sheet else "")
            if caption and (old.caption_is == "period") == (new.caption_is == "period"):
                return _with_choices(new, old.but(caption=caption), sheet)
    return new


def _with_choices(new: Table, old: Table, sheet: Sheet) -> Table:
    if "inputs" in (new.role, old.role) and not old.used:
        ignored = old.having("ignore") if old.role == "inputs" else []
        unused = {words.fold(column.name) for column in ignored if column.name}
        new = new.with_role(
            "ignore", *(c.index for c in new.columns if words.fold(c.name) in unused)
        )
        return new.but(role=old.role, confirmed=True) if old.confirmed else new
    if new.has_periods and not old.has_periods and not old.used:
        return new
    if (new.programme_row is None) != (old.programme_row is None):
        row = (
            None
            if old.programme_row is None
            else max(new.top, new.body - old.body + old.programme_row)
        )
        frame = replace(frame_around(new), period_row=None)
        new = describe(sheet, frame, programme_row=row).but(drawn=new.drawn)
    roles = {key: column.role for key, column in _keyed(old.columns)}
    # Next year's "Standard error" is left out if every earlier one was.
    kinds = {(words.fold(c.name), c.role) for c in old.columns if c.period or c.programme}
    unwanted = {name for name, role in kinds if role == "ignore" and (name, "value") not in kinds}
    # Once the user has said where programmes and periods are, a new column is neither.
    settled = {column.role for column in old.columns if column.role in ("programme", "period")}
    intact = {roles[key] for key, _ in _keyed(new.columns) if key in roles} & settled
    columns = []
    for key, column in _keyed(new.columns):
        if key in roles and (any(key[:3]) or roles[key] != "ignore"):
            column = column.but(role=roles[key])
        elif (column.period or column.programme) and key[0] in unwanted:
            column = column.but(role="ignore")
        elif column.role in intact:
            column = column.but(role="value" if new.period_row is None else "ignore")
        columns.append(column)
    dated = old.caption_is == new.caption_is == "period"
    return new.but(
        columns=columns,
        sections=old.sections if old.sections != "nothing" or old.plain else new.sections,
        plain=old.plain,
        caption=new.caption if dated else old.caption,
        caption_is=old.caption_is,
        name=old.name,
        role=old.role,
        planned=old.planned if old.confirmed else new.planned,
        confirmed=old.confirmed,
    )


def _keyed(columns: Sequence[Column]) -> Iterator[tuple[_Key, Column]]:
    seen = Counter[tuple[str, str, str]]()
    for column in columns:
        heading = (words.fold(column.name), column.period, words.fold(column.programme))
        seen[heading] += 1
        yield (*heading, seen[heading]), column
