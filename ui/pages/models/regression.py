"""The lagged regression's report."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtWidgets import QTabWidget, QWidget

from core.data.periods import Calendar
from core.models.catalogue import REGRESSION
from core.models.reports import RegressionReport
from core.models.training_table import shifted_name
from core.results import Outlook
from core.text import Message, joined, say
from ui.charts.chart import Chart
from ui.pages.lags.exporting import export_button
from ui.session import Session
from ui.widgets.controls import column, holder, row
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn
from ui.widgets.text import label, number


class RegressionTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.summary, self.parts = label(), QTabWidget()
        self.coefficients = TableView(say("Coefficients"), stretch=0)
        self.decisions = TableView(say("How the lag vector was reached"), stretch=0)
        self.left = TableView(say("Factors that left"), stretch=1)
        self.by_fit, self.by_period = (
            Chart(say("Residuals against fitted changes")),
            Chart(say("Residuals over time")),
        )
        self.parts.addTab(self.coefficients, str(say("Coefficients")))
        self.parts.addTab(holder(row(self.decisions, self.left)), str(say("Steps")))
        self.parts.addTab(holder(row(self.by_fit, self.by_period)), str(say("Residuals")))
        self.export = export_button(
            session,
            lambda: (self._outlook.forecast.target, self._outlook.lags, self._report),
        )
        terms = say(
            "It explains the target's change from one period to the next. Where both are "
            "logarithms, a coefficient is the per cent that follows one per cent. Errors are "
            "clustered by period, since programmes share their shocks. P-values after a search "
            "flatter: the same data chose the lags and the inputs, so chance is likelier than "
            "p says."
        )
        self._content = holder(column((self.parts, 1), label(terms, "hint")))
        self.setLayout(column(row((self.summary, 1), self.export), (self._content, 1000), None))

    def draw(self, outlook: Outlook) -> None:
        run = outlook.backtest.run(REGRESSION)
        self._outlook, self._report = outlook, run.regression
        for widget in (self._content, self.export):
            widget.setVisible(bool(run.regression))
        if not (report := run.regression):
            self.summary.setText(str(run.refusal or ""))
            return
        self.summary.setText(str(_summary(report)))
        terms = report.coefficients
        self.coefficients.show_columns(
            [
                TableColumn(say("Input"), [c.name for c in terms]),
                TableColumn(say("Coefficient"), [c.value for c in terms], 4),
                TableColumn(say("Standard error"), [c.error for c in terms], 4),
                TableColumn("t", [c.t for c in terms], 2),
                TableColumn("p", [c.p for c in terms], 4),
                TableColumn(say("95% from"), [c.low for c in terms], 4),
                TableColumn(say("95% to"), [c.high for c in terms], 4),
            ]
        )
        tip = say("On periods held out in turn, over that of “no change”.")
        self.decisions.show_columns(
            [
                TableColumn(say("Decision"), [step.what for step in report.decisions]),
                TableColumn(
                    say("Held-out\nerror"), [s.error for s in report.decisions], 3, tip=tip
                ),
            ]
        )
        self.left.show_columns(
            [
                TableColumn(say("Factors that left"), [name for name, _ in report.left]),
                TableColumn(say("Why"), [reason for _, reason in report.left]),
            ]
        )
        self._draw_residuals(report, outlook.forecast.calendar)

    def _draw_residuals(self, report: RegressionReport, calendar: Calendar) -> None:
        residuals, periods = report.rows.outcomes - report.fitted, report.rows.periods
        self.by_fit.begin(say("Fitted change"), say("Residual"))
        self.by_fit.points(report.fitted, residuals)
        self.by_period.begin(calendar.words.title, say("Residual"), calendar.label)
        self.by_period.points(periods, residuals)
        distinct, place = np.unique(periods, return_inverse=True)
        means = np.bincount(place, residuals) / np.bincount(place)
        self.by_period.line(say("Mean"), distinct, means, 1)
        for chart in (self.by_fit, self.by_period):
            chart.rule(0)


def _summary(report: RegressionReport) -> Message:
    vector = joined((shifted_name(name, lag) for name, lag in report.vector), ", ")
    return joined(
        [
            say("Lag vector: {vector}.", vector=vector)
            if report.vector
            else say("No factor stayed in the regression."),
            say(
                "On {rows} rows of the delay line, R² = {share}.",
                rows=number(len(report.fitted)),
                share=number(report.r_squared, 3) or "–",
            ),
            say("F = {f}, p = {p}.", f=number(report.f, 2), p=number(report.f_p, 4))
            if math.isfinite(report.f + report.f_p)
            else None,
        ]
    )
