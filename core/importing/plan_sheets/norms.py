"""Reading a sheet of norms: rows of a label and one figure."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from core.data.scopes import ALL
from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.parsing.stages import is_answer
from core.importing.plan_sheets.columns import asked_field
from core.importing.plan_sheets.finding import (
    NORM_FIELDS,
    heading_over,
    norm_cells,
    norm_columns,
    title_over,
    year_of,
)
from core.importing.plan_sheets.gathered import Gathered, built
from core.importing.plan_sheets.headings import InputHeading, read_heading, words_for
from core.importing.plan_sheets.units import as_rate_or_amount, figures
from core.project.plan_forms import (
    BUDGETS,
    CENSUSES,
    NORMS,
    PROGRAMMES,
    STUDENTS,
)

_NUMBERS = [one for one in NORM_FIELDS if one.kind not in ("text", "yes/no")]
_SWITCHES = [one for one in NORM_FIELDS if one.kind == "yes/no"]
# Several rows of these are items of one sum.
_ITEMISED = ("charges", "scholarships", "overheads")
_FIRST_STEP = words_for("first_step")


def read_norms(found: Gathered, sheet: Sheet) -> None:
    headings = norm_cells(sheet)
    rivals = Counter(heading.field for heading in headings.values())
    body = next((row for row in headings if len(sheet.filled(row)) > 1), 0)
    title = read_heading(title_over(sheet, body), ())
    sums = defaultdict[tuple[str, str | None], float](float)
    for row, heading in headings.items():
        first, *rest = sheet.filled(row)
        column = next(iter(norm_columns(sheet, row)), None)
        place, texts = sheet.place(row, first), [sheet.text(row, c) for c in rest]
        alone = rivals[heading.field] == 1
        heading = _with_unit(heading, [sheet.text(row, c) for c in rest if c != column])
        heading = as_rate_or_amount(heading, texts, NORM_FIELDS)
        name = heading.field.name if heading.field else ""
        first_step = name == "retention" and any(map(_FIRST_STEP.within, (heading.text, *texts)))
        if first_step:
            heading = replace(heading, rest=_FIRST_STEP.split(heading.rest)[1])
        whose = found.names.qualifier(heading.rest) if heading.field in PROGRAMMES.figures else None
        clear = heading.is_clear and (alone or not heading.rest)
        # A cap among the norms may be each programme's, or all of theirs together.
        if not (clear or whose) or name == "cap":
            said = column is None and any(map(is_answer, texts))
            if not said and (column is None or year_of(sheet.text(row, column))):
                continue
            chosen = asked_field(found.inquiry, heading, place, _SWITCHES if said else _NUMBERS)
            heading, whose = replace(heading, field=chosen), found.names.named_in(heading.text)
        if (field := heading.field) is None:
            continue
        if field.kind == "money" and column:
            heading = _with_unit(heading, [heading_over(sheet, row, column)])
        if field.name == "tuition":
            found.fee_years.add(heading.year or title.year)
        cell = row, column if column and field in _NUMBERS else first + 1
        (value,) = figures(found.inquiry, sheet, heading, place, [cell])
        if value and field.kind == "money":
            value *= found.money.rate(heading.currency, place)
        whose = whose if field in PROGRAMMES.figures else None
        if field in NORMS.fields and not whose:
            built(NORMS, found.norms | {field.name: value}, sheet.place(*cell))
            if first_step and field.name == name:
                found.first_retention = value
            else:
                found.norms[field.name] = value
        else:
            form = BUDGETS if field in BUDGETS.figures else PROGRAMMES
            if value and field.name in _ITEMISED:
                sums[field.name, whose] += value
                value = sums[field.name, whose]
            found.give(form, {"programme": whose or ALL, field.name: value}, sheet.place(*cell))


def place_first_retention(found: Gathered, place: Place) -> None:
    """A first year's retention stands for the later years too, unless something else gives them."""
    if found.first_retention is None:
        return
    counts = [row for form in (STUDENTS, CENSUSES) for row in found.tables[form.name].values()]
    scopes = dict.fromkeys(row.programme for row in counts if row.students and row.study_year > 2)
    if not scopes and not found.norms.get("retention"):
        found.norms["retention"] = found.first_retention
    elif not found.gives(STUDENTS, "retention") and not found.gives(PROGRAMMES, "retention"):
        for scope in scopes or [ALL]:
            values = {"programme": scope, "study_year": 1, "retention": found.first_retention}
            found.give(STUDENTS, values, place)


def _with_unit(heading: InputHeading, beside: Sequence[str]) -> InputHeading:
    """A norm's unit may have a cell of its own. One with other words in it is a remark."""
    unit = next((one for text in beside if not (one := read_heading(text, ())).rest), None)
    if unit is None or heading.scale != 1 or heading.currency or heading.percent:
        return heading
    span = unit.span if heading.span == "year" else heading.span
    return replace(
        heading, scale=unit.scale, currency=unit.currency, percent=unit.percent, span=span
    )
