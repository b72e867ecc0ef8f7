"""What makes a spin box read its text as every table cell does.

Qt's own drop each key that they do not expect, which makes 25 of 2.5.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QValidator
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QSpinBox, QToolTip

from core.errors import InputError
from core.text import Text, say
from ui.separators import number_locale
from ui.widgets.text import as_markup, number, typed_number

# A widget may have only one Qt base. Its two kinds of box share methods that their base lacks.
if TYPE_CHECKING:
    _Box = QAbstractSpinBox
else:
    _Box = object


class TypedBox(_Box):
    """A text that is refused leaves the value as it was, and a tip says why."""

    def _set_up(self: Any, name: Text, low: Any, high: Any) -> None:
        self.setAccessibleName(str(name))
        self.setLocale(number_locale())
        self.setRange(low, high)
        self.setKeyboardTracking(False)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        states = QValidator.State
        return states.Intermediate if self._fault(text) else states.Acceptable, text, position

    def valueFromText(self: Any, text: str) -> Any:
        return self.value() if self._fault(text) else self._read(text)

    def fixup(self, text: str) -> str:
        self._explain(text)
        return text

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._fault(self.text()):
            # Passed on, it would close a form with the value from before.
            self._explain(self.text())
        else:
            super().keyPressEvent(event)

    def _read(self: Any, text: str) -> float:
        if self.specialValueText() and text.strip() in ("", self.specialValueText()):
            return self.minimum()
        value = typed_number(text.replace(self.suffix().strip(), ""))
        low, high = self.minimum() + bool(self.specialValueText()), self.maximum()
        whole = isinstance(self, QSpinBox)
        if value is None or not low <= value <= high or (whole and value % 1):
            limits = {"low": number(low), "high": number(high)}
            if whole:
                raise InputError(say("Type a whole number from {low} to {high}.", **limits))
            raise InputError(say("Type a number from {low} to {high}.", **limits))
        return round(value, self.decimals()) if isinstance(self, QDoubleSpinBox) else int(value)

    def _fault(self, text: str) -> Text:
        try:
            self._read(text)
        except InputError as error:
            return error.message
        return ""

    def _explain(self, text: str) -> None:
        if fault := self._fault(text):
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), as_markup(fault), self)
