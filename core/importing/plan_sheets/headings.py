"""What a heading on a planning sheet says: the input, its unit, its year, and whatever else."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from core.errors import Place
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.numbers import read_number
from core.importing.parsing.words import PART, SUBJECT, TOTAL, Words, fold, listed, tidy
from core.project.plan_forms import Field
from core.text.languages import spellings

Span = Literal["year", "semester", "term", "month", "week", "course", "credit"]

_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?: ?[-/–] ?(?:\d{4}|\d\d))?(?!\d)")
_FISCAL = re.compile(
    r"(?i)\b(?:FY ?|year (?:to|end\w+) (?:\w+,? ){1,2}(?=20))(?:20)?(\d\d)\b(?![-/–]\d)"
)
# A year without its century: in a date, or as the first of two, as in 26/27.
_SHORT_YEAR = re.compile(
    r"(?<![\d.,/-])(?:\d\d\.\d\d\.([23]\d)|([23]\d)[-/–]([23]\d))(?![\d.,/-]?\d)"
)
# The month of a date is no span of time.
_DAY = re.compile(r"(?<=\d年)\d\d?月(?:\d\d?日)?|\d\d?月\d\d?日")
# A ratio, written either way round.
ONE_TO = re.compile(r"1 ?[:：∶] ?(\d+[.,]?\d*)|(\d+[.,]?\d*) ?[:：∶] ?1")
_NOUGHTS = re.compile(r"(?<![\d.,])['’]?(?:1[ ,.]?)?000s?(?![\d.,])")
_CURRENCY, _PERCENT, _PLAIN = listed("currency"), listed("unit_percent"), listed("unit_plain")
_SCALES = (
    (listed("unit_millions"), 1e6),
    (listed("unit_ten_thousands"), 1e4),
    (listed("unit_thousands"), 1e3),
)
_SPANS: tuple[tuple[Words, Span], ...] = (
    (listed("unit_semester"), "semester"),
    (listed("unit_term"), "term"),
    (listed("unit_month"), "month"),
    (listed("unit_week"), "week"),
)
_WHOLE_SPANS: tuple[tuple[Words, Span], ...] = (
    (listed("unit_course"), "course"),
    (listed("unit_credit"), "credit"),
)
PIECEWORK = listed("piecework")
_DROPOUT, INCLUDING = listed("plan_dropout"), listed("about_including")
# These have names so particular that further words only describe them, as in "Employer on-costs".
# Not so the others: "Application fee", "Room capacity" and "Porters' salary" are other things.
_PARTICULAR = (
    "group_size",
    "smallest_group",
    "hours_per_post",
    "ratio",
    "on_costs",
    "pay_rise",
    "grant_rise",
    "cost_rise",
    "student_cost",
    "overhead_share",
)
_HINTS, _AUTUMN = listed("plan_hint"), listed("autumn")
# Words for a year, and how long before the planned one that is.
_YEARS_BACK = (
    (listed("plan_past"), 2),
    (listed("plan_present", "actual"), 1),
    (listed("planned", "plan_next"), 0),
)


@dataclass(frozen=True)
class InputHeading:
    text: str
    field: Field | None
    # The words that are neither the input's name nor a unit, such as "international".
    rest: str
    year: int | None
    percent: bool
    scale: float
    span: Span
    currency: str
    # It gives those who leave, where the input is those who stay.
    inverse: bool
    # The words of a cell beside it that gives its unit.
    unit: str = ""

    @property
    def is_clear(self) -> bool:
        """Whether it names its input, and no other thing or only some of the students."""
        if self.field is None or not self.rest:
            return self.field is not None
        some = any(known.within(self.rest) for known in (ANY_MEMBER, SUBJECT, PART, _HINTS))
        return self.field.name in _PARTICULAR and not some

    @property
    def names_input(self) -> bool:
        """Whether it names its input, for everyone or for some students: "In-state tuition"."""
        return self.is_clear or (self.field is not None and ANY_MEMBER.are(self.rest))

    @property
    def is_share_of_students(self) -> bool:
        """Whether it may give the share that some students have, as "% overseas" does."""
        return self.percent and (self.field is None or self.field.name in ("students", "on_books"))


# By column.
Headings = dict[int, InputHeading]


def with_field(field: Field, headings: Headings, columns: Sequence[int]) -> Headings:
    """These columns' headings, as plainly of that input."""
    return {column: replace(headings[column], field=field, rest="") for column in columns}


def words_for(name: str) -> Words:
    return listed(f"plan_{name}")


def question_key(place: Place, about: str) -> str:
    """A key without the year in the sheet's name, so that the answer holds next year too."""
    return " ".join([*without_years(place.sheet).split(), about])


def without_years(text: str) -> str:
    return _YEAR.sub("", text)


