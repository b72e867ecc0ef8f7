"""How far outcomes may fall from a forecast, learned from the errors of earlier origins.

Counts err on the square-root scale. That keeps a small programme's range lopsided, as it
should be, without the long tail that a log scale would add to every total.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.arrays import Floats, known_mean
from core.forecasting.fitting import OriginFits, sums_of
from core.forecasting.places import Filling
from core.forecasting.tiny_cells import TinyCells
from core.lags.delay_line import Provenance
from core.models.catalogue import COMBINATION
from core.models.interface import Fit

# Enough for 15 paths beyond each end of the 95% range.
PATHS = 600
# A plan works through every path in each study year. So that it stays quick, a table has at most
# this many paths times streams times judged periods, and still enough for an 80% range.
_MOST_CELLS, _FEWEST_PATHS = 400_000, 100
# The degrees of freedom of Student's t, for heavy tails.
_TAILS = 4
# The prior range: this many usual changes one period ahead, widening with the horizon.
_PRIOR_WIDTH = 1.7
_WIDENING = 0.6
# The prior range counts as this many independent errors, and a model's own range as more.
_PRIOR_ERRORS, _OWN_RANGE_ERRORS = 6.0, 40.0
# A model's own range allows for rare shocks, so calm years count this much towards narrowing it.
_CALM_YEARS = 0.5
# Where a factor's value was bounded, the truth may lie this many times as far as its effect went.
_BEYOND_EXPERIENCE = 3.0
_PRIOR_TOGETHER = 0.2
# How much of one period's error is still there in the next.
_PERSISTENCE = 0.75
# Added to a count under the square root, so that a count of zero still has a range.
_COUNT_OFFSET = 0.25
# Guards against a few lucky errors, set by judgement: the narrowest width as a share of the
# prior's, the most extra widening, and the bounds on the correlation between streams.
_NARROWEST, _MOST_EXTRA_WIDENING, _TOGETHER_BOUNDS = 0.05, 0.4, (0.02, 0.95)


@dataclass(frozen=True, eq=False)
class SamplePaths:
    """Paths by streams by horizon. The intake is the lesser of the demand and the places."""

    intake: Floats
    demand: Floats | None = None
    capacity: Floats | None = None


@dataclass(frozen=True, eq=False)
class PathSpread:
    # Streams by horizon, on the error scale.
    centre: Floats
    # From the centre down to the 80% range's lower end, and up to its upper end.
    below: Floats
    above: Floats
    # The share of the errors' variance that all streams have in common.
    together: float
    count: bool
    # Where there are many tiny streams: they, and the spread of their sum.
    tiny: tuple[TinyCells, PathSpread] | None = None
    filling: Filling | None = None

    def quantiles(self, shares: Sequence[float]) -> Floats:
        """Shares by streams by horizon."""
        errors = _standard(np.array(shares))[:, None, None]
        outcomes = np.minimum(self._outcomes(errors), self._limits(errors))
        if self.tiny:
            cells, summed = self.tiny
            drawn = cells.drawn(summed._outcomes(_evenly(PATHS))[:, 0])
            outcomes[:, cells.rows] = np.quantile(drawn, shares, axis=0, method="nearest")
        return outcomes

    def paths(self, faculties: Sequence[str], count: int) -> SamplePaths:
        """Joint outcomes.

        The draws only decide the order: each stream's outcomes are exact quantiles, so its range
        carries no sampling noise.
        """
        streams, horizon = self.centre.shape
        random = np.random.default_rng(0)
        names, faculty = np.unique(faculties, return_inverse=True)
        by_faculty = self.together / 3 if len(names) > 1 else 0.0
        # Period by period, so that a longer horizon leaves the earlier draws as they were.
        normal = np.moveaxis(
            random.standard_normal((horizon, count, streams + 1 + len(names))), 0, 2
        )
        draws = np.sqrt(1 - self.together) * normal[:, :streams]
        draws += np.sqrt(self.together - by_faculty) * normal[:, [streams]]
        draws += np.sqrt(by_faculty) * normal[:, streams + 1 + faculty]
        for step in range(1, horizon):
            fresh = np.sqrt(1 - _PERSISTENCE**2) * draws[..., step]
            draws[..., step] = _PERSISTENCE * draws[..., step - 1] + fresh
        errors = _ranked(draws)
        outcomes = self._outcomes(errors)
        if self.tiny:
            cells, summed = self.tiny
            # Their sum moves with the others as any one stream does.
            order = errors[:, [cells.rows.argmax()]]
            outcomes[:, cells.rows] = cells.drawn(summed._outcomes(order)[:, 0])
        if not self.filling:
            return SamplePaths(outcomes)
        limits = self._limits(errors)
        intake = np.minimum(outcomes, limits)
        demand = self._whole(self.filling.demand(outcomes, intake))
        return SamplePaths(intake, demand, np.where(demand > intake, intake, limits))

    def _limits(self, errors: Floats) -> Floats:
        return self._whole(self.filling.limits(errors)) if self.filling else np.array(np.inf)

    def _whole(self, values: Floats) -> Floats:
        return np.round(values.clip(0)) if self.count else values

    def _outcomes(self, errors: Floats) -> Floats:
        return self._whole(self._skewed(errors) - self._excess)

    def _skewed(self, errors: Floats) -> Floats:
        values = self.centre + np.where(errors < 0, self.below, self.above) * errors
        return (values.clip(0) ** 2 - _COUNT_OFFSET).clip(0) if self.count else values

    @cached_property
    def _excess(self) -> Floats:
        """How far the mean of the skewed outcomes lies above the forecast.

        Means add up and medians do not, so left in, it would lift the range of every sum. A full
        stream keeps it: its range is lopsided because its places make it so.
        """
        excess = self._skewed(_evenly(_FEWEST_PATHS)).mean(axis=0) - self._skewed(np.zeros(1))
        return excess * (1 - self.filling.full[:, None]) if self.filling else excess


def path_count(streams: int, periods: int) -> int:
    return min(max(_MOST_CELLS // (streams * periods), _FEWEST_PATHS), PATHS)


def spread_of(fitted: OriginFits, earlier: Sequence[OriginFits], model: str) -> PathSpread:
    filling, count = fitted.filling, fitted.history.count
    fit, earlier = _unlimited(fitted, model), [past for past in earlier if model in past.fits]
    errors = [_errors(past, fitted, model) for past in earlier]
    together = _together(_by_period(errors))
    width = np.ones(fit.values.shape)
    # The errors of full streams say nothing of those with room, nor the other way round.
    for full in (False, True):
        alike = [table[past.full == full] for past, table in zip(earlier, errors, strict=True)]
        width[fitted.full == full] = _width(
            alike, together, fitted.snapshot.horizon, own_range=bool(fit.interval) and not full
        )
    doubt = _beyond_experience(fitted, fit)
    below, above = (np.hypot(width * side, doubt) for side in _prior_sides(fitted, fit))
    if filling:
        fall, rise = filling.wider
        below = np.hypot(below, _on_error_scale(fall, fitted, fit))
        above = np.hypot(above, _on_error_scale(rise, fitted, fit))
    tiny = None
    if fitted.tiny and model == COMBINATION:
        tiny = fitted.tiny[0], spread_of(fitted.tiny[1], sums_of(earlier), model)
    return PathSpread(_error_scale(fit.values, count), below, above, together, count, tiny, filling)


def _unlimited(fitted: OriginFits, model: str) -> Fit:
    return fitted.filling.unlimited if fitted.filling else fitted.fits[model]


def _by_period(errors: Sequence[Floats]) -> list[Floats]:
    """One group for each origin and horizon: streams in it have shared the same year."""
    groups = [column[np.isfinite(column)] for table in errors for column in table.T]
    return [group for group in groups if group.size]


def _width(
    errors: Sequence[Floats], together: float, horizon: int, own_range: bool
) -> Floats | float:
    """For each horizon: the 80% range over the prior one."""
    if not (groups := _by_period(errors)):
        return 1.0
    overlap = np.sqrt(len(groups) / len(errors))
    independent = sum(g.size / (1 + together * (g.size - 1)) for g in groups) / overlap
    trust = independent / (independent + (_OWN_RANGE_ERRORS if own_range else _PRIOR_ERRORS))
    width = max(float(np.quantile(np.abs(np.concatenate(groups)), 0.8)), _NARROWEST) ** trust
    if own_range and width < 1:
        width **= _CALM_YEARS
    return width * _tilt(errors, trust, horizon)


def _errors(past: OriginFits, fitted: OriginFits, model: str) -> Floats:
    """In prior half-widths, so that streams of every size and all horizons can be pooled."""
    fit, count = past.fits[model], past.history.count
    missed = _error_scale(past.outcomes(fitted.snapshot), count) - _error_scale(fit.values, count)
    if past.tiny and model == COMBINATION:
        missed[past.tiny[0].rows] = np.nan
    errors = missed / np.where(missed < 0, *_prior_sides(past, _unlimited(past, model)))
    return errors[:, : past.snapshot.judged]


def _prior_sides(fitted: OriginFits, fit: Fit) -> tuple[Floats, Floats]:
    """How far the 80% range reaches below and above the forecast, before past errors are heard."""
    history = fitted.history
    steps = np.arange(1, history.horizon + 1) + history.observed[:, ::-1].argmax(axis=1)[:, None]
    relative = _PRIOR_WIDTH * history.volatility[:, None] * steps**_WIDENING
    usual = _on_error_scale(np.hypot(relative, history.doubt[:, None]), fitted, fit)
    if not fit.interval:
        return usual, usual
    low, centre, high = (
        _error_scale(x, history.count) for x in (fit.interval[0], fit.values, fit.interval[1])
    )
    # A count at zero has no room below, but its errors still need a scale.
    return np.maximum(centre - low, _NARROWEST * usual), np.maximum(
        high - centre, _NARROWEST * usual
    )


def _beyond_experience(fitted: OriginFits, fit: Fit) -> Floats:
    """The half-width to add where a factor's value lay far outside its history."""
    moved, cut = np.zeros(fit.values.shape), np.zeros(fit.values.shape, dtype=bool)
    for effect in (one for one in fit.effects if one.source.leaps):
        bounded = effect.provenance == Provenance.BOUNDED
        moved, cut = moved + bounded * np.abs(np.nan_to_num(effect.change)), cut | bounded
    usual = _PRIOR_WIDTH * fitted.history.volatility[:, None]
    return _on_error_scale((_BEYOND_EXPERIENCE - 1) * moved + cut * usual, fitted, fit)


