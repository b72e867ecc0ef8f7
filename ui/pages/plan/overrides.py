"""Typing over a figure of the plan, which needs a reason."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtWidgets import QLineEdit, QWidget

from core.errors import InputError
from core.planning.basis.resolved import Key
from core.planning.plan import MONEY, TITLES, Plan
from core.project.planning import LARGEST_AMOUNT, Figure, Override
from core.text import say
from ui.pages.plan.base import Plans
from ui.widgets.form_dialog import FormDialog
from ui.widgets.text import typed_number

# By row and period. None brings the model's figure back.
Typed = Mapping[tuple[Key, int], float | None]


def typed_figure(text: str, plan: Plan, figure: Figure) -> float | None:
    value = typed_number(text)
    if value is not None and not 0 <= value <= LARGEST_AMOUNT:
        raise InputError(say("{text} cannot be planned: type a figure of 0 or more.", text=text))
    if value and value % 1 and figure not in ("hours", *MONEY) and not plan.fractional(figure):
        raise InputError(say("{field} must be a whole number.", field=TITLES[figure]))
    return value


def override(parent: QWidget, plans: Plans, figure: Figure, typed: Typed) -> None:
    if any(value is not None for value in typed.values()):
        ReasonDialog(parent, plans, figure, typed).open()
    else:
        plans.edit(say("remove an override"), overrides=_others(plans, figure, typed))


class ReasonDialog(FormDialog):
    def __init__(self, parent: QWidget, plans: Plans, figure: Figure, typed: Typed) -> None:
        hint = say("The reason goes into the exported plan, beside the model's figure.")
        super().__init__(parent, say("Override"), hint)
        self._plans, self._figure, self._typed = plans, figure, typed
        self.reason = QLineEdit()
        self.form.addRow(str(say("&Reason")), self.reason)

    def apply(self) -> None:
        if not (reason := self.reason.text().strip()):
            raise InputError(say("Say in a few words why."))
        new = [
            Override(
                figure=self._figure, **key._asdict(), period=period, value=value, reason=reason
            )
            for (key, period), value in self._typed.items()
            if value is not None
        ]
        kept = _others(self._plans, self._figure, self._typed)
        self._plans.edit(say("override a figure"), overrides=kept + new)


def _others(plans: Plans, figure: Figure, typed: Typed) -> list[Override]:
    plan = plans.get()
    return [
        one
        for one in plans.planning.overrides
        if one.figure != figure
        or not any(
            (Key(name, one.study_year), one.period) in typed
            for name in (one.name, plan.streams.present(one.name) if plan else one.name)
        )
    ]
