"""The simulator's factors: what they do to the target, and what an office records of them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.models.pretrained.chance import Array, Sampler, remembered
from core.models.pretrained.tables import HORIZON, LAGS, PLAIN_STEP

# Births or leavers; incomes or fees; unemployment or a rank; applicants, who drive intake; a
# figure that only moves with it; a yes or no.
_COHORT, _TREND, _CYCLE, _STAGE, _ECHO, _SWITCH = range(6)
_KINDS_AMONG_FEW = (
    (_COHORT,) * 7 + (_TREND,) * 4 + (_CYCLE,) * 4 + (_STAGE,) * 2 + (_ECHO, _ECHO, _SWITCH)
)
_KINDS_AMONG_MANY = (
    (_COHORT,) * 2 + (_TREND,) * 4 + (_CYCLE,) * 8 + (_STAGE, _ECHO) + (_SWITCH,) * 4
)
_FEW = 4
# The ages at which a cohort enters or leaves a stage of education.
_SCHOOL_AGES = (3, 5, 6, 6, 6, 6, 7, 7, 7, 9, 11, 12, 14, 15, 17, 18, 18)
_STUDENT_AGES = (17, 18, 18, 18, 19, 19, 19, 20)
_SHORT_LAGS = (0, 0, 0, 1, 1, 1, 2, 2, 3, 4)


@dataclass(frozen=True, eq=False)
class Factors:
    # Steps by streams by factors by tables, from `LAGS - 1` years before the target's first.
    steps: Array
    # Years by streams by tables: the factors' part in each step of the target.
    effect: Array
    # For each table, what is left of its other noise. Where a cohort fills a school, little is.
    calm: Array
    # Lags by factors by tables.
    allowed: Array
    # The rest are factors by tables.
    kind: Array
    shared: Array
    births: Array
    logged: Array
    signed: Array
    slope: Array
    lag: Array
    # The share of the effect that falls on the lag beside.
    blur: Array
    beside: Array

    @property
    def switch(self) -> Array:
        return self.kind == _SWITCH


def draw_factors(
    chance: Sampler, years: int, streams: int, count: int, large: Array, noise: Array
) -> Factors:
    """Simulated factors and their effects. `noise` is each table's usual step with no factor."""
    kind = chance.among(_KINDS_AMONG_FEW if count <= _FEW else _KINDS_AMONG_MANY, count)
    cohort, stage = kind == _COHORT, kind == _STAGE
    # Two cohorts in one table would count the same people twice.
    first_cohort = cohort & (cohort.cumsum(axis=0) == 1)
    births = cohort & chance.of(0.85, count)
    shared = chance.of(_by_kind(kind, 0.6, 0.5, 0.35, 0, 0, 0.2), count) | (streams == 1)
    steps, usual = _steps(chance, LAGS - 1 + years, streams, kind, shared)

    school = chance.of(0.1 + 0.5 * large)
    age = np.where(school, chance.among(_SCHOOL_AGES, count), chance.among(_STUDENT_AGES, count))
    lag = np.where(
        chance.of(0.92, count), chance.among(_SHORT_LAGS, count), chance.whole(0, LAGS, count)
    )
    lag = np.where(births | (cohort & chance.of(0.3, count)), age, lag)
    lag = np.where(stage, chance.among((0, 0, 0, 0, 1), count), lag)
    pinned, signed = chance.of(0.07, count), births | chance.of(0.25 + 0.2 * (count > _FEW), count)

    # In some tables several factors act, and plainly.
    rich = chance.of(0.12 if count <= _FEW else 0.45)
    acting = _by_kind(kind, 0, 0.1, 0.15, 0.85, 0, 0.12) * min(1, (_FEW / max(count, 1)) ** 0.5)
    acting = np.where(rich, np.maximum(acting, chance.between(0.2, 0.6)), acting)
    acting = np.where(first_cohort, np.where(school, 0.95, np.where(rich, 0.8, 0.5)), acting)
    acting = np.where(pinned, np.maximum(acting, 0.7), acting) * (kind != _ECHO)
    acts = chance.of(acting * (first_cohort | ~cohort), count)
    whole = chance.of(np.where(school, 0.85, np.where(rich, 0.6, 0.25)), count)
    feeding = np.where(whole, 0.98 + 0.07 * chance.normal(count), chance.between(0.15, 1.1, count))
    other = (chance.normal(count) * np.where(rich, 0.9, 0.55) * noise / usual).clip(-2.5, 2.5)
    # An expected sign is now and then wrong.
    other = np.where(signed & chance.of(0.93, count), np.abs(other), other)
    slope = acts * np.select([cohort, stage], [feeding, chance.between(0.15, 1, count)], other)

    blur = chance.between(0, 0.5, count) * chance.of(np.where(cohort, 0.65, 0.3), count) * ~stage
    beside = (lag + chance.among((-1, 1), count)).clip(0, LAGS - 1)
    delayed = (1 - blur) * _delayed(steps, lag, years) + blur * _delayed(steps, beside, years)
    # Streams differ in how strongly they answer.
    answer = 1 + chance.between(0, 0.4) * ~school * chance.normal(streams, count)
    filled = (acts & cohort & whole & school).any(axis=0)
    calm = np.where(
        filled, chance.scale(0.12, 1), np.where(rich & (count > 0), chance.scale(0.25, 1), 1)
    )
    return Factors(
        steps=steps,
        effect=(slope * answer * delayed).sum(axis=2),
        calm=calm,
        allowed=_allowed(chance, lag, pinned, 0.15 if count <= _FEW else 0.5),
        kind=kind,
        shared=shared,
        births=births,
        logged=(kind != _SWITCH) & chance.of(np.where(cohort, 0.98, 0.88), count),
        signed=signed,
        slope=slope,
        lag=lag,
        blur=blur,
        beside=beside,
    )


