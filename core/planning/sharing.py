"""Sharing out a total of places for the first planned period, so as to fill or earn the most.

In each path a stream takes the lesser of its demand and what its places let in. That is concave
in the places, so giving each next place where it adds most is exact. Whole groups make steps,
and a knapsack over the streams is exact for those.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.data.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.planning.basis.rounding import whole_together
from core.planning.basis.streams import taken
from core.planning.break_even import entrant_of
from core.planning.demand import demand_of
from core.planning.plan import Plan
from core.project.planning import Places, Scenario
from core.text import say

Aim = Literal["intake", "margin"]
MOST_PLACES = 1_000_000
# Among places that add the same, this much favours those nearest to the pro-rata share.
_NUDGE = 1e-7
# Places this far above the most that a stream has had or taken are beyond what its history shows.
_BEYOND = 1.1


@dataclass(frozen=True, eq=False)
class Contenders:
    """The streams that places are shared among. Arrays are by stream, and then by path."""

    rows: Ints
    today: Floats
    demand: Floats
    # How many students one place lets in.
    admits: Floats
    floors: Ints
    ceilings: Ints
    group_sizes: Ints
    # Over a whole course: what an entrant leaves, and what a first-year group goes on to cost.
    left: Floats
    group_costs: Floats

    def intake(self, places: Floats) -> Floats:
        return np.minimum(self.demand, self.admits * places[:, None])

    def margin(self, places: Floats, whole: bool) -> Floats:
        """The margin of each stream in each path.

        Unless groups are `whole`, each student bears a share of a full group's cost.
        """
        intake = self.intake(places)
        groups = intake / self.group_sizes[:, None]
        groups = np.ceil(groups.round(9)) if whole else groups
        return self.left[:, None] * intake - self.group_costs[:, None] * groups


@dataclass(frozen=True, eq=False)
class Share:
    """One way of sharing the places, and what it is expected to bring."""

    places: Floats
    intake: Floats
    margin: float
    # The chance that the proposal does better than this way.
    beaten: float
    # The places that stay empty, on average.
    empty: float


@dataclass(frozen=True, eq=False)
class Sharing:
    contenders: Contenders
    proposed: Share
    today: Share
    pro_rata: Share
    # For each stream: the proposal is more than it has ever had or taken, and whether its
    # applications at least suggest that it could fill them.
    beyond_history: Bools
    has_applicants: Bools


def contenders_of(plan: Plan) -> Contenders:
    """Those that have places, or where none has, all that take students."""
    basis, resolved = plan.basis, plan.resolved
    places, intake = basis.places[:, 0], plan.modelled.intake[:, 0, 0]
    rows = np.flatnonzero(np.isfinite(places) if np.isfinite(places).any() else intake > 0)
    today = np.where(np.isfinite(places), places, intake)[rows]
    demand, admits = basis.demand_paths[rows, 0], np.ones((len(rows), basis.path_count))
    if limits := basis.forecast.limits:
        own = np.where(rows < len(limits.places), rows, -1)
        capacity = taken(limits.capacity[..., 0].T, own, np.inf)
        limited = np.isfinite(capacity) & (today > 0)[:, None]
        demand = np.where(limited, taken(limits.demand[..., 0].T, own, 0), demand)
        admits = np.where(limited & (capacity > 0), capacity / today.clip(1)[:, None], 1)
    entrant = entrant_of(plan.planned)
    floors = np.minimum(today, resolved.terms["smallest_group"][rows])
    ceilings = np.full(len(rows), MOST_PLACES)
    for bounds in basis.study.project.planning.bounds:
        own = np.isin(rows, plan.streams.rows(bounds.programme))
        floors[own] = floors[own] if bounds.floor is None else bounds.floor
        ceilings[own] = ceilings[own] if bounds.ceiling is None else bounds.ceiling
    return Contenders(
        rows=rows,
        today=today,
        demand=demand.clip(0),
        admits=admits,
        floors=np.minimum(floors, ceilings).astype(np.int64),
        ceilings=ceilings,
        group_sizes=plan.rates.group_sizes[resolved.course[rows], 0, 0].astype(np.int64),
        left=entrant.left[rows],
        group_costs=(entrant.group_costs[resolved.course] * (entrant.there > 0)).sum(axis=1)[rows],
    )


def share_out(plan: Plan, total: int, aim: Aim = "intake", whole: bool = False) -> Sharing:
    """The best sharing of a total of places, beside two others.

    `plan` is the baseline. In `whole` groups, a few places may be left over.
    """
    if aim == "margin" and "revenue" not in plan.given:
        raise InputError(say("Enter the fees first: without them there is no margin."))
    streams = contenders_of(plan)
    best, even = best_places(streams, total, aim, whole), pro_rata(streams, total)

    def worth(places: Floats) -> Floats:
        return (streams.intake(places) if aim == "intake" else streams.margin(places, whole)).sum(0)

    def share(places: Floats) -> Share:
        margin = float(streams.margin(places, whole).sum(axis=0).mean())
        beaten = float((worth(best) > worth(places) + 1e-6).mean())
        intake = streams.intake(places)
        empty = float((places[:, None] - intake).clip(0).mean(axis=1).sum())
        return Share(places, intake.mean(axis=1), margin, beaten, empty)

    basis, demand = plan.basis, demand_of(plan)
    in_panel = basis.in_panel[streams.rows]
    had = basis.history.values.max(axis=1)
    if basis.study.panel.places is not None:
        had = np.fmax(had, np.fmax.reduce(basis.study.panel.places, axis=1))
    known = np.isin(streams.rows, demand.rows[np.isfinite(demand.applicants)])
    beyond = best > _BEYOND * np.maximum(taken(had, in_panel, 0), streams.today)
    return Sharing(streams, share(best), share(streams.today), share(even), beyond, known)


def as_scenario(plan: Plan, sharing: Sharing, name: str) -> Scenario:
    own = zip(sharing.contenders.rows.tolist(), sharing.proposed.places.tolist(), strict=True)
    period = plan.periods.start
    places = (Places(programme=plan.streams.names[r], period=period, places=n) for r, n in own)
    return Scenario(name=name, places=tuple(places))


def pro_rata(streams: Contenders, total: int) -> Floats:
    """In proportion to today's places, as far as the floors and ceilings allow."""
    low, high = 0.0, float(total)
    weights = streams.today + 1e-3
    for _ in range(80):
        scale = (low + high) / 2
        short = (weights * scale).clip(streams.floors, streams.ceilings).sum() < total
        low, high = (scale, high) if short else (low, scale)
    return whole_together((weights * high).clip(streams.floors, streams.ceilings))


