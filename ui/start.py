"""The start screen."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QWidget

from ui import dialogs
from ui.autosave import abandoned
from ui.documents import Documents, recent_projects
from ui.folders import RESOURCES
from ui.widgets.controls import button, column, holder, row
from ui.widgets.text import as_markup, label


class StartScreen(QWidget):
    def __init__(self, documents: Documents, open_hotspots: Callable[[], object]) -> None:
        super().__init__()
        self._documents = documents
        icon = QLabel()
        icon.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(56, 56))
        self.open = button("Open a workbook…", documents.open_file, primary=True)
        self.example = button("Open the example", documents.open_example)
        self.funnel = button("Open the funnel example", documents.open_funnel_example)
        self.funnel.setToolTip("Applicants, admits and enrolled, forecast together")
        self.hotspots = button("Hotspots on a map…", open_hotspots)
        self.hotspots.setToolTip("Where next week's crowds will be, from a list of events")
        template = button("Save a blank template…", documents.save_template)
        for big in (self.open, self.example, template):
            big.setMinimumHeight(40)
        content = column(
            row(icon, (label("Intake Planner", "title"), 1)),
            label(
                "Open your workbook of past intake and press Run. You will see after how many "
                "years each factor acts, what the next years are likely to bring, and a plan "
                "to export to Excel."
            ),
            row((self.open, 1), (self.example, 1), (template, 1)),
            label(
                "Or drop a workbook, a CSV file or a project on this window. Your workbook is "
                "never changed, and nothing leaves this computer.",
                "hint",
            ),
            row(self.funnel, self.hotspots, None),
            *(self._recovery(path) for path in abandoned()[:3]),
            *self._recent(),
        )
        content.setSpacing(16)
        card = holder(content)
        card.setFixedWidth(48 * self.fontMetrics().horizontalAdvance("MM") // 2 + 80)
        self.setLayout(column(None, row(None, card, None), None, None))

    def _recovery(self, path: Path) -> QWidget:
        def discard() -> None:
            if dialogs.ask(self, "Delete this unsaved work for good?", "Delete"):
                path.unlink(missing_ok=True)
                offer.hide()

        moment = datetime.fromtimestamp(path.stat().st_mtime)
        when = QLocale().toString(moment, QLocale.FormatType.ShortFormat)  # type: ignore[call-overload]
        recover = button("Recover", partial(self._documents.recover, path), primary=True)
        text = label(f"Unsaved work from {when} was kept for you.", "heading")
        offer = holder(row((text, 1), recover, button("Discard", discard)))
        return offer

    def _recent(self) -> list[QWidget]:
        paths, recent = recent_projects(), QListWidget()
        for path in paths:
            item = QListWidgetItem(f"{path.stem}    ({path.parent})", recent)
            item.setToolTip(as_markup(str(path)))
        recent.setAccessibleName("Recent projects")
        recent.setSpacing(3)
        recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        recent.setFixedHeight(len(paths) * (recent.sizeHintForRow(0) + 6) + 8)
        recent.activated.connect(lambda index: self._documents.open_path(paths[index.row()]))
        return [label("Recent projects", "heading"), recent] if paths else []
