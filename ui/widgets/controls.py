"""Small controls. Each reports only what the user did, never what the page filled in."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from core.text import Text
from ui.widgets.typed_box import TypedBox

# In a row or a column: a widget, a layout, either with a stretch factor, or None for free space.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
# In letters, with its arrow: the least that a drop-down list shrinks to.
_NARROWEST = 16


def row(*items: Item) -> QBoxLayout:
    return _filled(QHBoxLayout(), items)


def column(*items: Item) -> QBoxLayout:
    return _filled(QVBoxLayout(), items)


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    """For charts that a small screen may have no room for."""
    area = QScrollArea(widgetResizable=True)
    area.setWidget(holder(layout))
    return area


def button(text: Text, action: Callable[[], object], primary: bool = False) -> QPushButton:
    widget = QPushButton(str(text))
    widget.setProperty("role", "primary" if primary else "")
    widget.clicked.connect(lambda: action())
    return widget


def check(text: Text, toggled: Callable[[bool], object]) -> QCheckBox:
    widget = QCheckBox(str(text))
    widget.clicked.connect(lambda: toggled(widget.isChecked()))
    return widget


class Picker(QComboBox):
    """A drop-down list of values."""

    def __init__(self, name: Text, picked: Callable[[Any], object]) -> None:
        super().__init__()
        self._values: list[Any] = []
        self.setAccessibleName(str(name))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self.setMaxVisibleItems(20)
        self.activated.connect(lambda index: picked(self._values[index]))

    def minimumSizeHint(self) -> QSize:
        """On a small screen it gives up some of the width that it prefers."""
        size = super().minimumSizeHint()
        return size.boundedTo(
            QSize(_NARROWEST * self.fontMetrics().horizontalAdvance("x"), size.height())
        )

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0), self.window().width()))
        super().showPopup()

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self._values else None

    def offer(self, choices: Iterable[str | tuple[Text, Any]], current: Any = None) -> None:
        """Fills the list.

        Choices are texts, or pairs of text and value. Without `current` the choice stays.
        """
        pairs = [(choice, choice) if isinstance(choice, str) else choice for choice in choices]
        current = self.value if current is None else current
        self._values = [value for _, value in pairs]
        self.clear()
        self.addItems([str(text) for text, _ in pairs])
        self.setCurrentIndex(self._values.index(current) if current in self._values else 0)

    def show_value(self, value: Any) -> None:
        """The first choice, if that one is not on offer."""
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    def pick(self, value: Any) -> None:
        """As if the user had chosen it."""
        self.setCurrentIndex(self._values.index(value))
        self.activated.emit(self.currentIndex())


class TickList(QListWidget):
    def __init__(self, name: Text) -> None:
        super().__init__()
        self.setAccessibleName(str(name))

    def offer(self, texts: Iterable[str], ticked: Collection[str]) -> None:
        self.clear()
        for text in texts:
            state = Qt.CheckState.Checked if text in ticked else Qt.CheckState.Unchecked
            QListWidgetItem(text, self).setCheckState(state)

    def ticked(self) -> list[str]:
        items = map(self.item, range(self.count()))
        return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]


class Counter(TypedBox, QSpinBox):
    """A whole number. With `unset`, the value below `low` shows that text and stands for None."""

    def __init__(
        self, name: Text, low: int, high: int, changed: Callable[[Any], object], unset: Text = ""
    ) -> None:
        super().__init__()
        self._set_up(name, low - bool(unset), high)
        self.setSpecialValueText(str(unset))
        self.valueChanged.connect(lambda value: changed(value if value >= low else None))

    def show_value(self, value: int | None) -> None:
        with QSignalBlocker(self):
            self.setValue(self.minimum() if value is None else value)


class DecimalBox(TypedBox, QDoubleSpinBox):
    """A number with decimals."""

    def __init__(self, name: Text, low: float, high: float, decimals: int) -> None:
        super().__init__()
        self.setDecimals(decimals)
        self._set_up(name, low, high)


class Folded(QWidget):
    """Settings for analysts, out of the way until they are asked for."""

    def __init__(self, title: Text, content: QLayout) -> None:
        super().__init__()
        body, self.toggle = holder(content), fold_toggle(title)
        body.hide()
        self.toggle.toggled.connect(body.setVisible)
        self.setLayout(column(self.toggle, body))


def fold_toggle(title: Text) -> QToolButton:
    toggle, arrows = QToolButton(), (Qt.ArrowType.RightArrow, Qt.ArrowType.DownArrow)
    toggle.setText(str(title))
    toggle.setCheckable(True)
    toggle.setAutoRaise(True)
    toggle.setArrowType(arrows[0])
    toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    toggle.toggled.connect(lambda shown: toggle.setArrowType(arrows[shown]))
    return toggle


def _filled(layout: QBoxLayout, items: Iterable[Item]) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(8)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout
