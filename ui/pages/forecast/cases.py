"""What only the user can know: periods to leave out, and programmes that are about to open."""

from __future__ import annotations

from PySide6.QtWidgets import QLineEdit, QWidget

from core.errors import InputError
from core.project.recipe import NewProgramme
from core.text import Text, say
from ui.session import Session
from ui.widgets.controls import Picker, TickList, button, row
from ui.widgets.form_dialog import FormDialog

_MOST_PERIODS = 2000


class ExcludedDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        panel, recipe = session.study.panel, session.recipe
        hint = say(
            "Tick those that will not recur, such as a pandemic's. No model learns from them."
        )
        super().__init__(
            parent, say("Leave out {periods}", periods=panel.calendar.words.many), hint
        )
        self._session, self.periods = session, TickList(say("Periods to leave out"))
        reported = {p for name in recipe.targets for p in panel.periods_with(name)[-_MOST_PERIODS:]}
        newest_first = sorted(reported | set(recipe.excluded), reverse=True)
        label = panel.calendar.label
        self.periods.offer(map(label, newest_first), set(map(label, recipe.excluded)))
        self.form.addRow(self.periods)

    def apply(self) -> None:
        excluded = sorted(map(self._session.study.panel.calendar.parse, self.periods.ticked()))
        if excluded and len(excluded) == self.periods.count():
            raise InputError(say("Leave at least one to forecast from."))
        self._session.edit_recipe(say("leave out periods"), excluded=excluded)


class NewProgrammesDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        hint = say("A programme with no history is forecast from similar ones, with a wide range.")
        super().__init__(parent, say("New programmes"), hint)
        self._session, panel = session, session.study.panel
        self.which = Picker(say("Programme"), lambda _: self._fill())
        self.which.offer(
            [(say("Add one"), ""), *(new.name for new in session.recipe.new_programmes)]
        )
        self._remove = button(say("Remove"), self._drop)
        self.name, self.similar = QLineEdit(), TickList(say("Similar programmes"))
        self.faculty, self.opens = (
            Picker(say("Faculty"), lambda _: None),
            Picker(say("First intake"), lambda _: None),
        )
        reported = [p for name in session.recipe.targets for p in panel.periods_with(name)]
        self._next = max(reported, default=panel.periods[-1]) + 1
        self.form.addRow(str(say("Programme")), row((self.which, 1), self._remove))
        self.form.addRow(str(say("Name")), self.name)
        for field in (self.faculty, self.opens, self.similar):
            self.form.addRow(field.accessibleName(), field)
        self._fill()

    def apply(self) -> None:
        name, others = self.name.text().strip(), self._others()
        if not name:
            raise InputError(say("Give the programme a name."))
        if name in (new.name for new in others) or name in self._with_history():
            raise InputError(say("There is a programme called {name!q} already.", name=name))
        if not self.similar.ticked():
            raise InputError(say("Tick at least one similar programme."))
        new = NewProgramme(
            name=name,
            similar=tuple(self.similar.ticked()),
            opens=self.opens.value,
            faculty=self.faculty.value,
        )
        self._session.edit_recipe(say("add a new programme"), new_programmes=[*others, new])

    def _with_history(self) -> list[str]:
        panel = self._session.study.panel
        return [u for name in self._session.recipe.targets[-1:] for u in panel.streams_with(name)]

    def _others(self) -> list[NewProgramme]:
        return [new for new in self._session.recipe.new_programmes if new.name != self.which.value]

    def _fill(self) -> None:
        recipe, panel = self._session.recipe, self._session.study.panel
        new = next((new for new in recipe.new_programmes if new.name == self.which.value), None)
        self._remove.setEnabled(new is not None)
        self.name.setText(new.name if new else "")
        faculties: list[tuple[Text, str]] = [
            (say("None"), ""),
            *((name, name) for name in dict.fromkeys(panel.faculties) if name),
        ]
        self.faculty.offer(faculties, new.faculty if new else "")
        periods = range(self._next, self._next + recipe.horizon)
        self.opens.offer([(panel.calendar.label(p), p) for p in periods], new and new.opens)
        self.similar.offer(self._with_history(), new.similar if new else ())

    def _drop(self) -> None:
        self._session.edit_recipe(say("remove a new programme"), new_programmes=self._others())
        self.reject()
