"""One period as people spell it. What a whole column of them means is in `calendars`."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Literal

from core.importing.parsing.words import PLANNED, Words, entries, fold, listed, tidy

Kind = Literal["number", "year", "term", "quarter", "month", "date"]


def _month_names(month: int) -> Words:
    return Words(lambda: " ".join(names.split(",")[month] for names in entries("months")))


def _semester(*numbers: str) -> Words:
    """As in "S1", "1st semester" or the Roman numeral alone, which comes last."""

    def patterns() -> str:
        word, number = f"(?:{'|'.join(' '.join(entries('semester')).split())})", "|".join(numbers)
        return rf"{numbers[-1]} {word}_?(?:{number}) (?:{number})[.ºo°]?_?{word}"

    return Words(patterns)


_MONTHS = [_month_names(month) for month in range(12)]
# The month in which a term is taken to begin: beside one year, and beside a school year.
_TERMS = (
    (listed("autumn"), 9, 9),
    (listed("winter_semester"), 10, 10),
    (listed("winter"), 1, 10),
    (listed("spring"), 3, 3),
    (listed("summer_semester"), 4, 4),
    (listed("summer"), 6, 6),
    (_semester("1", "1st", "i"), 1, 9),
    (_semester("2", "2nd", "ii"), 7, 2),
    (Words("(?:t|term|trimester)_?1"), 1, 9),
    (Words("(?:t|term|trimester)_?2"), 5, 1),
    (Words("(?:t|term|trimester)_?3"), 9, 4),
)
# The words for a time of the year at which students may begin.
START = Words(
    lambda: " ".join(
        [*entries("months"), *(e for key in ("autumn", "spring", "summer") for e in entries(key))]
    ).replace(",", " ")
)
_BESIDE_YEAR = listed("beside_year")
# Each era's spelling, and the year before its first. H1, H2 and S1 are halves of a year.
_ERAS = (
    (re.compile(r"(?:昭和 ?|s(?=[4-6]\d))(\d\d?)(?:年度?)?"), 1925),
    (re.compile(r"(?:平成 ?|h(?=[3-9]|[12]\d))([0-3]?\d)(?:年度?)?"), 1988),
    (re.compile(r"(?:令和 ?|r)([01]?\d)(?:年度?)?"), 2018),
    # Taiwan counts from the founding of the Republic.
    (re.compile(r"(?:中華)?民國 ?(\d{2,3})(?:學?年度?)?"), 1911),
    (re.compile(r"(1[0-3]\d|[5-9]\d) ?(?:學年度?|年度)"), 1911),
    (re.compile(r"(1[0-3]\d) ?年"), 1911),
)
REPUBLIC_YEARS = range(60, 140)
_YEAR = r"(?:1[89]|2[01])\d\d"
_SPAN = re.compile(rf"(?<!\d)({_YEAR})(?: ?[-/\\] ?(\d{{4}}|\d\d))?(?!\d)")
_SHORT_SPAN = re.compile(r"(?<![\d./-])(\d\d) ?[-/] ?(\d\d)(?![\d./-])")
_NOTE = re.compile(r"(?:\s*\([^()]*\)|(?<=[\d)])/\d|\s+\d\))+$")
_CLOCK = re.compile(r"[ t,]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?(?:z|utc|[-+][\d:]+)?$")
_QUARTER = re.compile(r"(?:q|quarter|quartal) ?([1-4])|([1-4]|i{1,3}|iv)\.? ?(?:q|кв|quartal)\w*")


@dataclass(frozen=True)
class Stamp:
    kind: Kind
    # Of a year or a plain number.
    number: int = 0
    # When any other kind begins.
    moment: datetime = datetime.min
    # A second reading: 2009-10 as October, or 01/02/2024 with the month first.
    other: Stamp | None = None
    # The order that a date shows, as 25/01/2024 does.
    order: Literal["", "day-first", "month-first"] = ""

    @property
    def year(self) -> int:
        return self.number if self.kind in ("number", "year") else self.moment.year


@lru_cache(maxsize=1 << 17)
def read_period(text: str) -> Stamp | None:
    text = text.replace("元年", "1年")
    if len(text) > 80 or not any(map(str.isdigit, text)):
        return None
    try:
        if re.match(r"\d{4}-(\d\d-\d\d|W\d\d)", text):
            return _date(datetime.fromisoformat(text).replace(tzinfo=None))
    except ValueError:
        pass  # It may carry a footnote, or be spelled in one of the ways below.
    if PLANNED.within(text):
        return None
    text = fold(_NOTE.sub("", tidy(text))).removeprefix("'")
    if short := re.fullmatch(r"(?:[afs]y|sj) ?'?(\d\d)", text):
        return Stamp("year", _century(int(short[1])))
    for spelling, before in _ERAS:
        if era := spelling.fullmatch(text):
            return Stamp("year", before + int(era[1]))
    # A beginning and a length, as statistics offices write a semester: 2022-10P6M.
    if lasting := re.fullmatch(rf"({_YEAR})-(\d\d)-?p\d+[my]", text):
        text = f"{lasting[1]}.{lasting[2]}.01"
    text = re.sub(rf"^({_YEAR}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]", r"\1-\2-\3", text)
    # Provisional, revised or estimated.
    text = re.sub(rf"^({_YEAR}(?:[-/]\d+)?) ?[pre]$", r"\1", text)
    beside, rest = _BESIDE_YEAR.split(text)
    text = rest if beside else text.strip(" .,:")
    try:
        return _numbered(text) or _dated(text) or _named(text)
    except (ValueError, OverflowError):
        return None


def is_calendar_period(text: str) -> bool:
    """Whether it is a period even with no heading that says so."""
    stamp = read_period(text)
    return stamp is not None and (stamp.kind != "number" or 1900 <= stamp.number <= 2100)


def split_period(text: str) -> tuple[str, str]:
    """The period in a heading such as "Enrolled 2016", and the rest. Or no period."""
    if is_calendar_period(text):
        return text, ""
    # Tools that clean headings turn 2012/13 into x2012_13.
    text = re.sub(rf"^[xX]?({_YEAR})_(\d\d|{_YEAR})(?=_|$)", r"\1/\2", text)
    spans = list(_SPAN.finditer(text))
    if len(spans) != 1 or not is_calendar_period(spans[0][0]):
        return "", text
    pieces = tidy(text).replace("_", " ").split()
    for size in (3, 2, 1):
        for first in range(len(pieces) - size + 1):
            period = " ".join(pieces[first : first + size])
            if "(" not in period and spans[0][1] in period and is_calendar_period(period):
                return period, " ".join(pieces[:first] + pieces[first + size :]).strip(" ,.:-–()")
    after = re.sub(r"^[学學]?年度?(?![级級龄齡])", "", text[spans[0].end() :])
    rest = f"{text[: spans[0].start()]} {after}".replace("()", "")
    return spans[0][0], tidy(rest).strip(" _,.:-–()")


def is_part_of_year(text: str) -> bool:
    """Whether it names a term, a quarter or a month, and no year."""
    stamp = read_period(f"{text.rstrip('.')} 2000") if any(map(str.isalpha, text)) else None
    return bool(month_named(text)) or bool(stamp and stamp.kind in ("term", "quarter", "month"))


def month_named(text: str) -> int:
    """From 1. It is 0 for any other text."""
    if numbered := re.fullmatch(r"(1[0-2]|[1-9])月份?", text):
        return int(numbered[1])
    return next((month for month, names in enumerate(_MONTHS, 1) if names.are(text)), 0)


def republic_year(number: str) -> str:
    """A bare year of Taiwan's calendar, spelled so that it can be taken for nothing else."""
    return f"民國{number}年"


