"""The main window: menus, the steps' pages, messages and progress."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget

from core.memory import collect_seldom
from core.text import Text, say
from core.text.languages import LANGUAGES
from ui.documents import Documents, recent_projects
from ui.experiments import Experiments
from ui.hotspots.window import HotspotsWindow
from ui.language import choose_language, chosen_language
from ui.manual import About, Manual
from ui.pages.base import Page
from ui.pages.data.page import DataPage
from ui.pages.factors.page import FactorsPage
from ui.pages.forecast.page import ForecastPage
from ui.pages.lags.page import LagsPage
from ui.pages.models.page import ModelsPage
from ui.pages.plan.page import PlanPage
from ui.pages.season.page import SeasonPage
from ui.questions import CheckScreen
from ui.session import Session
from ui.sidebar import Sidebar
from ui.start import StartScreen
from ui.widgets.controls import column, holder, row
from ui.widgets.message_bar import MessageBar
from ui.widgets.work_bar import WorkBar

PAGES: tuple[type[Page], ...] = (
    DataPage,
    FactorsPage,
    LagsPage,
    ModelsPage,
    ForecastPage,
    PlanPage,
    SeasonPage,
)
P = TypeVar("P", bound=Page)
Keys = QKeySequence.StandardKey


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        collect_seldom()
        self.session = session = Session(self)
        self.documents = Documents(self, session)
        # The window that took over when the language was switched.
        self.successor: Window | None = None
        self.start, self.sidebar = (
            StartScreen(self.documents),
            Sidebar(session, PAGES),
        )
        self.messages, self._stack = MessageBar(), QStackedWidget()
        self._pages = [page(session) for page in PAGES]
        for widget in (self.start, *self._pages):
            self._stack.addWidget(widget)
        content = column(self.messages, (self._stack, 1))
        content.setContentsMargins(8, 14, 16, 2)
        self.setCentralWidget(holder(row(self.sidebar, (content, 1))))
        self.work = WorkBar(session.tasks, self.statusBar())
        self._build_menus()
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() * 0.94).boundedTo(QSize(1440, 900)))

        self.sidebar.steps.currentRowChanged.connect(lambda r: self._stack.setCurrentIndex(r + 1))
        session.opened.connect(self._begin)
        session.changed.connect(self._refresh)
        session.ran.connect(self._show_results)
        session.asking.connect(self._ask)
        session.problem.connect(self.messages.show_problem)
        session.notice.connect(self.messages.show_notice)
        session.tasks.busy_changed.connect(self._refresh)
        self._refresh()

    def go_to(self, page: type[P]) -> P:
        self.sidebar.steps.setCurrentRow(PAGES.index(page))
        return next(built for built in self._pages if isinstance(built, page))

    def open_hotspots(self) -> HotspotsWindow:
        hotspots = self.findChild(HotspotsWindow) or HotspotsWindow(self)
        hotspots.show()
        hotspots.activateWindow()
        return hotspots

    def open_experiments(self) -> None:
        Experiments(self, self.session, self.documents).open()

    def switch_language(self, code: str) -> None:
        """Shows the work in another language.

        Widgets get their words as they are built, so a new window takes over the work.
        """
        choose_language(code)
        self.successor = window = Window()
        window.documents.take_over(self.documents)
        window.sidebar.steps.setCurrentRow(self.sidebar.steps.currentRow())
        window.restoreGeometry(self.saveGeometry())
        window.show()
        self.close()

    @property
    def latest(self) -> Window:
        return self.successor.latest if self.successor else self

    @cached_property
    def manual(self) -> Manual:
        return Manual(self)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.successor and not self.documents.may_leave():
            event.ignore()
            return
        for hotspots in self.findChildren(HotspotsWindow):
            hotspots.close()
        self.session.tasks.stop()
        self.documents.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        url = next(url for url in event.mimeData().urls() if url.isLocalFile())
        self.documents.open_path(Path(url.toLocalFile()))

    def _build_menus(self) -> None:
        session, documents = self.session, self.documents
        titles = say("&File"), say("&Edit"), say("&Steps"), say("&Tools"), say("&Help")
        file, edit, steps, tools, help_menu = map(self.menuBar().addMenu, map(str, titles))
        _add(file, say("&Open…"), documents.open_file, Keys.Open)
        recent = file.addMenu(str(say("Open &recent")))
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        _add(file, say("Open cells &copied in Excel"), documents.open_clipboard, "Ctrl+Shift+V")
        _add(file, say("Open the e&xample"), documents.open_example)
        _add(file, say("Open the &funnel example"), documents.open_funnel_example)
        _add(file, say("Save a blank &template…"), documents.save_template)
        file.addSeparator()
        self._need_study = [
            _add(file, say("&Save project"), documents.save, Keys.Save),
            _add(file, say("Save project &as…"), documents.save_as, "Ctrl+Shift+S"),
            _add(file, say("&Export the plan…"), lambda: self.go_to(PlanPage).export(), "Ctrl+E"),
            _add(
                file, say("&Print the paper…"), lambda: self.go_to(PlanPage).export(""), Keys.Print
            ),
            *(
                _add(steps, f"&{number} {page.title}", partial(self.go_to, page), f"Ctrl+{number}")
                for number, page in enumerate(PAGES, start=1)
            ),
        ]
        file.addSeparator()
        _add(file, say("&Quit"), self.close, "Ctrl+Q")
        self._undo = _add(edit, say("&Undo"), session.undo, Keys.Undo)
        self._redo = _add(edit, say("&Redo"), session.redo, Keys.Redo)
        steps.addSeparator()
        self._need_idle = [
            _add(steps, say("&Run"), session.run, "F5"),
            _add(steps, say("Compare &all models"), partial(session.run, "all"), "Shift+F5"),
        ]
        self._cancel = _add(steps, say("&Cancel"), session.tasks.cancel, "Esc")
        _add(tools, say("&Hotspots on a map…"), self.open_hotspots)
        self.languages = tools.addMenu(str(say("&Language")))
        names: dict[str, Text] = {"": say("As the system")}
        names |= {code: language.name for code, language in LANGUAGES.items()}
        for code, name in names.items():
            action = _add(self.languages, name, partial(self.switch_language, code))
            action.setCheckable(True)
            action.setChecked(code == chosen_language())
        _add(help_menu, say("&Manual"), self.help, "F1")
        _add(help_menu, say("The lag search's three &experiments"), self.open_experiments)
        _add(help_menu, say("&About"), lambda: About(self).show())

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_projects():
            _add(menu, path.name.replace("&", "&&"), partial(self.documents.open_path, path))

    def help(self) -> None:
        page = self._stack.currentWidget()
        self.manual.open_at(str(page.title) if isinstance(page, Page) else "")

    def _begin(self) -> None:
        self.messages.hide()
        self.go_to(DataPage)
        self.sidebar.run.setFocus()

    def _ask(self, run: Callable[[], object]) -> None:
        CheckScreen(self, self.session, run).open()

    def _show_results(self) -> None:
        if isinstance(self._stack.currentWidget(), DataPage) and self.session.results:
            self.go_to(ForecastPage)

    def _refresh(self) -> None:
        session, busy = self.session, self.session.tasks.busy
        self.sidebar.setVisible(session.is_open)
        self.setWindowTitle(
            f"{session.name}[*] - Intake Planner" if session.is_open else "Intake Planner[*]"
        )
        self.setWindowModified(session.unsaved)
        self._cancel.setEnabled(busy)
        self.languages.setEnabled(not busy)
        if busy:
            self.messages.hide()
        for action in self._need_study:
            action.setEnabled(session.is_open)
        for action in self._need_idle:
            action.setEnabled(session.is_open and not busy)
        undo, redo = (
            str(edit).replace("&", "&&") for edit in (session.undo_label, session.redo_label)
        )
        self._undo.setEnabled(bool(undo))
        self._undo.setText(str(say("&Undo {edit}", edit=undo) if undo else say("&Undo")))
        self._redo.setEnabled(bool(redo))
        self._redo.setText(str(say("&Redo {edit}", edit=redo) if redo else say("&Redo")))


def _add(menu: QMenu, text: Text, slot: Callable[[], object], keys: Keys | str = "") -> QAction:
    action = menu.addAction(str(text))
    action.setShortcuts(
        QKeySequence.keyBindings(keys) if isinstance(keys, Keys) else [QKeySequence(keys)]
    )
    action.triggered.connect(lambda: slot())
    return action
