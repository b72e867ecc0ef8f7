"""Several models over the actual figures, their loss curves, and the train-once test."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from core import pipeline
from core.evaluation.backtest import Backtest, ModelRun
from core.forecasting.forecast import Group
from core.models.catalogue import BASELINE_MODEL, MODELS, model_named
from core.results import Outlook
from core.text import say
from ui.charts.chart import Chart
from ui.session import Session
from ui.theme import colours
from ui.widgets.controls import Counter, Picker, button, column, holder, row
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn
from ui.widgets.text import label

# The papers test on the last quarter of their periods.
_TESTED_SHARE = 0.25
_MOST_STARTS = 200


class CompareTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._outlook: Outlook | None = None
        # The train-once test of the outlook that is shown, once it has been asked for.
        self._once: Backtest | None = None
        self.models = QListWidget()
        self.models.setAccessibleName(str(say("Models to compare")))
        self.models.itemChanged.connect(lambda _: self._redraw())
        self.group = Picker(say("Programme"), lambda _: self._redraw())
        self.ahead = Counter(say("Periods ahead"), 1, 1, lambda _: self._redraw())
        self.first = Picker(say("First period to test"), lambda _: None)
        self.test = button(say("Train once and test"), self._train_once)
        self.back = button(say("Back to the Run's test"), self._forget)
        self.back.hide()
        self.chart = Chart(say("Models over the actual figures"))
        self.losses, self.table = Chart(say("Loss curves")), TableView(say("Errors"), stretch=0)
        self.summary = label(role="hint")
        choices = row(
            self.group,
            label(say("Periods ahead"), wrap=False),
            self.ahead,
            None,
            self.back,
            label(say("Test from"), wrap=False),
            self.first,
            self.test,
        )
        left = holder(column((self.models, 1), (self.table, 1)))
        body = row((left, 3), (self.chart, 4), (self.losses, 3))
        self.setLayout(column(choices, (body, 1), self.summary))
        session.tasks.busy_changed.connect(lambda: self.test.setDisabled(session.tasks.busy))

    def draw(self, outlook: Outlook) -> None:
        if outlook is not self._outlook:
            self._outlook, self._once = outlook, None
            self._offer(outlook)
        self._redraw()

    @property
    def ticked(self) -> list[str]:
        items = map(self.models.item, range(self.models.count()))
        on = Qt.CheckState.Checked
        return [item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == on]

    def _offer(self, outlook: Outlook) -> None:
        forecast, calendar = outlook.forecast, outlook.forecast.calendar
        ticked = self.ticked or (forecast.model, BASELINE_MODEL, "perceptron")
        with QSignalBlocker(self.models), QSignalBlocker(self.ahead):
            self.models.clear()
            for model in (model for model in MODELS if model.suits(calendar)):
                item = QListWidgetItem(str(model.title), self.models)
                item.setData(Qt.ItemDataRole.UserRole, model.name)
                states = Qt.CheckState
                item.setCheckState(states.Checked if model.name in ticked else states.Unchecked)
            self.ahead.setMaximum(len(forecast.periods))
        self.group.offer([(group.name, place) for place, group in enumerate(forecast.groups)])
        later = forecast.past_periods[1:]
        starts = later[:: len(later) // _MOST_STARTS + 1]
        usual = starts[int((1 - _TESTED_SHARE) * len(starts))] if starts else None
        self.first.offer([(calendar.label(period), period) for period in starts], usual)

    def _redraw(self) -> None:
        if not self._outlook:
            return
        backtest, ticked = self._once or self._outlook.backtest, self.ticked
        runs = [run for run in backtest.runs if run.model in ticked and not run.variant]
        self._draw_forecasts(self._outlook, backtest, runs)
        self.losses.begin(say("Epoch"), say("Loss, over the first epoch's"), str)
        for place, run in enumerate(runs):
            if curves := run.training:
                epochs = range(1, len(curves.training) + 1)
                self.losses.line(run.title, epochs, _relative(curves.training), place)
                self.losses.line("", epochs, _relative(curves.control), place, dashed=True)
        self.losses.setVisible(any(run.training for run in runs))
        ranked = [(run, score) for run, score in backtest.ranking if run in runs]
        self.table.show_columns(
            [
                TableColumn(say("Model"), [run.title for run, _ in ranked]),
                TableColumn(say("Against\nlast value"), [s.relative for _, s in ranked], 2),
                TableColumn(say("MAE"), [score.mae for _, score in ranked], 1),
            ]
        )
        self.back.setVisible(self._once is not None)
        self.summary.setText(str(_ONCE if self._once else _REFITTED))

    def _draw_forecasts(self, outlook: Outlook, backtest: Backtest, runs: list[ModelRun]) -> None:
        forecast, step = outlook.forecast, self.ahead.value() - 1
        group: Group = forecast.groups[self.group.value]
        names = {forecast.streams[member] for member in group.rows}
        rows = [place for place, stream in enumerate(backtest.streams) if stream in names]
        # Every line sums the same programmes: those that all the models forecast.
        drawn = [run for run in runs if np.isfinite(run.forecasts).any()]
        figures = np.stack([backtest.actual, *(run.forecasts for run in drawn)])[:, :, rows, step]
        shared = np.isfinite(figures).all(axis=0)
        actual, *sums = np.where(shared.any(axis=1), np.nansum(figures * shared, axis=2), np.nan)
        periods, calendar = np.array(backtest.origins) + 1 + step, forecast.calendar
        self.chart.begin(calendar.words.title, forecast.target, calendar.label)
        self.chart.line(say("Actual"), periods, actual, colours().text, dots=True, width=3)
        for run, own in zip(drawn, sums, strict=True):
            self.chart.line(run.title, periods, own, runs.index(run), dots=True)

    def _train_once(self) -> None:
        session, outlook = self._session, self._outlook
        if not outlook or self.first.value is None:
            return
        place = session.recipe.targets.index(outlook.forecast.target)
        models = [model_named(name) for name in self.ticked or [BASELINE_MODEL]]

        def keep(backtests: list[Backtest]) -> None:
            if outlook is self._outlook:
                self._once = backtests[place]
                self._redraw()

        arguments = session.study, models, self.first.value
        session.compute(say("Testing the models"), pipeline.backtest, *arguments, then=keep)

    def _forget(self) -> None:
        self._once = None
        self._redraw()


_REFITTED = say(
    "Each point was forecast by a model fitted anew on what was known then. A slow model shows "
    "after “Compare all models” or a test. A dashed loss is that on the control periods."
)
_ONCE = say(
    "The recurrent networks and the baselines were trained once, on what came before the test, as "
    "in the papers. The other models were fitted anew each time. A dashed loss is that on the "
    "control periods."
)


def _relative(losses: np.ndarray) -> np.ndarray:
    """Models measure their losses in different units."""
    return losses / (losses[0] or 1.0)
