"""The review screen's controls for saying what the selected cells are."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit, QWidget

from core.errors import InputError
from core.importing.files.sheets import Area, Sheet
from core.importing.layout import drawing
from core.importing.parsing.dates import split_period
from core.importing.understood import COLUMN_ROLES, TABLE_ROLES
from core.project.sources import Meaning, Role, RowRole, Source, Table
from core.text import Message, Text, say
from ui.widgets.controls import Picker, button, column
from ui.widgets.text import label

_COLUMNS: dict[Role, Message] = {
    "programme": say("The programme's name."),
    "breakdown": say("It tells a programme's students apart, as study form or funding does."),
    "period": say("Years, terms or dates."),
    "value": say("Intake, or a factor in numbers or words."),
    "variable": say("It says what each row's figures are, such as Applicants or Enrolled."),
    "faculty": say("It groups the programmes."),
    "code": say("It goes into the programme register."),
    "ignore": say("These columns are not read."),
}
_MEANINGS = (
    (say("mean nothing"), "nothing"),
    (say("name faculties"), "faculty"),
    (say("name programmes"), "programme"),
    (say("name measures"), "variable"),
    (say("name periods"), "period"),
)
_REPEATS = (
    (say("ask me"), "ask"),
    (say("add them up"), "sum"),
    (say("count the rows"), "count"),
    (say("keep the first"), "first"),
    (say("keep the last"), "last"),
    (say("keep both"), "both"),
)


@dataclass(frozen=True, eq=False)
class Selection:
    source: Source
    # As it was read, without the user's edits.
    sheet: Sheet
    area: Area
    # By row, for those that the reader left out or the user kept: the key and the role.
    rows: Mapping[int, tuple[str, RowRole]]

    @property
    def edited(self) -> Sheet:
        return self.sheet.edited(self.source.edits)

    @property
    def found(self) -> Table | None:
        return drawing.table_at(self.source, self.sheet.name, self.area)

    @property
    def table(self) -> Table:
        if self.found is None:
            raise InputError(
                say("Select cells in a table, or select one and press The whole table.")
            )
        return self.found


Change = Callable[[Selection], Source]


class LayoutPanel(QWidget):
    def __init__(self, change: Callable[[Change], None]) -> None:
        super().__init__()
        self._change = change
        columns = [
            (COLUMN_ROLES[role], partial(_mark, role), tip) for role, tip in _COLUMNS.items()
        ]
        rows: list[tuple[Message, Change, Text]] = [
            (
                say("The whole table"),
                lambda s: drawing.draw_table(s.source, s.edited, s.area),
                say("Select it with its header."),
            ),
            (
                say("The header"),
                lambda s: drawing.mark_header(s.source, s.edited, s.table, s.area),
                "",
            ),
            (
                say("Periods across"),
                lambda s: drawing.mark_period_row(s.source, s.edited, s.table, s.area.top),
                "",
            ),
            (
                say("Programmes across"),
                lambda s: drawing.mark_programme_row(s.source, s.edited, s.table, s.area.top),
                "",
            ),
            (
                say("Leave rows out"),
                lambda s: drawing.leave_out_rows(s.source, s.sheet, s.area),
                say("Press it again to take them back."),
            ),
            (say("Keep rows"), _keep, say("Count rows that were taken for totals or parts.")),
        ]
        self.role = Picker(
            say("This table"),
            lambda role: change(lambda s: drawing.with_table_role(s.source, s.table, role)),
        )
        self.name = QLineEdit()
        self.name.setToolTip(str(say("For figures that the header does not name")))
        self.name.editingFinished.connect(self._rename)
        self.sections = Picker(
            say("Headings between rows"), lambda m: self._set(sections=m, plain=m == "nothing")
        )
        self.caption = Picker(
            say("Sheet names"), lambda meaning: change(partial(_captions, meaning))
        )
        self.repeats = Picker(
            say("Repeated rows"), lambda rule: change(lambda s: s.source.but(repeats=rule))
        )
        form = QFormLayout()
        form.addRow(str(say("This table")), self.role)
        form.addRow(str(say("Figures are")), self.name)
        form.addRow(str(say("Subheadings")), self.sections)
        form.addRow(str(say("Sheet names")), self.caption)
        form.addRow(str(say("Repeats")), self.repeats)
        self.setLayout(
            column(
                label(say("The selected columns hold"), "heading"),
                self._grid(columns),
                label(say("The selected rows are"), "heading"),
                self._grid(rows),
                form,
                None,
            )
        )

    def show_selection(self, selection: Selection) -> None:
        table = selection.found
        for widget in (self.role, self.sections, self.caption):
            widget.setEnabled(table is not None)
        unnamed = table is not None and any(not c.name for c in table.having("value"))
        self.name.setEnabled(unnamed)
        self.name.setText(table.name if table and unnamed else "")
        self.name.setCursorPosition(0)
        roles = [(text, role) for role, text in TABLE_ROLES.items()]
        self.role.offer(roles, table.role if table else "unrelated")
        self.sections.offer(_MEANINGS, table.sections if table else "nothing")
        self.caption.offer(_MEANINGS, table.caption_is if table else "nothing")
        self.repeats.offer(_REPEATS, selection.source.repeats)

    def _grid(self, actions: list[Any]) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(5)
        for place, (text, action, tip) in enumerate(actions):
            widget = button(text, partial(self._change, action))
            widget.setToolTip(str(tip))
            widget.setAutoDefault(False)
            grid.addWidget(widget, place // 2, place % 2)
        return grid

    def _set(self, **changes: Any) -> None:
        self._change(lambda s: s.source.with_table(s.table, s.table.but(**changes)))

    def _rename(self) -> None:
        if self.name.isModified() and self.name.text().strip():
            self.name.setModified(False)
            self._set(name=self.name.text().strip())


def _mark(role: Role, selection: Selection) -> Source:
    return drawing.mark_columns(selection.source, selection.table, selection.area, role)


def _keep(selection: Selection) -> Source:
    """Rows that are all kept already are left to the reader again."""
    area = selection.area
    roles = dict(one for at, one in selection.rows.items() if area.top <= at < area.bottom)
    if not roles:
        raise InputError(say("Select rows that were left out. They are not coloured."))
    again = all(role == "counted" for role in roles.values())
    return selection.source.with_rows(dict.fromkeys(roles, None if again else "counted"))


def _captions(meaning: Meaning, selection: Selection) -> Source:
    """For every sheet that is laid out as this one is."""
    chosen = selection.table

    def changed(table: Table) -> Table:
        if [c.name for c in table.columns[:2]] != [c.name for c in chosen.columns[:2]]:
            return table
        caption = table.caption or table.sheet
        if meaning != "period":
            return table.but(caption=caption, caption_is=meaning)
        period = split_period(caption)[0] or caption
        role = "counts" if table == chosen and not table.used else table.role
        return table.but(caption=period, caption_is=meaning, role=role)

    return selection.source.but(tables=list(map(changed, selection.source.tables)))
