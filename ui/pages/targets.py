"""Several targets: choosing them and their order, and whose results to look at."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QListWidget, QWidget

from core.errors import InputError
from core.evaluation.funnel import check_funnel
from core.importing.panel.targets import by_size
from core.project.kinds import NO_INTAKE
from core.results import Outlook, Results
from core.text import say
from ui.session import Session
from ui.widgets.controls import Picker, TickList, button, column, row
from ui.widgets.form_dialog import FormDialog


class TargetPicker(Picker):
    def __init__(self, picked: Callable[[], None]) -> None:
        super().__init__(say("Target"), lambda _: picked())
        self.hide()

    def outlook(self, results: Results | None) -> Outlook | None:
        outlooks = {o.forecast.target: o for o in reversed(results.outlooks)} if results else {}
        self.offer(outlooks)
        self.setVisible(len(outlooks) > 1)
        return outlooks.get(self.value)


class TargetList(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        hint = say(
            "Tick the columns to forecast, and put them in the order in which they happen, such "
            "as applicants, admits, enrolled. The plan is built on the last one."
        )
        super().__init__(parent, say("Targets"), hint)
        self._session, self.list = session, TickList(say("Targets, in order"))
        panel, recipe = session.study.panel, session.recipe
        others = {v.name for v in panel.variables if not v.categories} - {
            *recipe.targets,
            *recipe.holding(*NO_INTAKE),
        }
        # Above the present targets and the largest first, so that ticking alone makes a funnel.
        self.list.offer([*by_size(panel, others), *recipe.targets], recipe.targets)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setCurrentRow(self.list.count() - 1)
        self.up = button(say("Move &up"), partial(self._move, -1))
        self.down = button(say("Move &down"), partial(self._move, 1))
        for mover in (self.up, self.down):
            mover.setAutoDefault(False)
        self.funnel = QCheckBox(str(say("A funnel: each is at most the one before it")))
        self.funnel.setChecked(recipe.funnel)
        self.form.addRow(row((self.list, 1), column(self.up, self.down, None)))
        self.form.addRow(self.funnel)

    def apply(self) -> None:
        targets = self.list.ticked()
        if not targets:
            raise InputError(say("Tick at least one column to forecast."))
        recipe = self._session.recipe
        recipe = recipe.but(
            targets=targets,
            cap="" if recipe.cap in targets else recipe.cap,
            funnel=self.funnel.isChecked() and len(targets) > 1,
        )
        check_funnel(self._session.study.panel, recipe)
        self._session.edit(say("choose the targets"), recipe=recipe)

    def _move(self, by: int) -> None:
        place = self.list.currentRow()
        if place >= 0 and 0 <= place + by < self.list.count():
            self.list.insertItem(place + by, self.list.takeItem(place))
            self.list.setCurrentRow(place + by)
