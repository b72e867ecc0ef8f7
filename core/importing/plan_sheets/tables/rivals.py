"""Columns that give the same input: its years, its parts, or rivals to choose from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from core.importing.files.sheets import Sheet
from core.importing.parsing.study_years import study_year_of
from core.importing.parsing.words import TOTAL
from core.importing.plan_sheets.fields import ITEMISED
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import (
    IGNORE,
    asked_field,
    is_elsewhere,
    likely_field,
    may_be,
)
from core.importing.plan_sheets.header import Header, numbers_in
from core.importing.plan_sheets.headings import (
    InputHeading,
    question_key,
    words_for,
)
from core.project.plan_forms import BUDGETS, CENSUSES, FEES, Field
from core.project.questions import Question
from core.text import say

LIMIT = words_for("limit")
# A product may be typed in whole money.
_ROUNDED = 1e-3


@dataclass(frozen=True)
class InputColumn:
    """The columns that give one input. Several columns are added up."""

    columns: tuple[int, ...]
    heading: InputHeading
    # The scope that its heading names, as "Tuition (part-time)" does.
    only: str = ""
    # The year of a fee or a count, where the sheet has several.
    year: int | None = None
    study_year: int | None = None


def among_rivals(
    found: Gathered,
    sheet: Sheet,
    header: Header,
    field: Field,
    only: str,
    own: Sequence[tuple[int, InputHeading]],
) -> list[InputColumn]:
    """Columns for the same input are its study years, members or years. Otherwise one is chosen."""
    whose = [found.names.named_in(heading.text) or "" for _, heading in own]
    if len(set(whose) - {""}) == len(own) > 1:
        return [InputColumn((c,), h, scope) for (c, h), scope in zip(own, whose, strict=True)]
    years = {heading.year for _, heading in own}
    if len(years) == len(own) > 1 and None not in years and len({h.rest for _, h in own}) == 1:
        if field.name in ("tuition", "cap") or field in BUDGETS.figures or header.form is CENSUSES:
            return [InputColumn((column,), h, only, h.year) for column, h in own]
        own = [one for one in own if one[1].year == found.year_to_read(years)]
    if not (chosen := _chosen(found, sheet, header, field, own)):
        return []
    columns, heading = tuple(column for column, _ in chosen), chosen[0][1]
    dated = field.name == "cap" and heading.year and not LIMIT.within(heading.text)
    return [InputColumn(columns, heading, only, heading.year if dated else None)]


def _chosen(
    found: Gathered,
    sheet: Sheet,
    header: Header,
    field: Field,
    own: Sequence[tuple[int, InputHeading]],
) -> Sequence[tuple[int, InputHeading]]:
    place = sheet.place(header.row, own[-1][0])
    own = [one for one in own if not _is_product(sheet, header, one[0])] if own[1:] else own
    totals = [one for one in own if any(map(TOTAL.are, one[1].text.split()))]
    if len(totals) == 1 < len(own) and (
        field.kind == "whole" or _adds_up_fees(sheet, header, totals[0][0])
    ):
        return totals
    # A price for the whole course, or for a part of the year, only repeats one for the year.
    own = [one for one in own if one[1].span != "course"] or own
    yearly = {heading.rest for _, heading in own if heading.span == "year"}
    own = [one for one in own if one[1].span == "year" or one[1].rest not in yearly]
    texts = [heading.text for _, heading in own]
    if len(own) == 1:
        (column, heading), rows = own[0], sheet.between(header.row + 1, header.stop)
        if heading.is_clear or (field.name == "tuition" and study_year_of(heading.rest, True) == 1):
            return own
        cells = [sheet.text(row, column) for row in rows]
        likely = likely_field(heading, cells, header.fields)
        likely = likely or (field if may_be(heading, cells) else None)
        heading = asked_field(found.inquiry, heading, place, header.fields, likely)
        return [(column, heading)] if heading.field else []
    graded = field.name == "in_post" and all(map(words_for("grades").end, texts))
    if graded or (
        (field.name in ITEMISED or len({*texts}) == 1)
        and not any(heading.rest for _, heading in own)
    ):
        return own
    choices = {str(n): say("Use {heading!q}", heading=text) for n, text in enumerate(texts, 1)}
    if field.name in ("cap", "students") or field.name.startswith("hours"):
        choices["sum"] = say("Add them up")
    asked = say(
        "{headings} each give {field!q}, and the intake is not broken down in that way. "
        "Which should the plan use?",
        headings=texts,
        field=field.title,
    )
    choices[IGNORE] = say("Leave them out")
    # Columns that may add up are as likely to be parts as rivals.
    key, assumed = question_key(place, field.name), "" if "sum" in choices else "1"
    if field.name == "cap" and all(heading.rest for _, heading in own):
        # Places that each have a name of their own are those of several ways in.
        choices, assumed = {"sum": choices["sum"]} | choices, "sum"
    answer = found.inquiry.ask(Question(asked, place, key, choices, assumed, "plan"))
    chosen = own if answer == "sum" else [] if answer == IGNORE else [own[int(answer) - 1]]
    found.unused += [heading.text for column, heading in own if (column, heading) not in chosen]
    return chosen


def with_total_fee(sheet: Sheet, header: Header) -> Header:
    """A bare total of the tuition and the fees beside it is the tuition."""
    priced = any(one.field in FEES.figures for one in header.figures.values())
    totals = {
        column: replace(one, field=FEES.figures[0], rest="")
        for column, one in header.figures.items()
        if priced and TOTAL.are(one.rest) and not one.field and _adds_up_fees(sheet, header, column)
    }
    return replace(header, figures={**header.figures, **totals})


def differentials(header: Header) -> tuple[int, ...]:
    """The columns that add to each tuition in their row, unless that has them in it already."""
    extra = [c for c, one in header.figures.items() if words_for("differential").within(one.text)]
    fees = [
        one for c, one in header.figures.items() if one.field in FEES.figures and c not in extra
    ]
    alike = len({one.span for one in (*fees, *map(header.figures.__getitem__, extra))}) == 1
    return (*extra,) if fees and alike and not any(TOTAL.within(one.text) for one in fees) else ()


def _adds_up_fees(sheet: Sheet, header: Header, total: int) -> bool:
    """Whether it is the tuition with fees that are no input of their own, and so would be lost."""
    rows = sheet.between(header.row + 1, header.stop)
    parts = [
        numbers_in(sheet, rows, column)
        for column, heading in header.figures.items()
        if column != total and heading.field in (None, *FEES.figures)
        if not is_elsewhere(heading, (), ())
    ]
    return len(parts) > 1 and np.allclose(np.sum(parts, axis=0), numbers_in(sheet, rows, total))


def _is_product(sheet: Sheet, header: Header, column: int) -> bool:
    """Whether it is one column times another: students times the fee, or a fee less a discount."""
    rows = sheet.between(header.row + 1, header.stop)
    others = {other: numbers_in(sheet, rows, other) for other in header.figures}
    own = others.pop(column)
    factors = (one if one.max(initial=0) > 1 else 1 - one for one in others.values() if one.any())
    products = (a * b for a, b in combinations(factors, 2))
    return any(
        np.allclose(own[one > 0], one[one > 0], rtol=_ROUNDED) and one.any() for one in products
    )
