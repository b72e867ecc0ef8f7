"""What the steps' pages have in common."""

from __future__ import annotations

import sys
from functools import partial
from typing import ClassVar, Literal

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from core.results import Results
from core.text import Text, say
from ui.session import Session
from ui.widgets.controls import button, column, holder, row
from ui.widgets.text import label

Status = Literal["to do", "done", "stale", "attention", "optional"]


class Page(QWidget):
    """One step of the window.

    It leads with its answer in a sentence, and redraws only while it can be seen.
    """

    title: ClassVar[Text]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.answer = label(role="answer")
        self._outdated = True
        session.changed.connect(self._outdate)

    def set_body(self, body: QLayout) -> None:
        layout = column(self.answer, (body, 1))
        layout.setSpacing(10)
        self.setLayout(layout)

    def refresh(self) -> None:
        """Show the session as it is now. A study is open whenever this is called."""
        raise NotImplementedError

    @classmethod
    def status(cls, session: Session) -> Status:
        """For the sidebar. This default suits a page that shows a Run's results."""
        return "done" if session.results else "stale" if session.stale else "to do"

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated and self.session.is_open:
            self._outdated = False
            try:
                self.refresh()
            except Exception as error:  # noqa: BLE001 - Qt 6.9 may crash on one that leaves here
                sys.excepthook(type(error), error, error.__traceback__)

    def changeEvent(self, event: QEvent) -> None:
        # Charts take their colours when they are drawn.
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self._outdate()

    def _outdate(self) -> None:
        self._outdated = not self.isVisible()
        if self.isVisible() and self.session.is_open:
            self.refresh()


class AfterRun(QStackedWidget):
    """Shows its content only while the results belong to the inputs, and offers Run otherwise.

    If the content `compares` models, it waits for those too.
    """

    def __init__(self, session: Session, content: QLayout, compares: bool = False) -> None:
        super().__init__()
        self._session, self._compares = session, compares
        self._hint = label(role="hint")
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._run = button(
            say("Run"), partial(session.run, "quick" if compares else "baseline"), primary=True
        )
        self.addWidget(holder(column(None, self._hint, row(None, self._run, None), None)))
        self.addWidget(holder(content))
        session.tasks.busy_changed.connect(self._offer_run)

    def results(self) -> Results | None:
        """Call this from the page's `refresh`, and fill the content if it gives any."""
        results = self._session.compared() if self._compares else self._session.results
        self.setCurrentIndex(1 if results else 0)
        self._offer_run()
        return results

    def _offer_run(self) -> None:
        busy = self._session.tasks.busy
        changed = say("The inputs have changed since the last Run, so its results are put away.")
        waiting = changed if self._session.stale else say("Nothing has been computed yet.")
        self._hint.setText(str(say("Working…") if busy else waiting))
        self._run.setEnabled(not busy)
