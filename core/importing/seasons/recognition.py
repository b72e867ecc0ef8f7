"""Telling counts to date from an ordinary series by week or day."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.season_days import are_rising, pause_between
from core.errors import InputError
from core.importing.layout.columns import describe
from core.importing.layout.contents import content_of
from core.importing.layout.drafts import UNNAMED, Draft
from core.importing.layout.headers import read_headings
from core.importing.layout.labels import combined
from core.importing.layout.lists import holds_dates
from core.importing.layout.period_columns import find_period_columns
from core.importing.options import Roles
from core.importing.panel.records import Origin
from core.importing.parsing import words
from core.importing.parsing.breakdowns import MEMBERS
from core.importing.parsing.dates import read_period, split_period
from core.importing.parsing.days import read_day
from core.importing.parsing.measures import counts_students, is_rate_or_price
from core.importing.seasons.dating import is_day_of_year
from core.importing.seasons.tables import readings_of
from core.project.sources import Source, Table

_LEAST_READINGS = 4
_STAGES = words.listed("applicants", "admits", "enrolled")


def season_table(source: Source, draft: Draft, given: Roles) -> Table | None:
    """The table as counts within seasons, if it is that."""
    names = [*(column.name for column in draft.table.columns), *draft.captions, draft.sheet.name]
    names += (m for c in draft.table.having("variable") for m in draft.body.labels(c.index).present)
    said = given.seasonal or any(map(words.TO_DATE.within, names))
    if draft.table.role != "counts" or (given.period and not given.seasonal):
        return None
    if not (said or any(map(counts_students, names))) or not (table := _laid_out(draft, given)):
        return None
    try:
        readings = readings_of(Origin(source, draft.sheet, table))
    except InputError:
        # The fault is shown when the table is read in earnest.
        down = table.having("date") and table.period_row is None
        return table if said and (down or given.date) else None
    records, seasons = readings.records, len(np.unique(readings.seasons))
    days = len(np.unique(readings.days))
    # A season that has just begun has few readings. One in each of several years is a census.
    many = days >= _LEAST_READINGS * seasons or (said and days > _LEAST_READINGS * (seasons - 1))
    # One stretch of rising figures may be a series that grows.
    shown = seasons > 1 or sum(map(counts_students, records.variables.present)) > 1
    series = combined(records.streams.codes, records.variables.codes, readings.seasons)
    shown = shown and are_rising(series, readings.days, records.numbers)
    shown = shown or pause_between(seasons, readings.days)
    return table if given.date or (many and (said or shown)) else None


def _laid_out(draft: Draft, given: Roles) -> Table | None:
    table, body = draft.table, draft.body
    values = table.having("value")
    if values and all(is_day_of_year(column.period) for column in values):
        # "01 Jun" was taken for a month of 2001.
        table = describe(draft.sheet, replace(draft.frame, period_row=None), given)
    elif table.sections == "period":
        if not all(map(read_day, body.sections.present)):
            return None
    elif table.period_row is not None:
        stamps = [read_period(column.period) for column in values]
        if not all(stamp and stamp.kind == "date" for stamp in stamps):
            if not (beside := _side_by_side(draft)):
                return None
            table = beside
    elif sum(_is_reading(column.name) for column in values) < _LEAST_READINGS:
        headings = read_headings(draft.sheet, draft.frame)
        when = [h for h in headings if given.date and words.same_name(h.name, given.date)]
        when = when or [h for h in headings if content_of(body, h.index) == "dates"]
        # A date that has lost its format is a number.
        named = [h for h in headings if _names_dates(h.name)]
        when = when or [
            h for h in named if not counts_students(h.name) or holds_dates(body, h.index, h.name)
        ]
        # Beside "Evening", "Day" is a form of study.
        forms = [h for h in headings if MEMBERS["form"].within(h.name)]
        when = when or [
            h for h in headings if _numbers_days(h.name) and h not in forms * (len(forms) > 1)
        ]
        when = when or [h for h in headings if _are_readings(body.sample.labels(h.index).present)]
        if not when:
            return None
        others = [h for h in headings if h not in when and not _numbers_days(h.name)]
        years = [h for h in others if given.season and words.same_name(h.name, given.season)]
        years = years or find_period_columns(body, others)
        period, date = (years[0].name, when[0].name) if years else (when[0].name, "")
        given = replace(given, period=period)
        table = describe(draft.sheet, draft.frame, given, table.programme_row, date)
        spare = (c.index for c in table.having("value") if _numbers_days(c.name))
        table = table.with_role("ignore", *spare)
    years_in = (split_period(text)[0] for text in (*draft.captions, draft.sheet.name))
    # A sheet for each season names it, where the table only numbers its weeks.
    undated = any(_numbers_days(column.name) for column in table.having("period"))
    caption = table.caption or next(filter(None, years_in), "") * (undated or not table.has_periods)
    table = table if table.has_periods else table.but(caption_is="period")
    return table.but(role="season", name=_stage_named(draft), caption=caption)


def _side_by_side(draft: Draft) -> Table | None:
    """The table with its seasons across and its days down, if each programme has several days."""
    table, body = draft.table, draft.body
    down = [
        c.index
        for c in table.columns
        if not c.period
        if _names_days(c.name) or _are_readings(body.labels(c.index).present)
    ]
    programmes = (body.labels(c.index) for c in table.having("programme") if c.index not in down)
    if not down or any(_LEAST_READINGS * len(one.present) > len(body) for one in programmes):
        return None
    return table.with_role("date", down[0]).with_role("ignore", *down[1:])


def _stage_named(draft: Draft) -> str:
    """A title such as "Growth in applications to date" is over counts, and no rate."""
    title = draft.measure
    stage = _STAGES.split(title)[0].capitalize() if is_rate_or_price(title) else ""
    return stage or title or UNNAMED


def _are_readings(labels: Sequence[str]) -> bool:
    return len(labels) >= _LEAST_READINGS and all(map(_is_reading, labels))


def _is_reading(heading: str) -> bool:
    return words.NUMBERED_WEEK.within(heading) or is_day_of_year(heading)


def _names_dates(heading: str) -> bool:
    return words.DATE.within(heading) and not words.TO_DATE.within(heading)


def _names_days(heading: str) -> bool:
    return _names_dates(heading) or _numbers_days(heading)


def _numbers_days(heading: str) -> bool:
    return not counts_students(heading) and (words.WEEK.within(heading) or words.DAY.begin(heading))
