"""Choosing whose results to look at, where a project has several targets."""

from __future__ import annotations

from collections.abc import Callable

from core.results import Outlook, Results
from ui.widgets.controls import Picker


class TargetPicker(Picker):
    def __init__(self, picked: Callable[[], None]) -> None:
        super().__init__("Target", lambda _: picked())

    def outlook(self, results: Results | None) -> Outlook | None:
        outlooks = {o.forecast.target: o for o in reversed(results.outlooks)} if results else {}
        self.offer(outlooks)
        self.setVisible(len(outlooks) > 1)
        return outlooks.get(self.value)
