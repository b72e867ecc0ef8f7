"""Goal seeking: the smallest move of the levers that reaches an intake in a given period."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Floats, Ints
from core.planning.basis.plan_basis import PlanBasis
from core.planning.effects import baseline_values, effects_in_force, moves_with_fee, remembering
from core.planning.responses import Response
from core.planning.scenarios import Levers, intake_after
from core.project.factors import Factor
from core.project.planning import FEE, Change, Move, Scenario
from core.text import Message, say

# A lever with no bounds of its own may be halved or doubled, or moved this many usual departures.
_FURTHEST_RATIO, _FURTHEST_SPREADS = 2.0, 5.0
# The usual departure of a lever that has never moved.
_LEAST_SPREAD = 0.1
# The logarithm of the effort is sought within this, by so many halvings.
_LOG_EFFORT, _HALVINGS = 30.0, 40


@dataclass(frozen=True)
class Goal:
    scope: str
    period: int
    intake: float


@dataclass(frozen=True)
class LeverMove:
    factor: str
    # Averaged over the goal's programmes.
    now: float
    then: float
    act_by: int
    beyond_experience: bool
    assumed: bool


@dataclass(frozen=True)
class GoalResult:
    reached: bool
    # Why it is not reached, and which levers could not be used.
    reasons: tuple[Message, ...]
    baseline: float
    # The intake to expect after the moves, and the chance that it is at least the goal.
    expected: float
    chance: float
    levers: tuple[LeverMove, ...]
    # It has no name yet.
    scenario: Scenario


def seek(basis: PlanBasis, responses: Sequence[Response], goal: Goal) -> GoalResult:
    rows, step = basis.streams.rows(goal.scope), basis.periods.index(goal.period)
    effects = effects_in_force(basis, responses)
    levers, reasons = _usable_levers(effects, basis, goal)
    starts = [_start(r, basis, rows, step - r.lag) for r in levers]
    room = [_room(r, _settings(r, basis), x) for r, x in zip(levers, starts, strict=True)]
    admission = replace(basis.admission, whole=False)

    def shifts(effort: float) -> list[Floats]:
        """Least squares in usual departures: each lever moves in step with what it can do."""
        return [
            np.clip(effort * r.slope * (r.spread or _LEAST_SPREAD) ** 2, *ends)
            for r, ends in zip(levers, room, strict=True)
        ]

    def admitted(growth: Floats | float) -> float:
        ratio = np.ones(basis.demand.shape)
        ratio[rows, step, 0] = np.exp(np.clip(growth, -20, 20))
        return float(admission.admitted(intake_after(basis, ratio))[rows, step].sum())

    def intake(effort: float) -> float:
        return admitted(sum(r.slope * x for r, x in zip(levers, shifts(effort), strict=True)))

    baseline, way = intake(0), np.sign(goal.intake - intake(0))
    low, high = -_LOG_EFFORT, _LOG_EFFORT
    # Where the goal is out of reach, aim at the nearest that is not.
    aim = way * min(way * goal.intake, way * intake(way * np.exp(high))) if way else baseline
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        enough = way * (intake(way * np.exp(middle)) - aim) >= 0
        low, high = (low, middle) if enough else (middle, high)
    reached, scenario, shown = abs(aim - goal.intake) < 0.5, Scenario(name=""), []
    for r, start, shift in zip(levers, starts, shifts(way * np.exp(high)), strict=True):
        if abs(aim - baseline) >= 0.5 and shift.any():
            values, act_by = r.unscaled(r.scaled(start) + shift), goal.period - r.lag
            now, then = float(np.nanmean(start)), float(np.nanmean(values))
            if r.factor == FEE:
                change = Change(
                    lever="tuition", scope=goal.scope, period=act_by, share=then / now - 1
                )
                scenario = scenario.with_change(change)
            else:
                known = np.isfinite(values)
                streams = [basis.streams.names[row] for row in rows[known]] if r.streams else [None]
                moves = [
                    Move(factor=r.factor, stream=stream, period=act_by, value=value)
                    for stream, value in zip(streams, values[known], strict=False)
                ]
                scenario = scenario.but(moves=[*scenario.moves, *moves])
            beyond = bool(r.beyond_experience(shift).any())
            shown.append(LeverMove(r.factor, now, then, act_by, beyond, r.source == "assumed"))
    if not reached and goal.intake > (places := admitted(np.inf)) > 0:
        reasons.insert(0, say("The places hold the intake at about {count:,.0f}.", count=places))
    elif not reached and levers:
        reasons.insert(0, say("The levers cannot move that far within their bounds."))
    moved = Levers(basis, effects, scenario)
    return GoalResult(
        reached=bool(reached),
        reasons=tuple(reasons),
        baseline=float(basis.admission.admitted(basis.demand)[rows, step].sum()),
        expected=float(moved.intake()[rows, step].sum()),
        chance=float(
            np.mean(moved.intake(sample_paths=True)[rows, step].sum(axis=0) >= goal.intake)
        ),
        levers=tuple(shown),
        scenario=remembering(scenario, basis.study, responses),
    )


def _settings(response: Response, basis: PlanBasis) -> Factor:
    if response.factor == FEE:
        return Factor(name=FEE, lever=True)
    return basis.study.project.recipe.factor(response.factor)


def _start(response: Response, basis: PlanBasis, rows: Ints, step: int) -> Floats:
    """NaN where the lever has no hold, as a fee has none on funded places."""
    values = baseline_values(response, basis)[rows, step]
    free = moves_with_fee(response, basis) & (basis.resolved.terms["paying"][rows] == 0)
    return np.where(free, np.nan, values)


def _usable_levers(
    effects: Sequence[Response], basis: PlanBasis, goal: Goal
) -> tuple[list[Response], list[Message]]:
    calendar, rows = basis.forecast.calendar, basis.streams.rows(goal.scope)
    fees = [r for r in effects if r.shown and moves_with_fee(r, basis)]
    levers, reasons = [], []
    for r in (response for response in effects if _settings(response, basis).lever):
        name = r.factor or say("Fees")
        if not r.shown or not r.slope:
            if not (fees and moves_with_fee(r, basis)):
                reasons.append(
                    say(
                        "The data show no effect of {factor!q}. Assume one under Scenarios.",
                        factor=name,
                    )
                )
        elif goal.period - r.lag < basis.periods.start:
            reasons.append(
                say(
                    "{factor!q} acts after {span}: it had to move by {period}.",
                    factor=name,
                    span=calendar.span(r.lag),
                    period=calendar.label(goal.period - r.lag),
                )
            )
        elif np.isnan(_start(r, basis, rows, 0)).all():
            reasons.append(say("There is no value of {factor!q} to move here.", factor=name))
        else:
            levers.append(r)
    if not levers and not reasons:
        reasons.append(say("No factor in use is marked as a lever that you control."))
    return _with_one_fee(levers, fees), reasons


def _with_one_fee(levers: Sequence[Response], fees: Sequence[Response]) -> list[Response]:
    """Factors that stand for the fee move together, so they are one lever with one effect."""
    own, others = ([r for r in levers if (r in fees) == wanted] for wanted in (True, False))
    if not own:
        return others
    lever = max(own, key=lambda r: r.lag)
    along = (r.slope for r in fees if r is not lever and r.lag <= lever.lag and r.logged)
    return [replace(lever, slope=lever.slope + sum(along) * lever.logged), *others]


def _room(response: Response, factor: Factor, start: Floats) -> tuple[Floats, Floats]:
    """How far down and up each stream's value may go, on the factor's scale."""
    furthest = (
        np.log(_FURTHEST_RATIO) if response.logged else _FURTHEST_SPREADS * response.spread or 1
    )
    lowest, highest = factor.lowest, factor.highest
    if not response.logged and lowest is None and response.seen[0] >= 0:
        lowest = 0.0
    if factor.kind == "yes/no":
        lowest, highest = 0.0, 1.0

    def to(bound: float | None, otherwise: float) -> Floats:
        if bound is None or (response.logged and bound <= 0):
            return np.where(np.isfinite(start), otherwise, 0.0)
        return np.nan_to_num(response.scaled(np.array(bound)) - response.scaled(start))

    return np.minimum(to(lowest, -furthest), 0), np.maximum(to(highest, furthest), 0)
