"""From a workbook's path to an open study."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.importing.reader import Opened, Roles, open_study
from ui.session import Session

WORKBOOKS = "*.xlsx *.xlsm *.xls *.xlsb *.ods *.csv *.tsv *.txt"


def open_workbook(parent: QWidget, session: Session, path: Path) -> None:
    def show(opened: Opened) -> None:
        session.open(opened.study)

    session.compute(f"Reading {path.name}", open_study, path, Roles(), then=show)
