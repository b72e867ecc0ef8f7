"""The one table: it sorts, filters, and copies and pastes to and from Excel."""

from __future__ import annotations

import csv
import html
import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QMimeData, QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QLineEdit, QTableView, QWidget

from core.errors import InputError
from core.exporting.csv_file import as_text
from core.exporting.listing import Listing, Style
from core.text import Text, say
from ui.widgets.controls import column
from ui.widgets.table_model import Mark, TableColumn, TableEdit, TableModel
from ui.widgets.text import label

_WIDEST = 340
_SAMPLED_ROWS = 40
# In letters: the least that the column which fills the width shrinks to.
_LEAST = 26


class TableView(QWidget):
    # The place, in the columns' values, of the row that the user moved to.
    picked = Signal(int)

    def __init__(
        self,
        name: Text,
        edit: Callable[[list[TableEdit]], None] | None = None,
        filtered: bool = False,
        stretch: int | None = None,
        grows: bool = False,
    ) -> None:
        """`edit` gets each typed value or pasted block, and may raise InputError to refuse it.

        `filtered` shows the filter box from the start; Ctrl+F always does. The column `stretch`
        takes the spare width. With `grows`, a pasted block may run past the last row.
        """
        super().__init__()
        self._edit, self._stretch, self._grows = edit, stretch, grows
        self._least = 0
        self.model, self.view, self.search = TableModel(), QTableView(), QLineEdit()
        self.problem = label(role="problem")
        self.problem.hide()
        self.search.setPlaceholderText(str(say("Filter")))
        self.search.setAccessibleName(str(say("Filter: {name}", name=name)))
        self.search.setClearButtonEnabled(True)
        self.search.setVisible(False)
        self.search.textChanged.connect(self.model.filter)
        self.setLayout(column(self.search, (self.view, 1), self.problem))
        self.search.setVisible(filtered)
        self.model.setParent(self)
        self.model.edited.connect(self._apply)
        self._set_up_view(name)

    @property
    def current_row(self) -> int | None:
        index = self.view.currentIndex()
        return int(self.model.rows[index.row()]) if index.isValid() else None

    def show_columns(self, columns: Sequence[TableColumn]) -> None:
        """Replaces the table's contents.

        The cursor and the scroll position stay where they were, as far as they can.
        """
        row, place = self.current_row, self.view.currentIndex().column()
        bars = self.view.verticalScrollBar(), self.view.horizontalScrollBar()
        scrolled = [bar.value() for bar in bars]
        self.model.show_columns(columns)
        self._size_columns()
        if row is not None:
            self.select(row, place)
        for bar, value in zip(bars, scrolled, strict=True):
            bar.setValue(value)

    def select(self, row: int, place: int = 0) -> None:
        """Move the cursor without reporting it."""
        for shown in np.flatnonzero(self.model.rows == row):
            with QSignalBlocker(self):
                self.view.setCurrentIndex(self.model.index(int(shown), place))

    def copy(self) -> None:
        """The selected block; with the headings when it is the whole table."""
        selection = self.view.selectionModel().selection()
        ranges = [selection.at(place) for place in range(selection.count())]
        rows = sorted({r for part in ranges for r in range(part.top(), part.bottom() + 1)})
        places = sorted({c for part in ranges for c in range(part.left(), part.right() + 1)})
        columns = [self.model.columns[place] for place in places]
        whole = len(rows) == self.model.rowCount() and len(places) == self.model.columnCount()
        guards = [str if column.numeric else as_text for column in columns]
        lines = [[as_text(str(column.title)) for column in columns]] * whole
        lines += [
            [guard(c.text(row, exact=True)) for c, guard in zip(columns, guards, strict=True)]
            for row in self.model.rows[rows]
        ]
        text, copied = io.StringIO(), QMimeData()
        csv.writer(text, dialect="excel-tab").writerows(lines)
        copied.setText(text.getvalue())
        if len(rows) * len(places) > 1:
            copied.setHtml(_as_html(columns, self.model.rows[rows].tolist(), whole))
        QGuiApplication.clipboard().setMimeData(copied)

    def paste(self) -> None:
        chosen = self.view.selectedIndexes()
        if not chosen:
            return
        top, left = min(i.row() for i in chosen), min(i.column() for i in chosen)
        block = csv.reader(io.StringIO(QGuiApplication.clipboard().text()), dialect="excel-tab")
        cells = [
            (top + down, left + across, text)
            for down, line in enumerate(block)
            for across, text in enumerate(line or [""])
        ]
        if all(self._takes(row, place) for row, place, _ in cells):
            added = len(self.model.columns[0].values) + np.arange(len(cells))
            rows = np.append(self.model.rows, added)
            self._apply([TableEdit(int(rows[row]), place, text) for row, place, text in cells])
        else:
            self._complain(say("What was copied does not fit the cells that can be edited here."))

    def _clear(self) -> None:
        chosen = [i for i in self.view.selectedIndexes() if i.flags() & Qt.ItemFlag.ItemIsEditable]
        self._apply([TableEdit(int(self.model.rows[i.row()]), i.column(), "") for i in chosen])

    def _takes(self, row: int, place: int) -> bool:
        row = 0 if self._grows else row
        return self.model.hasIndex(row, place) and self.model.columns[place].editable

    def _apply(self, edits: list[TableEdit]) -> None:
        self._complain("")
        try:
            if edits and self._edit:
                self._edit(edits)
        except InputError as error:
            self._complain(str(error))

    def _complain(self, text: Text) -> None:
        self.problem.setText(str(text))
        self.problem.setVisible(bool(text))

    def _find(self) -> None:
        self.search.show()
        self.search.setFocus()

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid():
            self.picked.emit(int(self.model.rows[index.row()]))

    def _size_columns(self) -> None:
        """From a sample of rows: Qt's own sizing asks for every role of hundreds of cells."""
        header, metrics = self.view.horizontalHeader(), self.view.fontMetrics()
        rows = self.model.rows[:: max(len(self.model.rows) // _SAMPLED_ROWS, 1)]
        for place, shown in enumerate(self.model.columns[:100]):
            longest = max((shown.text(row) for row in rows), key=len, default="")
            texts = [longest, str(shown.prompt), *shown.heading.split("\n")]
            width = max(map(metrics.horizontalAdvance, texts))
            header.resizeSection(place, min(int(1.1 * width) + 24, _WIDEST))
            if place == self._stretch:
                self._least = min(
                    header.sectionSize(place), metrics.horizontalAdvance("x" * _LEAST)
                )
        self._fill_width()

    def _fill_width(self) -> None:
        """Qt's own stretching squeezes names to a few letters before it lets the table scroll."""
        header, place = self.view.horizontalHeader(), self._stretch
        if place is not None and place < header.count():
            others = header.length() - header.sectionSize(place)
            header.resizeSection(place, max(self.view.viewport().width() - others, self._least))

    def _set_up_view(self, name: Text) -> None:
        view = self.view
        view.setModel(self.model)
        view.setAccessibleName(str(name))
        view.setAlternatingRowColors(True)
        view.setShowGrid(False)
        view.setWordWrap(False)
        if not self._stretch:
            # Long names of streams differ at their ends.
            view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        view.setTabKeyNavigation(False)
        view.setHorizontalScrollMode(view.ScrollMode.ScrollPerPixel)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 9)
        view.horizontalHeader().setHighlightSections(False)
        view.horizontalHeader().setSortIndicatorClearable(True)
        view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        view.setSortingEnabled(True)
        view.horizontalHeader().geometriesChanged.connect(self._fill_width)
        view.selectionModel().currentRowChanged.connect(self._moved)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setFocusProxy(view)
        keys = QKeySequence.StandardKey
        editing = [(say("Paste"), keys.Paste, self.paste), (say("Clear"), keys.Delete, self._clear)]
        for text, key, slot in [
            (say("Copy"), keys.Copy, self.copy),
            *(editing if self._edit else []),
            (say("Select all"), keys.SelectAll, view.selectAll),
            (say("Filter"), keys.Find, self._find),
        ]:
            action = QAction(str(text), view)
            action.setShortcut(key)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(slot)
            view.addAction(action)


def listing_columns(listing: Listing) -> list[TableColumn]:
    def mark(row: int) -> Mark | None:
        return Mark("strong") if row in listing.strong else None

    def column(place: int, title: Text, style: Style) -> TableColumn:
        values: list[Any] = [row[place] for row in listing.rows]
        decimals = None if style in ("text", "prose") else 2 * style.endswith("decimal")
        return TableColumn(title, values, decimals, signed=style.startswith("signed"), mark=mark)

    return [column(place, *heading) for place, heading in enumerate(listing.columns)]


def _as_html(columns: Sequence[TableColumn], rows: Sequence[int], headed: bool) -> str:
    """Word and PowerPoint make a table of this. Excel takes it too, so text is marked as text."""

    def cell(text: str, numeric: bool, tag: str = "td") -> str:
        look = "align=right" if numeric else "align=left style=\"mso-number-format:'\\@'\""
        return f"<{tag} {look}>{html.escape(text if numeric else as_text(text))}</{tag}>"

    lines = [[cell(str(column.title), False, "th") for column in columns]] * headed
    lines += [[cell(column.text(row), column.numeric) for column in columns] for row in rows]
    body = "".join(f"<tr>{''.join(line)}</tr>" for line in lines)
    return f'<meta charset="utf-8"><table border=1 cellspacing=0 cellpadding=3>{body}</table>'
