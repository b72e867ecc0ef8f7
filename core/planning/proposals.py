"""The faculties' proposals beside the forecast: their chances, acceptance and outcome."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats, Ints, held_within
from core.forecasting.forecast import Band
from core.planning.approval import PlanAgainstActual
from core.planning.basis.rounding import whole_together
from core.planning.plan import Plan, sums
from core.project.planning import Override, Proposal
from core.text import say


@dataclass(frozen=True, eq=False)
class Appraisal:
    """For each proposal, and last for the university with all of them in place."""

    proposals: tuple[Proposal, ...]
    proposed: Floats
    # With no override. NaN for a programme that the plan does not have.
    forecast: Band
    chance: Floats
    # For each proposal: the plan has its figure.
    accepted: tuple[bool, ...]


def appraise(plan: Plan) -> Appraisal:
    """The proposals for the first planned period."""
    every = plan.basis.study.project.planning.proposals
    proposals = tuple(one for one in every if one.period == plan.periods.start)
    parts = [plan.streams.rows(one.programme) for one in proposals]
    point, sample_paths = plan.modelled.intake[:, 0], plan.levers.intake(sample_paths=True)[:, 0]
    together = point[:, 0].copy()
    for one in as_overrides(plan, proposals):
        together[plan.streams.position[one.name]] = one.value
    unknown = sum(one.intake for one, rows in zip(proposals, parts, strict=True) if not len(rows))
    proposed = np.array([*(one.intake for one in proposals), together.sum() + unknown])
    planned = sums(plan.planned.intake[:, 0, 0], parts)
    decided = {
        plan.streams.position[o.name] for o in plan.overrides if o.figure == "intake" and o.author
    }
    accepted = tuple(
        bool(len(rows) and total == one.intake and decided >= set(rows.tolist()))
        for one, rows, total in zip(proposals, parts, planned, strict=True)
    )
    parts.append(np.arange(len(point)))
    known = np.where([len(rows) for rows in parts], 1, np.nan)
    own = sums(sample_paths, parts)
    band = Band.around(sums(point[:, 0], parts), own.T)
    chance = (own >= proposed[:, None]).mean(axis=1) * known
    return Appraisal(
        proposals, proposed, Band(*(e * known for e in band.figures)), chance, accepted
    )


def split_total(plan: Plan, rows: Ints, period: int, total: float) -> Floats:
    """A total for these streams, split as the model has them, within their places if it can be."""
    step = plan.periods.index(period)
    weights, caps = plan.modelled.intake[rows, step, 0], plan.basis.admission.caps[rows, step]
    weights = weights if weights.any() else np.ones(len(rows))
    # A stream that the model leaves empty takes nobody from a full one.
    most = np.where(weights > 0, caps, 0)
    shares = held_within(total * weights / weights.sum(), most, np.zeros_like(rows))
    return whole_together(shares) if plan.forecast.count else shares


def as_overrides(plan: Plan, proposals: Sequence[Proposal]) -> list[Override]:
    """A programme's other streams share what the proposals for single streams leave."""
    made: dict[tuple[int, int], Override] = {}
    for one in sorted(proposals, key=lambda one: plan.streams.rank(one.programme), reverse=True):
        rows = plan.streams.rows(one.programme).tolist()
        free = np.array([row for row in rows if (row, one.period) not in made], np.int64)
        left = one.intake - sum(made[r, one.period].value for r in rows if (r, one.period) in made)
        shares = split_total(plan, free, one.period, max(left, 0)) if len(free) else ()
        for row, value in zip(free.tolist(), shares, strict=True):
            made[row, one.period] = Override(
                figure="intake",
                name=plan.streams.names[row],
                period=one.period,
                value=value,
                reason=one.reason or str(say("No reason was given.")),
                author=one.author,
            )
    return list(made.values())


def with_accepted(plan: Plan, proposals: Sequence[Proposal]) -> list[Override]:
    """The project's overrides, with these proposals in the place of any for the same streams."""
    new, present = as_overrides(plan, proposals), plan.streams.present
    taken = {(one.name, one.period) for one in new}
    old = plan.basis.study.project.planning.overrides
    return [
        *(o for o in old if o.figure != "intake" or (present(o.name), o.period) not in taken),
        *new,
    ]


def with_newer(old: Iterable[Proposal], new: Sequence[Proposal]) -> list[Proposal]:
    return list({(one.programme, one.period): one for one in (*old, *new)}.values())


def outcomes(
    held: PlanAgainstActual, proposals: Iterable[Proposal]
) -> list[tuple[Proposal, float]]:
    """Each proposal for the reviewed period whose intake has arrived, with that intake."""
    parts = ((one, held.streams.rows(one.programme)) for one in proposals)
    return [
        (one, float(held.outcome["intake"][rows].sum()))
        for one, rows in parts
        if one.period == held.period and len(rows) and held.arrived[rows].all()
    ]
