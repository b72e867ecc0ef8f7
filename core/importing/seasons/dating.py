"""Which season and day each reading belongs to."""

from __future__ import annotations

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date

import numpy as np

from core.data.arrays import Floats, Ints
from core.data.season_days import new_years, weeks_as_days
from core.errors import Place
from core.importing.layout.labels import Labels
from core.importing.panel.assembly import period_problem
from core.importing.parsing import words
from core.importing.parsing.calendars import PeriodError
from core.importing.parsing.dates import month_named, read_period, split_period
from core.importing.parsing.days import days_of, read_day
from core.importing.problems import Problem, UnreadableError
from core.project.sources import Source
from core.text import say


def dates_of(labels: Labels, source: Source, place: Callable[[int], Place]) -> Ints:
    """Each entry's date, as an ordinal. `place` finds an entry's cell."""
    present = set(labels.present)
    try:
        return days_of([m if m in present else "" for m in labels.members], source.dates)[
            labels.codes
        ]
    except PeriodError as error:
        entry = int(np.argmax(labels.codes == labels.members.index(error.label)))
        raise period_problem(error, source, place(entry)) from error


def shared_dates(
    labels: Labels, years: Ints, source: Source, place: Callable[[int], Place]
) -> Ints:
    """As `dates_of`, where seasons stand side by side and share each row's day and month."""
    days = list(map(date.fromordinal, dates_of(labels.mapped(full_date), source, place).clip(1)))
    within = np.array([100 * day.month + day.day for day in days])
    first = within[-1 if np.sign(np.diff(within)).sum() < 0 else 0]
    # A season that crosses New Year is named by its end.
    years = years - ((within >= first) & (within.min() < first))
    starts = [date(year, day.month, 1).toordinal() for year, day in zip(years, days, strict=True)]
    return (np.array(starts) + within % 100 - 1) * np.array([day.year > 1 for day in days])


def full_date(text: str) -> str:
    """A day and month with a leap year, unless it has its own. Any other text stays.

    A month alone stands for its last day.
    """
    if month := month_named(text):
        return date(2000, month, monthrange(2001, month)[1]).isoformat()
    spellings = (text, f"{text.rstrip('.')}.2000", f"{text}/2000", f"{text} 2000", f"2000年{text}")
    return next(filter(read_day, spellings), text)


def is_day_of_year(heading: str) -> bool:
    """Whether it is a day or a month with no year, such as "31 Jan" or "May"."""
    numbered = heading.isdecimal() or words.NUMBERED_WEEK.within(heading)
    return not numbered and full_date(heading) != heading


def years_of(labels: Labels, place: Callable[[int], Place]) -> Ints:
    stamps = [read_period(split_period(member)[0]) for member in labels.members]
    years = np.array([stamp.year if stamp else 0 for stamp in stamps], np.int64)[labels.codes]
    if not years.all():
        text = say(
            "{label!q} is not a year. Name the season by its year.",
            label=labels[int(years.argmin())],
        )
        raise UnreadableError(Problem(text, place(int(years.argmin()))))
    return years


def number_in(label: str) -> int | None:
    """Of a week or a day: 3, "Week 3" or "W3". None for a date."""
    numbers = re.findall(r"-?\d+", label)
    return int(numbers[0]) if len(numbers) == 1 and len(numbers[0]) < 4 else None


def numbered_days(labels: Labels, heading: str, years: Ints, counts: Floats) -> tuple[Ints, Ints]:
    """Each reading's season and day."""
    numbers = np.array([number_in(member) or 0 for member in labels.members])[labels.codes]
    said = f"{heading} {labels[0]}"
    daily = words.DAY.within(said) and not words.WEEK.within(said)
    if words.REMAINING.within(heading):
        numbers = numbers.max() + 1 - numbers
    elif not daily:
        return weeks_as_days(numbers, years, counts)
    return years, new_years(years) + (numbers - 1) * (1 if daily else 7)