def recorded(
    chance: Sampler, drawn: Factors, demand: Array, youth: Array, age: Array
) -> tuple[Array, Array]:
    """The steps as an office has them, and which of them are no projection."""
    steps, (span, streams, count, _) = drawn.steps.copy(), drawn.steps.shape
    own = ~drawn.shared | (streams == 1)
    echo = (drawn.kind == _ECHO) * chance.between(0.5, 1.2, count)
    steps[LAGS - 1 :] += echo * (demand + drawn.effect)[:, :, None]
    # A new region's births grow with its intake, and the one does not cause the other.
    grows = own & ~drawn.switch & chance.of(0.5, count)
    steps[LAGS - 1 :] += grows * youth[:, :, None]

    origin, year = span - 1 - HORIZON, np.arange(span)[:, None, None, None]
    funnel = (drawn.kind == _STAGE) | (drawn.kind == _ECHO)
    long = chance.of(np.where(drawn.births, 0.7, 0.2), count) & ~funnel
    first = np.where(
        chance.of(0.55, count) | funnel, LAGS - 1, chance.whole(0, max(origin - 3, LAGS), count)
    )
    recorded_from = np.where(long, 0, first)
    opened = LAGS - 1 - age[0][:, None]
    recorded_from = np.maximum(recorded_from, opened * (own & (funnel | chance.of(0.5, count))))
    ahead = chance.of(np.where(drawn.births, 0.03, 0.25), count) * chance.among(
        (1, 1, 2, 3, 6), count
    )
    last = origin + np.where(chance.of(0.1, count), -chance.among((1, 1, 2), count), ahead)
    begun = year > recorded_from
    known = begun & (year <= last)
    projected = _projected(steps * known, known, last) * ~drawn.switch
    steps = np.where(known, steps, np.where(begun, projected, np.nan))
    # The first step leads into the target's first year, so nothing lines up with it.
    return steps[1:], known[1:]


def _by_kind(kind: Array, *values: float) -> Array:
    return np.array(values, dtype="f")[kind]


