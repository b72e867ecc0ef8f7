"""The offline manual, and the About box."""

from __future__ import annotations

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QTextBrowser, QWidget

from core import __version__
from ui.folders import ROOT
from ui.widgets.controls import button, column, row
from ui.widgets.text import label

_DOCS = ROOT / "docs"
# Written by the installer's build, from the packages that it bundles.
_LICENCES = ROOT / "LICENCES.txt"
_PICTURE_WIDTH = 820


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Qt's Markdown shows pictures at their full size, which is wider than the page."""
        content = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource:
            return content
        sharpness, smoothly = self.devicePixelRatio(), Qt.TransformationMode.SmoothTransformation
        picture = QImage.fromData(content).scaledToWidth(
            round(_PICTURE_WIDTH * sharpness), smoothly
        )
        picture.setDevicePixelRatio(sharpness)
        return picture


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self.resize(_PICTURE_WIDTH + 100, 660)
        self.browser = _Browser()
        self.browser.setAccessibleName("Manual")
        self.browser.document().setDocumentMargin(18)
        contents = button("Walk-through", self.open_at)
        layout = column(self.browser, row(button("Back", self.browser.backward), contents, None))
        layout.setContentsMargins(10, 10, 10, 10)
        self.setLayout(layout)

    def open_at(self, heading: str = "", page: str = "manual") -> None:
        self.browser.setSource(QUrl.fromLocalFile(_DOCS / f"{page}.md"))
        self.show()
        self.raise_()
        document = self.browser.document()
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            if block.blockFormat().headingLevel() and block.text().endswith(heading):
                self.browser.setTextCursor(QTextCursor(block))
                top = document.documentLayout().blockBoundingRect(block).top()
                self.browser.verticalScrollBar().setValue(int(top) - 10)
                break


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Intake Planner")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(720, 520)
        self.licences = QPlainTextEdit(readOnly=True)
        self.licences.setAccessibleName("Licences")
        self.licences.setPlainText(
            _LICENCES.read_text(encoding="utf-8")
            if _LICENCES.exists()
            else "This copy bundles no other software. Each package that it uses was installed "
            "with its own licence; Qt is used under the LGPL, version 3."
        )
        layout = column(
            label(f"Intake Planner {__version__}", "answer"),
            label("It works offline: it opens no network connection.", "hint"),
            self.licences,
            row(None, button("Close", self.accept)),
        )
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
