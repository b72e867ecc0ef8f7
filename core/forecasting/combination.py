"""The default forecast: a blend whose weights are earned on earlier origins."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.data.snapshot import Snapshot
from core.forecasting.fitting import OriginFits, sums_of
from core.forecasting.places import filling_of
from core.models.catalogue import COMBINATION, PRETRAINED
from core.models.interface import Effect, Fit

# The members, with their weights before backtests say anything.
_FOR_YEARS = {PRETRAINED: 0.7, "pooled-trend": 0.2, "last-value": 0.1}
# The network reads this many years. A longer history can teach more than it knows, such as curves.
_YEARS_READ = 25
_FOR_MANY_YEARS = {
    PRETRAINED: 0.55,
    "growth-regression": 0.15,
    "perceptron": 0.15,
    "pooled-trend": 0.1,
    "last-value": 0.05,
}
# The pretrained network knows only years, and shorter periods give more rows to learn from.
_FOR_OTHER_PERIODS = {
    "growth-regression": 0.45,
    "perceptron": 0.25,
    "pooled-trend": 0.1,
    "last-value": 0.1,
    "last-season": 0.05,
    "historical-average": 0.05,
}
_FEWEST_ORIGINS = 3
# A weight is its prior times error ** -(sharpness * streams ** pooling). One series has too few
# past errors to tell the members apart, so the errors count for more as there are more streams.
_SHARPNESS, _POOLING = 3.0, 0.25


def prior_weights(snapshot: Snapshot) -> Mapping[str, float]:
    """Each member's weight before any backtest.

    A later origin has all the members of an earlier one.
    """
    if snapshot.calendar.step != "year":
        return _FOR_OTHER_PERIODS
    years = np.isfinite(snapshot.target).any(axis=0).sum()
    return _FOR_YEARS if years <= _YEARS_READ else _FOR_MANY_YEARS


def earned_weights(fitted: OriginFits, earlier: Sequence[OriginFits]) -> dict[str, float]:
    """Start from the prior weights, and move towards the members that erred least."""
    prior = prior_weights(fitted.snapshot)
    members = [name for name in prior if name in fitted.fits]
    weights = np.array([prior[name] for name in members])
    if len(earlier) >= _FEWEST_ORIGINS:
        errors = sum(_errors(past, fitted, members) for past in earlier)
        sharpness = _SHARPNESS * len(fitted.snapshot.streams) ** _POOLING
        weights *= ((errors + 1e-9) / (np.min(errors) + 1e-9)) ** -sharpness
    return dict(zip(members, map(float, weights / weights.sum()), strict=True))


def with_combinations(by_origin: Sequence[OriginFits], model: str) -> list[OriginFits]:
    """Each origin's fits, with their combination.

    If `model` is the combination, add it at each origin, weighted by the origins before.
    """
    if model != COMBINATION:
        return list(by_origin)
    return [_combined(own, by_origin[:place]) for place, own in enumerate(by_origin)]


def _combined(fitted: OriginFits, earlier: Sequence[OriginFits]) -> OriginFits:
    fit = blend(fitted, earned_weights(fitted, earlier))
    if fitted.tiny:
        cells, summed = fitted.tiny[0], _combined(fitted.tiny[1], sums_of(earlier))
        values = fit.values.copy()
        values[cells.rows] = cells.shared_out(summed.fits[COMBINATION].values[0])
        fit, fitted = replace(fit, values=values), replace(fitted, tiny=(cells, summed))
    filling = filling_of(fitted.snapshot, fit)
    fits = {**fitted.fits, COMBINATION: filling.fit if filling else fit}
    return replace(fitted, fits=fits, filling=filling)


def blend(fitted: OriginFits, weights: Mapping[str, float]) -> Fit:
    """The weighted blend of several fits.

    Blend levels and not counts, so that the members' factor effects still add up.
    """
    levels = np.stack([fitted.history.scaled(fitted.fits[name].values) for name in weights])
    effects: dict[tuple[str, int], Effect] = {}
    for name, share in weights.items():
        for effect in fitted.fits[name].effects:
            key = (effect.factor, effect.lag)
            before = effects[key].change if key in effects else 0.0
            effects[key] = replace(effect, change=before + share * effect.change)
    history, level = fitted.history, np.tensordot(list(weights.values()), levels, axes=1)
    interval = None
    for name, own in zip(weights, levels, strict=True):
        if ends := fitted.fits[name].interval:
            # The one member that has a range of its own lends it to the blend.
            low, high = (history.restored(history.scaled(end) + level - own) for end in ends)
            interval = low, high
    return Fit(history.restored(level), tuple(effects.values()), interval=interval)


def _errors(past: OriginFits, fitted: OriginFits, members: Sequence[str]) -> np.ndarray:
    """A member is charged the group's average for whatever it could not yet forecast."""
    actual = past.outcomes(fitted.snapshot)
    nothing = Fit(np.full(actual.shape, np.nan))
    errors = np.abs(np.stack([past.fits.get(name, nothing).values for name in members]) - actual)
    answered = np.isfinite(errors)
    usual = np.nansum(errors, axis=0) / np.maximum(answered.sum(axis=0), 1)
    return np.where(answered, errors, usual)[..., : past.snapshot.judged].sum(axis=(1, 2))