def _steps(
    chance: Sampler, years: int, streams: int, kind: Array, shared: Array
) -> tuple[Array, Array]:
    count = len(kind)
    usual = chance.scale(
        _by_kind(kind, 0.015, 0.005, 0.03, 0.03, 0.01, PLAIN_STEP),
        _by_kind(kind, 0.06, 0.06, 0.2, 0.2, 0.15, PLAIN_STEP),
        count,
    )
    lasting = chance.between(
        _by_kind(kind, 0.1, 0.2, 0, 0, 0, 0), _by_kind(kind, 0.75, 0.95, 0.2, 0.4, 0.3, 0), count
    )
    passing = chance.between(0, _by_kind(kind, 0.5, 0.4, 1.6, 0.7, 1, 0), count).clip(max=1)
    passing *= 1 - lasting
    memory = chance.between(0.6, 0.96, count)
    common = chance.walk(years, (1, count), lasting, passing, memory)
    # Income and output, say, move together.
    twin = chance.of(0.2 * (count > 1), count) * chance.between(0.4, 0.97, count)
    common = np.sqrt(1 - twin**2) * common + twin * np.roll(common, 1, axis=2)
    common += (kind == _TREND) * chance.between(0, 2.5, count)
    together = np.where(
        shared, 1, chance.between(_by_kind(kind, 0.5, 0.4, 0, 0.1, 0, 0), 0.95, count)
    )
    together *= np.where(shared | (kind != _CYCLE), 1, chance.of(0.6, count))
    steps = together * common
    if streams > 1:
        own = chance.walk(
            years, (streams, count), lasting * chance.between(0.3, 1, count), passing, memory
        )
        steps = steps + np.sqrt(1 - together**2) * own
    rate = chance.between(0.03, 0.25, count)
    flips = chance.of(rate, years, streams, count)
    state = (
        np.logical_xor.accumulate(np.where(shared, flips[:, :1], flips)) ^ chance.of(0.5, count)
    ).astype("f")
    switched = np.diff(state, axis=0, prepend=state[:1]) / np.sqrt(rate)
    return usual * np.where(kind == _SWITCH, switched, steps), usual


def _delayed(steps: Array, lag: Array, years: int) -> Array:
    windows = np.lib.stride_tricks.sliding_window_view(steps, years, axis=0)
    factor, table = np.indices(lag.shape)
    return windows[LAGS - 1 - lag, :, factor, table].transpose(3, 2, 0, 1)


def _allowed(chance: Sampler, lag: Array, pinned: Array, ranged: float) -> Array:
    """A user's pin or range holds the true lag nine times in ten."""
    count, lags = len(lag), np.arange(LAGS)[:, None, None]
    believed = (lag + chance.of(0.1, count) * chance.among((-2, -1, 1, 2), count)).clip(0, LAGS - 1)
    width = np.where(pinned, 1, chance.among((2, 3, 3, 3, 4, 5, 5, 7, 11), count))
    low = (believed - (chance.between(0, 1, count) * width).astype(int)).clip(0, LAGS - width)
    free = ~pinned & ~chance.of(ranged, count)
    return free | ((lags >= low) & (lags < low + width))


def _projected(steps: Array, known: Array, last: Array) -> Array:
    """A quick imitation of `core.factors.projection`, which projects an office's factors."""
    keep = np.float32(0.9)
    weight = remembered(known.astype("f"), keep, steady=False)
    drift = remembered(steps, keep, steady=False) / (weight + 1e-6)
    level = steps.cumsum(axis=0)
    way_back = remembered(level * known, keep, steady=False) / (weight + 1e-6) - level
    usable = known[:-2] & known[2:]
    habits = np.stack(
        [drift[:-2] * usable, way_back[:-2] * usable, (level[2:] - level[:-2]) * usable]
    )
    rows = habits.reshape(3, len(usable) * usable.shape[1], last.size).transpose(2, 0, 1)
    rows = np.ascontiguousarray(rows)
    sums = (rows @ rows.transpose(0, 2, 1)).astype(float)
    gram = sums[:, :2, :2] * (1 + 0.02 * np.eye(2)) + 1e-12 * np.eye(2)
    weights = np.linalg.solve(gram, sums[:, :2, 2:])[..., 0]
    explained = (weights * sums[:, :2, 2]).sum(axis=1) / (sums[:, 2, 2] + 1e-12)
    trusted = (explained > 0.2) & (usable.any(axis=1).sum(axis=0).ravel() > 4)
    carried, undone = (
        (0.45 * weights.clip(-2.5, 2.5).T * trusted).astype("f").reshape(2, *last.shape)
    )
    drift, way_back = (np.take_along_axis(x, last[None, None], axis=0) for x in (drift, way_back))
    since = (np.arange(len(steps))[:, None, None, None] - last - 1).clip(0).astype("f")
    return carried * drift + 1.3 * undone * 0.55**since * way_back