def year_in(text: str) -> int | None:
    """A fiscal year is named after its end: FY27, or the year to July 2027, is 2026-27."""
    fiscal = _FISCAL.search(text)
    return 1999 + int(fiscal[1]) if fiscal else read_heading(text, ()).year


def twins(texts: Iterable[str], planned: int) -> dict[str, tuple[str, int]]:
    """The texts that differ from another in their year alone, each without its year and with it.

    The year may be in words, as in "Current fee" and "Proposed fee".
    """
    alike = defaultdict[object, dict[str, tuple[str, int]]](dict)
    for text in texts:
        bare, year = without_years(_FISCAL.sub("", text)), year_in(text)
        for known, back in _YEARS_BACK:
            found, bare = known.split(bare)
            year = year or (planned - back if found else None)
        if year:
            left = read_heading(bare, ())
            alike[fold(left.rest), left.span, left.scale][text] = bare, year
    groups = (own for own in alike.values() if len({y for _, y in own.values()}) == len(own) > 1)
    return {text: (next(iter(own.values()))[0], own[text][1]) for own in groups for text in own}


def amount_in(text: str, scale: float) -> float:
    """Its figure, or 0. "$72,000" has no decimals, but a number in a cell of its own may."""
    if (figure := read_number(text)) is None:
        return 0
    return figure.read_with("." if scale == 1 else figure.mark)


def scale_of_count(heading: str) -> int:
    """Beside students, a K outside brackets is the kindergarten."""
    return int(read_heading(re.sub(r"(?i)(?<![(a-z])k(?![a-z])", " ", heading), ()).scale)


def _in_full(short: re.Match[str]) -> str:
    dated, first, second = short.groups()
    return f"20{dated or first}" if dated or int(second) == int(first) + 1 else short[0]


def read_heading(text: str, fields: Sequence[Field]) -> InputHeading:
    """The longest name wins: "Hours per student" is not "Students"."""
    text = tidy(text)
    plain = _SHORT_YEAR.sub(_in_full, unicodedata.normalize("NFKC", text))
    year = _YEAR.search(plain)
    # "Salary including on-costs" is no on-cost.
    plain = INCLUDING.split(_YEAR.sub(" ", _DAY.sub(" ", plain)))[1].strip()
    span: Span = "year"
    # "A 9-month salary" is the year's.
    plain = (
        re.sub(r"\d+-(?=[^\W\d])\S+", " ", plain) if listed("unit_month").within(plain) else plain
    )
    # These first, since "for the whole length of study" names no length.
    for known, length in _WHOLE_SPANS:
        found, left = known.split(plain)
        plain, span = (left, length) if found else (plain, span)
    field, name, rest, inverse = None, "", plain, False
    for one in fields:
        for known in (words_for(one.name), *[_DROPOUT] * (one.name == "retention")):
            found, left = known.split(plain)
            if len(found) > len(name):
                field, name, rest, inverse = one, found, left, known is _DROPOUT
    if field and field.kind == "money" and PIECEWORK.within(text):
        field, name, rest = None, "", plain
    if field and field.name == "paying" and (places := words_for("cap").split(plain))[0]:
        # Paid places are no share of those who pay.
        field, name, rest = next((one for one in fields if one.name == "cap"), None), *places
    # A template reads back in any of our languages, whatever the vocabulary has.
    if titled := [one for one in fields if fold(plain) in map(fold, spellings(one.title))]:
        field, name, rest, inverse = titled[0], "", "", False
    if field and field.name == "cap":
        # The year's intake comes in autumn. A fee for the autumn may be only that term's.
        rest = _AUTUMN.split(rest)[1]
    elif field and field.name == "in_post":
        rest = TOTAL.split(rest)[1]
    percent, rest = _PERCENT.split(rest)
    rest, noughts = _NOUGHTS.subn(" ", re.sub(r"(?<=[$£€]) ?[mM]\b", " million", rest))
    scale = 1e3 if noughts else 1.0
    for known, size in _SCALES:
        found, rest = known.split(re.sub(r"(?i)\b([kt])(?=eur\b)", r"k ", rest))
        scale = size if found else scale
    currency, rest = _CURRENCY.split(rest)
    for known, length in _SPANS:
        found, rest = known.split(rest)
        span = length if found or known.are(name) else span
    rest = " ".join(re.findall(r"\w+(?:[-'’]\w+)*", _PLAIN.split(rest)[1]))
    return InputHeading(
        text=text,
        field=field,
        rest=rest,
        year=int(year[1]) if year else None,
        # "Pay before 13% tax, £" is an amount.
        percent=bool(percent) and not (currency and re.search(r"\d ?%", plain)),
        scale=scale,
        span=span,
        currency=next(iter(currency.split()), ""),
        inverse=inverse,
    )
