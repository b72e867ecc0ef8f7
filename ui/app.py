"""Starting the window."""

from __future__ import annotations

import os
import sys
import traceback
from pathlib import Path

NO_SCREEN = (
    "There is no screen to show the window on. These commands work without one: "
    "read, lags, forecast, backtest, plan, season, hotspots. See --help."
)


def open_window(file: str = "", language: str = "") -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        print(NO_SCREEN, file=sys.stderr)
        return 2
    # Imported after that check: a machine with no screen often lacks Qt's libraries too.
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from ui.faults import log_fault
    from ui.folders import RESOURCES
    from ui.language import apply_language
    from ui.theme import follow_system
    from ui.window import Window

    app = QApplication(sys.argv[:1])
    app.setApplicationName("Intake Planner")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    follow_system(app)
    apply_language(language)
    window = Window()
    sys.excepthook = lambda _, error, __: window.latest.session.problem.emit(
        log_fault("".join(traceback.format_exception(error)))
    )
    window.show()
    if file:
        window.documents.open_path(Path(file))
    return app.exec()
