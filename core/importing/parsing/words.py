"""What offices call things. The words themselves are data, in one file for each language."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path

FOOTNOTE = r"(?:[*†‡⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᵖʳ⁽⁾]+\)?|\\[\d,]+\\|\[\w{1,2}\])"
# Official tables lead the eye from a name to its figures with a row of dots.
_MARKED = re.compile(rf"(?:\s*(?:{FOOTNOTE}|\.{{3,}}+|…[….]*+))+$")
_NUMBERED = re.compile(r"^([^(]*[^\W\d])\s*\d\)$")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff\u00ad"))
_ALIKE = str.maketrans("ё–—‑−’‘“”«»_", 'е----\'\'"""" ')
_UNACCENTED = {
    code: unicodedata.normalize("NFD", chr(code))[0] for code in range(ord("À"), ord("ɏ"))
}
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)|(?<=[а-я])(?=[А-Я])")
# A small letter of the Latin, Greek or Cyrillic script, which put spaces between words. Python
# compiles a range letter by letter, so "any but Chinese" would add a second to every start.
_LETTER = "[a-zªºß-öø-ɏά-ώа-ӿ]"
_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"


@lru_cache(maxsize=1 << 16)
def tidy(text: str) -> str:
    """A label without its footnote marks and stray spaces."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    return _NUMBERED.sub(r"\1", _MARKED.sub("", text)) or text


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    """The same for names that differ only in letter case, spacing or the look of a dash."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_ALIKE).split())


def same_name(first: str, second: str) -> bool:
    return fold(first).replace(" ", "") == fold(second).replace(" ", "")


@lru_cache(maxsize=1 << 16)
def _plain(text: str) -> str:
    """As the vocabulary is matched: AcademicYear is two words, and accents are often left off."""
    return fold(_HUMP.sub(" ", text)).translate(_UNACCENTED)


class Words:
    """Patterns parted by spaces, as vocabulary/en.toml explains. They match whole words only."""

    def __init__(self, patterns: str | Callable[[], str]) -> None:
        self._patterns = patterns

    @cached_property
    def either(self) -> str:
        """As one regular expression."""
        patterns = self._patterns if isinstance(self._patterns, str) else self._patterns()
        # As `fold` spells them.
        patterns = patterns.replace("№", "no").replace("º", "o")
        longest_first = sorted(patterns.translate(_UNACCENTED).split(), key=len, reverse=True)
        # With no words, it matches nothing.
        return "|".join(longest_first or ["(?!)"]).replace("_", " ").replace("~", rf"{_LETTER}*")

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(rf"{_EDGE}(?:{self.either}){_EDGE}")

    @cached_property
    def _ending(self) -> re.Pattern[str]:
        return re.compile(rf"{self._pattern.pattern}[ .:)]*$")

    def within(self, text: str) -> bool:
        return bool(self._pattern.search(_plain(text)))

    def begin(self, text: str) -> bool:
        return bool(self._pattern.match(_plain(text)))

    def end(self, text: str) -> bool:
        return bool(self._ending.search(_plain(text)))

    def are(self, text: str) -> bool:
        return bool(self._pattern.fullmatch(_plain(text).strip(" .:")))

    def split(self, text: str) -> tuple[str, str]:
        """These words as the text spells them, and the rest of it."""
        return _split(self, text)


# Every table is tried as planning inputs, which splits each of its labels by some fifty lists.
@lru_cache(maxsize=1 << 16)
def _split(words: Words, text: str) -> tuple[str, str]:
    text = " ".join(_HUMP.sub(" ", text).replace("_", " ").split())
    # Letter for letter, so that positions in one are positions in the other.
    small = "".join(letter.lower()[0] for letter in text).translate(_ALIKE)
    found, rest, at = [], [], 0
    for match in words._pattern.finditer(small.translate(_UNACCENTED)):
        found.append(text[match.start() : match.end()])
        rest.append(text[at : match.start()])
        at = match.end()
    others = re.sub(r"\(\s*\)|（\s*）", "", " ".join([*rest, text[at:]]))
    return " ".join(found), " ".join(others.split()).strip(" ,.:;-–/")


@cache
def _languages() -> list[dict[str, str]]:
    files = sorted(Path(__file__).with_name("vocabulary").glob("*.toml"))
    return [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]


def entries(key: str) -> list[str]:
    """One for each language that has the key."""
    return [language[key] for language in _languages() if key in language]