def _on_error_scale(change: Floats, fitted: OriginFits, fit: Fit) -> Floats:
    history = fitted.history
    return change * (np.sqrt(fit.values + 1) / 2 if history.count else history.sizes[:, None])


def _tilt(errors: Sequence[Floats], trust: float, horizon: int) -> Floats:
    """Let the range widen faster or slower with the horizon than the prior one does."""
    sizes = known_mean(np.abs(np.concatenate(errors)).clip(max=3), axis=0)
    steps, seen = np.log(np.arange(1, horizon + 1)), np.flatnonzero(sizes > 0)
    if len(seen) < 2:
        return np.ones(horizon)
    slope = np.polyfit(steps[seen], np.log(sizes[seen]), 1)[0]
    return np.exp(
        trust * np.clip(slope, -_WIDENING, _MOST_EXTRA_WIDENING) * (steps - steps[seen].mean())
    )


def _together(groups: Sequence[Floats]) -> float:
    """The mean correlation of two streams' errors in the same period, kept off the extremes."""
    clipped = [group.clip(-2, 2) for group in groups if group.size > 1]
    pairs = sum((g.sum() ** 2 - (g**2).sum()) / (g.size * (g.size - 1)) for g in clipped)
    squares = sum((g**2).mean() for g in clipped)
    trust = len(clipped) / (len(clipped) + 4)
    measured = pairs / squares if squares else _PRIOR_TOGETHER
    return float(np.clip(trust * measured + (1 - trust) * _PRIOR_TOGETHER, *_TOGETHER_BOUNDS))


def _error_scale(values: Floats, count: bool) -> Floats:
    return np.sqrt(values + _COUNT_OFFSET) if count else values


def _ranked(draws: Floats) -> Floats:
    """Standard errors at even quantiles, in the order of the draws along their first axis."""
    errors = np.empty(draws.shape)
    np.put_along_axis(errors, draws.argsort(axis=0), _evenly(len(draws)), axis=0)
    return errors


def _evenly(count: int) -> Floats:
    return _standard((np.arange(count) + 0.5) / count)[:, None, None]


def _standard(shares: Floats) -> Floats:
    """Quantiles of a heavy-tailed error whose 80% range runs from -1 to 1."""
    from scipy.special import stdtrit

    return stdtrit(_TAILS, shares) / stdtrit(_TAILS, 0.9)
