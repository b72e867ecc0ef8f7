"""The window's language: the user's choice, or else the system's."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from core.text.languages import ENGLISH, LANGUAGES, Language, current_language, use_language
from ui.dialogs import preferences
from ui.separators import number_locale

# Of Windows, Linux and macOS. Left to itself, Qt may draw Chinese in Japanese forms.
_CHINESE_FONTS = (
    "Microsoft YaHei",
    "SimSun",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "PingFang SC",
)


def chosen_language() -> str:
    """The code of the language that the user chose. Empty while the system's is followed."""
    code = str(preferences().value("language", ""))
    return code if code in LANGUAGES else ""


def choose_language(code: str) -> None:
    preferences().setValue("language", code)
    apply_language()


def apply_language(code: str = "") -> None:
    """For windows that are built from now on, and Qt's own dialogs. A `code` is not remembered."""
    system = QLocale.system()
    spoken = (name.partition("-")[0] for name in system.uiLanguages())
    code = (
        code
        or chosen_language()
        or next((code for code in spoken if code in LANGUAGES), ENGLISH.code)
    )
    language = LANGUAGES[code]
    # An office in Germany reads English words, and keeps its own dates.
    own = system.name().partition("_")[0]
    keeps = own == code or own not in (*LANGUAGES, QLocale.c().name())
    locale = system if keeps else QLocale(language.locale)
    QLocale.setDefault(locale)
    numbers = number_locale()
    use_language(replace(language, group=numbers.groupSeparator(), point=numbers.decimalPoint()))
    _translate_qt(language)
    if (font := language_font()) != QApplication.font():
        QApplication.setFont(font)


def language_font() -> QFont:
    """The system's font, with a Simplified Chinese face in front of it for Chinese."""
    font = QFont()
    own = [family for family in font.families() if family not in _CHINESE_FONTS] or [font.family()]
    font.setFamilies([*_CHINESE_FONTS, *own] if current_language().code == "zh" else own)
    return font


def _translate_qt(language: Language) -> None:
    app = QCoreApplication.instance()
    assert app
    translator = app.findChild(QTranslator) or QTranslator(app)
    app.removeTranslator(translator)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language is not ENGLISH and translator.load(QLocale(language.locale), "qtbase", "_", folder):
        app.installTranslator(translator)
