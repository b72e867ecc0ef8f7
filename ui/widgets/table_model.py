"""The model behind every table. A cell is formatted only when it is drawn."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QFont

from core.text import Text
from ui.theme import colours
from ui.widgets.text import as_markup, number, percent

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_TITLE_WIDTH = 13


@dataclass(frozen=True)
class Mark:
    style: Literal["strong", "muted", "warning", "problem", "edited", "void"]
    tip: Text = ""


@dataclass(frozen=True, eq=False)
class TableColumn:
    title: Text
    # Texts, numbers (NaN and None show as empty) or booleans, which show as tick boxes.
    values: Sequence[Any] | np.ndarray
    decimals: int | None = None
    percent: bool = False
    editable: bool = False
    # For codes that stand for text, such as categories: the text of each.
    names: Sequence[Text] = ()
    # From a row to how its cell is set off.
    mark: Callable[[int], Mark | None] | None = None
    tip: Text = ""
    # A long title is broken into lines, to keep the column narrow.
    wrapped: bool = False
    # A difference, which shows its plus sign too: in all rows, or in these.
    signed: bool | range = False
    # What its last cell shows while it is empty.
    prompt: Text = ""

    @property
    def heading(self) -> str:
        title = str(self.title)
        return textwrap.fill(title, _TITLE_WIDTH, break_long_words=False) if self.wrapped else title

    def text(self, row: int, exact: bool = False) -> str:
        """A cell as text. `exact` is for editing and copying: every digit, and no grouping."""
        text = self._unsigned(row, exact)
        signed = row in self.signed if isinstance(self.signed, range) else self.signed
        return f"+{text}" if signed and text.strip("0.,%") and self.values[row] > 0 else text

    def _unsigned(self, row: int, exact: bool) -> str:
        value = self.values[row]
        if isinstance(value, Text):
            return str(value)
        if isinstance(value, bool | np.bool_):
            return ("yes" if value else "no") if exact else ""
        if value is None or math.isnan(value):
            return ""
        if self.names:
            return str(self.names[int(value)])
        if self.percent:
            return percent(value, self.decimals or 0)
        if exact and self.decimals is None:
            return number(value, len(f"{value:.10f}".rstrip("0").partition(".")[2]), grouped=False)
        return number(value, self.decimals, grouped=not exact)

    @property
    def numeric(self) -> bool:
        first = next((value for value in self.values[:50] if value is not None), "")
        return not self.names and not isinstance(first, Text | bool | np.bool_)


@dataclass(frozen=True)
class TableEdit:
    """A text typed or pasted into a cell.

    `row` is the place in the column's values, however the table is sorted.
    """

    row: int
    column: int
    text: str


class TableModel(QAbstractTableModel):
    edited = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[TableColumn] = ()
        # The values' rows, in the order shown.
        self.rows = np.arange(0)
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)
        self._filter = ""

    def show_columns(self, columns: Sequence[TableColumn]) -> None:
        self.beginResetModel()
        self.columns = columns
        self.rows = self._arranged()
        self.endResetModel()

    def filter(self, text: str) -> None:
        self._filter = text.strip().casefold()
        self.show_columns(self.columns)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (column, order)
        self.show_columns(self.columns)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.ToolTipRole:
            return as_markup(column.tip or column.title)
        return column.heading if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if not index.isValid() or not self.columns[index.column()].editable:
            return flags
        ticked = self.data(index, Role.CheckStateRole) is not None
        return flags | (Qt.ItemFlag.ItemIsUserCheckable if ticked else Qt.ItemFlag.ItemIsEditable)

    def data(self, index: Index, role: int = 0) -> Any:
        column, row = self.columns[index.column()], int(self.rows[index.row()])
        if role == Role.DisplayRole and column.prompt and row == len(column.values) - 1:
            return column.text(row) or str(column.prompt)
        if role in (Role.DisplayRole, Role.EditRole):
            return column.text(row, exact=role == Role.EditRole)
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.CheckStateRole:
            if not isinstance(value := column.values[row], bool | np.bool_):
                return None
            return Qt.CheckState.Checked if value else Qt.CheckState.Unchecked
        mark = column.mark(row) if column.mark else None
        if role == Role.ToolTipRole:
            tip = mark.tip if mark and mark.tip else column.text(row)
            return as_markup(tip) if len(str(tip)) > 20 or (mark and mark.tip) else None
        return _styled(mark, role) if mark else None

    def setData(self, index: Index, value: Any, role: int = 2) -> bool:
        if role == Role.CheckStateRole:
            value = "yes" if Qt.CheckState(value) == Qt.CheckState.Checked else "no"
        if value != self.data(index, Role.EditRole):
            self.edited.emit([TableEdit(int(self.rows[index.row()]), index.column(), value)])
        return True

    def _arranged(self) -> np.ndarray:
        if not self.columns:
            return np.arange(0)
        rows = np.arange(len(self.columns[0].values))
        if self._filter:
            hits = [self._hits(column) for column in self.columns if not column.numeric]
            rows = rows[np.any(hits, axis=0)] if hits else rows
        by, order = self._sorting
        if not 0 <= by < len(self.columns):
            return rows
        column, descending = self.columns[by], order == Qt.SortOrder.DescendingOrder
        keys: np.ndarray
        if column.numeric:
            keys = np.array([column.values[row] for row in rows.tolist()], dtype=np.float64)
        else:
            texts = [column.text(row, exact=True).casefold() for row in rows.tolist()]
            keys = np.unique(texts, return_inverse=True)[1]
        return rows[np.argsort(-keys if descending else keys, kind="stable")]

    def _hits(self, column: TableColumn) -> np.ndarray:
        if column.names:
            codes = [
                c for c, name in enumerate(column.names) if self._filter in str(name).casefold()
            ]
            return np.isin(column.values, codes)
        return np.array([self._filter in str(v).casefold() for v in column.values], dtype=bool)


def _alignment(column: TableColumn) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column.numeric else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter


def _styled(mark: Mark, role: int) -> QBrush | QColor | QFont | None:
    theme = colours()
    if role == Role.FontRole:
        font = QFont()
        font.setBold(mark.style in ("strong", "edited"))
        font.setItalic(mark.style == "muted")
        return font
    if (role, mark.style) == (Role.BackgroundRole, "void"):
        hatch = QColor(theme.muted)
        hatch.setAlpha(70)
        return QBrush(hatch, Qt.BrushStyle.BDiagPattern)
    shades = {
        (Role.ForegroundRole, "muted"): theme.muted,
        (Role.ForegroundRole, "edited"): theme.accent,
        (Role.ForegroundRole, "void"): theme.muted,
        (Role.BackgroundRole, "warning"): theme.warning_tint,
        (Role.BackgroundRole, "problem"): theme.bad_tint,
    }
    shade = shades.get((Role(role), mark.style))
    return QColor(shade) if shade else None
