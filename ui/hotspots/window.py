"""From a list of events to next week's heat maps."""

from __future__ import annotations

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu, QPushButton, QTabWidget, QWidget

from core.errors import InputError
from core.files import Guard
from core.hotspots.catalogue import HOTSPOT, MAP_MODELS, NETWORK
from core.hotspots.evaluation import MAP_RECIPE, Hotspots, forecast_hotspots, top_places
from core.hotspots.event_grid import bounds_around, count_events, square_cells
from core.hotspots.events import Events, read_events
from core.hotspots.exports import KINDS, export_hotspots
from core.hotspots.grid import MapGrid
from core.project.project import Project
from core.project.study import Study
from core.text import Message, joined, say
from ui import dialogs
from ui.folders import RESOURCES
from ui.hotspots.accuracy import AccuracyTab, verdict
from ui.hotspots.grid_form import GridForm
from ui.hotspots.maps import MapsTab
from ui.importing.opening import WORKBOOKS
from ui.manual import Manual
from ui.pages.models.search import SettingsSearch
from ui.pages.models.settings import ModelSettings
from ui.session import Session
from ui.widgets.controls import Picker, button, column, holder, row
from ui.widgets.message_bar import MessageBar
from ui.widgets.text import label, number
from ui.widgets.work_bar import WorkBar

_WEEKS_TESTED = 2
_WELCOME = say(
    "Open a list of events, each with a time, a latitude and a longitude, to "
    "see where next week's crowds will be."
)


