"""The Models step: can this forecast be trusted?"""

from __future__ import annotations

from typing import Any

from PySide6.QtWidgets import QTabWidget

from core.evaluation.trust import verdict
from core.models.catalogue import MODELS, model_named
from core.planning.track_record import students_verdict
from core.text import say
from ui.pages.base import AfterRun, Page
from ui.pages.models.attention import AttentionTab
from ui.pages.models.compare import CompareTab
from ui.pages.models.inside import InsideTab, LiveLoss
from ui.pages.models.past import ErrorsTab, PastTab
from ui.pages.models.perceptron import PerceptronTab
from ui.pages.models.ranking import RankingTab
from ui.pages.models.regression import RegressionTab
from ui.pages.models.search import SettingsSearch
from ui.pages.models.settings import ModelSettings
from ui.pages.targets import TargetPicker
from ui.session import Session
from ui.widgets.analysts import ForAnalysts
from ui.widgets.controls import Picker, button, column, row
from ui.widgets.text import label


class ModelsPage(Page):
    title = say("Models")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = Picker(
            say("Model"), lambda name: session.edit_recipe(say("choose a model"), model=name)
        )
        self.model.setMinimumContentsLength(22)
        self._summary, self._target = label(role="hint"), TargetPicker(self.refresh)
        self.compare = button(say("Compare all models"), lambda: session.run("all"))
        self.compare.setToolTip(
            str(say("Adds the slow models to the ranking. This can take minutes."))
        )
        self.settings = button(say("Settings…"), lambda: ModelSettings(self, session).open())
        self.search = button(say("Search…"), lambda: SettingsSearch(self, session).open())
        self.search.setToolTip(
            str(say("Try a grid of a network's settings, or repeat it over seeds."))
        )
        self.ranking, self.past = RankingTab(), PastTab()
        self.errors, self.inside, self.attention = ErrorsTab(), InsideTab(), AttentionTab()
        self.comparison, self.regression = CompareTab(session), RegressionTab(session)
        self.perceptron, self.live = PerceptronTab(), LiveLoss(session.tasks)
        self.live.setMinimumHeight(1)
        self.plain_tabs, self.tabs = QTabWidget(), QTabWidget()
        self.plain_tabs.addTab(self.past, str(say("Past forecasts")))
        self.plain_tabs.addTab(self.errors, str(say("Where it missed")))
        self.tabs.addTab(self.ranking, str(say("Ranking")))
        self.tabs.addTab(self.comparison, str(say("Side by side")))
        self.tabs.addTab(self.regression, str(say("Regression")))
        self.tabs.addTab(self.perceptron, str(say("Perceptron")))
        self.tabs.addTab(self.inside, str(say("Inside the models")))
        self.tabs.addTab(self.attention, str(say("Attention")))
        self._after_run = [
            AfterRun(session, column(self.plain_tabs)),
            AfterRun(session, column(self.tabs), compares=True),
        ]
        choice = row(
            label(say("Forecast with"), wrap=False),
            self.model,
            None,
            self.settings,
            self.search,
            self.compare,
        )
        self.analysts = ForAnalysts(
            column(self._after_run[0]),
            say("For analysts: compare the models, look inside them, or choose another"),
            column(choice, self._summary, (self.live, 1), (self._after_run[1], 1)),
        )
        self.students = label()
        self.set_body(column(self.students, row(self._target, None), (self.analysts, 1)))
        for signal in (self.tabs.currentChanged, self.plain_tabs.currentChanged):
            signal.connect(self.refresh)
        self.analysts.switched.connect(self.refresh)
        session.tasks.busy_changed.connect(lambda: self.compare.setDisabled(session.tasks.busy))

    def refresh(self) -> None:
        chosen, calendar = self.session.recipe.model, self.session.study.panel.calendar
        offered = [(m.title, m.name) for m in MODELS if m.suits(calendar) or m.name == chosen]
        self.model.offer(offered, chosen)
        self._summary.setText(str(model_named(chosen).summary))
        ready = self._after_run[self.analysts.unfolded].results()
        results, told = self.session.results, None
        outlook = self._target.outlook(results)
        if results and outlook is results.main:
            told = students_verdict(
                self.session.study, results.main.forecast, results.main.backtest
            )
        self.students.setText(str(told or ""))
        self.students.setVisible(told is not None)
        if not outlook:
            self.answer.setText(
                str(say("Run tests each model on past years, as if they were the future."))
            )
            return
        self.answer.setText(str(verdict(outlook.backtest, outlook.forecast)))
        shown: Any = (self.tabs if self.analysts.unfolded else self.plain_tabs).currentWidget()
        if ready:
            shown.draw(outlook)
