"""Which lags a search may try, and the part of the data that it tries them on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.arrays import Bools, Floats, Ints, known_mean
from core.data.panel import Variable
from core.data.snapshot import Snapshot
from core.factors.encoding import Encoded, encode, target_scale
from core.lags.outcomes import entered_ahead
from core.project.factors import Factor
from core.project.recipe import Recipe

DEFAULT_DEPTH = 20
SHARE_KEPT = 0.6
ENOUGH_PERIODS = 6
# With fewer there is nothing left to hold out.
FEWEST_PERIODS = 4
# These cap the cost of a search, whatever the table's size.
MOST_PERIODS = 1000
MOST_ROWS = 3000
MOST_CELLS = 250_000
# A stream is odd if its factor strays from the others' this many times as far as the middle one's,
# and weighs as much as this share of all the ordinary ones together. Set by judgement.
_ODD_STREAM, _ODD_SHARE = 3.5, 0.5
# It takes a few streams to have a middle one. Where many stray, that is how the factor behaves.
_FEWEST_PEERS, _PEERS_FOR_EACH = 4, 8
# Streams' steps that differ by less than this share of their common step differ only by rounding.
_IN_STEP = 0.05


@dataclass(frozen=True, eq=False)
class LagCandidate:
    factor: Factor
    # What the user's settings allow, and the part of it that the history is long enough for.
    wanted: range
    lags: tuple[int, ...]
    # Streams (or one row) by periods up to the origin by inputs, as standard scores.
    history: Floats
    # The factor's first period with a value, if it has any.
    since: int | None
    varies: bool
    # A slope on the standard scores times this is an elasticity. NaN unless both are logarithms.
    to_elasticity: float

    @property
    def shared(self) -> bool:
        return len(self.history) == 1

    @property
    def width(self) -> int:
        return self.history.shape[-1]

    @property
    def directed(self) -> bool:
        """Whether "more of it" means anything."""
        return self.width == 1 and self.factor.kind != "category"


@dataclass(frozen=True, eq=False)
class Sample:
    # Streams by the latest periods, counts as logarithms.
    target: Floats
    # The first of those periods.
    start: int
    season: int
    candidates: tuple[LagCandidate, ...]

    def delayed(self, candidate: LagCandidate, lags: tuple[int, ...]) -> Floats:
        """Lags by inputs by streams (or one row) by the target's periods."""
        return _delayed(np.moveaxis(candidate.history, -1, 0), lags, self.target.shape[1])

    @property
    def periods(self) -> int:
        return int(np.isfinite(self.target).any(axis=0).sum())

    @property
    def varies(self) -> bool:
        return _varies(self.target)


