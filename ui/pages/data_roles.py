"""Which columns are the programme, the period, the targets and the places."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QLabel, QWidget

from core.importing.drawing import choose_column
from core.importing.reader import told
from core.importing.targets import guess_cap
from core.project.sources import Role, Table
from ui.pages.data_files import FileActions
from ui.pages.targets import TargetList
from ui.session import Session
from ui.widgets.controls import Picker, button, row
from ui.widgets.text import label


class RolePickers(QWidget):
    def __init__(self, session: Session, files: FileActions) -> None:
        super().__init__()
        self._session, self._files = session, files
        self.unit = Picker("Programme column", partial(self._choose, "unit"))
        self.period = Picker("Period column", partial(self._choose, "period"))
        self.target = Picker("Column to forecast", self._aim)
        self.cap = Picker(
            "Places column", lambda name: session.edit_recipe("choose the places", cap=name)
        )
        self.cap.setToolTip("The number of places, where it limits intake")
        self.stages = button("Also forecast…", lambda: TargetList(self, session).open())
        self.stages.setToolTip("Earlier stages, such as applicants and admits")
        self.setLayout(
            row(
                *(_named("Forecast", self.target), self.target, self.stages),
                *(_named("Programme", self.unit), self.unit),
                *(_named("Period", self.period), self.period),
                *(_named("Places", self.cap), self.cap, None),
            )
        )

    def refresh(self) -> None:
        recipe, numeric = self._session.recipe, self._numeric()
        target = next(reversed(recipe.targets), "")
        self.target.offer(numeric if target else [("Choose…", ""), *numeric], target)
        earlier = len(recipe.targets) - 1
        self.stages.setText(f"And {earlier} before it…" if earlier > 0 else "Also forecast…")
        self.cap.offer([("none", ""), *(n for n in numeric if n not in recipe.targets)], recipe.cap)
        tables = [t for source in self._session.project.sources for t in source.tables if t.used]
        main = max(tables, key=_weight, default=None)
        roles: tuple[tuple[Picker, Role], ...] = ((self.unit, "unit"), (self.period, "period"))
        for picker, role in roles:
            now = (told(main, role) if main else "") or "none"
            down = (
                main is not None and main.unit_row is None
                if role == "unit"
                else main is not None and bool(main.having(role))
            )
            names = (
                [c.name for c in main.columns if c.name and not c.period] if main and down else []
            )
            picker.offer([(now, ""), *(name for name in dict.fromkeys(names) if name != now)], "")
            picker.setEnabled(bool(names))

    def _numeric(self) -> list[str]:
        return [v.name for v in self._session.study.panel.variables if not v.categories]

    def _choose(self, role: Role, name: str) -> None:
        if name:
            sources = [
                choose_column(source, role, name) for source in self._session.project.sources
            ]
            self._files.read(
                sources, f"choose the {'programme' if role == 'unit' else role} column"
            )
            # Until the files have been read that way, the old choice holds.
            self.refresh()

    def _aim(self, name: str) -> None:
        recipe = self._session.recipe
        if name and recipe.targets[-1:] != (name,):
            cap = guess_cap(self._session.study.panel, [name])
            self._session.edit_recipe("choose the target", targets=[name], funnel=False, cap=cap)


def _weight(table: Table) -> tuple[bool, int]:
    return bool(told(table, "unit")), (table.bottom - table.body) * len(table.columns)


def _named(text: str, picker: Picker) -> QLabel:
    name = label(text, "hint", wrap=False)
    name.setBuddy(picker)
    return name