def best_places(streams: Contenders, total: int, aim: Aim, whole: bool) -> Floats:
    """The places of each stream that serve the aim best.

    Raises InputError where the floors and ceilings do not allow the total.
    """
    least, most = int(streams.floors.sum()), int(streams.ceilings.sum())
    if not least <= total <= min(most, MOST_PLACES):
        raise InputError(
            say(
                "The floors and ceilings allow from {least:,} to {most:,} places.",
                least=least,
                most=min(most, MOST_PLACES),
            )
        )
    even = pro_rata(streams, total)
    # No place beyond the greatest demand adds anything, and the pro-rata share is always possible.
    needed = np.ceil((streams.demand / streams.admits).max(axis=1))
    tops = np.maximum(needed, even) + whole * streams.group_sizes
    tops = np.minimum(tops, np.minimum(streams.ceilings, total)).astype(np.int64)
    options = [_options(streams, row, tops[row], whole) for row in range(len(tops))]
    values = [
        _expected(streams, row, own, aim, whole) - _NUDGE * (own - even[row]) ** 2 / (even[row] + 1)
        for row, own in enumerate(options)
    ]
    return (_knapsack if whole else _greedy)(options, values, total).astype(float)


def _options(streams: Contenders, row: int, top: int, whole: bool) -> Ints:
    """Bounds that hold no whole number of groups are kept to, as for a fixed programme."""
    floor, step = streams.floors[row], streams.group_sizes[row] if whole else 1
    options = np.arange(-(-floor // step) * step, top + 1, step)
    return options if len(options) else np.array([floor])


def _expected(streams: Contenders, row: int, places: Ints, aim: Aim, whole: bool) -> Floats:
    demand, admits = streams.demand[row], streams.admits[row]
    if whole and aim == "margin":
        intake = np.minimum(demand, admits * places[:, None])
        groups = np.ceil((intake / streams.group_sizes[row]).round(9))
        return (streams.left[row] * intake - streams.group_costs[row] * groups).mean(axis=1)
    order = np.argsort(demand / admits)
    met = np.searchsorted((demand / admits)[order], places, side="right")
    below, open_ = (np.append(0, one[order].cumsum()) for one in (demand, admits))
    intake = (below[met] + places * (open_[-1] - open_[met])) / len(demand)
    each = streams.left[row] - streams.group_costs[row] / streams.group_sizes[row]
    # A stream that loses on each student gets places only when no other can take them.
    return intake if aim == "intake" else each * intake if each > 0 else each * (places - places[0])


def _greedy(options: Sequence[Ints], values: Sequence[Floats], total: int) -> Ints:
    """Each next step goes where a place adds most, while the total allows it."""
    steps = np.concatenate([np.diff(own) for own in options])
    gains = np.concatenate([np.diff(own) for own in values]) / steps
    owners = np.repeat(np.arange(len(options)), [len(own) - 1 for own in options])
    floors = np.array([own[0] for own in options])
    order = np.argsort(-gains, kind="stable")
    best = order[steps[order].cumsum() <= total - floors.sum()]
    return floors + np.bincount(owners[best], steps[best], len(options)).astype(np.int64)


def _knapsack(options: Sequence[Ints], values: Sequence[Floats], total: int) -> Ints:
    """Of the ways that use the most places, the best.

    Only running totals near the greedy ones are tried, so time grows as the streams do. Where gains
    diminish, the best way differs from the greedy one by fewer than twice the longest step squared.
    """
    floors = np.array([own[0] for own in options])
    if floors.sum() > total:
        raise InputError(say("Whole groups need at least {least:,} places.", least=floors.sum()))
    steps = [int(own[1] - own[0]) for own in options if len(own) > 1]
    grain = math.gcd(*steps) or 1
    widest = max(int(own[-1] - own[0]) for own in options) // grain
    reach = 2 * max((max(steps, default=1) // grain) ** 2, widest)
    centres = np.cumsum(_greedy(options, values, total) - floors) // grain
    most = (total - floors.sum()) // grain
    # `best` holds the worth of each running total from `low` on.
    low, best, picks = 0, np.zeros(1), []
    for own, worth, centre in zip(options, values, centres.tolist(), strict=True):
        start = max(centre - reach, 0)
        new = np.full(min(centre + reach, most) + 1 - start, -np.inf)
        pick = np.zeros(len(new), np.int32)
        for option, shift in enumerate(((own - own[0]) // grain + low - start).tolist()):
            first, stop = max(shift, 0), min(shift + len(best), len(new))
            if first < stop:
                tried = best[first - shift : stop - shift] + worth[option]
                better = tried > new[first:stop]
                new[first:stop][better], pick[first:stop][better] = tried[better], option
        low, best = start, new
        picks.append((start, pick))
    used, places = low + int(np.flatnonzero(np.isfinite(best))[-1]), []
    for own, (start, pick) in zip(options[::-1], picks[::-1], strict=True):
        places.append(own[pick[used - start]])
        used -= (places[-1] - own[0]) // grain
    return np.array(places[::-1])
