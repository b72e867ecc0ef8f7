"""An effect that the user assumes, entered in words beside its lever."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from core.planning.effects import assumption, usual_answer
from core.planning.plan import Plan
from core.project.factors import DEEPEST_LAG
from core.project.planning import FEE
from core.text import say
from ui.pages.plan.base import Plans
from ui.widgets.controls import Counter, DecimalBox, Picker, check, column, holder, row
from ui.widgets.text import label

# What the boxes start with, in per cent, and the most that they take.
_FIRST_GUESS, _MOST = 3.0, 95.0


class Assumption(QWidget):
    def __init__(self, plans: Plans) -> None:
        super().__init__()
        self._plans, self._factor, self._logged = plans, FEE, True
        self.assume = check(say("Assume an effect of my own"), lambda _: self._keep())
        self.percent = DecimalBox(say("The assumed effect, in per cent"), 0, _MOST, decimals=1)
        self.percent.setSuffix("%")
        self.percent.valueChanged.connect(self._keep)
        self.way = Picker(say("Fewer or more"), lambda _: self._keep())
        self.way.offer([(say("fewer students"), -1), (say("more students"), 1)])
        self.way.setMinimumContentsLength(14)
        self.lag = Counter(say("Periods until it acts"), 0, DEEPEST_LAG, lambda _: self._keep())
        self._cause, self._delay = label(wrap=False), label(wrap=False)
        self._words = holder(row(self._cause, self.percent, self.way, self._delay, self.lag, None))
        self.setLayout(column(self.assume, self._words))

    def show_for(self, plan: Plan, factor: str) -> None:
        response = next((r for r in plan.levers.effects if r.factor == factor), None)
        assumed = response if response and response.source == "assumed" else None
        self._factor, self._logged = factor, response is None or response.logged
        answer = 100 * usual_answer(assumed) if assumed else -_FIRST_GUESS
        cause = say("10% higher,") if self._logged else say("Higher by one,")
        self._cause.setText(str(say("10% dearer,") if factor == FEE else cause))
        self._delay.setText(str(say("{periods} later:", periods=plan.forecast.calendar.words.many)))
        self.assume.setChecked(bool(assumed))
        self._words.setVisible(bool(assumed))
        with QSignalBlocker(self.percent):
            self.percent.setValue(abs(answer))
        if answer:
            self.way.setCurrentIndex(int(answer > 0))
        self.lag.show_value(assumed.lag if assumed else 0)

    def _keep(self) -> None:
        beliefs = [one for one in self._plans.planning.assumed if one.factor != self._factor]
        if self.assume.isChecked():
            answer = self.way.value * self.percent.value() / 100
            beliefs.append(assumption(self._factor, self._logged, answer, self.lag.value()))
        self._plans.edit(say("assume an effect"), assumed=beliefs)
