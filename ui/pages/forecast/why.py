"""From the last figure to the forecast, factor by factor."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from core.forecasting.explanation import explain
from core.forecasting.forecast import Forecast, Group
from core.lags.delay_line import Provenance
from core.lags.wording import after
from core.text import joined, say
from ui.widgets.controls import Picker, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label

_BASES = {
    Provenance.KNOWN: say("known"),
    Provenance.PLANNED: say("planned"),
    Provenance.FILLED: say("filled in"),
    Provenance.BOUNDED: say("far off"),
    Provenance.PROJECTED: say("estimated"),
}


class WhyPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.period = Picker(say("Period"), lambda _: self.draw(*self._shown))
        self.period.setMinimumContentsLength(8)
        self.table = TableView(say("Why"), stretch=0)
        hint = say(
            "Only a factor that Lags shows to act is named. Trend is what the past figures "
            "themselves suggest."
        )
        heading = row(label(say("How the forecast adds up in"), wrap=False), self.period, None)
        self.setLayout(column(heading, (self.table, 1), label(hint, "hint")))

    def draw(self, forecast: Forecast, group: Group) -> None:
        self._shown = forecast, group
        self.period.offer([(forecast.calendar.label(p), s) for s, p in enumerate(forecast.periods)])
        lines = explain(forecast, group.rows, self.period.value)

        def mark(place: int) -> Mark | None:
            return Mark("strong") if place in (0, len(lines) - 1) else None

        def unsure(place: int) -> Mark | None:
            tip = say("No value was given, so it was estimated from the factor's past.")
            return Mark("warning", tip) if Provenance.PROJECTED in lines[place].basis else None

        self.table.show_columns(
            [
                TableColumn("", [line.name for line in lines], mark=mark),
                TableColumn(
                    say("People") if forecast.count else say("Amount"),
                    [x.amount for x in lines],
                    mark=mark,
                    signed=range(1, len(lines) - 1),
                ),
                TableColumn(
                    say("When"),
                    ["" if x.lag is None else after(x.lag, forecast.calendar) for x in lines],
                ),
                TableColumn(
                    say("Its value is"),
                    [joined((_BASES[kind] for kind in line.basis), ", ") for line in lines],
                    mark=unsure,
                ),
            ]
        )
