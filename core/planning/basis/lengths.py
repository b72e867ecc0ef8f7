"""How many years each stream lasts: as given, or as far as its students are counted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from core.data.arrays import Bools, Floats, Ints
from core.data.scopes import Scopes
from core.planning.basis.rolls import Counts, Roll
from core.project.planning import LONGEST_PROGRAMME, Cohort, PlanInputs, Teaching

# A study year with less than this share of the one below it holds only those who repeat.
_STRAGGLERS = 0.2


def lengths_of(
    inputs: PlanInputs, streams: Scopes, given: Floats, counted: Mapping[str, int]
) -> Floats:
    """Where none is given, the last study year that any input has for the stream, or NaN.

    `counted` is each scope's last study year by its counts of students.
    """
    highest: dict[str, int] = {}
    cohorts = (row for row in inputs.cohorts if row.students is None or row.retention is not None)
    # Every programme has a first year, so that year's rates say nothing of its length.
    cohorts = (
        row for row in cohorts if row.study_year > 1 or not (row.retention or row.group_size)
    )
    rows: tuple[Cohort | Teaching, ...] = (*cohorts, *inputs.teaching)
    for row in rows:
        highest[row.programme] = max(highest.get(row.programme, 0), row.study_year or 0)
    # Rows for the very stream outweigh its length, but those for a whole faculty do not.
    least = np.array([highest.get(name, 0) for name in streams.names])
    highest |= {scope: max(year, highest.get(scope, 0)) for scope, year in counted.items()}
    spoken, own = np.zeros(len(given)), np.zeros(len(given))
    programmes = {*streams.names, *streams.members("programme")}
    for scope, year in highest.items():
        into, rows_of = own if scope in programmes else spoken, streams.rows(scope)
        into[rows_of] = np.maximum(into[rows_of], year)
    guessed = np.where(own > 0, own, spoken)
    if inputs.norms.years:
        guessed = np.where(own > np.ceil(inputs.norms.years), own, inputs.norms.years)
    years = np.where(np.isfinite(given), given, guessed)
    return np.where(least > np.ceil(years), least, np.where(years > 0, years, np.nan))


def last_study_years(counts: Counts, roll: Roll | None, streams: Scopes) -> dict[str, int]:
    """For each scope that is counted by study year, the last one that holds a real cohort."""
    largest = defaultdict[str, list[float]](lambda: [0.0] * LONGEST_PROGRAMME)
    most = np.nan_to_num(roll.by_year).max(axis=1) if roll else np.zeros((0, 1))
    for row in np.flatnonzero(most[:, 1:].any(axis=1)):
        largest[streams.names[row]] = most[row].tolist()
    for count in (count for own in counts.values() for count in own):
        own, year = largest[count.programme], count.study_year - 1
        own[year] = max(own[year], count.students or 0)
    return {scope: _last_real(own) for scope, own in largest.items() if any(own)}


def _last_real(students: Sequence[float]) -> int:
    last, below = 0, 0.0
    for year, size in enumerate(students, start=1):
        # One student alone makes a study year only where the cohorts are hardly larger.
        if size and size >= _STRAGGLERS * below and (size > 1 or below <= 2):
            last, below = year, size
    return last


def with_like_lengths(years: Floats, free: Bools, course: Ints, roll: Roll) -> Floats:
    """The lengths, raised for those `free` streams whose counts cannot show their last years.

    A small stream lasts as long as those that it is taught with, and one that has had no
    graduates yet as long as most others.
    """
    longest = np.zeros(course.max() + 1)
    np.maximum.at(longest, course[free], years[free])
    years = np.where(free, longest[course], years)
    age = ((roll.intakes > 0).cumsum(axis=1) > 0).sum(axis=1)
    young = free & (age <= years) & (age > 0)
    if (older := np.isfinite(years) & (age > years)).any():
        years = np.where(
            young, np.fmax(years, np.quantile(years[older], 0.5, method="lower")), years
        )
    return years
