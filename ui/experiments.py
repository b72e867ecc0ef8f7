"""The dissertation's three experiments, which open from Help."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTabBar, QWidget

from core.lags.experiments import EXPERIMENTS, Outcome, run_experiments, study_of
from core.text import say
from ui.charts.chart import Chart
from ui.charts.lags import draw_profile
from ui.documents import Documents
from ui.session import Session
from ui.widgets.controls import button, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label, number


class Experiments(QDialog):
    def __init__(self, parent: QWidget, session: Session, documents: Documents) -> None:
        super().__init__(parent)
        self.setWindowTitle(str(say("The three experiments of the classic lag search")))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(1140, 560)
        self._session, self._documents = session, documents
        self._outcomes: list[Outcome] = []
        self.tabs = QTabBar(expanding=False)
        for experiment in EXPERIMENTS:
            self.tabs.addTab(str(experiment.title))
        self._description, self.answer = label(), label(say("Working…"), "heading")
        self.table, self.chart = TableView(say("Sensitivities")), Chart(say("Sensitivities"))
        hint = say(
            "A lag's sensitivity is how many times larger the network's error is without that "
            "input. The largest names the lag. The series are simulated, with a little noise."
        )
        self.explore = button(say("Open it as a project"), self._open)
        layout = column(
            self.tabs,
            self._description,
            self.answer,
            (row((self.table, 5), (self.chart, 4)), 1),
            label(hint, "hint"),
            row(None, self.explore, button(say("Close"), self.reject)),
        )
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self.tabs.currentChanged.connect(self._draw)
        self.table.picked.connect(self._draw_factor)
        self._showing = True
        self._draw()
        session.compute(say("Running the experiments"), run_experiments, then=self._keep)

    def done(self, result: int) -> None:
        self._showing = False
        super().done(result)

    def _keep(self, outcomes: list[Outcome]) -> None:
        if self._showing:
            self._outcomes = outcomes
            self._draw()

    def _draw(self) -> None:
        experiment = EXPERIMENTS[self.tabs.currentIndex()]
        self._description.setText(str(experiment.description))
        if not self._outcomes:
            return
        outcome = self._outcomes[self.tabs.currentIndex()]
        found = outcome.lags.factors
        answer = say(
            "The network's error is {before} before the shift, and {after} after it.",
            before=number(outcome.error_before, 2),
            after=number(outcome.error_after, 2),
        )
        self.answer.setText(str(answer))

        def at(lag: int) -> TableColumn:
            return TableColumn(
                say("Lag {lag}", lag=lag),
                [f.profile[lag] if lag in f.tried else None for f in found],
                decimals=2,
                mark=lambda place: Mark("strong") if found[place].lag == lag else None,
            )

        self.table.show_columns(
            [
                TableColumn(say("Factor"), [f.factor for f in found]),
                TableColumn(say("True\nlag"), experiment.lags),
                TableColumn(say("Lag\nfound"), [f.lag for f in found]),
                *map(at, range(max(experiment.depths) + 1)),
            ]
        )
        self.table.select(deepest := experiment.lags.index(max(experiment.lags)))
        self._draw_factor(deepest)

    def _draw_factor(self, place: int) -> None:
        found = self._outcomes[self.tabs.currentIndex()].lags.factors[place]
        draw_profile(self.chart, found, say("Lag of {factor}", factor=found.factor))

    def _open(self) -> None:
        if self._documents.may_leave():
            self._session.open(study_of(EXPERIMENTS[self.tabs.currentIndex()]))
            self.accept()
