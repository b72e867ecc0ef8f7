"""The smallest intake at which a course covers its costs over a whole cohort."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats
from core.planning.basis.fees import PAST
from core.planning.load import PlanCalculation

# No course that needs more first-years than this is said to break even.
LARGEST_TRIED = 1000


@dataclass(frozen=True, eq=False)
class BreakEven:
    """For each course, at the first planned year's fees and costs and its mix of students."""

    intake: Floats
    # What an entrant leaves over all the years, after the costs that come with each student.
    left: Floats
    # Courses by study years: the share of entrants who get there, and the cost of one group.
    reaching: Floats
    group_costs: Floats
    # NaN where it has no intake, or none would do.
    needed: Floats

    @property
    def telling(self) -> bool:
        """Where no cost comes with a group, either one student breaks even or no number does."""
        return bool(self.group_costs.any())


@dataclass(frozen=True, eq=False)
class Entrant:
    """An entrant of each stream over a whole course, at the first planned year's prices."""

    # Streams by study years: the chance of getting there.
    there: Floats
    # What is left after the costs that come with each student.
    left: Floats
    # Courses by study years: the cost of one group.
    group_costs: Floats


def entrant_of(planned: PlanCalculation) -> Entrant:
    """What one entrant of each stream brings and costs.

    Grants and yearly budgets count at that year's average for a student.
    """
    resolved, rates, lessons = planned.resolved, planned.rates, planned.resolved.lessons
    terms, rise = resolved.terms, 1 + resolved.inputs.norms.overhead_rate
    going_on = np.pad(rates.retention[:, :-1, 0], ((0, 0), (1, 0)), constant_values=1)
    there = going_on.cumprod(axis=1) * (resolved.part_of_year > 0)
    relief, budgets = rates.relief[:, 0], planned.budgets
    others = budgets.other_income + budgets.revenue_difference
    overheads = budgets.overheads * planned.level("overheads") + budgets.cost_difference
    kept = 1 - resolved.inputs.norms.overhead_share
    fee = terms["paying"] * rates.fees[:, PAST] * (1 - terms["discount"] * relief) * kept
    yearly = planned.grants[:, 0, 0] + others[:, 0] - budgets.scholarships[:, 0] * relief
    yearly = yearly * kept - overheads[:, 0]
    rest = yearly / planned.full_years[:, 0, 0].clip(1)
    rest -= terms["student_cost"] * planned.level("student_cost")[0] * rise
    rest += terms["charges"] * kept
    net = (fee[:, None] * resolved.income.fee_scale + rest[:, None]) * resolved.part_of_year
    shape = resolved.course_years.shape
    marking, groups = (
        np.bincount(
            lessons.course * shape[1] + lessons.year,
            hours * lessons.hourly_cost * planned.level("post_cost")[0] * rise,
            shape[0] * shape[1],
        ).reshape(shape)
        for hours in (lessons.per_student, lessons.per_group)
    )
    return Entrant(
        there, (there * (net - marking[resolved.course])).sum(axis=1), groups.astype(float)
    )


def break_even(planned: PlanCalculation) -> BreakEven:
    resolved, rates, own = planned.resolved, planned.rates, planned.intake[:, 0, 0]
    entrant, intake = entrant_of(planned), planned.by_course(own)
    mix, group_costs = own / np.maximum(intake, 1e-9)[resolved.course], entrant.group_costs
    reaching = planned.by_course(mix[:, None] * entrant.there)
    left = planned.by_course(mix * entrant.left)

    needed, open_rows = np.full(len(intake), np.nan), np.flatnonzero((intake > 0) & (left >= 0))
    # Most break even early, so the intakes are tried a hundred at a time.
    for tried in np.split(np.arange(1, LARGEST_TRIED + 1), LARGEST_TRIED // 100):
        filled = (reaching / rates.group_sizes[..., 0])[open_rows, :, None] * tried
        groups = np.ceil(np.round(filled, 9)) * group_costs[open_rows, :, None]
        covered = np.round(left[open_rows, None] * tried - groups.sum(axis=1), 2) >= 0
        found = covered.any(axis=1)
        needed[open_rows[found]] = tried[covered[found].argmax(axis=1)]
        open_rows = open_rows[~found]
    return BreakEven(intake, left, reaching, group_costs, needed)
