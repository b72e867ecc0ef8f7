"""The office's planning inputs, under the streams' present names and spread over the streams."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

from core.data.arrays import Floats
from core.data.periods import Calendar
from core.data.scopes import ALL, Scopes
from core.project.plan_forms import NORMS, PROGRAMMES, ROW_FORMS, Form
from core.project.planning import (
    LONGEST_PROGRAMME,
    Budget,
    Census,
    Cohort,
    Fee,
    PlanInputs,
    ProgrammeInputs,
    Staff,
    Teaching,
)

Row = TypeVar("Row", ProgrammeInputs, Cohort, Census, Fee, Teaching, Staff, Budget)


def inputs_in_force(inputs: PlanInputs, streams: Scopes, calendar: Calendar) -> PlanInputs:
    if streams.aliases:
        tables = {f.name: _renamed(f, getattr(inputs, f.name), streams) for f in ROW_FORMS}
        inputs = inputs.but(**tables)
    if calendar.numbered:
        return inputs
    # Students move up once a period, and money and hours are yearly, so those need yearly data.
    yearly = dict.fromkeys(("years", "grant", "student_cost"))
    terms = tuple(
        own.but(**yearly, tuition=None, charges=None, on_books=None) for own in inputs.terms
    )
    return PlanInputs(norms=inputs.norms.but(**yearly, ratio=None), terms=terms, apart=inputs.apart)


def at_last_rates(inputs: PlanInputs) -> PlanInputs:
    """The inputs, with last year's rates in the place of the planned ones."""
    norms, terms, staff = inputs.norms, [*inputs.terms], [*inputs.staff]
    for row in inputs.last_rates:
        scope, rates = row.programme, row.model_dump(exclude_none=True)
        if scope == ALL:
            norms = norms.but(**{f.name: rates[f.name] for f in NORMS.fields if f.name in rates})
        terms.append(PROGRAMMES.build({f.name: rates.get(f.name) for f in PROGRAMMES.fields}))
        if row.ratio:
            # A ratio for another scope would make a department that the plan does not have.
            staff = [
                s.but(ratio=row.ratio) if s.ratio and s.programme == scope else s for s in staff
            ]
        if row.post_cost is not None:
            staff.append(Staff(programme=scope, post_cost=row.post_cost))
    return inputs.but(norms=norms, terms=terms, staff=staff)


def widest_first(rows: Iterable[Row], streams: Scopes) -> list[Row]:
    return sorted(rows, key=lambda row: streams.rank(row.programme))


def given_terms(terms: Sequence[ProgrammeInputs], streams: Scopes) -> dict[str, Floats]:
    """Each field for each stream, from the narrowest scope that has it. NaN where none has."""
    fields = [name for name in ProgrammeInputs.model_fields if name != "programme"]
    values = np.full((len(streams.names), len(fields)), np.nan)
    ordered = widest_first(terms, streams)
    table = np.array([[getattr(row, name) for name in fields] for row in ordered], dtype=float)
    reached = [streams.rows(row.programme) for row in ordered]
    rows = np.concatenate([np.zeros(0, np.int64), *reached])
    source = np.repeat(np.arange(len(ordered)), [len(own) for own in reached])
    for column, own in enumerate(table.T):
        latest = np.full(len(values), -1)
        np.maximum.at(latest, rows, np.where(np.isnan(own[source]), -1, source))
        values[:, column] = np.append(own, np.nan)[latest]
    return dict(zip(fields, values.T, strict=True))


def given_by_study_year(inputs: PlanInputs, streams: Scopes, name: str) -> Floats:
    """Streams by study years, with NaN for none. Of one scope's figures, a study year's wins."""
    values = np.full((len(streams.names), LONGEST_PROGRAMME), np.nan)
    rows = (row for table in (inputs.terms, inputs.cohorts) for row in table)
    given = (row for row in rows if getattr(row, name) is not None)
    for row in sorted(given, key=lambda one: streams.rank(one.programme)):
        year = getattr(row, "study_year", 0)
        values[streams.rows(row.programme), max(year - 1, 0) : year or None] = getattr(row, name)
    return values


def split_among(amounts: Iterable[tuple[str, float]], streams: Scopes, weights: Floats) -> Floats:
    """Each scope's amount by stream. A wider scope's other streams share what the narrower leave.

    NaN where no scope reaches.
    """
    shares = np.full(len(weights), np.nan)
    for scope, amount in sorted(amounts, key=lambda one: streams.rank(one[0]), reverse=True):
        rows = streams.rows(scope)
        left, free = max(amount - np.nansum(shares[rows]), 0), rows[np.isnan(shares[rows])]
        own = weights[free] if weights[free].any() else np.ones(len(free))
        shares[free] = left * own / own.sum()
    return shares


def _renamed(form: Form, rows: Sequence[Any], streams: Scopes) -> Sequence[Any]:
    """Merged programmes add up their students, and take all else from the one that lives on."""
    names = {name: streams.present(name) for name in {row.programme for row in rows}}
    if all(old == new for old, new in names.items()):
        return rows
    kept: dict[tuple[Any, ...], Any] = {}
    source: dict[str, str] = {}
    count = "on_books" if form.row is ProgrammeInputs else "students"
    for row in sorted(rows, key=lambda row: names[row.programme] != row.programme):
        moved = row.but(programme=names[row.programme])
        first = kept.get(form.key(moved))
        if first is not None and (students := getattr(row, count, None)) is not None:
            kept[form.key(moved)] = first.but(**{count: (getattr(first, count) or 0) + students})
        elif first is None and (
            source.setdefault(moved.programme, row.programme) == row.programme
            or hasattr(row, "students")
        ):
            kept[form.key(moved)] = moved
    return list(kept.values())
