"""Who enters, goes on, leaves and graduates in each year, for any part of the university."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QWidget

from core.data.scopes import ALL
from core.planning.flow import StudentFlow, flow_of, survival_of
from core.planning.plan import Plan
from core.planning.wording import title_of
from core.text import Message, joined, say
from ui.charts.chart import Chart
from ui.pages.plan.base import Plans, scope_choices
from ui.widgets.controls import Picker, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label, number

_ENTER, _GO_ON = say("Enter"), say("Go on from the year before")
_GRADUATE, _LEAVE = say("Graduate at the year's end"), say("Leave without graduating")


class FlowView(QWidget):
    def __init__(self, plans: Plans) -> None:
        super().__init__()
        self._plans = plans
        self.scope = Picker(say("Programme"), lambda _: self.draw())
        self.scope.setMinimumContentsLength(24)
        self.answer, self.chart = label(), Chart(say("Flow of students"))
        self.table = TableView(say("Flow of students"), stretch=0)
        self.survival = TableView(say("Survival of each intake"), stretch=0)
        for table in (self.table, self.survival):
            table.view.setSortingEnabled(False)
        tables = column((self.table, 1), (self.survival, 1))
        self.setLayout(column(self.answer, (row((self.chart, 2), (tables, 3)), 1)))

    def draw(self) -> None:
        if not (plan := self._plans.get()):
            return
        self.scope.offer(scope_choices(plan.streams))
        flow = flow_of(plan, plan.streams.rows(self.scope.value))
        self.answer.setText(str(_told(plan, flow)))
        self._draw_chart(plan, flow)
        self._draw_table(plan, flow)
        self._draw_survival(plan, self.scope.value)

    def _draw_chart(self, plan: Plan, flow: StudentFlow) -> None:
        calendar, periods = plan.forecast.calendar, flow.periods
        self.chart.begin(calendar.words.title, title_of(plan, "students"), calendar.label)
        self.chart.bars(_GO_ON, periods, flow.going_on, 0)
        self.chart.bars(_ENTER, periods, flow.entering, 1, base=flow.going_on)
        self.chart.bars(_GRADUATE, periods, -flow.graduating, 2)
        self.chart.bars(_LEAVE, periods, -flow.leaving, 3, base=-flow.graduating)

    def _draw_table(self, plan: Plan, flow: StudentFlow) -> None:
        lines = {
            _GO_ON: flow.going_on,
            _ENTER: flow.entering,
            title_of(plan, "students"): flow.students,
            _GRADUATE: flow.graduating,
            _LEAVE: flow.leaving,
        }
        lines |= {say("Join a later study year"): flow.joining} if flow.joining.any() else {}

        def mark(place: int) -> Mark | None:
            return Mark("strong") if place == 2 else None

        labels = map(plan.forecast.calendar.label, flow.periods)
        years = zip(labels, np.transpose(list(lines.values())), strict=True)
        columns = [TableColumn(period, values, 0, mark=mark) for period, values in years]
        self.table.show_columns(
            [TableColumn(say("Flow of students"), list(lines), mark=mark), *columns]
        )

    def _draw_survival(self, plan: Plan, scope: str) -> None:
        own, everyone = (survival_of(plan, plan.streams.rows(one)) for one in (scope, ALL))
        ages, calendar = np.flatnonzero(own.entered), plan.forecast.calendar

        def mark(place: int) -> Mark | None:
            return None if own.counted[ages[place]] else Mark("muted", say("An estimate."))

        intakes = [calendar.label(plan.forecast.origin - age) for age in ages.tolist()]
        columns = [
            TableColumn(say("Survival of each intake"), intakes),
            TableColumn(say("Entered"), own.entered[ages], 0),
            TableColumn(say("Still\nhere"), own.present[ages], percent=True, mark=mark),
            TableColumn(say("University:\nstill here"), everyone.present[ages], percent=True),
            TableColumn(say("Will reach\nthe last year"), own.finishing[ages], percent=True),
            TableColumn(say("University:\nwill reach it"), everyone.finishing[ages], percent=True),
        ]
        self.survival.show_columns(columns if scope else [*columns[:3], columns[4]])


def _told(plan: Plan, flow: StudentFlow) -> Message:
    told = say(
        "In {period}, {entering} enter and {going_on} go on. At its end, {graduating} graduate and "
        "{leaving} leave.",
        period=plan.labels[0],
        entering=number(round(flow.entering[1])),
        going_on=number(round(flow.going_on[1])),
        graduating=number(round(flow.graduating[1])),
        leaving=number(round(flow.leaving[1])),
    )
    assumed = say("No student is taken to leave. Enter the retention, or students by year.")
    return joined([told, assumed if plan.rests_on_nobody_leaving() else None])
