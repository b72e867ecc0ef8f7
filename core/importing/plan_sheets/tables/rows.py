"""The rows of a planning table, each with the scope that its labels name."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.data.scopes import ALL
from core.data.streams import PARTING, stream_name
from core.importing.files.sheets import Sheet
from core.importing.parsing.study_years import study_year_of
from core.importing.plan_sheets.currencies import Currencies
from core.importing.plan_sheets.fields import AVERAGED, BY_STUDY_YEAR, ON_COSTS, SHARED
from core.importing.plan_sheets.header import Header, numbers_in
from core.importing.plan_sheets.headings import InputHeading, question_key, words_for
from core.importing.plan_sheets.naming import EVERYONE, Names
from core.importing.plan_sheets.tables.labels import (
    is_sum_label,
    labels_in,
    outlined,
    scopes_of_rows,
    without_sums,
)
from core.importing.plan_sheets.tables.rivals import InputColumn
from core.importing.plan_sheets.units import cell_value, figures, is_amount
from core.importing.problems import Problem, UnreadableError
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import (
    ALL_DEPARTMENTS,
    BUDGETS,
    FEES,
    HOURS,
    PLACES,
    PROGRAMMES,
    ROW_FORMS,
    STAFF,
    STUDENTS,
    Field,
    Form,
)
from core.text import say

# A discount in money, until it is made a share of its row's fee.
_REDUCTION = "reduction"
_CREDITS, _CREDIT_COUNT = words_for("credits"), Field("credits", say("Credits"), "amount")
# No group is taught more in a year, so more may be a whole course's.
_MOST_HOURS = 2000


@dataclass(frozen=True)
class InputRow:
    form: Form
    values: Mapping[str, Any]
    row: int
    column: int
    # The members of any breakdown that the sheet has and the intake does not.
    finer: str = ""
    # Its tuition is still that of the whole course, as this heading says.
    course_fee: InputHeading | None = None


def lines_of(
    money: Currencies, sheet: Sheet, header: Header, inputs: Sequence[InputColumn], names: Names
) -> Iterator[InputRow]:
    inquiry = money.inquiry
    first = _first_column(header)
    numeric = [column for one in inputs for column in one.columns]
    every = sheet.between(header.row + 1, header.stop)
    cells = labels_in(sheet, every, [*header.labels, *header.keys.values()])
    rows = [
        row
        for row in every
        if any(sheet.text(row, column) for column in numeric)
        and not any(is_sum_label(own[row]) for own in cells.values())
        # "Total" may stand among the rows' numbers.
        and (header.labels or not is_sum_label(sheet.text(row, sheet.filled(row)[0])))
    ]
    if (shared := header.keys.get("study_year", -1)) in header.labels:
        # A programme's own row is the total of its study years below.
        rows = [row for row in rows if study_year_of(cells[shared][row], True)]
    else:
        rows = without_sums(sheet, header, rows, names)
    for column in header.labels if len(header.labels) == 1 else ():
        cells[column] = outlined(cells[column], names)
    scopes = scopes_of_rows(sheet, header, rows, cells, names)
    keys = _keys(inquiry, sheet, header, rows)
    merged = defaultdict[tuple[Any, ...], dict[str, Any]](dict)
    for one in inputs:
        assert one.heading.field is not None
        field, name = one.heading.field, one.heading.field.name
        read = [_yearly(inquiry, sheet, header, one, rows, column) for column in one.columns]
        if is_amount(one.heading, read[0]):
            name = _REDUCTION
        if one.heading.field.kind == "money" or name == _REDUCTION:
            read = [
                money.converted(
                    sheet, header, one.heading, column, dict(zip(rows, own, strict=True))
                )
                for column, own in zip(one.columns, read, strict=True)
            ]
        extra = header.across.get(one.columns[0]) or ({"period": one.year} if one.year else {})
        # A figure with no study year is the programme's, whatever else the table holds.
        keyed = name in (own.name for own in header.form.figures)
        keyed |= field in AVERAGED and header.form is STUDENTS
        keyed = keyed and bool(header.keys or extra or header.form is HOURS)
        form = FEES if one.year and name == "tuition" else header.form if keyed else PROGRAMMES
        form, name = (PLACES, "places") if one.year and name == "cap" else (form, name)
        name = "on_books" if name == "students" and form is PROGRAMMES else name
        form = next((own for own in (STAFF, BUDGETS, HOURS) if field in own.figures), form)
        form = STAFF if field is ON_COSTS else form
        if one.study_year and field in BY_STUDY_YEAR:
            form, extra = form if form is HOURS else STUDENTS, {"study_year": one.study_year}
        for row, parts in zip(rows, zip(*read, strict=True), strict=True):
            if known := [value for value in parts if value is not None]:
                merged[row, one.only, tuple(extra.items()), form.name][name] = sum(known)
    _per_post([own for own in merged.values() if own.get("post_cost") and own.get("in_post")])
    for own in merged.values():
        if (rate := own.pop(ON_COSTS.name, 0)) and own.get("post_cost"):
            own["post_cost"] *= 1 + rate
    forms = {form.name: form for form in ROW_FORMS}
    whole = next((one.heading for one in inputs if one.heading.span == "course"), None)
    for (row, only, pairs, name), values in sorted(merged.items(), key=lambda item: item[0][0]):
        (scope, finer), own = scopes[row], {**keys[row], **dict(pairs)}
        if name == HOURS.name:
            own = {"department": str(ALL_DEPARTMENTS)} | own
        own = {key.name: own.get(key.name) for key in forms[name].keys} | values
        own["programme"] = stream_name([scope, only * (only not in scope.split(PARTING))])
        if not header.labels:
            own["programme"] = names.scope(own.get("department") or "") or ALL
        if (amount := own.pop(_REDUCTION, None)) is not None:
            if not own.get("tuition"):
                text = say("This discount is an amount, so its row needs the tuition too.")
                raise UnreadableError(Problem(text, sheet.place(row, first)))
            if amount > own["tuition"]:
                # More than a whole fee is for all the row's students together.
                budget = {"programme": own["programme"], "period": None, "scholarships": amount}
                yield InputRow(BUDGETS, budget, row, first)
            else:
                own["discount"] = amount / own["tuition"]
        for one_scope in _listed(own, names):
            course_fee = whole if own.get("tuition") else None
            yield InputRow(
                forms[name], own | {"programme": one_scope}, row, first, finer, course_fee
            )


def _listed(values: Mapping[str, Any], names: Names) -> list[str]:
    """The row's scope. Rates may be for each of a list of programmes, or for all the others."""
    scope = values["programme"]
    if values.keys() & SHARED or len(names.streams.rows(scope)):
        return [scope]
    name, _, members = scope.partition(PARTING)
    return [stream_name([one, members]) for one in names.listed_in(name)] or [scope]


