"""The years, study years and departments of a planning table: down a column, or in the headings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.dates import is_calendar_period, read_period, split_period
from core.importing.parsing.measures import is_measure
from core.importing.parsing.numbers import read_number
from core.importing.parsing.study_years import (
    COHORT,
    GROUP,
    split_study_year,
    study_year_of,
)
from core.importing.parsing.words import fold, listed
from core.importing.plan_sheets.headings import read_heading, words_for
from core.project.plan_forms import CENSUSES, HOURS, PROGRAMMES
from core.project.planning import LONGEST_PROGRAMME

HINTS, STUDENT_WORDS = listed("plan_hint"), words_for("students")
HOURS_WORDS = listed("about_hours", "plan_hours_per_group", "plan_hours_per_student")
_FINAL_YEAR, _EXTRA_YEAR = listed("final_year"), listed("final_year", "extra_year")
# More classes than this, each named by the year that it leaves in, are a history of intakes.
_CLASS_OF, _MOST_CLASSES = listed("class_of"), 6
_STUDY_YEARS = {str(year + 1) for year in range(LONGEST_PROGRAMME)}

# By column: its heading, and some of its cells.
Texts = Mapping[int, str]
Cells = Mapping[int, Sequence[str]]


def year_of(text: str) -> int | None:
    stamp = read_period(text) if is_calendar_period(text) else None
    return stamp.year if stamp else None


def are_years(texts: Sequence[str]) -> bool:
    """Three in a row, which fees or places near 2,000 seldom are."""
    years = {year for text in texts if (year := year_of(text))}
    return any({year + 1, year + 2} <= years for year in years)


def mostly(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(text)) for text in cells) > len(cells)


def keys_across(texts: Texts, cells: Cells) -> tuple[dict[int, dict[str, int]], dict[int, str]]:
    """The year or study year that each heading gives, and whom it counts if only some."""
    across: dict[int, dict[str, int]] = {}
    entered: dict[int, int] = {}
    # By their other words, the columns that name a study year among them.
    alike = defaultdict[str, dict[int, int]](dict)
    # Beside a column of years, "Factor 1" and "Factor 2" are no study years.
    bare = "period" not in keys_down(texts, cells)
    leaving = {
        c: y for c, t in texts.items() if _CLASS_OF.within(t) and (y := read_heading(t, ()).year)
    }
    for column, text in texts.items():
        if mostly(cells[column], lambda cell: not read_number(cell)):
            continue
        period, rest = split_period(text)
        if column in leaving and len(leaving) <= _MOST_CLASSES:
            entered[column] = leaving[column]
        elif year := year_of(text):
            across[column] = {"period": year}
        elif study_year := study_year_of(words.TOTAL.split(STUDENT_WORDS.split(text)[1])[1]):
            across[column] = {"study_year": study_year}
        elif (year := year_of(period)) and (study_year := study_year_of(rest)):
            across[column] = {"period": year, "study_year": study_year}
        elif ((year := year_of(period)) and COHORT.end(period) and _is_whom(rest)) or (
            COHORT.end(text)
            and (STUDENT_WORDS.within(text) or (ANY_MEMBER.within(text) and not _is_input(text)))
            and (year := read_heading(text, ()).year)
        ):
            entered[column] = year
        elif (part := split_study_year(text))[0]:
            alike[part[1]][column] = part[0]
        elif bare and (study_year := study_year_of((numbered := text.rpartition(" "))[2], True)):
            alike[f"#{numbered[0]}"][column] = study_year
    across = _earlier_years(texts, cells, across) | across
    across |= {c: {"study_year": max(entered.values()) + 1 - year} for c, year in entered.items()}
    members = {c: member for c in entered if (member := ANY_MEMBER.split(texts[c])[0])}
    groups = {rest: own for rest, own in alike.items() if _counts_students(rest, [*own.values()])}
    for rest, own in groups.items():
        across |= {column: {"study_year": study_year} for column, study_year in own.items()}
        if ANY_MEMBER.within(rest) or len(groups) > 1:
            members |= dict.fromkeys(own, rest)
    # Heads are counted where both they and their full-time equivalents are given.
    across = {c: k for c, k in across.items() if not words.EQUIVALENTS.within(texts[c])} or across
    return across | _unnumbered_years(texts, across), members


def _is_whom(text: str) -> bool:
    return words.is_total(text) or ANY_MEMBER.are(text)


def _earlier_years(
    texts: Texts, cells: Cells, across: Mapping[int, Mapping[str, int]]
) -> dict[int, dict[str, int]]:
    """Whatever heads them, the counts before the lowest study year that is named are the others."""
    named = ((keys["study_year"], c) for c, keys in across.items() if [*keys] == ["study_year"])
    lowest, column = min(named, default=(1, 0))
    years = {column - lowest + year: year for year in range(1, lowest)}
    counts = all(mostly(cells.get(c, ()), str.isdecimal) for c in years)
    if not (years and counts) or any(_is_input(texts[c]) for c in years if lowest > 2):
        return {}
    years |= {c: 1 for c in texts if c < column and split_study_year(texts[c])[0] == 1}
    return {c: {"study_year": year} for c, year in years.items()}


def _unnumbered_years(
    texts: Texts, across: Mapping[int, Mapping[str, int]]
) -> dict[int, dict[str, int]]:
    """A final year follows the numbered ones. Those on placement and the like count in the last."""
    numbered = [keys["study_year"] for keys in across.values() if [*keys] == ["study_year"]]
    columns = [
        c for c, text in texts.items() if numbered and c not in across and _EXTRA_YEAR.are(text)
    ]
    last = max(numbered, default=0) + any(_FINAL_YEAR.are(texts[column]) for column in columns)
    return {column: {"study_year": last} for column in columns}


def _counts_students(rest: str, study_years: Sequence[int]) -> bool:
    """Whether columns with these words beside their study years count students.

    After "#" come the words beside a bare number, as in "Stage 1". Three must then count from 1.
    """
    if rest.startswith("#"):
        other = words.mentions_period(rest) or is_measure(rest) or GROUP.are(rest[1:])
        return study_years[:3] == [1, 2, 3] and not other
    if ANY_MEMBER.are(words.PART.split(rest)[1]):
        return True
    heading = read_heading(rest, (*PROGRAMMES.figures, *HOURS.figures))
    other = bool(heading.field and heading.field.kind != "whole") and not ANY_MEMBER.within(rest)
    return len(study_years) > 1 and not (
        other or heading.currency or words_for("classes").end(rest)
    )


def keys_down(texts: Texts, cells: Cells) -> dict[str, int]:
    """The columns that hold a year, a study year, a semester or a department, by those names."""
    keys = {}
    for column, text in texts.items():
        if key := _key_of(text, cells[column]):
            keys[key] = column
    return keys


def _key_of(text: str, cells: Sequence[str]) -> str:
    titled = {k.name for k in (*CENSUSES.keys, *HOURS.keys) if fold(text) == fold(str(k.title))}
    of_period = words.mentions_period(text) or words.names_period(text)
    dated = (of_period and mostly(cells, is_calendar_period)) or are_years(cells)
    term = words.TERM.within(text)
    if dated and not (_is_input(text) or words.CODE.within(text)):
        return "period"
    if "study_year" in titled or words_for("study_year").are(text):
        return "study_year"
    counting = not term and {"1", "2"} <= set(cells) <= _STUDY_YEARS
    counting = counting and (of_period or (_count_up(cells) and not GROUP.within(text)))
    if (counting or _are_study_years(cells)) and not _is_input(text):
        return "study_year"
    if words.names_period(text) and not words_for("years").are(text):
        if mostly(cells, _STUDY_YEARS.__contains__) and (term or words.YEAR.are(text)):
            return "study_year" if words.YEAR.are(text) else "semester"
        # "Class of 2029" names some students, and not the year in which they were counted.
        return (
            "" if mostly(cells, lambda cell: len(split_period(cell)[1].split()) > 1) else "period"
        )
    return "department" if "department" in titled or words_for("department").are(text) else ""


def _count_up(cells: Sequence[str]) -> bool:
    """Whether they count from 1 to 3 or more, again and again."""
    steps = [int(after) in (1, int(one), int(one) + 1) for one, after in pairwise(cells)]
    return all(steps) and cells.count("3") > 1


def _are_study_years(texts: Sequence[str]) -> bool:
    """Whether they name several, from near the first. "Level 6" beside "Level 7" is an award's."""
    years = [year for text in texts if (year := study_year_of(text))]
    return 2 * len(years) > len(texts) and len(set(years)) > 1 and min(years) <= 2


def _is_input(text: str) -> bool:
    return read_heading(text, PROGRAMMES.figures).field is not None
