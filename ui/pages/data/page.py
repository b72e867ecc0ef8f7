"""The Data step: what was read, what to forecast, and what needs a look."""

from __future__ import annotations

from PySide6.QtWidgets import QTabWidget

from core.importing.understood import summary
from core.operations.questions import open_questions
from core.project.questions import Question
from core.text import say
from ui.pages.base import Page, Status
from ui.pages.data.files import FileActions
from ui.pages.data.findings import ChangesTab, ProblemsTab
from ui.pages.data.overview import OverviewTab
from ui.pages.data.register import RegisterTab
from ui.pages.data.roles import RolePickers
from ui.pages.data.table import ValuesTab
from ui.questions import CheckScreen
from ui.session import Session
from ui.widgets.controls import button, column, row
from ui.widgets.text import label


class DataPage(Page):
    title = say("Data")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.files = FileActions(session)
        self.roles = RolePickers(session)
        self.overview = OverviewTab(session, self.files)
        self.figures, self.register = ValuesTab(session), RegisterTab(session)
        self.problems, self.changes = ProblemsTab(session, self._go_to), ChangesTab()
        self.question = label(role="problem")
        self.ask = button("", self._ask)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.overview, str(say("Overview")))
        self.tabs.addTab(self.figures, str(say("Figures")))
        self.tabs.addTab(self.register, str(say("Programmes")))
        self.tabs.addTab(self.problems, str(say("Problems")))
        self.tabs.addTab(self.changes, str(say("Changes")))
        self.tabs.setCornerWidget(self.files)
        self.tabs.tabBar().setStyleSheet("QTabBar::tab { padding: 9px 14px; }")
        self.set_body(column(row((self.question, 1), self.ask), self.roles, (self.tabs, 1)))
        self.tabs.currentChanged.connect(self._show_tab)
        self.files.reread.connect(self._show_changes)
        session.opened.connect(self._begin)

    @classmethod
    def status(cls, session: Session) -> Status:
        return (
            "done" if session.recipe.targets and not open_questions(session.study) else "attention"
        )

    def refresh(self) -> None:
        study, tabs = self.session.study, self.tabs
        self.answer.setText(str(summary(study)))
        asked = open_questions(study)
        self.ask.setText(str(say("Answer…") if asked else say("Is this your university?")))
        self.question.setText(str(asked[0].message) if asked else "")
        self.roles.refresh()
        found = self.problems.find_problems()
        title = say("Problems ({found:,})", found=found) if found else say("Problems")
        tabs.setTabText(tabs.indexOf(self.problems), str(title))
        tabs.setTabVisible(tabs.indexOf(self.register), any(study.panel.streams))
        tabs.setTabVisible(tabs.indexOf(self.changes), self.files.changes is not None)
        self._show_tab()

    def _begin(self) -> None:
        self.figures.forget()
        self.tabs.setCurrentWidget(self.overview)

    def _show_tab(self) -> None:
        shown = self.tabs.currentWidget()
        if shown is self.overview:
            self.overview.refresh()
        elif shown is self.figures:
            self.figures.refresh(self.problems.in_cells)
        elif shown is self.register:
            self.register.refresh(self.problems.lookalikes)
        elif shown is self.changes and self.files.changes:
            self.changes.show_changes(self.files.changes)

    def _show_changes(self) -> None:
        if self.files.changes:
            self.tabs.setCurrentWidget(self.changes)

    def _ask(self, also: Question | None = None) -> None:
        CheckScreen(self, self.session, also=also).open()

    def _go_to(self, question: Question | None) -> None:
        if question is None:
            self.tabs.setCurrentWidget(self.register)
        elif question.choices:
            self._ask(question)
        elif question.cell:
            name, stream, period = question.cell
            self.tabs.setCurrentWidget(self.figures)
            self.figures.go_to(name, self.session.study.panel.streams.index(stream), period)
        elif question.place:
            self.files.review(question.place)
