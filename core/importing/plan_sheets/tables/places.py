"""The columns of places: whom each is for, and which lie inside another."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.data.streams import PARTING, stream_name
from core.importing.files.sheets import Sheet
from core.importing.parsing.words import PART, PLANNED, TOTAL, is_total
from core.importing.plan_sheets.fields import (
    CAP,
)
from core.importing.plan_sheets.header import Header, numbers_in
from core.importing.plan_sheets.headings import (
    InputHeading,
    words_for,
)
from core.importing.plan_sheets.naming import Names
from core.importing.plan_sheets.prices import pays
from core.importing.plan_sheets.tables.rivals import (
    LIMIT,
)
from core.project.plan_forms import PROGRAMMES


def is_among_places(sheet: Sheet, header: Header, column: int) -> bool:
    """Whether it is a kind of places beside their total, or beside twice as many plain ones."""
    rows, own = sheet.between(header.row + 1, header.stop), header.figures[column]
    if own.field is not CAP or not TOTAL.split(own.rest)[1]:
        return False
    return any(
        TOTAL.within(one.text)
        or all(numbers_in(sheet, rows, c) >= 2 * numbers_in(sheet, rows, column))
        for c, one in header.figures.items()
        if one.field is CAP and not TOTAL.split(one.rest)[1]
    )


def heads_kind_of_place(
    header: Header, heading: InputHeading, title: InputHeading, texts: Sequence[str]
) -> bool:
    """Whether it is a count in a table of places, where "Paying" is enough of a heading."""
    places = words_for("cap").within(title.text) or any(
        h.field is CAP for h in header.figures.values()
    )
    plain = not (heading.currency or heading.percent) and all(
        len(t) < 5 and not t.count(".") for t in texts
    )
    return (
        header.form is PROGRAMMES
        and not PLANNED.within(heading.text)
        and places
        and plain
        and heading.field is not CAP
        and not heading.is_clear
    )


def with_grant_places(
    figures: Mapping[int, InputHeading], names: Names
) -> Mapping[int, InputHeading]:
    """Funded places beside a grant limit the grant, where the intake has no funded streams."""
    held = {heading.field.name for heading in figures.values() if heading.field}
    if "grant" not in held or names.has_funded_streams:
        return figures
    field = PROGRAMMES.field("grant_places")
    return {
        column: replace(h, field=field, rest="") if h.field is CAP and pays(h.text) is False else h
        for column, h in figures.items()
    }


def places_heading(
    heading: InputHeading, only: str | None, title: InputHeading, names: Names
) -> tuple[InputHeading, str | None]:
    """With its year, and the kind of place that it names. "In all" and "of which" name none."""
    text = PART.split(heading.text)[1]
    rest = "" if is_total(heading.rest) or TOTAL.are(heading.rest) else PART.split(heading.rest)[1]
    if kind := names.kind_of_place(text):
        others = (names.named_in(text) or "").split(PARTING)
        only = stream_name([*(one for one in others if pays(one) is None), kind])
    elif pays(text) is not None:
        only = None
    year = heading.year or (title.year if not LIMIT.within(heading.text) else None)
    return replace(heading, rest="" if only else rest, year=year), only
