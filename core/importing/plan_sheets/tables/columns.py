"""Which input each column of figures is, and for whom. What is not understood is asked."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from core.importing.files.sheets import Sheet
from core.importing.parsing.breakdowns import ANY_MEMBER, MEMBERS
from core.importing.parsing.measures import is_measure, measure_of
from core.importing.parsing.study_years import StudyYears
from core.importing.parsing.words import ACTUAL, CODE, PART, PLANNED, TOTAL, YEAR, is_total, listed
from core.importing.plan_sheets.fields import (
    CAP,
    CHARGES,
    COEFFICIENTS,
    GRANT,
    ITEMISED,
    ORIGIN_SHARE,
)
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import (
    SMALL_FEE,
    asked_field,
    is_elsewhere,
    likely_field,
    may_move_money,
)
from core.importing.plan_sheets.header import Header, numbers_in, title_over
from core.importing.plan_sheets.headings import (
    INCLUDING,
    InputHeading,
    read_heading,
    twins,
    words_for,
)
from core.importing.plan_sheets.keys import HINTS, year_of
from core.importing.plan_sheets.prices import fee_heading, pays
from core.importing.plan_sheets.tables.places import (
    heads_kind_of_place,
    is_among_places,
    places_heading,
    with_grant_places,
)
from core.importing.plan_sheets.tables.rivals import (
    InputColumn,
    among_rivals,
    differentials,
    with_total_fee,
)
from core.importing.plan_sheets.tables.rolls import adds_up_years, as_students, counts_classes
from core.importing.plan_sheets.units import as_rate_or_amount
from core.project.plan_forms import CENSUSES, FEES, HOURS, STAFF, STUDENTS, Field

_ALL_YEARS = listed("all_years")
_ROUGHLY_A_YEAR = {
    "year": 1,
    "semester": 2,
    "term": 3,
    "month": 10,
    "week": 30,
    "credit": 30,
    "course": 0.25,
}
_OTHER, _LAST_YEAR = listed("plan_other"), listed("plan_past", "plan_present")


def inputs_of(found: Gathered, sheet: Sheet, header: Header) -> list[InputColumn]:
    """The inputs that a table's columns give."""
    rivals = defaultdict[tuple[Field, str, StudyYears], list[tuple[int, InputHeading]]](list)
    dated = twins((heading.text for heading in header.figures.values()), found.planned)
    header = _with_total_places(sheet, with_total_fee(sheet, header))
    extra = differentials(header)
    for column, heading in with_grant_places(header.figures, found.names).items():
        if column in extra:
            continue
        study_years = header.study_years.get(column, (None,))
        if header.study_years.get(column) == (None,) and heading.field in FEES.figures:
            # A study year's fee holds for those after it.
            study_years = (1 + max(own[-1] or 0 for own in header.study_years.values()),)
        bare, year = dated.get(heading.text, ("", None))
        if year and (named := read_heading(bare, header.fields)).field:
            heading = replace(
                heading, field=heading.field or named.field, rest=named.rest, year=year
            )
        heading, only = _meaning(found, sheet, header, column, heading)
        if heading.field:
            rivals[heading.field, only or "", study_years].append((column, heading))
    return [
        replace(one, study_year=study_year, columns=one.columns + extra * (field in FEES.figures))
        for (field, only, study_years), own in rivals.items()
        for one in among_rivals(found, sheet, header, field, only, own)
        for study_year in study_years
    ]


