"""Light and dark colours. The series colours are Okabe and Ito's, safe for colour-blind readers."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from ui.folders import RESOURCES


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    stripe: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    good: str
    warning: str
    bad: str
    # Backgrounds for cells and bars that want attention.
    warning_tint: str
    bad_tint: str
    series: tuple[str, ...]


LIGHT = Colours(
    window="#f3f5f8",
    surface="#ffffff",
    stripe="#f8fafc",
    border="#d5dbe3",
    text="#1b2430",
    muted="#5b6776",
    accent="#0067a5",
    on_accent="#ffffff",
    selection="#d6e9f8",
    good="#00795a",
    warning="#9a6200",
    bad="#b3400b",
    warning_tint="#fdf1d6",
    bad_tint="#fce4da",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#7a7a7a"),
)
DARK = Colours(
    window="#1b1f26",
    surface="#242a33",
    stripe="#282f39",
    border="#3b4451",
    text="#e7ebf0",
    muted="#a0abb9",
    accent="#56b4e9",
    on_accent="#0d1720",
    selection="#27465e",
    good="#3ecf9f",
    warning="#f0b84a",
    bad="#ff9366",
    warning_tint="#4a3d1d",
    bad_tint="#522e22",
    series=("#56b4e9", "#e69f00", "#2fc79b", "#cc79a7", "#f07f35", "#f0e442", "#b0b0b0"),
)


def colours() -> Colours:
    """Those in force now."""
    dark = QGuiApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128
    return DARK if dark else LIGHT


def follow_system(app: QApplication) -> None:
    def restyle(scheme: Qt.ColorScheme) -> None:
        apply_theme(app, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)

    app.setStyle("Fusion")
    app.styleHints().colorSchemeChanged.connect(restyle)
    restyle(app.styleHints().colorScheme())


def apply_theme(app: QApplication, theme: Colours) -> None:
    role, palette = QPalette.ColorRole, QPalette(QColor(theme.surface), QColor(theme.window))
    for roles, colour in (
        ((role.Base, role.Button, role.ToolTipBase), theme.surface),
        ((role.AlternateBase,), theme.stripe),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight, role.Link, role.Accent), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor("#8a939f"))
    app.setPalette(palette)
    sheet = Template((RESOURCES / "theme.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(theme)))
