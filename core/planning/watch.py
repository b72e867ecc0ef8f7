"""What needs a decision in the first planned period: a few lines, the costliest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from core.data.arrays import Floats
from core.planning.break_even import entrant_of
from core.planning.demand import demand_of
from core.planning.plan import Plan
from core.planning.statement import staff_gap
from core.planning.wording import Number, money, plain, some_of, staff_names
from core.text import Message, joined, say, say_count

MOST_LINES = 5
# A chance below this is not worth a committee's time.
_LEAST_CHANCE = 0.2
# The upper end of an 80% range.
_HIGH = 0.9
# A gap in staff that is worth a line, as a share of those in post.
_GAP = 0.02
# An empty place, or an application beyond the places, is worth this share of a student at most.
_EMPTY_WEIGHT = 0.1
# A line that names the worst leaves out those under this share of the first.
_MINOR = 0.1


def watch_list(plan: Plan, number: Number = plain) -> list[Message]:
    ranked = sorted(_concerns(plan, number), key=lambda concern: -concern[0])
    return [message for _, message in ranked[:MOST_LINES]]


def _concerns(plan: Plan, number: Number) -> Iterator[tuple[float, Message]]:
    """Each with what is at stake in a year: in money, or where there is none, in students."""
    resolved, period, by_course = plan.resolved, plan.labels[0], plan.planned.by_course
    intake, sizes = plan.course_intake[:, 0], plan.rates.group_sizes[:, 0, 0]
    currency, own = resolved.inputs.norms.currency, plan.planned.intake[:, 0, 0]
    income = plan.planned.revenue[:, 0, 0] / plan.planned.full_years[:, 0, 0].clip(1)
    worth = max(float(income @ own / max(own.sum(), 1)), 0) or 1.0
    group_cost = entrant_of(plan.planned).group_costs[:, 0]
    group_cost = group_cost if group_cost.any() and income.any() else sizes * worth

    if "margin" in plan.given:
        loss = -by_course(plan.planned.margin[:, 0, 0]).clip(max=0)
        if loss.any():
            told = say(
                "Costs are above revenue in {period} for {names}, by {amount} in all.",
                period=period,
                names=_worst(resolved.courses, loss),
                amount=money(loss.sum(), currency, number),
            )
            shared = say("That is after a share of the overheads.")
            yield loss.sum(), joined([told, shared if plan.planned.overheads.any() else ""])
        if (margin := plan.figures["margin"].total).point[0] < 0:
            whole = money(-margin.point[0], currency, number)
            told = say(
                "The whole plan has a loss of {amount} in {period}.", amount=whole, period=period
            )
            yield np.inf, told
        elif margin.lo80[0] < 0:
            yield (
                margin.point[0] - margin.lo80[0],
                say(
                    "One year in ten, the margin would be a loss of {amount} or more.",
                    amount=money(-margin.lo80[0], currency, number),
                ),
            )
    if (staff := staff_gap(plan)) and abs(gap := staff.total.point[0]) > _GAP * staff.in_post.sum():
        values = {"period": period, "posts": number(abs(gap))}
        cost = float(np.nan_to_num(resolved.lessons.post_cost[staff.rows]) @ staff.gap.point[:, 0])
        cost *= plan.planned.level("post_cost")[0]
        told = (
            say("Posts to fill for {period}: {posts}.", **values)
            if gap > 0
            else say("Staff in post beyond those needed in {period}: {posts}.", **values)
        )
        # Last year's budget paid for the staff that there were, whatever the norms asked for.
        paid = dict(resolved.inputs.differences).get("cost", 0)
        left_out = min(cost, -paid) if gap > 0 else -cost - max(paid, 0)
        amount = money(left_out, currency, number)
        more = (
            say(
                "The plan keeps to the budget, and so leaves out {amount} of their cost.",
                amount=amount,
            )
            if gap > 0
            else say("The plan leaves out their cost, {amount}.", amount=amount)
        )
        lacked = plan.figures["posts"].last[staff.rows].sum() - staff.in_post.sum()
        before = say("By the same norms, {posts} were lacking last year.", posts=number(lacked))
        unknown = [str(n) for row, n in enumerate(staff_names(plan)[1]) if row not in staff.rows]
        partial = say("That is without {names}, whose staff are not given.", names=some_of(unknown))
        holds = unknown, lacked > _MINOR * gap > 0, left_out > _MINOR * abs(cost) > 0
        yield (
            abs(cost) or abs(gap) * worth,
            joined([told, *compress((partial, before, more), holds)]),
        )
    if "revenue" in plan.given:
        revenue = plan.figures["revenue"]
        shortfall = revenue.total.point[0] - revenue.total.lo80[0]
        spread = by_course(plan.sample_paths.revenue[:, 0]).std(axis=1)
        if round(shortfall) > 0:
            yield (
                shortfall,
                say(
                    "One year in ten, revenue would fall short by {amount} or more. The most is "
                    "at stake in {names}.",
                    amount=money(shortfall, currency, number),
                    names=_worst(resolved.courses, spread, only_first=True),
                ),
            )
    flagged, chance = plan.flagged[:, 0], plan.below_viable[:, 0]
    empty = (1 - intake / sizes).clip(0.01) * group_cost
    if (small := flagged * empty).any():
        names = _worst(resolved.courses, small)
        yield (
            small.sum(),
            say(
                "Under the smallest viable group in {period}: {names}.", period=period, names=names
            ),
        )
    if (risky := ~flagged * (chance >= _LEAST_CHANCE) * chance * empty).any():
        yield (
            risky.sum(),
            say(
                "At least one chance in five of falling under a viable group in {period}: {names}.",
                period=period,
                names=_worst(resolved.courses, risky),
            ),
        )
    extra = plan.extra_groups[:, 0]
    if (reserve := int(np.quantile(extra.sum(axis=0), _HIGH, method="nearest"))) > 0:
        likely = extra.clip(0).mean(axis=1)
        yield (
            reserve * float(np.average(group_cost, weights=likely)),
            say_count(
                "Keep {count:,} first-year group in reserve for {period}. It is likeliest to be "
                "needed in {names}.",
                "Keep {count:,} first-year groups in reserve for {period}. They are likeliest to "
                "be needed in {names}.",
                reserve,
                period=period,
                names=_worst(resolved.courses, likely * group_cost, only_first=True),
            ),
        )
    demand = demand_of(plan)
    limited = [plan.streams.names[row] for row in demand.rows]
    spare = (demand.places - own[demand.rows]).clip(0)
    if (unfilled := round(spare.sum())) > 1 and (demand.chance_of_filling < 0.5).any():
        yield (
            unfilled * worth * _EMPTY_WEIGHT,
            say_count(
                "About {count:,} place is likely to stay empty in {period}, in {names}.",
                "About {count:,} places are likely to stay empty in {period}, most of all in "
                "{names}.",
                unfilled,
                period=period,
                names=_worst(limited, spare, only_first=True),
            ),
        )
    if away := int(demand.turned_away.sum()):
        yield (
            away * worth * _EMPTY_WEIGHT,
            say_count(
                "Likely to be full in {period}: {names}. At the last count they had {count:,} "
                "application more than those places.",
                "Likely to be full in {period}: {names}. At the last count they had {count:,} "
                "applications more than those places.",
                away,
                period=period,
                names=_worst(limited, demand.turned_away),
            ),
        )


def _worst(names: Sequence[str], costs: Floats, only_first: bool = False) -> Message:
    least = _MINOR * costs.max(initial=0) * only_first
    ranked = [names[row] for row in np.argsort(-costs, kind="stable") if costs[row] > least]
    return some_of(ranked[:3] if only_first else ranked)