def called(key: str, headings: Iterable[str]) -> str:
    """Our name for figures that the table leaves unnamed, in the language of its own headings.

    It becomes data, as a heading is, so it must not change with the window's language.
    """
    texts, key = list(headings), f"called_{key}"
    known = [language for language in _languages() if key in language]
    own = (one for one in reversed(known) if any(map(_programme(one["programme"]).within, texts)))
    return next(own, known[0])[key]


_programme = cache(Words)


@cache
def listed(*keys: str) -> Words:
    """The words under these keys, in every language. The files are read at the first use."""
    return Words(lambda: " ".join(entry for key in keys for entry in entries(key)))


YEAR = listed("year")
TERM = listed("term")
QUARTER = listed("quarter")
MONTH = listed("month")
DAY = listed("day")
HOUR = listed("hour")
PARTS_OF_YEAR = (TERM, QUARTER, MONTH, DAY, HOUR)
PERIOD = listed("period")
FIRST_YEAR = listed("first_year")
EQUIVALENTS = listed("equivalents")
PLACES = listed("places")
DATE = listed("date")
WEEK = listed("week")
NUMBERED_WEEK = Words(
    lambda: " ".join(
        rf"{week}_?\d\d? 第?\d\d?_?{week}" for week in " ".join(entries("week")).split()
    )
)
TO_DATE = listed("to_date")
REMAINING = listed("remaining")
WITHDRAWN = listed("withdrawn")
PLANNED = listed("planned")
ACTUAL = listed("actual")

PROGRAMME = listed("programme")
QUALIFIER = listed("qualifier")
UNIT = listed("unit")
CODE = listed("code")
FACULTY = listed("faculty")
VARIABLE = listed("variable")
SERIAL = listed("serial")
REMARK = listed("remark")
PERSON = listed("person")
STATUS = listed("status")
SUBJECT = listed("subject")
AWARD = listed("award")

INTAKE = listed("new", "enrolled")
APPLICANTS = listed("applicants")
BIRTHS = listed("births")
FUNDED = listed("funded")
PAYING = listed("paying")
VALUE = listed("value")
COUNTED = listed("new", "enrolled", "accepted", "admits", "applicants", "students", "value")
CHANGE = listed("change")
DERIVED = listed("change", "derived")

TOTAL = listed("total")
WHOLE = listed("whole", "total", "total_first")
TOTAL_WORDS = listed("total_last", "total_first")
PART = listed("part")
PIVOT = listed("pivot")
SAYS_NOTHING = listed("says_nothing")
SIGN_OFF = listed("sign_off")
COPY = listed("copy")
DITTO = listed("ditto")
YES = listed("yes")
NO = listed("no")

_ANY_PERIOD = listed("year", "term", "quarter", "month", "day", "hour", "date", "period", "week")
_LONG_PERIOD = listed("year", "term", "quarter", "month", "date", "period", "week")
_LABELS = listed("programme", "unit", "code", "faculty", "variable")
_BLANK_NAME = listed("blank_name")
_COMPARED = listed("compared")
_TOTAL_FIRST = listed("total_first")
_TOTAL_LAST = listed("total_last")


def names_period(heading: str) -> bool:
    return _ANY_PERIOD.are(heading)


def divides_year(heading: str) -> bool:
    return any(part.are(heading) for part in PARTS_OF_YEAR)


def mentions_period(heading: str) -> bool:
    return _LONG_PERIOD.within(heading)


def names_labels(heading: str) -> bool:
    return names_period(heading) or _LABELS.are(heading)


def is_blank_name(name: str) -> bool:
    """Such as Sheet1 or 3.2, which say nothing of what the sheet holds."""
    letters = name.strip("0123456789 ._-()")
    return not letters or _BLANK_NAME.are(letters)


def is_derived(label: str) -> bool:
    """A row that is worked out from the others, such as "Change on last year"."""
    worked = DERIVED.begin(label.lstrip("% ")) and _COMPARED.within(label)
    return worked or DERIVED.are(label) or label.startswith("%") or label.endswith(("%", "%)"))


@lru_cache(maxsize=1 << 16)
def is_total(label: str) -> bool:
    """Whether it says so outright. "Total Quality Management" does not."""
    return TOTAL.are(label) or _TOTAL_FIRST.begin(label) or _TOTAL_LAST.end(label)