def _meaning(
    found: Gathered, sheet: Sheet, header: Header, column: int, heading: InputHeading
) -> tuple[InputHeading, str | None]:
    """A column's heading with its input, if it holds one, and the member that it is for."""
    names, title, nothing = (
        found.names,
        read_heading(title_over(sheet, header.row), ()),
        (replace(heading, field=None), None),
    )
    texts = [sheet.text(row, column) for row in sheet.between(header.row + 1, header.stop)]
    # A total of the study years, or a count of classes, says nothing of any one student.
    summed = header.across and heading.field and heading.field.name in ("students", "on_books")
    total = header.across and is_total(heading.text) and not heading.currency
    if (
        not any(texts)
        or summed
        or adds_up_years(sheet, header, column)
        or counts_classes(heading)
        or is_category(heading)
        or (total and not ANY_MEMBER.within(heading.text))
    ):
        return nothing
    origin = heading.is_share_of_students and names.named_in(heading.text)
    if origin and origin in names.streams.members("origin"):
        return replace(heading, field=ORIGIN_SHARE, rest=""), origin
    heading = as_rate_or_amount(_with_title(heading, title), texts, header.fields)
    only = names.qualifier(heading.rest) if heading.rest and heading.field else None
    theirs = ANY_MEMBER.within(heading.text) and not (heading.percent or is_measure(heading.text))
    short = not heading.rest or len(re.sub(r"\(.*\)", "", heading.text).split()) < 3
    if not heading.field and fee_heading(title.text) and (short or theirs):
        # Under a title of fees, a column may be headed only by whose they are, or their unit.
        only = names.named_in(heading.text)
        priced = only or theirs or (heading.currency and not heading.rest)
        # What is paid for a funded place is its grant.
        field = GRANT if only and pays(only) is False else FEES.figures[0]
        heading = replace(heading, field=field) if priced else heading
    if heads_kind_of_place(header, heading, title, texts) and names.kind_of_place(heading.text):
        heading = replace(heading, field=CAP, rest=heading.text)
    if header.form in (STUDENTS, CENSUSES) and not heading.currency:
        heading, only = as_students(header, heading, only, names)
    if heading.field is CAP:
        heading, only = places_heading(heading, only, title, names)
    elif heading.field and heading.field.name in ("grant", "grant_places"):
        # A member that a fee's heading named has lost its signs, as this heading's rest has.
        only = only or next(filter(None, map(names.named_in, (heading.text, heading.rest))), None)
        only = only or names.named_in(title.text)
    of_which = PART.within(INCLUDING.split(heading.text)[1])
    if (of_which or is_among_places(sheet, header, column)) and not only:
        # It lies inside another column, and is no stream's own.
        return nothing
    if not heading.is_clear and (weight := likely_field(heading, texts, COEFFICIENTS)):
        heading = replace(heading, field=weight, rest="")
    if not (heading.is_clear or only) and is_elsewhere(heading, texts, header.fields):
        priced = any(one.span == "credit" for one in header.figures.values())
        used = priced and words_for("credits").within(heading.text)
        found.unused += [heading.text] * (may_move_money(heading, texts) and not used)
        return nothing
    guess = likely_field(heading, texts, header.fields)
    if (
        heading.field
        and heading.rest
        and not heading.is_clear
        and guess not in (None, heading.field)
        and not only
    ):
        # "Compulsory materials fee" is no tuition.
        heading = replace(heading, field=None)
    elif heading.field in FEES.figures and not only and _is_small(sheet, header, column):
        # A small fee is a charge, unless it is some students' whole tuition.
        whose = names.named_in(heading.text) or ANY_MEMBER.are(heading.rest)
        heading = heading if whose else replace(heading, field=None)
    if heading.field:
        if only or (heading.field.name == "tuition" and pays(heading.rest)):
            heading = replace(heading, rest="")
        elif heading.field in FEES.figures and heading.rest:
            only = names.named_in(heading.text)
            # Beside other fees it is plainly its students' own.
            others = sum(one.field in FEES.figures for one in header.figures.values()) > 1
            heading = replace(heading, rest="") if only and others else heading
    elif _is_part(sheet, header, column):
        return nothing
    elif (
        guess
        or HINTS.within(heading.text)
        or not _is_harmless(sheet, header, column, found.planned)
    ):
        tries = heading, replace(heading, scale=title.scale, currency=title.currency)
        # Of the rates by study year, only hours are known by a mere hint.
        hours = HOURS.figures[0] if column in header.study_years else None
        likely = next(filter(None, (likely_field(h, texts, header.fields) for h in tries)), hours)
        taken = any(one.names_input and one.field is likely for one in header.figures.values())
        if taken and likely is STAFF.figures[0] and words_for("grades").within(heading.text):
            # They are among the staff that another column counts.
            return nothing
        if likely and taken and likely.name not in ITEMISED:
            likely = (
                CHARGES if likely.name == "tuition" and _is_small(sheet, header, column) else None
            )
        place, only = sheet.place(header.row, column), names.named_in(heading.text)
        heading = asked_field(found.inquiry, heading, place, header.fields, likely)
    return _with_title(heading, title), only


