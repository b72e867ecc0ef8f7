"""Norms that a planning sheet gives only in a sentence: "No class has more than 25 students"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from core.importing.files.sheets import Sheet
from core.importing.plan_sheets.fields import LOOSE_FIELDS
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import asked_field, likely_field
from core.importing.plan_sheets.headings import ONE_TO, read_heading, without_years
from core.importing.plan_sheets.units import figures
from core.project.plan_forms import NORMS, ROW_FORMS

# A sentence has no heading to go by, so only these are taken from one.
_NORMS = [one for one in NORMS.fields if one.name in ("group_size", "ratio", "on_costs", "grant")]
_CLAUSES = re.compile(r"[。；，;]|[.,] ")
_FIGURE = re.compile(rf"{ONE_TO.pattern}|\d+(?:[ ,.]\d+)* ?%?")
# A longer sheet is a list of something.
_MOST_ROWS = 60


def read_sentences(found: Gathered, sheet: Sheet) -> None:
    """Each is a guess to confirm, and gives way to a figure in a cell. Another rate is named."""
    for row, column, clause in _clauses(sheet):
        typed = [figure[0] for figure in _FIGURE.finditer(without_years(clause))]
        heading = read_heading(_FIGURE.sub(" ", clause), _NORMS)
        field = likely_field(heading, typed, _NORMS) if len(typed) == 1 else None
        if field is None:
            found.unused += [clause] * (
                "%" in clause and bool(read_heading(clause, LOOSE_FIELDS).field)
            )
        elif any(found.gives(form, field.name) for form in ROW_FORMS):
            found.unused.append(clause)
        elif not found.norms.get(field.name):
            place = sheet.place(row, column)
            heading = replace(heading, text=clause, field=field)
            heading = asked_field(found.inquiry, heading, place, [field], field)
            alone = Sheet(sheet.name, {0: typed}, alias=sheet.alias)
            if heading.field:
                (found.norms[field.name],) = figures(found.inquiry, alone, heading, place, [(0, 0)])
                found.headings.append(heading)


def _clauses(sheet: Sheet) -> Iterator[tuple[int, int, str]]:
    """Those with a figure, of the cells that are alone in their rows."""
    for row in sheet.rows if len(sheet.rows) <= _MOST_ROWS else ():
        text = sheet.text(row, column := sheet.filled(row)[-1])
        for clause in _CLAUSES.split(text) if len(sheet.filled(row)) == 1 else ():
            if _FIGURE.search(clause):
                yield row, column, clause.strip(" .")
