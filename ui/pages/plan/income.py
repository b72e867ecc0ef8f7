"""The income statement for any part of the university, and posts beside the staff in post."""

from __future__ import annotations

import numpy as np

from core.exporting.listings import staffing
from core.exporting.report import last_heading
from core.planning.plan import TITLES, Plan
from core.planning.statement import amounts, range_titles, statement_lines
from core.text import Text, say
from ui.pages.base import AfterRun
from ui.pages.plan.base import Plans, Tab, scope_choices
from ui.widgets.controls import Picker, column, row
from ui.widgets.table import TableView, listing_columns
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label


class IncomeTab(Tab):
    title = say("Money and staff")

    def __init__(self, plans: Plans) -> None:
        super().__init__(plans)
        self.view = Picker(say("Table"), lambda _: self.draw())
        self.view.offer([(say("Income statement"), True), (say("Staffing"), False)])
        self.view.setMinimumContentsLength(22)
        self.scope = Picker(say("For"), lambda _: self.draw())
        self.scope.setMinimumContentsLength(28)
        self.period = Picker(say("Period"), lambda _: self.draw())
        self.table, self._hint = TableView(say("Money and staff"), stretch=0), label(role="hint")
        # Sorting would tear parts from their sums.
        self.table.view.setSortingEnabled(False)
        top = row(self.view, self.scope, self.period, (self._hint, 1))
        self._after_run = AfterRun(self.session, column(top, (self.table, 1)))
        self.setLayout(column(self._after_run))

    def draw(self) -> None:
        self._after_run.results()
        if not (plan := self.plans.get()):
            return
        self.scope.offer(scope_choices(plan.streams))
        self.period.offer((text, step) for step, text in enumerate(plan.labels))
        self.scope.setVisible(self.view.value)
        self.period.setVisible(not self.view.value)
        if self.view.value:
            columns, lacking = self._statement(plan), say("Enter tuition to get revenue.")
        else:
            posts = "posts" in plan.given
            columns = listing_columns(staffing(plan, self.period.value)) if posts else []
            lacking = say(
                "Enter the students per post, or teaching hours and their norm, to get posts."
            )
        self._hint.setText("" if columns else str(lacking))
        self.table.show_columns(columns)

    def _statement(self, plan: Plan) -> list[TableColumn]:
        if not (lines := statement_lines(plan)):
            return []
        part = [plan.streams.rows(self.scope.value)]
        band = plan.figures[lines[-1].figure].summed(part)
        ends = (np.append(np.nan, edge[0]) for edge in (band.lo80, band.hi80))
        table = np.array([*(amounts(plan, line, part)[0] for line in lines), *ends])

        def mark(at: int) -> Mark | None:
            return (
                Mark("muted") if at >= len(lines) else Mark("strong") if lines[at].is_sum else None
            )

        names = [*(line.title for line in lines), *range_titles(TITLES[lines[-1].figure])]
        headings: list[Text] = [last_heading(plan)]
        headings += (say("{period} plan", period=period) for period in plan.labels)
        years = zip(headings, table.T, strict=True)
        return [
            TableColumn(plan.resolved.inputs.norms.currency or say("Figure"), names, mark=mark),
            *(TableColumn(year, values, 0, mark=mark) for year, values in years),
        ]
