"""The students who have been on the books, from wherever the office counted them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Floats, Ints, summed_by
from core.data.scopes import Scopes
from core.planning.basis.inputs import split_among
from core.planning.basis.rounding import whole_together
from core.planning.basis.streams import rows_in, taken
from core.project.planning import LONGEST_PROGRAMME, Census, Cohort, PlanInputs
from core.project.study import Study

# For each period, counted back from the origin.
Counts = dict[int, list[Cohort | Census]]


@dataclass(frozen=True, eq=False)
class Roll:
    """Streams by periods, ending at the origin. NaN where nobody counted."""

    intakes: Floats
    # Where the intake was counted, and is no estimate.
    known: Bools
    # By study years too.
    by_year: Floats
    totals: Floats

    def before(self, periods: int) -> Roll:
        """As it was known so many periods earlier."""
        stop = self.intakes.shape[1] - periods
        return Roll(**{f.name: getattr(self, f.name)[:, :stop] for f in fields(self)})

    @cached_property
    def returning(self) -> Floats:
        """The students beyond their first study year."""
        later = self.by_year[..., 1:]
        others = np.where(self.known, self.totals - self.intakes, np.nan)
        return np.where(np.isfinite(later).any(axis=2), np.nansum(later, axis=2), others)

    @cached_property
    def students(self) -> Floats:
        first = self.by_year[..., 0]
        return self.returning + np.where(np.isfinite(first), first, self.intakes)


def bare_roll(intakes: Floats, known: Bools) -> Roll:
    blank = np.full((*intakes.shape, LONGEST_PROGRAMME), np.nan)
    return Roll(intakes, known, blank, blank[..., 0].copy())


def with_columns(roll: Roll, study: Study, streams: Scopes, origin: int) -> Roll:
    """With the columns of the data that count study years, returning students or all students."""
    panel, recipe = study.panel, study.project.recipe
    if not panel.calendar.numbered:
        return roll
    rows = rows_in(panel.streams, streams.names)
    by_year, returning, totals = roll.by_year.copy(), list[Floats](), list[Floats]()
    for factor in (one for one in recipe.factors if one.name in panel.names):
        if factor.holds in ("students", "entrants") and 0 < factor.study_year <= LONGEST_PROGRAMME:
            by_year[..., factor.study_year - 1] = _column(study, factor.name, rows, roll, origin)
        elif factor.holds in ("students", "returning") and factor.name not in recipe.targets:
            own = returning if factor.holds == "returning" else totals
            own.append(_column(study, factor.name, rows, roll, origin))
    if returning:
        counted = np.isfinite(returning).any(axis=0)
        totals.append(np.where(counted, np.nansum(returning, axis=0) + roll.intakes, np.nan))
    whole = next((one for one in totals if np.isfinite(one).any()), roll.totals)
    return replace(roll, by_year=by_year, totals=np.where(whole >= roll.intakes, whole, np.nan))


def _column(study: Study, name: str, rows: Ints, roll: Roll, origin: int) -> Floats:
    """A figure that several streams have from one cell is split as their recent intakes were."""
    panel, periods = study.panel, roll.intakes.shape[1]
    stop, cells = origin + 1 - panel.start, panel.variable(name).cells
    span = slice(max(stop - periods, 0), stop)
    values = taken(panel.per_stream(name)[:, span], rows, np.nan).clip(0)
    values = np.pad(values, ((0, 0), (periods - values.shape[1], 0)), constant_values=np.nan)
    if cells is None:
        return values
    places = taken(np.broadcast_to(cells, (*panel.listed.shape, 3))[:, span], rows, -1)
    for back in range(1, places.shape[1] + 1):
        own = np.flatnonzero(places[:, -back, 0] >= 0)
        codes = np.ravel_multi_index(places[own, -back].T, places.max(axis=(0, 1)).clip(0) + 1)
        distinct, cell = np.unique(codes, return_inverse=True)
        if len(distinct) < len(own):
            weights = roll.intakes[own, : periods + 1 - back][:, -4:].sum(axis=1) + 1e-9
            shares = values[own, -back] * weights / summed_by(weights, cell, len(distinct))[cell]
            order = np.argsort(cell, kind="stable")
            order = order[np.isfinite(shares[order])]
            values[own[order], -back] = whole_together(shares[order])
    return values


def with_totals(roll: Roll, inputs: PlanInputs, streams: Scopes, since: int) -> Roll:
    """With the inputs' totals of all students, which were counted `since` years before the origin.

    A total for several streams is split as their recent intakes were.
    """
    given = [(row.programme, float(row.on_books)) for row in inputs.terms if row.on_books]
    if not given or since >= roll.intakes.shape[1]:
        return roll
    intakes, totals = roll.before(since).intakes, roll.totals.copy()
    shares = split_among(given, streams, intakes[:, -4:].sum(axis=1))
    rows = np.flatnonzero(shares >= intakes[:, -1])
    totals[rows, -1 - since] = whole_together(shares[rows])
    return replace(roll, totals=totals)


def counts_in(inputs: PlanInputs, origin: int, since: int) -> Counts:
    """The inputs' counts up to the origin. The cohorts were counted `since` years before it."""
    counts = defaultdict[int, list[Cohort | Census]](list)
    for census in inputs.censuses:
        counts[origin - census.period].append(census)
    counts[since] += inputs.cohorts
    return {
        age: [count for count in own if count.students is not None]
        for age, own in counts.items()
        if age >= 0
    }


def with_counts(roll: Roll, counts: Counts, streams: Scopes, lengths: Floats) -> Roll:
    """The roll with the inputs' counts, which beat the columns of the data."""
    by_year, periods = roll.by_year.copy(), roll.intakes.shape[1]
    past = np.pad(roll.intakes[:, ::-1], ((0, 0), (0, LONGEST_PROGRAMME)))
    for age in (age for age in counts if age < periods):
        own = _shared_out(counts[age], streams, past[:, age:], roll.totals[:, -1 - age], lengths)
        by_year[:, -1 - age] = np.where(np.isfinite(own), own, by_year[:, -1 - age])
    return replace(roll, by_year=by_year)


def _shared_out(
    counts: Iterable[Cohort | Census],
    streams: Scopes,
    past: Floats,
    totals: Floats,
    lengths: Floats,
) -> Floats:
    """A count for several streams is split among them as their intake was, the latest first.

    Where each has a total of its own, what the earlier study years leave of it is split so.
    """
    students = np.full((len(lengths), LONGEST_PROGRAMME), np.nan)
    weights = past[:, :LONGEST_PROGRAMME] * (np.arange(LONGEST_PROGRAMME) < lengths[:, None]) + 1e-9
    in_order = sorted(counts, key=lambda one: one.study_year)
    for count in sorted(in_order, key=lambda one: streams.rank(one.programme), reverse=True):
        rows, year = streams.rows(count.programme), count.study_year - 1
        if len(rows) <= 1:
            students[rows, year] = count.students
            continue
        left = max((count.students or 0) - np.nansum(students[rows, year]), 0)
        long_enough = np.ceil(lengths[rows]) >= min(year + 1, np.ceil(lengths[rows].max()))
        rows = rows[np.isnan(students[rows, year]) & long_enough]
        shares = past[rows, year] + 1e-9
        first = np.where(np.isnan(students[rows, 0]), past[rows, 0], students[rows, 0])
        unplaced = (totals[rows] - first - np.nansum(students[rows, 1:], axis=1)).clip(0)
        if year and unplaced.sum() > 0:
            shares = unplaced * weights[rows, year] / weights[rows, year:].sum(axis=1)
        students[rows, year] = whole_together(left * shares / shares.sum())
    return students
