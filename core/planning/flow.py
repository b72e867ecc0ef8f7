"""The flow of students through some streams, and how much of each intake is still there."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.arrays import Bools, Floats, Ints
from core.planning.basis.rounding import whole_students
from core.planning.plan import Plan


@dataclass(frozen=True, eq=False)
class StudentFlow:
    """For last year and each planned one.

    Those who go on into a period are the students of the one before, less those who then
    graduated or left, with those who joined a later study year.
    """

    periods: range
    entering: Floats
    going_on: Floats
    # These three come at the period's end.
    graduating: Floats
    leaving: Floats
    joining: Floats

    @property
    def students(self) -> Floats:
        return self.entering + self.going_on


@dataclass(frozen=True, eq=False)
class Survival:
    """For each intake that is on the books at the origin, the latest first."""

    entered: Floats
    # As shares of those: who is there now, and who is expected in the last study year.
    present: Floats
    finishing: Floats
    # Whether both the intake and its students now were counted.
    counted: Bools


def flow_of(plan: Plan, rows: Ints) -> StudentFlow:
    resolved = plan.resolved
    students = np.dstack([resolved.students[rows], plan.planned.students[rows, ..., 0]])
    able = students[:, :-1] * (resolved.part_of_year[rows, 1:, None] > 0)
    beyond = whole_students(able[..., -1] * plan.rates.retention[rows, :-1, -1])
    change = np.dstack([students[:, 1:, 1:], beyond]) - able
    return StudentFlow(
        periods=range(plan.periods.start - 1, plan.periods.stop),
        entering=students[:, 0].sum(axis=0),
        going_on=students[:, 1:].sum(axis=(0, 1)),
        graduating=students[np.arange(len(rows)), resolved.last_years[rows]].sum(axis=0),
        leaving=(-change).clip(0).sum(axis=(0, 1)),
        joining=change.clip(0).sum(axis=(0, 1)),
    )


def survival_of(plan: Plan, rows: Ints) -> Survival:
    """The share of each intake that is still there.

    A stream counts only for the intakes that it has not yet graduated.
    """
    resolved, basis = plan.resolved, plan.basis
    held, students = resolved.part_of_year[rows] > 0, resolved.students[rows]
    entered = (basis.past[rows, : held.shape[1]] * held).sum(axis=0)
    rates = np.where(held[:, 1:], plan.rates.retention[rows, :-1, 0], 1)
    onward = np.pad(rates, ((0, 0), (0, 1)), constant_values=1)[:, ::-1].cumprod(axis=1)[:, ::-1]
    sizes = np.where(entered > 0, entered, np.nan)
    sure = ~basis.estimated[rows, : held.shape[1]]
    sure[:, 1:] &= resolved.counted[rows, 1:]
    return Survival(
        entered=entered,
        present=students.sum(axis=0) / sizes,
        finishing=(students * onward).sum(axis=0) / sizes,
        counted=(sure | (students == 0)).all(axis=0),
    )
