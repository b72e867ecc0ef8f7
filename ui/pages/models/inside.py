"""What each model made of the data, and a network's loss as it trains."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from core.data.arrays import Floats
from core.progress import Loss
from core.results import Outlook
from core.text import say
from ui.charts.chart import Chart
from ui.tasks import Tasks
from ui.widgets.controls import Picker, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn
from ui.widgets.text import label


class InsideTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.model = Picker(say("Model"), lambda _: self.draw(self._outlook))
        self.model.setMinimumContentsLength(30)
        self.table, self.chart = TableView(say("The fit"), stretch=1), Chart(say("Loss curve"))
        choice = row(label(say("Show"), wrap=False), self.model, None)
        self.setLayout(column(choice, (self.chart, 3), (self.table, 2)))

    def draw(self, outlook: Outlook) -> None:
        self._outlook, backtest = outlook, outlook.backtest
        runs = [run for run in backtest.runs if run.details and not run.variant]
        runs.sort(key=lambda run: (run.model != outlook.forecast.model, not run.training))
        self.model.offer([(run.title, run.model) for run in runs])
        run = backtest.run(self.model.value or outlook.forecast.model)
        labels, texts = [d.label for d in run.details], [d.text for d in run.details]
        self.table.show_columns([TableColumn(say("About the fit"), labels), TableColumn("", texts)])
        self.chart.setVisible(run.training is not None)
        if run.training:
            epochs = range(1, len(run.training.training) + 1)
            _draw_losses(self.chart, epochs, run.training.training, run.training.control)


class LiveLoss(Chart):
    """The loss curve of the network in training. Shown only while a network is training."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(say("Live loss curve"))
        self.losses: list[Loss] = []
        self._redraw = QTimer(self, singleShot=True, interval=150)
        self._redraw.timeout.connect(self._draw)
        tasks.trained.connect(self._add)
        tasks.busy_changed.connect(self._end)
        self.hide()

    def _add(self, loss: Loss) -> None:
        if self.losses and loss.epoch <= self.losses[-1].epoch:
            self.losses = []
        self.losses.append(loss)
        if not self._redraw.isActive():
            self._redraw.start()

    def _draw(self) -> None:
        self.show()
        if self.isVisible():
            training, control = np.array([(x.training, x.control) for x in self.losses]).T
            _draw_losses(self, [loss.epoch for loss in self.losses], training, control)

    def _end(self) -> None:
        self._redraw.stop()
        self.losses = []
        self.hide()


def _draw_losses(chart: Chart, epochs: Sequence[float], training: Floats, control: Floats) -> None:
    chart.begin(say("Epoch"), say("Loss"), str)
    chart.line(say("Training"), epochs, training, 0)
    chart.line(say("Control set"), epochs, control, 1)
