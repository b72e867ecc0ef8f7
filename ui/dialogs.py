"""The few questions that need a dialog. Tests answer them by replacing these functions."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from core.text import Text
from ui.folders import own_folder


def preferences() -> QSettings:
    return QSettings(str(own_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def file_to_open(parent: QWidget, title: Text, kinds: Text) -> Path | None:
    return _remembered(QFileDialog.getOpenFileName(parent, str(title), _folder(), str(kinds))[0])


def files_to_open(parent: QWidget, title: Text, kinds: Text) -> list[Path]:
    names = QFileDialog.getOpenFileNames(parent, str(title), _folder(), str(kinds))[0]
    return [path for path in map(_remembered, names) if path]


def folder_to_fill(parent: QWidget, title: Text) -> Path | None:
    return _remembered(QFileDialog.getExistingDirectory(parent, str(title), _folder()))


def file_to_save(parent: QWidget, title: Text, name: str, kind: Text) -> Path | None:
    """The file that the user chooses, or None.

    `name` is the suggestion, whose ending the file gets; `kind` is like "Excel workbook".
    """
    suffix = Path(name).suffix
    dialog = QFileDialog(parent, str(title), str(Path(_folder(), name)), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    path = _remembered(dialog.selectedFiles()[0] if dialog.exec() else "")
    dialog.deleteLater()
    # Qt takes the end of "Plan v1.2" for a suffix, and adds none.
    return path if not path or path.suffix.lower() == suffix else Path(f"{path}{suffix}")


def ask(parent: QWidget, question: Text, /, **answers: Text) -> str:
    """Returns the key of the answer chosen, the first being the default, or "" for Cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, "Intake Planner", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(str(question))
    role = QMessageBox.ButtonRole.AcceptRole
    buttons = [box.addButton(str(text), role) for text in answers.values()]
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
