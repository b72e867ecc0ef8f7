"""Study years as offices write them: 2, II, Yr 2, second year, 2 курс, 二年级, Sophomore."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from core.importing.parsing.words import Words, entries, fold, listed
from core.project.planning import LONGEST_PROGRAMME

CHINESE_DIGITS = str.maketrans("一二两三四五六七八", "122345678")
STUDY_YEAR, GROUP, COHORT = map(listed, ("plan_study_year", "group", "cohort"))
_NUMBER = re.compile(r"(?<!\d)(\d\d?)(?!\d)(?:st|nd|rd|th|-?[ыои]?й|-?[eè]r?e|ème|er|[.ºo°])?|第")
_ROMAN = "i ii iii iv v vi vii viii"
_YEAR_WORDS, _COUNTED = listed("plan_study_year", "year"), listed("students", "enrolled", "value")


@lru_cache(maxsize=1 << 12)
def study_year_of(text: str, bare: bool = False) -> int | None:
    """The study year that a text names, if any. With `bare`, a number alone names one."""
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
    return None, heading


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
