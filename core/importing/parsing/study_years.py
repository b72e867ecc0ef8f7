"""Study years as offices write them: 2, II, Yr 2, second year, 2 курс, 二年级, Sophomore."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from itertools import product

from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.words import Words, entries, fold, listed
from core.project.planning import LONGEST_PROGRAMME

CHINESE_DIGITS = str.maketrans("一二两三四五六七八", "122345678")
STUDY_YEAR, GROUP, COHORT = map(listed, ("plan_study_year", "group", "cohort"))
_NUMBER = re.compile(r"(?<!\d)(\d\d?)(?!\d)(?:st|nd|rd|th|-?[ыои]?й|-?[eè]r?e|ème|er|[.ºo°])?|第")
_BRACKETS, _JOINING = re.compile(r"[()（）]"), re.compile(r"\b(?:and|и)\b|[-,&、和 ]")
_CHINESE_YEARS = re.compile(r"[一二三四五六\d、至到和-]+年[级級](?:及?以上)?|大[一二三四五至到大]+")
# As in "from Year 2 to Year 3".
_MOST_WORDS = 6
_ROMAN = "i ii iii iv v vi vii viii"
_YEAR_WORDS, _COUNTED = listed("plan_study_year", "year"), listed("students", "enrolled", "value")

# None stands for those that no other figure is for, as "Year 2 onwards" does.
StudyYears = tuple[int | None, ...]


@lru_cache(maxsize=1 << 12)
def study_year_of(text: str, bare: bool = False) -> int | None:
    """The study year that a text names, if any. With `bare`, a number alone names one."""
    if len(halves := text.split(" / ")) == 2 and len({*re.findall(r"\d+", text)}) == 1:
        # A heading in two languages, or with two names, has its number in each.
        both = all(_NUMBER.search(half) or study_year_of(half) for half in halves)
        return (study_year_of(halves[0]) or study_year_of(halves[1])) if both else None
    # Words in brackets describe it, or name it: "First year (Foundation)", "4/C (Freshman)".
    text, *bracketed = re.split(r"(?<=\S) ?\(([^()]*)\)$", fold(text).translate(CHINESE_DIGITS))
    for year, name in _in_order("study_year_names"):
        if any(map(name.are, (text, *bracketed[:1]))):
            return year
    for year, ordinal in _in_order("ordinals", _ROMAN):
        found, rest = ordinal.split(text)
        text = f"{year} {rest}" if found else text
    numbers = [int(found[1]) for found in _NUMBER.finditer(text) if found[1]]
    rest = " ".join(_NUMBER.sub(" ", text).split()).strip(" -")
    if len(numbers) == 1 and (_YEAR_WORDS.are(rest) or rest in ("大", "y") or (bare and not rest)):
        return numbers[0] if 0 < numbers[0] <= LONGEST_PROGRAMME else None
    return None


def split_study_year(heading: str) -> tuple[int | None, str]:
    """The study year that a heading begins or ends with, and its other words."""
    own = heading.split()
    for at in range(1, len(own)):
        first, last = " ".join(own[:at]).rstrip(",:;"), " ".join(own[at:])
        for named, rest in ((first, last), (last, first)):
            if year := study_year_of(named):
                return year, rest
    # Under three rows of headings, it stands between a form and a funding.
    for at, size in product(range(1, len(own) - 1), (2, 1)):
        before, after = " ".join(own[:at]), " ".join(own[at + size :])
        year = study_year_of(" ".join(own[at : at + size]))
        if year and ANY_MEMBER.are(before) and ANY_MEMBER.are(after):
            return year, f"{before} {after}"
    return None, heading


def study_years_in(text: str, steps: bool = False) -> tuple[StudyYears, str]:
    """The study years that a norm's words begin or end with, and the other words."""
    own = _CHINESE_YEARS.sub(r" \g<0> ", _BRACKETS.sub(" ", text)).split()
    for size in range(min(len(own), _MOST_WORDS), 0, -1):
        for named, rest in ((own[:size], own[size:]), (own[-size:], own[:-size])):
            if years := only_study_years(" ".join(named).strip(",:;，："), steps):
                return years, " ".join(rest).strip(" ,:;，：-–")
    return (), text


@lru_cache(maxsize=1 << 12)
def only_study_years(text: str, steps: bool = False) -> StudyYears:
    """The study years that a text names, if it says nothing else: "Years 2-4".

    With `steps`, they are those that students go on from, so "Year 2 to 3" names one.
    """
    onwards, first = listed("onwards").split(text)
    if listed("later_years").are(text) or (onwards and only_study_years(first)):
        return (None,)
    if year := study_year_of(text) or (steps and step_from(text)):
        return (year,)
    text = fold(text).translate(CHINESE_DIGITS)
    numbers = [int(found[1]) for found in _NUMBER.finditer(text) if found[1]]
    named, rest = listed("plan_study_year", "year", "step_from").split(_NUMBER.sub(" ", text))
    listing = named and numbers and not _JOINING.sub("", listed("step_to").split(rest)[1])
    return (*range(numbers[0], min(numbers[-1], LONGEST_PROGRAMME) + 1),) if listing else ()


def step_from(text: str) -> int | None:
    """The study year that students go on from, if the text names only that: "Year 2 to 3"."""
    text, years = fold(text).translate(CHINESE_DIGITS), set()
    for year, name in (*_in_order("study_year_names"), *_in_order("ordinals")):
        found, text = name.split(text)
        years |= {year} if found else set()
    years |= {int(found[1]) for found in _NUMBER.finditer(text) if found[1]}
    onto, rest = listed("step_to").split(_NUMBER.sub(" ", text))
    if not years or listed("step_from", "plan_study_year", "year").split(rest)[1].strip("->→ "):
        return None
    first = min(years) - (len(years) == 1 and bool(onto))
    return first if 0 < first < LONGEST_PROGRAMME and max(years) <= first + 1 else None


def study_year_counted(heading: str) -> int | None:
    """The study year whose students a heading counts, as in "Year 2 students"."""
    return study_year_of(heading) or study_year_of(_COUNTED.split(heading)[1])


@cache
def _in_order(key: str, *more: str) -> list[tuple[int, Words]]:
    lists = [entry.split() for entry in (*entries(key), *more)]
    return [
        (place + 1, Words(" ".join(own[place] for own in lists if place < len(own))))
        for place in range(max(map(len, lists)))
    ]
