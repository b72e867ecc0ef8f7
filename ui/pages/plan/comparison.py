"""Scenarios side by side: the difference in a sentence, a chart and a table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from core.data.scopes import Scopes
from core.planning.plan import Plan
from core.planning.wording import against_baseline, title_of
from core.project.planning import Figure
from core.text import say
from ui.charts.chart import Chart
from ui.charts.plan import draw_range, draw_scenarios
from ui.pages.plan.base import decimals_of, scope_choices
from ui.widgets.controls import Picker, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn
from ui.widgets.text import label, number

# A range needs every path worked out, so it is drawn once the lever has rested this long.
_REST_MS = 250


class Comparison(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.figure = Picker(say("Figure to compare"), lambda _: self._draw())
        self.scope = Picker(say("Part to compare"), lambda _: self._draw())
        self.verdict = label(role="heading")
        self.chart, self.totals = (
            Chart(say("Scenarios side by side")),
            TableView(say("Totals"), stretch=0),
        )
        self._plans: Sequence[Plan] = ()
        self._chosen = 0
        self._streams: Scopes | None = None
        self._rest = QTimer(self, singleShot=True)
        # The figures that lead up to the chosen one. One is worked out at a time, between events.
        self._ahead: list[Figure] = []
        self._rest.timeout.connect(self._draw_range)
        pickers = row(label(say("Compare"), wrap=False), (self.figure, 2), (self.scope, 3))
        self.setLayout(column(self.verdict, pickers, (self.chart, 3), (self.totals, 2)))

    def compare(self, plans: Sequence[Plan], chosen: int, figure: Figure | None = None) -> None:
        """Shows these plans side by side. The baseline comes first."""
        self._plans, self._chosen, baseline = plans, chosen, plans[0]
        self.figure.offer(((title_of(baseline, one), one) for one in baseline.given), figure)
        if plans[chosen].streams is not self._streams:
            self._streams = plans[chosen].streams
            self.scope.offer(scope_choices(self._streams))
        waiting = say("Move a lever on the left to begin a scenario.")
        told = against_baseline(plans[chosen], baseline, number) if chosen else waiting
        # A word joiner keeps a sign on the line of its amount.
        self.verdict.setText(str(told).replace("+", "+\u2060"))
        self._draw()

    def _draw(self) -> None:
        plans, figure, scope = self._plans, self.figure.value, self.scope.value
        totals = np.array(
            [
                plan.planned.by_stream(figure)[plan.streams.rows(scope), :, 0].sum(axis=0).round(8)
                for plan in plans
            ]
        )
        draw_scenarios(self.chart, plans, figure, totals)
        self._ahead = list(plans[0].given[: plans[0].given.index(figure)])
        self._rest.start(_REST_MS)
        decimals, labels = decimals_of(plans[0], figure), plans[0].labels
        changes = np.append(np.nan, (totals - totals[0])[1:, -1])
        heading = say("Against the baseline,\n{span}", span=labels[-1])
        self.totals.show_columns(
            [
                TableColumn(say("Scenario"), [plan.title for plan in plans]),
                *(TableColumn(text, totals[:, step], decimals) for step, text in enumerate(labels)),
                *[TableColumn(heading, changes, decimals, signed=True)] * (len(plans) > 1),
            ]
        )

    def _draw_range(self) -> None:
        plan = self._plans[self._chosen]
        if self.isVisible() and self._ahead:
            plan.sample_paths.total(self._ahead.pop(0))
            self._rest.start(0)
        elif self.isVisible():
            band = plan.figures[self.figure.value].summed([plan.streams.rows(self.scope.value)])
            draw_range(self.chart, plan, band, self._chosen)
