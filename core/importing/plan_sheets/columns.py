"""Which input each column of figures is, and for whom. What is not understood is asked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.parsing.measures import measure_of
from core.importing.parsing.study_years import study_year_of
from core.importing.parsing.words import ACTUAL, CODE, PART, PLANNED, TOTAL, YEAR, is_total, listed
from core.importing.plan_sheets.finding import (
    HINTS,
    STUDENT_WORDS,
    Header,
    fields_of,
    numbers_in,
    title_over,
    year_of,
)
from core.importing.plan_sheets.headings import InputHeading, question_key, read_heading, words_for
from core.importing.plan_sheets.naming import Names
from core.importing.plan_sheets.prices import fee_heading, pays
from core.importing.plan_sheets.units import as_rate_or_amount
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import BUDGETS, CENSUSES, FEES, PROGRAMMES, STUDENTS, Field
from core.project.questions import Question
from core.text import say

_IGNORE = "ignore"
_OTHER, _LAST_YEAR, LIMIT = map(listed, ("plan_other", "plan_past", "plan_limit"))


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


def across_columns(sheet: Sheet, header: Header, names: Names) -> Iterator[InputColumn]:
    """Each study year's columns: its parts where the intake has them too, and else its whole."""
    heading, alike = _across_heading(sheet, header), defaultdict[object, list[int]](list)
    for column, keys in header.across.items():
        alike[tuple(keys.items())].append(column)
    for columns in alike.values():
        members = {c: PART.split(header.members[c])[1] for c in columns if c in header.members}
        parts = {c: names.qualifier(text) or names.named_in(text) for c, text in members.items()}
        if len(parts) > 1 and all(parts.values()):
            yield from (InputColumn((c,), heading, only or "") for c, only in parts.items())
        elif wholes := [column for column in columns if column not in parts]:
            yield from (InputColumn((column,), heading) for column in wholes)
            # What an "of which" column leaves goes to the other streams.
            yield from (InputColumn((c,), heading, only) for c, only in parts.items() if only)
        else:
            yield InputColumn(
                tuple(parts if heading.field is STUDENTS.figures[0] else columns[:1]), heading
            )


def _across_heading(sheet: Sheet, header: Header) -> InputHeading:
    """What stands under "Year 1" and "Year 2": students, unless the title speaks of fees alone."""
    title, (students, _, tuition) = (
        read_heading(title_over(sheet, header.row), ()),
        STUDENTS.figures,
    )
    fees = fee_heading(title.text) and not STUDENT_WORDS.within(title.text)
    field = tuition if fees and header.form is STUDENTS else students
    return _with_title(replace(read_heading("", ()), field=field), title)


def inputs_of(
    inquiry: Inquiry, sheet: Sheet, header: Header, names: Names, planned: int
) -> list[InputColumn]:
    """The inputs that a table's columns give. `planned` is the first year that will be planned."""
    title, fields = read_heading(title_over(sheet, header.row), ()), fields_of(header.form)
    rivals = defaultdict[tuple[Field, str], list[tuple[int, InputHeading]]](list)
    for column, heading in _with_grant_places(header.figures, names).items():
        texts = [sheet.text(row, column) for row in sheet.between(header.row + 1, header.stop)]
        # A total of the study years, or a count of classes, says nothing of any one student.
        summed = header.across and heading.field is STUDENTS.figures[0]
        if not any(texts) or summed or counts_classes(heading):
            continue
        heading = as_rate_or_amount(_with_title(heading, title), texts, fields)
        only = names.qualifier(heading.rest) if heading.rest and heading.field else None
        if not heading.field and fee_heading(title.text) and len(heading.text.split()) < 3:
            # Under a title of fees, a column may be headed only by whose they are.
            only = names.named_in(heading.text)
            heading = replace(heading, field=FEES.figures[0]) if only else heading
        if heading.field and heading.field.name == "cap":
            heading, only = _places_heading(heading, only, title, names)
        elif heading.field and heading.field.name in ("grant", "grant_places"):
            only = only or names.named_in(heading.text) or names.named_in(title.text)
        if PART.within(heading.text) and not only:
            # It lies inside another column, and is no stream's own.
            continue
        if heading.field is None:
            hinted = HINTS.within(heading.text) or not _is_harmless(sheet, header, column)
            place = sheet.place(header.row, column)
            field = asked_field(inquiry, heading, place, fields) if hinted else None
            heading, only = replace(heading, field=field, rest=""), names.named_in(heading.text)
        elif only or (heading.field.name == "tuition" and pays(heading.rest)):
            heading = replace(heading, rest="")
        if heading.field:
            rivals[heading.field, only or ""].append((column, _with_title(heading, title)))
    inputs = []
    for (field, only), own in rivals.items():
        stages = [study_year_of(words_for("tuition").split(h.text)[1]) for _, h in own]
        if field.name == "tuition" and len(set(stages) - {None}) == len(own) > 1:
            inputs += [
                InputColumn((c,), h, only, None, n) for (c, h), n in zip(own, stages, strict=True)
            ]
            continue
        years = {heading.year for _, heading in own}
        if len(years) == len(own) > 1 and None not in years and not any(h.rest for _, h in own):
            if (
                field.name in ("tuition", "cap")
                or field in BUDGETS.figures
                or header.form is CENSUSES
            ):
                inputs += [InputColumn((column,), h, only, h.year) for column, h in own]
                continue
            own = [min(own, key=lambda one: abs((one[1].year or 0) - planned + 0.1))]
        if chosen := _chosen(inquiry, sheet, header.row, field, own):
            heading = chosen[0][1]
            dated = field.name == "cap" and heading.year and not LIMIT.within(heading.text)
            columns = tuple(column for column, _ in chosen)
            inputs.append(InputColumn(columns, heading, only, heading.year if dated else None))
    return inputs


