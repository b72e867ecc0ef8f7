"""The income statement and the staffing gap, for any part of the university."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.data.arrays import Floats, Ints
from core.forecasting.forecast import Band
from core.planning.load import PlanCalculation
from core.planning.plan import TITLES, Plan, sums
from core.project.planning import Figure
from core.text import Message, say

Item = Literal[
    "gross_fees",
    "scholarships",
    "charges",
    "grants",
    "other_income",
    "revenue_difference",
    "staff_cost",
    "student_cost",
    "overheads",
    "cost_difference",
]
ITEMS: Mapping[Item, Message] = {
    "gross_fees": say("Gross fees"),
    "scholarships": say("Discounts and scholarships"),
    "charges": say("Other charges"),
    "grants": say("Grants"),
    "other_income": say("Other income"),
    "revenue_difference": say("Difference to the budget's revenue"),
    "staff_cost": say("Staff cost"),
    "student_cost": say("Other costs"),
    "overheads": say("Overheads"),
    "cost_difference": say("Difference to the budget's cost"),
}
# What each sum is made of, and with which sign.
PARTS: Mapping[Figure, Mapping[Item, int]] = {
    "revenue": {
        "gross_fees": 1,
        "scholarships": -1,
        "charges": 1,
        "grants": 1,
        "other_income": 1,
        "revenue_difference": 1,
    },
    "cost": {"staff_cost": 1, "student_cost": 1, "overheads": 1, "cost_difference": 1},
    "margin": {},
}
OVERRIDDEN = say("Overrides")


@dataclass(frozen=True, eq=False)
class StatementLine:
    title: Message
    # The sum that it is, or is part of, and the part. No part means the sum, or its overrides.
    figure: Figure
    item: Item | None
    is_sum: bool

    def by_stream(self, working: PlanCalculation) -> Floats:
        """With the sign that it has in its sum."""
        parts = PARTS[self.figure]
        if self.item:
            return parts[self.item] * getattr(working, self.item)
        whole = working.by_stream(self.figure)
        return (
            whole if self.is_sum else whole - sum(n * getattr(working, i) for i, n in parts.items())
        )


def statement_lines(plan: Plan) -> list[StatementLine]:
    """Those that are not zero throughout. None where the plan has no money."""
    lines = []
    for figure in (one for one in PARTS if one in plan.given):
        own = [StatementLine(ITEMS[item], figure, item, False) for item in PARTS[figure]]
        if any(one.figure == figure for one in plan.overrides):
            own.append(StatementLine(OVERRIDDEN, figure, None, False))
        lines += [one for one in own if one.by_stream(plan.planned).any()]
        title = plan.with_assumption(sum_title(plan, figure), figure)
        lines.append(StatementLine(title, figure, None, True))
    return lines


def amounts(plan: Plan, line: StatementLine, parts: Sequence[Ints]) -> Floats:
    """Parts by periods, with last year's first. Each part is some streams."""
    workings = plan.last_year, plan.planned
    return np.hstack([sums(line.by_stream(one), parts)[..., 0] for one in workings]) + 0.0


def sum_title(plan: Plan, figure: Figure) -> Message:
    """A margin names the costs that it covers."""
    if figure != "margin":
        return TITLES[figure]
    if "cost" in dict(plan.resolved.inputs.differences):
        return say("Margin after all costs")
    staff, others, overheads, _ = (getattr(plan.planned, item).any() for item in PARTS["cost"])
    return {
        (True, True, True): say("Margin after all costs"),
        (True, True, False): say("Margin before overheads"),
        (True, False, True): say("Margin after staff and overheads"),
        (True, False, False): say("Margin after staff cost only"),
        (False, True, True): say("Margin before staff cost"),
        (False, True, False): say("Margin before staff and overheads"),
        (False, False, True): say("Margin after overheads only"),
    }.get((staff, others, overheads), TITLES[figure])


@dataclass(frozen=True, eq=False)
class StaffGap:
    """For the departments whose staff in post are given. Above zero, there are posts to fill."""

    # Among the rows of the plan's posts.
    rows: Ints
    in_post: Floats
    # Departments by periods, and all of them together.
    gap: Band
    total: Band


def staff_gap(plan: Plan) -> StaffGap | None:
    in_post = plan.resolved.lessons.in_post
    rows = np.flatnonzero(np.isfinite(in_post))
    if "posts" not in plan.given or not len(rows):
        return None
    gap, sample_paths = (
        w.posts[rows] - in_post[rows, None, None] for w in (plan.planned, plan.sample_paths)
    )
    return StaffGap(
        rows,
        in_post[rows],
        Band.around(gap[..., 0], np.moveaxis(sample_paths, 2, 0)),
        Band.around(gap[..., 0].sum(axis=0), sample_paths.sum(axis=0).T),
    )


def range_titles(figure: Message) -> tuple[Message, Message]:
    """The titles of the two ends of a figure's range."""
    return say("{figure}, 80% from", figure=figure), say("{figure}, 80% to", figure=figure)
