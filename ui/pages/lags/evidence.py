"""How strongly the data speak for each factor at each lag."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from core.text import say
from ui.charts.chart import Chart
from ui.charts.lags import LagMap, draw_profile
from ui.pages.lags.choice import Chosen
from ui.widgets.controls import column, row, scrolling
from ui.widgets.text import label


class EvidenceTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.map, self.profile = LagMap(), Chart(say("Profile"))
        terms = say(
            "Evidence runs from 0, no sign of an effect, to 1; a dot marks a proven lag. "
            "Sensitivity is how much larger the error on periods held out is without the factor."
        )
        charts = scrolling(row((self.map, 4), (self.profile, 3)))
        self.setLayout(column((charts, 1), label(terms, "hint")))

    def draw(self, chosen: Chosen) -> None:
        self.map.draw(chosen.lags, chosen.lag_axis, chosen.snapshot.factors.index(chosen.variable))
        draw_profile(self.profile, chosen.found, chosen.lag_axis)
