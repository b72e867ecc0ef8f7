"""A table whose rows fold by breakdown."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction

from core.data.arrays import Ints
from core.data.scopes import Scopes
from core.data.streams import Label
from core.planning.subtotals import OutlineRow, OwnRows, outline
from core.planning.wording import EVERYONE
from core.text import Text, say
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn, TableEdit

# With no more streams than this, every row starts open.
_FEW = 8
_SIGNS = {True: "▾ ", False: "▸ ", None: "   "}
# The names stay in view, since no table shows more periods than fit beside them.
MOST_PERIODS = 5


class FoldingTable(TableView):
    def __init__(
        self,
        name: Text,
        redraw: Callable[[], None],
        edit: Callable[[list[TableEdit]], None] | None = None,
    ) -> None:
        super().__init__(name, edit, stretch=0)
        self.lines: Sequence[OutlineRow] = ()
        self._redraw = redraw
        self._opened: dict[tuple[str, ...], bool] = {}
        # Sorting would tear rows from their subtotals.
        self.view.setSortingEnabled(False)
        self.view.clicked.connect(self._click)
        action = QAction(str(say("Fold or unfold")), self.view)
        action.setShortcut(Qt.Key.Key_Space)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: self.toggle(self.current_row or 0))
        self.view.addAction(action)

    def arrange(self, streams: Scopes, by: Label | None, own_rows: OwnRows | None = None) -> None:
        """Works out the rows for this breakdown. By default the innermost rows are the streams."""

        def each(rows: Ints) -> list[tuple[int, Text, Ints]]:
            names = streams.names
            return [(r, names[r] or EVERYONE, rows[n : n + 1]) for n, r in enumerate(rows.tolist())]

        few = len(streams.names) <= _FEW
        self.lines = outline(
            streams, by, own_rows or each, lambda path: self._opened.get(path, few)
        )

    def show_lines(self, title: Text, columns: Sequence[TableColumn]) -> None:
        names = [
            f"{'    ' * (len(line.path) - 1)}{_SIGNS[line.opened]}{line.name}"
            if line.path
            else line.name
            for line in self.lines
        ]
        self.show_columns([TableColumn(title, names, mark=self.weight), *columns])

    def weight(self, place: int) -> Mark | None:
        line = self.lines[place]
        return Mark("strong") if not line.path or line.opened else None

    def toggle(self, place: int) -> None:
        if self.lines and (line := self.lines[place]).opened is not None:
            self._opened[line.path] = not line.opened
            self._redraw()

    def _click(self, index: QModelIndex) -> None:
        if not index.column():
            self.toggle(int(self.model.rows[index.row()]))


def periods_around(count: int, chosen: int) -> range:
    first = max(min(chosen - MOST_PERIODS // 2, count - MOST_PERIODS), 0)
    return range(first, min(first + MOST_PERIODS, count))
