"""The few questions that need a dialog. Tests answer them by replacing these functions."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from ui.folders import own_folder


def preferences() -> QSettings:
    return QSettings(str(own_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    return _remembered(QFileDialog.getOpenFileName(parent, title, _folder(), kinds)[0])


def file_to_save(parent: QWidget, title: str, name: str, kind: str) -> Path | None:
    """`name` is the suggestion, whose ending the file gets; `kind` is like "Excel workbook"."""
    suffix = Path(name).suffix
    dialog = QFileDialog(parent, title, str(Path(_folder(), name)), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    path = _remembered(dialog.selectedFiles()[0] if dialog.exec() else "")
    dialog.deleteLater()
    # Qt takes the end of "Plan v1.2" for a suffix, and adds none.
    return path if not path or path.suffix.lower() == suffix else Path(f"{path}{suffix}")


def ask(parent: QWidget, question: str, *answers: str) -> str:
    """Returns the answer chosen, the first being the default, or "" for Cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, "Intake Planner", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return next((a for a, b in zip(answers, buttons, strict=True) if b is box.clickedButton()), "")


def _folder() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(preferences().value("folder", documents))


def _remembered(name: str) -> Path | None:
    if not name:
        return None
    preferences().setValue("folder", str(Path(name).parent))
    return Path(name)
