"""The Forecast step."""

from __future__ import annotations

from ui.pages.base import Page
from ui.session import Session
from ui.widgets.controls import column


class ForecastPage(Page):
    title = "Forecast"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.set_body(column(None))

    def refresh(self) -> None:
        self.answer.setText(self.title)
