"""The programme register: codes, faculties, other spellings, mergers, openings and closures."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from core.data.periods import Calendar
from core.errors import InputError
from core.importing.checks.lookalikes import Lookalike
from core.project.project import Project
from core.project.register import Register
from core.text import Message, joined, say
from ui.session import Session
from ui.widgets.controls import Picker, button, column, holder, row
from ui.widgets.form_dialog import FormDialog
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn, TableEdit
from ui.widgets.text import label

# The table's editable columns, in order.
_FIELDS = ("name", "code", "faculty", "opened", "closed", "aliases")
_FARTHEST = 400


class RegisterTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._first: Lookalike | None = None
        self.table = TableView(say("Programmes"), edit=self._edit, stretch=len(_FIELDS) - 1)
        self.table.search.show()
        self.table.search.setMaximumWidth(200)
        self.suggestion = label(role="heading")
        self.same = button(say("They are one programme"), self._accept)
        self.different = button(say("They are two"), self._decline)
        self._offer = holder(row((self.suggestion, 1), self.same, self.different))
        self.merge = button(
            say("Merge…"), lambda: MergeDialog(self, session, self.table.current_row or 0).open()
        )
        hint = label(
            say("Type in a cell to rename a programme, or to say when it opened or closes."), "hint"
        )
        self.setLayout(
            column(self._offer, row(self.table.search, (hint, 1), self.merge), (self.table, 1))
        )

    def refresh(self, lookalikes: Sequence[Lookalike]) -> None:
        study = self._session.study
        panel, name = study.panel, study.panel.calendar.label
        known = {entry.name: entry for entry in study.project.programmes}
        entries = [known.get(stream) for stream in panel.streams]
        targets = study.project.recipe.targets
        filled = np.isfinite(panel.per_stream(targets[-1])) if targets else panel.listed
        firsts, lasts = filled.argmax(axis=1), filled[:, ::-1].argmax(axis=1)
        spans = [
            say(
                "{first} to {last}",
                first=name(panel.start + first),
                last=name(panel.periods[-1] - last),
            )
            if figures
            else ""
            for first, last, figures in zip(firsts, lasts, filled.sum(axis=1), strict=True)
        ]
        opened = ["" if e is None or e.opened is None else name(e.opened) for e in entries]
        closed = ["" if e is None or e.closed is None else name(e.closed) for e in entries]
        self.table.show_columns(
            [
                TableColumn(say("Programme"), panel.streams, editable=True),
                TableColumn(say("Code"), [e.code if e else "" for e in entries], editable=True),
                TableColumn(say("Faculty"), panel.faculties, editable=True),
                TableColumn(
                    say("Opened"),
                    opened,
                    editable=True,
                    tip=say("Figures from before it are not used."),
                ),
                TableColumn(
                    say("Last intake"),
                    closed,
                    editable=True,
                    tip=say("No intake is forecast after it."),
                ),
                TableColumn(
                    say("Other spellings and earlier names"),
                    ["; ".join(e.aliases) if e else "" for e in entries],
                    editable=True,
                    tip=say("Parted by semicolons. Delete one to undo its merger."),
                ),
                TableColumn(say("Figures"), spans),
            ]
        )
        self.merge.setEnabled(len(panel.streams) > 1)
        self._first = first = lookalikes[0] if lookalikes else None
        self._offer.setVisible(first is not None)
        if first:
            more = say("More such pairs: {more:,}.", more=len(lookalikes) - 1)
            self.suggestion.setText(str(joined([first.message, more if lookalikes[1:] else None])))

    def _accept(self) -> None:
        if one := self._first:
            keep(
                self._session,
                say("merge programmes"),
                self._session.study.register.merge(one.name, one.into),
            )

    def _decline(self) -> None:
        if one := self._first:
            project = self._session.study.register.keep_apart(one.name, one.into)
            keep(self._session, say("keep programmes apart"), project)

    def _edit(self, edits: list[TableEdit]) -> None:
        study = self._session.study
        register, names = study.register, study.panel.streams
        # Names last, since the other edits of a pasted row still go by the old one.
        for edit in sorted(edits, key=lambda edit: edit.column == 0):
            name, field, text = names[edit.row], _FIELDS[edit.column], edit.text.strip()
            if field == "name":
                project = register.rename(name, text)
            elif field == "aliases":
                project = register.respell(name, filter(str.strip, text.split(";")))
            elif field in ("opened", "closed"):
                period = _period(text, study.panel.calendar, study.panel.periods)
                project = register.amend(name, **{field: period})
            else:
                project = register.amend(name, **{field: text})
            register = Register(project, register.streams)
        keep(self._session, say("edit the register"), register.project)


class MergeDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, chosen: int) -> None:
        super().__init__(
            parent,
            say("Merge programmes"),
            say(
                "For a programme that was renamed, misspelt or joined to another. Headcounts are "
                "added up, and fees and scores are averaged over the students."
            ),
        )
        self._session, streams = session, session.study.panel.streams
        self.name, self.into = Picker(say("Programme"), str), Picker(say("Becomes part of"), str)
        self.name.offer(streams, streams[chosen])
        self.into.offer(streams, streams[(chosen + 1) % len(streams)])
        self.form.addRow(str(say("Programme")), self.name)
        self.form.addRow(str(say("Becomes part of")), self.into)

    def apply(self) -> None:
        project = self._session.study.register.merge(self.name.value, self.into.value)
        keep(self._session, say("merge programmes"), project)


def keep(session: Session, edit: Message, project: Project) -> None:
    session.edit(edit, **dict(project))


def _period(text: str, calendar: Calendar, periods: range) -> int | None:
    if not text:
        return None
    refusal = InputError(
        say(
            "{text!q} is no period near the data. Try {period}.",
            text=text,
            period=calendar.label(periods[-1]),
        )
    )
    try:
        period = calendar.parse(text)
    except ValueError:
        raise refusal from None
    if not periods.start - _FARTHEST < period < periods.stop + _FARTHEST:
        raise refusal
    return period
