"""From a table's rows and columns to its records."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from core.data.arrays import Bools, Ints
from core.data.statuses import PLAN_SUFFIX
from core.importing.files.sheets import Sheet
from core.importing.layout.body import Body, body_of
from core.importing.layout.frames import is_figure
from core.importing.layout.labels import Labels, combined, constant, joined, labels_of, spelled
from core.importing.layout.period_columns import join_periods
from core.importing.panel.records import PART_ROLES, Dimension, Origin, Records
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.dates import is_calendar_period, split_period
from core.importing.parsing.measures import counts_students, is_measure, measure_of
from core.importing.parsing.numbers import rough_numbers
from core.importing.problems import Problem, Remedy, UnreadableError
from core.project.sources import LABEL_ROLES, Column, Meaning, Role, Table
from core.text import say

COUNT = "Count"
_CURRENCY, _UNITS = (
    words.listed("currency"),
    words.listed("currency", "unit_plain", "unit_thousands"),
)
# No programme has this many times the students of all the others together.
_DWARFS = 3
_ROLE_OF: dict[Meaning, Role] = {
    "programme": "programme",
    "breakdown": "breakdown",
    "faculty": "faculty",
}


def melt(origin: Origin) -> Records:
    sheet, table = origin.sheet, origin.table
    body = body_of(sheet, table)
    periods, columns = row_periods(origin, body), table.having("value")
    _check_columns(origin, body)
    dimensions, measures = row_labels(origin, body), _measures(table, body)
    dimensions, measures = _with_shared_rows(table, body, dimensions, measures)
    variances = _plan_marks(table, body).where(words.is_derived)
    kept = np.flatnonzero(_dated_rows(table, body, periods, dimensions) & ~variances)
    rows, across = np.repeat(kept, len(columns)), np.tile(np.arange(len(columns)), len(kept))
    cells = np.empty((len(kept), len(columns)), object)
    for position, column in enumerate(columns):
        cells[:, position] = sheet.column(column.index, body.rows[kept])
    spread = [dimension.take(rows) for dimension in dimensions]
    if table.programme_row is not None:
        own = spelled([column.programme for column in columns], across)
        role: Role = "breakdown" if table.having("programme") else "programme"
        spread.insert(0, Dimension("", role, own))
    if table.period_row is None:
        when = periods.take(rows)
    else:
        when = spelled([column.period for column in columns], across)
    headings = spelled([column.name for column in columns], across)
    measures = measures.take(rows)
    if not measures.codes.any() and not headings.codes.any():
        spread, measures = _with_odd_measures(spread, measures, cells.ravel())
    variables = joined([measures, headings], partial(_variable_name, table))
    indexes = np.array([column.index for column in columns], np.int64)
    records = Records(
        (origin,),
        tuple(spread),
        when.mapped(lambda text: words.PLANNED.split(text)[1] if _is_plan(text) else text),
        variables,
        cells.ravel(),
        np.column_stack([np.zeros_like(rows), body.rows[rows], indexes[across]]),
        _stated(table, body)[rows],
        _hinted(table, body)[rows],
        body.parts[rows],
    )
    return _with_plans(records, when.where(_is_plan) | _planned_rows(table, body)[rows])


def row_periods(origin: Origin, body: Body) -> Labels:
    source, sheet, table = origin.source, origin.sheet, origin.table
    columns = table.having("period")
    place = sheet.place(table.body - 1, (columns or table.columns)[0].index)
    if not table.has_periods:
        text = say("This table has no years. Mark the column or the row that holds them.")
        raise UnreadableError(Problem(text, place))
    if not columns:
        if table.sections == "period":
            return body.sections.mapped(lambda section: split_period(section)[0] or section)
        return constant(table.caption if table.caption_is == "period" else "", len(body))
    periods = join_periods(body, [(column.index, column.name) for column in columns])
    unclear = 2 * sum(map(is_calendar_period, periods.present)) < len(periods.present)
    # Two columns of years may spell a school year by chance.
    if len(columns) > 1 and (unclear or all(words.YEAR.are(c.name) for c in columns)):
        answers = [
            Remedy(
                say("Use {column!q}", column=chosen.name),
                source.with_table(
                    table, table.with_role("ignore", *(c.index for c in columns if c != chosen))
                ),
            )
            for chosen in columns
        ]
        text = say("The period could be any of {columns}.", columns=[c.name for c in columns])
        raise UnreadableError(
            Problem(text, place, tuple(answers), say("Choose one with --period."))
        )
    return periods


def row_labels(origin: Origin, body: Body) -> list[Dimension]:
    """With one entry for each row of the body."""
    table = origin.table
    columns = table.having(*LABEL_ROLES, "variable")
    names = [words.fold(column.name) for column in table.columns]
    # In our own output an empty unit marks a figure that all programmes share. In a list, an
    # applicant's blank is no one else's label.
    if names == ["unit", "period", "variable", "value"] or table.role == "applicants":
        found = [body.labels(column.index) for column in columns]
    else:
        found = body.nested([column.index for column in columns])
    dimensions = [
        Dimension(column.name, column.role, labels)
        for column, labels in zip(columns, found, strict=True)
        if column.role != "variable"
    ]
    for column in table.having("date") if table.role == "season" else ():
        dates = body.carried(column.index, body.texts(column.index))
        dimensions.append(Dimension(column.name, "date", dates))
    told = ((table.sections, body.sections), (table.caption_is, constant(table.caption, len(body))))
    for meaning, labels in told:
        if role := _ROLE_OF.get(meaning):
            leads = role == "programme" and not table.having("programme")
            dimensions.insert(0 if leads else len(dimensions), Dimension("", role, labels))
    return dimensions


def _measures(table: Table, body: Body) -> Labels:
    columns = table.having(*LABEL_ROLES, "variable")
    parts = [constant(table.caption if table.caption_is == "variable" else "", len(body))]
    parts += [body.sections] if table.sections == "variable" else []
    if table.having("variable"):
        nested = body.nested([column.index for column in columns])
        parts += [labels for c, labels in zip(columns, nested, strict=True) if c.role == "variable"]
    return joined(parts, lambda texts: " ".join(filter(None, texts)))


def _variable_name(table: Table, parts: list[str]) -> str:
    measure, heading = parts
    plain = [column.name for column in table.having("value") if words.VALUE.are(column.name)]
    if plain == [heading] and (measure or (table.name and len(table.having("value")) == 1)):
        return measure or table.name
    unit = _CURRENCY.within(heading) and not _UNITS.split(heading)[1].strip(" .,/")
    if unit or (table.role == "factors" and ANY_MEMBER.are(heading)):
        # Under a title of fees, a column may be headed only by their unit, or by whose they are.
        measure = measure or table.name
    return f"{measure} {heading}".strip() or table.name or COUNT


def _with_shared_rows(
    table: Table, body: Body, dimensions: list[Dimension], measures: Labels
) -> tuple[list[Dimension], Labels]:
    """Rows such as Births, set off under the programmes, are factors that they all share."""
    programmes = _programmes(dimensions)
    names = (column.name for column in table.having("value"))
    named = measures.codes.any() or any(name and not ANY_MEMBER.are(name) for name in names)
    if table.period_row is None or programmes is None or named:
        return dimensions, measures
    start = len(body)
    while start > 1 and _is_factor(programmes[start - 1]):
        start -= 1
    if not 1 < start < len(body):
        return dimensions, measures
    if body.rows[start] == body.rows[start - 1] + 1 and not words.is_total(programmes[start - 1]):
        return dimensions, measures
    return _as_factors(dimensions, programmes, np.arange(len(body)) >= start)


def _with_odd_measures(
    dimensions: list[Dimension], measures: Labels, cells: np.ndarray
) -> tuple[list[Dimension], Labels]:
    """Among the programmes, a measure such as Births whose figures cannot be a programme's.

    They dwarf all the programmes' together, or they alone have fractions.
    """
    programmes = _programmes(dimensions)
    if programmes is None or not (named := programmes.where(_is_factor)).any() or named.all():
        return dimensions, measures
    numbers = np.nan_to_num(rough_numbers(cells))
    sums, fractions = (
        np.bincount(programmes.codes, v)[programmes.codes] for v in (numbers, numbers % 1)
    )
    dwarfs = sums > _DWARFS * numbers[~named].sum()
    shared = named & (dwarfs | ((fractions > 0) & ~fractions[~named].any()))
    return _as_factors(dimensions, programmes, shared)


def _programmes(dimensions: list[Dimension]) -> Labels | None:
    return next((one.labels for one in dimensions if one.role == "programme"), None)


def _as_factors(
    dimensions: list[Dimension], programmes: Labels, shared: Bools
) -> tuple[list[Dimension], Labels]:
    """The dimensions and the measures, where the `shared` entries' programme names a measure."""
    blanked = [Dimension(d.name, d.role, d.labels.blanked(shared)) for d in dimensions]
    return blanked, programmes.blanked(~shared)


