"""How the last weeks' forecasts fared: in all, by weekday and by segment."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from core.hotspots.catalogue import MAP_MODELS
from core.hotspots.evaluation import Hotspots
from core.hotspots.grid import WEEK
from core.text import Message, say
from ui.charts.axes import listed
from ui.charts.chart import Chart
from ui.hotspots.maps import day_name
from ui.widgets.controls import column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn
from ui.widgets.text import number


class AccuracyTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table = TableView(say("Accuracy"), stretch=0)
        self.by_day, self.by_segment = (
            Chart(say("Error by weekday")),
            Chart(say("Error by segment")),
        )
        self.setLayout(column((row(self.by_day, self.by_segment), 3), (self.table, 1)))

    def draw(self, found: Hotspots) -> None:
        errors = found.errors()
        titles = [MAP_MODELS[name].title for name in errors]
        tip = say("The usual miss for one cell and segment, in events.")
        overall = TableColumn(say("RMSE"), [float(error) for error in errors.values()], 2, tip=tip)
        self.table.show_columns([TableColumn(say("Model"), titles), overall])
        days = [day_name(found.coming, day, "ddd") for day in range(WEEK)]
        hours = [f"{hour}:00" for hour in found.grid.segments]
        for chart, axis, names, over in (
            (self.by_day, say("Weekday"), days, 1),
            (self.by_segment, say("Segment, from"), hours, 0),
        ):
            chart.begin(axis, say("RMSE"), listed(names))
            for colour, own in enumerate(found.errors((over,)).values()):
                chart.line(titles[colour], range(len(names)), own, colour, dots=True)


def verdict(found: Hotspots) -> Message:
    errors = found.errors()
    if not errors:
        return say("There are too few weeks to test this forecast.")
    own = float(errors.pop(found.model))
    rival = min(errors, key=lambda name: float(errors[name]))
    return say(
        "In the last {days} days it missed a cell by {own} events; {rival} missed by {other}.",
        days=WEEK * len(found.past),
        own=number(own, 2),
        rival=MAP_MODELS[rival].title,
        other=number(float(errors[rival]), 2),
    )
