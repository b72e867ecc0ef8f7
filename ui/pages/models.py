"""The Models step."""

from __future__ import annotations

from ui.pages.base import Page
from ui.session import Session
from ui.widgets.controls import column


class ModelsPage(Page):
    title = "Models"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.set_body(column(None))

    def refresh(self) -> None:
        self.answer.setText(self.title)