def _is_factor(label: str) -> bool:
    summary = words.WHOLE.begin(label) or words.is_total(label) or words.is_derived(label)
    students = measure_of(label) == "students"
    return is_measure(label) and not (summary or students or words.AWARD.within(label))


def _dated_rows(table: Table, body: Body, periods: Labels, dimensions: list[Dimension]) -> Bools:
    """A row with neither a period nor a figure is a remark. With figures, it lacks its period."""
    if table.period_row is not None:
        return np.ones(len(body), dtype=bool)
    summary = periods.where(lambda text: words.is_total(text) or words.DERIVED.within(text))
    kept = periods.where(lambda text: any(map(str.isdigit, text))) & ~summary
    values, own = table.having("value"), table.having("period")
    undated = body.texts(own[0].index).codes == 0 if own else periods.codes == 0
    for dimension in dimensions if undated.any() else ():
        # A grand total over all years has none of its own.
        said = dimension.labels.where(words.is_total)
        summary |= said & undated & ((periods.codes == 0) | (undated.sum() == 1))
    if len(body) > 2 and undated[-1] and not _written(table, body)[-1]:
        numbers = [np.nan_to_num(rough_numbers(body.cells(column.index))) for column in values]
        summary[-1] = any(0 < one[-1] == one[:-1].sum() for one in numbers)
    for position in np.flatnonzero(~kept & ~summary).tolist():
        row = int(body.rows[position])
        kept[position] = any(is_figure(body.sheet.cell(row, column.index)) for column in values)
        if kept[position] and not periods[position]:
            place = body.sheet.place(row, (own or table.columns)[0].index)
            raise UnreadableError(
                Problem(say("This row has figures but no period. Add it."), place)
            )
    return kept & ~summary


