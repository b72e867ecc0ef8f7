"""The perceptron for the analyst: its diagram, the structure search and the reduction."""

from __future__ import annotations

from PySide6.QtWidgets import QTabWidget, QWidget

from core.models.reports import PerceptronReport
from core.results import Outlook
from core.text import joined, say
from ui.charts.network import NetworkDiagram
from ui.widgets.controls import Picker, column, holder, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label, number


class PerceptronTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.model = Picker(say("Network"), lambda _: self.draw(self._outlook))
        self.model.setMinimumContentsLength(22)
        self.summary, self.diagram, self._steps = label(), NetworkDiagram(), QTabWidget()
        self.search = TableView(say("Structure search"))
        self.reduction = TableView(say("Reduction"), stretch=0)
        self._steps.addTab(self.search, str(say("Structure search")))
        self._steps.addTab(self.reduction, str(say("Reduction")))
        terms = say(
            "The figure and the shade of an input show its sensitivity: how many times larger the "
            "error is without it. Errors are over that of “no change”. A network learns on the "
            "training periods, is stopped and ranked on the control ones, and is only graded on "
            "the test ones. S.D. ratio: the spread of its test errors over that of the changes."
        )
        self._content = holder(
            column((row((self.diagram, 1), (self._steps, 1)), 1), label(terms, "hint"))
        )
        self.setLayout(column(row(self.model, (self.summary, 1)), (self._content, 1000), None))

    def draw(self, outlook: Outlook) -> None:
        self._outlook, calendar = outlook, outlook.forecast.calendar
        runs = [run for run in outlook.backtest.runs if run.perceptron]
        runs.sort(key=lambda run: run.model != outlook.forecast.model)
        self.model.offer([(run.title, run.model) for run in runs])
        for widget in (self.model, self._content):
            widget.setVisible(bool(runs))
        if not (report := outlook.backtest.run(self.model.value).perceptron if runs else None):
            self.summary.setText(str(say("There is too little history to train a perceptron.")))
            return
        rows = report.rows
        trained = say(
            "A {inputs}-{hidden}-1 network, trained on {rows} rows of the delay line up to {last}.",
            inputs=len(rows.names),
            hidden=report.hidden,
            rows=number(len(rows.streams)),
            last=calendar.label(rows.periods.max()),
        )
        more = say("For the structure search, forecast with “Perceptron, searched”.")
        self.summary.setText(str(joined([trained, None if report.search else more])))
        self.diagram.draw(rows.names, report.sensitivities, report.hidden)
        self._steps.setVisible(bool(report.search or report.reduction))
        self._steps.setTabVisible(0, bool(report.search))
        self._steps.setTabVisible(1, bool(report.reduction))
        self._fill_steps(report)

    def _fill_steps(self, report: PerceptronReport) -> None:
        def best(place: int) -> Mark | None:
            return None if place else Mark("strong")

        tried, steps = report.search, report.reduction
        self.search.show_columns(
            [
                TableColumn(say("Hidden\nunits"), [one.hidden for one in tried], mark=best),
                TableColumn(say("Training\nerror"), [one.training for one in tried], 3, mark=best),
                TableColumn(say("Control\nerror"), [one.control for one in tried], 3, mark=best),
                TableColumn(say("Test\nerror"), [one.test for one in tried], 3, mark=best),
                TableColumn(say("S.D.\nratio"), [one.sd_ratio for one in tried], 3, mark=best),
            ]
        )
        self.reduction.show_columns(
            [
                TableColumn(say("Decision"), [step.what for step in steps]),
                TableColumn(say("Control\nerror"), [step.error for step in steps], 3),
            ]
        )
