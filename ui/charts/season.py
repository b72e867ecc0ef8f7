"""This season's curve over the past ones."""

from __future__ import annotations

from datetime import date

from PySide6.QtCore import QDate, QLocale

from core.data.applications import Applications, new_year
from core.data.arrays import Floats
from core.season.curves import Curve, curves_of
from core.season.outlook import SeasonOutlook
from core.text import say
from ui.charts.chart import Chart


def day_name(applications: Applications, year: int, day: int, with_year: bool = False) -> str:
    if not applications.dated:
        week = applications.name_of(year, day)
        return f"{year}, {week}" if with_year else str(week)
    when = date.fromordinal(max(day, 1))
    pattern = say("d MMM yyyy") if with_year else say("d MMM")
    return QLocale().toString(QDate(when.year, when.month, when.day), str(pattern))


def draw_season(chart: Chart, outlook: SeasonOutlook, at: int) -> None:
    """Draws this season over the past ones. `at` is the place of a subtotal."""
    curves, theme = curves_of(outlook, at), chart.theme
    applications, year = outlook.season.applications, outlook.snapshot.year
    # Numbered weeks are drawn as such, so that the ticks fall on them.
    start, step = (0, 1) if applications.dated else (new_year(year), 7)

    def x(curve: Curve) -> Floats:
        return (curve.days - start) / step

    chart.begin("", "", lambda at: day_name(applications, year, start + step * at))
    *earlier, last = curves.past
    for curve in earlier:
        name = say("Earlier") if curve is earlier[0] else ""
        chart.line(name, x(curve), curve.counts, theme.muted, width=1)
    chart.line(last.name, x(last), last.counts, 1)
    latest, ahead, fan = curves.latest, curves.ahead, curves.fan
    dots = len(latest.days) < 40
    chart.line(latest.name, x(latest), latest.counts, theme.text, dots=dots, width=3)
    if ahead and fan:
        chart.line(ahead.name, x(ahead), ahead.counts, 0, dashed=True)
        chart.band(say("80% range"), x(ahead), fan.lo80, fan.hi80, 0, alpha=75)
        chart.band(say("95% range"), x(ahead), fan.lo95, fan.hi95, 0, alpha=35)