def from_serial(number: int) -> Stamp:
    """Excel's count of days, which is what a date becomes when it loses its format."""
    return _date(datetime(1899, 12, 30) + timedelta(days=number))


def _date(moment: datetime) -> Stamp:
    return Stamp("date", moment=moment)


def _begins(kind: Kind, year: int, month: int) -> Stamp:
    return Stamp(kind, moment=datetime(year, month, 1))


def _century(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 60 else 1900)


def _numbered(text: str) -> Stamp | None:
    if found := re.fullmatch(
        rf"({_YEAR})(?: ?[-/\\.m] ?| |)(\d{{4}}|\d\d)|({_YEAR})(?:[-/m]|\.(?=[12]))(\d)", text
    ):
        year, second = int(found[1] or found[3]), found[2] or found[4]
        month = _begins("month", year, int(second)) if 1 <= int(second) <= 12 else None
        if len(second) > 1 and int(second) == (year + 1) % 10 ** len(second):
            return Stamp("year", year, other=month)
        if len(second) == 4:
            return _date(datetime.strptime(text, "%Y%m%d")) if text.isdecimal() else None
        if month:
            return month
    if found := re.fullmatch(r"(-?\d{1,9})(?:[.,]0{1,2})?|([12])[ ,.](\d{3})", text):
        return Stamp("number", int(found[1] or found[2] + found[3]))
    if found := re.fullmatch(rf"(\d\d?)[-/.]({_YEAR})", text):
        return _begins("month", int(found[2]), int(found[1]))
    return None


