"""Periods that run down a table, in one column or spread over several."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from core.importing.layout.body import Body
from core.importing.layout.headers import Heading
from core.importing.layout.labels import Labels, decides, joined
from core.importing.parsing import words
from core.importing.parsing.dates import (
    REPUBLIC_YEARS,
    is_calendar_period,
    read_period,
    republic_year,
)
from core.importing.parsing.measures import is_measure, is_rate_or_price
from core.importing.parsing.numbers import read_number

# So many distinct cells show whether a column holds periods.
_ENOUGH = 300


def find_period_columns(body: Body, headings: Sequence[Heading]) -> list[Heading]:
    """One column, a year with its parts, or rivals between which only the user can choose."""
    body = body.sample
    listing = any(
        words.PROGRAMME.are(h.name) and len(body.texts(h.index).present) == len(body)
        for h in headings
    )
    ranks = {heading: _rank(body, heading, listing) for heading in headings}
    best = max(ranks.values(), default=(0,))
    if not best[0]:
        return []
    first, *rivals = [heading for heading in headings if ranks[heading] == best]
    for year in (h for h in headings if words.YEAR.are(h.name) and (0,) < ranks[h] < best):
        # In a table of one year, only its months or days vary.
        if first in (parts := with_parts(body, year, headings)):
            return parts
    rivals = [rival for rival in rivals if not _in_step(body, first, rival)]
    codes = [body.texts(heading.index).codes for heading in (first, *rivals)]
    if not all(decides(codes[0], other) and decides(other, codes[0]) for other in codes[1:]):
        return [first, *rivals]
    # Of a term's code and its name, the name says more.
    named = max([first, *rivals], key=lambda heading: len(body.texts(heading.index)[0]))
    return with_parts(body, named, headings)


def with_parts(body: Body, year: Heading, headings: Sequence[Heading]) -> list[Heading]:
    """Add the columns, such as Term or Month, that divide the year."""
    chosen = [year]
    for part in words.PARTS_OF_YEAR:
        for heading in headings:
            if heading not in chosen and _part(body, heading.index, heading.name) is part:
                columns = [(h.index, h.name) for h in (*chosen, heading)]
                texts = join_periods(body.sample, columns).present
                if 10 * sum(map(is_calendar_period, texts)) >= 8 * len(texts):
                    chosen.append(heading)
    return chosen


def join_periods(body: Body, columns: Sequence[tuple[int, str]]) -> Labels:
    """Each row's period as one text, from the columns' positions and names."""
    texts = [body.carried(index, _spellings(body, index, name)) for index, name in columns]
    kinds = [_part(body, index, name) for index, name in columns]
    order = sorted(range(len(kinds)), key=lambda i: (None, *words.PARTS_OF_YEAR).index(kinds[i]))
    periods = texts[order[0]]
    for position in order[1:]:
        periods = joined([periods, texts[position]], partial(_extended, kinds[position]))
    return periods


def _part(body: Body, column: int, heading: str) -> words.Words | None:
    """Which part of the year a column holds. A "Period" of 1 and 2 is the term."""
    if words.PERIOD.are(heading) and set(body.sample.texts(column).present) <= set("1234"):
        return words.TERM
    return next((part for part in words.PARTS_OF_YEAR if part.are(heading)), None)


def _spellings(body: Body, column: int, heading: str) -> Labels:
    texts = body.texts(column)
    if "年" not in heading:
        return texts
    return texts.mapped(
        lambda text: (
            republic_year(text) if text.isdecimal() and int(text) in REPUBLIC_YEARS else text
        )
    )


def _extended(kind: words.Words | None, pair: list[str]) -> str:
    period, part = pair
    if not part.isdecimal():
        if kind is words.HOUR:
            return f"{period} {part}"
        # A term that carries its own year says it all.
        return part if kind and re.search(r"\d\d", part) else f"{part} {period}".strip()
    if kind is words.TERM or kind is words.QUARTER:
        return f"{period} {'S' if kind is words.TERM else 'Q'}{part}"
    if kind is words.HOUR:
        return f"{period} {part}:00"
    if kind is words.DAY and not period[:1].isdigit():
        return f"{part} {period}"
    return f"{period}-{int(part):02}" if kind else f"{part} {period}"


def _rank(body: Body, heading: Heading, listing: bool) -> tuple[int, ...]:
    """In a `listing`, with one row for each programme, a year is more likely when it opened."""
    name = heading.name
    named = 3 if words.names_period(name) else 2 if words.mentions_period(name) else 1
    other = words.names_labels(name) or words.CODE.within(name) or is_measure(name)
    if words.PROGRAMME.are(name) and not listing and _are_years(body.texts(heading.index).present):
        # "Curso" is a programme in Brazil, and a school year in Spain. It is the last resort.
        return (1,)
    spelled = not any(map(read_number, body.texts(heading.index).present[:_ENOUGH]))
    if (
        other
        and spelled
        and _are_years([t for t in body.texts(heading.index).present if not words.is_total(t)])
    ):
        # "Sept 2018" under "Intake" is no count.
        return (1, True, True, named, True)
    if named < 3 and ((listing and name) or (other and (named == 1 or is_rate_or_price(name)))):
        return (0,)
    if named < 3 and (words.PERSON.within(name) or words.BIRTHS.within(name)):
        return (0,)
    texts = _spellings(body, heading.index, name).present[:_ENOUGH]
    texts = [text for text in texts if not words.is_total(text)]
    dated = sum(map(is_calendar_period, texts))
    stamps = [stamp for text in texts if (stamp := read_period(text))]
    if not stamps or 2 * len(stamps) < len(texts):
        return (0,)
    numbers = {stamp.number for stamp in stamps if stamp.kind == "number"}
    dense = not numbers or 2 * len(numbers) > max(numbers) - min(numbers)
    spelled_out = not numbers and stamps[0].kind != "date"
    if named == 1 and not (
        10 * dated >= 9 * len(texts) and dense and (len(stamps) > 1 or spelled_out)
    ):
        return (0,)
    calendar = 2 * dated >= len(texts)
    # "First years: 66, 19, 35" mentions years, but counts students.
    if named == 2 and not calendar and (not dense or is_measure(name)):
        return (0,)
    coarse = all(stamp.kind != "date" for stamp in stamps)
    return (1, len(stamps) > 1 and (calendar or named == 3), calendar, named, coarse)


def _are_years(texts: Sequence[str]) -> bool:
    stamps = [read_period(text) if is_calendar_period(text) else None for text in texts[:_ENOUGH]]
    years = {stamp.year for stamp in stamps if stamp}
    return all(stamps) and len(years) > 2 and max(years) - min(years) < 2 * len(years)


def _in_step(body: Body, first: Heading, second: Heading) -> bool:
    """Whether one only spells the other's years differently, as 2019/20 and 2020 do."""
    years = [
        [stamp and stamp.year for stamp in map(read_period, body.texts(h.index).texts)]
        for h in (first, second)
    ]
    return len({a - b for a, b in zip(*years, strict=True) if a and b}) < 2
