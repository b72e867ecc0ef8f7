"""Which effect each lever has on intake: as measured, as assumed, or as a scenario keeps it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.arrays import Floats
from core.planning.basis.fees import PAST, fee_factors
from core.planning.basis.plan_basis import PlanBasis
from core.planning.basis.streams import rows_in, taken
from core.planning.responses import Response
from core.project.planning import FEE, AssumedEffect, MeasuredEffect, Scenario
from core.project.study import Study

# An effect that was not measured is taken to be right to within about half.
UNMEASURED_DOUBT = 0.4
# Effects are told, and assumed, for a factor that is this much higher.
USUAL_RISE = 0.1


def effects_in_force(
    basis: PlanBasis, responses: Sequence[Response], scenario: Scenario | None = None
) -> list[Response]:
    """An effect that is assumed for the fee takes the place of all that stand for the fee."""
    beliefs = {belief.factor: belief for belief in basis.study.project.planning.assumed}
    kept = {effect.factor: effect for effect in (scenario.effects if scenario else ())}
    fee_shown = any(r.shown for r in responses if r.factor in basis.fee_factors)

    def in_force(response: Response) -> Response:
        earlier, is_fee = kept.get(response.factor), response.factor in basis.fee_factors
        if is_fee and FEE in beliefs:
            return replace(response, shown=False)
        if belief := beliefs.get(response.factor):
            slope = belief.percent if response.logged else belief.percent / 100
            error = UNMEASURED_DOUBT * abs(slope)
            return replace(
                response, lag=belief.lag, slope=slope, error=error, shown=True, source="assumed"
            )
        lost = not response.shown and not (is_fee and fee_shown)
        if lost and earlier and earlier.logged == response.logged:
            error = max(earlier.error, UNMEASURED_DOUBT * abs(earlier.slope))
            return replace(
                response,
                lag=earlier.lag,
                slope=earlier.slope,
                error=error,
                shown=True,
                source="earlier",
            )
        return response

    effects = [in_force(response) for response in responses]
    if belief := beliefs.get(FEE):
        fees = basis.fees.amounts[:, PAST - 1 :]
        effects.append(
            Response(
                factor=FEE,
                lag=belief.lag,
                slope=belief.percent,
                error=UNMEASURED_DOUBT * abs(belief.percent),
                shown=True,
                logged=True,
                streams=basis.streams.names,
                baseline=np.where(fees > 0, fees, 1.0),
                seen=(0.0, np.inf),
                spread=0.0,
                departures=(-np.inf, np.inf),
                source="assumed",
            )
        )
    return effects


def moves_with_fee(response: Response, basis: PlanBasis) -> bool:
    return response.factor == FEE or response.factor in basis.fee_factors


def baseline_values(response: Response, basis: PlanBasis) -> Floats:
    """The plan's streams by its periods. NaN where a stream has no value of the factor."""
    ahead = response.baseline[:, 1:]
    if not response.streams:
        return np.repeat(ahead, len(basis.likes), axis=0)
    return taken(ahead, rows_in(response.streams, basis.streams.names)[basis.likes], np.nan)


def remembering(scenario: Scenario, study: Study, responses: Sequence[Response]) -> Scenario:
    """With the measured effects that it rests on, so that newer data cannot empty it."""
    kept = {effect.factor: effect for effect in scenario.effects} | {
        r.factor: MeasuredEffect(
            factor=r.factor, lag=r.lag, slope=r.slope, error=r.error, logged=r.logged
        )
        for r in responses
        if r.shown
    }
    moved = factors_moved(scenario, fee_factors(study))
    return scenario.but(effects=[effect for name, effect in kept.items() if name in moved])


def with_effects_kept(study: Study, responses: Sequence[Response]) -> Study:
    """For a study that is about to be read anew."""
    planning = study.project.planning
    kept = planning.but(scenarios=[remembering(s, study, responses) for s in planning.scenarios])
    return study if kept == planning else Study(study.project.but(planning=kept), study.imported)


def factors_moved(scenario: Scenario, of_fee: frozenset[str]) -> set[str]:
    """A change of the fee moves every factor that stands for it."""
    moved = {move.factor for move in scenario.moves}
    moved |= {change.factor for change in scenario.changes if change.lever == "factor"}
    if moved & of_fee or any(one.lever == "tuition" for one in scenario.changes):
        moved |= {FEE, *of_fee}
    return moved


def usual_answer(response: Response) -> float:
    """The share that intake moves for the usual rise, or where not logged, for one unit more."""
    step = np.log1p(USUAL_RISE) if response.logged else 1.0
    return float(np.expm1(np.clip(response.slope * step, -20, 20)))


def assumption(factor: str, logged: bool, answer: float, lag: int) -> AssumedEffect:
    """The inverse of `usual_answer`."""
    percent = np.log1p(answer) * (1 / np.log1p(USUAL_RISE) if logged else 100)
    return AssumedEffect(factor=factor, lag=lag, percent=float(np.clip(percent, -100, 100)))
