"""What became of every count in the sources."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QWidget

from core.project.ledger import REASONS, LedgerEntry
from core.text import say
from ui.pages.data.files import FileActions
from ui.session import Session
from ui.widgets.controls import button, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label


class LedgerBox(QWidget):
    def __init__(self, session: Session, files: FileActions) -> None:
        super().__init__()
        self._session, self._files = session, files
        self._entries: tuple[LedgerEntry, ...] = ()
        self.heading, self.table = label(role="heading"), TableView(say("Counts"), stretch=2)
        self.keep = button("", self._reverse)
        self.table.picked.connect(self._offer)
        layout = column(row((self.heading, 1), self.keep), (self.table, 1))
        self.setLayout(layout)

    def refresh(self) -> None:
        ledger = self._session.project.ledger
        self._entries = entries = ledger.entries if ledger else ()
        # One sheet that is counted whole needs no account.
        self.setVisible(len(entries) > 1)
        if not ledger:
            return
        told = say(
            "Every count of {name!q} in {period}", name=ledger.variable, period=ledger.period
        )
        self.heading.setText(str(told))

        def mark(at: int) -> Mark:
            return Mark("strong" if entries[at].reason == "counted" else "muted")

        self.table.show_columns(
            [
                TableColumn(say("Sheet or row"), [one.name for one in entries], mark=mark),
                TableColumn(
                    say("Count"), np.array([one.count for one in entries], float), 0, mark=mark
                ),
                TableColumn(say("Used as"), [REASONS[one.reason] for one in entries], mark=mark),
                TableColumn(say("Cell"), [one.place.message for one in entries], mark=mark),
            ]
        )
        self._offer()

    @property
    def _chosen(self) -> LedgerEntry | None:
        at = self.table.current_row
        return self._entries[at] if at is not None and at < len(self._entries) else None

    def _offer(self) -> None:
        entry = self._chosen
        kept = entry and entry.key and entry.reason in ("counted", "rest")
        self.keep.setEnabled(bool(entry and entry.key))
        self.keep.setText(str(say("Leave this row out") if kept else say("Count this row")))

    def _reverse(self) -> None:
        if (entry := self._chosen) and not self._session.tasks.busy:
            sources = [
                source.with_rows(
                    {entry.key: None if entry.reason in ("counted", "rest") else "counted"}
                )
                for source in self._session.project.sources
            ]
            self._files.read(sources, say("change a role"), quiet=True)