def _per_post(staff: Sequence[dict[str, Any]]) -> None:
    """Divides the costs by the staff in post, if they grow with it and so are whole payrolls."""
    if len(staff) < 2:
        return
    costs, posts = np.log([[own["post_cost"], own["in_post"]] for own in staff]).T
    # Two salaries may go with their posts by chance, but one is not half as large again.
    telling = len(staff) > 2 or np.ptp(costs) > np.log(1.5)
    if telling and (costs - posts).std() < costs.std() / 2:
        for own in staff:
            own["post_cost"] /= own["in_post"]


def _first_column(header: Header) -> int:
    return min(header.labels or header.keys.values())


def _yearly(
    inquiry: Inquiry,
    sheet: Sheet,
    header: Header,
    one: InputColumn,
    rows: Sequence[int],
    column: int,
) -> list[Any]:
    """A fee for a credit takes its row's credits. One for the course waits for the lengths."""
    heading, place = one.heading, sheet.place(header.row, one.columns[0])
    credits = [c for c, h in header.figures.items() if _CREDITS.within(h.text)]
    by_row = heading.span == "credit" and credits
    if by_row or (heading.span == "course" and heading.field in FEES.figures):
        heading = replace(heading, span="year")
    values = figures(inquiry, sheet, heading, place, [(row, column) for row in rows])
    if not by_row:
        return values
    counts = (cell_value(sheet, _CREDIT_COUNT, row, credits[0]) for row in rows)
    return [
        fee * count if fee and count else None for fee, count in zip(values, counts, strict=True)
    ]


def _keys(
    inquiry: Inquiry, sheet: Sheet, header: Header, rows: Sequence[int]
) -> dict[int, dict[str, Any]]:
    fields = {key.name: key for key in (*STAFF.keys, *header.form.keys)}
    above: dict[str, Any] = {}
    hours = [c for c, heading in header.figures.items() if heading.field in HOURS.figures]
    yearly = all(numbers_in(sheet, rows, c).max(initial=0) <= _MOST_HOURS for c in hours)
    if (
        header.form is HOURS
        and not {"study_year", "semester"} & header.keys.keys()
        and rows
        and not yearly
    ):
        asked = say("{sheet!q} has hours but no study years. What are they?", sheet=sheet.title)
        choices = {"yearly": say("The hours of each study year"), "ignore": say("Leave them out")}
        place = sheet.place(header.row, min(header.labels))
        if inquiry.choose(question_key(place, "hours"), asked, place, choices, "plan") == "ignore":
            above["department"] = None
    keys = {}
    for row in rows:
        named = any(sheet.text(row, column) for column in header.labels)
        for name, column in header.keys.items():
            text = sheet.text(row, column)
            if name == "semester":
                semester = cell_value(sheet, fields["study_year"], row, column)
                above |= {"study_year": math.ceil(semester / 2)} if semester else {}
                continue
            value = None if EVERYONE.are(text) else cell_value(sheet, fields[name], row, column)
            # Beside a programme's name, hours with no study year are for each of its years.
            if text or (named and name == ("study_year" if header.form is HOURS else "department")):
                above[name] = value
        keys[row] = dict(above)
    return keys
