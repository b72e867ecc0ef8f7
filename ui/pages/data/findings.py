"""What needs a look in the data, and what the last reading changed."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from core.importing.checks.changes import Changes, Kind
from core.importing.checks.lookalikes import Lookalike, lookalikes
from core.planning.questions.gathering import all_questions
from core.project.meaning.slips import odd_cells
from core.project.questions import Question
from core.text import Message, joined, say, say_count
from ui.session import Session
from ui.widgets.controls import column
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label, number, text_list

_KINDS: dict[Kind, Message] = {
    "changed": say("changed"),
    "removed": say("removed"),
    "added": say("added"),
}


class ProblemsTab(QWidget):
    def __init__(self, session: Session, go_to: Callable[[Question | None], None]) -> None:
        """`go_to` gets None for the names that look alike."""
        super().__init__()
        self._session = session
        self.in_cells: list[Question] = []
        self.lookalikes: list[Lookalike] = []
        self._places: list[Question | None] = []
        self._hint, self.list = label(role="hint"), text_list(say("Problems"), 3)
        # A click activates too on some desktops, and the review screen must open only once.
        single = self.style().styleHint(
            self.style().StyleHint.SH_ItemView_ActivateItemOnSingleClick
        )

        def follow(index: QModelIndex) -> None:
            if not session.tasks.busy:
                go_to(self._places[index.row()])

        for signal in [self.list.activated] + ([] if single else [self.list.clicked]):
            signal.connect(follow)
        self.setLayout(column(self._hint, (self.list, 1)))

    def find_problems(self) -> int:
        study = self._session.study
        odd = [q for name in study.project.recipe.targets for q in odd_cells(study.panel, name)]
        questions, self.lookalikes = [*all_questions(study), *odd], lookalikes(study)
        self.in_cells = [one for one in questions if one.cell and not one.answer]
        found: list[tuple[Message, Question | None]] = [
            (one.located if one.holds_up("plan") else one.note, one) for one in questions
        ]
        if self.lookalikes:
            pairs = say_count(
                "{count} pair of names may be one programme. See Programmes.",
                "{count} pairs of names may each be one programme. See Programmes.",
                len(self.lookalikes),
            )
            found.append((pairs, None))
        self._places = [where for _, where in found]
        self.list.clear()
        self.list.addItems([str(text) for text, _ in found])
        self._hint.setText(
            str(say("Click one to answer it or to go to it."))
            if found
            else str(say("Nothing needs a look."))
        )
        return len(found)


class ChangesTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: Changes | None = None
        self.summary, self._hint = label(role="heading"), label(role="hint")
        self.table = TableView(say("Changes"), stretch=6)
        self.setLayout(column(self.summary, self._hint, (self.table, 1)))

    def show_changes(self, changes: Changes) -> None:
        if changes is self._shown:
            return
        self._shown, listed = changes, changes.listed
        self.summary.setText(str(changes.summary))
        kept = say("Your choices and corrections were kept. Undo brings the earlier data back.")
        cut = say("Changes listed: the first {listed:,}.", listed=len(listed))
        self._hint.setText(str(joined([kept, cut if len(listed) < changes.count else None])))

        def mark(place: int) -> Mark | None:
            if listed[place].corrected:
                return Mark("warning", say("Your correction is still in force here."))
            return None if listed[place].kind == "added" else Mark("strong")

        self.table.show_columns(
            [
                TableColumn(
                    say("Change"),
                    [
                        say("{change}, but corrected", change=_KINDS[c.kind])
                        if c.corrected
                        else _KINDS[c.kind]
                        for c in listed
                    ],
                    mark=mark,
                ),
                TableColumn(
                    say("Programme"), [say("All") if c.stream is None else c.stream for c in listed]
                ),
                TableColumn(say("Period"), [c.period for c in listed]),
                TableColumn(say("Column"), [c.variable for c in listed]),
                TableColumn(say("Was"), [_shown(c.was) for c in listed]),
                TableColumn(say("Now"), [_shown(c.now) for c in listed]),
                TableColumn(say("Cell"), [str(c.place or "") for c in listed]),
            ]
        )


def _shown(value: float | str | None) -> str:
    return number(value) if isinstance(value, float) else value or ""
