"""One column's figures by programme and period, which can be corrected, and their chart."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from core.data.panel import Variable
from core.data.periods import Calendar
from core.data.statuses import STATUS_NAMES, Status
from core.errors import InputError
from core.project.corrections import cell_of, with_corrections, without_corrections
from core.project.kinds import HEADCOUNTS
from core.project.meaning.answering import with_status
from core.project.questions import Question
from core.project.sources import Correction
from core.text import Message, say
from ui.charts.chart import Chart
from ui.session import Session
from ui.theme import colours
from ui.widgets.controls import Picker, button, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn, TableEdit
from ui.widgets.text import label, typed_number

_EVERY = say("All programmes")
# With more periods than this, and fewer programmes, the periods run down.
_MOST_ACROSS = 60


class ValuesTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._doubts: dict[tuple[str, str, int], Message] = {}
        self._corrected: set[tuple[str, str | None, int]] = set()
        self._periods, self._down, self._lead, self._target = range(0), False, 1, ""
        self.variable = Picker(say("Column to show"), lambda _: self._show())
        self.table, self.chart = (
            TableView(say("Figures"), edit=self._correct),
            Chart(say("Over time")),
        )
        self.restore = button(say("Restore the workbook's value"), self._restore)
        self.status = Picker(say("What the selected figures mean"), self._set_status)
        self.status.setMinimumContentsLength(20)
        self.origin = label(role="hint")
        self.origin.setMinimumWidth(1)
        self.origin.setMaximumHeight(2 * self.fontMetrics().lineSpacing())
        self.table.search.show()
        self.table.search.setMaximumWidth(200)
        halves = QSplitter(Qt.Orientation.Vertical)
        for part in (self.table, self.chart):
            halves.addWidget(part)
        halves.setSizes([620, 380])
        halves.setChildrenCollapsible(False)
        tools = row(
            label(say("Show"), "hint"),
            self.variable,
            self.table.search,
            (self.origin, 1),
            self.status,
            self.restore,
        )
        self.variable.setMinimumContentsLength(22)
        self.setLayout(column(tools, (halves, 1)))
        self.table.view.selectionModel().currentChanged.connect(self._follow)

    def forget(self) -> None:
        self._target = ""
        self.table.search.clear()
        self.table.view.setCurrentIndex(QModelIndex())

    def refresh(self, doubts: Sequence[Question]) -> None:
        study = self._session.study
        self._doubts = {one.cell: one.message for one in doubts if one.cell}
        self._corrected = {cell_of(one, study.register) for one in study.project.corrections}
        target = next(reversed(study.project.recipe.targets), study.figures.names[0])
        self.variable.offer(study.figures.names, None if target == self._target else target)
        self._target = target
        self._show()

    def go_to(self, variable: str, stream: int, period: int) -> None:
        self.variable.pick(variable)
        self.table.search.clear()
        step = period - self._periods.start
        self.table.select(*((step, stream + 1) if self._down else (stream, step + self._lead)))
        self.table.setFocus()

    @property
    def _variable(self) -> Variable:
        return self._session.study.figures.variable(self.variable.value)

    @property
    def _streams(self) -> tuple[str, ...]:
        streams = self._session.study.figures.streams
        return streams if any(streams) and len(self._variable.values) == len(streams) else ()

    def _show(self) -> None:
        panel, recipe, variable = self._session.study.figures, self._session.recipe, self._variable
        filled = panel.periods_with(variable.name) + [
            period
            for name, _, period in self._corrected
            if name == variable.name and period in panel.periods
        ]
        first, last = min(filled, default=panel.start), max(filled, default=panel.start)
        # Room for what is decided already, such as next year's fee or a year with no intake.
        ends = (self._session.study.panel.periods_with(name)[-1:] for name in recipe.targets)
        last = max([last, *(period + recipe.horizon for end in ends for period in end)])
        self._periods = range(first, last + 1)
        values = np.full((len(variable.values), len(self._periods)), np.nan)
        known = variable.values[:, first - panel.start : last + 1 - panel.start]
        values[:, : known.shape[1]] = known
        self._values = values
        names = self._streams or (_EVERY if any(panel.streams) else variable.name,)
        self._down = len(self._periods) > max(_MOST_ACROSS, len(names))
        figures = partial(TableColumn, editable=True, names=variable.categories)
        if self._down:
            columns = [
                TableColumn(panel.calendar.words.title, _labels(panel.calendar, self._periods))
            ]
            self._lead = 1
            columns += [
                figures(name, values[u], mark=partial(self._mark, u))
                for u, name in enumerate(names)
            ]
        else:
            columns = [TableColumn(say("Programme") if any(panel.streams) else "", names)]
            columns += (
                [TableColumn(say("Faculty"), panel.faculties)]
                if self._streams and any(panel.faculties)
                else []
            )
            self._lead = len(columns)
            columns += [
                figures(
                    panel.calendar.label(period),
                    values[:, step],
                    mark=partial(self._mark, step=step),
                )
                for step, period in enumerate(self._periods)
            ]
        self.table.show_columns(columns)
        if self.table.current_row is None:
            self.table.select(0)
        self._follow()

    def _cell(self, at_row: int, at_column: int) -> tuple[int, int]:
        """The programme's row and the period's step. One of them is negative in a label."""
        return (at_column - 1, at_row) if self._down else (at_row, at_column - self._lead)

    def _correction(self, stream: int, step: int, value: float | str | None = None) -> Correction:
        name = self._streams[stream] if self._streams else None
        return Correction(
            variable=self.variable.value, stream=name, period=self._periods[step], value=value
        )

    def _is_corrected(self, stream: int, step: int) -> bool:
        cell = self._correction(stream, step)
        return (cell.variable, cell.stream, cell.period) in self._corrected

    def _mark(self, stream: int, step: int) -> Mark | None:
        if self._corrected and self._is_corrected(stream, step):
            return Mark("edited", say("Corrected in the app. The workbook is unchanged."))
        name = self._session.study.panel.streams[stream]
        doubt = self._doubts.get((self.variable.value, name, self._periods[step]))
        status = self._status(stream, step)
        if status in (Status.PARTIAL, Status.PLANNED, Status.NOT_ON_OFFER):
            return Mark(
                "void" if status == Status.NOT_ON_OFFER else "warning", STATUS_NAMES[status]
            )
        return Mark("warning", doubt) if doubt else None

    def _status(self, stream: int, step: int) -> Status | None:
        """Only the figures that the plan is built on have one."""
        study = self._session.study
        if (self.variable.value,) != study.project.recipe.targets[-1:] or min(stream, step) < 0:
            return None
        return Status(
            study.interpretation.statuses[stream, self._periods[step] - study.panel.start]
        )

    def _set_status(self, status: Status | None) -> None:
        cells = [(stream, self._periods[step]) for stream, step in self._selected()]
        try:
            marks = with_status(self._session.study, cells, status).marks
        except InputError as error:
            self._session.problem.emit(error.message)
        else:
            self._session.edit(say("change a status"), marks=marks)
        self._follow()

    def _selected(self) -> list[tuple[int, int]]:
        rows, chosen = self.table.model.rows, self.table.view.selectedIndexes()
        cells = (self._cell(int(rows[index.row()]), index.column()) for index in chosen)
        return [cell for cell in cells if min(cell) >= 0]

    def _correct(self, edits: list[TableEdit]) -> None:
        typed = [self._correction(*self._cell(e.row, e.column), self._value(e.text)) for e in edits]
        project = with_corrections(self._session.study.register, typed)
        self._session.edit(say("correct a value"), corrections=project.corrections)

    def _value(self, text: str) -> float | str | None:
        categories, text = self._variable.categories, " ".join(text.split())
        if categories and text:
            return next((name for name in categories if name.casefold() == text.casefold()), text)
        value = typed_number(text)
        if (
            value is not None
            and value < 0
            and self.variable.value in self._session.recipe.holding(*HEADCOUNTS)
        ):
            raise InputError(
                say("{name!q} counts people, so it cannot be below zero.", name=self.variable.value)
            )
        return value

    def _restore(self) -> None:
        chosen = [self._correction(*cell) for cell in self._selected()]
        project = without_corrections(self._session.study.register, chosen)
        self._session.edit(say("restore a value"), corrections=project.corrections)

    def _follow(self) -> None:
        """The chart, and the line that says where the figure came from, go with the cursor."""
        at_row, panel = self.table.current_row, self._session.study.figures
        if at_row is None or self.variable.value not in panel.names:
            return
        stream, step = self._cell(at_row, self.table.view.currentIndex().column())
        corrected = min(stream, step) >= 0 and self._is_corrected(stream, step)
        inside = min(stream, step) >= 0 and self._periods[step] in panel.periods
        place = panel.place(self.variable.value, stream, self._periods[step]) if inside else None
        told = (
            say("Corrected here")
            if corrected
            else say("From {place}", place=place.message)
            if place
            else ""
        )
        self.origin.setText(str(told or say("Type in a cell to correct it.")))
        self.restore.setEnabled(corrected)
        status = self._status(stream, step)
        names = [(name, kind) for kind, name in STATUS_NAMES.items()]
        self.status.offer([*names, (say("Decide automatically"), None)], status)
        self.status.setVisible(status is not None)
        self._draw(max(stream, 0))

    def _draw(self, stream: int) -> None:
        variable, calendar = self._variable, self._session.study.figures.calendar
        names = partial(_category, variable.categories) if variable.categories else None
        self.chart.begin(calendar.words.title, variable.name, calendar.label, names)
        name, values = (
            self._streams[stream] if self._streams else variable.name,
            self._values[stream],
        )
        self.chart.line(name, self._periods, values, dots=True)
        mine = self._streams[stream] if self._streams else None
        typed = [
            p
            for v, u, p in self._corrected
            if (v, u) == (variable.name, mine) and p in self._periods
        ]
        for period in typed[:40]:
            self.chart.line(
                say("Corrected"),
                [period],
                values[[period - self._periods.start]],
                colours().warning,
                dots=True,
            )


def _category(categories: Sequence[str], code: int) -> str:
    return categories[code] if 0 <= code < len(categories) else ""


@lru_cache(maxsize=2)
def _labels(calendar: Calendar, periods: range) -> tuple[str, ...]:
    """Five years of hours take too long to spell out at every edit."""
    return tuple(map(calendar.label, periods))
