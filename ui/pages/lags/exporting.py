"""The button that writes the delay line's table to Excel."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton

from core.exporting.delay_line import export_delay_line
from core.lags.result import Lags
from core.models.reports import RegressionReport
from core.text import say
from ui import dialogs
from ui.session import Session
from ui.widgets.controls import button


def export_button(
    session: Session, shown: Callable[[], tuple[str, Lags | None, RegressionReport | None]]
) -> QPushButton:
    """A button that exports the delay line.

    `shown` gives the target, the lags and the regression that are on the screen.
    """

    def export() -> None:
        study, content = session.study, shown()
        name = f"{say('{project} delay line', project=session.name)}.xlsx"
        if path := dialogs.file_to_save(widget, say("Export"), name, say("Excel workbook")):
            session.compute(
                say("Exporting"),
                export_delay_line,
                path,
                study,
                *content,
                then=lambda _: session.notice.emit(say("Saved {file}.", file=path.name)),
            )

    widget = button(say("Export to Excel…"), export)
    return widget
