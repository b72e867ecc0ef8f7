"""The languages that the product speaks."""

from __future__ import annotations

import gettext
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.text.message import Message, use_catalogue, use_marks

CATALOGUES = Path(__file__).with_name("catalogues")


@dataclass(frozen=True)
class Language:
    code: str
    # In itself, so that whoever needs it finds it in any other.
    name: str
    # The country whose numbers and dates it takes, unless the computer has the same language.
    locale: str
    # The marks between thousands, and before decimals.
    group: str
    point: str


ENGLISH = Language("en", "English", "en_GB", ",", ".")
LANGUAGES = {
    language.code: language
    for language in (
        ENGLISH,
        Language("ru", "Русский", "ru_RU", "\u00a0", ","),
        Language("zh", "简体中文", "zh_CN", ",", "."),
    )
}

_current = ENGLISH


def use_language(language: Language) -> None:
    """For everything that this process shows or exports from now on."""
    global _current
    _current = language
    use_catalogue(_catalogue(language.code))
    use_marks(language.group, language.point)


def current_language() -> Language:
    return _current


def spellings(title: Message) -> list[str]:
    """In every language, since a workbook that we wrote may be read back in another."""
    return [str(title), *(_catalogue(code).gettext(title.id) for code in LANGUAGES)]


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == ENGLISH.code:
        return gettext.NullTranslations()
    with (CATALOGUES / f"{code}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)
