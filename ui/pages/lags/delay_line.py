"""The models' table, the shift that makes it, and what to do where a lag reaches back too far."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from core.data.arrays import Ints
from core.data.panel import Variable
from core.errors import InputError
from core.factors.encoding import Encoded
from core.lags.delay_line import Provenance
from core.lags.pictures import as_entered, shifted, values_to_observe
from core.lags.result import Lags
from core.models.catalogue import REGRESSION
from core.models.reports import RegressionReport
from core.models.table_listing import listed_columns, table_for
from core.models.training_table import TrainingTable
from core.project.corrections import cell_of, with_corrections, without_corrections
from core.project.sources import Correction
from core.text import Message, joined, say
from ui.pages.lags.choice import Chosen
from ui.pages.lags.exporting import export_button
from ui.session import Session
from ui.widgets.controls import Picker, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn, TableEdit
from ui.widgets.text import label, number, typed_number

TACTICS = (
    (say("Reduce: drop those rows"), "reduce"),
    (say("Observe: I will supply them"), "observe"),
    (say("Compute: use the gap rule"), "compute"),
    (say("Backcast: extend the trend"), "backcast"),
)
MARKS = {
    Provenance.PLANNED: Mark("edited", say("Entered ahead of its time.")),
    Provenance.FILLED: Mark("warning", say("Not observed: supplied by a gap rule or a backcast.")),
    Provenance.BOUNDED: Mark("warning", say("Far outside its history: a nearer value stands in.")),
    Provenance.PROJECTED: Mark("muted", say("Not known yet: it is projected from the past.")),
    Provenance.MISSING: Mark("problem", say("Before the factor's first value.")),
}
_TABLE_KEY = say(
    "A row holds changes since the period before, as logarithms where they can be. Yellow: "
    "supplied, not observed."
)
_SHIFT_KEY = say(
    "Yellow: supplied, not observed. Red: lacking. Grey: not known yet. Blue: planned."
)


class DelayLineTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._chosen: Chosen | None = None
        self._encoded: dict[Variable, Encoded] = {}
        self._table: TrainingTable | None = None
        self._wanted: list[tuple[str | None, int]] = []
        self.tactic = Picker(say("Where older values are lacking"), self._set_tactic)
        self.tactic.setMinimumContentsLength(22)
        self.stage = Picker(say("Before or after the shift"), lambda _: self._fill_table())
        self.stage.offer(
            [
                (say("The models' table"), "table"),
                (say("After the shift"), "after"),
                (say("Before the shift"), "before"),
            ]
        )
        self.export = export_button(session, self._exported)
        self.stream = Picker(say("Programme"), lambda _: self._fill_table())
        self.summary, self.table = label(), TableView(say("The delay line's table"))
        self.wanted = TableView(say("Older values wanted"), self._observe, stretch=2)
        self._key = label(role="hint")
        lacking = label(say("Where older values are lacking"), wrap=False)
        self.setLayout(
            column(
                row(lacking, self.tactic, None, self.export),
                self.summary,
                (row((self.table, 1), (self.wanted, 1)), 1),
                row(self.stage, self.stream, (self._key, 1)),
            )
        )

    def draw(self, chosen: Chosen) -> None:
        snapshot, recipe, self._chosen = chosen.snapshot, self._session.recipe, chosen
        self._table = table_for(snapshot, recipe, chosen.lags) if chosen.lags else None
        self.tactic.offer(TACTICS, chosen.factor.tactic)
        self.stream.offer((name, place) for place, name in enumerate(snapshot.streams))
        self._fill_table()
        # The regression's part of the export may still be on its way.
        self.export.setEnabled(self._table is not None and not self._session.tasks.busy)
        if self._table is None:
            # The list of wanted values stays, so that typing is not interrupted by each search.
            self.summary.setText(str(say("The lags are not known yet.")))
            return
        self._fill_wanted(chosen)
        supply = None
        if chosen.factor.tactic == "observe" and self._table.lost_to_shift:
            derived = say("Add older values of the columns that it is derived from.")
            supply = derived if chosen.factor.derivation else say("Type or paste the older values.")
        self.summary.setText(str(joined([_rows_remaining(self._table, chosen), supply])))

    @property
    def _regression(self) -> RegressionReport | None:
        results = self._session.compared()
        return results.main.backtest.run(REGRESSION).regression if results else None

    def _exported(self) -> tuple[str, Lags | None, RegressionReport | None]:
        assert self._chosen
        return self._chosen.snapshot.target_name, self._chosen.lags, self._regression

    def _fill_table(self) -> None:
        if not (chosen := self._chosen):
            return
        whole = self.stage.value == "table"
        self.stream.setVisible(not whole and len(chosen.snapshot.streams) > 1)
        self._key.setText(str(_TABLE_KEY if whole else _SHIFT_KEY))
        self.table.show_columns(self._trained(chosen) if whole else self._of_one_stream(chosen))

    def _trained(self, chosen: Chosen) -> list[TableColumn]:
        if self._table is None:
            return []
        moved = self._regression.vector if self._regression else ()
        return [
            TableColumn(
                one.title,
                one.values,
                names=one.names,
                mark=None if one.provenance is None else partial(_mark, one.provenance),
                wrapped=True,
            )
            for one in listed_columns(self._table, chosen.snapshot, moved)
        ]

    def _of_one_stream(self, chosen: Chosen) -> list[TableColumn]:
        snapshot, stream, recipe = chosen.snapshot, self.stream.value, self._session.recipe
        vector = chosen.lags.vector if chosen.lags and self.stage.value == "after" else {}
        self._encoded = {
            v: self._encoded.get(v) or as_entered(v, recipe.factor(v.name), snapshot)
            for v in snapshot.factors
        }
        target = np.pad(snapshot.target[stream], (0, snapshot.horizon), constant_values=np.nan)
        # Long histories show their end: this view is for looking at, not for export.
        shown = np.arange(np.isfinite(target).argmax(), len(target))[-1000:]
        labels = [snapshot.calendar.label(snapshot.start + place) for place in shown]
        columns = [
            TableColumn(snapshot.calendar.words.title, labels),
            TableColumn(snapshot.target_name, target[shown]),
        ]
        for variable in sorted(snapshot.factors, key=lambda v: v is not chosen.variable):
            lag, own = vector.get(variable.name, 0), 0 if variable.shared else stream
            moved = shifted(variable, self._encoded[variable], lag)
            columns.append(
                TableColumn(
                    f"{variable.name}\n{f't − {lag}' if lag else 't'}",
                    moved.values[own, shown],
                    names=variable.categories,
                    mark=partial(_mark, moved.provenance[own, shown]),
                )
            )
        return columns

    def _fill_wanted(self, chosen: Chosen) -> None:
        snapshot, study = chosen.snapshot, self._session.study
        asking = chosen.factor.tactic == "observe" and not chosen.factor.derivation
        self._wanted = (
            values_to_observe(study, snapshot, chosen.variable, chosen.lag) if asking else []
        )
        self._wanted_for = chosen.variable
        typed = {cell_of(c, study.register): c.value for c in study.project.corrections}
        values = [typed.get((chosen.factor.name, *cell)) for cell in self._wanted]
        labels = {
            period: snapshot.calendar.label(period) for period in {p for _, p in self._wanted}
        }
        self.wanted.setVisible(bool(self._wanted))
        self.wanted.show_columns(
            [
                TableColumn(say("Programme"), [stream or say("All") for stream, _ in self._wanted]),
                TableColumn(snapshot.calendar.words.title, [labels[p] for _, p in self._wanted]),
                TableColumn(say("Value"), values, editable=True),
            ]
        )

    def _set_tactic(self, tactic: str) -> None:
        if self._chosen:
            self._session.edit_factor(
                say("change a tactic"), self._chosen.factor.name, tactic=tactic
            )

    def _observe(self, edits: list[TableEdit]) -> None:
        variable = self._wanted_for
        typed = {self._wanted[edit.row]: _value(variable, edit.text) for edit in edits}
        cells = [
            Correction(variable=variable.name, stream=stream, period=period, value=value)
            for (stream, period), value in typed.items()
        ]
        register = self._session.study.register
        register = replace(register, project=without_corrections(register, cells))
        project = with_corrections(register, [cell for cell in cells if cell.value is not None])
        self._session.edit(say("supply older values"), corrections=project.corrections)


def _rows_remaining(table: TrainingTable, chosen: Chosen) -> Message:
    before = table.remaining + table.lost_to_shift
    left, rows, kept = map(number, (table.remaining, before, len(table.streams)))
    if table.lost_to_shift:
        remain = say("After the shift, {left} of {rows} rows remain.", left=left, rows=rows)
    else:
        remain = say("After the shift, all {rows} rows remain.", rows=rows)
    learn = say("The perceptron and the regression learn from these.")
    if len(table.streams) < table.remaining:
        learn = say("The models learn from the {kept} of the largest programmes.", kept=kept)
    reason = dict(table.left_out).get(chosen.factor.name)
    absent = say("{factor!q} is not in the table.", factor=chosen.factor.name)
    return joined([*_set_aside(table), remain, learn, *([absent, reason] if reason else [])])


def _set_aside(table: TrainingTable) -> Iterator[Message]:
    """The rows that no older values would bring back."""
    if held := int(table.history.held.sum()):
        yield say("Programmes left out because their places hold them: {count:,}.", count=held)
    for name, lost in table.without_values:
        yield say(
            "Rows dropped because their programme has no {factor!q} at all: {count:,}.",
            count=lost,
            factor=name,
        )


def _mark(provenance: Ints, row: int) -> Mark | None:
    return MARKS.get(Provenance(provenance[row]))


def _value(variable: Variable, text: str) -> float | str | None:
    if not variable.categories or not text.strip():
        return typed_number(text)
    for category in variable.categories:
        if category.casefold() == text.strip().casefold():
            return category
    raise InputError(
        say(
            "{text!q} is not one of: {names}.", text=text, names=", ".join(variable.categories[:12])
        )
    )
