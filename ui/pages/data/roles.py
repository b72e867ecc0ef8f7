"""Which columns are the targets, and which the places."""

from __future__ import annotations

from PySide6.QtWidgets import QLabel, QWidget

from core.importing.panel.targets import guess_cap
from core.project.kinds import NO_INTAKE
from core.text import Message, say, say_count
from ui.pages.targets import TargetList
from ui.session import Session
from ui.widgets.controls import Picker, button, row
from ui.widgets.text import label


class RolePickers(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.target = Picker(say("Column to forecast"), self._aim)
        self.cap = Picker(
            say("Places column"),
            lambda name: session.edit_recipe(say("choose the places"), cap=name),
        )
        for picker in (self.target, self.cap):
            picker.setMinimumContentsLength(24)
        self.cap.setToolTip(str(say("The number of places, where it limits intake")))
        self.stages = button("", lambda: TargetList(self, session).open())
        self.stages.setToolTip(str(say("Earlier stages, such as applicants and admits")))
        self.setLayout(
            row(
                *(_named(say("Column to forecast"), self.target), self.target, self.stages),
                *(_named(say("Places"), self.cap), self.cap, None),
            )
        )

    def refresh(self) -> None:
        recipe, panel = self._session.recipe, self._session.study.panel
        numeric = [variable.name for variable in panel.variables if not variable.categories]
        target = next(reversed(recipe.targets), "")
        fit = [name for name in numeric if name == target or name not in recipe.holding(*NO_INTAKE)]
        self.target.offer(fit if target else [(say("Choose…"), ""), *fit], target)
        earlier = len(recipe.targets) - 1
        more = say_count("And {count} stage before it…", "And {count} stages before it…", earlier)
        self.stages.setText(str(more if earlier > 0 else say("Also forecast…")))
        others = (name for name in numeric if name not in recipe.targets)
        inputs = self._session.project.planning.inputs
        given = inputs.places or any(row.cap for row in inputs.terms)
        none = say("from the planning inputs") if given else say("none")
        self.cap.offer([(none, ""), *others], recipe.cap)

    def _aim(self, name: str) -> None:
        if name and self._session.recipe.targets[-1:] != (name,):
            cap = guess_cap(self._session.recipe, [name])
            self._session.edit_recipe(
                say("choose the target"), targets=[name], funnel=False, cap=cap
            )


def _named(text: Message, picker: Picker) -> QLabel:
    name = label(text, "hint", wrap=False)
    name.setBuddy(picker)
    return name
