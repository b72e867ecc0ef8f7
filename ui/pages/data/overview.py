"""What was understood: the programmes, and each sheet and column with its role."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from core.importing import understood
from core.importing.choices import likely_spread, with_kind, with_split
from core.importing.layout.drawing import with_column_role, with_table_role
from core.importing.panel.parts import guess_split
from core.importing.understood import COLUMN_ROLES, TABLE_ROLES, ColumnUse
from core.project.kinds import KIND_TITLES, FigureKind
from core.project.sources import Role, Source, Table, TableRole
from core.text import Message, Text, joined, say
from ui.pages.data.files import FileActions
from ui.pages.data.ledger import LedgerBox
from ui.session import Session
from ui.theme import colours
from ui.widgets.controls import check, column
from ui.widgets.text import as_markup, label

Choices = Sequence[tuple[Message, Callable[[], None]]]

_NOT_USED = TABLE_ROLES["unrelated"]
_TABLE_CHOICES: tuple[TableRole, ...] = (
    "counts",
    "applicants",
    "season",
    "factors",
    "inputs",
    "unrelated",
)
_OF_LISTS: tuple[Role, ...] = ("stage", "person", "withdrawal")
_NOT_OF_LISTS: tuple[Role, ...] = ("value", "variable", "plan mark")


class OverviewTab(QWidget):
    def __init__(self, session: Session, files: FileActions) -> None:
        super().__init__()
        self._session, self._files = session, files
        self._choices: list[Choices] = []
        self.details, self.tree, self.menu = label(), QTreeWidget(), QMenu(self)
        self.parts = check("", self._split)
        headings = say("Sheet or column"), say("Role (click to change)"), say("Used as")
        self.tree.setHeaderLabels([*map(str, headings)])
        self.tree.setAccessibleName(str(say("Sheets and columns")))
        self.tree.setAlternatingRowColors(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.setStyleSheet("QTreeView::item { padding: 3px 0; }")
        self.tree.setColumnWidth(0, 380)
        self.tree.setColumnWidth(1, 300)
        self.tree.itemClicked.connect(lambda item, place: self.offer(item) if place == 1 else None)
        self.tree.itemActivated.connect(self.offer)
        self.ledger = LedgerBox(session, files)
        self.roll = check("", self._spread)
        self.setLayout(
            column(self.details, self.parts, self.roll, (self.tree, 3), (self.ledger, 2))
        )

    def refresh(self) -> None:
        study = self._session.study
        self.details.setText(str(joined(understood.details(study), "\n")))
        split = study.project.split or guess_split(study.imported)
        self.parts.setVisible(split is not None)
        if split:
            text = say("The columns {names} are parts of one count", names=split.members)
            self.parts.setText(str(text).replace("&", "&&"))
            self.parts.setChecked(study.project.split is not None)
        by = study.project.spread or likely_spread(study.project, study.imported)
        self.roll.setVisible(by is not None)
        if by:
            name = f"{by.label} {by.first}" if by.first.isdecimal() else by.first
            text = say("The rows count all students, and only {name!q} is the intake", name=name)
            self.roll.setText(str(text).replace("&", "&&"))
            self.roll.setChecked(study.project.spread is not None)
        scrolled = self.tree.verticalScrollBar().value()
        self.tree.clear()
        self._choices = []
        self._list_kinds()
        for source in study.project.sources:
            self._list(source)
        self.ledger.refresh()
        self.tree.verticalScrollBar().setValue(scrolled)

    def offer(self, item: QTreeWidgetItem) -> None:
        """Open the menu of the roles that it could have."""
        if self._session.tasks.busy or self.menu.isVisible():
            return
        self.menu.clear()
        for text, choose in self._choices[item.data(0, Qt.ItemDataRole.UserRole)]:
            self.menu.addAction(str(text), choose)
        corner = self.tree.visualRect(self.tree.indexFromItem(item, 1)).bottomLeft()
        if not self.menu.isEmpty():
            self.menu.popup(self.tree.viewport().mapToGlobal(corner))

    def _list(self, source: Source) -> None:
        shown = set[tuple[ColumnUse, ...]]()
        for table in sorted(source.tables, key=lambda table: not table.used):
            choices = [
                (TABLE_ROLES[role], partial(self._cast, source, table, role))
                for role in _TABLE_CHOICES
                if role != table.role and (table.has_periods or role != "counts")
            ]
            title = understood.table_title(source, table)
            read = table.used or table.role == "inputs"
            item = self._item(None, title, TABLE_ROLES[table.role], choices, read)
            # Of a sheet for each year, the first shows the columns of all.
            if table.used and (uses := tuple(understood.column_uses(table))) not in shown:
                shown.add(uses)
                self._list_columns(item, source, table, uses)
        for sheet in understood.idle_sheets(source):
            self._item(None, sheet, _NOT_USED, [], used=False)

    def _list_columns(
        self, parent: QTreeWidgetItem, source: Source, table: Table, uses: Sequence[ColumnUse]
    ) -> None:
        for use in uses:
            choices = [
                (COLUMN_ROLES[role], partial(self._mark, source, table, use, role))
                for role in _roles_for(table, use)
            ]
            self._item(parent, use.name, COLUMN_ROLES[use.role], choices, use.role != "ignore")
        parent.setExpanded(True)

    def _item(
        self, parent: QTreeWidgetItem | None, name: Text, role: Text, choices: Choices, used: bool
    ) -> QTreeWidgetItem:
        item = QTreeWidgetItem([str(name), f"{role}  ▾" if choices else str(role)])
        (parent or self.tree.invisibleRootItem()).addChild(item)
        item.setData(0, Qt.ItemDataRole.UserRole, len(self._choices))
        item.setToolTip(0, as_markup(name))
        self._choices.append(choices)
        item.setForeground(0, QColor(colours().text if used else colours().muted))
        item.setForeground(1, QColor(colours().accent if used else colours().muted))
        return item

    def _cast(self, source: Source, table: Table, role: TableRole) -> None:
        self._read(source, with_table_role(source, table, role))

    def _mark(self, source: Source, table: Table, use: ColumnUse, role: Role) -> None:
        changed, uses = source, understood.column_uses(table)
        for alike in source.tables:
            if alike.used and understood.column_uses(alike) == uses:
                changed = with_column_role(changed, alike, role, use.indexes)
        self._read(source, changed)

    def _list_kinds(self) -> None:
        """Every column of figures, whichever table it came from."""
        study = self._session.study
        parent = self._item(None, say("What the figures hold"), "", [], True)
        for variable in (one for one in study.as_read.variables if not one.categories):
            holds = study.project.recipe.factor(variable.name).holds
            choices = [
                (title, partial(self._hold, variable.name, kind))
                for kind, title in KIND_TITLES.items()
                if kind != holds
            ]
            item = self._item(parent, variable.name, KIND_TITLES[holds], choices, True)
            item.setText(2, str(understood.purpose(study, variable.name)))
        parent.setExpanded(True)

    def _hold(self, name: str, kind: FigureKind) -> None:
        self._session.replace(with_kind(self._session.study, name, kind), say("change a role"))

    def _read(self, old: Source, new: Source) -> None:
        sources = [new if source is old else source for source in self._session.project.sources]
        self._files.read(sources, say("change a role"), quiet=True)

    def _split(self, wanted: bool) -> None:
        study = self._session.study
        by = guess_split(study.imported) if wanted else None
        project = study.project.but(recipe=study.project.recipe.but(targets=(), cap=""))
        self._session.replace(with_split(project, study.imported, by), say("change a role"))

    def _spread(self, wanted: bool) -> None:
        study = self._session.study
        by = likely_spread(study.project, study.imported) if wanted else None
        project = study.project.but(spread=by, recipe=study.project.recipe.but(targets=(), cap=""))
        changed = with_split(project, study.imported, project.split)
        self._session.replace(changed, say("change a role"))


def _roles_for(table: Table, use: ColumnUse) -> Iterator[Role]:
    spread = any(c.period or c.programme for c in table.columns if c.index == use.indexes[0])
    unfit = _NOT_OF_LISTS if table.role == "applicants" else _OF_LISTS
    for role in COLUMN_ROLES:
        if role not in (use.role, *unfit) and (not spread or role in ("value", "ignore")):
            yield role
