"""The settings search: a grid of a network's settings, drawn as heat maps."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QProgressBar, QWidget

from core.errors import InputError
from core.evaluation.tuning import (
    MOST_SEEDS,
    Tuning,
    searchable,
    searched_options,
    tune,
    usual_grid,
)
from core.models.catalogue import MODELS, Model
from core.models.interface import Value
from core.models.options import Option, with_settings
from core.text import joined, say
from ui.charts.axes import listed
from ui.charts.chart import Chart
from ui.separators import number_locale
from ui.session import Session
from ui.widgets.controls import Counter, Picker, button, column, holder, row
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn
from ui.widgets.text import label, number, typed_number

_HINT = say(
    "Each mix of these values is trained and ranked on early periods. The "
    "later ones then check the best, so the Ranking stays a fair test. With "
    "one value each, only the seeds vary."
)


class SettingsSearch(QDialog):
    def __init__(self, parent: QWidget, session: Session, models: Sequence[Model] = MODELS) -> None:
        super().__init__(parent)
        self.setWindowTitle(str(say("Search a network's settings")))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(1100, 600)
        self._session, self._searching = session, False
        self.found: Tuning | None = None
        self.model = Picker(say("Network"), lambda _: self._offer_grid())
        self.model.setMinimumContentsLength(22)
        self._networks = {model.name: model for model in searchable(models)}
        self.model.offer([(m.title, m.name) for m in self._networks.values()], session.recipe.model)
        most = max(len(searched_options(model)) for model in self._networks.values())
        self._captions = [label(wrap=False) for _ in range(most)]
        self.values = [QLineEdit() for _ in self._captions]
        self.seeds = Counter(say("Seeds"), 1, MOST_SEEDS, lambda _: None)
        self.start = button(say("Search"), self._search, primary=True)
        self.stop = button(say("Cancel the search"), session.tasks.cancel)
        self.use = button(say("Use the best settings"), self._use)
        self.bar, self.problem = QProgressBar(), label(role="problem")
        self.answer = label(role="heading")
        self.maps = [Chart(say("Error over two settings")) for _ in range(most)]
        self.table = TableView(say("The check on later periods"), stretch=0)
        self.table.setFixedHeight(7 * self.fontMetrics().height())
        self._results = holder(column(self.answer, (row(*self.maps), 1), self.table))
        fields = itertools.chain(*zip(self._captions, self.values, strict=True))
        layout = column(
            label(_HINT, "hint"),
            row(self.model, *fields, label(say("Seeds"), wrap=False), self.seeds, self.start),
            self.problem,
            row((self.bar, 1), self.stop),
            (self._results, 1000),
            None,
            row(None, self.use, button(say("Close"), self.reject)),
        )
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        session.tasks.stepped.connect(self._step)
        session.tasks.busy_changed.connect(self._show_state)
        self._offer_grid()

    def done(self, result: int) -> None:
        if self._searching:
            self._session.tasks.cancel()
        super().done(result)

    def _options(self) -> list[Option]:
        return searched_options(self._networks[self.model.value])

    def _offer_grid(self) -> None:
        grid = usual_grid(self._networks[self.model.value], self._session.recipe)
        for caption, field, option in itertools.zip_longest(
            self._captions, self.values, self._options()
        ):
            for widget in (caption, field):
                widget.setVisible(option is not None)
            if option:
                caption.setText(str(option.label))
                field.setAccessibleName(str(say("{label}: values to try", label=option.label)))
                field.setText("; ".join(number(float(v), grouped=False) for v in grid[option.name]))
        self._clear()

    def _clear(self) -> None:
        self.found = None
        self.problem.clear()
        self._show_state()

    def _search(self) -> None:
        self._clear()
        try:
            fields = zip(self._options(), self.values, strict=False)
            grid = {option.name: _typed(option, field.text()) for option, field in fields}
        except InputError as error:
            self.problem.setText(str(error))
            return
        self._searching = True
        session, model = self._session, self._networks[self.model.value]
        arguments = session.study, model, grid, self.seeds.value()
        session.compute(
            say("Searching"),
            tune,
            *arguments,
            then=self._draw,
            otherwise=lambda problem: self.problem.setText(str(problem)),
        )

    def _step(self, done: float, _: str) -> None:
        self.bar.setValue(round(100 * done))

    def _show_state(self) -> None:
        busy = self._session.tasks.busy
        self._searching &= busy
        for control in (self.model, self.seeds, *self.values, self.start):
            control.setEnabled(not busy)
        self.bar.setVisible(busy)
        self.stop.setVisible(self._searching)
        self._results.setVisible(self.found is not None)
        self.use.setEnabled(self.found is not None)

    def _draw(self, found: Tuning) -> None:
        self.found, options, name = found, self._options(), self._session.study.panel.calendar.label
        tuned, checked = (
            say("{first} to {last}", first=name(p[0]), last=name(p[-1]))
            for p in (found.tuned_on, found.checked_on)
        )
        best = joined(
            (
                say(
                    "{setting} {value}",
                    setting=o.label,
                    value=number(float(found.winner.settings[o.name])),
                )
                for o in options
            ),
            ", ",
        )
        change = found.winner.mean("rmse") - found.present.mean("rmse")
        if change < 0:
            check = say("On {checked} that did better than the present settings.", checked=checked)
        elif change > 0:
            check = say("On {checked} that did worse than the present settings.", checked=checked)
        else:
            check = say("On {checked} that did the same as the present settings.", checked=checked)
        self.answer.setText(
            str(joined([say("Best on {tuned}: {best}.", tuned=tuned, best=best), check]))
        )
        for chart, pair in itertools.zip_longest(self.maps, itertools.combinations(options, 2)):
            chart.setVisible(pair is not None)
            if pair:
                _draw_map(chart, found, *pair)
        both = found.winner, found.present
        columns = [
            TableColumn(
                say("Checked on {checked}", checked=checked),
                [say("Best settings"), say("Present settings")],
            )
        ]
        for measure, title in (("rmse", say("RMSE")), ("mae", say("MAE")), ("mape", say("MAPE"))):
            share = measure == "mape"
            means, spreads = [r.mean(measure) for r in both], [r.spread(measure) for r in both]
            digits = 2 if share else None
            columns.append(
                TableColumn(title, means, digits, share, tip=say("The mean over the seeds."))
            )
            if np.isfinite(spreads).any():
                tip = say("The standard deviation over the seeds.")
                columns.append(
                    TableColumn(say("{title} spread", title=title), spreads, digits, share, tip=tip)
                )
        self.table.show_columns(columns)
        self._show_state()

    def _use(self) -> None:
        if self.found:
            recipe = with_settings(
                self._session.recipe, self.found.model, self.found.winner.settings
            )
            self._session.edit(say("use the best settings"), recipe=recipe)
            self.accept()


def _typed(option: Option, text: str) -> list[Value]:
    # Where the comma is the decimal mark, it separates values only before a space.
    marks = r";|,\s|\s" if number_locale().decimalPoint() == "," else r"[;,\s]"
    typed = [value for value in map(typed_number, re.split(marks, text)) if value is not None]
    if not typed:
        raise InputError(say("{label}: give at least one value to try.", label=option.label))
    return [option.checked(value) for value in typed]


def _draw_map(chart: Chart, found: Tuning, down: Option, across: Option) -> None:
    """The errors lie close together, so the shade starts from the lowest one."""
    errors = found.heat(down.name, across.name)
    names = [listed([number(float(v)) for v in found.grid[o.name]]) for o in (across, down)]
    chart.begin(across.label, down.label, *names)
    excess = 100 * (errors / (errors.min() or 1.0) - 1).clip(0)
    chart.heat(say("RMSE, % over the best"), excess)
    for place, error in np.ndenumerate(errors):
        ink = chart.theme.surface if excess[place] > 0.6 * excess.max() else chart.theme.text
        text = pg.TextItem(number(float(f"{error:.4g}")), ink, anchor=(0.5, 0.5))
        text.setPos(place[1], place[0])
        chart.plotItem.addItem(text, ignoreBounds=True)
