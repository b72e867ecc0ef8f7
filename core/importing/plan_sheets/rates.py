"""Columns that give one rate in parts: for each study year, each term, or each kind of lesson."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.importing.parsing import words
from core.importing.parsing.measures import counts_students
from core.importing.parsing.numbers import read_number, rough_numbers
from core.importing.parsing.study_years import StudyYears, step_from, study_year_of, study_years_in
from core.importing.plan_sheets.fields import BY_STUDY_YEAR, LOOSE_FIELDS, RETENTION
from core.importing.plan_sheets.headings import read_heading
from core.importing.plan_sheets.keys import (
    HOURS_WORDS,
    STUDENT_WORDS,
    Cells,
    Texts,
    keys_down,
    mostly,
)
from core.project.plan_forms import HOURS, PROGRAMMES, STUDENTS

_NO_HOURS = words.listed("plan_other", "code", "plan_classes", "plan_weeks")


class RatePart(NamedTuple):
    """A column that gives a rate for some study years. For none, where a total repeats it."""

    study_years: StudyYears
    # The words that name the rate, from the column's heading or else from the title.
    name: str


def rate_parts(texts: Texts, cells: Cells, title: str) -> dict[int, RatePart]:
    steps = [column for column, text in texts.items() if is_step(text)]
    if steps[1:] and are_retained([text for column in steps for text in cells[column]]):
        title = str(RETENTION.title)
    return _by_study_year(texts, title) or _parts_of_hours(texts, cells, title)


def is_step(text: str) -> bool:
    """Whether it names going on from one study year, as "Year 1 to 2" does."""
    return bool(step_from(text)) and not study_year_of(text)


def are_retained(cells: Sequence[str]) -> bool:
    """Whether they are shares, and too high for drop-out."""
    shares = rough_numbers(cells)
    return bool(np.all((shares > 0.5) & (shares <= 1)))


def is_retention(text: str) -> bool:
    return read_heading(text, PROGRAMMES.figures).field is RETENTION


def _by_study_year(texts: Texts, title: str) -> dict[int, RatePart]:
    """One column alone is for all study years, unless it is of retention."""
    alike = defaultdict[str, dict[int, StudyYears]](dict)
    for column, text in texts.items():
        study_years, rest = study_years_in(text, is_retention(text) or is_retention(title))
        if study_years or _is_rate(text):
            alike[rest][column] = study_years or (None,)
    if _is_rate(title) and not any(map(_is_rate, alike)):
        alike[title] = {c: years for own in [*alike.values()] for c, years in own.items()}
    return {
        column: RatePart(study_years, name)
        for name, own in alike.items()
        if _is_rate(name)
        and len({*own.values()}) == len(own)
        and (len(own) > 1 or is_retention(name))
        for column, study_years in own.items()
    }


def _parts_of_hours(texts: Texts, cells: Cells, title: str) -> dict[int, RatePart]:
    """Under a title of hours, the figures that name nothing else add up to them."""
    if read_heading(title, HOURS.figures).field is None:
        return {}
    keys = keys_down(texts, cells).values()
    parts = {
        column: text
        for column, text in texts.items()
        if column not in keys and mostly(cells[column], read_number)
        if not (_NO_HOURS.within(text) or words.SERIAL.are(text))
    }
    if any(read_heading(t, LOOSE_FIELDS).field or study_years_in(t)[0] for t in parts.values()):
        return {}
    terms = {c: study_year_of(words.TERM.split(text)[1], bare=True) for c, text in parts.items()}
    years: dict[int, StudyYears] = {c: ((term + 1) // 2,) for c, term in terms.items() if term}
    if len(years) <= 2:
        totals = [column for column, text in parts.items() if words.is_total(text)]
        years = dict.fromkeys(totals[-1:] or parts, (None,))
    return {column: RatePart(years.get(column, ()), title) for column in parts}


def _is_rate(text: str) -> bool:
    heading = read_heading(text, (*PROGRAMMES.figures, *HOURS.figures, *STUDENTS.figures))
    counts = counts_students(heading.rest) or STUDENT_WORDS.within(heading.rest)
    hours = HOURS_WORDS.within(words.PART.split(text)[1])
    return heading.field is RETENTION or ((heading.field in BY_STUDY_YEAR or hours) and not counts)
