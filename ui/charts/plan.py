"""One figure of the plan over time."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from core.data.arrays import Floats
from core.forecasting.forecast import Band
from core.planning.plan import Plan
from core.planning.subtotals import LineFigures, OutlineRow
from core.planning.wording import title_of
from core.project.planning import Figure
from core.text import say
from ui.charts.chart import Chart

_RANGE = say("80% range")


def draw_plan(
    chart: Chart, plan: Plan, figure: Figure, line: OutlineRow, shown: LineFigures, place: int
) -> None:
    """One line of a table. Intake is drawn after its history, the other figures as bars."""
    calendar, periods = plan.forecast.calendar, plan.periods
    point, low, high = (edge[place] for edge in shown.band.figures[:3])
    modelled, name = shown.modelled[place], say("Plan: {name}", name=line.name)
    chart.begin(calendar.words.title, title_of(plan, figure), calendar.label)
    if figure == "intake":
        past, history, estimated = plan.history(line.streams if line.path else None)
        guessed = np.where(estimated, history, np.nan)
        chart.line(
            say("Actual"), past, np.where(estimated, np.nan, history), chart.theme.text, dots=True
        )
        chart.line(say("Estimated"), past, guessed, chart.theme.muted, dashed=True, dots=True)
        if np.isfinite(history[-1]):
            periods = range(periods.start - 1, periods.stop)
            point, low, high, modelled = (
                np.append(history[-1], values) for values in (point, low, high, modelled)
            )
        chart.line(name, periods, point, 0, dots=True)
        chart.band(_RANGE, periods, low, high, 0)
    else:
        chart.bars(name, periods, point, 0, width=0.5)
        chart.whiskers(_RANGE, periods, low, high)
    if not np.array_equal(point, modelled):
        chart.line(say("Model"), periods, modelled, 1, dashed=True, dots=True)


def draw_scenarios(chart: Chart, plans: Sequence[Plan], figure: Figure, totals: Floats) -> None:
    """Draws a line for each plan. The baseline comes first."""
    calendar = plans[0].forecast.calendar
    chart.begin(calendar.words.title, title_of(plans[0], figure), calendar.label)
    for place, (plan, total) in enumerate(zip(plans, totals, strict=True)):
        chart.line(
            plan.title, plan.periods, total, _colour(chart, place), dashed=not place, dots=True
        )


def draw_range(chart: Chart, plan: Plan, band: Band, place: int) -> None:
    chart.band(_RANGE, plan.periods, band.lo80[0], band.hi80[0], _colour(chart, place), alpha=35)


def _colour(chart: Chart, place: int) -> int | str:
    return place - 1 if place else chart.theme.muted
