"""The chosen model's past forecasts, and where they missed."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QWidget

from core.models.catalogue import BASELINE_MODEL
from core.results import Outlook
from core.text import say
from ui.charts.chart import Chart
from ui.charts.forecast import draw_history
from ui.theme import colours
from ui.widgets.controls import Picker, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn
from ui.widgets.text import label


class PastTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.group = Picker(say("Programme"), lambda _: self.draw(self._outlook))
        self.group.setMinimumContentsLength(30)
        self.chart = Chart(say("Past forecasts against what happened"))
        hint = say(
            "Each dashed line is the forecast that would have been made at its first point, with "
            "only what was known then. The closer they keep to what happened, the better."
        )
        choice = row(label(say("Show"), wrap=False), self.group, None)
        self.setLayout(column(choice, (self.chart, 1), label(hint, "hint")))

    def draw(self, outlook: Outlook) -> None:
        self._outlook, forecast, backtest = outlook, outlook.forecast, outlook.backtest
        self.group.offer([(group.name, place) for place, group in enumerate(forecast.groups)])
        group = forecast.groups[self.group.value]
        names = {forecast.streams[member] for member in group.rows}
        rows = [place for place, stream in enumerate(backtest.streams) if stream in names]
        draw_history(self.chart, forecast, group, say("What happened"))
        for place, origin in enumerate(backtest.origins):
            path = backtest.past_forecast(forecast.model, place, rows)
            name = say("From {period}", period=forecast.calendar.label(origin))
            self.chart.line(
                name, origin + np.arange(len(path)), path, place, dashed=True, dots=True
            )


class ErrorsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart = Chart(say("Error by horizon"))
        self.table = TableView(say("Error by programme"), filtered=True, stretch=0)
        hint = say(
            "The average miss is how far past forecasts were from what happened. Under 100% of "
            "the last value's miss, the forecast did better than repeating the last figure."
        )
        self.setLayout(column((row((self.chart, 1), (self.table, 2)), 1), label(hint, "hint")))

    def draw(self, outlook: Outlook) -> None:
        backtest, forecast = outlook.backtest, outlook.forecast
        run, steps = backtest.run(forecast.model), np.arange(len(forecast.periods))
        self.chart.begin(
            say("How many {periods} ahead", periods=forecast.calendar.words.many),
            say("Average miss"),
            str,
        )
        for one, colour, side in (
            (run, 0, -0.18),
            (backtest.run(BASELINE_MODEL), colours().series[-1], 0.18),
        ):
            errors = [backtest.score(one, step=int(step)).mae for step in steps]
            name = say("This forecast") if one is run else one.title
            self.chart.bars(name, steps + 1 + side, errors, colour, width=0.34)
        mae, bias, relative = backtest.by_stream(run)
        self.table.show_columns(
            [
                TableColumn(
                    say("Programme"), [stream or forecast.target for stream in backtest.streams]
                ),
                TableColumn(say("Average miss"), mae, 1, wrapped=True),
                TableColumn(say("Too high (+)\nor too low (−)"), bias, 1, signed=True),
                TableColumn(say("Share of the last\nvalue's miss"), relative, percent=True),
            ]
        )
