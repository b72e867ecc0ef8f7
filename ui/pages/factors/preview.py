"""A factor as it was read, beside the inputs that a model gets from it."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QObject

from core.errors import InputError
from core.factors.encoding import encode
from core.factors.snapshots import take_snapshot
from core.project.factors import Factor
from core.project.study import Study
from core.text import Text, say
from ui.charts.axes import listed
from ui.charts.chart import Chart
from ui.widgets.controls import Picker
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label


class FactorPreview(QObject):
    """The page places its parts: the chart for everyone, and the table for analysts."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.stream = Picker(say("Programme"), lambda _: self._draw())
        self.chart = Chart(say("The factor over time"))
        self.table, self.problem = TableView(say("What the models see")), label(role="problem")

    def show_factor(self, study: Study, factor: Factor) -> None:
        recipe = study.project.recipe
        # The other factors matter only to a gap rule that leans on them.
        others = [
            f for f in recipe.factors if f.name != factor.name and factor.gaps == "regression"
        ]
        try:
            self._snapshot = take_snapshot(
                study.panel, recipe.but(factors=[factor.but(used=True), *others])
            )
            self._encoded = encode(self._snapshot.factors[0], factor, self._snapshot)
            problem = ""
        except InputError as error:
            problem = str(error)
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        for widget in (self.chart, self.table):
            widget.setVisible(not problem)
        self.stream.setVisible(not problem and not self._encoded.shared)
        if not problem:
            # A fee, for one, has no values for funded places.
            rows = np.flatnonzero(np.isfinite(self._encoded.values).any(axis=(1, 2))).tolist()
            self.stream.offer((self._snapshot.streams[row], row) for row in rows or [0])
            self._draw()

    def _draw(self) -> None:
        snapshot, encoded = self._snapshot, self._encoded
        variable, stream = snapshot.factors[0], 0 if encoded.shared else self.stream.value
        columns = np.flatnonzero(np.isfinite(encoded.values[stream, :, 0]))
        periods, inputs = snapshot.start + columns, encoded.values[stream, columns].T
        calendar, observed = snapshot.calendar, encoded.observed[stream, columns]

        def mark(place: int) -> Mark | None:
            return None if observed[place] else Mark("warning", say("A gap, filled by the rule."))

        names: list[Text] = [
            name.removeprefix(variable.name).strip(" ,") or say("As the models see it")
            for name in encoded.inputs
        ]
        self.table.show_columns(
            [
                TableColumn(calendar.words.title, [calendar.label(int(p)) for p in periods]),
                TableColumn(
                    say("As read"), variable.values[stream, columns], names=variable.categories
                ),
                *(
                    TableColumn(name, values, mark=mark, wrapped=True)
                    for name, values in zip(names, inputs, strict=True)
                ),
            ]
        )
        values = variable.values[stream, columns]
        if variable.categories:
            order = [*encoded.factor.order, *variable.categories]
            ranked = [name for name in dict.fromkeys(order) if name in variable.categories]
            ranks = np.array([*map(ranked.index, variable.categories), np.nan])
            values = ranks[np.nan_to_num(values, nan=-1).astype(int)]
            self.chart.begin(calendar.words.title, "", calendar.label, listed(ranked))
            self.chart.plotItem.invertY(False)
            self.chart.plotItem.setYRange(-0.5, len(ranked) - 0.5)
        else:
            self.chart.begin(calendar.words.title, variable.name, calendar.label)
        self.chart.line("" if variable.categories else variable.name, periods, values, dots=True)
