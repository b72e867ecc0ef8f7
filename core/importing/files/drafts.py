"""A sheet that is put together cell by cell, in any order."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from core.importing.files.grid import grid_of, leading_spaces
from core.importing.files.limits import check_cells
from core.importing.files.sheets import Area, Sheet


@dataclass
class Draft:
    file_name: str
    rows: dict[int, list[Any]] = field(default_factory=dict)
    merged: list[Area] = field(default_factory=list)
    count: int = 0

    def put(self, area: Area, value: object) -> None:
        cells = self.rows.setdefault(area.top, [])
        added, size = area.left + 1 - len(cells), (area.bottom - area.top, area.right - area.left)
        self.count += max(added, 0) + size[0] * size[1] - 1
        check_cells(self.count, self.file_name)
        cells += [None] * added
        cells[area.left] = value
        if size != (1, 1):
            self.merged.append(area)

    def sheet(self, name: str, hidden: bool = False) -> Sheet:
        rows = dict(sorted(self.rows.items()))
        grid = grid_of(rows.values(), self.file_name, rows)
        indents = leading_spaces(grid, rows.items())
        return Sheet(name, grid, tuple(self.merged), hidden=hidden, indents=indents)
