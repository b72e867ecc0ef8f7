"""The cells of a sheet, before anything is made of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from core.data.arrays import Ints
from core.errors import Place
from core.importing.files.cells import Cell, Uncalculated, text_of
from core.importing.files.grid import Grid, grid_of
from core.project.sources import Edit, digest

__all__ = ["Area", "Cell", "Sheet", "Uncalculated", "text_of"]

_LABEL_CELLS = 8
_LABEL = re.compile(r"[^\W\d]{2}|^(?:19|20)\d\d(?!\d)|^\d+\.\d+\.\d|^0\d")


@dataclass(frozen=True)
class Area:
    """A rectangle of cells. `bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    # Only rows that hold something, in order, by their number from 0. Their lengths differ.
    rows: Mapping[int, Sequence[Cell]]
    merged: tuple[Area, ...] = ()
    # Number formats that may be all that is left of a code, such as 007, by row and column.
    formats: Mapping[tuple[int, int], str] = field(default_factory=dict)
    hidden: bool = False
    # Of a text file; empty for a workbook.
    separator: str = ""
    # What to call it where another file has a sheet of the same name.
    alias: str = ""
    # As it was read, if the user has edited it.
    original: Sheet | None = None
    # By row, where it is not 0: its first cell's leading spaces and indent, plus its outline level.
    indents: Mapping[int, int] = field(default_factory=dict)

    @cached_property
    def grid(self) -> Grid:
        rows = self.rows
        return rows if isinstance(rows, Grid) else grid_of(rows.values(), self.name, rows)

    @property
    def title(self) -> str:
        return self.alias or self.name

    def cell(self, row: int, column: int) -> Cell:
        return self.grid.cell(row, column)

    def text(self, row: int, column: int) -> str:
        return text_of(self.cell(row, column))

    def column(self, column: int, rows: Iterable[int]) -> list[Cell]:
        return self.grid.column(column, rows)

    def filled_counts(self, rows: Iterable[int], left: int, right: int) -> Ints:
        """How many cells of each row are filled, from column `left` to just before `right`."""
        return self.grid.filled_counts(rows, left, right)

    def filled(self, row: int) -> list[int]:
        return [index for index, cell in enumerate(self.rows.get(row, ())) if cell is not None]

    def between(self, top: int, bottom: int) -> list[int]:
        return self.grid.between(top, bottom)

    def place(self, row: int, column: int) -> Place:
        return Place(self.title, int(row), int(column))

    @cached_property
    def merged_at(self) -> Mapping[tuple[int, int], Area]:
        """By their first cell."""
        return {(area.top, area.left): area for area in self.merged}

    def code(self, row: int, column: int) -> str:
        """The cell as a label: what was typed, where Excel took it for a date or a number."""
        cell, pattern = self.cell(row, column), self.formats.get((row, column), "")
        if isinstance(cell, datetime):
            parts = {"dd": "%d", "mm": "%m", "yy": "%y"}
            if not re.fullmatch(r"(dd|mm|yy)([./-](dd|mm|yy))+", pattern) or pattern == "mm-dd-yy":
                pattern = "dd.mm.yy"
            return cell.strftime(re.sub("dd|mm|yy", lambda part: parts[part[0]], pattern))
        if isinstance(cell, float) and re.fullmatch(r"0+(\.0+)?", pattern):
            return f"{cell:0{len(pattern)}.{len(pattern.partition('.')[2])}f}"
        return text_of(cell)

    def labels(self, row: int) -> str:
        """What tells the row from others, and stays when its figures change."""
        texts = map(text_of, self.rows.get(row, ())[:_LABEL_CELLS])
        return digest("|".join([text for text in texts if _LABEL.search(text)][:3]))

    def labelled(self, labels: str) -> list[int]:
        return self._rows_by_labels.get(labels, [])

    def edit(self, row: int, column: int | None, text: str) -> Edit:
        read = self.original or self
        was = "" if column is None else read.text(row, column)
        return Edit(
            sheet=self.name, row=row, column=column, was=was, text=text, labels=read.labels(row)
        )

    def edited(self, edits: Iterable[Edit]) -> Sheet:
        mine = [edit for edit in edits if edit.sheet == self.name]
        if not mine:
            return self
        cells: dict[tuple[int, int], Cell] = {
            (edit.row, edit.column): edit.text.strip() or None
            for edit in mine
            if edit.column is not None and self.text(edit.row, edit.column) == edit.was
        }
        out = [edit.row for edit in mine if edit.column is None]
        return replace(self, rows=self.grid.changed(cells, out), original=self)

    @cached_property
    def _rows_by_labels(self) -> Mapping[str, list[int]]:
        found: dict[str, list[int]] = {}
        for row in self.rows:
            found.setdefault(self.labels(row), []).append(row)
        return found
