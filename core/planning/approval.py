"""Freezing a plan, and holding it against the intake that then came."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.data.arrays import Floats
from core.data.panel import Panel
from core.planning.load import basis_of, work_out
from core.planning.plan import Plan
from core.project.planning import Approval, ApprovedProgramme, Figure


@dataclass(frozen=True, eq=False)
class Rival:
    """One way in which the intake could have been planned."""

    name: str
    # One for each programme.
    intake: Floats
    miss: float
    # How many groups would have had to be opened or closed, and posts added or cut.
    groups: float
    posts: float


@dataclass(frozen=True, eq=False)
class Review:
    programmes: tuple[str, ...]
    # NaN where a programme's figure has not arrived.
    actual: Floats
    rivals: tuple[Rival, ...]


def approve(plan: Plan, today: date) -> Approval:
    intake = plan.figures["intake"]
    return Approval(
        date=today.isoformat(),
        origin=plan.forecast.origin,
        outcome=plan.admission.outcome,
        programmes=tuple(
            ApprovedProgramme(name=key.name, past=past, planned=planned, modelled=modelled)
            for key, past, planned, modelled in zip(
                intake.keys,
                plan.admission.past.tolist(),
                intake.planned.tolist(),
                intake.modelled.tolist(),
                strict=True,
            )
        ),
        inputs=plan.basis.inputs,
        overrides=plan.overrides,
    )


def planned_periods(approval: Approval) -> range:
    return range(approval.origin + 1, approval.origin + 1 + len(approval.programmes[0].planned))


def review(approval: Approval, panel: Panel, period: int, renamed: Mapping[str, str]) -> Review:
    """`renamed` leads from a programme's earlier names to its present one."""
    periods, programmes = planned_periods(approval), approval.programmes
    names, step = tuple(p.name for p in programmes), period - approval.origin - 1
    past, planned, modelled = (
        np.array([getattr(p, field) for p in programmes])
        for field in ("past", "planned", "modelled")
    )
    actual = _arrived(approval, panel, [renamed.get(name, name) for name in names])
    basis, arrived = basis_of(names, past, approval.inputs), np.isfinite(actual)
    # A figure that has not arrived can be held against nobody.
    needed = work_out(basis, np.where(arrived, actual, planned)[None], periods)

    def rival(name: str, intake: Floats, decided: bool = False) -> Rival:
        overrides = approval.overrides if decided else ()
        own = work_out(basis, np.where(arrived, intake, planned)[None], periods, overrides)

        def corrections(figure: Figure) -> float:
            return (
                float(np.abs(own[figure] - needed[figure])[..., step].sum())
                if figure in own
                else np.nan
            )

        miss = float(np.nansum(np.abs(intake - actual)[:, step]))
        return Rival(name, intake[:, step], miss, corrections("groups"), corrections("posts"))

    rivals = (
        rival("Approved plan", planned, decided=True),
        rival("Model", modelled),
        rival("Last figure", np.repeat(past[:, :1], len(periods), axis=1)),
    )
    return Review(names, actual[:, step], rivals)


def _arrived(approval: Approval, panel: Panel, names: list[str]) -> Floats:
    periods, rows = planned_periods(approval), {unit: row for row, unit in enumerate(panel.units)}
    actual = np.full((len(names), len(periods)), np.nan)
    if approval.outcome in panel.names:
        values = np.pad(panel.per_unit(approval.outcome), ((0, 1), (0, 0)), constant_values=np.nan)
        # Programmes that have since merged share one figure, which cannot be split between them.
        sharing = Counter(names)
        picked = [rows.get(name, -1) if sharing[name] == 1 else -1 for name in names]
        for step, period in enumerate(periods):
            if period in panel.periods:
                actual[:, step] = values[picked, period - panel.start]
    return actual
