"""Naming a scenario, and opening a programme in one."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from core.errors import InputError
from core.planning.plan import BASELINE, Plan
from core.project.planning import MOST_STUDENTS, Opening, Scenario
from core.text import say
from ui.pages.plan.base import Plans
from ui.widgets.controls import Counter, Picker
from ui.widgets.form_dialog import FormDialog


class NameDialog(FormDialog):
    def __init__(
        self, parent: QWidget, plans: Plans, scenario: Scenario, renamed: Callable[[str], None]
    ) -> None:
        hint = say("The name shows in charts and exports.")
        super().__init__(parent, say("Rename the scenario"), hint)
        self._plans, self._scenario, self._renamed = plans, scenario, renamed
        self.name = QLineEdit(scenario.name)
        self.name.selectAll()
        self.form.addRow(str(say("&Name")), self.name)

    def apply(self) -> None:
        planning, old, name = self._plans.planning, self._scenario.name, self.name.text().strip()
        if name != old and name in ("", str(BASELINE), *(s.name for s in planning.scenarios)):
            raise InputError(say("Choose a name that no other scenario has."))
        scenarios = [s.but(name=name) if s.name == old else s for s in planning.scenarios]
        chosen = name if planning.scenario == old else planning.scenario
        self._renamed(name)
        self._plans.edit(say("rename a scenario"), scenarios=scenarios, scenario=chosen)


class OpeningDialog(FormDialog):
    def __init__(self, parent: QWidget, plan: Plan, opened: Callable[[Opening], None]) -> None:
        hint = say(
            "It takes its length, teaching, fees and mix of students from another programme."
        )
        super().__init__(parent, say("Open a programme"), hint)
        self._plan, self._opened, self.name = plan, opened, QLineEdit()
        self.like, self.period = (
            Picker(name, lambda _: None) for name in (say("Like"), say("From"))
        )
        self.like.offer(
            dict.fromkeys(plan.streams.members("programme")[: len(plan.forecast.streams)])
        )
        self.period.offer(zip(plan.labels, plan.periods, strict=True))
        self.intake = Counter(say("Intake"), 1, MOST_STUDENTS, lambda _: None)
        self.intake.show_value(plan.resolved.inputs.norms.group_size)
        self.form.addRow(str(say("&Name")), self.name)
        for field in (self.like, self.period, self.intake):
            self.form.addRow(field.accessibleName(), field)

    def apply(self) -> None:
        name = " ".join(self.name.text().split())
        if not name or len(self._plan.streams.rows(name)):
            raise InputError(say("Choose a name that no programme or breakdown has."))
        like, period, intake = self.like.value, self.period.value, self.intake.value()
        self._opened(Opening(name=name, like=like, period=period, intake=intake))
