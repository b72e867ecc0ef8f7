"""Lag searches on demand, so that the Lags page follows each edit without a whole Run."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from core.lags.pictures import lags_of
from core.lags.result import Lags
from core.project.recipe import LagMethod
from core.project.study import Study
from core.text import say
from ui.session import Session


class Searches(QObject):
    """The lag searches that were run from the page.

    A result is kept with the very study that it came from, so it is never out of date.
    """

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        # None once it was asked for: a search that was cancelled or refused is not started again.
        self._found: WeakKeyDictionary[Study, dict[LagMethod, Lags | None]] = WeakKeyDictionary()
        self._awaited = False

    def result(self, method: LagMethod) -> Lags | None:
        """Starts the search, if it is new and the worker is free."""
        session = self._session
        lags = session.results.main.lags if session.results else None
        # A Run whose models use no lags does not search for them.
        if lags and lags.factors and lags.method == method:
            return lags
        known = self._found.setdefault(session.study, {})
        if self._awaited and not session.tasks.busy:
            # Cancel also stops the search for the edits that were made meanwhile.
            self._awaited = False
            known.setdefault(method, None)
        if method not in known and not session.tasks.busy:
            self.start(method)
        return known.get(method)

    def start(self, method: LagMethod) -> None:
        known = self._found.setdefault(self._session.study, {})
        known[method], self._awaited = None, True

        def keep(lags: Lags) -> None:
            known[method], self._awaited = lags, False
            self.changed.emit()

        self._session.compute(
            say("Searching for lags"), lags_of, self._session.study, method, then=keep
        )