def is_category(heading: InputHeading) -> bool:
    """Whether its figures only say which band or group a programme is in."""
    return words_for("category").end(heading.text) and not heading.is_clear


def _is_small(sheet: Sheet, header: Header, column: int) -> bool:
    """Whether its fees are a small part of those in the column of tuition."""
    rows = sheet.between(header.row + 1, header.stop)
    fees = [c for c, one in header.figures.items() if one.names_input and one.field in FEES.figures]

    def usual(at: int) -> float:
        figures, times = numbers_in(sheet, rows, at), _ROUGHLY_A_YEAR[header.figures[at].span]
        return float(times * figures.sum() / max(np.count_nonzero(figures), 1))

    own, *tuition = map(usual, (column, *fees))
    return 0 < own < SMALL_FEE * max(tuition, default=0)


def _with_total_places(sheet: Sheet, header: Header) -> Header:
    """A total that some places add up to is the places, though its heading does not name them."""
    places = [column for column, one in header.figures.items() if one.field is CAP]
    totals = {
        whole: replace(one, field=CAP, rest="", year=one.year or header.figures[part].year)
        for whole, one in header.figures.items()
        if not one.field and TOTAL.within(one.text)
        for part in places
        if _adds_up_to(sheet, header, part, whole)
    }
    return replace(header, figures={**header.figures, **totals})


def _is_part(sheet: Sheet, header: Header, column: int) -> bool:
    """Whether it and the columns next to it add up to an input."""
    wholes = (c for c, other in header.figures.items() if other.field and c != column)
    return any(_adds_up_to(sheet, header, column, whole) for whole in wholes)


def _adds_up_to(sheet: Sheet, header: Header, column: int, whole: int) -> bool:
    rows = sheet.between(header.row + 1, header.stop)
    beside = sorted(c for c in header.figures if (c - whole) * (column - whole) > 0)
    beside = beside if column > whole else beside[::-1]
    sums = np.cumsum([numbers_in(sheet, rows, c) for c in beside], axis=0)
    # Some rows may have no parts.
    adds = (np.isclose(sums, numbers_in(sheet, rows, whole)) | (sums == 0)).all(axis=1)
    return bool(adds[max(beside.index(column), 1) :].any())


def _is_harmless(sheet: Sheet, header: Header, column: int, planned: int) -> bool:
    """Whether it is plainly something else: credits, a score, a past count. Money never is."""
    heading, rows = header.figures[column], sheet.between(header.row + 1, header.stop)
    cells = [sheet.text(row, column) for row in rows]
    if heading.currency:
        return False
    for other in (c for c, one in header.figures.items() if one.field is STAFF.figures[0]):
        # The people who fill the posts are at least as many, and not many more.
        posts, own = (numbers_in(sheet, rows, c) for c in (other, column))
        if ((own >= posts) & (own <= 2 * posts)).all():
            return True
    if (
        all(map(year_of, filter(None, cells)))
        or _OTHER.within(heading.text)
        or is_total(heading.text)
        or _ALL_YEARS.are(heading.text)
        or MEMBERS["sex"].are(heading.text)
    ):
        return True
    numbers = [text for text in cells if text]
    if CODE.within(heading.text) or (
        len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]
    ):
        return True
    measure = measure_of(heading.text)
    past = (
        (heading.year or planned) < planned
        or _LAST_YEAR.within(heading.text)
        or ACTUAL.within(heading.text)
    )
    if measure in ("new", "enrolled"):
        return past and not PLANNED.within(heading.text)
    return measure not in ("", "places", "fee", "money", "rate")


def _with_title(heading: InputHeading, title: InputHeading) -> InputHeading:
    """A title such as "Fees in thousands of euros" speaks for the amounts that do not say."""
    if heading.field is None or heading.field.kind != "money":
        return heading
    own_unit = heading.scale != 1 or heading.currency
    of_fees = heading.field.name == "tuition" and words_for("tuition").within(title.text)
    return replace(
        heading,
        scale=heading.scale if own_unit else title.scale,
        span=title.span
        if of_fees and heading.span == "year" and not YEAR.within(heading.text)
        else heading.span,
        currency=heading.currency or title.currency,
    )
