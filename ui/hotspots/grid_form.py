"""The form that sets the map's bounds, its grid and the day's segments."""

from __future__ import annotations

import re
from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from core.errors import InputError
from core.hotspots.grid import MapGrid
from core.text import say
from ui.widgets.controls import Counter, DecimalBox
from ui.widgets.form_dialog import FormDialog

_HINT = say("Events outside the bounds, and before the first segment of the day, are left out.")


class GridForm(FormDialog):
    def __init__(self, parent: QWidget, grid: MapGrid, use: Callable[[MapGrid], None]) -> None:
        super().__init__(parent, say("Grid and segments"), _HINT)
        self._use, self.bounds = use, list[DecimalBox]()
        sides = (
            say("South, degrees"),
            say("West, degrees"),
            say("North, degrees"),
            say("East, degrees"),
        )
        for side, degrees in zip(sides, grid.bounds, strict=True):
            field = DecimalBox(side, -180, 180, decimals=5)
            field.setSingleStep(0.001)
            field.setValue(degrees)
            self.form.addRow(str(side), field)
            self.bounds.append(field)
        self.rows, self.columns = (
            Counter(n, 1, 200, lambda _: None) for n in (say("Rows"), say("Columns"))
        )
        for counter, value in ((self.rows, grid.rows), (self.columns, grid.columns)):
            counter.show_value(value)
            self.form.addRow(counter.accessibleName(), counter)
        self.segments = QLineEdit(", ".join(map(str, grid.segments)))
        self.form.addRow(str(say("Segments begin at")), self.segments)

    def apply(self) -> None:
        hours = re.split(r"[;,\s]+", self.segments.text().replace(":00", "").strip(";, "))
        if not all(map(str.isdecimal, hours)):
            raise InputError(say("Type the hours at which the segments begin, such as 7, 12, 18."))
        south, west, north, east = (field.value() for field in self.bounds)
        size = self.rows.value(), self.columns.value()
        self._use(MapGrid((south, west, north, east), *size, tuple(map(int, hours))))