def _dated(text: str) -> Stamp | None:
    clock = timedelta()
    if found := _CLOCK.search(text):
        hour = int(found[1]) % 12 + 12 * (found[4] == "pm") if found[4] else int(found[1])
        clock = timedelta(hours=hour, minutes=int(found[2]), seconds=int(found[3] or 0))
        text = text[: found.start()]
    if found := re.fullmatch(rf"({_YEAR})[-/.](\d\d?)[-/.](\d\d?)", text):
        return _date(datetime(int(found[1]), int(found[2]), int(found[3])) + clock)
    if found := re.fullmatch(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)", text):
        first, second, year = int(found[1]), int(found[3]), _century(int(found[4]))
        if second > 12:
            return replace(_date(datetime(year, first, second) + clock), order="month-first")
        stamp = _date(datetime(year, second, first) + clock)
        # Nobody writes the month first with dots.
        if first > 12 or found[2] == ".":
            return replace(stamp, order="day-first")
        return replace(stamp, other=_date(datetime(year, first, second) + clock))
    pieces = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    names = [piece for piece in pieces if not piece.isdecimal()]
    numbers = [int(piece) for piece in pieces if piece.isdecimal()]
    month = month_named(names[0]) if len(names) == 1 else 0
    if month and len(numbers) == 1:
        return _begins("month", _century(numbers[0]), month)
    if month and len(numbers) == 2:
        day, year = reversed(numbers) if numbers[0] > 31 else numbers
        return _date(datetime(_century(year), month, day) + clock)
    return None


def _named(text: str) -> Stamp | None:
    """A school year, or a year with a term, a quarter or a week beside it."""
    found = _SPAN.search(text) or _SHORT_SPAN.search(text) or re.search(r"(?<=\D)(\d\d)()$", text)
    if not found:
        return None
    year, school = _century(int(found[1])), bool(found[2])
    if school and int(found[2]) != (year + 1) % 10 ** len(found[2]):
        return None
    rest = f"{text[: found.start()]} {text[found.end() :]}".strip(" -/.,'")
    if not rest:
        return Stamp("year", year) if school else None
    if quarter := _QUARTER.fullmatch(rest):
        digit = quarter[1] or quarter[2]
        number = int(digit) if digit.isdecimal() else ("i", "ii", "iii", "iv").index(digit) + 1
        return _begins("quarter", year, 3 * number - 2)
    if week := re.fullmatch(r"(?:w|wk|week|kw) ?(\d\d?)", rest):
        return _date(datetime.fromisocalendar(year, int(week[1]), 1))
    season = re.sub(r" (term|semester|intake|семестр)$", "", rest)
    for words, alone, in_school_year in _TERMS:
        if words.are(rest) or words.are(season):
            month = in_school_year if school else alone
            return _begins("term", year + (school and month < 8), month)
    return None