def counts_classes(heading: InputHeading) -> bool:
    return (
        heading.field is None
        and words_for("classes").end(heading.text)
        and not HINTS.within(heading.text)
    )


def _with_grant_places(
    figures: Mapping[int, InputHeading], names: Names
) -> Mapping[int, InputHeading]:
    """Funded places beside a grant limit the grant, where the intake has no funded streams."""
    held = {heading.field.name for heading in figures.values() if heading.field}
    if "grant" not in held or names.has_funded_streams:
        return figures
    field = next(one for one in PROGRAMMES.figures if one.name == "grant_places")
    return {
        column: replace(h, field=field, rest="")
        if h.field and h.field.name == "cap" and pays(h.text) is False
        else h
        for column, h in figures.items()
    }


def _places_heading(
    heading: InputHeading, only: str | None, title: InputHeading, names: Names
) -> tuple[InputHeading, str | None]:
    """With its year, and the kind of place that it names. "In all" and "of which" name none."""
    text = PART.split(heading.text)[1]
    rest = "" if is_total(heading.rest) or TOTAL.are(heading.rest) else PART.split(heading.rest)[1]
    only = names.kind_of_place(text) or (only if pays(text) is None else None)
    year = heading.year or (title.year if not LIMIT.within(heading.text) else None)
    return replace(heading, rest="" if only else rest, year=year), only


def _is_harmless(sheet: Sheet, header: Header, column: int) -> bool:
    """Whether it is plainly something else: credits, a score, a past count, an input's part."""
    heading, rows = header.figures[column], sheet.between(header.row + 1, header.stop)
    cells = [sheet.text(row, column) for row in rows]
    for whole in (c for c, other in header.figures.items() if other.field and c != column):
        beside = sorted(c for c in header.figures if (c - whole) * (column - whole) > 0)
        beside = beside if column > whole else beside[::-1]
        sums = np.cumsum([numbers_in(sheet, rows, c) for c in beside], axis=0)
        adds = np.isclose(sums, numbers_in(sheet, rows, whole)).all(axis=1)
        if adds[max(beside.index(column), 1) :].any():
            return True
    if (
        all(map(year_of, filter(None, cells)))
        or _OTHER.within(heading.text)
        or is_total(heading.text)
    ):
        return True
    numbers = [text for text in cells if text]
    if CODE.within(heading.text) or (
        len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]
    ):
        return True
    measure = measure_of(heading.text)
    past = (
        heading.year is not None or _LAST_YEAR.within(heading.text) or ACTUAL.within(heading.text)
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


def asked_field(
    inquiry: Inquiry, heading: InputHeading, place: Place, fields: Sequence[Field]
) -> Field | None:
    likely_first = sorted(fields, key=lambda field: field is not heading.field)
    named = {field.name.replace("_", "-"): field for field in likely_first}
    choices = {_IGNORE: say("Leave it out")} | {name: f.title for name, f in named.items()}
    asked = say(
        "{heading!q} looks like a planning input, but it is not clear which. What does it hold?",
        heading=heading.text,
    )
    # "Full-time tuition" and "Application fee" both name a fee, so neither answer is safe.
    key, assumed = question_key(place, heading.text), "" if heading.field else _IGNORE
    return named.get(inquiry.ask(Question(asked, place, key, choices, assumed, "plan")))


def _chosen(
    inquiry: Inquiry, sheet: Sheet, row: int, field: Field, own: Sequence[tuple[int, InputHeading]]
) -> Sequence[tuple[int, InputHeading]]:
    place = sheet.place(row, own[-1][0])
    totals = [one for one in own if any(map(TOTAL.are, one[1].text.split()))]
    if field.kind == "whole" and len(totals) == 1 < len(own):
        return totals
    # A price for the whole course, or for a part of the year, only repeats one for the year.
    own = [one for one in own if one[1].span != "course"] or own
    yearly = {heading.rest for _, heading in own if heading.span == "year"}
    own = [one for one in own if one[1].span == "year" or one[1].rest not in yearly]
    texts = [heading.text for _, heading in own]
    if len(own) == 1:
        first = field.name == "tuition" and study_year_of(own[0][1].rest, bare=True) == 1
        return (
            own
            if first or own[0][1].is_clear or asked_field(inquiry, own[0][1], place, [field])
            else []
        )
    choices = {str(n): say("Use {heading!q}", heading=text) for n, text in enumerate(texts, 1)}
    if field.name in ("cap", "students") or field.name.startswith("hours"):
        choices["sum"] = say("Add them up")
    asked = say(
        "{headings} each give {field!q}, and the intake is not broken down in that way. "
        "Which should the plan use? They are numbered from 1.",
        headings=texts,
        field=field.title,
    )
    choices[_IGNORE] = say("Leave them out")
    # Columns that may add up are as likely to be parts as rivals.
    key, assumed = question_key(place, field.name), "" if "sum" in choices else "1"
    answer = inquiry.ask(Question(asked, place, key, choices, assumed, "plan"))
    return own if answer == "sum" else [] if answer == _IGNORE else [own[int(answer) - 1]]