def draw_sample(snapshot: Snapshot, recipe: Recipe) -> Sample:
    """The target and the factors that a lag search looks at.

    The candidates are in the order of their names, so the order of columns has no say.
    """
    variables = sorted(snapshot.factors, key=lambda variable: variable.name)
    factors = [recipe.factor(variable.name) for variable in variables]
    encoded = [_encoded(v, f, snapshot) for v, f in zip(variables, factors, strict=True)]
    # One input of a category follows from the others.
    histories = [one.values[..., 1:] if len(one.inputs) > 1 else one.values for one in encoded]
    wanted = [wanted_lags(factor, recipe.max_lag) for factor in factors]
    target = target_scale(snapshot.target, snapshot.count)
    target = np.where(snapshot.held[:, None], np.nan, target)
    first = max(int(np.isfinite(target).any(axis=0).argmax()), target.shape[1] - MOST_PERIODS)
    target = target[:, first:]
    inputs = sum(len(lags) * h.shape[-1] for lags, h in zip(wanted, histories, strict=True))
    rows = min(max(MOST_CELLS // max(inputs, 1), MOST_PERIODS), MOST_ROWS)
    streams = _fullest(target, snapshot.count, max(rows // target.shape[1], 2))
    streams = streams[~snapshot.held[streams]]
    target = target[streams]
    candidates = []
    for factor, lags, history, one in zip(factors, wanted, histories, encoded, strict=True):
        history = history if len(history) == 1 else history[streams]
        if factor.kind == "number":
            history = _shared_if_in_step(_without_odd_streams(history))
        history, spread = _standard(history)
        known = np.isfinite(history[..., 0])
        varies = _varies(np.moveaxis(history, -1, 0))
        chosen = factor.pinned_lag is not None or factor.lag_range or recipe.max_lag is not None
        lenient = bool(chosen) or factor.tactic in ("compute", "backcast")
        tried = _reachable(lags, known, target, lenient) if varies and _varies(target) else ()
        if factor.pinned_lag not in (None, *tried):
            tried = ()
        since = snapshot.start + int(known.any(axis=0).argmax()) if known.any() else None
        to_elasticity = 1 / spread[0] if one.logged and snapshot.count else np.nan
        candidates.append(LagCandidate(factor, lags, tried, history, since, varies, to_elasticity))
    return Sample(target, snapshot.start + first, snapshot.calendar.season, tuple(candidates))


def wanted_lags(factor: Factor, max_lag: int | None) -> range:
    """The lags to try for a factor.

    A factor's own range counts before the general depth, and a pin widens either. An outcome of the
    intake is left out at lag 0, where it would hide the causes.
    """
    depth = DEFAULT_DEPTH if max_lag is None else max_lag
    low, high = sorted(factor.lag_range or (0, max(depth, factor.publication_delay)))
    if max_lag is not None and low <= max_lag:
        high = min(high, max_lag)
    if factor.pinned_lag is not None:
        low, high = min(low, factor.pinned_lag), max(high, factor.pinned_lag)
    elif factor.is_outcome:
        low, high = max(low, 1), max(high, 1)
    return range(low, high + 1)


def allowed_lags(encoded: Encoded, max_lag: int | None) -> range:
    """Those at which a model may use the factor: its pin, or any that is published in time."""
    factor = encoded.factor
    if entered_ahead(encoded):
        return range(factor.window)
    if factor.pinned_lag is not None:
        return range(factor.pinned_lag, factor.pinned_lag + factor.window)
    wanted = wanted_lags(factor, max_lag)
    return range(max(wanted.start, factor.publication_delay), wanted.stop) or wanted


def _encoded(variable: Variable, factor: Factor, snapshot: Snapshot) -> Encoded:
    """Categories are never encoded by the target's mean here, since that would favour lag 0."""
    ranked = factor.kind in ("ordered", "yes/no")
    code = "ordinal" if ranked else "one-of-N"
    past = Variable(variable.name, variable.values[:, : snapshot.now + 1], variable.categories)
    return encode(past, factor.but(encoding=code), snapshot)


def _without_odd_streams(history: Floats) -> Floats:
    """A new region's births soar with its intake, and that says nothing of how births act."""
    if len(history) < _FEWEST_PEERS:
        return history
    steps = np.diff(history[..., 0], axis=1)
    own = steps - np.ma.median(np.ma.masked_invalid(steps), axis=0).filled(np.nan)
    moves = np.nansum(own**2, axis=1)
    ordinary = moves <= _ODD_STREAM**2 * np.median(moves)
    odd = ~ordinary & (moves > _ODD_SHARE * moves[ordinary].sum())
    if odd.sum() > max(len(odd) // _PEERS_FOR_EACH, 1):
        return history
    return np.where(odd[:, None, None], np.nan, history)


def _shared_if_in_step(history: Floats) -> Floats:
    """Fees that all rise by the same per cent are one observation a year, as births are."""
    steps = np.diff(history, axis=1, prepend=np.nan)
    common, known = known_mean(steps, axis=0)[None], np.isfinite(history)
    alike = np.nansum((steps - common) ** 2) < _IN_STEP**2 * np.nansum(
        np.isfinite(steps) * common**2
    )
    if len(history) == 1 or not alike or not known.any(axis=1).all():
        return history
    return np.where(known.any(axis=0), np.nancumsum(common, axis=1), np.nan)


def _standard(history: Floats) -> tuple[Floats, Floats]:
    """The standard scores, and what each input was divided by."""
    known = history[np.isfinite(history[..., 0])]
    if not len(known):
        return history, np.ones(history.shape[-1])
    spread = np.where(known.std(axis=0) > 0, known.std(axis=0), 1)
    return (history - known.mean(axis=0)) / spread, spread


def _fullest(target: Floats, count: bool, most: int) -> Ints:
    """Large streams with long histories say most about a lag."""
    worth = np.nansum(target, axis=1) if count else np.isfinite(target).sum(axis=1)
    return np.sort(np.argsort(-worth, kind="stable")[:most])


def _varies(values: Floats) -> bool:
    """Over time: a difference between streams alone says nothing about a lag."""
    return bool(np.any(np.fmax.reduce(values, axis=-1) - np.fmin.reduce(values, axis=-1) > 1e-9))


def _reachable(lags: range, known: Bools, target: Floats, lenient: bool) -> tuple[int, ...]:
    present = _delayed(np.where(known, 0.0, np.nan), tuple(lags), target.shape[1])
    paired = np.isfinite(present) & np.isfinite(target)
    rows, periods = paired.sum(axis=(1, 2)), paired.any(axis=1).sum(axis=1)
    kept = periods >= FEWEST_PERIODS
    if not lenient:
        # Measured against the best lag, so that a factor recorded only lately is still tried.
        kept &= (rows >= SHARE_KEPT * rows.max()) & (periods >= min(ENOUGH_PERIODS, periods.max()))
    return tuple(lag for lag, keep in zip(lags, kept, strict=True) if keep)


def _delayed(series: Floats, lags: tuple[int, ...], periods: int) -> Floats:
    """The last `periods` of the last axis at each lag, with the lags as a new first axis."""
    columns = np.arange(series.shape[-1] - periods, series.shape[-1]) - np.array(lags)[:, None]
    return np.moveaxis(np.where(columns >= 0, series[..., columns.clip(0)], np.nan), -2, 0)
