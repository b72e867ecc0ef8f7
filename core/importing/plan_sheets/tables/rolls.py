"""The columns of a count of students: its study years, their parts and their total."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.importing.files.sheets import Sheet
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.measures import counts_students
from core.importing.parsing.words import PART
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.header import Header, numbers_in, title_over
from core.importing.plan_sheets.headings import (
    InputHeading,
    read_heading,
    words_for,
)
from core.importing.plan_sheets.keys import HINTS
from core.importing.plan_sheets.naming import Names
from core.importing.plan_sheets.tables.rivals import (
    InputColumn,
)
from core.project.plan_forms import PROGRAMMES, STUDENTS

_ON_BOOKS = PROGRAMMES.field("on_books")
# Rows of totals and subtotals may count each first-year three times, and no more.
_TOO_MANY = 4


def across_columns(found: Gathered, sheet: Sheet, header: Header) -> Iterator[InputColumn]:
    """Each study year's columns: its parts where the intake has them too, and else its whole."""
    heading = replace(read_heading("", ()), field=STUDENTS.figures[0])
    if _are_too_many(found, sheet, header):
        found.unused.append(sheet.title)
        return
    names, alike = found.names, defaultdict[object, list[int]](list)
    for column, keys in header.across.items():
        alike[tuple(keys.items())].append(column)
    for columns in alike.values():
        members = {c: PART.split(header.members[c])[1] for c in columns if c in header.members}
        parts = {c: names.whose(text) for c, text in members.items()}
        if len(parts) > 1 and all(parts.values()):
            yield from (InputColumn((c,), heading, only or "") for c, only in parts.items())
        elif wholes := [column for column in columns if column not in parts]:
            yield InputColumn(tuple(wholes), heading)
            # What an "of which" column leaves goes to the other streams.
            yield from (InputColumn((c,), heading, only) for c, only in parts.items() if only)
        else:
            yield InputColumn(tuple(parts), heading)


def _are_too_many(found: Gathered, sheet: Sheet, header: Header) -> bool:
    """Whether nothing calls them students, and the first study year's are far over the intake."""
    texts = (title_over(sheet, header.row), *(sheet.text(header.row, c) for c in header.across))
    first = [column for column, keys in header.across.items() if keys == {"study_year": 1}]
    if not first or any(map(counts_students, texts)):
        return False
    figures = numbers_in(sheet, sheet.between(header.row + 1, header.stop), first[0])
    return bool(figures.sum() > _TOO_MANY * found.intakes.sum(axis=0).max() > 0)


def adds_up_years(sheet: Sheet, header: Header, column: int) -> bool:
    rows = sheet.between(header.row + 1, header.stop)
    years = [numbers_in(sheet, rows, other) for other in header.across]
    return bool(years) and np.array_equal(np.sum(years, axis=0), numbers_in(sheet, rows, column))


def as_students(
    header: Header, heading: InputHeading, only: str | None, names: Names
) -> tuple[InputHeading, str | None]:
    """In a count of students, a member heads its students. So does the only other column."""
    if (
        heading.field
        and heading.field.name not in ("students", "paying")
        and not ANY_MEMBER.are(heading.text)
    ):
        return heading, only
    named = ANY_MEMBER.split(heading.text)[0]
    member = names.qualifier(named) or (names.qualifier(heading.text) if named else None)
    students = header.form.figures[0]
    others = (one for one in header.figures.values() if not counts_classes(one))
    plain = [one for one in others if not ANY_MEMBER.within(one.text)]
    if header.keys and (
        member or [one for one in plain if one.field in (None, students) or one.rest] == [heading]
    ):
        return replace(heading, field=students, rest=""), member
    return (replace(heading, field=_ON_BOOKS, rest=""), member) if member else (heading, only)


def counts_classes(heading: InputHeading) -> bool:
    return (
        heading.field is None
        and words_for("classes").end(heading.text)
        and not HINTS.within(heading.text)
    )
