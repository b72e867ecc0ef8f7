"""From a forecast that ignores the places to one that knows them.

A stream that was full follows its places, and one that was not follows its demand, up to them.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from core.data.arrays import Bools, Floats, carry_forward, last_known
from core.data.snapshot import FILLED, Snapshot
from core.importing.parsing.measures import measure_of
from core.models.interface import Fit
from core.models.regression.fill import RECENT, FillRegression, fill_regression

# Places that the intake usually passes by half are a wish, or are for only some of its students.
MOST_OVERBOOKED = 1.5
# An 80% range reaches this many mean absolute errors to each side, for normal errors.
_REACH = 1.6
# Errors grow with the root of the horizon, as a random walk's do.
_WIDENING = 0.5
# The rest are set by judgement, since a full stream hides them. About one applicant in three would
# come if there were room, give or take this much in logarithms.
_YIELD, _YIELD_SIGMA = 1 / 3, 0.4
# With no applicants to go by, demand is taken to pass the intake by this much on average, and up
# to this share of any added places may stay empty.
_UNSEEN_DEMAND, _ADDED_EMPTY = 0.1, 0.5


@dataclass(frozen=True, eq=False)
class Filling:
    """How the coming places fill. Arrays are streams by horizon unless said otherwise."""

    # NaN where none limit the stream. Past the last period given, they stay as they are.
    places: Floats
    given: Bools
    # For each stream: from 0 if it had room to spare to 1 if it was full, and its last applicants.
    full: Floats
    applicants: Floats
    # The most that the places let in, and in logarithms how far the 80% range may pass that.
    ceiling: Floats
    stretch: Floats
    # The forecast before the ceiling, and what it would be if the places did not change.
    unlimited: Fit
    unchanged: Floats
    # In logarithms: what the 80% range gains below and above, as places are added or undecided.
    wider: tuple[Floats, Floats]

    @property
    def fit(self) -> Fit:
        return replace(self.unlimited, values=np.minimum(self.unlimited.values, self.ceiling))

    def limits(self, errors: Floats) -> Floats:
        """The ceiling in paths with these errors, which are in half-widths of the 80% range."""
        return self.ceiling * np.exp(self.stretch * errors.clip(0))

    def demand(self, unlimited: Floats, intake: Floats) -> Floats:
        """Paths by streams by horizon: who would come if there were room for all."""
        random, shape = np.random.default_rng(1), (*intake.shape[:2], 1)
        yields = (_YIELD * random.lognormal(0, _YIELD_SIGMA, shape)).clip(max=1)
        applicants = self.applicants[:, None]
        near = np.fmin(intake * np.exp(random.exponential(_UNSEEN_DEMAND, shape)), applicants)
        hidden = np.fmax(near, applicants * yields)
        filled = (intake >= FILLED[0] * self.places) & (random.random(shape) < self.full[:, None])
        return np.where(filled, np.maximum(unlimited, hidden), unlimited)


def filling_of(snapshot: Snapshot, fit: Fit) -> Filling | None:
    """How the coming places fill. None where no stream is limited by places."""
    if np.isnan(snapshot.places).all() or (snapshot.target < 0).any():
        return None
    past, season = snapshot.now + 1, snapshot.calendar.season
    places, regression = _past_fill(snapshot)
    limited = ~(regression.usual_fill > MOST_OVERBOOKED)
    coming = np.where(limited[:, None], places[:, past:], np.nan)
    if np.isnan(coming).all():
        return None
    # Within a year, the last period's places say nothing of the next one's.
    follows = limited & np.isfinite(regression.usual_fill) & (season == 1)
    full, applicants = np.where(follows, regression.full, 0)[:, None], _applicants(snapshot)
    more = np.where(follows[:, None], np.log1p(coming) - np.log1p(regression.places)[:, None], 0)
    last = carry_forward(snapshot.target)[:, -1:]

    def expected(more: Floats) -> Floats:
        mixed = full * np.log1p(last) + (1 - full) * np.log1p(fit.values)
        change = np.where(follows[:, None], regression.change(more), 0)
        # Added places bring nobody who did not apply.
        most = np.maximum(applicants[:, None], np.maximum(last, fit.values))
        return np.fmin(np.expm1(mixed + change).clip(0), most)

    values, overbooking = expected(more), np.where(limited, regression.overbooking, 1)[:, None]
    steps = np.arange(1, snapshot.horizon + 1)
    own = _REACH * regression.error[:, None] * steps**_WIDENING
    undecided = (past - 1 + steps - last_known(np.isfinite(snapshot.places))[:, -1:]).clip(0, steps)
    fall, rise = _moves_of_places(snapshot.places[follows, :past], undecided)
    unsure = np.nan_to_num(1 - _YIELD * applicants[:, None] / coming.clip(1), nan=1).clip(0)
    ceiling = np.nan_to_num(overbooking * coming, nan=np.inf)
    return Filling(
        places=coming,
        given=np.isfinite(snapshot.places[:, past:] + coming),
        full=full[:, 0],
        applicants=applicants,
        ceiling=np.round(ceiling) if snapshot.count else ceiling,
        stretch=np.hypot(rise, own * (overbooking > 1)),
        unlimited=_moved(fit, values, full, own),
        unchanged=np.fmin(
            expected(0 * more), np.where(follows, regression.places, np.nan)[:, None] * overbooking
        ),
        wider=(full * np.hypot(fall, _ADDED_EMPTY * unsure * more.clip(0)), full * rise),
    )


# Each origin is blended again for every later one that learns from it.
@lru_cache(maxsize=16)
def _past_fill(snapshot: Snapshot) -> tuple[Floats, FillRegression]:
    """The places, each kept until others are given, and how they have filled."""
    places, season = snapshot.places.clip(0), snapshot.calendar.season
    for slot in range(season):
        places[:, slot::season] = carry_forward(places[:, slot::season])
    return places, fill_regression(snapshot.target, places[:, : snapshot.now + 1])


def _moved(fit: Fit, values: Floats, full: Floats, reach: Floats) -> Fit:
    """As far as a stream is full, factors do not move it, and its range is that of its fill."""

    def end(of: Floats, side: Floats) -> Floats:
        away = (1 - full) * (np.log1p(of) - np.log1p(fit.values)) + full * side
        return np.expm1(np.log1p(values) + away).clip(0)

    return Fit(
        values,
        tuple(replace(effect, change=effect.change * (1 - full)) for effect in fit.effects),
        interval=fit.interval and (end(fit.interval[0], -reach), end(fit.interval[1], reach)),
    )


def _moves_of_places(places: Floats, periods: Floats) -> tuple[Floats, Floats]:
    """In logarithms: how far places fall and rise in so many periods, one time in ten each."""
    moves = np.diff(np.log1p(places.clip(0)), axis=1)
    moves = moves[np.isfinite(moves)]
    low, drift, high = np.quantile(moves, (0.1, 0.5, 0.9)) if moves.size else np.zeros(3)
    ends = (drift * periods + (end - drift) * periods**_WIDENING for end in (low, high))
    return (-next(ends)).clip(0), next(ends).clip(0)


def _applicants(snapshot: Snapshot) -> Floats:
    """Each stream's latest, or NaN. Offers are no guide, since they are made to suit the places."""
    latest = np.full(len(snapshot.streams), np.nan)
    for variable in (*snapshot.stages, *snapshot.factors):
        own = variable.name != snapshot.target_name and len(variable.values) == len(latest)
        if own and not variable.categories and measure_of(variable.name) == "applicants":
            recent = variable.values[:, max(snapshot.now + 1 - RECENT, 0) :]
            latest = np.fmax(latest, carry_forward(recent)[:, -1])
    return latest
