"""How far a factor's gain at a lag is more than luck."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special

from core.data.arrays import Floats
from core.lags.joint.regression import CHOICE, SHAPE_COST, Regression
from core.lags.joint.stepwise import Profile

# A lag whose merit is within this of the best is at least a tenth as likely.
RIVAL_MARGIN = 4.6
FEWEST_STREAMS = 8
# The share of a factor's gain from which it counts as owed to a single event, or a single stream.
ONE_EVENT = 0.9
# The significance levels for "acts": half of the usual 1% over all rows, since real series pass a
# test by luck more often than simulated ones, and a looser one for the test by
# periods and streams, which has far fewer observations.
SIGNIFICANCE, SIGNIFICANCE_BY_PART = 0.005, 0.1
# Independent observations. An effective count is fractional, and this stands for about seven.
FEWEST_OBSERVATIONS = 6.5
# Bartlett's correction has no bound as the autocorrelation nears 1. This caps it at 19 times.
MOST_AUTOCORRELATION = 0.9
# On few periods, two idle regional series can cancel into a good fit. A factor that stands beside
# another was the best of about this many times as many tries.
_FEW_PERIODS, _PARTNERS = 15, 10.0
_ONE_SIDED_95 = 1.645


@dataclass(frozen=True, eq=False)
class Evidence:
    # The chance that an idle factor does as well at one of the lags tried: judged over all rows,
    # and judged by whether the periods, and the streams, agree among themselves.
    chance: float
    chance_by_part: float
    # The whole gain comes from one event, as when a wild year in each series happens to line up.
    one_event: bool
    # Or it comes from one stream among several.
    one_stream: bool
    trust: float
    # The largest effect at any lag that the data leave open: as a partial correlation, and as an
    # elasticity (NaN where there is none).
    largest_correlation: float
    largest_elasticity: float
    # Independent observations, and periods, that the factor was judged on.
    observations: float
    periods: int
    direction: int
    # For each lag.
    sensitivity: Floats
    spread: Floats
    rivals: tuple[int, ...]

    @property
    def proven(self) -> bool:
        unlikely = self.chance < SIGNIFICANCE and self.chance_by_part < SIGNIFICANCE_BY_PART
        return (
            unlikely
            and self.observations >= FEWEST_OBSERVATIONS
            and not (self.one_event or self.one_stream)
        )


def weigh(regression: Regression, profile: Profile, discount: float = 0.0) -> Evidence:
    """The evidence that a factor acts.

    `discount` is the part of the gain that another view of the data gets with no factor.
    """
    candidate, trial, best = regression.candidates[profile.factor], profile.trial, profile.best
    effect, errors, residual = trial.effect[best], trial.errors[best], profile.rest.residual
    stride, blocks = regression.view.stride, regression.view.blocks
    # Two slow series line up by luck more often than their length suggests (Bartlett).
    slowness = min(
        max(_persistence(effect, stride) * _persistence(errors, stride), 0), MOST_AUTOCORRELATION
    )
    inflation = (1 + slowness) / (1 - slowness)
    # Holding out costs an idle input about 2, which a chi-square test does not expect.
    strength = max(profile.merit[best] + 2 * trial.inputs - discount, 0) / inflation
    looks = 1 if candidate.lags[best] == candidate.factor.pinned_lag else len(candidate.lags)
    sides = 0.5 if candidate.directed and candidate.factor.sign else 1.0
    chance = sides * looks * special.chdtrc(trial.inputs, strength)
    if candidate.shared and profile.rest.freedom[0] < _FEW_PERIODS:
        others = (regression.freedom[0] - profile.rest.freedom[0]) / CHOICE
        chance *= _PARTNERS ** min(others, 1)

    covered = regression.covered(profile.factor)[best]
    periods = int(covered.reshape(-1, stride).any(axis=1).sum())
    scores = effect * (residual - effect)
    splits = [(scores.reshape(blocks, -1).sum(axis=1), min(periods, blocks))]
    streams = int(covered.reshape(-1, stride)[:, 1:].any(axis=0).sum())
    if streams >= FEWEST_STREAMS:
        splits.append((scores.reshape(-1, stride).sum(axis=0), streams))
    agreement, by_part = np.inf, 0.0
    for sums, parts in splits:
        free = max(parts - 1, 1)
        square = (effect @ effect) ** 2 / (sums @ sums * parts / free + 1e-12)
        agreement = min(agreement, square)
        by_part = max(by_part, special.fdtrc(trial.inputs, free, square / trial.inputs))

    # Correct for multiple testing: only the gain beyond the best idle lag's counts.
    luck = trial.inputs + np.log(looks)
    shown = min(strength, agreement)
    kinds = np.array([1, not candidate.shared])
    judged = kinds @ regression.kinds
    held_out = np.array([t.errors[lag] for lag, t in enumerate(profile.trials)])
    saved = ((residual**2 - held_out**2) * judged).reshape(len(held_out), blocks, -1).sum(axis=2)
    left = np.maximum(held_out**2 @ judged, 1e-5 * (residual**2 @ judged) + 1e-12)
    freedom = max(float(profile.rest.freedom @ kinds), 1.0)
    sensitivity = np.exp(profile.merit / (2 * freedom))
    spread = saved.std(axis=1) * np.sqrt(blocks) / (2 * left * np.maximum(sensitivity, 1))
    # An outlier shows in its own row and, after differencing, in the following ones.
    event = np.convolve(saved[best], np.ones(1 + len(regression.view.memory))).max()
    by_stream = ((residual**2 - errors**2) * judged).reshape(-1, stride).sum(axis=0)
    observations = min(freedom, float(covered @ judged)) / inflation
    correlation, slope = _largest_effect(regression, profile, inflation, observations)
    margin = RIVAL_MARGIN * inflation
    return Evidence(
        chance=min(float(chance), 1.0),
        chance_by_part=min(float(sides * looks * by_part), 1.0),
        one_event=bool(event >= ONE_EVENT * saved[best].sum()),
        one_stream=bool(streams > 2 and by_stream[1:].max() >= ONE_EVENT * by_stream.sum() > 0),
        largest_correlation=correlation,
        largest_elasticity=slope * candidate.to_elasticity,
        trust=float(1 - luck / max(shown, luck)),
        observations=observations,
        periods=periods + len(regression.view.memory),
        direction=_direction(regression, profile),
        sensitivity=sensitivity,
        spread=spread,
        rivals=tuple(np.flatnonzero(profile.merit >= profile.merit[best] - margin).tolist()),
    )


def _largest_effect(
    regression: Regression, profile: Profile, inflation: float, observations: float
) -> tuple[float, float]:
    """The far end of the confidence interval of a straight effect: as a correlation, as a slope."""
    candidate = regression.candidates[profile.factor]
    line = regression.attempt(profile.rest, profile.factor, "line")
    # The rows' noise has a variance of 1, so the length of the fitted effect is its t.
    t = np.linalg.norm(line.effect, axis=1) + 1e-12
    sign = candidate.factor.sign * candidate.directed
    far = (t * np.sign(line.slope * sign) if sign else t) + _ONE_SIDED_95 * inflation**0.5
    far = far.clip(0)
    correlation = far.max() / np.sqrt(far.max() ** 2 + observations * inflation + 1e-12)
    return float(correlation), float((far * np.abs(line.slope) / t).max())


def _persistence(rows: Floats, stride: int) -> float:
    return float(rows[stride:] @ rows[:-stride] / (rows @ rows + 1e-12))


def _direction(regression: Regression, profile: Profile) -> int:
    """A curve has a direction only if a line gets a fair part of its gain."""
    if not regression.candidates[profile.factor].directed:
        return 0
    trial, best = profile.trial, profile.best
    if SHAPE_COST[trial.shape] > SHAPE_COST["spread"]:
        line = regression.attempt(profile.rest, profile.factor, "line")
        return int(np.sign(line.slope[best])) if line.gain[best] > trial.gain[best] / 4 else 0
    return int(np.sign(trial.slope[best]))
