"""One day and segment of a week: its heat map, what happened, and the top places."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtWidgets import QSlider, QWidget

from core.data.arrays import Floats
from core.hotspots.evaluation import Hotspots, Week, top_places
from core.hotspots.grid import WEEK, MapGrid
from core.text import Text, say
from ui.charts.axes import listed
from ui.charts.chart import Chart
from ui.widgets.controls import Picker, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn
from ui.widgets.text import label, number


class MapsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.week = Picker(say("Week"), lambda _: self._draw())
        self.week.setMinimumContentsLength(24)
        self.day, self.segment = self._slider(say("Day")), self._slider(say("Segment of the day"))
        self.day.setMaximum(WEEK - 1)
        self.when = label(role="heading", wrap=False)
        self.when.setMinimumWidth(30 * self.fontMetrics().averageCharWidth())
        self.forecast, self.beside = Chart(say("Forecast map")), Chart(say("What happened"))
        self.places = TableView(say("Top places"))
        sliders = (
            label(say("Day"), wrap=False),
            self.day,
            label(say("Segment"), wrap=False),
            self.segment,
        )
        self.setLayout(
            column(
                row(self.week, *sliders, (self.when, 1)),
                (row((self.forecast, 4), (self.beside, 4), (self.places, 3)), 1),
            )
        )
        self._found: Hotspots | None = None

    def show_weeks(self, found: Hotspots) -> None:
        self._found = None
        tests = [(say("Test: week from {day}", day=week.days[0]), week) for week in found.past]
        self.week.offer([(say("Next week"), found.coming), *tests], found.coming)
        self.segment.setMaximum(len(found.grid.segments) - 1)
        peaks = found.forecast.max(axis=(2, 3))
        day, segment = divmod(int(peaks.argmax()), peaks.shape[1])
        self.day.setValue(day)
        self.segment.setValue(segment)
        self._found = found
        self._draw()

    def _slider(self, name: Text) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal, tickInterval=1)
        slider.setPageStep(1)
        slider.setAccessibleName(str(name))
        slider.setFixedWidth(170)
        slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        slider.valueChanged.connect(lambda _: self._draw())
        return slider

    def _draw(self) -> None:
        if not (found := self._found):
            return
        week: Week = self.week.value
        grid, slot = found.grid, (self.day.value(), self.segment.value())
        day = day_name(week, slot[0], f"dddd {say('d MMM')}")
        self.when.setText(f"{day}, {grid.hours(slot[1])}")
        name, other = (
            (say("A week before"), week.week_before)
            if week is found.coming
            else (say("What happened"), week.actual)
        )
        expected = week.forecasts[found.model]
        # One scale for the whole week, so that a quiet morning looks quiet.
        top = float(np.ceil(expected.max()))
        _draw_map(self.forecast, grid, say("Forecast"), expected[slot], top)
        _draw_map(self.beside, grid, name, other[slot], top)
        spots = top_places(expected[slot])
        self.places.show_columns(
            [
                TableColumn(say("Latitude"), [grid.latitude(spot.row) for spot in spots], 4),
                TableColumn(say("Longitude"), [grid.longitude(spot.column) for spot in spots], 4),
                TableColumn(say("Events"), [spot.events for spot in spots], 1),
                TableColumn(say("Share"), [spot.share for spot in spots], percent=True),
            ]
        )


def day_name(week: Week, day: int, pattern: str = "dddd") -> str:
    date = week.days[day]
    return QLocale().toString(QDate(date.year, date.month, date.day), pattern)


def _draw_map(chart: Chart, grid: MapGrid, name: Text, counts: Floats, top: float) -> None:
    across = listed([number(grid.longitude(column), 3) for column in range(grid.columns)])
    up = listed([number(grid.latitude(row), 3) for row in range(grid.rows)])
    chart.begin(say("Longitude"), say("Latitude"), across, up)
    chart.plotItem.invertY(False)
    chart.heat(name, counts.round(1), top=top)
    south, west, north, east = grid.bounds
    width = (east - west) / grid.columns * math.cos(math.radians((north + south) / 2))
    chart.plotItem.setAspectLocked(True, width / ((north - south) / grid.rows))
