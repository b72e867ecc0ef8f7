"""Text and numbers for the screen. A user's names are never read as markup."""

from __future__ import annotations

import html
import math

from PySide6.QtCore import QLocale, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtWidgets import QLabel, QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from core.errors import InputError
from core.importing.parsing.numbers import read_number
from core.text import Text, say
from ui.separators import number_locale

# Before the name of a row that lies under another.
INDENT = "\u2003"
# Arabic and Persian systems show numbers in these, with marks for the direction of writing.
_EASTERN = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬", "0123456789" * 2 + ". ", "\u061c\u200e\u200f")


def label(text: Text = "", role: str = "", wrap: bool = True) -> QLabel:
    """A label of plain text. `role` picks a style: title, answer, heading, hint or problem."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(str(text))
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


class _Roomy(QStyledItemDelegate):
    """Qt drops a last line that is lower than the one above it, as English is under Chinese."""

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 6)


def text_list(name: Text, spacing: int = 0) -> QListWidget:
    """A list of sentences, each shown whole."""
    widget = QListWidget()
    widget.setAccessibleName(str(name))
    widget.setWordWrap(True)
    widget.setItemDelegate(_Roomy(widget))
    widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    widget.setSpacing(spacing)
    return widget


def as_markup(text: Text) -> str:
    """For tooltips and chart labels, which Qt always reads as HTML."""
    return f"<span>{html.escape(str(text)).replace(chr(10), '<br>')}</span>"


def number(value: float, decimals: int | None = None, grouped: bool = True) -> str:
    """In the system's locale. With no `decimals`, as many as the value needs, within reason."""
    if not math.isfinite(value):
        return ""
    if decimals is None:
        most = min(max(3 - math.floor(math.log10(abs(value) or 1)), 2), 8)
        decimals = len(f"{value:.{most}f}".rstrip("0").partition(".")[2])
    locale = number_locale()
    option = QLocale.NumberOption
    locale.setNumberOptions(option.DefaultNumberOptions if grouped else option.OmitGroupSeparator)
    # PySide's stubs take the format letter for a number.
    return locale.toString(round(float(value), decimals) + 0.0, "f", decimals)  # type: ignore[call-overload]


def percent(share: float, decimals: int = 0) -> str:
    return f"{number(100 * share, decimals)}%" if math.isfinite(share) else ""


def typed_number(text: str) -> float | None:
    """What the user typed or pasted, read as a file's cell is. Empty text is None.

    The system's separators say what 4,500 is. Where its mark is neither of them, it is refused.
    """
    if not text.strip():
        return None
    figure, locale = read_number(text.strip().translate(_EASTERN)), number_locale()
    if figure is None:
        example = number(1234.5, grouped=False)
        raise InputError(
            say("{text!q} is not a number. Type it like {example}.", text=text, example=example)
        )
    if not figure.doubtful or figure.mark == locale.decimalPoint().translate(_EASTERN):
        return figure.value
    thousands = figure.read_with("")
    if figure.mark != locale.groupSeparator():
        raise InputError(
            say(
                "{text!q} could be {small} or {large}. Type the one that you mean.",
                text=text,
                small=number(figure.value, 3),
                large=number(thousands, grouped=False),
            )
        )
    return thousands
