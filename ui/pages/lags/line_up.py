"""The target drawn over the shifted factor, with a slider for the lag."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from core.factors.encoding import Encoded, encode
from core.lags.candidates import DEFAULT_DEPTH
from core.lags.pictures import line_up, liveliest_stream
from core.text import say
from ui.charts.chart import Chart
from ui.pages.lags.choice import Chosen
from ui.session import Session
from ui.widgets.controls import Picker, button, check, column, row
from ui.widgets.text import label

ALL_STREAMS = -1


class LineUpTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[Chosen, Encoded] | None = None
        self.curves = Chart(say("The target over the shifted factor"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(str(say("Lag to look at")))
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(self._draw_curves)
        self._span = label(wrap=False)
        self._span.setMinimumWidth(self.fontMetrics().averageCharWidth() * 18)
        self.pin = button(say("Pin this lag"), self._pin)
        self.stream = Picker(say("Programme"), lambda _: self._draw_curves())
        self._flat = check(say("Without trends"), lambda _: self._draw_curves())
        controls = column(
            row(self._span, (self.slider, 1), self.pin), row(self.stream, self._flat, None)
        )
        hint = say(
            "Move the slider to shift the factor in time. At its lag, the two lines rise and fall "
            "together. Each is drawn to its own scale, with its average at 0."
        )
        self.setLayout(column(controls, (self.curves, 1), label(hint, "hint")))

    def draw(self, chosen: Chosen) -> None:
        snapshot, found = chosen.snapshot, chosen.found
        another = not self._shown or self._shown[0].factor.name != chosen.factor.name
        self._shown = chosen, encode(chosen.variable, chosen.factor, snapshot)
        lively = liveliest_stream(snapshot, chosen.variable)
        self.stream.offer(
            [
                (say("All programmes"), ALL_STREAMS),
                *((name, n) for n, name in enumerate(snapshot.streams)),
            ],
            (ALL_STREAMS if lively is None else lively) if another else None,
        )
        self.stream.setVisible(len(snapshot.streams) > 1)
        with QSignalBlocker(self.slider):
            self.slider.setRange(
                0, max([DEFAULT_DEPTH, chosen.lag, *(found.tried if found else ())])
            )
            if found or another:
                self.slider.setValue(chosen.lag)
        self._draw_curves()

    def _draw_curves(self) -> None:
        if not self._shown:
            return
        (chosen, encoded), lag = self._shown, self.slider.value()
        snapshot, calendar = chosen.snapshot, chosen.snapshot.calendar
        stream = None if self.stream.value == ALL_STREAMS else self.stream.value
        lines = line_up(snapshot, encoded, lag, stream, trends=not self._flat.isChecked())
        sign = -1 if chosen.found and chosen.found.direction < 0 else 1
        self._span.setText(str(say("Shift by {span}", span=calendar.span(lag))))
        self.pin.setEnabled(lag != chosen.factor.pinned_lag)
        chart = self.curves
        chart.begin(calendar.words.title, say("From its average"), calendar.label)
        chart.line(snapshot.target_name, lines.periods, lines.target, 0, dots=True)
        factor = chosen.factor.name
        name = say("{factor}, upside down", factor=factor) if sign < 0 else factor
        chart.line(name, lines.periods, sign * lines.factor, 1, dots=True)
        chart.line(
            say("Not observed"), lines.periods, sign * lines.supplied, 6, dashed=True, dots=True
        )
        # The axis stays still while the slider moves.
        chart.plotItem.setXRange(lines.periods[0], lines.periods[-1])

    def _pin(self) -> None:
        if self._shown:
            name = self._shown[0].factor.name
            self._session.edit_factor(say("pin a lag"), name, pinned_lag=self.slider.value())