def _written(table: Table, body: Body) -> Bools:
    """The rows that have a label of their own."""
    labels = [body.labels(column.index).codes > 0 for column in table.having(*PART_ROLES)]
    return np.any(labels, axis=0) if labels else np.ones(len(body), dtype=bool)


def _stated(table: Table, body: Body) -> Bools:
    """The word may stand in any column before the figures, such as that of the rows' numbers."""
    first = min((column.index for column in table.having("value")), default=0)
    said = [
        body.labels(c.index).where(words.is_total)
        for c in table.having("ignore")
        if c.index < first
    ]
    rare = [rows for rows in said if 2 * rows.sum() < len(body)]
    return np.any(rare, axis=0) if rare else np.zeros(len(body), dtype=bool)


def _hinted(table: Table, body: Body) -> Bools:
    """Rows with no label, or that stand further left than the next."""
    hinted = ~_written(table, body)
    if indents := body.sheet.indents:
        depths: Ints = np.array([indents.get(row, 0) for row in body.rows.tolist()], np.int64)
        hinted[:-1] |= np.diff(depths) > 0
    return hinted


def _is_plan(period: str) -> bool:
    return words.PLANNED.within(period)


def _plan_marks(table: Table, body: Body) -> Labels:
    """Each row's word for plan, actual or variance. Empty where the table has no such column."""
    columns = table.having("plan mark")
    return body.labels(columns[0].index) if columns else constant("", len(body))


def _planned_rows(table: Table, body: Body) -> Bools:
    planned = _plan_marks(table, body).where(words.PLANNED.within)
    if table.sections == "period":
        planned = planned | body.sections.where(words.PLANNED.within)
    return planned | table.planned


def _with_plans(records: Records, planned: Bools) -> Records:
    """Planned students are a variable of their own. A planned fee is next year's fee."""
    if not planned.any():
        return records
    students = records.variables.where(lambda name: counts_students(name) or not is_measure(name))
    keys = combined(records.streams.codes, records.periods.codes, records.variables.codes)
    outdated = planned & ~students & np.isin(keys, keys[~planned])
    suffix = labels_of(["", PLAN_SUFFIX]).take((planned & students).astype(np.int64))
    variables = joined([records.variables, suffix], lambda parts: " ".join(filter(None, parts)))
    return replace(records, variables=variables).take(~outdated)


def _check_columns(origin: Origin, body: Body) -> None:
    sheet, table = origin.sheet, origin.table
    for column in table.having("value") if table.period_row is not None else ():
        if not column.period:
            raise UnreadableError(_undated_column(origin, column))
    if sheet.separator and not table.drawn:
        _check_width(sheet, table, body)


def _undated_column(origin: Origin, column: Column) -> Problem:
    table = origin.table
    left_out = origin.source.with_table(table, table.with_role("ignore", column.index))
    return Problem(
        say("This column has figures but no period above them. Type the period in this cell."),
        origin.sheet.place(table.period_row or 0, column.index),
        (Remedy(say("Leave the column out"), left_out),),
    )


def _check_width(sheet: Sheet, table: Table, body: Body) -> None:
    """In a text file, a cell past the header means that the row's cells have slipped."""
    header = sheet.between(table.top, table.body)
    right = max([table.right, *(len(sheet.rows[row]) for row in header)])
    slipped = sheet.filled_counts(body.rows, right, right + 1) > 0
    if slipped.any() and 2 * slipped.sum() < len(body):
        text = say(
            "This row has more cells than the header. "
            "Put quotation marks round any value that holds {separator!r}.",
            separator=sheet.separator,
        )
        raise UnreadableError(Problem(text, sheet.place(body.rows[slipped][0], right)))
