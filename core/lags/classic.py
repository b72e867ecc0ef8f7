"""The classic search: one perceptron for each factor, which enters at every lag to its depth."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats
from core.data.periods import Calendar
from core.lags.candidates import ENOUGH_PERIODS, LagCandidate, Sample
from core.lags.correlations import first_depth, series_length
from core.lags.result import FactorLag
from core.lags.views import LEVELS, View, view_of
from core.lags.wording import after
from core.learning.folds import FOLDS, HIDDEN, held_out_errors
from core.learning.sensitivity import sensitivity, side_by_side
from core.progress import Progress
from core.text import say

MOST_ROUNDS = 8
# Removing the best lag must raise the error by this factor, beyond doubt, for it to count.
NOTICEABLE = 1.03


@dataclass(frozen=True, eq=False)
class _Window:
    lags: tuple[int, ...]
    profile: Floats
    spread: Floats
    # The sign of each lag's correlation with the target.
    directions: Floats
    best: int

    @property
    def lag(self) -> int:
        return self.lags[self.best]


def search_classically(
    sample: Sample, calendar: Calendar, progress: Progress, hidden: int = HIDDEN
) -> Iterator[FactorLag]:
    """An answer for each candidate that has lags to try."""
    candidates = [candidate for candidate in sample.candidates if candidate.lags]
    view = view_of(sample, LEVELS)
    if not candidates or view.freedom[0] < 2:
        return
    everyone = list(range(len(candidates)))
    # One deeper than the first depth: the check on whether to go on deepening.
    tried = [_window(c, first_depth(c) + 1) for c in candidates]
    shifts = [lags[0] for lags in tried]
    windows: dict[int, _Window] = {}
    active = everyone
    for _ in progress.each(range(MOST_ROUNDS)):
        windows.update(_rank(sample, view, candidates, tried, shifts, active, hidden))
        deeper = {f: _window(candidates[f], windows[f].lag + 1) for f in active}
        active = [f for f in active if len(deeper[f]) > len(tried[f])]
        shifts = [windows[f].lag for f in everyone]
        if not active:
            break
        tried = [deeper[f] if f in active else tried[f] for f in everyone]
    # The last check: with all the others shifted, each factor's lag must still come first.
    checked = _rank(sample, view, candidates, tried, shifts, everyone, hidden)
    for factor, candidate in enumerate(candidates):
        steady = checked[factor].lag == shifts[factor] and sample.periods >= ENOUGH_PERIODS
        yield _judged(candidate, checked[factor], steady, calendar)


def _window(candidate: LagCandidate, depth: int) -> tuple[int, ...]:
    factor = candidate.factor
    if factor.pinned_lag is not None:
        return tuple(lag for lag in candidate.lags if lag <= max(depth, factor.pinned_lag))
    lags = [lag for lag in candidate.lags if lag >= factor.publication_delay] or candidate.lags
    depth = lags[-1] if factor.lag_range else min(depth, series_length(candidate) // 2)
    return tuple(lag for lag in lags if lag <= max(depth, lags[0]))


def _rank(
    sample: Sample,
    view: View,
    candidates: Sequence[LagCandidate],
    tried: Sequence[tuple[int, ...]],
    shifts: Sequence[int],
    active: Sequence[int],
    hidden: int,
) -> dict[int, _Window]:
    """Each active factor enters its own network at all its lags, and the others at their shifts."""
    entries = [
        (factor, lag)
        for factor, lags in enumerate(tried)
        for lag in (lags if factor in active else (shifts[factor],))
    ]
    parts = [view.scores(sample.delayed(candidates[f], (lag,))) for f, lag in entries]
    widths, target = [len(part) for part in parts], view.scores(sample.target)[0]
    seen = np.array([[f == own or lag == shifts[f] for f, lag in entries] for own in active])
    periods = np.nonzero(view.weights)[1]
    whole, without = held_out_errors(
        np.concatenate(parts),
        target,
        periods,
        seen.repeat(widths, axis=1),
        side_by_side(widths),
        hidden,
    )
    windows = {}
    for network, own in enumerate(active):
        places = [place for place, (factor, _) in enumerate(entries) if factor == own]
        errors, factor = without[places, network], candidates[own].factor
        profile = sensitivity(whole[network], errors)
        scatter = (errors - whole[network]).std(axis=1, ddof=1) / FOLDS**0.5
        spread = scatter / (2 * profile * whole[network].mean() + 1e-12)
        directions = np.sign([parts[place][0] @ target for place in places])
        directions *= candidates[own].directed
        best = int(np.where(directions * factor.sign < 0, -1 / profile, profile).argmax())
        if factor.pinned_lag is not None:
            best = tried[own].index(factor.pinned_lag)
        windows[own] = _Window(tried[own], profile, spread, directions, best)
    return windows


def _judged(
    candidate: LagCandidate, window: _Window, steady: bool, calendar: Calendar
) -> FactorLag:
    top, doubt = float(window.profile[window.best]), float(window.spread[window.best])
    direction = int(window.directions[window.best])
    expected = direction * candidate.factor.sign >= 0
    acts = steady and expected and top - 2 * doubt > NOTICEABLE
    reason = (
        say(
            "It acts {after}: without that input the network's error is {top:.0%} "
            "higher. The classic search does not allow for chance.",
            after=after(window.lag, calendar),
            top=top - 1,
        )
        if acts
        else say(
            "Most likely {span}, not proven: the classic search names a lag for every "
            "factor, and this one does not stand out. The joint search can tell more.",
            span=calendar.span(window.lag),
        )
    )
    close = np.flatnonzero(window.profile + window.spread >= top - doubt)
    return FactorLag(
        factor=candidate.factor.name,
        lag=window.lag,
        verdict="acts" if acts else "unclear",
        reason=reason,
        direction=direction,
        evidence=expected * max(top - 1, 0) / (max(top - 1, 0) + doubt + NOTICEABLE - 1),
        tried=window.lags,
        profile=window.profile,
        spread=window.spread,
        rivals=tuple(window.lags[place] for place in close),
    )
