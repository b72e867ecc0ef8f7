"""A small form with OK and Cancel, which shows what is wrong beside its fields."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from core.errors import InputError
from core.text import Text
from ui.widgets.controls import column
from ui.widgets.text import label


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: Text, hint: Text) -> None:
        super().__init__(parent)
        self.setWindowTitle(str(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self.form, self.problem = QFormLayout(), label(role="problem")
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = column(label(hint, "hint"), (self.form, 1), self.problem, buttons)
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)

    def showEvent(self, event: QShowEvent) -> None:
        """Gives the first field the focus.

        The user can type at once. Qt would give the focus to OK, which was made first.
        """
        super().showEvent(event)
        items = (
            self.form.itemAt(n, QFormLayout.ItemRole.FieldRole) for n in range(self.form.rowCount())
        )
        if first := next((item.widget() for item in items if item and item.widget()), None):
            first.setFocus()

    def apply(self) -> None:
        """Carry out what was filled in, or raise InputError."""
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.apply()
        except InputError as error:
            self.problem.setText(str(error))
        else:
            super().accept()
