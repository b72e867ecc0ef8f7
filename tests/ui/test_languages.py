"""Everything that the user reads can be translated, and has been."""

import gettext
import html
import re

import openpyxl
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPushButton,
    QSpinBox,
    QTabBar,
    QTabWidget,
    QToolButton,
    QWidget,
)

from core.exporting.plan_files import export_plan
from core.text.languages import LANGUAGES
from core.text.message import use_catalogue
from ui import dialogs
from ui.charts.chart import Chart
from ui.folders import RESOURCES
from ui.language import choose_language
from ui.pages.plan.page import PlanPage
from ui.window import PAGES

# Names that are the same in every language.
KEPT = {"Intake", "Planner", "English", "example", "xlsx"}


class Wide(gettext.NullTranslations):
    """A pseudo-language in full-width letters, so that any plain letter was not translated."""

    def gettext(self, message):
        def widened(found):
            return found[0] if found[0][0] == "{" else chr(ord(found[0]) + 0xFEE0)

        # A pattern for Qt's dates has to stay one.
        return "d.M" if message.startswith("d MMM") else re.sub(r"{.*?}|[A-Za-z]", widened, message)

    def ngettext(self, singular, plural, count):
        return self.gettext(plural)


def words_in(texts):
    plain = (
        html.unescape(re.sub(r"<[^>]*>", " ", text)) for text in texts if isinstance(text, str)
    )
    # A name that was cut to fit ends in dots.
    return {w: text for text in plain for w in re.findall(r"\b[A-Za-z]{2,}\b(?!…)", text)}


def cells_of(path):
    book = openpyxl.load_workbook(path, data_only=True, read_only=True)
    return [*book.sheetnames, *(cell for sheet in book for row in sheet.values for cell in row)]


def texts_of(top):
    for widget in (top, *top.findChildren(QWidget)):
        yield from (widget.toolTip(), widget.accessibleName(), widget.windowTitle())
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
        elif isinstance(widget, QSpinBox):
            yield from (widget.specialValueText(), widget.suffix())
        elif isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        elif isinstance(widget, Chart):
            yield from (getattr(item, "toPlainText", str)() for item in widget.scene().items())
        elif isinstance(widget, QAbstractItemView) and (model := widget.model()):
            yield from texts_in(model, widget.rootIndex())
    # pyqtgraph makes one action of its own, which no menu of ours shows.
    yield from {action.text() for action in top.findChildren(QAction)} - {"Export..."}


def texts_in(model, parent):
    for column in range(1 if model.inherits("QAbstractListModel") else model.columnCount(parent)):
        for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            yield model.headerData(column, Qt.Orientation.Horizontal, role)
            for row in range(min(model.rowCount(parent), 30)):
                yield model.index(row, column, parent).data(role)


def visit(widget, window, finish, qapp):
    """Each tab, each folded part, and each dialog that a button opens."""
    for fold in widget.findChildren(QToolButton):
        if fold.isCheckable():
            fold.setChecked(True)
    yield from texts_of(widget)
    for tabs in widget.findChildren(QTabWidget):
        for tab in range(tabs.count()):
            tabs.setCurrentIndex(tab)
            finish(window)
            yield from texts_of(tabs.currentWidget())
    for button in widget.findChildren(QPushButton):
        if button.text().endswith("…") and button.isEnabled() and not button.menu():
            button.click()
            finish(window)
            for dialog in window.findChildren(QDialog):
                if dialog.isVisible():
                    yield from texts_of(dialog)
                    dialog.reject()


def test_a_pseudo_language_leaves_no_english(
    new_window, example, finish, qapp, tmp_path, monkeypatch
):
    """The results were made in English, as those of a saved project may have been."""
    for name in ("file_to_open", "file_to_save", "files_to_open", "folder_to_fill"):
        monkeypatch.setattr(dialogs, name, lambda *_: None)
    use_catalogue(Wide())
    window = new_window()
    window.session.open(*example)
    texts = [*texts_of(window)]
    for page in PAGES:
        texts += visit(window.go_to(page), window, finish, qapp)
    window.open_hotspots()
    texts += texts_of(window)
    export_plan(tmp_path / "plan.xlsx", "example", *example)
    texts += cells_of(tmp_path / "plan.xlsx")
    study = example[0]
    own = [*study.panel.names, *study.panel.streams, *study.project.sources[0].sheets]
    own += [
        cell
        for sheet in openpyxl.load_workbook(RESOURCES / "example.xlsx").worksheets[1:]
        for row in sheet.values
        for cell in row
    ]
    # Qt translates its own buttons.
    known = KEPT | set(words_in(own)) | {"OK", "Cancel", "Scroll", "Left", "Right"}
    assert {word: text for word, text in words_in(texts).items() if word not in known} == {}


@pytest.mark.parametrize("code", ["ru", "zh"])
def test_switching_keeps_the_work_and_needs_no_run(code, window, example, finish, save_to):
    window.session.open(*example)
    window.session.edit("a choice", season=window.session.project.season.but(risk="over"))
    english = window.go_to(PlanPage).answer.text()
    window.switch_language(code)
    new = window.successor
    try:
        assert (window.isVisible(), new.isVisible()) == (False, True)
        assert new.session.results is example[1]
        assert new.session.unsaved
        assert (
            not words_in([new.findChild(PlanPage).answer.text()]).keys()
            & words_in([english]).keys()
        )
        assert QLocale().name() == LANGUAGES[code].locale
        box = QMessageBox(new)
        assert box.addButton(QMessageBox.StandardButton.Cancel).text() in ("Отмена", "取消")
        for menu in (new.menuBar(), *new.menuBar().findChildren(QMenu)):
            keys = re.findall("&(.)", " ".join(action.text() for action in menu.actions()).lower())
            assert len(keys) == len(set(keys)), keys
        for page in PAGES:
            new.go_to(page)
            new.help()
            heading = new.manual.browser.textCursor().block().text()
            assert heading == f"{PAGES.index(page) + 1}. {page.title}"
        # The worker writes in that language too.
        new.go_to(PlanPage).export()
        finish(new)
        names = openpyxl.load_workbook(next(save_to.iterdir()), read_only=True).sheetnames
        assert not words_in(names)
    finally:
        new.successor = window
        new.close()
        new.deleteLater()
        choose_language("en")