class HotspotsWindow(QMainWindow):
    # Set whenever the session is open.
    _events: Events
    _grid: MapGrid

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._guard = Guard()
        self.setWindowTitle(str(say("Hotspots - Intake Planner")))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.size())
        # Its own session and worker, so that the admissions work goes on untouched.
        self.session = session = Session(self)
        self.found: Hotspots | None = None
        self.messages, self.answer, self.notes = (
            MessageBar(),
            label(role="answer"),
            label(role="hint"),
        )
        self.open = button(say("Open events…"), self._choose_file)
        self.example = button(
            say("Open the example"), partial(self.read, RESOURCES / "footfall.xlsx")
        )
        self.grid = button(
            say("Grid and segments…"), lambda: GridForm(self, self._grid, self._count).open()
        )
        self.model = Picker(
            say("Model"), lambda name: session.edit_recipe(say("choose a model"), model=name)
        )
        self.model.offer([(model.title, name) for name, model in MAP_MODELS.items()])
        self.model.setMinimumContentsLength(20)
        self.settings = button(
            say("Settings…"), lambda: ModelSettings(self, session, [NETWORK]).open()
        )
        self.search = button(
            say("Search…"), lambda: SettingsSearch(self, session, [NETWORK]).open()
        )
        self.run, self.exports = button(say("Run"), self._run, primary=True), self._export_menu()
        self.maps, self.accuracy, self.tabs = MapsTab(), AccuracyTab(), QTabWidget()
        self.tabs.addTab(self.maps, str(say("Maps")))
        self.tabs.addTab(self.accuracy, str(say("Accuracy")))
        choices = (self.grid, self.model, self.settings, self.search, self.run)
        content = column(
            self.messages,
            row(self.open, self.example, None, *choices, self.exports),
            self.answer,
            self.notes,
            (self.tabs, 1000),
            None,
        )
        content.setContentsMargins(16, 14, 16, 2)
        self.setCentralWidget(holder(content))
        self.work = WorkBar(session.tasks, self.statusBar())
        QShortcut("F5", self, self.run.click)
        QShortcut("Esc", self, session.tasks.cancel)
        QShortcut("F1", self, lambda: Manual(self).open_at(page="hotspots"))
        session.problem.connect(self.messages.show_problem)
        session.changed.connect(partial(self._show, None))
        session.tasks.busy_changed.connect(self._enable)
        self._show(None)

    def read(self, path: Path) -> None:
        def use(events: Events) -> None:
            try:
                self._count(square_cells(bounds_around(events)), events)
                self._guard.paths = (path,)
            except InputError as error:
                self.messages.show_problem(str(error))

        self.session.compute(say("Reading"), read_events, path, then=use)

    def export(self, suffix: str) -> None:
        name, session = (
            str(say("{events} hotspots", events=self._events.name)) + suffix,
            self.session,
        )
        if path := dialogs.file_to_save(
            self, str(say("Export the hotspots")), name, str(KINDS[suffix])
        ):
            saved = partial(self.messages.show_notice, say("Saved {file}", file=str(path)))
            session.compute(
                say("Saving"), export_hotspots, path, self.found, then=lambda _: saved()
            )

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.tasks.stop()

    def changeEvent(self, event: QEvent) -> None:
        # Charts take their colours when they are drawn.
        if event.type() == QEvent.Type.PaletteChange and self.centralWidget():
            self._show(self.found)

    def _export_menu(self) -> QPushButton:
        exports, menu = QPushButton(str(say("Export"))), QMenu(self)
        for suffix, kind in KINDS.items():
            menu.addAction(f"{kind}…", partial(self.export, suffix))
        exports.setMenu(menu)
        return exports

    def _choose_file(self) -> None:
        if path := dialogs.file_to_open(
            self,
            str(say("Open events")),
            str(say("Tables ({patterns});;All files (*)", patterns=WORKBOOKS)),
        ):
            self.read(path)

    def _count(self, grid: MapGrid, events: Events | None = None) -> None:
        panel, notes = count_events(events or self._events, grid)
        self._events, self._grid = events or self._events, grid
        first, last = (
            date.fromisoformat(panel.calendar.label(p)) for p in (panel.start, panel.periods[-1])
        )
        read = say(
            "{name}: {first} to {last}, on {rows} by {columns} cells.",
            name=self._events.name,
            first=first,
            last=last,
            rows=grid.rows,
            columns=grid.columns,
        )
        self.notes.setText(str(joined([read, *notes])))
        recipe = self.session.recipe if self.session.is_open else MAP_RECIPE
        self.session.open(Study(Project(recipe=recipe), panel))

    def _run(self) -> None:
        inputs = self.session.study.panel, self._grid, self.session.recipe, _WEEKS_TESTED
        self.session.compute(say("Starting"), forecast_hotspots, *inputs, then=self._show)

    def _show(self, found: Hotspots | None) -> None:
        self.found = found
        self.tabs.setVisible(found is not None)
        self._enable()
        if not found:
            self.answer.setText(
                str(say("Press Run to forecast next week.") if self.session.is_open else _WELCOME)
            )
            return
        self.answer.setText(str(joined([_busiest(found), verdict(found)])))
        self.maps.show_weeks(found)
        self.accuracy.draw(found)
        self.tabs.setTabEnabled(1, bool(found.past))

    def _enable(self) -> None:
        """Nothing can be changed during a Run, so its result always belongs to what is shown."""
        idle = not self.session.tasks.busy
        if not idle:
            self.messages.hide()
        for control in (self.open, self.example):
            control.setEnabled(idle)
        for choice in (self.grid, self.model, self.run):
            choice.setEnabled(idle and self.session.is_open)
        for control in (self.settings, self.search):
            control.setEnabled(self.run.isEnabled() and self.model.value == HOTSPOT)
        self.exports.setEnabled(idle and self.found is not None)


def _busiest(found: Hotspots) -> Message:
    grid, spots = found.grid, top_places(found.forecast.sum(axis=(0, 1)), 1)
    if not spots:
        return say("No events are expected next week.")
    latitude, longitude = (
        number(grid.latitude(spots[0].row), 4),
        number(grid.longitude(spots[0].column), 4),
    )
    events, total = number(spots[0].events, 0), number(found.forecast.sum(), 0)
    return say(
        "Next week's busiest cell is at {latitude} / {longitude}, with {events} of {total} events.",
        latitude=latitude,
        longitude=longitude,
        events=events,
        total=total,
    )
