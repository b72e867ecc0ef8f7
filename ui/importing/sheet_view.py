"""A sheet as it looks in Excel, with what was understood of it in colour."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QTableView

from core.errors import Place
from core.importing.files.sheets import Area, Sheet
from core.importing.understood import COLUMN_ROLES
from core.project.sources import Edit, Table
from core.text import Message, say
from ui.theme import colours
from ui.widgets.table_model import Index, Role
from ui.widgets.text import as_markup, number

Region = Literal["heading", "programme", "breakdown", "period", "value", "attribute", "variable"]

# What a cell was taken for: its name, and the place of its colour among the theme's series.
REGIONS: dict[Region, tuple[Message, int]] = {
    "heading": (say("Heading"), 6),
    "programme": (COLUMN_ROLES["programme"], 0),
    "breakdown": (COLUMN_ROLES["breakdown"], 4),
    "period": (COLUMN_ROLES["period"], 1),
    "value": (COLUMN_ROLES["value"], 2),
    "attribute": (COLUMN_ROLES["attribute"], 3),
    "variable": (say("Measure"), 5),
}
_OF_ROLE: dict[str, Region] = {
    **{region: region for region in REGIONS},
    "summed": "breakdown",
    "date": "period",
    "withdrawal": "period",
    "faculty": "attribute",
    "code": "attribute",
    "person": "attribute",
    "plan mark": "variable",
    "stage": "variable",
}
_ROOT = QModelIndex()
_MOST_SPANS = 2000


def tint(region: Region) -> QColor:
    colour = QColor(colours().series[REGIONS[region][1]])
    colour.setAlpha(30 if region == "value" else 70)
    return colour


@dataclass(frozen=True, eq=False)
class Understood:
    sheet: Sheet
    tables: Sequence[Table] = ()
    edits: Sequence[Edit] = ()
    totals: Collection[int] = ()
    problems: Mapping[tuple[int, int], Message] = field(default_factory=dict)


class SheetModel(QAbstractTableModel):
    typed = Signal(int, int, str)

    def __init__(self) -> None:
        super().__init__()
        self.show_sheet(Understood(Sheet("", {})))

    def show_sheet(self, shown: Understood) -> None:
        self.beginResetModel()
        self.shown = shown
        self._typed = {(edit.row, edit.column): edit for edit in shown.edits}
        self._roles = [
            (t, {c.index: c.role for c in t.columns})
            for t in shown.tables
            if t.used or t.role == "inputs"
        ]
        self._height = next(reversed(list(shown.sheet.rows)), 0) + 3
        self._width = max(map(len, shown.sheet.rows.values()), default=0) + 2
        self.endResetModel()

    def region(self, row: int, column: int) -> Region | None:
        """The part of a table that a cell belongs to. None for a cell that was not read."""
        if row in self.shown.totals or (row, None) in self._typed:
            return None
        for table, roles in self._roles:
            if table.top <= row < table.bottom and column in roles:
                role = _OF_ROLE.get(roles[column])
                if row < table.body:
                    own: dict[int | None, Region] = {
                        table.period_row: "period",
                        table.programme_row: "programme",
                    }
                    return own.get(row, "heading") if role == "value" else role and "heading"
                cells = self.shown.sheet.rows.get(row, ())
                filled = len(cells) - cells.count(None)
                if filled == 1 and table.sections != "nothing" and role != "value":
                    return _OF_ROLE[table.sections]
                return role if filled else None
        return None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._height

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._width

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        # In words too, for those who cannot tell the colours apart.
        kinds = [COLUMN_ROLES[roles[section]] for _, roles in self._roles if section in roles]
        return f"{Place('', 0, section).cell[:-1]}\n{kinds[0] if kinds else ''}"

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = 0) -> Any:
        at = index.row(), index.column()
        edit, problem = self._typed.get(at), self.shown.problems.get(at)
        if role in (Role.DisplayRole, Role.EditRole):
            return edit.text if edit else self._text(*at, exact=role == Role.EditRole)
        if role == Role.TextAlignmentRole:
            figure = isinstance(self.shown.sheet.cell(*at), float)
            side = Qt.AlignmentFlag.AlignRight if figure else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == Role.BackgroundRole:
            region = self.region(*at)
            return QColor(colours().bad_tint) if problem else tint(region) if region else None
        if role == Role.ForegroundRole:
            theme = colours()
            plain = theme.text if self.region(*at) else theme.muted
            return QColor(theme.bad if problem else theme.accent if edit else plain)
        if role == Role.FontRole:
            font = QFont()
            font.setBold(bool(edit or problem))
            font.setStrikeOut((at[0], None) in self._typed)
            return font
        if role == Role.ToolTipRole:
            total = at[0] in self.shown.totals and say(
                "A total or a part of another row: not a programme."
            )
            was = edit and say("The file says {text!q}.", text=edit.was)
            tip = problem or was or total or self.shown.sheet.text(*at)[:600]
            return as_markup(tip) if tip else None
        return None

    def setData(self, index: Index, value: Any, role: int = 2) -> bool:
        if value != self.data(index, Role.EditRole):
            self.typed.emit(index.row(), index.column(), value)
        return True

    def _text(self, row: int, column: int, exact: bool) -> str:
        sheet = self.shown.sheet
        cell = sheet.cell(row, column)
        if (row, column) in sheet.formats and self.region(row, column) in (
            "programme",
            "attribute",
        ):
            return sheet.code(row, column)
        if isinstance(cell, float) and not exact:
            return number(cell, grouped=False)
        return " ".join(sheet.text(row, column)[:2000].split())


class SheetView(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.cells = SheetModel()
        self.cells.setParent(self)
        self.setModel(self.cells)
        self.setAccessibleName(str(say("The sheet")))
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setHighlightSections(False)

    @property
    def area(self) -> Area:
        parts = self.selectionModel().selection().toList()
        return Area(
            min((part.top() for part in parts), default=0),
            min((part.left() for part in parts), default=0),
            max((part.bottom() + 1 for part in parts), default=0),
            max((part.right() + 1 for part in parts), default=0),
        )

    def select_area(self, area: Area) -> None:
        first, last = (
            self.cells.index(area.top, area.left),
            self.cells.index(area.bottom - 1, area.right - 1),
        )
        self.setCurrentIndex(first)
        flag = self.selectionModel().SelectionFlag.ClearAndSelect
        self.selectionModel().select(QItemSelection(first, last), flag)

    def show_sheet(self, shown: Understood) -> None:
        """On the same sheet, the selection and the scroll position stay."""
        same, area = shown.sheet.title == self.cells.shown.sheet.title, self.area
        bars = self.verticalScrollBar(), self.horizontalScrollBar()
        scrolled = [bar.value() if same else 0 for bar in bars]
        self.clearSpans()
        self.cells.show_sheet(shown)
        for span in shown.sheet.merged[:_MOST_SPANS]:
            height = min(span.bottom, self.cells.rowCount()) - span.top
            width = min(span.right, self.cells.columnCount()) - span.left
            if min(height, width) > 0 and height * width > 1:
                self.setSpan(span.top, span.left, height, width)
        self._size_columns(shown.sheet)
        if same and area.bottom:
            self.select_area(area)
        for bar, value in zip(bars, scrolled, strict=True):
            bar.setValue(value)

    def _size_columns(self, sheet: Sheet) -> None:
        """Titles and notes, which stand alone in their rows, do not widen a column."""
        rows = [row for row in list(sheet.rows)[:40] if len(sheet.filled(row)) > 1]
        metrics = self.fontMetrics()
        for column in range(min(self.cells.columnCount(), 80)):
            texts = (
                sheet.cell(row, column) for row in rows if (row, column) not in sheet.merged_at
            )
            widths = (metrics.horizontalAdvance(t[:30]) for t in texts if isinstance(t, str))
            heading = self.horizontalHeader().sectionSizeHint(column)
            self.setColumnWidth(column, max(11 * metrics.averageCharWidth(), heading, *widths) + 24)
