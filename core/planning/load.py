"""The plan's arithmetic: from intake to students, groups, hours, posts and revenue."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.data.arrays import Floats, Ints
from core.planning.intake import whole_students
from core.project.planning import MOST_STUDENTS, Cohort, Figure, Override, PlanInputs, Terms


class Key(NamedTuple):
    """A row of one of the plan's figures: a programme, one of its study years, or a department."""

    name: str
    study_year: int = 0


@dataclass(frozen=True, eq=False)
class Basis:
    """The office's inputs as arrays, with every default filled in."""

    inputs: PlanInputs
    # Each with its figures completed from the norms.
    terms: tuple[Terms, ...]
    # Every study year of every programme, in order, likewise completed.
    cohorts: tuple[Cohort, ...]
    # For each cohort, its programme's place in `terms`.
    programme: Ints
    departments: tuple[str, ...]

    def keys(self, figure: Figure) -> tuple[Key, ...]:
        if figure in ("students", "groups"):
            return self._cohort_keys
        if figure in ("hours", "posts"):
            return tuple(map(Key, self.departments))
        return tuple(Key(terms.programme) for terms in self.terms)

    @cached_property
    def _cohort_keys(self) -> tuple[Key, ...]:
        return tuple(Key(cohort.programme, cohort.study_year) for cohort in self.cohorts)

    @cached_property
    def hours(self) -> Floats:
        """For a group and for a student: cohorts by departments."""
        rows = {key: row for row, key in enumerate(self._cohort_keys)}
        columns = {name: column for column, name in enumerate(self.departments)}
        teaching, hours = self.inputs.teaching, np.zeros((len(rows), len(columns), 2))
        cells = [(rows[Key(t.programme, t.study_year)], columns[t.department]) for t in teaching]
        amounts = [(t.hours_per_group, t.hours_per_student) for t in teaching]
        np.add.at(hours, tuple(np.transpose(cells)), amounts)
        return np.moveaxis(hours, 2, 0)

    def per_programme(self, field: str) -> Floats:
        return np.nan_to_num(np.array([getattr(terms, field) for terms in self.terms], dtype=float))

    @property
    def first_years(self) -> Ints:
        return np.searchsorted(self.programme, np.arange(len(self.terms)))


def basis_of(programmes: Sequence[str], past: Floats, inputs: PlanInputs) -> Basis:
    """Students who are not given are the `past` intakes, latest first, less those who left."""
    norms, lengths = inputs.norms, dict.fromkeys(programmes, 1)
    for row in inputs.study_years:
        lengths[row.programme] = max(lengths.get(row.programme, 1), row.study_year)
    given = {terms.programme: dict(terms) for terms in inputs.terms}
    counted = {(cohort.programme, cohort.study_year): cohort for cohort in inputs.cohorts}
    usual = {"group_size": norms.group_size, "smallest_group": norms.smallest_group}
    terms, cohorts, places = [], [], []
    for place, name in enumerate(programmes):
        own = {field: value for field, value in given.get(name, {}).items() if value is not None}
        years, stayed = max(own.get("years", 1), lengths[name]), 1.0
        complete = {
            "paying": 1.0,
            "discount": 0.0,
            **usual,
            **own,
            "programme": name,
            "years": years,
        }
        terms.append(Terms(**complete))
        for year in range(1, years + 1):
            known = counted.get((name, year))
            students, retention = (known.students, known.retention) if known else (None, None)
            if students is None:
                students = round(np.clip(past[place, year - 1] * stayed, 0, MOST_STUDENTS))
            retention = norms.retention if retention is None else retention
            cohorts.append(
                Cohort(programme=name, study_year=year, students=students, retention=retention)
            )
            places.append(place)
            stayed *= retention
    departments = tuple(dict.fromkeys(teaching.department for teaching in inputs.teaching))
    return Basis(inputs, tuple(terms), tuple(cohorts), np.array(places), departments)


def work_out(
    basis: Basis, intake: Floats, periods: range, overrides: Sequence[Override] = ()
) -> Mapping[Figure, Floats]:
    """Every figure that the inputs allow, as futures by rows by periods, like `intake`.

    An overridden figure carries on into those that follow from it.
    """

    def overridden(figure: Figure, values: Floats, only: int | None = None) -> Floats:
        own = [o for o in overrides if o.figure == figure and o.period in periods]
        rows = {key: row for row, key in enumerate(basis.keys(figure))} if own else {}
        for override in own:
            row = rows.get(Key(override.name, override.study_year))
            if row is not None and only in (None, override.period):
                values[:, row, override.period - periods.start] = override.value
        return values

    retention = np.array([cohort.retention for cohort in basis.cohorts], dtype=float)
    before = np.array([[cohort.students for cohort in basis.cohorts]], dtype=float)
    students = np.empty((len(intake), len(basis.cohorts), len(periods)))
    for step, period in enumerate(periods):
        students[:, 1:, step] = whole_students(before * retention)[:, :-1]
        students[:, basis.first_years, step] = intake[..., step].clip(0)
        before = overridden("students", students, period)[..., step]
    groups = overridden("groups", groups_needed(basis, students))
    figures: dict[Figure, Floats] = {"intake": intake, "students": students, "groups": groups}

    if basis.departments:
        per_group, per_student = basis.hours
        hours = per_group.T @ groups + per_student.T @ students
        figures["hours"] = hours = overridden("hours", hours)
        norm, step_size = basis.inputs.norms.hours_per_post, basis.inputs.norms.post_step
        if norm:
            steps = np.ceil(np.round(hours / norm / step_size, 9))
            figures["posts"] = overridden("posts", steps * step_size)
    if basis.per_programme("tuition").any():
        fee = basis.per_programme("tuition") * (1 - basis.per_programme("discount"))
        enrolled = np.add.reduceat(students, basis.first_years, axis=1)
        figures["revenue"] = overridden(
            "revenue", enrolled * (basis.per_programme("paying") * fee)[:, None]
        )
    return figures


def groups_needed(basis: Basis, students: Floats, cohorts: Ints | slice = slice(None)) -> Floats:
    largest = basis.per_programme("group_size")[basis.programme[cohorts], None]
    return np.ceil(students[:, cohorts] / largest)
