"""The separators that Excel on this computer uses, in numbers and between a CSV file's cells."""

from __future__ import annotations

import contextlib
import sys

from PySide6.QtCore import QLocale

from core.exporting.csv_file import Separators


def number_locale() -> QLocale:
    """The system's in any language, so that what is shown can be typed back or copied to Excel.

    Where the system has no region, the window's.
    """
    system = QLocale.system()
    return QLocale() if system.language() == QLocale.Language.C else system


def system_separators() -> Separators:
    decimals, cells = QLocale.system().decimalPoint(), ","
    if sys.platform == "win32":
        import winreg

        # Qt does not tell the list separator of the Region settings.
        with (
            contextlib.suppress(OSError),
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Control Panel\International") as region,
        ):
            cells = winreg.QueryValueEx(region, "sList")[0][:1] or cells
    return Separators(";" if cells == decimals else cells, decimals)
