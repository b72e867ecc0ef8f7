"""Putting a loose figure, whose meaning is settled, among the inputs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from core.data.arrays import Floats
from core.errors import Place
from core.importing.parsing.words import listed
from core.importing.plan_sheets.averages import is_for_everyone
from core.importing.plan_sheets.fields import CAP, COEFFICIENTS, ITEMISED, POST_COST
from core.importing.plan_sheets.gathered import Gathered, built
from core.importing.plan_sheets.guessing import EACH, adds_up, large_sum
from core.importing.plan_sheets.headings import InputHeading
from core.importing.plan_sheets.loose.items import Entry, Item
from core.importing.plan_sheets.loose.meanings import retention_step
from core.importing.plan_sheets.units import figures
from core.project.plan_forms import (
    ALL_DEPARTMENTS,
    BUDGETS,
    FEES,
    HOURS,
    NORMS,
    PLACES,
    PROGRAMMES,
    STAFF,
    STUDENTS,
    Field,
)
from core.text import Message, joined, say

_TEACHERS = listed("about_teacher")
_COUNTS = ("in_post", "cap", "on_books")
# These are for a category's programmes together.
_SHARED = (*_COUNTS, "overheads", "other_income")

# By input, scope and year: the sum of the items so far.
Sums = dict[tuple[str, str, int | None], float]


def give(found: Gathered, item: Item, heading: InputHeading, sums: Sums) -> None:
    """Gives the item's figures to the heading's input, if it has one."""
    if (field := heading.field) is None:
        return
    found.headings.append(heading)
    if heading.field is CAP:
        found.places_named.append((heading.text, " ".join(item.line.titles), item.place))
    sheet, cells = item.line.sheet, [entry.cell for entry in item.entries]
    read = figures(found.inquiry, sheet, heading, item.place, cells)
    values = dict(zip(item.entries, read, strict=True))
    keys = {entry: (entry.scope, entry.year, entry.study_year) for entry in values}
    if len({(keys[entry], values[entry]) for entry in values}) > len(set(keys.values())):
        # The lines differ in something that was not understood, so none stands for the others.
        found.unused.append(heading.text)
        return
    held = [*_held(found, item, field)]
    staged = field.name in ITEMISED and any(entry.study_year for entry in item.entries)
    students = found.by_study_year() if staged else None
    for year, entry in held:
        value = values[entry]
        if value and field.kind == "money":
            value *= found.money.rate(heading.currency, entry.place)
        if not year:
            found.years_of[field.name].add(entry.year or item.year)
        if not len(found.names.streams.rows(entry.scope)):
            found.strangers[entry.scope] = entry.line.place
        if value is not None and _is_uneven(field, entry):
            if field in HOURS.figures or field.name in ("group_size", "retention"):
                put(found, field, value, entry.scope, year, entry.place, entry.study_year)
            elif year in (None, found.year_to_read(own for own, _ in held)):
                found.uneven[field][entry.scope, entry.study_year] = value
            continue
        if value and students is not None:
            by_year = students[found.names.streams.rows(entry.scope)].sum(axis=0)
            value *= _share_of_students(by_year, item, entry)
        value = value and _weighed(found, heading, field, entry, value)
        alike = len({values[one] for own, one in held if own == year}) == 1
        if value and alike and field.kind != "text" and (year or 0) < found.planned:
            # With its currency, it is plainly in whole money, whatever the heading's unit.
            shown, unit = _shown(field, entry, value, heading.inverse), found.money.main
            found.shown[heading.text] = joined(
                [shown, unit * (unit.isalpha() and heading.scale != 1)]
            )
        _add(found, item, field, entry, year, value, sums)


def _is_uneven(field: Field, entry: Entry) -> bool:
    """Whether it is for fewer students than the plan has a figure for, and is no part of a sum."""
    by_year = entry.study_year and field.name not in (*_COUNTS, *ITEMISED)
    return bool(by_year or (entry.scope and is_for_everyone(field)))


def _share_of_students(students: Floats, item: Item, entry: Entry) -> float:
    """The share that its study year has of its scope, or else that the item's others leave."""
    alike = [one for one in item.entries if (one.scope, one.year) == (entry.scope, entry.year)]
    years = {one.study_year for one in alike if one.study_year}
    shares = {n: float(students[n - 1] / (students.sum() or 1)) for n in years}
    return shares.get(entry.study_year or 0, 1 - sum(shares.values()))


def _weighed(found: Gathered, heading: InputHeading, field: Field, entry: Entry, value: Any) -> Any:
    """The figure times the number or the share of those whom it is for."""
    if entry.times and field.name not in _COUNTS:
        value *= entry.times
    if field.name != "scholarships":
        return value
    each = not entry.times and EACH.within(heading.text)
    each = each and abs(value) < large_sum(found.largest_fee)
    return abs(value) * ((found.students(entry.scope) or 1) if each else entry.share)


