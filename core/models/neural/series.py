"""The series that a recurrent network reads. Every scale is fitted up to the training origin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Bools, Floats, Ints, carry_forward, is_count, known_mean, overlaid
from core.data.panel import Variable
from core.data.periods import Calendar
from core.factors.encoding import Encoded
from core.factors.gaps import fill_gaps
from core.lags.delay_line import delay
from core.models.interface import Job

# In usual changes. A network knows nothing of inputs far beyond those that it learned from.
FURTHEST = 5.0
# With this many periods a network can learn from levels, and not only from changes.
LONG_HISTORY = 60
# A factor is scaled by the lag search's evidence, but never out of sight.
EVIDENCE, TRUST = (0.2, 0.8), (0.1, 1.0)
_YEAR = {"hour": 8766.0, "day": 365.25}


@dataclass(frozen=True, eq=False)
class Stage:
    """One target. Its levels are (f(y) - low) / size, where f is log(1 + y) or nothing."""

    name: str
    # Streams by periods, with gaps filled. NaN before a stream opened.
    levels: Floats
    observed: Bools
    # For each stream.
    low: Floats
    sizes: Floats
    logged: bool
    count: bool
    # The usual change of level from one period to the next.
    step: float
    # Mostly zero, like hours of rain: its median says nothing, so its mean is forecast.
    sparse: bool

    def restored(self, levels: Floats) -> Floats:
        """From levels, with streams by horizon as the last axes, to the target's own terms."""
        values = levels * self.sizes[:, None] + self.low[:, None]
        values = np.expm1(values.clip(max=40)) if self.logged else values
        return values.clip(0) if self.count else values


@dataclass(frozen=True, eq=False)
class FactorInput:
    """One of a factor's inputs. Arrays are streams (or one row) by periods."""

    factor: str
    lag: int
    # What a window shows of it in each period.
    shown: Floats
    # The delay line's output in usual changes, and for how many periods ahead it is known.
    delayed: Floats
    sight: int


@dataclass(frozen=True, eq=False)
class NetworkSeries:
    stages: tuple[Stage, ...]
    inputs: tuple[FactorInput, ...]
    # Streams by periods by features: one for each stage, then whatever else the preset shows.
    own: Floats
    # The training origin's column. Later columns are only ever forecast from.
    now: int
    horizon: int
    season: int
    # The published presets read and forecast min-max levels; ours work in changes.
    published: bool


def read_series(job: Job, targets: Sequence[Variable], factors: Sequence[Encoded]) -> NetworkSeries:
    snapshot, published = job.snapshot, job.settings["preset"] == "published"
    stages = tuple(_stage(target, snapshot.now, published) for target in targets)
    shape = stages[0].levels.shape
    if published:
        own = [carry_forward(stage.levels[:, ::-1])[:, ::-1] for stage in stages]
    else:
        own = [_changes(stage.levels) / stage.step for stage in stages]
        own += [_standard(stage.levels, snapshot.now) for stage in stages]
        own += _clock(snapshot.calendar, snapshot.start + np.arange(shape[1]))
    features = np.stack([np.broadcast_to(feature, shape) for feature in own], axis=-1)
    return NetworkSeries(
        stages=stages,
        inputs=tuple(one for f in factors for one in _inputs(job, f, shape[1], published)),
        own=np.nan_to_num(features).clip(-FURTHEST, FURTHEST),
        now=snapshot.now,
        horizon=snapshot.horizon,
        season=snapshot.calendar.season,
        published=published,
    )


def _stage(target: Variable, now: int, published: bool) -> Stage:
    past = target.values[:, : now + 1]
    count, known = is_count(past), past[np.isfinite(past)]
    logged = count and not published
    # After the training origin a gap must not be filled from what followed it.
    filled = fill_gaps(past, "neighbours" if published else "line")
    values = carry_forward(np.hstack([filled, target.values[:, now + 1 :]]))
    low, sizes = np.zeros(len(past)), np.ones(len(past))
    if published:
        low, sizes = _own_range(past)
    elif not count:
        sizes = np.sqrt(known_mean(past**2, axis=1))
        sizes = np.where(sizes > 0, sizes, 1.0)
    levels = ((np.log1p(values.clip(0)) if logged else values) - low[:, None]) / sizes[:, None]
    sparse = logged and bool(np.sum(known == 0) > known.size / 2)
    step = _usual_change(levels, now)
    observed = np.isfinite(target.values)
    return Stage(target.name, levels, observed, low, sizes, logged, count, step, sparse)


def _inputs(job: Job, factor: Encoded, periods: int, published: bool) -> Iterator[FactorInput]:
    now, horizon = job.snapshot.now, job.snapshot.horizon
    own = next(known for known in job.factors if known.name == factor.name)
    if not own.observed[:, : now + 1].any():
        return
    # Past windows see as far into the factor as the forecast can, and no further.
    last = int(np.flatnonzero(own.observed.any(axis=0))[-1])
    behind = min(now - last, factor.factor.publication_delay)
    found = next((lag for lag in job.lags.factors if lag.factor == factor.name), None)
    wanted = found.lag if found else factor.factor.pinned_lag or 0
    lag = max(0 if published else wanted, behind)
    sight = 0 if published else min(lag - behind, horizon)
    trust = float(np.interp(found.evidence, EVIDENCE, TRUST)) if found else 1.0
    delayed = delay(own, lag).values
    if factor is not own:
        # The periods that training saw stay as they were, and so does every scale below.
        delayed = overlaid(delay(factor, lag).values, delayed[:, : now + 1 + sight])
    for values in np.moveaxis(delayed, 2, 0):
        ahead = values[:, sight : sight + periods]
        past = ahead[:, : now + 1][np.isfinite(ahead[:, : now + 1])]
        if not past.size or not np.ptp(past):
            continue
        step = _usual_change(ahead, now) / trust
        if published:
            views = [carry_forward(((ahead - past.min()) / np.ptp(past))[:, ::-1])[:, ::-1]]
        else:
            views = [_changes(ahead) / step]
            views += [trust * _standard(ahead, now)] if now >= LONG_HISTORY else []
        for place, view in enumerate(views):
            shown = np.nan_to_num(view).clip(-FURTHEST, FURTHEST)
            yield FactorInput(factor.name, lag, shown, values / step, 0 if place else sight)


def _own_range(past: Floats) -> tuple[Floats, Floats]:
    """Each row's lowest value and extent. On one range for all, a small region would be flat."""
    low, high = (np.nan_to_num(edge.reduce(past, axis=1)) for edge in (np.fmin, np.fmax))
    return low, np.where(high > low, high - low, 1.0)


def _changes(values: Floats) -> Floats:
    return np.diff(values, axis=1, prepend=np.nan)


def _usual_change(values: Floats, now: int) -> float:
    """The mean size of the changes that were any change at all."""
    sizes = np.abs(_changes(values[:, : now + 1]))
    return float(sizes[sizes > 1e-12].mean()) if np.any(sizes > 1e-12) else 1.0


def _standard(values: Floats, now: int) -> Floats:
    centred = values - known_mean(values[:, : now + 1])
    return centred / max(float(np.sqrt(known_mean(centred[:, : now + 1] ** 2))), 1e-9)


def _clock(calendar: Calendar, periods: Ints) -> list[Floats]:
    """Where in the day, the week or the year each period lies."""
    lengths = [calendar.season, calendar.season / 2] if calendar.season > 1 else []
    lengths += [_YEAR[calendar.step]] if calendar.step in _YEAR else []
    return [wave(2 * np.pi * periods / n) for n in lengths for wave in (np.sin, np.cos)]
