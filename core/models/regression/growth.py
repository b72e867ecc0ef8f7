"""A robust regression of the growth to come, pooled over streams, one for each horizon.

Its inputs are the stream's own past, and for each factor, the part of its delayed change that is
already known at the origin. Every coefficient is shrunk towards a cautious one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats, known_mean
from core.data.smoothing import changes, fading_mean
from core.lags.delay_line import Delayed, Provenance, delay
from core.models.history import History
from core.models.interface import Detail, Effect, Fit, Job
from core.text import joined, say

_SLOW, _FAST, _LEVEL = 0.15, 0.5, 0.3
# The prior coefficients: of slow, fast and common growth for each period ahead, and of the
# way back to the smoothed level.
_PRIOR = np.array([0.15, 0.2, 0.25, 0.28])
_SHRINKAGE = 12.0
# A trend of this share of the stream's usual change is as likely chance, and counts half.
_FAINT = 0.3
_FACTOR_SHRINKAGE = 3.0
_RECENCY = 0.87
# Streams share their years, so n of them count as n to this power.
_POOLING = 0.3
_LEAST_EVIDENCE = 0.4
_MOST_FACTORS = 6
# A damped trend keeps this share each period: the middle of the usual range, 0.8 to 0.98.
_DAMPING = 0.9
# Just over 1, so that a factor with full evidence is still shrunk a little.
_FULL_EVIDENCE = 1.02
# The median absolute error times this estimates a normal standard deviation.
_MAD_TO_SD = 1.48
# In usual changes. An exact fit must not make every other row an outlier.
_LEAST_NOISE = 0.05


@dataclass(frozen=True, eq=False)
class Driver:
    delayed: Delayed
    evidence: float


def with_factors(job: Job) -> Fit:
    found = {lag.factor: lag for lag in job.lags.factors if lag.evidence >= _LEAST_EVIDENCE}
    drivers = [
        Driver(
            delay(factor, found[factor.name].lag + step),
            found[factor.name].evidence,
        )
        for factor in job.factors
        if factor.name in found
        for step in range(factor.factor.window)
    ]
    # A factor whose next value is unknown must not crowd out those whose values are known.
    drivers = [driver for driver in drivers if _reach(driver.delayed, job.history) > 0]
    drivers = sorted(drivers, key=lambda driver: -driver.evidence)[:_MOST_FACTORS]
    change, effects = growth(job.history, job.history.levels, drivers)
    used = joined(
        (say("{name} at lag {lag}", name=d.delayed.name, lag=d.delayed.lag) for d in drivers), ", "
    )
    return Fit(
        job.history.grown(change),
        effects,
        (Detail(say("Factors"), used if drivers else say("none is known ahead")),),
    )


def without_factors(job: Job) -> Fit:
    return Fit(job.history.grown(growth(job.history, job.history.levels)[0]))


def _reach(delayed: Delayed, history: History) -> int:
    """For how many periods ahead the delayed factor is known, for any stream."""
    known = (delayed.provenance[:, history.future] < Provenance.PROJECTED).any(axis=0)
    return int(np.max(np.flatnonzero(known) + 1, initial=0))


def growth(
    history: History, levels: Floats, drivers: Sequence[Driver] = ()
) -> tuple[Floats, tuple[Effect, ...]]:
    """The change of `levels` to expect, streams by horizon, and each driver's part in it."""
    periods, own = history.periods, _own_past(history, levels)
    series = [_standardised(driver.delayed, history) for driver in drivers]
    drifts = [np.stack([fading_mean(changes(x), _SLOW) for x in inputs]) for inputs in series]
    change = np.zeros((len(levels), history.horizon))
    parts = np.zeros((len(drivers), *change.shape))
    for step in range(1, history.horizon + 1):
        # A damped trend.
        carried = np.array([*[(1 - _DAMPING**step) / (1 - _DAMPING)] * 3, 1.0])
        inputs, penalties = [own * carried[:, None, None]], [np.full(4, _SHRINKAGE)]
        for driver, values, drift in zip(drivers, series, drifts, strict=True):
            ahead = min(step, _reach(driver.delayed, history))
            moved = np.nan_to_num(values[..., ahead : periods + ahead] - values[..., :periods])
            inputs += [moved, drift[..., :periods] * carried[0]]
            doubt = _FACTOR_SHRINKAGE * (_FULL_EVIDENCE - driver.evidence) / driver.evidence**2
            penalties.append(np.full(2 * len(values), doubt))
        table = np.concatenate([np.broadcast_to(x, (len(x), *levels.shape)) for x in inputs])
        weights = _regress(history, levels, table, step, np.concatenate(penalties))
        terms = np.split(table[..., -1] * weights[:, None], np.cumsum([len(x) for x in inputs]))
        change[:, step - 1] = sum(term.sum(axis=0) for term in terms)
        for index, moved in enumerate(terms[1:-1:2]):
            parts[index, :, step - 1] = moved.sum(axis=0)
    effects = [
        Effect(d.delayed.source, d.delayed.lag, part)
        for d, part in zip(drivers, parts, strict=True)
    ]
    return change, tuple(effects)


def _own_past(history: History, levels: Floats) -> Floats:
    """Four inputs by streams by periods."""
    limit = 3 * history.volatility[:, None]
    steps = changes(levels).clip(-limit, limit)
    weights = np.isfinite(steps) * (history.importance / history.volatility)[:, None]
    with np.errstate(invalid="ignore"):
        common = np.nansum(weights * steps, axis=0, keepdims=True) / weights.sum(axis=0)
    slow, fast = fading_mean(steps, _SLOW), fading_mean(steps, _FAST)
    trends = np.stack(np.broadcast_arrays(slow, fast, fading_mean(common, _SLOW)))
    trends *= trends**2 / (trends**2 + (_FAINT * history.volatility[:, None]) ** 2)
    return np.stack([*trends, np.nan_to_num(fading_mean(levels, _LEVEL) - levels)])


def _standardised(delayed: Delayed, history: History) -> Floats:
    """Inputs by rows by periods, scaled so that a coefficient of 1 would explain every change."""
    values = delayed.values[:, history.span]
    usual = np.sqrt(known_mean(changes(values[:, : history.periods]) ** 2, axis=(0, 1)))
    scale = np.median(history.volatility) / np.where(usual > 0, usual, np.inf)
    return np.moveaxis(values * scale, 2, 0)


def _regress(
    history: History, levels: Floats, table: Floats, step: int, penalties: Floats
) -> Floats:
    cautious = np.pad(_PRIOR, (0, len(table) - len(_PRIOR)))
    grown = levels[:, step:] - levels[:, :-step]
    usable = np.isfinite(grown + changes(levels)[:, :-step]) & history.learnable[:, step:]
    stream, period = np.nonzero(usable)
    if not len(stream):
        return cautious
    inputs = table[:, stream, period].T / history.volatility[stream, None]
    outcomes = grown[usable] / history.volatility[stream] - inputs @ cautious
    age = (period.max() - period) / max(1, history.periods / 60)
    weights = history.importance[stream] / history.importance[stream].mean() * _RECENCY**age
    weights /= len(np.unique(stream)) ** (1 - _POOLING)
    shift = np.zeros(len(table))
    # Huber's loss, by reweighting.
    for _ in range(6):
        misses = np.abs(outcomes - inputs @ shift)
        noise = max(_MAD_TO_SD * float(np.median(misses)), _LEAST_NOISE)
        weighted = inputs.T * (weights * noise / np.maximum(misses, noise) / noise**2)
        shift = np.linalg.solve(weighted @ inputs + np.diag(penalties), weighted @ outcomes)
    return cautious + shift
