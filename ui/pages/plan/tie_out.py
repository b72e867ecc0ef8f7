"""Last year by the plan's own arithmetic, beside the office's figures, and the bridge from it."""

from __future__ import annotations

import numpy as np

from core.errors import InputError
from core.planning.plan import TITLES, Plan
from core.planning.tie_out import TieOut, bridge, tie_out
from core.project.ledger import StatedFigure
from core.project.planning import LARGEST_AMOUNT, Figure
from core.text import Text, say
from ui.pages.base import AfterRun
from ui.pages.plan.base import Plans, Tab, decimals_of
from ui.widgets.controls import Picker, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn, TableEdit
from ui.widgets.text import label, typed_number


class TieOutTab(Tab):
    title = say("From last year")

    def __init__(self, plans: Plans) -> None:
        super().__init__(plans)
        self.heading = label(role="heading")
        self.table = TableView(say("Last year"), self._state, stretch=4)
        self.figure = Picker(say("Figure"), lambda _: self.draw())
        self.bridge = TableView(say("From last year"))
        hint = say("Type the figures that you know. One that does not tie out becomes a question.")
        content = column(
            self.heading,
            label(hint, "hint"),
            (self.table, 1),
            row(label(say("What changes it"), "heading", False), self.figure, None),
            (self.bridge, 1),
        )
        self._after_run = AfterRun(self.session, content)
        self.setLayout(column(self._after_run))

    def draw(self) -> None:
        self._after_run.results()
        if not (plan := self.plans.get()):
            return
        lines, period = tie_out(plan), _last_period(plan)
        self.heading.setText(str(say("{period} by the plan's own arithmetic", period=period)))
        gaps = [line.gap if np.isfinite(line.gap) else np.nan for line in lines]
        worked_out, stated = np.transpose(
            [np.round([x.worked_out, x.stated], decimals_of(plan, x.figure)) for x in lines]
        )
        self.table.show_columns(
            [
                TableColumn(say("Figure"), [TITLES[line.figure] for line in lines]),
                TableColumn(say("Worked out"), worked_out),
                TableColumn(say("Your figure"), stated, editable=True),
                TableColumn(
                    say("Difference"),
                    gaps,
                    1,
                    percent=True,
                    signed=True,
                    mark=lambda at: Mark("warning") if lines[at].notable else None,
                ),
                TableColumn(say("Source"), [_source(line) for line in lines]),
            ]
        )
        self.figure.offer((TITLES[figure], figure) for figure in plan.given)
        self._draw_bridge(plan, self.figure.value)

    def _draw_bridge(self, plan: Plan, figure: Figure) -> None:
        steps, own = bridge(plan, figure), plan.figures[figure]
        last = np.full(len(plan.periods), own.last.sum())
        table = np.array([last, *(step.change for step in steps), own.planned.sum(axis=0)])
        names = [_last_period(plan), *(step.cause for step in steps), say("Plan")]

        def mark(at: int) -> Mark | None:
            return Mark("strong") if at in (0, len(names) - 1) else None

        columns = [
            TableColumn(
                period,
                values,
                decimals_of(plan, figure),
                mark=mark,
                signed=range(1, len(steps) + 1),
            )
            for period, values in zip(plan.labels, table.T, strict=True)
        ]
        self.bridge.show_columns([TableColumn(say("Cause"), names, mark=mark), *columns])

    def _state(self, edits: list[TableEdit]) -> None:
        if not (plan := self.plans.get()):
            return
        lines, period = tie_out(plan), _last_period(plan)
        stated = {(one.figure, one.period): one.value for one in self.session.project.stated}
        for edit in edits:
            key, value = (lines[edit.row].figure, period), typed_number(edit.text)
            if value is not None and not 0 <= value <= LARGEST_AMOUNT:
                raise InputError(say("A total cannot be below zero, or so large."))
            stated.pop(key, None)
            stated |= {} if value is None else {key: value}
        figures = [StatedFigure(figure=f, period=p, value=v) for (f, p), v in stated.items()]
        self.session.edit(say("type last year's figure"), stated=figures)


def _source(line: TieOut) -> Text:
    return say("{source}. The plan keeps to it.", source=line.source) if line.kept else line.source


def _last_period(plan: Plan) -> str:
    return plan.forecast.calendar.label(plan.forecast.origin)