def _add(
    found: Gathered,
    item: Item,
    field: Field,
    entry: Entry,
    year: int | None,
    value: Any,
    sums: Sums,
) -> None:
    """Adds it to its sum, or else puts it in the place of an earlier figure, which is named."""
    name, key = field.name, (field.name, entry.scope, year)
    adds = adds_up(field, item.heading) or entry.times
    if value and name in _SHARED:
        value = round(value * entry.share, 0 if field.kind == "whole" else 6)
    if value is not None and adds:
        value = sums[key] = sums[key] + value
    elif value and field is POST_COST:
        # A bonus may follow.
        sums[key] = value
    if name == "retention" and (step := retention_step(item)):
        put(found, field, value, entry.scope, None, entry.place, step)
    elif field not in BUDGETS.figures:
        text, earlier = found.given_by.get(key, ("", value))
        if _TEACHERS.within(text) and not (adds or _TEACHERS.within(item.heading.text)):
            # Beside the teachers' figure, one for the staff is for those who do not teach.
            found.unused.append(item.heading.text)
            return
        if earlier != value and not adds:
            found.unused.append(text)
        found.given_by[key] = item.heading.text, value
        put(found, field, value, entry.scope, year, entry.place)


def _held(found: Gathered, item: Item, field: Field) -> Iterator[tuple[int | None, Entry]]:
    """For each scope and study year, the figure that holds, with the year that it is kept for.

    Fees and places are kept for each year, and a budget for last year and the planned one. Of
    other figures, one year's holds.
    """
    entries, planned = item.entries, found.planned

    def nearest_last(year: int) -> Sequence[Entry]:
        return sorted(entries, key=lambda entry: -abs((entry.year or 0) - year + 0.1))

    dated: list[tuple[int | None, Entry]]
    if field in BUDGETS.figures:
        dated = [(year, one) for year in (planned - 1, planned) for one in nearest_last(year)]
    elif field.name in ("tuition", "cap"):
        dated = [(one.year or (item.year if field.name == "cap" else None), one) for one in entries]
    else:
        nearest = found.year_to_read(entry.year for entry in entries)
        dated = [(None, one) for one in nearest_last(nearest or 0)]
    yield from {(one.scope, one.study_year, year): (year, one) for year, one in dated}.values()


def _shown(field: Field, entry: Entry, value: float, inverse: bool) -> Message:
    """As the question about the guesses gives it."""
    if inverse:
        return say("{share:g}% leave", share=round(100 * (1 - value), 4))
    if field.kind == "share":
        return say("{share:g}%", share=round(100 * value, 4))
    if 0 < entry.times < 1 and field in BUDGETS.figures:
        part, whole = (say("{count:,.0f}", count=one) for one in (value, value / entry.times))
        return say("{part}, which the teachers' part leaves of {whole}", part=part, whole=whole)
    return say("{count:,.0f}", count=value) if abs(value) >= 1000 else say("{count:g}", count=value)


def put(
    found: Gathered,
    field: Field,
    value: Any,
    scope: str,
    year: int | None,
    place: Place,
    study_year: int | None = None,
) -> None:
    """Into the norms, or the table that holds this input for a scope or a year."""
    forms = [form for form in (PROGRAMMES, BUDGETS, STAFF, HOURS) if field in form.figures]
    values = {"programme": scope, field.name: value}
    if field in COEFFICIENTS:
        found.coefficients.setdefault(field.name, {})[scope] = value or 0
    elif study_year and field not in HOURS.figures:
        found.give(STUDENTS, values | {"study_year": study_year}, place)
    elif field in NORMS.fields and not (scope and forms):
        built(NORMS, found.norms | {field.name: value}, place)
        found.norms[field.name] = value
    elif year and field.name == "cap":
        found.give(PLACES, {"programme": scope, "period": year, "places": value}, place)
    elif year:
        found.give(FEES, values | {"period": year}, place)
    elif forms[0] is HOURS:
        found.give(
            HOURS,
            values | {"department": str(ALL_DEPARTMENTS), "study_year": study_year},
            place,
        )
    else:
        found.give(forms[0], values, place)


def give_budgets(found: Gathered, sums: Sums) -> None:
    """Last year's sums hold for every year, unless the planned year has others."""
    for (name, scope, year), amount in sums.items():
        changed = year == found.planned and amount != sums.get((name, scope, year - 1), amount)
        if name in BUDGETS.row.model_fields and (changed or year != found.planned):
            # Costs may all be typed as negative, but a loss is no income.
            amount = max(amount, 0) if name == "other_income" else abs(amount)
            values = {"programme": scope, "period": year if changed else None, name: amount}
            found.give(BUDGETS, values, found.place)
